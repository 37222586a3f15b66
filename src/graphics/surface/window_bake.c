/* A window on a level of a paged terrain is baked as any surface is, but with the whole's climate
 * and ramps, and with the shadows that fall in from outside. Any other is there for its imagery,
 * and its ground and light are interpolated. */
#include "graphics/surface/window_bake.h"

#include "graphics/surface/bake.h"
#include "graphics/surface/rgb.h"
#include "graphics/surface/window_plan.h"
#include "platform/parallel.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

enum { BORDERS_A_SIDE = 8 }; /* a window fades into its parent over this part of its side */

/* The finest layer that holds the whole window. */
static const talus_layer *find_parent(const talus_window_job *job)
{
    const talus_layer *layer = job->around.layers;
    while (layer < job->around.layers + job->around.count - 1 &&
           !talus_window_within(&job->around.place, &layer->place, job->whole))
        layer++;
    return layer;
}

/* Whether every cell of the parent that a sample touches is a hole. */
static bool is_inside_hole(const talus_layer *parent, talus_vec2 at)
{
    const double margins[] = {-TALUS_GRID_TOLERANCE, TALUS_GRID_TOLERANCE};
    for (int k = 0; k < 4; k++)
        if (!talus_layer_is_hole(parent,
                                 (talus_vec2){at.x + margins[k % 2], at.y + margins[k / 2]}))
            return false;
    return true;
}

typedef struct interpolation {
    const talus_layer *parent;
    const talus_window_place *place;
} interpolation;

static bool interpolate(const void *user, int column, int row, float *height)
{
    const interpolation *const from = user;
    const talus_vec2 at = talus_layer_locate(from->parent, from->place, column, row);
    *height = talus_layer_height(from->parent, at);
    return from->parent->holes.words && is_inside_hole(from->parent, at);
}

/* Mixes all four channels at once, each in 16 bits. `weight` is that of `to`, out of 256. */
static uint32_t mix_texels(uint32_t from, uint32_t to, uint32_t weight)
{
    const uint32_t even = 0x00ff00ff, rounding = 0x00800080, rest = 256 - weight;
    const uint32_t low = (from & even) * rest + (to & even) * weight + rounding;
    const uint32_t high = (from >> 8 & even) * rest + (to >> 8 & even) * weight + rounding;
    return (low >> 8 & even) | (high & ~even);
}

/* For a column or row of the window: the parent's two texels there, and the window's own share. */
typedef struct tap {
    size_t before, after;
    uint32_t fraction;
    float own;
} tap;

typedef struct blend {
    talus_image image;
    const talus_image *parent;
    const tap *columns, *rows;
} blend;

static void blend_rows(const void *context, talus_chunk rows)
{
    const blend job = *(const blend *)context;
    const uint32_t *const parent = (const void *)job.parent->pixels;
    for (int j = rows.begin; j < rows.end; j++) {
        const tap down = job.rows[j];
        const uint32_t *const north = parent + down.before * (size_t)job.parent->width;
        const uint32_t *const south = parent + down.after * (size_t)job.parent->width;
        uint32_t *const out = (void *)(job.image.pixels + (size_t)j * (size_t)job.image.width);
        for (int i = 0; i < job.image.width; i++) {
            const tap *const across = &job.columns[i];
            const uint32_t own = (uint32_t)(256 * across->own * down.own);
            if (own == 256)
                continue;
            const uint32_t coarse = mix_texels(
                mix_texels(north[across->before], north[across->after], across->fraction),
                mix_texels(south[across->before], south[across->after], across->fraction),
                down.fraction);
            out[i] = mix_texels(coarse, out[i], own);
        }
    }
}

/* One axis of a window. Its sample k is `start + k * step` texels from the edge of its parent. */
typedef struct axis {
    int samples, parent_texels;
    double start, step;
    bool open_start, open_end; /* the terrain goes on beyond it */
} axis;

static void place_taps(tap *taps, axis along, float border)
{
    for (int k = 0; k < along.samples; k++) {
        const double at =
            talus_clamp(along.start + k * along.step - 0.5, 0, along.parent_texels - 1);
        const float inside = talus_minf(along.open_start ? (float)k : border,
                                        along.open_end ? (float)(along.samples - 1 - k) : border);
        taps[k] = (tap){(size_t)at, (size_t)talus_mini((int)at + 1, along.parent_texels - 1),
                        (uint32_t)(256 * (at - floor(at)) + 0.5),
                        inside >= border ? 1 : talus_smoothstep(0, border, inside)};
    }
}

typedef enum parent_share { PARENT_AT_BORDER, PARENT_THROUGHOUT } parent_share;

static bool take_from_parent(talus_image image, const talus_window_job *job,
                             const talus_layer *parent, const talus_surface_map *map,
                             parent_share share, talus_error *error)
{
    const talus_window_place *const place = &job->around.place;
    tap *const taps =
        talus_allocate((size_t)image.width + (size_t)image.height, sizeof *taps, error);
    if (!taps)
        return false;
    const talus_vec2 first = talus_layer_locate(parent, place, 0, 0);
    const float border = (float)talus_maxi(image.width, image.height) / BORDERS_A_SIDE;
    place_taps(taps,
               (axis){image.width, map->image.width, first.x * map->scale_u + map->offset_u,
                      place->step.x / parent->place.step.x * map->scale_u, place->first.x > 0,
                      place->first.x + place->step.x * (image.width - 1) < job->whole->width - 1},
               border);
    place_taps(taps + image.width,
               (axis){image.height, map->image.height, first.y * map->scale_v + map->offset_v,
                      place->step.y / parent->place.step.y * map->scale_v, place->first.y > 0,
                      place->first.y + place->step.y * (image.height - 1) < job->whole->height - 1},
               border);
    for (int k = 0; share == PARENT_THROUGHOUT && k < image.width; k++)
        taps[k].own = 0;
    talus_parallel_for(job->model.compute, 0, image.height, talus_rows_a_chunk(image.width),
                       blend_rows, &(blend){image, &map->image, taps, taps + image.width});
    free(taps);
    return true;
}

