#include "game/render.h"
#include "platform/system.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

/* Quick work shows no progress, and slow work does not flood the terminal. */
static const double QUIET_MS = 250, REDRAW_MS = 100;

task *task_create(const game *g, talus_error *error)
{
    task *const job = talus_allocate(1, sizeof *job, error);
    if (!job)
        return NULL;
    const picture wanted = render_picture(g);
    job->compute = wanted.cast.compute;
    job->look = wanted.look;
    job->sun = g->sun;
    job->exaggeration = g->settings[SETTING_EXAGGERATE].number;
    job->bakes_surface = g->win != NULL;
    job->packs_voxels = g->win && wanted.view != VIEW_ROAM;
    job->on_terminal = talus_stderr_is_terminal();
    job->started_ms = talus_now_ms();
    return job;
}

bool task_report(void *user, double fraction)
{
    task *const job = user;
    job->progress = fraction;
    const double now = talus_now_ms();
    if (job->on_terminal && now > job->started_ms + QUIET_MS && now > job->shown_ms + REDRAW_MS) {
        fprintf(stderr, "\r%.60s %3.0f%%", job->label, 100 * fraction);
        job->shown_ms = now;
    }
    return !job->cancelled;
}

static void work(void *user)
{
    task *const job = user;
    job->succeeded = job->work(job);
    if (job->shown_ms > 0)
        fputs("\r\033[K", stderr);
}

bool task_start(game *g, task *job, talus_error *error)
{
    g->job = job;
    if (!g->win) {
        work(job);
        return task_end(g, error);
    }
    job->thread = talus_job_start(work, job, &job->error);
    return job->thread || task_end(g, error);
}

bool task_end(game *g, talus_error *error)
{
    task *const job = g->job;
    g->job = NULL;
    talus_job_join(job->thread);
    const bool finished = job->succeeded && !job->cancelled;
    if (finished)
        job->finish(g, job);
    else if (job->cancelled)
        talus_error_set(error, TALUS_ERROR_CANCELLED, "%s: cancelled", job->label);
    else
        talus_error_set(error, job->error.code, "%s", job->error.message);
    /* A warning may explain a failure. */
    for (int i = 0; i < job->note_count; i++)
        if (finished || job->notes[i].warning)
            game_say(g, job->notes[i].warning ? VOICE_WARNING : VOICE_REPLY, "%s",
                     job->notes[i].text);
    scene_destroy(job->ground);
    talus_voxels_destroy(job->voxels);
    talus_daylight_release(&job->daylight);
    free(job);
    return finished;
}
