#include "game/task.h"

#include "game/preview.h"
#include "math/scalar.h"
#include "platform/system.h"
#include "util/job.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Quick work shows no progress, and slow work does not flood the terminal. */
static const double QUIET_MS = 250, REDRAW_MS = 100;

bool task_report(void *user, double fraction)
{
    background_task *const task = user;
    task->progress = talus_max(task->progress, fraction);
    const double now = talus_now_ms();
    if (task->on_terminal && now > task->started_ms + QUIET_MS &&
        now > task->progress_shown_ms + REDRAW_MS) {
        const char *const stage = task->stage;
        fprintf(stderr, "\r%.60s %3.0f%%\033[K", stage ? stage : task->label, 100 * task->progress);
        task->progress_shown_ms = now;
    }
    return !task->cancelled;
}

void task_note(void *user, bool warning, const char *text)
{
    background_task *const task = user;
    if (task->note_count == MAX_TASK_NOTES)
        return;
    task->notes[task->note_count].warning = warning;
    snprintf(task->notes[task->note_count++].text, sizeof task->notes->text, "%s", text);
}

static void work(void *user)
{
    background_task *const task = user;
    task->succeeded = task->kind->work(task, task->data, &task->error);
    if (task->progress_shown_ms > 0)
        fputs("\r\033[K", stderr);
}

bool task_start(game *g, const task_kind *kind, const void *data, const char *label,
                talus_error *error)
{
    background_task *const task = talus_allocate(1, sizeof *task, error);
    void *const copy = task ? talus_allocate(1, kind->data_size, error) : NULL;
    if (!copy) {
        free(task);
        return false;
    }
    task->kind = kind;
    task->data = memcpy(copy, data, kind->data_size);
    snprintf(task->label, sizeof task->label, "%s", label);
    task->on_terminal = talus_stderr_is_terminal();
    task->started_ms = talus_now_ms();
    g->task = task;
    if (g->windowed || kind->draw || kind->meanwhile)
        task->thread = talus_job_start(work, task, &task->error);
    if (!task->thread && !kind->draw)
        work(task);
    if (task->thread && g->windowed)
        return true;
    if (task->thread && kind->meanwhile)
        kind->meanwhile(g, task->data);
    while (task->thread && kind->draw && !task_is_done(task))
        if (!kind->draw(g, task->data))
            talus_sleep_ms(1);
    return task_end(g, error);
}

void task_show_preview(game *g)
{
    /* A match goes on with its own terrain until that is replaced. */
    if (g->task && g->task->preview && !game_is_online(g))
        preview_show(g, atomic_exchange(&g->task->preview, NULL));
}

bool task_is_done(const background_task *task)
{
    return talus_job_is_done(task->thread);
}

bool task_end(game *g, talus_error *error)
{
    background_task *const task = g->task;
    g->task = NULL;
    talus_job_join(task->thread);
    scene_destroy(task->preview);
    const bool finished =
        task->succeeded && !task->cancelled && task->kind->finish(g, task->data, &task->error);
    preview_end(g);
    if (task->cancelled)
        talus_error_set(error, TALUS_ERROR_CANCELLED, "%s: cancelled", task->label);
    else if (!finished)
        talus_error_set(error, task->error.code, "%s", task->error.message);
    /* A warning may explain a failure. */
    for (int i = 0; i < task->note_count; i++)
        if (finished || task->notes[i].warning)
            game_print(g, task->notes[i].warning ? MESSAGE_WARNING : MESSAGE_REPLY, "%s",
                       task->notes[i].text);
    task->kind->release(task->data);
    free(task->data);
    free(task);
    return finished;
}
