/* Which pages a mesh wants: those in which the split criterion may want a diamond, tested with the
 * box and the largest error of the whole page. Once they are all in memory, the mesh is the one
 * that the full data would give.
 *
 * Under a budget, what is wanted is known only after meshing. So pages are asked for as far as the
 * last mesh reached, and asked for again if the new one reaches further. */
#ifndef TALUS_GRAPHICS_ROAM_PAGE_DEMAND_H
#define TALUS_GRAPHICS_ROAM_PAGE_DEMAND_H

#include "graphics/roam/split_criterion.h"

/* Where the budget ended a mesh. It has the wanted diamonds that pass all three. */
typedef struct talus_cutoff {
    int split_levels;  /* as in the criterion */
    float pixel_error; /* for a criterion that fills the budget */
    float priority;    /* a diamond's must be higher */
} talus_cutoff;

static const talus_cutoff TALUS_NO_CUTOFF = {TALUS_MAX_LEVELS, 0, 0};

/* A camera's last two moves. Start it as all zeros. */
typedef struct talus_camera_motion {
    talus_camera last, before;
    int updates_moving; /* in a row, up to 2 */
} talus_camera_motion;

/* `camera` may be NULL. */
void talus_motion_add(talus_camera_motion *motion, const talus_camera *camera);

/* Where the camera is heading for. False if it is still, or has only jumped. */
bool talus_motion_predict(const talus_camera_motion *motion, talus_camera *ahead);

/* Takes in the pages that have been read and asks for more, the highest priority first, and then
 * for those of `ahead`, which may be NULL. It goes a little past the cutoff, and returns how far.
 */
talus_cutoff talus_demand_pages(const talus_split_criterion *criterion,
                                const talus_split_criterion *ahead, talus_cutoff cutoff);

static inline bool talus_cutoff_includes(talus_cutoff outer, talus_cutoff inner)
{
    return outer.split_levels >= inner.split_levels && outer.pixel_error <= inner.pixel_error &&
           outer.priority <= inner.priority;
}

#endif
