#include "graphics/graphics.h"

#include "graphics/difference.h"
#include "graphics/error_bound.h"
#include "graphics/gl/passes.h"
#include "math/scalar.h"
#include "platform/system.h"
#include "util/error.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The morph is a second copy of the mesh. Above this size, a FIFO mesh has one only for tints. */
enum { MAX_MORPHED_TRIANGLES = 2000000 };

struct graphics {
    device gl;
    frame target;
    surface_maps maps;
    terrain_pass terrain;
    g_buffer deferred;
    sky_pass sky;
    voxel_pass voxel;
    depth_pass depth;
    side_pass sides;
    track_pass tracks;
    sprite_pass sprites;
    shape_pass shapes;
    canvas_pass canvas;

    talus_caster *caster;
    talus_rgba *colours;
    float *depths; /* two images: the voxel renderer's, then the mesh's */
    uint8_t *tints;
    size_t colour_capacity, depth_capacity, tint_capacity;

    uint64_t tinted_revision;
    talus_tint tint;
    error_bound bound;
    double worst_pixels;
};

graphics *graphics_create(gl_loader loader, talus_error *error)
{
    graphics *const gfx = talus_allocate(1, sizeof *gfx, error);
    if (!gfx)
        return NULL;
    gfx->caster = talus_caster_create(error);
    if (!gfx->caster || !device_open(&gfx->gl, loader, error)) {
        talus_caster_destroy(gfx->caster);
        free(gfx);
        return NULL;
    }
    return gfx;
}

void graphics_forget_scene(graphics *gfx)
{
    surface_maps_release(&gfx->maps);
    terrain_pass_release(&gfx->terrain);
    side_pass_release(&gfx->sides);
    sprite_pass_release(&gfx->sprites);
    gfx->tint = TALUS_TINT_OFF;
    gfx->bound = (error_bound){0};
}

/* Also after any failure, when nothing says which uploads arrived: the next frame starts afresh. */
static void release_passes(graphics *gfx)
{
    graphics_forget_scene(gfx);
    canvas_pass_release(&gfx->canvas);
    shape_pass_release(&gfx->shapes);
    track_pass_release(&gfx->tracks);
    depth_pass_release(&gfx->depth);
    voxel_pass_release(&gfx->voxel);
    sky_pass_release(&gfx->sky);
    g_buffer_release(&gfx->deferred);
    frame_release(&gfx->target);
    free(gfx->colours);
    free(gfx->depths);
    free(gfx->tints);
    *gfx = (graphics){.gl = gfx->gl, .caster = gfx->caster};
}

static bool release_unless(bool succeeded, graphics *gfx)
{
    if (!succeeded) {
        release_passes(gfx);
        device_check("failing", NULL);
    }
    return succeeded;
}

void graphics_destroy(graphics *gfx)
{
    if (!gfx)
        return;
    release_passes(gfx);
    device_close(&gfx->gl);
    talus_caster_destroy(gfx->caster);
    free(gfx);
}

const char *graphics_renderer_name(const graphics *gfx)
{
    return gfx->gl.name;
}

static bool is_figure(const render_settings *settings)
{
    return settings->sides || settings->background != BACKGROUND_SKY;
}

static bool is_antialiased(const graphics *gfx, const render_settings *settings)
{
    if (settings->view == VIEW_DIFF || (settings->view == VIEW_VOXEL && !settings->sides))
        return false;
    return settings->antialias == ANTIALIAS_AUTO ? !gfx->gl.software || is_figure(settings)
                                                 : settings->antialias == ANTIALIAS_ON;
}

static bool is_deferred(const graphics *gfx, const render_settings *settings)
{
    return g_buffer_suits(&gfx->gl, settings) && !is_antialiased(gfx, settings);
}

