/* Where a camera needs the window of a level. Level k has a sample on every 2^k-th of the terrain's
 * finest, so a negative level lies between them. */
#ifndef TALUS_GRAPHICS_SURFACE_WINDOW_PLAN_H
#define TALUS_GRAPHICS_SURFACE_WINDOW_PLAN_H

#include "math/camera.h"
#include "terrain/paging/window.h"

typedef struct talus_window_planner {
    const talus_terrain *whole; /* for its size and cells */
    talus_view view;
    int side;
    double floor_z; /* of all the ground */
    /* The finest ground that is known under the eye, and where its origin lies. */
    const talus_terrain *ground;
    talus_vec2 ground_centre;
    /* The window that is planned for the next coarser level; of no samples if there is none. */
    talus_window_place parent;
} talus_window_planner;

/* Of no samples if none is needed. A window at `present`, which may be NULL, is left where it is
 * while that is nearly right, so that an unsteady camera does not keep it baking. */
talus_window_place talus_window_plan(const talus_window_planner *planner, int level,
                                     const talus_window_place *present);

/* Whether `inner` lies within `outer`. Either may pass the whole's last column and row. */
bool talus_window_within(const talus_window_place *inner, const talus_window_place *outer,
                         const talus_terrain *whole);

static inline bool talus_window_same_place(const talus_window_place *a, const talus_window_place *b)
{
    return memcmp(&a->samples, &b->samples, sizeof a->samples) == 0;
}

#endif
