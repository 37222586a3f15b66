#include "talus/util/job.h"

#include "talus/util/error.h"
#include "talus/util/memory.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct talus_job {
    pthread_t thread;
    void (*work)(void *user);
    void *user;
    atomic_bool done;
};

static void *run(void *argument)
{
    talus_job *const job = argument;
    job->work(job->user);
    job->done = true;
    return NULL;
}

talus_job *talus_job_start(void (*work)(void *user), void *user, talus_error *error)
{
    talus_job *const job = talus_allocate(1, sizeof *job, error);
    if (!job)
        return NULL;
    job->work = work;
    job->user = user;
    const int failure = pthread_create(&job->thread, NULL, run, job);
    if (failure) {
        talus_error_set(error, TALUS_ERROR_MEMORY, "cannot start a thread: %s", strerror(failure));
        free(job);
        return NULL;
    }
    return job;
}

bool talus_job_is_done(const talus_job *job)
{
    return job->done;
}

void talus_job_join(talus_job *job)
{
    if (job)
        pthread_join(job->thread, NULL);
    free(job);
}
