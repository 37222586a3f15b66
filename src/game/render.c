#include "game/render.h"

#include "game/flight.h"
#include "game/hud/hud.h"
#include "game/hud/players.h"
#include "game/offscreen.h"
#include "game/parameters.h"
#include "game/window.h"

#include <math.h>

bool render_update_mesh(game *g, talus_error *error)
{
    const talus_limits limits = game_limits(g);
    return !g->scene ||
           scene_update_mesh(g->scene, g->frozen ? &g->frozen_camera : &g->camera, &limits, error);
}

bool render_start_graphics(game *g, talus_error *error)
{
    if (!g->gfx && !g->win && !g->offscreen)
        g->offscreen = offscreen_open(error);
    if (!g->gfx && (g->win || g->offscreen))
        g->gfx = graphics_create(g->win ? window_loader : offscreen_loader, error);
    return g->gfx != NULL;
}

static void gather_shapes(game *g)
{
    const double size = flight_world_size(game_terrain(g));
    shapes_begin(&g->shapes, g->camera.position);
    if (game_is_on(g, SETTING_GRID))
        shapes_grid(&g->shapes, pow(10, round(log10(size / 30))));
    hud_player_shapes(g);
    if (g->frozen && g->scene)
        shapes_frustum(&g->shapes, &g->frozen_camera, 0.4 * size);
}

bool render_frame(game *g, bool notices, talus_error *error)
{
    const render_settings settings = game_render_settings(g);
    if (!render_start_graphics(g, error) ||
        (settings.view != VIEW_VOXEL && !render_update_mesh(g, error)))
        return false;
    gather_shapes(g);
    if (!graphics_draw(g->gfx, g->scene, &settings, &g->report, error))
        return false;
    g->undrawn_seconds = 0;
    hud_build(g, notices);
    g->drawn_revision = g->scene ? talus_mesh_describe(g->scene->mesh).revision : 0;
    return graphics_compose(g->gfx, &g->canvas, error);
}

bool render_hud_alone(game *g)
{
    const render_settings settings = game_render_settings(g);
    shapes_begin(&g->shapes, g->camera.position);
    if (!graphics_draw(g->gfx, NULL, &settings, &g->report, NULL))
        return false;
    hud_build(g, true);
    return graphics_compose(g->gfx, &g->canvas, NULL);
}

void render_present(game *g)
{
    graphics_present(g->gfx);
    window_swap(g->win);
}
