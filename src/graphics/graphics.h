/* The graphics subsystem: a scene and settings in, a picture out. */
#ifndef TALUS_GRAPHICS_GRAPHICS_H
#define TALUS_GRAPHICS_GRAPHICS_H

#include "graphics/canvas.h"
#include "graphics/render_settings.h"
#include "graphics/scene.h"

typedef struct graphics graphics;

typedef void (*gl_function)(void);
typedef gl_function (*gl_loader)(const char *name);

/* What a frame cost and found. */
typedef struct frame_report {
    double roam_ms;      /* in the split view: meshing and drawing, to the end of glFinish */
    double voxel_ms;     /* the whole pass on the processor */
    double worst_pixels; /* with a tint or `study` */
    double agreement;    /* in the diff view */
} frame_report;

/* Needs a current OpenGL context, for as long as it lives. */
graphics *graphics_create(gl_loader loader, talus_error *error);
void graphics_destroy(graphics *gfx);

const char *graphics_renderer_name(const graphics *gfx);

/* Call it whenever the scene is replaced. */
void graphics_forget_scene(graphics *gfx);

/* `ground` may be NULL. Its mesh must be up to date, unless the view is the voxels'. */
bool graphics_draw(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                   frame_report *report, talus_error *error);

/* Lays the canvas over what was drawn, which completes the picture. */
bool graphics_compose(graphics *gfx, const canvas_2d *canvas, talus_error *error);

void graphics_wait(void);
void graphics_present(graphics *gfx);

/* The completed picture, top row first. */
void graphics_read_colours(graphics *gfx, talus_rgba *colours);

/* Draws the settled mesh alone and gives its distances along the view axis, top row first. */
bool graphics_measure_depths(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                             float *depths, talus_error *error);

#endif
