/* Making one window of a clipmap. It reads only what its job gives it, so any thread can. */
#ifndef TALUS_GRAPHICS_SURFACE_WINDOW_BAKE_H
#define TALUS_GRAPHICS_SURFACE_WINDOW_BAKE_H

#include "graphics/surface/layer.h"
#include "talus/clipmap.h"

typedef struct talus_window_job {
    const talus_terrain *whole; /* for its size, cells and georeference */
    talus_surface model;        /* a copy of the whole's, for all but its terrain and maps */
    talus_paged_settings settings;
    const talus_image_source *imagery; /* or NULL */
    talus_surroundings around;         /* the last of its layers holds the window */
} talus_window_job;

typedef struct talus_baked_window {
    talus_terrain *terrain;
    talus_surface *surface;
} talus_baked_window;

/* Release the window also after a failure. */
bool talus_window_bake(talus_baked_window *window, const talus_window_job *job, talus_error *error);
void talus_window_release(talus_baked_window *window);

#endif
