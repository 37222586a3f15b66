#include "terrain/paging/page_queue.h"

#include "terrain/paging/squares.h"
#include "util/error.h"
#include "util/job.h"
#include "util/memory.h"

#include <stdlib.h>

enum { MAX_READERS = 8, RETRY_MS = 10 };

struct talus_page_queue {
    talus_levels *levels;
    talus_job *readers[MAX_READERS];
    talus_condition *work;
    talus_mutex *mutex; /* for the rest */
    const talus_page_request *requests;
    size_t count, begun, reading;
    talus_page_result *results;
    bool closing;
};

talus_page *talus_page_read(talus_levels *levels, talus_page_request request, talus_error *error)
{
    talus_patch patch;
    talus_page *page = NULL;
    if (talus_levels_read(levels, request.key.level, talus_page_area(request.key),
                          TALUS_WITH_SQUARES, &patch, error)) {
        if (!isnan(request.flood))
            talus_patch_flood(&patch, request.flood);
        page = talus_page_create(request.key, &patch, error);
    }
    talus_patch_release(&patch);
    return page;
}

/* Waits for a request. False once the queue is closing. */
static bool take_request(talus_page_queue *queue, talus_page_request *request)
{
    talus_mutex_lock(queue->mutex);
    while (!queue->closing && queue->begun == queue->count)
        talus_condition_wait(queue->work, queue->mutex);
    const bool open = !queue->closing;
    if (open) {
        *request = queue->requests[queue->begun++];
        queue->reading++;
    }
    talus_mutex_unlock(queue->mutex);
    return open;
}

static void read_pages(void *user)
{
    talus_page_queue *const queue = user;
    talus_thread_to_background();
    for (talus_page_request request; take_request(queue, &request);) {
        talus_page_result *result;
        while (!(result = calloc(1, sizeof *result))) /* a request must have its result */
            talus_sleep_ms(RETRY_MS);
        result->request = request;
        result->page = talus_page_read(queue->levels, request, &result->error);
        talus_mutex_lock(queue->mutex);
        result->next = queue->results;
        queue->results = result;
        queue->reading--;
        talus_mutex_unlock(queue->mutex);
    }
}

talus_page_queue *talus_page_queue_create(talus_levels *levels, int threads, talus_error *error)
{
    talus_page_queue *const queue = talus_allocate(1, sizeof *queue, error);
    if (!queue)
        return NULL;
    *queue =
        (talus_page_queue){levels, .work = talus_condition_create(), .mutex = talus_mutex_create()};
    bool started =
        (queue->work && queue->mutex) || talus_fail(error, TALUS_ERROR_MEMORY, "out of memory");
    for (int i = 0; started && i < talus_clampi(threads, 1, MAX_READERS); i++)
        started = (queue->readers[i] = talus_job_start(read_pages, queue, error)) != NULL;
    if (started)
        return queue;
    talus_page_queue_destroy(queue);
    return NULL;
}

void talus_page_queue_destroy(talus_page_queue *queue)
{
    if (!queue)
        return;
    if (queue->readers[0]) {
        talus_mutex_lock(queue->mutex);
        queue->closing = true;
        talus_condition_wake_all(queue->work);
        talus_mutex_unlock(queue->mutex);
    }
    for (int i = 0; i < MAX_READERS; i++)
        talus_job_join(queue->readers[i]);
    for (talus_page_result *result; (result = queue->results); free(result)) {
        queue->results = result->next;
        free(result->page);
    }
    if (queue->work)
        talus_condition_destroy(queue->work);
    if (queue->mutex)
        talus_mutex_destroy(queue->mutex);
    free(queue);
}

void talus_page_queue_submit(talus_page_queue *queue, const talus_page_request *requests,
                             size_t count)
{
    talus_mutex_lock(queue->mutex);
    queue->requests = requests;
    queue->count = count;
    if (count > 0)
        talus_condition_wake_all(queue->work);
    talus_mutex_unlock(queue->mutex);
}

talus_page_result *talus_page_queue_recall(talus_page_queue *queue, size_t *begun)
{
    talus_mutex_lock(queue->mutex);
    talus_page_result *const results = queue->results;
    *begun = queue->begun;
    queue->results = NULL;
    queue->count = queue->begun = 0;
    talus_mutex_unlock(queue->mutex);
    return results;
}

size_t talus_page_queue_length(const talus_page_queue *queue)
{
    talus_mutex_lock(queue->mutex);
    const size_t length = queue->count - queue->begun + queue->reading;
    talus_mutex_unlock(queue->mutex);
    return length;
}
