#include "graphics/graphics.h"

#include "graphics/difference.h"
#include "graphics/gl/passes.h"
#include "platform/system.h"
#include "util/memory.h"

#include <stdlib.h>

/* Above this, a second mesh for sliding would cost more than the sliding is worth. */
enum { MAX_MORPHED_TRIANGLES = 2000000 };

struct graphics {
    device gl;
    frame target;
    surface_maps maps;
    terrain_pass terrain;
    sky_pass sky;
    voxel_pass voxel;
    sprite_pass sprites;
    shape_pass shapes;
    canvas_pass canvas;

    talus_caster *caster;
    talus_rgba *colours;
    float *depths; /* the voxels', and after them the triangles' */
    uint8_t *tints;
    size_t colour_capacity, depth_capacity, tint_capacity;

    uint64_t studied_revision;
    talus_tint studied_tint;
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
    sprite_pass_release(&gfx->sprites);
    gfx->studied_revision = 0;
}

void graphics_destroy(graphics *gfx)
{
    if (!gfx)
        return;
    graphics_forget_scene(gfx);
    canvas_pass_release(&gfx->canvas);
    shape_pass_release(&gfx->shapes);
    voxel_pass_release(&gfx->voxel);
    sky_pass_release(&gfx->sky);
    frame_release(&gfx->target);
    device_close(&gfx->gl);
    talus_caster_destroy(gfx->caster);
    free(gfx->colours);
    free(gfx->depths);
    free(gfx->tints);
    free(gfx);
}

const char *graphics_renderer_name(const graphics *gfx)
{
    return gfx->gl.name;
}

static bool study(graphics *gfx, const terrain_scene *scene, talus_tint tint, talus_error *error)
{
    const talus_mesh_info shown = talus_morph_describe(&scene->morph);
    if (shown.revision == gfx->studied_revision && tint == gfx->studied_tint &&
        tint != TALUS_TINT_CHANGE)
        return true;
    if (!talus_reserve(&gfx->tints, &gfx->tint_capacity, shown.drawn + 1, 1, error))
        return false;
    gfx->worst_pixels = talus_study(&scene->morph, &scene->mesh->rule, tint, gfx->tints);
    gfx->studied_revision = shown.revision;
    gfx->studied_tint = tint;
    if (tint != TALUS_TINT_OFF)
        terrain_pass_set_tints(&gfx->terrain, gfx->tints, tint_palette(tint));
    return true;
}

/* A software driver takes far longer over scattered triangles than sending them all again does. */
static void order_for_driver(const graphics *gfx, talus_lasting *mesh)
{
    if (gfx->gl.software)
        talus_draw_list_tidy(&mesh->list, &mesh->boards);
}

/* Sends OpenGL the mesh itself or, when it must slide or be studied, the morph that trails it. */
static bool send_mesh(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                      talus_error *error)
{
    if (!terrain_pass_sync_heights(&gfx->terrain, scene->terrain, error))
        return false;
    const bool modest = talus_mesh_describe(scene->mesh).triangles <= MAX_MORPHED_TRIANGLES;
    const bool studied = (settings->study && modest) || settings->tint != TALUS_TINT_OFF;
    const bool slide = settings->morph && modest;
    gfx->worst_pixels = studied ? gfx->worst_pixels : NAN;
    if (!slide && !studied) {
        talus_morph_restore(&scene->morph, scene->terrain);
        terrain_pass_move_vertices(&gfx->terrain, &scene->morph);
        talus_morph_release(&scene->morph);
        gfx->studied_revision = 0;
        if (scene->mesh->by_priority)
            order_for_driver(gfx, &scene->mesh->priority.mesh);
        const talus_mesh_info mesh = talus_mesh_describe(scene->mesh);
        terrain_pass_sync_indices(&gfx->terrain, scene->mesh, &mesh);
        return true;
    }
    const bool stepped =
        talus_morph_step(&scene->morph, scene->mesh, settings->seconds, slide, error);
    terrain_pass_move_vertices(&gfx->terrain, &scene->morph);
    if (!stepped)
        return false;
    order_for_driver(gfx, &scene->morph.shown);
    const talus_mesh_info shown = talus_morph_describe(&scene->morph);
    terrain_pass_sync_indices(&gfx->terrain, &scene->morph, &shown);
    gfx->studied_revision = studied ? gfx->studied_revision : 0;
    return !studied || study(gfx, scene, settings->tint, error);
}

