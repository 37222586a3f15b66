/* Applies the split criterion to the children of queued diamonds. */
#ifndef TALUS_GRAPHICS_ROAM_FIFO_CHILDREN_H
#define TALUS_GRAPHICS_ROAM_FIFO_CHILDREN_H

#include "graphics/roam/fifo_queue.h"

/* Fills in the run's `children` in its queue and, if the criterion fills the budget, their
 * priorities. Runs may be tested on different threads. */
void talus_fifo_test_children(const talus_split_criterion *criterion, const talus_fifo_queue *queue,
                              const talus_fifo_run *run);

#endif
