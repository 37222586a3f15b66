#include "game/state.h"

#include "game/eye.h"
#include "game/json.h"
#include "game/window.h"
#include "graphics/scene_queries.h"
#include "platform/system.h"
#include "talus/camera.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

void game_print(game *g, message_kind kind, const char *format, ...)
{
    char text[MAX_REPLY_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* A file's name must not start a line of its own, or send the terminal escape codes. */
    for (char *at = text; *at; at++)
        if (iscntrl((unsigned char)*at))
            *at = '?';
    const char *const prefix = kind == MESSAGE_ERROR     ? "error: "
                               : kind == MESSAGE_WARNING ? "warning: "
                                                         : "";
    fprintf(*prefix ? stderr : stdout, "%s%s\n", prefix, text);
    if (g->windowed)
        console_print(&g->con, kind, text);
}

talus_net_frame game_net_frame(const game *g)
{
    return (talus_net_frame){game_terrain(g), g->camera,
                             g->win ? g->frame_started_ms : talus_now_ms(), g->camera_teleported};
}

void game_poll_net(game *g)
{
    const talus_net_frame frame = game_net_frame(g);
    talus_net_poll(g->net, &frame);
    g->camera_teleported = false;
}

void game_go_to_first_view(game *g)
{
    talus_camera_first_view(&g->camera, g->scene->terrain);
    g->first_view = g->camera;
    eye_land(g);
}

void game_update_profile(game *g)
{
    if (g->profile.count == 0 || g->profile_revision == talus_terrain_revision(game_terrain(g)))
        return;
    const talus_vec2 from = g->profile.points[0].at,
                     to = g->profile.points[g->profile.count - 1].at;
    talus_profile_release(&g->profile);
    scene_profile(g->scene, from, to, &g->profile, NULL);
    g->profile_revision = talus_terrain_revision(game_terrain(g));
}

void game_show_grid_if_empty(game *g)
{
    setting *const grid = &g->settings[SETTING_GRID];
    if (!grid->set_by_user)
        grid->chosen = choice_by_value(ON_OR_OFF, g->scene ? CHOICE_OFF : CHOICE_ON);
}

void game_set_scene(game *g, terrain_scene *scene, const char *name)
{
    if (game_is_online(g))
        game_print(g, MESSAGE_REPLY, "disconnected, as the terrain has changed");
    talus_net_disconnect(g->net);
    if (g->gfx)
        graphics_forget_scene(g->gfx);
    scene_destroy(g->scene);
    talus_profile_release(&g->profile);
    history_clear(&g->history);
    g->path.count = 0;
    g->scene = scene;
    g->drawn_revision = 0;
    g->lacks_memory = false;
    g->texture_path[0] = g->tilemap_path[0] = 0;

    game_show_grid_if_empty(g);
    if (scene) {
        game_go_to_first_view(g);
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
