/* The graphics subsystem: a scene and render settings in, an image out. */
#ifndef TALUS_GRAPHICS_GRAPHICS_H
#define TALUS_GRAPHICS_GRAPHICS_H

#include "graphics/canvas.h"
#include "graphics/render_settings.h"
#include "graphics/scene.h"

typedef struct graphics graphics;

typedef void (*gl_function)(void);
typedef gl_function (*gl_loader)(const char *name);

/* The timings and measurements of one frame. */
typedef struct frame_report {
    double roam_ms;      /* in the split view: meshing and drawing, to the end of glFinish */
    double voxel_ms;     /* ray casting, on the CPU */
    double cpu_ms;       /* all that the processor did for the frame, but the driver's drawing */
    double worst_pixels; /* the bound on the error, with a tint or `measure_error`; else NAN */
    double agreement;    /* in the diff view: what difference_paint returned */
} frame_report;

/* Needs a current OpenGL context, for as long as it lives. */
graphics *graphics_create(gl_loader loader, talus_error *error);
void graphics_destroy(graphics *gfx);

const char *graphics_renderer_name(const graphics *gfx);

/* Call it whenever the scene is replaced. */
void graphics_forget_scene(graphics *gfx);

/* Has the driver allocate a frame for these settings now, if it can. */
void graphics_reserve_frame(graphics *gfx, const render_settings *settings);

/* Sends the surface's maps to the driver now, and not in the next frame. The mesh is left alone. */
bool graphics_upload_maps(graphics *gfx, const terrain_scene *scene, talus_error *error);

/* `scene` may be NULL. Its mesh must be up to date, except for VIEW_VOXEL. */
bool graphics_draw(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                   frame_report *report, talus_error *error);

/* Draws the canvas over the scene, which completes the image. Adds to the report's cpu_ms. */
bool graphics_compose(graphics *gfx, const canvas_2d *canvas, frame_report *report,
                      talus_error *error);

/* Returns when the driver has finished drawing. */
void graphics_wait(void);

/* Copies the completed image to the window's back buffer. */
void graphics_present(graphics *gfx);

/* The completed image, top row first and with straight alpha. */
void graphics_read_colours(graphics *gfx, talus_rgba *colours);

/* Draws only the mesh, without geomorphing, and reads back its distances along the view axis, top
 * row first. */
bool graphics_measure_depths(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                             float *depths, talus_error *error);

#endif
