#include "graphics/gl/frame.h"

#include "math/scalar.h"
#include "talus/curvature.h"
#include "util/error.h"

#include <cglm/cglm.h>
#include <string.h>

enum { SAMPLES = 4 };

/* The block of frame.glsl, which says what each member holds. */
typedef struct frame_uniforms {
    mat4 to_clip;
    vec4 right, up, forward;
    vec4 eye_cell, eye_height, to_world;
    vec4 light_uv, albedo_uv;
    vec4 to_sun, sun_light, sky_light, fog, untextured;
    vec4 screen;
} frame_uniforms;

static void set(vec4 out, double x, double y, double z, double w)
{
    glm_vec4_copy((vec4){(float)x, (float)y, (float)z, (float)w}, out);
}

/* A reversed-Z perspective with no far plane: the depth buffer gets near / depth. */
static void set_camera(frame_uniforms *u, const talus_view *view, float near, bool clip_control)
{
    set(u->right, view->right.x, view->right.y, view->right.z, view->tan_x);
    set(u->up, view->up.x, view->up.y, view->up.z, view->tan_y);
    set(u->forward, view->forward.x, view->forward.y, view->forward.z, near);
    mat4 to_view, projection = GLM_MAT4_ZERO_INIT;
    glm_look(GLM_VEC3_ZERO, u->forward, u->up, to_view);
    projection[0][0] = (float)(1 / view->tan_x);
    projection[1][1] = (float)(1 / view->tan_y);
    projection[2][2] = clip_control ? 0 : 1;
    projection[2][3] = -1;
    projection[3][2] = clip_control ? near : 2 * near;
    glm_mat4_mul(projection, to_view, u->to_clip);
}

/* From cells relative to the anchor sample to a map's texture coordinates. */
static void set_uv_transform(vec4 out, const device *gl, const talus_surface_map *map,
                             double anchor_x, double anchor_y)
{
    const int width = device_texels(gl, map->image.width) * device_reduction(gl, map->image.width);
    const int height =
        device_texels(gl, map->image.height) * device_reduction(gl, map->image.height);
    set(out, map->scale_u / width, map->scale_v / height,
        (anchor_x * map->scale_u + map->offset_u) / width,
        (anchor_y * map->scale_v + map->offset_v) / height);
}

talus_vec2 frame_anchor(const talus_terrain_info *grid, talus_vec3 eye)
{
    const talus_vec3 at = scene_to_grid(grid, eye);
    return (talus_vec2){floor(talus_clamp(at.x, 0, grid->width)),
                        floor(talus_clamp(at.y, 0, grid->height))};
}

static void set_terrain(frame_uniforms *u, const device *gl, const terrain_scene *scene,
                        talus_vec3 world_eye, double radius)
{
    const talus_terrain_info grid = scene_describe(scene);
    const talus_vec3 eye = scene_to_grid(&grid, world_eye);
    const talus_vec2 anchor = frame_anchor(&grid, world_eye);
    const double x = anchor.x, y = anchor.y;
    set(u->eye_cell, x, y, eye.x - x, eye.y - y);
    set(u->eye_height, eye.z, eye.z - (float)eye.z,
        talus_horizon_dip(scene->terrain, world_eye.z, radius), 0);
    set(u->to_world, grid.cell_x, -grid.cell_y, grid.exaggeration, radius > 0 ? 0.5 / radius : 0);
    if (!scene->surface)
        return;
    const talus_surface_info surface = talus_surface_describe(scene->surface);
    set_uv_transform(u->light_uv, gl, &surface.light, x, y);
    set_uv_transform(u->albedo_uv, gl, &surface.albedo, x, y);
}

static void set_uniforms(frame *target, const device *gl, const terrain_scene *scene,
                         const render_settings *settings)
{
    const talus_terrain *const terrain = scene ? scene->terrain : NULL;
    const talus_view view = talus_view_of(&settings->camera);
    const talus_terrain_info info = scene ? scene_describe(scene) : (talus_terrain_info){0};
    /* With reversed Z in a float buffer, a close near plane costs no precision far away. */
    const double cell = terrain ? talus_min(info.cell_x, info.cell_y) : 1;
    target->near = (float)(cell * (gl->clip_control ? 1e-4 : 0.02));

    frame_uniforms u = {0};
    set_camera(&u, &view, target->near, gl->clip_control);
    if (scene)
        set_terrain(&u, gl, scene, view.eye, settings->radius);
    /* The sun must be the one that the surface's light map was baked for. */
    talus_shading_constants shading =
        scene && scene->surface
            ? talus_surface_shading(scene->surface, settings->look, view.eye.z)
            : talus_shading_at(terrain, settings->sun, settings->look, view.eye.z);
    glm_vec4(shading.to_sun, settings->look.no_shadows ? 0 : 1, u.to_sun);
    glm_vec4(shading.sun_light, 0, u.sun_light);
    glm_vec4(shading.sky_light, 0, u.sky_light);
    glm_vec4(shading.fog_colour, shading.fog_density, u.fog);
    glm_vec4(shading.untextured_albedo, settings->look.no_lighting ? 0 : 1, u.untextured);
    set(u.screen, view.width, view.height, gl->clip_control ? 0 : -1, settings->scale);

    if (!target->uniforms)
        glGenBuffers(1, &target->uniforms);
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, target->uniforms);
    glBufferData(GL_UNIFORM_BUFFER, sizeof u, &u, GL_STREAM_DRAW);
    const float plain = settings->background == BACKGROUND_WHITE ? 1 : 0;
    if (settings->background == BACKGROUND_SKY)
        glClearColor(u.fog[0], u.fog[1], u.fog[2], 1);
    else
        glClearColor(plain, plain, plain, plain);
}

