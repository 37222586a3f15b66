/* Threads that read pages in the order asked. One other thread hands out the work and collects it.
 */
#ifndef TALUS_TERRAIN_PAGING_PAGE_QUEUE_H
#define TALUS_TERRAIN_PAGING_PAGE_QUEUE_H

#include "terrain/paging/levels.h"

typedef struct talus_page_queue talus_page_queue;

typedef struct talus_page_request {
    talus_page_key key;
    float flood; /* the height of voids; NaN to keep their invented ones */
} talus_page_request;

/* To be given to free(), as is the page. */
typedef struct talus_page_result {
    struct talus_page_result *next;
    talus_page_request request;
    talus_page *page; /* NULL if it failed */
    talus_error error;
} talus_page_result;

/* Reads a page on the calling thread. */
talus_page *talus_page_read(talus_levels *levels, talus_page_request request, talus_error *error);

talus_page_queue *talus_page_queue_create(talus_levels *levels, int threads, talus_error *error);
void talus_page_queue_destroy(talus_page_queue *queue);

/* Starts on the requests, which must stay until they are recalled. */
void talus_page_queue_submit(talus_page_queue *queue, const talus_page_request *requests,
                             size_t count);

/* Takes back the requests, of which the first `*begun` have a result now or later. Returns the
 * results so far. */
talus_page_result *talus_page_queue_recall(talus_page_queue *queue, size_t *begun);

/* The requests that have no result yet. Any thread may ask. */
size_t talus_page_queue_length(const talus_page_queue *queue);

#endif
