/* Reads the bounds of a run's children from the pages of a paged terrain. */
#ifndef TALUS_GRAPHICS_ROAM_FIFO_PAGES_H
#define TALUS_GRAPHICS_ROAM_FIFO_PAGES_H

#include "graphics/roam/fifo_queue.h"
#include "graphics/roam/paged_bounds.h"

/* Pages this far apart share a place among those that have been looked up. */
enum { TALUS_KNOWN_PAGES_SIDE = 8 };

typedef struct talus_known_page {
    int i, j;
    talus_page_view view; /* with no bounds, there is no page here yet */
} talus_known_page;

typedef struct talus_page_gather {
    const talus_bintree *tree;
    const talus_point *next, *end;       /* the parents that are still to be located */
    int level;                           /* of the pages */
    talus_point offsets[TALUS_CHILDREN]; /* to the children, in that level's cells */
    int steps[TALUS_CHILDREN]; /* the same in bounds, from the first of the parent's square */
    talus_known_page known[TALUS_KNOWN_PAGES_SIDE][TALUS_KNOWN_PAGES_SIDE];
    /* For the next batch. */
    const talus_page_bounds *bounds[TALUS_BATCH];
    int32_t available[TALUS_BATCH];
} talus_page_gather;

/* For a run of interior diamonds whose children are not cells. */
void talus_page_gather_begin(talus_page_gather *gather, const talus_bintree *tree,
                             const talus_fifo_queue *queue, const talus_fifo_run *run);

/* Sets the bounds of the run's next `batch->count` children, which must fill it unless they are the
 * last. It prefetches those of the batch after, which then arrive while this one is tested. */
void talus_page_gather_next(talus_page_gather *gather, talus_batch *batch);

#endif