static bool read_imagery(talus_image albedo, const talus_window_job *job, talus_error *error)
{
    const talus_window_place *const place = &job->around.place;
    const talus_vec3 corner =
        talus_grid_to_world(job->whole, (talus_vec3){place->first.x - place->step.x / 2,
                                                     place->first.y - place->step.y / 2, 0});
    const talus_drape part = {
        albedo, corner.x, corner.x + albedo.width * place->step.x * job->whole->cell_x,
        corner.y - albedo.height * place->step.y * job->whole->cell_y, corner.y};
    talus_error_set(error, TALUS_ERROR_FILE, "the imagery cannot be read");
    if (!job->imagery->read(job->imagery->user, &part, error))
        return false;
    for (talus_rgba *texel = albedo.pixels;
         texel < albedo.pixels + talus_region_size(place->samples); texel++)
        if (texel->a < UINT8_MAX)
            *texel = talus_opaque(talus_rgb_mix(
                talus_hex(TALUS_NEUTRAL_GROUND),
                talus_hex(texel->r << 16 | texel->g << 8 | texel->b), (float)texel->a / UINT8_MAX));
    return true;
}

/* Like the model, with blank maps. */
static talus_surface *begin_surface(const talus_window_job *job, const talus_terrain *terrain,
                                    talus_error *error)
{
    const talus_surface *const model = &job->model;
    talus_surface *const surface = talus_allocate(1, sizeof *surface, error);
    if (!surface)
        return NULL;
    *surface = (talus_surface){.terrain = terrain,
                               .step_x = 1,
                               .step_y = 1,
                               .texels = talus_terrain_whole(terrain),
                               .lighting.sun = model->lighting.sun,
                               .scale_u = 1,
                               .offset_u = 0.5,
                               .scale_v = 1,
                               .offset_v = 0.5,
                               .draped = model->draped,
                               .ramps = model->ramps,
                               .water = model->water,
                               .detail = model->detail,
                               .materials = model->materials,
                               .paging = model->paging,
                               .compute = model->compute,
                               .climate = model->climate,
                               .exaggeration = terrain->exaggeration,
                               .edits_seen = terrain->changes.revision};
    if (talus_image_allocate(&surface->lighting.light, terrain->width, terrain->height, error) &&
        talus_image_allocate(&surface->albedo, terrain->width, terrain->height, error))
        return surface;
    talus_window_release(&(talus_baked_window){.surface = surface});
    return NULL;
}

static void bake_level(talus_surface *surface, const talus_surroundings *around)
{
    talus_surface_paging *const paging = &surface->paging;
    paging->level = around->place.level;
    paging->column = around->place.samples.column;
    paging->row = around->place.samples.row;
    surface->climate.slope_gain = paging->roughness.slope_gain[paging->level];
    surface->ramps.slope_gain = surface->climate.slope_gain;
    paging->around = around;
    talus_bake_tiles(surface, &surface->lighting, !surface->draped, surface->texels);
    talus_bake_shadows(surface, &surface->lighting, surface->texels);
    paging->around = NULL;
}

bool talus_window_bake(talus_baked_window *window, const talus_window_job *job, talus_error *error)
{
    const talus_window_place *const place = &job->around.place;
    const talus_paged *const paged = job->model.paging.paged;
    const bool on_level = paged && place->level >= 0;
    const talus_layer *const parent = find_parent(job);
    /* A resident terrain's own heights and light are finer than those of any window. */
    const talus_layer *const ground = paged ? parent : &job->around.layers[job->around.count - 1];
    *window = (talus_baked_window){0};
    window->terrain = on_level ? talus_paged_read(paged, place->level, place->samples, NULL, error)
                               : talus_window_sampled(job->whole, place, job->settings, interpolate,
                                                      &(interpolation){ground, place}, error);
    if (!window->terrain || !(window->surface = begin_surface(job, window->terrain, error)))
        return false;
    talus_surface *const surface = window->surface;
    if (on_level)
        bake_level(surface, &job->around);
    if (job->imagery && !read_imagery(surface->albedo, job, error))
        return false;
    return take_from_parent(surface->lighting.light, job, ground, &ground->light,
                            on_level ? PARENT_AT_BORDER : PARENT_THROUGHOUT, error) &&
           take_from_parent(surface->albedo, job, parent, &parent->albedo,
                            job->imagery || !surface->draped ? PARENT_AT_BORDER : PARENT_THROUGHOUT,
                            error);
}

void talus_window_release(talus_baked_window *window)
{
    if (window->surface) {
        talus_image_release(&window->surface->lighting.light);
        talus_image_release(&window->surface->albedo);
    }
    free(window->surface);
    talus_terrain_destroy(window->terrain);
    *window = (talus_baked_window){0};
}
