#include "game/render.h"

#include "game/eye.h"
#include "game/flight.h"
#include "game/hud/hud.h"
#include "game/hud/players.h"
#include "game/offscreen.h"
#include "game/pages.h"
#include "game/parameters.h"
#include "game/window.h"
#include "platform/system.h"
#include "util/job.h"

#include <math.h>

/* Updating the mesh of a paged terrain takes in the pages that have come, and asks for more. */
static bool update_ground(game *g, bool meshes, bool waits, talus_error *error)
{
    const talus_limits limits = game_limits(g);
    pages_follow_camera(g);
    do {
        if (!meshes || !g->scene)
            talus_paged_update(game_paged(g));
        else if (!scene_update_mesh(g->scene, g->frozen ? &g->frozen_camera : &g->camera, &limits,
                                    game_radius(g), error))
            return false;
    } while (waits && pages_wait(g));
    pages_report(g);
    return true;
}

bool render_update_mesh(game *g, talus_error *error)
{
    return update_ground(g, true, !g->win, error);
}

bool render_start_graphics(game *g, talus_error *error)
{
    if (!g->win && !g->offscreen)
        g->offscreen = offscreen_open(error);
    if (!g->gfx && (g->win || g->offscreen))
        g->gfx = graphics_create(g->win ? window_loader : offscreen_loader, error);
    return g->gfx != NULL;
}

typedef struct meshing {
    game *g;
    bool succeeded;
    talus_error error;
} meshing;

static void update_mesh(void *user)
{
    meshing *const work = user;
    work->succeeded = render_update_mesh(work->g, &work->error);
}

/* Uploading the maps takes one thread, so the first mesh of a headless scene is prepared beside it.
 */
static bool prepare_first_frame(game *g, const render_settings *settings, talus_error *error)
{
    if (!scene_update_surface(g->scene, settings->sun, settings->cast.compute, error))
        return false;
    meshing work = {.g = g};
    talus_job *const job = talus_job_start_or_run(update_mesh, &work);
    const bool uploaded = pages_update_windows(g, settings, error) &&
                          render_start_graphics(g, error) &&
                          graphics_upload_maps(g->gfx, g->scene, error);
    talus_job_join(job);
    return uploaded &&
           (work.succeeded || talus_fail(error, work.error.code, "%s", work.error.message));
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

bool render_frame_with(game *g, const render_settings *settings, bool notices, talus_error *error)
{
    const bool is_first = g->scene && !g->scene->tree && settings->view != VIEW_VOXEL;
    if ((is_first && !prepare_first_frame(g, settings, error)) || !render_start_graphics(g, error))
        return false;
    const double start = talus_now_ms();
    if (!update_ground(g, settings->view != VIEW_VOXEL, settings->waits, error) ||
        !pages_update_windows(g, settings, error))
        return false;
    render_settings shown = *settings;
    eye_clear_mesh(g, &shown);
    gather_shapes(g);
    const double before_drawing_ms = talus_now_ms() - start;
    if (!graphics_draw(g->gfx, g->scene, &shown, &g->report, error))
        return false;
    g->undrawn_seconds = 0;
    const double hud_start = talus_now_ms();
    hud_build(g, notices);
    g->report.cpu_ms += before_drawing_ms + talus_now_ms() - hud_start;
    g->drawn_revision = g->scene ? talus_mesh_describe(g->scene->mesh).revision : 0;
    return graphics_compose(g->gfx, &g->canvas, &g->report, error);
}

bool render_frame(game *g, bool notices, talus_error *error)
{
    const render_settings settings = game_render_settings(g);
    return render_frame_with(g, &settings, notices, error);
}

void render_forget_mesh(game *g)
{
    if (g->gfx)
        graphics_forget_scene(g->gfx);
    if (g->scene)
        scene_forget_mesh(g->scene);
}

bool render_film_frame(game *g, double seconds, talus_image *image, talus_error *error)
{
    render_settings settings = game_render_settings(g);
    settings.continuous = settings.waits = true;
    settings.morph = game_is_on(g, SETTING_MORPH);
    settings.seconds = seconds;
    if (!render_frame_with(g, &settings, false, error))
        return false;
    if (image)
        graphics_read_colours(g->gfx, image->pixels);
    if (!g->win)
        return true;
    hud_build_over_film(g);
    return graphics_compose(g->gfx, &g->canvas, &g->report, error);
}

bool render_hud_alone(game *g)
{
    const render_settings settings = game_render_settings(g);
    shapes_begin(&g->shapes, g->camera.position);
    if (!graphics_draw(g->gfx, NULL, &settings, &g->report, NULL))
        return false;
    hud_build(g, true);
    return graphics_compose(g->gfx, &g->canvas, &g->report, NULL);
}

void render_present(game *g)
{
    graphics_present(g->gfx);
    window_swap(g->win);
}
