#include "game/actions.h"

#include "game/completion.h"
#include "game/flight.h"
#include "game/hud/console.h"
#include "game/interpreter.h"
#include "game/parameters.h"
#include "game/task.h"
#include "game/window.h"
#include "math/scalar.h"

/* After a longer stall, such as a benchmark, the camera does not make up for all of it. */
static const double LONGEST_FLIGHT_SECONDS = 1;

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
    interpreter_queue(g, NULL, text);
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
    else if (g->playing.path)
        playback_interrupt(g);
    else if (g->typed.frames_to_wait > 0)
        stop_waiting(g);
    else if (g->con.open || g->help_shown)
        g->con.open = g->help_shown = false;
    else if (window_has_pointer(g->win))
        window_capture_pointer(g->win, false);
    else
        g->done = window_closes_on_escape();
}

static void grab_at(game *g, drag_kind drag, talus_vec2 pixel)
{
    const flight_settings settings = game_flight_settings(g);
    gesture_finish_drag(&g->mouse, &g->camera, game_terrain(g), &settings);
    talus_grab grab = game_grab(g, pixel);
    /* A point in the sky is no use as a pivot. */
    if (drag == DRAG_ORBIT && !grab.on_ground)
        grab = game_grab(g, game_view_centre(g));
    gesture_begin(&g->mouse, &g->camera, drag, grab, pixel);
}

static void begin_drag(game *g, drag_kind drag, talus_vec2 pixel)
{
    const bool covered =
        g->help_shown || window_has_pointer(g->win) ||
        (g->con.open && pixel.y < hud_console_height(&g->canvas) * g->canvas.scale);
    if (!covered)
        playback_interrupt(g);
    grab_at(g, covered ? DRAG_NONE : drag, pixel);
}

static void turn_wheel(game *g, action what)
{
    if (g->help_shown) {
        g->help_page -= what.notches;
        return;
    }
    playback_interrupt(g);
    /* A drag goes on about its own point. */
    if (g->in.press.state != PRESS_DRAG || g->mouse.drag == DRAG_NONE)
        grab_at(g, DRAG_NONE, window_has_pointer(g->win) ? game_view_centre(g) : what.at);
    g->mouse.notches += what.notches;
}

static void act(game *g, action what)
{
    console *const con = &g->con;
    switch (what.kind) {
    case ACTION_COMMAND:
        interpreter_run_now(g, what.command);
        break;
    case ACTION_CONSOLE:
        con->open = !con->open;
        g->help_shown = false;
        window_capture_pointer(g->win, false);
        break;
    case ACTION_HELP:
        g->help_shown = !g->help_shown;
        g->help_page = 0;
        break;
    case ACTION_PAGE:
        g->help_page += what.value;
        break;
    case ACTION_BEGIN_PAN:
    case ACTION_BEGIN_ORBIT:
        begin_drag(g, what.kind == ACTION_BEGIN_PAN ? DRAG_PAN : DRAG_ORBIT, what.at);
        break;
    case ACTION_DRAG:
        gesture_drag(&g->mouse, what.at, g->scale);
        break;
    case ACTION_WHEEL:
        turn_wheel(g, what);
        break;
    case ACTION_ESCAPE:
        escape(g);
        break;
    case ACTION_CAPTURE_POINTER:
    case ACTION_RELEASE_POINTER:
        window_capture_pointer(g->win, what.kind == ACTION_CAPTURE_POINTER);
        break;
    case ACTION_TYPE:
        console_type(con, (uint32_t)what.value);
        break;
    case ACTION_EDIT:
        console_edit(con, (line_edit)what.value);
        break;
    case ACTION_SUBMIT:
        submit(g);
        break;
    case ACTION_COMPLETE:
        console_complete(con, g->commands);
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
    if (task_draws(g->task))
        return;
    const flight_settings settings = game_flight_settings(g);
    gesture_advance(&g->mouse, &g->camera, game_terrain(g), &settings, seconds);
    flight_steer(&g->camera, game_terrain(g), &steer, settings);
    g->mouse.camera = g->camera;
}

static bool changes_picture(action_kind kind)
{
    return kind == ACTION_COMMAND || kind == ACTION_BEGIN_PAN || kind == ACTION_BEGIN_ORBIT ||
           kind == ACTION_DRAG || kind == ACTION_WHEEL;
}

void actions_perform(game *g, double seconds)
{
    for (action what; !g->done && input_next(&g->in, g->con.open, &what);) {
        if (task_draws(g->task) && changes_picture(what.kind))
            continue;
        /* Key presses that came before a command move the camera before it runs. */
        if (what.kind == ACTION_COMMAND || what.kind == ACTION_CONSOLE) {
            fly(g, seconds);
            seconds = 0;
        }
        act(g, what);
    }
    fly(g, seconds);
}
