/* Colour and light finer than one surface holds: those of a paged terrain, and large imagery.
 *
 * A clipmap (Tanner, Migdal and Jones, 1998) is a stack of *windows* over the ground in view, each
 * with cells twice as large as the last. A window is a resident terrain with a surface of its own.
 * Shade a point from the first window that holds it. Each fades into the coarser ones towards its
 * border, so a renderer need not blend them. */
#ifndef TALUS_CLIPMAP_H
#define TALUS_CLIPMAP_H

#include "talus/paged.h"
#include "talus/shading.h"

#define TALUS_MAX_WINDOWS 20
#define TALUS_PAGED_MAP_SIDE 1025 /* the `max_side` of an overview's surface */

typedef struct talus_clipmap talus_clipmap;

/* talus_surface_create for the overview of a paged terrain. It reads a few patches of the source,
 * to colour the ground by its true slopes, which the overview flattens. `max_side` is not used.
 * Fails in the same ways. */
TALUS_API talus_surface *talus_surface_create_paged(const talus_paged *paged,
                                                    const talus_surface_desc *desc,
                                                    talus_error *error);

typedef struct talus_clipmap_desc {
    size_t size;
    /* Of the whole terrain. The windows follow its sun, its colouring and its terrain's settings
     * and edits. It must outlive the clipmap. */
    const talus_surface *surface;
    /* A window's cells a side: a multiple of 64, from 128 to 4096. 0: what suits the picture and a
     * paged terrain's memory. */
    int side;
} talus_clipmap_desc;

/* Fails with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY. */
TALUS_API talus_clipmap *talus_clipmap_create(const talus_clipmap_desc *desc, talus_error *error);

/* Waits for the window that is being baked. */
TALUS_API void talus_clipmap_destroy(talus_clipmap *clipmap);

/* The image that is draped over the surface, at its own resolution. */
typedef struct talus_image_source {
    size_t size;
    double pixel; /* the size of its finest, in world units */
    /* Paints the part's pixels, which start as transparent, with what lies within its edges. One
     * other thread at a time calls it. */
    bool (*read)(void *user, const talus_drape *part, talus_error *error);
    void (*release)(void *user); /* may be NULL; called once, also if the source is refused */
    void *user;
} talus_image_source;

/* talus_drape_load_with, for a `terrain` that is not NULL. If the images are finer than a surface
 * of that `max_side` keeps them, it also gives a source that reads them by parts; else all zeros.
 * Fails in the same ways. */
TALUS_API bool talus_drape_open(talus_drape *drape, talus_image_source *source,
                                const talus_drape_desc *desc, talus_error *error);

/* While the surface shows a drape, the windows take their colours from this source, and go on below
 * the cells as far as its pixels do. NULL or all zeros sets none. It waits for the window that is
 * being baked. Fails with TALUS_ERROR_ARGUMENT, changing nothing. */
TALUS_API bool talus_clipmap_set_imagery(talus_clipmap *clipmap, const talus_image_source *source,
                                         talus_error *error);

/* For a frame, after talus_surface_sync: swaps in a window that another thread has finished, and
 * starts the next that the camera needs. It never waits. Returns false, once, if a window could not
 * be read or baked; the ground there stays coarse, and the clipmap is as usable as before. */
TALUS_API bool talus_clipmap_update(talus_clipmap *clipmap, const talus_camera *camera,
                                    talus_error *error);

/* Updates until nothing is pending, and the windows lie where this camera alone would put them.
 * Fails like an update, or with TALUS_ERROR_CANCELLED. */
TALUS_API bool talus_clipmap_wait(talus_clipmap *clipmap, const talus_camera *camera,
                                  talus_progress progress, talus_error *error);

typedef struct talus_window {
    /* Another for each new window, whose heights and maps then never change. It is 0 for the whole
     * terrain's surface, which changes as any does. */
    uint64_t id;
    const talus_surface *surface; /* talus_surface_describe gives its terrain and its maps */
    talus_vec2 centre;            /* where that terrain's origin lies in the world */
} talus_window;

typedef struct talus_clipmap_info {
    /* The finest first. The last is the whole terrain's surface. The others lie over the ground in
     * view, so they need not hold the eye, and while some are pending they may not nest. */
    talus_window windows[TALUS_MAX_WINDOWS];
    int count;
    int side;       /* no window but the last has more cells a side */
    size_t pending; /* windows that the last update's camera still needs */
    uint64_t bytes;
} talus_clipmap_info;

/* Good until the next update. Only destroy what was made from a window that has gone. */
TALUS_API talus_clipmap_info talus_clipmap_describe(const talus_clipmap *clipmap);

#endif
