/* The threads of platform/system.h. Every system has POSIX threads: MinGW-w64 brings them to
 * Windows. */
#include "platform/system.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

struct talus_thread {
    pthread_t handle;
    void (*work)(void *user);
    void *user;
};

static void *run_thread(void *argument)
{
    const talus_thread *const thread = argument;
    thread->work(thread->user);
    return NULL;
}

talus_thread *talus_thread_start(void (*work)(void *user), void *user)
{
    talus_thread *const thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (talus_thread){.work = work, .user = user};
    const int failure = pthread_create(&thread->handle, NULL, run_thread, thread);
    if (failure) {
        free(thread);
        errno = failure;
        return NULL;
    }
    return thread;
}

void talus_thread_join(talus_thread *thread)
{
    pthread_join(thread->handle, NULL);
    free(thread);
}

struct talus_mutex {
    pthread_mutex_t handle;
};

talus_mutex *talus_mutex_create(void)
{
    talus_mutex *const mutex = malloc(sizeof *mutex);
    if (mutex)
        *mutex = (talus_mutex){PTHREAD_MUTEX_INITIALIZER};
    return mutex;
}

void talus_mutex_destroy(talus_mutex *mutex)
{
    pthread_mutex_destroy(&mutex->handle);
    free(mutex);
}

void talus_mutex_lock(talus_mutex *mutex)
{
    pthread_mutex_lock(&mutex->handle);
}

void talus_mutex_unlock(talus_mutex *mutex)
{
    pthread_mutex_unlock(&mutex->handle);
}

struct talus_condition {
    pthread_cond_t handle;
};

talus_condition *talus_condition_create(void)
{
    talus_condition *const condition = malloc(sizeof *condition);
    if (condition)
        *condition = (talus_condition){PTHREAD_COND_INITIALIZER};
    return condition;
}

void talus_condition_destroy(talus_condition *condition)
{
    pthread_cond_destroy(&condition->handle);
    free(condition);
}

void talus_condition_wait(talus_condition *condition, talus_mutex *locked)
{
    pthread_cond_wait(&condition->handle, &locked->handle);
}

void talus_condition_wake_all(talus_condition *condition)
{
    pthread_cond_broadcast(&condition->handle);
}