static bool bind_target(render_target *target, int width, int height, int samples,
                        talus_error *error)
{
    static const GLenum FORMATS[] = {GL_RGBA8, GL_DEPTH_COMPONENT32F};
    static const GLenum ATTACHMENTS[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    if (!target->framebuffer) {
        glGenFramebuffers(1, &target->framebuffer);
        glGenRenderbuffers(2, target->renderbuffers);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (target->width == width && target->height == height)
        return true;
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, target->renderbuffers[i]);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, FORMATS[i], width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, ATTACHMENTS[i], GL_RENDERBUFFER,
                                  target->renderbuffers[i]);
    }
    target->width = width;
    target->height = height;
    /* Every driver must take these formats, so an incomplete framebuffer got no storage. */
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           talus_fail(error, TALUS_ERROR_MEMORY,
                      "OpenGL has too little memory for a picture of %dx%d%s", width, height,
                      samples ? "; antialias off needs less" : "");
}

bool frame_begin(frame *target, const device *gl, const terrain_scene *scene,
                 const render_settings *settings, bool antialiased, talus_error *error)
{
    const int width = settings->camera.width, height = settings->camera.height;
    if (width > gl->max_target_side || height > gl->max_target_side)
        return talus_fail(error, TALUS_ERROR_LIMIT, "the driver draws at most %d pixels a side",
                          gl->max_target_side);
    if (!bind_target(&target->single_sampled, width, height, 0, error) ||
        (antialiased && !bind_target(&target->multisampled, width, height, SAMPLES, error)))
        return false;
    target->antialiased = antialiased;
    target->transparent = settings->background == BACKGROUND_TRANSPARENT;
    glLineWidth(gl->wide_lines ? settings->scale : 1);
    set_uniforms(target, gl, scene, settings);
    glViewport(0, 0, width, height);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    return device_check("setting up the picture", error);
}

static void blit(const render_target *from, GLuint to)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, from->width, from->height, 0, 0, from->width, from->height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void frame_resolve(const frame *target)
{
    if (!target->antialiased)
        return;
    blit(&target->multisampled, target->single_sampled.framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->multisampled.framebuffer);
}

void frame_present(const frame *target)
{
    blit(&target->single_sampled, 0);
}

/* A clear pixel becomes white, for whatever ignores alpha. */
static talus_rgba straighten_alpha(talus_rgba pixel)
{
    const int alpha = pixel.a;
    if (alpha == 0)
        return (talus_rgba){255, 255, 255, 0};
    return (talus_rgba){(uint8_t)talus_mini((255 * pixel.r + alpha / 2) / alpha, 255),
                        (uint8_t)talus_mini((255 * pixel.g + alpha / 2) / alpha, 255),
                        (uint8_t)talus_mini((255 * pixel.b + alpha / 2) / alpha, 255), pixel.a};
}

void frame_read_colours(const frame *target, talus_rgba *colours)
{
    const render_target *const from = &target->single_sampled;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glReadPixels(0, 0, from->width, from->height, GL_RGBA, GL_UNSIGNED_BYTE, colours);
    const size_t width = (size_t)from->width, count = width * (size_t)from->height;
    talus_rgba spare[TALUS_MAX_IMAGE_SIDE];
    for (talus_rgba *top = colours, *bottom = colours + count - width; top < bottom;
         top += width, bottom -= width) {
        memcpy(spare, top, width * sizeof *spare);
        memcpy(top, bottom, width * sizeof *spare);
        memcpy(bottom, spare, width * sizeof *spare);
    }
    for (size_t i = 0; target->transparent && i < count; i++)
        if (colours[i].a < 255)
            colours[i] = straighten_alpha(colours[i]);
}

void frame_wait(void)
{
    glFinish();
}

void frame_release(frame *target)
{
    glDeleteFramebuffers(1, &target->single_sampled.framebuffer);
    glDeleteFramebuffers(1, &target->multisampled.framebuffer);
    glDeleteRenderbuffers(2, target->single_sampled.renderbuffers);
    glDeleteRenderbuffers(2, target->multisampled.renderbuffers);
    glDeleteBuffers(1, &target->uniforms);
}
