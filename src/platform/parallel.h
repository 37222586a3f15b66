/* The parallel-for that every threaded loop goes through. */
#ifndef TALUS_PLATFORM_PARALLEL_H
#define TALUS_PLATFORM_PARALLEL_H

#include "talus/base.h"

enum { TALUS_MAX_THREADS = 256 };

/* Consecutive iterations of a loop, from `begin` up to `end`, which is left out. */
typedef struct talus_chunk {
    int begin, end;
    /* That runs them, from 0 up to talus_thread_count: an index for scratch memory. Thread 0 is the
     * one that called talus_parallel_for, so only it may report progress. */
    int thread;
} talus_chunk;

typedef void talus_loop_body(const void *context, talus_chunk chunk);

/* The most threads that a loop runs on. */
int talus_thread_count(talus_compute compute);

/* Cuts the iterations from `begin` up to `end` into chunks of `chunk_size`, gives each to the next
 * free thread, and returns when all are done. The chunks are the same on any number of threads.
 * A loop of one chunk runs on the calling thread, so `chunk_size` also says what is too little
 * work to share. */
void talus_parallel_for(talus_compute compute, int begin, int end, int chunk_size,
                        talus_loop_body *body, const void *context);

/* The chunk size for a loop over rows that each hold `row_length` samples or pixels of light work.
 * Waking a thread takes as long as some thousands of those. */
static inline int talus_rows_a_chunk(int row_length)
{
    return 1 + 16384 / (row_length > 0 ? row_length : 1);
}

#endif
