/* Long work, such as loading a terrain. With a window it runs on a thread of its own while frames
 * go on, and later commands wait for it. Headless, or with no thread to be had, it runs at once. */
#ifndef TALUS_GAME_TASK_H
#define TALUS_GAME_TASK_H

#include "game/state.h"

#include <stdatomic.h>

enum { MAX_TASK_NOTES = 12 };

typedef struct background_task background_task;

/* A kind of task keeps its inputs and results in a struct of its own, which is `data` here. */
typedef struct task_kind {
    size_t data_size;
    /* May run on another thread, so it must not touch the game, and only read the scene. */
    bool (*work)(background_task *task, void *data, talus_error *error);
    /* On the game's thread, after work that succeeded and was not cancelled. */
    bool (*finish)(game *g, void *data, talus_error *error);
    /* Frees the results that `finish` has not taken over. Called however the task ends. */
    void (*release)(void *data);
    /* Optional, for work that needs frames. Called on the game's thread in place of drawing the
     * game's own, it says whether it has drawn one. Such work has a thread when headless too. */
    bool (*draw)(game *g, void *data);
    /* Optional. Headless, the work then gets a thread if one can be had, and while it runs the
     * game's thread calls this once. */
    void (*meanwhile)(game *g, void *data);
} task_kind;

struct background_task {
    const task_kind *kind;
    void *data;
    char label[300];
    _Atomic double progress; /* from 0 to 1 */
    atomic_bool cancelled;
    const char *_Atomic stage;      /* NULL, or a literal that names a long part of the work */
    terrain_scene *_Atomic preview; /* from the work, until the game takes it */

    struct talus_job *thread;
    bool succeeded, has_drawn;
    talus_error error;
    struct {
        bool warning;
        char text[600];
    } notes[MAX_TASK_NOTES];
    int note_count;

    bool on_terminal; /* standard error is one, and shows the progress too */
    double started_ms, progress_shown_ms;
};

/* Makes a task with a copy of `data` the game's. Headless, it has ended when this returns. */
bool task_start(game *g, const task_kind *kind, const void *data, const char *label,
                talus_error *error);

/* Accepts NULL. */
static inline bool task_draws(const background_task *task)
{
    return task && task->kind->draw;
}

/* Shows the preview, once the game's task has one. Call it in each of a window's frames. */
void task_show_preview(game *g);

/* Whether task_end would return without waiting. */
bool task_is_done(const background_task *task);

/* Waits for the game's task, finishes it unless it failed or was cancelled, and frees it. */
bool task_end(game *g, talus_error *error);

/* For a talus_progress whose `user` is the task. */
bool task_report(void *user, double fraction);

/* For a talus_notes whose `user` is the task. The notes are printed when it ends. */
void task_note(void *user, bool warning, const char *text);

#endif
