#include "game/render.h"

#include "game/flight.h"
#include "game/hud.h"

talus_compute game_compute(const game *g)
{
    return (talus_compute){(int)g->settings[SETTING_THREADS].number, !game_is_on(g, SETTING_SIMD)};
}

static double limit_of(const game *g, setting_id id)
{
    const setting *const value = &g->settings[id];
    if (value->word[0])
        return setting_is(value, "off") ? TALUS_OFF : 0;
    return talus_max(value->number, TALUS_EXACT);
}

talus_limits game_limits(const game *g)
{
    const setting *const count = &g->settings[SETTING_MAXCOUNT];
    return (talus_limits){
        .variance = limit_of(g, SETTING_VARIANCE),
        .distance = limit_of(g, SETTING_DISTANCE),
        .max_size = limit_of(g, SETTING_MAXTRISIZE),
        .pixel_error = limit_of(g, SETTING_PIXELERROR),
        .min_size = limit_of(g, SETTING_MINTRISIZE),
        .max_count = count->word[0] ? TALUS_UNLIMITED : (size_t)count->number,
        .no_cull = !game_is_on(g, SETTING_CULL),
        .queue = (talus_queue)g->settings[SETTING_QUEUE].place,
        .compute = game_compute(g),
    };
}

talus_cast_settings game_cast_settings(const game *g)
{
    const setting *const s = g->settings;
    /* The triangles cannot wrap or tile, so a comparison leaves that out. */
    const bool voxels_alone = s[SETTING_VIEW].place == VIEW_VOXEL;
    return (talus_cast_settings){
        .no_filter = !game_is_on(g, SETTING_VOXELFILTER),
        .range = s[SETTING_VOXELRANGE].number,
        .step = s[SETTING_VOXELSTEP].number,
        .columns = (talus_columns)s[SETTING_VOXELCOLUMNS].place,
        .wrap = voxels_alone && game_is_on(g, SETTING_VOXELWRAP),
        .tilemap = voxels_alone && g->scene ? g->scene->tilemap : NULL,
        .compute = game_compute(g),
    };
}

render_settings game_render_settings(const game *g)
{
    const setting *const s = g->settings;
    return (render_settings){
        .camera = g->camera,
        .scale = g->scale,
        .view = (view_mode)s[SETTING_VIEW].place,
        .wipe = s[SETTING_WIPE].number,
        .render = (render_mode)s[SETTING_RENDER].place,
        .flat = setting_is(&s[SETTING_SHADE], "flat"),
        .antialias = (antialias_mode)s[SETTING_ANTIALIAS].place,
        .look = {.no_lighting = !game_is_on(g, SETTING_LIGHTING),
                 .no_texturing = !game_is_on(g, SETTING_TEXTURING),
                 .no_shadows = !game_is_on(g, SETTING_SHADOWS),
                 .no_fog = !game_is_on(g, SETTING_FOG),
                 .no_sky = !game_is_on(g, SETTING_SKYBOX)},
        .sun = g->sun,
        .tint = (talus_tint)s[SETTING_TINT].place,
        .study = game_is_on(g, SETTING_OVERLAY),
        .morph = g->win && game_is_on(g, SETTING_MORPH),
        .seconds = g->undrawn_seconds,
        .cast = game_cast_settings(g),
        .shapes = &g->shapes,
    };
}

bool game_update_mesh(game *g, talus_error *error)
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
    const double size = flight_world_size(g->scene ? g->scene->terrain : NULL);
    shapes_begin(&g->shapes, g->camera.position);
    if (game_is_on(g, SETTING_GRID))
        shapes_grid(&g->shapes, pow(10, round(log10(size / 30))));
    hud_player_shapes(g);
    if (g->frozen && g->scene)
        shapes_frustum(&g->shapes, &g->frozen_camera, 0.4 * size);
}

static void gather_hud(game *g, bool notices)
{
    const int width = g->camera.width, height = g->camera.height;
    /* A small picture gets smaller text, rather than text that is cut off. */
    const float to_fit = g->help_shown
                             ? talus_minf((float)width / HELP_WIDTH, (float)height / HELP_HEIGHT)
                             : talus_minf((float)width / HUD_WIDTH, (float)height / HUD_HEIGHT);
    canvas_begin(&g->canvas, width, height, talus_clampf(to_fit, 0.25F, g->scale));
    if (g->help_shown) {
        hud_help(g);
        return;
    }
    hud_players(g);
    hud_legends(g);
    if (game_is_on(g, SETTING_OVERLAY))
        hud_overlay(g);
    if (g->con.open)
        hud_console(g);
    else if (notices)
        hud_notices(g);
    if (g->task)
        hud_progress(g);
}

bool render_frame(game *g, bool notices, talus_error *error)
{
    const render_settings settings = game_render_settings(g);
    if (!render_start_graphics(g, error) ||
        (settings.view != VIEW_VOXEL && !game_update_mesh(g, error)))
        return false;
    gather_shapes(g);
    if (!graphics_draw(g->gfx, g->scene, &settings, &g->report, error))
        return false;
    g->undrawn_seconds = 0;
    gather_hud(g, notices);
    g->drawn_revision = g->scene ? g->scene->mesh->revision : 0;
    return graphics_compose(g->gfx, &g->canvas, error);
}
