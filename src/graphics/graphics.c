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
    text_pass text;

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
    text_pass_release(&gfx->text);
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

static bool study(graphics *gfx, const scene *ground, talus_tint tint, talus_error *error)
{
    const talus_mesh_info shown = talus_morph_describe(&ground->morph);
    if (shown.revision == gfx->studied_revision && tint == gfx->studied_tint &&
        tint != TALUS_TINT_CHANGE)
        return true;
    if (!talus_reserve(&gfx->tints, &gfx->tint_capacity, shown.drawn + 1, 1, error))
        return false;
    gfx->worst_pixels = talus_study(&ground->morph, &ground->mesh->rule, tint, gfx->tints);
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
static bool send_mesh(graphics *gfx, scene *ground, const picture *wanted, talus_error *error)
{
    if (!terrain_pass_sync_heights(&gfx->terrain, ground->terrain, error))
        return false;
    const bool modest = talus_mesh_describe(ground->mesh).triangles <= MAX_MORPHED_TRIANGLES;
    const bool studied = (wanted->study && modest) || wanted->tint != TALUS_TINT_OFF;
    const bool slide = wanted->morph && modest;
    gfx->worst_pixels = studied ? gfx->worst_pixels : NAN;
    if (!slide && !studied) {
        talus_morph_restore(&ground->morph, ground->terrain);
        terrain_pass_move_vertices(&gfx->terrain, &ground->morph);
        talus_morph_release(&ground->morph);
        gfx->studied_revision = 0;
        if (ground->mesh->by_priority)
            order_for_driver(gfx, &ground->mesh->priority.mesh);
        const talus_mesh_info mesh = talus_mesh_describe(ground->mesh);
        terrain_pass_sync_indices(&gfx->terrain, ground->mesh, &mesh);
        return true;
    }
    const bool stepped =
        talus_morph_step(&ground->morph, ground->mesh, wanted->seconds, slide, error);
    terrain_pass_move_vertices(&gfx->terrain, &ground->morph);
    if (!stepped)
        return false;
    order_for_driver(gfx, &ground->morph.shown);
    const talus_mesh_info shown = talus_morph_describe(&ground->morph);
    terrain_pass_sync_indices(&gfx->terrain, &ground->morph, &shown);
    gfx->studied_revision = studied ? gfx->studied_revision : 0;
    return !studied || study(gfx, ground, wanted->tint, error);
}

static bool draw_triangles(graphics *gfx, scene *ground, const picture *wanted, bool depths_only,
                           talus_error *error)
{
    if (ground && !(send_mesh(gfx, ground, wanted, error) &&
                    terrain_pass_draw(&gfx->terrain, ground, wanted, depths_only, error)))
        return false;
    return depths_only || wanted->look.no_sky ||
           sky_pass_draw(&gfx->sky, &gfx->gl, ground ? ground->surface : NULL, wanted->sun, error);
}

static bool draw_voxels(graphics *gfx, scene *ground, const picture *wanted, frame_report *report,
                        talus_error *error)
{
    const int width = wanted->camera.width, height = wanted->camera.height;
    const size_t pixels = (size_t)width * (size_t)height;
    const bool diff = wanted->view == VIEW_DIFF;
    const bool deep = diff || wanted->view == VIEW_SPLIT || ground->sprites.count ||
                      wanted->shapes->lines.count || wanted->shapes->triangles.count;
    if (!scene_update_voxels(ground, &(talus_voxels_desc){wanted->look, wanted->cast.compute},
                             error) ||
        !talus_reserve(&gfx->colours, &gfx->colour_capacity, pixels, sizeof *gfx->colours, error) ||
        !talus_reserve(&gfx->depths, &gfx->depth_capacity, 2 * pixels, sizeof *gfx->depths, error))
        return false;
    float *const depths = deep ? gfx->depths : NULL;
    const double start = talus_now_ms();
    if (!talus_caster_render(gfx->caster, ground->voxels, &wanted->camera, &wanted->cast,
                             gfx->colours, depths, error))
        return false;
    report->voxel_ms = talus_now_ms() - start;
    if (diff) {
        frame_read_depths(&gfx->target, gfx->depths + pixels);
        report->agreement = difference_paint(gfx->colours, depths, gfx->depths + pixels, pixels);
    }
    const int first_column = wanted->view == VIEW_SPLIT ? (int)(wanted->wipe * width) : 0;
    return voxel_pass_draw(&gfx->voxel, &gfx->gl, &(talus_image){width, height, gfx->colours},
                           depths, first_column, error);
}

static bool is_antialiased(const graphics *gfx, const picture *wanted)
{
    if (wanted->view == VIEW_DIFF || wanted->view == VIEW_VOXEL)
        return false;
    return wanted->antialias == ANTIALIAS_AUTO ? !gfx->gl.software
                                               : wanted->antialias == ANTIALIAS_ON;
}

bool graphics_draw(graphics *gfx, scene *ground, const picture *wanted, frame_report *report,
                   talus_error *error)
{
    *report = (frame_report){0};
    const view_mode view = ground ? wanted->view : VIEW_ROAM;
    if (ground && !scene_update_surface(ground, wanted->sun, wanted->cast.compute, error))
        return false;
    if (ground && (view != VIEW_VOXEL || ground->sprites.count))
        surface_maps_sync(&gfx->maps, &gfx->gl, ground->surface);
    const double start = talus_now_ms();
    if (!frame_begin(&gfx->target, &gfx->gl, ground, wanted, is_antialiased(gfx, wanted), error) ||
        (view != VIEW_VOXEL && !draw_triangles(gfx, ground, wanted, view == VIEW_DIFF, error)))
        return false;
    report->worst_pixels = gfx->worst_pixels;
    if (view == VIEW_SPLIT) {
        frame_wait();
        report->roam_ms = ground->mesh_ms + talus_now_ms() - start;
    }
    return (view == VIEW_ROAM || draw_voxels(gfx, ground, wanted, report, error)) &&
           (!ground || view == VIEW_DIFF ||
            sprite_pass_draw(&gfx->sprites, &gfx->gl, ground, error)) &&
           shape_pass_draw(&gfx->shapes, wanted->shapes, error);
}

bool graphics_compose(graphics *gfx, const canvas *sheet, talus_error *error)
{
    if (!text_pass_draw(&gfx->text, sheet, error))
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

bool graphics_measure_depths(graphics *gfx, scene *ground, const picture *wanted, float *depths,
                             talus_error *error)
{
    const picture bare = {.camera = wanted->camera, .scale = 1};
    if (!frame_begin(&gfx->target, &gfx->gl, ground, &bare, false, error) ||
        !draw_triangles(gfx, ground, &bare, true, error))
        return false;
    frame_read_depths(&gfx->target, depths);
    return device_check("measuring depths", error);
}
