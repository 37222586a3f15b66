/* The FIFO queue: builds the mesh anew, breadth first from the root, by splitting every diamond
 * that the split criterion wants. It is ROAM's split-only refinement, with no priorities.
 *
 * Invariant: a level is finished before the next is begun, so parents are split before children. If
 * the budget runs out, the rest of that level and all finer ones stay leaves. */
#ifndef TALUS_GRAPHICS_ROAM_FIFO_H
#define TALUS_GRAPHICS_ROAM_FIFO_H

#include "graphics/roam/fifo_threshold.h"

typedef struct talus_triangles {
    talus_triangle *items;
    size_t count, capacity;
} talus_triangles;

/* All zeros is an empty mesh. */
typedef struct talus_fifo {
    talus_fifo_queue queues[TALUS_FIFO_QUEUES];
    talus_fifo_run *runs; /* that cover the queues, from the root down */
    size_t run_count, run_capacity;
    talus_fifo_threshold threshold;
    talus_triangles drawn, culled;
    size_t count;      /* of all triangles */
    int split_levels;  /* as in the criterion, but lowered if the budget ran out */
    bool limited;      /* the budget ran out */
    float pixel_error; /* that the mesh was made for, which filling the budget chooses */
} talus_fifo;

bool talus_fifo_build(talus_fifo *fifo, const talus_split_criterion *criterion, talus_error *error);
void talus_fifo_release(talus_fifo *fifo);

/* Makes room for `more` triangles after those that are there. */
bool talus_triangles_reserve(talus_triangles *triangles, size_t more, talus_error *error);

#endif