/* Uploads the morph's tints, unless they are up to date. That also finds the bound on its error. */
static bool upload_tints(graphics *gfx, const talus_morph *morph, talus_tint tint,
                         talus_error *error)
{
    const talus_mesh_info info = talus_morph_describe(morph);
    /* The change tint fades with time, so it is never up to date. */
    if (info.revision == gfx->tinted_revision && tint == gfx->tint && tint != TALUS_TINT_CHANGE)
        return true;
    if (!talus_reserve(&gfx->tints, &gfx->tint_capacity, info.drawn + 1, 1, error))
        return false;
    gfx->worst_pixels = talus_morph_measure(morph, tint, gfx->tints);
    gfx->tinted_revision = info.revision;
    gfx->tint = tint;
    return terrain_geometry_set_tints(&gfx->terrain.geometry, &gfx->gl, gfx->tints,
                                      tint_palette(tint), error);
}

/* The morph is drawn also when nothing slides, as it knows what has changed. */
static bool upload_triangles(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                             talus_error *error)
{
    terrain_geometry *const geometry = &gfx->terrain.geometry;
    const bool tinted = settings->tint != TALUS_TINT_OFF;
    const bool affordable = scene->paged ||
                            talus_mesh_describe(scene->mesh).triangles <= MAX_MORPHED_TRIANGLES ||
                            talus_mesh_limits(scene->mesh).queue == TALUS_QUEUE_PRIORITY;
    const bool swept = settings->measure_error && affordable && !tinted;
    if (!swept)
        gfx->bound = (error_bound){0};
    if (!tinted) {
        gfx->tint = TALUS_TINT_OFF;
        gfx->worst_pixels = NAN;
    }
    if (!scene->paged && !terrain_geometry_sync_holes(geometry, &gfx->gl, scene->terrain, error))
        return false;
    /* A first still picture is often the only one, and making a morph would slow it. */
    const bool first_still =
        !geometry->source && settings->waits && !settings->morph && !scene->paged && !swept;
    if ((!affordable || first_still) && !tinted) {
        talus_morph_reset(scene->morph);
        return terrain_geometry_sync_mesh(geometry, &gfx->gl, scene->mesh, scene->terrain, error);
    }
    if (!talus_morph_update(scene->morph, settings->seconds, settings->morph && affordable,
                            error) ||
        !terrain_geometry_sync_morph(geometry, &gfx->gl, scene->morph, tinted, error))
        return false;
    if (swept)
        gfx->worst_pixels = error_bound_update(&gfx->bound, scene->morph, settings);
    return !tinted || upload_tints(gfx, scene->morph, settings->tint, error);
}

static bool draw_terrain(graphics *gfx, const terrain_scene *scene, const render_settings *settings,
                         bool depth_only, talus_error *error)
{
    const window_maps *const windows = &gfx->maps.windows;
    if (depth_only || !is_deferred(gfx, settings))
        return terrain_pass_draw(&gfx->terrain, windows, scene, settings,
                                 depth_only ? TERRAIN_DEPTHS : TERRAIN_COLOURS, error);
    if (!g_buffer_bind(&gfx->deferred, &gfx->target, error) ||
        !terrain_pass_draw(&gfx->terrain, windows, scene, settings, TERRAIN_G_BUFFER, error))
        return false;
    depth_pass_copy(&gfx->depth, &gfx->target, false);
    return terrain_pass_shade(&gfx->terrain, &gfx->gl, windows, scene, settings, error);
}

static bool draw_triangles(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                           bool depth_only, talus_error *error)
{
    if (!depth_only &&
        !sky_pass_sync(&gfx->sky, &gfx->gl, scene ? scene->surface : NULL, settings->sun, error))
        return false;
    if (scene && !draw_terrain(gfx, scene, settings, depth_only, error))
        return false;
    return depth_only || settings->look.no_sky || sky_pass_draw(&gfx->sky, &gfx->gl, error);
}

static bool reserve_picture(graphics *gfx, size_t pixels, talus_error *error)
{
    return talus_reserve(&gfx->colours, &gfx->colour_capacity, pixels, sizeof *gfx->colours,
                         error) &&
           talus_reserve(&gfx->depths, &gfx->depth_capacity, 2 * pixels, sizeof *gfx->depths,
                         error);
}

