/* The only file that is compiled with OpenMP's threads. A web page has a pool of its own
 * instead. With neither, every loop is serial. */
#include "platform/parallel.h"

#ifdef _OPENMP
#include <omp.h>
#elif defined(__EMSCRIPTEN__)
#include "platform/web/pool.h"

#include <stdatomic.h>
#endif

typedef struct loop {
    int begin, end, chunk_size;
    talus_loop_body *body;
    const void *context;
} loop;

static void run_chunk(const loop *whole, int number, int thread)
{
    const int begin = whole->begin + number * whole->chunk_size;
    const int end = whole->end - begin > whole->chunk_size ? begin + whole->chunk_size : whole->end;
    whole->body(whole->context, (talus_chunk){begin, end, thread});
}

#ifdef __EMSCRIPTEN__
typedef struct shared_loop {
    const loop *whole;
    int chunks;
    atomic_int next;
} shared_loop;

static void run_free_chunks(void *user, int thread)
{
    shared_loop *const shared = user;
    for (int number; (number = shared->next++) < shared->chunks;)
        run_chunk(shared->whole, number, thread);
}
#endif

int talus_thread_count(talus_compute compute)
{
#ifdef _OPENMP
    const int wanted = compute.threads > 0 ? compute.threads : omp_get_max_threads();
    return wanted < TALUS_MAX_THREADS ? wanted : TALUS_MAX_THREADS;
#elif defined(__EMSCRIPTEN__)
    const int most = talus_pool_size();
    return compute.threads > 0 && compute.threads < most ? compute.threads : most;
#else
    (void)compute;
    return 1;
#endif
}

void talus_parallel_for(talus_compute compute, int begin, int end, int chunk_size,
                        talus_loop_body *body, const void *context)
{
    const loop whole = {begin, end, chunk_size, body, context};
    const int chunks = end > begin ? (end - begin - 1) / chunk_size + 1 : 0;
    const int threads = talus_thread_count(compute);
    /* OpenMP would allocate a team even for one thread, and a steady frame allocates nothing. */
    if (chunks <= 1 || threads == 1) {
        for (int number = 0; number < chunks; number++)
            run_chunk(&whole, number, 0);
        return;
    }
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (int number = 0; number < chunks; number++)
        run_chunk(&whole, number, omp_get_thread_num());
#elif defined(__EMSCRIPTEN__)
    talus_pool_share(threads, run_free_chunks, &(shared_loop){&whole, chunks, 0});
#endif
}
