#include "game/interpreter.h"

#include "game/commands/command.h"
#include "game/eye.h"
#include "game/task.h"

/* The running script's command has failed. `error` is NULL if that has been printed already. */
static void fail(game *g, talus_error *error)
{
    if (g->running) {
        script_abort(g->running, error);
        g->running->failed |= !error || error->code != TALUS_ERROR_CANCELLED;
    }
    if (error)
        game_print(g, error->code == TALUS_ERROR_CANCELLED ? MESSAGE_REPLY : MESSAGE_ERROR, "%s",
                   error->message);
    g->done |= !g->windowed;
}

/* Whether an earlier command is still under way. When it ends, it may yet fail. */
static bool is_busy(game *g)
{
    talus_error error;
    if (g->task && task_is_done(g->task)) {
        if (!task_end(g, &error))
            fail(g, &error);
        eye_settle(g);
    }
    const talus_net_status *const net = talus_net_status_of(g->net);
    if (g->connecting && !net->pending) {
        g->connecting = false;
        if (net->state == TALUS_NET_OFFLINE && net->failure[0])
            fail(g, NULL);
    }
    return g->task || g->playing.path || net->pending;
}

static bool can_run(game *g, const script *queue)
{
    return !is_busy(g) && !g->done && queue->frames_to_wait == 0 && !script_is_empty(queue);
}

static void run_next(game *g, script *queue)
{
    words line;
    talus_error error;
    g->running = queue;
    if (!script_next(queue, &line, &error) || !command_run(g, &line, &error))
        fail(g, &error);
    eye_settle(g);
}

static void run_script(game *g, script *queue)
{
    while (can_run(g, queue))
        run_next(g, queue);
}

void interpreter_begin_loading(game *g)
{
    if (command_is_coming(g->commands, &g->start, 1, MAKES_TERRAIN))
        run_next(g, &g->start);
}

void interpreter_run(game *g)
{
    run_script(g, &g->start);
    run_script(g, &g->typed);
}

void interpreter_count_frame(game *g)
{
    g->start.frames_to_wait -= g->start.frames_to_wait > 0;
    g->typed.frames_to_wait -= g->typed.frames_to_wait > 0;
}

void interpreter_queue(game *g, const char *verb, const char *text)
{
    talus_error error;
    if (!script_append(&g->typed, verb, text, &error))
        game_print(g, MESSAGE_ERROR, "%s", error.message);
    interpreter_run(g);
}

void interpreter_run_now(game *g, const char *text)
{
    script *const waiting = g->running;
    g->running = NULL;
    words line;
    talus_error error;
    if (!words_read(&line, &text, &error) || !command_run(g, &line, &error))
        fail(g, &error);
    eye_settle(g);
    g->running = waiting;
}