/* Onto `gfx->colours`, by `gfx->depths`. */
static bool draw_contours(graphics *gfx, const terrain_scene *scene,
                          const render_settings *settings, frame_report *report, talus_error *error)
{
    const talus_contour_desc desc = {.size = sizeof desc,
                                     .interval = settings->contour_interval,
                                     .width = talus_min(settings->scale, TALUS_MAX_CONTOUR_WIDTH),
                                     .cast = &settings->cast,
                                     .compute = settings->cast.compute};
    const double start = talus_now_ms();
    const bool drawn = talus_contours_draw(scene->terrain, &settings->camera, &desc, gfx->colours,
                                           gfx->depths, error);
    report->cpu_ms += talus_now_ms() - start;
    return drawn;
}

static bool overlay_contours(graphics *gfx, const terrain_scene *scene,
                             const render_settings *settings, frame_report *report,
                             talus_error *error)
{
    const int width = settings->camera.width, height = settings->camera.height;
    const size_t pixels = (size_t)width * (size_t)height;
    if (!reserve_picture(gfx, pixels, error))
        return false;
    memset(gfx->colours, 0, pixels * sizeof *gfx->colours);
    return depth_pass_read(&gfx->depth, &gfx->gl, &gfx->target, gfx->depths, error) &&
           draw_contours(gfx, scene, settings, report, error) &&
           voxel_pass_overlay(&gfx->voxel, &gfx->gl, &(talus_image){width, height, gfx->colours},
                              error);
}

/* Adds to the ray caster's picture what the view and the settings ask for. */
static bool finish_voxels(graphics *gfx, const terrain_scene *scene,
                          const render_settings *settings, frame_report *report, talus_error *error)
{
    talus_image picture = {settings->camera.width, settings->camera.height, gfx->colours};
    if (settings->view == VIEW_DIFF) {
        const size_t pixels = (size_t)picture.width * (size_t)picture.height;
        if (!depth_pass_read(&gfx->depth, &gfx->gl, &gfx->target, gfx->depths + pixels, error))
            return false;
        report->agreement =
            difference_paint(gfx->colours, gfx->depths, gfx->depths + pixels, pixels);
        return true;
    }
    if (settings->contours && !draw_contours(gfx, scene, settings, report, error))
        return false;
    const talus_rgba background = {255, 255, 255,
                                   settings->background == BACKGROUND_WHITE ? 255 : 0};
    if (settings->background != BACKGROUND_SKY)
        talus_background_fill(&picture, gfx->depths, background, &settings->cast.compute);
    return true;
}

static bool draw_voxels(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                        frame_report *report, talus_error *error)
{
    const int width = settings->camera.width, height = settings->camera.height;
    const size_t pixels = (size_t)width * (size_t)height;
    const bool needs_depths = settings->view != VIEW_VOXEL || settings->contours ||
                              is_figure(settings) || scene->sprites.count ||
                              scene->annotations.track_count || settings->shapes->lines.count ||
                              settings->shapes->triangles.count;
    if (!scene_update_voxels(scene, &(talus_voxels_desc){settings->look, settings->cast.compute},
                             error) ||
        !reserve_picture(gfx, pixels, error))
        return false;
    float *const depths = needs_depths ? gfx->depths : NULL;
    const double start = talus_now_ms();
    talus_caster_set_curvature(gfx->caster, settings->radius);
    if (!talus_caster_render(gfx->caster, scene->voxels, &settings->camera, &settings->cast,
                             gfx->colours, depths, error))
        return false;
    report->voxel_ms = talus_now_ms() - start;
    report->cpu_ms += report->voxel_ms;
    return finish_voxels(gfx, scene, settings, report, error) &&
           voxel_pass_draw(&gfx->voxel, &gfx->gl, &(talus_image){width, height, gfx->colours},
                           depths, first_voxel_column(settings), error);
}

