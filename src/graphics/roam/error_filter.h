/* The error filter: finds the diamonds that may need a split or a merge, without computing their
 * priorities.
 *
 * As priority = error * pixel_scale / depth, a diamond is both wanted and above a priority P when
 * its error is over a limit that depends only on its depth:
 *
 *     limit(P, depth) = max(min(variance, pixel_error * depth / pixel_scale),      wanted
 *                           P * depth / pixel_scale)                               above P
 *
 * On curved ground, it is lower by the level's sag. Within a block the depth is nearly linear in a
 * diamond's column and row, so it is cheap to bound from both sides. That gives each diamond two
 * limits:
 *
 *     error >  upper = limit(window.high, largest depth)    it must be split
 *     error <= lower = limit(window.low, smallest depth)    it must not be
 *
 * Invariant: both are conservative, so only diamonds between them need their exact priorities.
 *
 * The bounds test comes first. It skips a block if the largest error of its leaves is within
 * all its lower limits, and the smallest error of its split diamonds is over all its upper ones. */
#ifndef TALUS_GRAPHICS_ROAM_ERROR_FILTER_H
#define TALUS_GRAPHICS_ROAM_ERROR_FILTER_H

#include "graphics/roam/bounds_test.h"

/* A range of priorities. Wanted diamonds above it are to be split, and none below it. */
typedef struct talus_priority_window {
    float low, high;
} talus_priority_window;

typedef struct talus_filtered_block {
    talus_block_id id;
    talus_mask must_split; /* visible, and over the upper limit */
    talus_mask may_split;  /* visible, and over the lower limit; includes `must_split` */
} talus_filtered_block;

/* Lists the blocks of a range in which either mask differs from `split`, and returns how many. The
 * range must have been through talus_frustum_cull. */
int talus_error_filter(const talus_blocks *blocks, const talus_split_criterion *criterion,
                       talus_priority_window window, talus_block_range range,
                       talus_filtered_block filtered[TALUS_GROUP_BLOCKS]);

#endif
