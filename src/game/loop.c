/* The frames. */
#include "game/flight.h"
#include "game/render.h"
#include "platform/system.h"

/* Where the driver does not wait for the display, frames are still no shorter than this. */
static const double SHORTEST_FRAME_MS = 4, HIDDEN_FRAME_MS = 50;
/* After a longer stall, such as a benchmark, the camera does not make up for all of it. */
static const double LONGEST_FLIGHT_SECONDS = 1;

/* The running script's command has failed. `error` is NULL if that has been said already. */
static void fail(game *g, talus_error *error)
{
    if (g->running) {
        script_abort(g->running, error);
        g->running->failed |= !error || error->code != TALUS_ERROR_CANCELLED;
    }
    if (error)
        game_print(g, error->code == TALUS_ERROR_CANCELLED ? MESSAGE_REPLY : MESSAGE_ERROR, "%s",
                   error->message);
    g->done |= !g->win;
}

/* Whether an earlier command is still under way. When it ends, it may yet fail. */
static bool is_busy(game *g)
{
    talus_error error;
    if (g->task && talus_job_is_done(g->task->thread) && !task_end(g, &error))
        fail(g, &error);
    const talus_net_status *const net = talus_net_status_of(g->net);
    if (g->connecting && !net->pending) {
        g->connecting = false;
        if (net->state == TALUS_NET_OFFLINE && net->failure[0])
            fail(g, NULL);
    }
    return g->task || net->pending;
}

static void run_script(game *g, script *queue)
{
    while (!is_busy(g) && !g->done && queue->frames_to_wait == 0 && !script_is_empty(queue)) {
        words line;
        talus_error error;
        g->running = queue;
        if (!script_next(queue, &line, &error) || !command_run(g, &line, &error))
            fail(g, &error);
    }
}

static void run_scripts(game *g)
{
    run_script(g, &g->start);
    run_script(g, &g->typed);
}

static void count_frame(game *g, double milliseconds)
{
    g->start.frames_to_wait -= g->start.frames_to_wait > 0;
    g->typed.frames_to_wait -= g->typed.frames_to_wait > 0;
    g->undrawn_seconds += milliseconds / 1000;
    g->frame_times[g->frame_count++ % FRAME_HISTORY] = (float)milliseconds;
}

/* A key does not queue behind a script. */
static void run_key(game *g, const char *text)
{
    script *const waiting = g->running;
    g->running = NULL;
    words line;
    talus_error error;
    if (!words_read(&line, &text, &error) || !command_run(g, &line, &error))
        fail(g, &error);
    g->running = waiting;
}

static void queue_typed(game *g, const char *verb, const char *text)
{
    talus_error error;
    if (!script_append(&g->typed, verb, text, &error))
        game_print(g, MESSAGE_ERROR, "%s", error.message);
    run_scripts(g);
}

static void submit(game *g)
{
    char text[4 * CONSOLE_LINE];
    const bool whole =
        !g->con.overflowed && console_line_text(&g->con, g->con.length, text, sizeof text);
    console_new_line(&g->con);
    if (!whole) {
        game_print(g, MESSAGE_ERROR, "a typed line has at most %d characters", CONSOLE_LINE - 1);
        return;
    }
    console_print(&g->con, MESSAGE_TYPED, text);
    queue_typed(g, NULL, text);
}

static void stop_waiting(game *g)
{
    script_clear(&g->typed);
    g->typed.frames_to_wait = 0;
    game_print(g, MESSAGE_REPLY, "wait: cancelled");
}

static void escape(game *g)
{
    if (g->task && !g->task->cancelled)
        g->task->cancelled = true;
    else if (g->typed.frames_to_wait > 0)
        stop_waiting(g);
    else if (g->con.open || g->help_shown)
        g->con.open = g->help_shown = false;
    else if (window_has_pointer(g->win))
        window_take_pointer(g->win, false);
    else
        g->done = true;
}

