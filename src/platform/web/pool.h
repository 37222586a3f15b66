/* The threads behind talus_parallel_for in a web page, where there is no OpenMP. */
#ifndef TALUS_PLATFORM_WEB_POOL_H
#define TALUS_PLATFORM_WEB_POOL_H

/* The most threads that can share work, with the caller: 1 where the page may have none. */
int talus_pool_size(void);

/* Calls `work` as thread 0, and offers it to the pool as threads 1 up to `threads`. Returns when
 * every call has. Threads that are busy may never take the offer up, so one call must be able to do
 * all of the work. Any number of callers may use the pool at once. */
void talus_pool_share(int threads, void (*work)(void *user, int thread), void *user);

#endif
