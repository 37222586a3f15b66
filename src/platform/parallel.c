/* The only file that is compiled with OpenMP's threads. Without them, every loop is serial. */
#include "platform/parallel.h"

#ifdef _OPENMP
#include <omp.h>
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

int talus_thread_count(talus_compute compute)
{
#ifdef _OPENMP
    const int wanted = compute.threads > 0 ? compute.threads : omp_get_max_threads();
    return wanted < TALUS_MAX_THREADS ? wanted : TALUS_MAX_THREADS;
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
#endif
}
