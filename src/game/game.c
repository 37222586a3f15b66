/* Making and unmaking the game, and what its commands have in common. */
#include "game/json.h"
#include "game/render.h"
#include "platform/system.h"
#include "terrain/vantage.h"
#include "util/memory.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void game_print(game *g, message_kind kind, const char *format, ...)
{
    char text[MAX_REPLY_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* A file's name must not start a line of its own, or steer the terminal. */
    for (char *at = text; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';
    const char *const prefix = kind == MESSAGE_ERROR     ? "error: "
                               : kind == MESSAGE_WARNING ? "warning: "
                                                         : "";
    fprintf(*prefix ? stderr : stdout, "%s%s\n", prefix, text);
    if (g->win)
        console_print(&g->con, kind, text);
}

static void print_net_message(void *user, bool is_error, const char *text)
{
    game_print(user, is_error ? MESSAGE_ERROR : MESSAGE_REPLY, "%s", text);
}

talus_net_frame game_net_frame(const game *g)
{
    return (talus_net_frame){g->scene ? g->scene->terrain : NULL, g->camera,
                             g->win ? g->frame_started_ms : talus_now_ms(), g->camera_teleported};
}

void game_poll_net(game *g)
{
    const talus_net_frame frame = game_net_frame(g);
    talus_net_poll(g->net, &frame);
    g->camera_teleported = false;
}

void game_set_scene(game *g, terrain_scene *scene, const char *name)
{
    if (game_is_online(g))
        game_print(g, MESSAGE_REPLY, "disconnected, as the terrain has changed");
    talus_net_disconnect(g->net);
    if (g->gfx)
        graphics_forget_scene(g->gfx);
    scene_destroy(g->scene);
    g->scene = scene;
    g->drawn_revision = 0;
    g->texture_path[0] = g->tilemap_path[0] = 0;

    setting *const grid = &g->settings[SETTING_GRID];
    if (!grid->typed)
        setting_parse(grid, command_find("grid", NULL), scene ? "off" : "on", NULL);
    if (scene) {
        talus_first_view(&g->camera, scene->terrain);
    } else {
        g->camera.position = (talus_vec3){-70, -150, 60};
        g->camera.heading = 25;
        g->camera.pitch = -14;
    }
    g->frozen_camera = g->camera;
    char title[300];
    snprintf(title, sizeof title, "Talus%s%s", name ? ": " : "", name ? name : "");
    if (g->win)
        window_set_title(g->win, title);
}

game *game_create(options *given, talus_error *error)
{
    game *const g = talus_allocate(1, sizeof *g, error);
    if (!g)
        return NULL;
    g->start = given->start;
    given->start = (script){0};
    for (const command *row = COMMANDS; row->name; row++)
        if (row->setting)
            setting_parse(&g->settings[row->setting], row, row->initial, NULL);
    g->sun = (talus_sun){TALUS_DEFAULT_SUN_AZIMUTH, TALUS_DEFAULT_SUN_ELEVATION};
    g->camera = (talus_camera){
        .fov = g->settings[SETTING_FOV].number, .width = given->width, .height = given->height};
    g->scale = 1;

    g->net = talus_net_create(&(talus_net_desc){.tell = print_net_message, .user = g}, error);
    if (g->net && !given->headless)
        g->win = window_open(given->width, given->height, &g->in, error);
    if (!g->net || (!given->headless && !(g->win && render_start_graphics(g, error)))) {
        game_destroy(g);
        return NULL;
    }
    game_set_scene(g, NULL, NULL);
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
    script_clear(&g->start);
    script_clear(&g->typed);
    console_release(&g->con);
    free(g->in.events);
    free(g->canvas.items);
    free(g);
}
