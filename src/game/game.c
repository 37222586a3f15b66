#include "game/game.h"

#include "game/actions.h"
#include "game/commands/table.h"
#include "game/files.h"
#include "game/interpreter.h"
#include "game/offscreen.h"
#include "game/render.h"
#include "game/task.h"
#include "game/window.h"
#include "math/scalar.h"
#include "platform/system.h"
#include "util/memory.h"

#include <stdlib.h>

/* The shortest frame: where the driver does not wait for the display, and in a minimised window. */
static const double SHORTEST_FRAME_MS = 4, HIDDEN_FRAME_MS = 50;

static void print_net_message(void *user, bool is_error, const char *text)
{
    game_print(user, is_error ? MESSAGE_ERROR : MESSAGE_REPLY, "%s", text);
}

static bool open_window(game *g, const options *given, talus_error *error)
{
    console_print(
        &g->con, MESSAGE_REPLY,
        "Drag to pan, right-drag to orbit, wheel to zoom; W A S D fly, H help, ` console");
    interpreter_begin_loading(g);
    g->win = window_open(given->width, given->height, given->sized, &g->in, error);
    return g->win && render_start_graphics(g, error);
}

game *game_create(options *given, talus_error *error)
{
    game *const g = talus_allocate(1, sizeof *g, error);
    if (!g)
        return NULL;
    g->windowed = !given->headless;
    g->start = given->start;
    given->start = (script){0};
    g->commands = command_table_create(error);
    g->net = talus_net_create(&(talus_net_desc){.print_line = print_net_message, .user = g}, error);
    if (!g->commands || !g->net) {
        game_destroy(g);
        return NULL;
    }
    for (const command *row = g->commands; row->name; row++)
        if (row->setting)
            setting_parse(&g->settings[row->setting], row, row->initial, NULL);
    g->sun = (talus_sun){TALUS_DEFAULT_SUN_AZIMUTH, TALUS_DEFAULT_SUN_ELEVATION};
    g->camera = (talus_camera){
        .fov = game_number(g, SETTING_FOV), .width = given->width, .height = given->height};
    g->scale = 1;
    game_set_scene(g, NULL, NULL);
    if (g->windowed && !open_window(g, given, error)) {
        game_destroy(g);
        return NULL;
    }
    g->frame_started_ms = g->next_frame_ms = talus_now_ms();
    return g;
}

void game_destroy(game *g)
{
    if (g->task) {
        g->task->cancelled = true;
        task_end(g, NULL);
    }
    talus_net_destroy(g->net);
    graphics_destroy(g->gfx);
    offscreen_close(g->offscreen);
    window_close(g->win);
    scene_destroy(g->scene);
    talus_profile_release(&g->profile);
    playback_stop(&g->playing);
    free(g->path.keys);
    history_clear(&g->history);
    script_clear(&g->start);
    script_clear(&g->typed);
    console_release(&g->con);
    free(g->commands);
    free(g->in.events);
    free(g->canvas.items);
    free(g);
}

static void count_frame(game *g, double milliseconds)
{
    interpreter_count_frame(g);
    g->undrawn_seconds += milliseconds / 1000;
    g->frame_times[g->frame_count++ % FRAME_HISTORY] = (float)milliseconds;
}

/* A failure that lasts is reported once, not in every frame. */
static void draw(game *g)
{
    talus_error error;
    const bool drawn = render_frame(g, true, &error);
    if (!drawn && !g->drawing_fails)
        game_print(g, MESSAGE_ERROR, "%s", error.message);
    if (drawn || render_hud_alone(g))
        render_present(g);
    g->drawing_fails = !drawn;
}

/* While the task wants no frame, the window shows its last one again. */
static void draw_for_task(game *g, bool visible)
{
    g->task->has_drawn |= g->task->kind->draw(g, g->task->data);
    if (visible && g->task->has_drawn)
        render_present(g);
}

static void window_frame(game *g)
{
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
    talus_error error;
    if (!files_open(&g->typed, state.dropped, state.dropped_count, &error))
        game_print(g, MESSAGE_ERROR, "%s", error.message);
    interpreter_run(g);
    task_show_preview(g);
    actions_perform(g, elapsed / 1000);
    playback_advance(g, elapsed / 1000);
    game_poll_net(g);
    if (task_draws(g->task) && !g->done)
        draw_for_task(g, visible);
    else if (visible && !g->done)
        draw(g);
    /* A lower frame rate leaves most of the processor to a background task. */
    const double shortest = !visible  ? HIDDEN_FRAME_MS
                            : g->task ? 1000.0 / HEADLESS_FRAME_RATE
                                      : talus_max(state.frame_ms, SHORTEST_FRAME_MS);
    /* Counted from when this frame was due, so that oversleeping does not lower the rate. */
    g->next_frame_ms = talus_max(g->next_frame_ms + shortest, now);
}

/* A second frame is needed only while commands wait for the network. */
static void headless_frame(game *g)
{
    const double frame_ms = 1000.0 / HEADLESS_FRAME_RATE;
    interpreter_run(g);
    g->done |= script_is_empty(&g->start);
    if (g->done)
        return;
    playback_advance(g, frame_ms / 1000);
    game_poll_net(g);
    if (!game_is_online(g))
        g->start.frames_to_wait = 0;
    count_frame(g, frame_ms);
    g->next_frame_ms = talus_max(g->next_frame_ms + frame_ms, talus_now_ms());
}

bool game_frame(game *g)
{
    if (g->win)
        window_frame(g);
    else
        headless_frame(g);
    return !g->done;
}

double game_next_frame_ms(const game *g)
{
    return g->next_frame_ms;
}

bool game_succeeded(const game *g)
{
    return !g->start.failed;
}