static bool draw_triangles(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                           bool depth_only, talus_error *error)
{
    if (scene && !(send_mesh(gfx, scene, settings, error) &&
                   terrain_pass_draw(&gfx->terrain, scene, settings, depth_only, error)))
        return false;
    return depth_only || settings->look.no_sky ||
           sky_pass_draw(&gfx->sky, &gfx->gl, scene ? scene->surface : NULL, settings->sun, error);
}

static bool draw_voxels(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                        frame_report *report, talus_error *error)
{
    const int width = settings->camera.width, height = settings->camera.height;
    const size_t pixels = (size_t)width * (size_t)height;
    const bool diff = settings->view == VIEW_DIFF;
    const bool needs_depths = diff || settings->view == VIEW_SPLIT || scene->sprites.count ||
                              settings->shapes->lines.count || settings->shapes->triangles.count;
    if (!scene_update_voxels(scene, &(talus_voxels_desc){settings->look, settings->cast.compute},
                             error) ||
        !talus_reserve(&gfx->colours, &gfx->colour_capacity, pixels, sizeof *gfx->colours, error) ||
        !talus_reserve(&gfx->depths, &gfx->depth_capacity, 2 * pixels, sizeof *gfx->depths, error))
        return false;
    float *const depths = needs_depths ? gfx->depths : NULL;
    const double start = talus_now_ms();
    if (!talus_caster_render(gfx->caster, scene->voxels, &settings->camera, &settings->cast,
                             gfx->colours, depths, error))
        return false;
    report->voxel_ms = talus_now_ms() - start;
    if (diff) {
        frame_read_depths(&gfx->target, gfx->depths + pixels);
        report->agreement = difference_paint(gfx->colours, depths, gfx->depths + pixels, pixels);
    }
    const int first_column = settings->view == VIEW_SPLIT ? (int)(settings->wipe * width) : 0;
    return voxel_pass_draw(&gfx->voxel, &gfx->gl, &(talus_image){width, height, gfx->colours},
                           depths, first_column, error);
}

static bool is_antialiased(const graphics *gfx, const render_settings *settings)
{
    if (settings->view == VIEW_DIFF || settings->view == VIEW_VOXEL)
        return false;
    return settings->antialias == ANTIALIAS_AUTO ? !gfx->gl.software
                                                 : settings->antialias == ANTIALIAS_ON;
}

bool graphics_draw(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                   frame_report *report, talus_error *error)
{
    *report = (frame_report){0};
    const view_mode view = scene ? settings->view : VIEW_ROAM;
    if (scene && !scene_update_surface(scene, settings->sun, settings->cast.compute, error))
        return false;
    if (scene && (view != VIEW_VOXEL || scene->sprites.count))
        surface_maps_sync(&gfx->maps, &gfx->gl, scene->surface);
    const double start = talus_now_ms();
    if (!frame_begin(&gfx->target, &gfx->gl, scene, settings, is_antialiased(gfx, settings),
                     error) ||
        (view != VIEW_VOXEL && !draw_triangles(gfx, scene, settings, view == VIEW_DIFF, error)))
        return false;
    report->worst_pixels = gfx->worst_pixels;
    if (view == VIEW_SPLIT) {
        frame_wait();
        report->roam_ms = scene->mesh_ms + talus_now_ms() - start;
    }
    return (view == VIEW_ROAM || draw_voxels(gfx, scene, settings, report, error)) &&
           (!scene || view == VIEW_DIFF ||
            sprite_pass_draw(&gfx->sprites, &gfx->gl, scene, error)) &&
           shape_pass_draw(&gfx->shapes, settings->shapes, error);
}

bool graphics_compose(graphics *gfx, const canvas_2d *canvas, talus_error *error)
{
    if (!canvas_pass_draw(&gfx->canvas, canvas, error))
        return false;
    frame_resolve(&gfx->target);
    return device_check("drawing", error);
}

void graphics_wait(void)
{
    frame_wait();
}

void graphics_present(graphics *gfx)
{
    frame_present(&gfx->target);
}

void graphics_read_colours(graphics *gfx, talus_rgba *colours)
{
    frame_read_colours(&gfx->target, colours);
}

bool graphics_measure_depths(graphics *gfx, terrain_scene *scene, const render_settings *settings,
                             float *depths, talus_error *error)
{
    const render_settings bare = {.camera = settings->camera, .scale = 1};
    if (!frame_begin(&gfx->target, &gfx->gl, scene, &bare, false, error) ||
        !draw_triangles(gfx, scene, &bare, true, error))
        return false;
    frame_read_depths(&gfx->target, depths);
    return device_check("measuring depths", error);
}
