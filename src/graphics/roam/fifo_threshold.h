/* The least pixel error at which the FIFO's mesh fits its budget, from one pass down the levels.
 *
 * The pass starts with a pixel error that is too low, and adds the triangles of each split to a
 * histogram of priorities. When they pass the budget, the histogram gives a higher pixel error for
 * the finer levels, which is still no higher than the answer. So the pass ends with a mesh that is
 * a little too fine. One bin is then sorted for the exact answer, and the splits that are not above
 * it are dropped. Priorities are nested, so what is left has no cracks. */
#ifndef TALUS_GRAPHICS_ROAM_FIFO_THRESHOLD_H
#define TALUS_GRAPHICS_ROAM_FIFO_THRESHOLD_H

#include "graphics/roam/fifo_queue.h"

/* A priority's bin is its float's top bits, with 128 bins an octave from 1 up. The last bin has all
 * from 2^24 on. */
enum { TALUS_PRIORITY_BINS = 24 * 128 + 1 };

typedef struct talus_priced_split {
    float priority;
    int cost; /* in triangles */
} talus_priced_split;

/* Start it as all zeros. Free `splits` when done. */
typedef struct talus_fifo_threshold {
    size_t bins[TALUS_PRIORITY_BINS]; /* triangles */
    size_t required;                  /* triangles of infinite priority, and the root's two */
    talus_priced_split *splits;       /* of the one bin that is sorted */
    size_t capacity;
} talus_fifo_threshold;

void talus_threshold_begin(talus_fifo_threshold *threshold);

void talus_threshold_add(talus_fifo_threshold *threshold, const talus_shape *shape,
                         const talus_fifo_queue *queue, const talus_fifo_run *run);

/* A priority that is no higher than the answer, or 0 while all that was added fits. */
float talus_threshold_so_far(const talus_fifo_threshold *threshold, size_t budget);

/* The highest priority that does not fit. The runs are all that were added; together they do not
 * fit, but their required splits do. Returns 0 on failure. */
float talus_threshold_exact(talus_fifo_threshold *threshold, const talus_split_criterion *criterion,
                            const talus_fifo_queue queues[TALUS_FIFO_QUEUES],
                            const talus_fifo_run *runs, size_t run_count, talus_error *error);

/* Moves the run's splits that are above a priority to the queue's tail, which is no later than the
 * run, and makes leaves of their children that are not. */
void talus_fifo_keep_above(talus_fifo_queue *queue, talus_fifo_run *run, float priority);

#endif
