#include "game/render.h"
#include "platform/system.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

/* Quick work shows no progress, and slow work does not flood the terminal. */
static const double QUIET_MS = 250, REDRAW_MS = 100;

background_task *task_create(const game *g, talus_error *error)
{
    background_task *const task = talus_allocate(1, sizeof *task, error);
    if (!task)
        return NULL;
    const render_settings settings = game_render_settings(g);
    task->compute = settings.cast.compute;
    task->look = settings.look;
    task->sun = g->sun;
    task->exaggeration = g->settings[SETTING_EXAGGERATE].number;
    task->bakes_surface = g->win != NULL;
    task->packs_voxels = g->win && settings.view != VIEW_ROAM;
    task->on_terminal = talus_stderr_is_terminal();
    task->started_ms = talus_now_ms();
    return task;
}

bool task_report(void *user, double fraction)
{
    background_task *const task = user;
    task->progress = fraction;
    const double now = talus_now_ms();
    if (task->on_terminal && now > task->started_ms + QUIET_MS &&
        now > task->shown_ms + REDRAW_MS) {
        fprintf(stderr, "\r%.60s %3.0f%%", task->label, 100 * fraction);
        task->shown_ms = now;
    }
    return !task->cancelled;
}

static void work(void *user)
{
    background_task *const task = user;
    task->succeeded = task->work(task);
    if (task->shown_ms > 0)
        fputs("\r\033[K", stderr);
}

bool task_start(game *g, background_task *task, talus_error *error)
{
    g->task = task;
    if (!g->win) {
        work(task);
        return task_end(g, error);
    }
    task->thread = talus_job_start(work, task, &task->error);
    return task->thread || task_end(g, error);
}

bool task_end(game *g, talus_error *error)
{
    background_task *const task = g->task;
    g->task = NULL;
    talus_job_join(task->thread);
    const bool finished = task->succeeded && !task->cancelled;
    if (finished)
        task->finish(g, task);
    else if (task->cancelled)
        talus_error_set(error, TALUS_ERROR_CANCELLED, "%s: cancelled", task->label);
    else
        talus_error_set(error, task->error.code, "%s", task->error.message);
    /* A warning may explain a failure. */
    for (int i = 0; i < task->note_count; i++)
        if (finished || task->notes[i].warning)
            game_print(g, task->notes[i].warning ? MESSAGE_WARNING : MESSAGE_REPLY, "%s",
                       task->notes[i].text);
    scene_destroy(task->scene);
    talus_voxels_destroy(task->voxels);
    talus_daylight_release(&task->daylight);
    free(task);
    return finished;
}
