/* One piece of work on a thread of its own. */
#ifndef TALUS_UTIL_JOB_H
#define TALUS_UTIL_JOB_H

#include "talus/base.h"

typedef struct talus_job talus_job;

talus_job *talus_job_start(void (*work)(void *user), void *user, talus_error *error);

/* For work that need not run beside the caller. If no thread can be had, it is done at once and the
 * result is NULL. */
talus_job *talus_job_start_or_run(void (*work)(void *user), void *user);

bool talus_job_is_done(const talus_job *job);

/* Waits for the work to end, and frees the job. Accepts NULL. */
void talus_job_join(talus_job *job);

#endif
