/* The render targets of a frame, and the uniforms that all its passes share. */
#ifndef TALUS_GRAPHICS_GL_FRAME_H
#define TALUS_GRAPHICS_GL_FRAME_H

#include "graphics/gl/device.h"
#include "graphics/render_settings.h"
#include "graphics/scene.h"

typedef struct render_target {
    GLuint framebuffer, renderbuffers[2]; /* the colours and the depths */
    int width, height;
} render_target;

typedef struct frame {
    render_target single_sampled, multisampled;
    bool antialiased, transparent;
    GLuint uniforms;
    float near; /* the depth buffer holds near / depth */
} frame;

/* The one that the passes draw into. */
static inline const render_target *frame_target(const frame *target)
{
    return target->antialiased ? &target->multisampled : &target->single_sampled;
}

/* The sample near the eye from which shaders count cells. `grid` is from scene_describe. */
talus_vec2 frame_anchor(const talus_terrain_info *grid, talus_vec3 eye);

/* Binds and clears the target, and sets the uniforms. */
bool frame_begin(frame *target, const device *gl, const terrain_scene *scene,
                 const render_settings *settings, bool antialiased, talus_error *error);

/* Resolves the multisampled target, if it is in use, into the single-sampled one. */
void frame_resolve(const frame *target);

void frame_present(const frame *target);
void frame_read_colours(const frame *target, talus_rgba *colours);
void frame_wait(void);
void frame_release(frame *target);

#endif
