/* The priority queue: ROAM's split and merge queues, over a persistent mesh (Duchaineau and others,
 * "ROAMing Terrain", 1997).
 *
 * Invariant: after an update, the split diamonds are the wanted ones of highest priority, as many
 * as fit the budget, max_count. The priority at which the budget runs out is the threshold. It is 0
 * if all wanted diamonds fit, and the mesh is then the FIFO's. No child has a higher priority than
 * a parent (split_criterion.h), so such a mesh has no cracks. Unlike the paper, we therefore never
 * force a split or ask whether a diamond is mergeable.
 *
 * The paper keeps the whole mesh in its queues, but the order matters only near the threshold. So
 * each update guesses a window of priorities that holds the threshold, and makes a pass over the
 * blocks (block.h):
 *
 * 1. The frustum cull updates which diamonds are visible (frustum_cull.h).
 * 2. The error filter finds those that are surely above the window, which are split, and those that
 *    are surely below it or not wanted, which are merged (error_filter.h). Both steps begin with a
 *    bounds test that skips whole blocks (bounds_test.h).
 * 3. The rest are candidates, and get exact priorities. Those outside the window are split or
 *    merged likewise. Those inside go into the split queue if leaves, and the merge queue if split.
 *    A leaf above the window is queued too if it does not fit the budget yet.
 * 4. The paper's greedy loop runs on these two small queues, and ends at the threshold.
 *
 * If the threshold turns out to be outside the window, the pass is made again with another window.
 * Last, the draw list is patched, once for all passes (draw_list.h). */
#ifndef TALUS_GRAPHICS_ROAM_PRIORITY_H
#define TALUS_GRAPHICS_ROAM_PRIORITY_H

#include "graphics/roam/heap.h"
#include "graphics/roam/persistent_mesh.h"

/* All zeros is a queue that has not been begun. */
typedef struct talus_priority {
    talus_persistent_mesh mesh;
    float threshold;   /* the highest priority that the budget left out, or 0 */
    float drift;       /* how far log(threshold) has lately moved in an update */
    bool limited;      /* the budget left out a split, other than by choosing the pixel error */
    float pixel_error; /* that the mesh was made for, which filling the budget chooses */

    /* Refilled by each pass, and kept only for their memory. */
    talus_heap split_queue; /* leaves, with the highest priority on top */
    talus_heap merge_queue; /* split diamonds, with keys negated so that the lowest is on top */
    talus_id_list candidates;

    size_t prioritised; /* how many candidates the last update had */
} talus_priority;

/* The criterion may differ from the last in anything but its bintree. */
bool talus_priority_update(talus_priority *queue, const talus_split_criterion *criterion,
                           talus_error *error);
void talus_priority_release(talus_priority *queue);

#endif