static bool draw_scene(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                       frame_report *report, talus_error *error)
{
    *report = (frame_report){0};
    const view_mode view = scene ? settings->view : VIEW_ROAM;
    const double begun = talus_now_ms();
    if (scene && !scene_update_surface(scene, settings->sun, settings->cast.compute, error))
        return false;
    if (scene && (view != VIEW_VOXEL || scene->sprites.count) &&
        !surface_maps_sync(&gfx->maps, &gfx->gl, scene, error))
        return false;
    const double start = talus_now_ms();
    if (scene && view != VIEW_VOXEL && !upload_triangles(gfx, scene, settings, error))
        return false;
    report->cpu_ms = talus_now_ms() - begun;
    terrain_geometry_apply(&gfx->terrain.geometry, &gfx->gl);
    if (!frame_begin(&gfx->target, &gfx->gl, scene, settings, is_antialiased(gfx, settings),
                     error) ||
        (view != VIEW_VOXEL && !draw_triangles(gfx, scene, settings, view == VIEW_DIFF, error)))
        return false;
    report->worst_pixels = gfx->worst_pixels;
    if (view == VIEW_SPLIT) {
        frame_wait();
        report->roam_ms = scene->mesh_ms + talus_now_ms() - start;
    }
    const bool mesh_contours =
        scene && settings->contours && (view == VIEW_ROAM || view == VIEW_SPLIT);
    return (!mesh_contours || overlay_contours(gfx, scene, settings, report, error)) &&
           (view == VIEW_ROAM || draw_voxels(gfx, scene, settings, report, error)) &&
           (!scene || !settings->sides || side_pass_draw(&gfx->sides, scene, settings, error)) &&
           (!scene || track_pass_draw(&gfx->tracks, &gfx->depth, &gfx->target, scene, settings,
                                      &report->cpu_ms, error)) &&
           (!scene || view == VIEW_DIFF ||
            sprite_pass_draw(&gfx->sprites, &gfx->gl, &gfx->maps.windows, scene,
                             settings->camera.position, error)) &&
           shape_pass_draw(&gfx->shapes, settings->shapes, error);
}

void graphics_reserve_frame(graphics *gfx, const render_settings *settings)
{
    bool reserved =
        frame_begin(&gfx->target, &gfx->gl, NULL, settings, is_antialiased(gfx, settings), NULL);
    if (reserved && is_deferred(gfx, settings)) {
        reserved = g_buffer_bind(&gfx->deferred, &gfx->target, NULL);
        depth_pass_copy(&gfx->depth, &gfx->target, false);
    }
    release_unless(reserved && device_check("setting up the picture", NULL), gfx);
}

bool graphics_upload_maps(graphics *gfx, const terrain_scene *scene, talus_error *error)
{
    return release_unless(surface_maps_sync(&gfx->maps, &gfx->gl, scene, error), gfx);
}

bool graphics_draw(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                   frame_report *report, talus_error *error)
{
    return release_unless(draw_scene(gfx, scene, settings, report, error), gfx);
}

bool graphics_compose(graphics *gfx, const canvas_2d *canvas, frame_report *report,
                      talus_error *error)
{
    const bool drawn = canvas_pass_draw(&gfx->canvas, canvas, &report->cpu_ms, error);
    frame_resolve(&gfx->target);
    return release_unless(drawn && device_check("drawing", error), gfx);
}

void graphics_wait(void)
{
    frame_wait();
}

void graphics_present(graphics *gfx)
{
    if (gfx->target.transparent)
        sky_pass_draw_chequers(&gfx->sky, &gfx->gl, &gfx->target);
    frame_present(&gfx->target);
}

void graphics_read_colours(graphics *gfx, talus_rgba *colours)
{
    frame_read_colours(&gfx->target, colours);
}

bool graphics_measure_depths(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                             float *depths, talus_error *error)
{
    const render_settings bare = {
        .camera = settings->camera, .scale = 1, .radius = settings->radius};
    /* The holes of a paged terrain are in its windows. */
    const bool uploaded =
        !scene || ((!scene->clipmap || surface_maps_sync(&gfx->maps, &gfx->gl, scene, error)) &&
                   upload_triangles(gfx, scene, &bare, error));
    terrain_geometry_apply(&gfx->terrain.geometry, &gfx->gl);
    const bool drawn = uploaded &&
                       frame_begin(&gfx->target, &gfx->gl, scene, &bare, false, error) &&
                       draw_triangles(gfx, scene, &bare, true, error) &&
                       depth_pass_read(&gfx->depth, &gfx->gl, &gfx->target, depths, error);
    return release_unless(drawn && device_check("measuring depths", error), gfx);
}
