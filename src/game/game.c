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

void game_say(game *g, voice tone, const char *format, ...)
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
    const char *const prefix = tone == VOICE_ERROR     ? "error: "
                               : tone == VOICE_WARNING ? "warning: "
                                                       : "";
    fprintf(*prefix ? stderr : stdout, "%s%s\n", prefix, text);
    if (g->win)
        console_print(&g->con, tone, text);
}

static void tell_news(void *user, bool is_error, const char *text)
{
    game_say(user, is_error ? VOICE_ERROR : VOICE_REPLY, "%s", text);
}

talus_net_frame game_net_frame(const game *g)
{
    return (talus_net_frame){g->ground ? g->ground->terrain : NULL, g->camera,
                             g->win ? g->frame_started_ms : talus_now_ms(), g->camera_placed};
}

void game_poll_net(game *g)
{
    const talus_net_frame frame = game_net_frame(g);
    talus_net_poll(g->net, &frame);
    g->camera_placed = false;
}

void game_set_scene(game *g, scene *ground, const char *name)
{
    if (game_is_online(g))
        game_say(g, VOICE_REPLY, "disconnected, as the terrain has changed");
    talus_net_disconnect(g->net);
    if (g->gfx)
        graphics_forget_scene(g->gfx);
    scene_destroy(g->ground);
    g->ground = ground;
    g->drawn_revision = 0;
    g->texture_path[0] = g->tilemap_path[0] = 0;

    setting *const grid = &g->settings[SETTING_GRID];
    if (!grid->typed)
        setting_parse(grid, command_find("grid", NULL), ground ? "off" : "on", NULL);
    if (ground) {
        talus_first_view(&g->camera, ground->terrain);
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

game *game_create(options *wanted, talus_error *error)
{
    game *const g = talus_allocate(1, sizeof *g, error);
    if (!g)
        return NULL;
    g->start = wanted->start;
    wanted->start = (script){0};
    for (const command *row = COMMANDS; row->name; row++)
        if (row->setting)
            setting_parse(&g->settings[row->setting], row, row->initial, NULL);
    g->sun = (talus_sun){TALUS_DEFAULT_SUN_AZIMUTH, TALUS_DEFAULT_SUN_ELEVATION};
    g->camera = (talus_camera){
        .fov = g->settings[SETTING_FOV].number, .width = wanted->width, .height = wanted->height};
    g->scale = 1;

    g->net = talus_net_create(&(talus_net_desc){.tell = tell_news, .user = g}, error);
    if (g->net && !wanted->headless)
        g->win = window_open(wanted->width, wanted->height, &g->in, error);
    if (!g->net || (!wanted->headless && !(g->win && render_start_graphics(g, error)))) {
        game_destroy(g);
        return NULL;
    }
    game_set_scene(g, NULL, NULL);
    return g;
}

void game_destroy(game *g)
{
    if (g->job) {
        g->job->cancelled = true;
        task_end(g, NULL);
    }
    talus_net_destroy(g->net);
    graphics_destroy(g->gfx);
    offscreen_close(g->offscreen);
    window_close(g->win);
    scene_destroy(g->ground);
    script_clear(&g->start);
    script_clear(&g->typed);
    console_release(&g->con);
    free(g->in.events);
    free(g->sheet.items);
    free(g);
}