static void act(game *g, action what)
{
    console *const con = &g->con;
    switch (what.kind) {
    case ACTION_COMMAND:
        run_key(g, what.command);
        break;
    case ACTION_CONSOLE:
        con->open = !con->open;
        g->help_shown = false;
        window_take_pointer(g->win, false);
        break;
    case ACTION_HELP:
        g->help_shown = !g->help_shown;
        break;
    case ACTION_ESCAPE:
        escape(g);
        break;
    case ACTION_TAKE_POINTER:
    case ACTION_FREE_POINTER:
        window_take_pointer(g->win, what.kind == ACTION_TAKE_POINTER);
        break;
    case ACTION_TYPE:
        console_type(con, what.value);
        break;
    case ACTION_EDIT:
        console_edit(con, (line_edit)what.value);
        break;
    case ACTION_SUBMIT:
        submit(g);
        break;
    case ACTION_COMPLETE:
        console_complete(con);
        break;
    case ACTION_PASTE:
        console_paste(con, window_clipboard(g->win));
        break;
    case ACTION_SCROLL:
        console_scroll(con, what.value);
        break;
    case ACTION_NONE:
    case ACTION_HOLD:
        break;
    }
}

static void fly(game *g, double seconds)
{
    const steering steer = input_take_steering(&g->in, talus_min(seconds, LONGEST_FLIGHT_SECONDS));
    flight_steer(&g->camera, g->scene ? g->scene->terrain : NULL, &steer,
                 (flight_settings){g->settings[SETTING_SPEED].number,
                                   g->settings[SETTING_SENSITIVITY].number,
                                   game_is_on(g, SETTING_REVERSE), game_cast_settings(g)});
}

static void take_input(game *g, double seconds)
{
    for (action what; !g->done && input_next(&g->in, g->con.open, &what);) {
        /* Taps that came before a command move the camera before it runs. */
        if (what.kind == ACTION_COMMAND || what.kind == ACTION_CONSOLE) {
            fly(g, seconds);
            seconds = 0;
        }
        act(g, what);
    }
    fly(g, seconds);
}

static void draw(game *g)
{
    talus_error error;
    const bool drawn = render_frame(g, true, &error);
    if (drawn) {
        graphics_present(g->gfx);
        window_swap(g->win);
    } else if (!g->drawing_fails) {
        game_print(g, MESSAGE_ERROR, "%s", error.message);
    }
    g->drawing_fails = !drawn;
}

static void run_window(game *g)
{
    console_print(&g->con, MESSAGE_REPLY,
                  "W A S D to fly, click to look around, H for help, ` for the console");
    for (g->frame_started_ms = talus_now_ms(); !g->done;) {
        const window_state state = window_poll(g->win);
        const double now = talus_now_ms(), elapsed = now - g->frame_started_ms;
        const bool visible = state.width > 0 && state.height > 0;
        g->frame_started_ms = now;
        g->done = state.closing;
        if (visible) {
            g->camera.width = state.width;
            g->camera.height = state.height;
            g->scale = talus_clampf(state.scale, 1, 4);
        }
        count_frame(g, elapsed);
        if (state.dropped)
            queue_typed(g, "load", state.dropped);
        run_scripts(g);
        take_input(g, elapsed / 1000);
        game_poll_net(g);
        if (visible && !g->done)
            draw(g);
        /* While work goes on in the background, leave it most of the processor. */
        const double shortest = !visible  ? HIDDEN_FRAME_MS
                                : g->task ? 1000.0 / HEADLESS_FRAME_RATE
                                          : SHORTEST_FRAME_MS;
        talus_sleep_ms(now + shortest - talus_now_ms());
    }
}

/* Frames pass only while the network needs them to. */
static void run_headless(game *g)
{
    const double frame_ms = 1000.0 / HEADLESS_FRAME_RATE;
    double next_ms = talus_now_ms();
    for (run_scripts(g); !g->done && !script_is_empty(&g->start); run_scripts(g)) {
        game_poll_net(g);
        if (!game_is_online(g))
            g->start.frames_to_wait = 0;
        next_ms = talus_max(next_ms + frame_ms, talus_now_ms());
        talus_sleep_ms(next_ms - talus_now_ms());
        count_frame(g, frame_ms);
    }
}

bool game_run(game *g)
{
    if (g->win)
        run_window(g);
    else
        run_headless(g);
    return !g->start.failed;
}
