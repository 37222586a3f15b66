#include "platform/web/pool.h"

#include <emscripten/threading.h>
#include <pthread.h>
#include <stdatomic.h>

/* resources/web/page.js starts as many workers, and some more for threads of their own. */
enum { MOST_THREADS = 8 };

typedef struct offer {
    void (*work)(void *user, int thread);
    void *user;
    int threads, taken, running;
    struct offer *next;
} offer;

/* The one mutable global of the program, as OpenMP's threads are elsewhere. */
static struct {
    pthread_mutex_t mutex;
    pthread_cond_t offered, finished;
    pthread_once_t started;
    offer *offers;
} pool = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, PTHREAD_COND_INITIALIZER,
          PTHREAD_ONCE_INIT, NULL};

int talus_pool_size(void)
{
    /* From a worker, asking is a call into JavaScript. */
    static atomic_int size;
    if (size == 0) {
        const int cores = emscripten_num_logical_cores();
        size = cores < 1 ? 1 : cores < MOST_THREADS ? cores : MOST_THREADS;
    }
    return size;
}

static void *serve(void *unused)
{
    pthread_mutex_lock(&pool.mutex);
    for (;;) {
        offer *open = pool.offers;
        while (open && open->taken == open->threads)
            open = open->next;
        if (!open) {
            pthread_cond_wait(&pool.offered, &pool.mutex);
            continue;
        }
        const int thread = open->taken++;
        open->running++;
        pthread_mutex_unlock(&pool.mutex);
        open->work(open->user, thread);
        pthread_mutex_lock(&pool.mutex);
        if (--open->running == 0)
            pthread_cond_broadcast(&pool.finished);
    }
    return unused;
}

static void start_threads(void)
{
    pthread_t thread;
    for (int i = 1; i < talus_pool_size(); i++)
        pthread_create(&thread, NULL, serve, NULL);
}

void talus_pool_share(int threads, void (*work)(void *user, int thread), void *user)
{
    pthread_once(&pool.started, start_threads);
    pthread_mutex_lock(&pool.mutex);
    offer mine = {work, user, threads, .taken = 1, .next = pool.offers};
    pool.offers = &mine;
    pthread_cond_broadcast(&pool.offered);
    pthread_mutex_unlock(&pool.mutex);

    work(user, 0);

    pthread_mutex_lock(&pool.mutex);
    offer **link = &pool.offers;
    while (*link != &mine)
        link = &(*link)->next;
    *link = mine.next;
    while (mine.running > 0)
        pthread_cond_wait(&pool.finished, &pool.mutex);
    pthread_mutex_unlock(&pool.mutex);
}
