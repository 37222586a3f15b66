#include "util/job.h"

#include "util/error.h"
#include "util/memory.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

struct talus_job {
    talus_thread *thread;
    void (*work)(void *user);
    void *user;
    atomic_bool done;
};

static void run(void *argument)
{
    talus_job *const job = argument;
    job->work(job->user);
    job->done = true;
}

talus_job *talus_job_start(void (*work)(void *user), void *user, talus_error *error)
{
    talus_job *const job = talus_allocate(1, sizeof *job, error);
    if (!job)
        return NULL;
    job->work = work;
    job->user = user;
    job->thread = talus_thread_start(run, job);
    if (!job->thread) {
        talus_error_set(error, TALUS_ERROR_MEMORY, "cannot start a thread: %s", strerror(errno));
        free(job);
        return NULL;
    }
    return job;
}

talus_job *talus_job_start_or_run(void (*work)(void *user), void *user)
{
    talus_job *const job = talus_job_start(work, user, NULL);
    if (!job)
        work(user);
    return job;
}

bool talus_job_is_done(const talus_job *job)
{
    return job->done;
}

void talus_job_join(talus_job *job)
{
    if (job)
        talus_thread_join(job->thread);
    free(job);
}
