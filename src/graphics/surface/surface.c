/* Creating a surface and keeping it up to date. After talus_surface_sync its maps equal, bit for
 * bit, those of a new surface of the same terrain. */
#include "graphics/surface/bake.h"

#include "talus/clipmap.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

enum { LEAST_MAX_SIDE = 4 };

/* ceil((samples - 1) / step) + 1, so that the last texel is on or past the last sample. */
static int texels_for(int samples, int step)
{
    return (samples - 2) / step + 2;
}

static int step_for(int samples, int max_side)
{
    int step = 1;
    while (texels_for(samples, step) > max_side)
        step *= 2;
    return step;
}

/* Takes over the map's pixels, and returns the albedo that it replaces. */
static talus_surface_map swap_albedo(talus_surface *surface, talus_surface_map map, bool draped)
{
    const talus_surface_map old = talus_surface_describe(surface).albedo;
    surface->albedo = map.image;
    surface->scale_u = map.scale_u;
    surface->scale_v = map.scale_v;
    surface->offset_u = map.offset_u;
    surface->offset_v = map.offset_v;
    surface->draped = draped;
    return old;
}

static void replace_albedo(talus_surface *surface, talus_surface_map map, bool draped)
{
    talus_surface_map old = swap_albedo(surface, map, draped);
    talus_image_release(&old.image);
}

/* A blank albedo that has the light map's size and placement. */
static bool allocate_albedo(talus_surface_map *map, const talus_surface *surface,
                            talus_error *error)
{
    *map = talus_surface_describe(surface).light;
    return talus_image_allocate(&map->image, surface->texels.width, surface->texels.height, error);
}

static bool reset_albedo(talus_surface *surface, talus_error *error)
{
    talus_surface_map blank;
    if (!allocate_albedo(&blank, surface, error))
        return false;
    replace_albedo(surface, blank, false);
    return true;
}

static bool has_water(const talus_surface *surface)
{
    const talus_terrain *const terrain = surface->terrain;
    return terrain->sea.mode == TALUS_SEA_LEVEL ||
           (terrain->sea.mode == TALUS_SEA_AUTO && terrain->void_mode == TALUS_VOIDS_SEA &&
            (talus_terrain_heights(terrain).voids || surface->paging.has_voids));
}

static void bake_tiles(talus_surface *surface, talus_region region)
{
    surface->water = has_water(surface) && !talus_surface_has_ramp(surface);
    talus_bake_tiles(surface, &surface->lighting, !surface->draped, region);
}

/* Bakes what depends on the heights under a region of texels, and returns the texels that may have
 * changed. */
static talus_region bake_region(talus_surface *surface, talus_region region)
{
    bake_tiles(surface, talus_region_grow(region, TALUS_BAKE_RADIUS, surface->texels));
    const talus_region with_shadows = talus_bake_shadows(surface, &surface->lighting, region);
    return talus_region_grow(with_shadows, TALUS_BAKE_RADIUS, surface->texels);
}

static talus_climate climate_of(const talus_terrain *terrain, const talus_surface_paging *paging)
{
    if (paging->level == 0)
        return talus_climate_of(terrain, 1);
    talus_climate climate = talus_climate_of(terrain, paging->roughness.slope_gain[paging->level]);
    climate.quantization = paging->roughness.whole_heights ? 1 : 0;
    return climate;
}

static talus_surface *create(const talus_terrain *terrain, const talus_surface_paging *paging,
                             const talus_surface_desc *desc, talus_image *sky, talus_error *error)
{
    const talus_surface_desc wanted = desc ? *desc : (talus_surface_desc){0};
    const int max_side = wanted.max_side ? wanted.max_side : TALUS_DEFAULT_MAP_SIDE;
    if (!terrain || max_side < LEAST_MAX_SIDE) {
        talus_error_set(error, TALUS_ERROR_ARGUMENT,
                        "a surface needs a terrain, and a max_side of %d or more", LEAST_MAX_SIDE);
        return NULL;
    }
    talus_surface *const surface = talus_allocate(1, sizeof *surface, error);
    if (!surface)
        return NULL;
    const int step_x = step_for(terrain->width, max_side);
    const int step_y = step_for(terrain->height, max_side);
    *surface = (talus_surface){
        .terrain = terrain,
        .step_x = step_x,
        .step_y = step_y,
        .texels = {0, 0, texels_for(terrain->width, step_x), texels_for(terrain->height, step_y)},
        .max_side = max_side,
        .compute = wanted.compute,
        .paging = *paging,
        .climate = climate_of(terrain, paging),
        .ramps.scale.sea_level = -INFINITY,
        .exaggeration = terrain->exaggeration,
        .edits_seen = terrain->changes.revision};
    const talus_sun sun = wanted.sun
                              ? *wanted.sun
                              : (talus_sun){TALUS_DEFAULT_SUN_AZIMUTH, TALUS_DEFAULT_SUN_ELEVATION};
    if (!talus_lighting_begin(&surface->lighting, surface, sun, sky, error) ||
        !reset_albedo(surface, error) || !talus_bake_detail(&surface->detail, error) ||
        !talus_bake_materials(&surface->materials, wanted.compute, error) ||
        (terrain->void_count > 0 &&
         !talus_image_allocate(&surface->export_albedo, surface->texels.width,
                               surface->texels.height, error))) {
        talus_surface_destroy(surface);
        return NULL;
    }
    bake_region(surface, surface->texels);
    return surface;
}

talus_surface *talus_surface_create(const talus_terrain *terrain, const talus_surface_desc *desc,
                                    talus_error *error)
{
    return talus_surface_create_with_sky(terrain, desc, NULL, error);
}

talus_surface *talus_surface_create_with_sky(const talus_terrain *terrain,
                                             const talus_surface_desc *desc, talus_image *sky,
                                             talus_error *error)
{
    talus_surface *const surface = create(terrain, &(talus_surface_paging){0}, desc, sky, error);
    talus_image_release(sky);
    return surface;
}

talus_surface *talus_surface_create_paged(const talus_paged *paged, const talus_surface_desc *desc,
                                          talus_error *error)
{
    if (!talus_given(paged, error))
        return NULL;
    talus_surface_desc wanted = desc ? *desc : (talus_surface_desc){0};
    wanted.max_side = TALUS_PAGED_MAP_SIDE;
    const talus_surface_paging paging = {paged, talus_paged_describe(paged).has_voids,
                                         talus_roughness_of(paged),
                                         .level = talus_overview_level(paged)};
    return create(talus_paged_overview(paged), &paging, &wanted, NULL, error);
}

void talus_surface_destroy(talus_surface *surface)
{
    if (!surface)
        return;
    talus_lighting_release(&surface->lighting);
    talus_image_release(&surface->albedo);
    talus_image_release(&surface->hidden_drape.image);
    talus_image_release(&surface->export_albedo);
    talus_image_release(&surface->detail);
    talus_image_release(&surface->materials);
    free(surface);
}

/* Bakes what depends on a region of samples, and records the change. */
static void follow_edit(talus_surface *surface, talus_region edit)
{
    const int step_x = surface->step_x, step_y = surface->step_y;
    /* From the texel at or before the first sample to the one at or after the last. */
    talus_region texels = {edit.column / step_x, edit.row / step_y, 0, 0};
    texels.width = (edit.column + edit.width + step_x - 2) / step_x + 1 - texels.column;
    texels.height = (edit.row + edit.height + step_y - 2) / step_y + 1 - texels.row;
    texels = bake_region(surface, texels);
    const talus_region samples = {texels.column * step_x, texels.row * step_y,
                                  texels.width * step_x, texels.height * step_y};
    talus_changes_add(&surface->changes,
                      talus_region_grow(samples, 0, talus_terrain_whole(surface->terrain)));
}

void talus_surface_sync(talus_surface *surface)
{
    if (!surface)
        return;
    const talus_terrain *const terrain = surface->terrain;
    const bool new_exaggeration = surface->exaggeration != terrain->exaggeration;
    if (!new_exaggeration && surface->edits_seen == terrain->changes.revision)
        return;
    const talus_climate climate = climate_of(terrain, &surface->paging);
    const talus_region whole = talus_terrain_whole(terrain);
    const bool new_scale =
        talus_ramps_fit(&surface->ramps, surface->ramps.scale.colouring, terrain, &climate);
    if (new_exaggeration || new_scale || !talus_climate_equal(&climate, &surface->climate)) {
        surface->climate = climate;
        surface->exaggeration = terrain->exaggeration;
        surface->edits_seen = terrain->changes.revision;
        follow_edit(surface, whole);
    }
    talus_region edit;
    while (talus_changes_next(&terrain->changes, &surface->edits_seen, whole, &edit))
        follow_edit(surface, edit);
}

bool talus_surface_drape(talus_surface *surface, const talus_drape *drape, talus_error *error)
{
    if (!talus_given(surface, error))
        return false;
    talus_surface_map map = {0};
    if (drape && !talus_bake_drape(&map, surface, drape, error))
        return false;
    if (talus_surface_has_ramp(surface)) {
        talus_image_release(&surface->hidden_drape.image);
        surface->hidden_drape = map;
        return true;
    }
    if (!drape && !surface->draped)
        return true;
    if (drape)
        replace_albedo(surface, map, true);
    else if (reset_albedo(surface, error))
        talus_bake_tiles(surface, NULL, true, surface->texels);
    else
        return false;
    talus_changes_add(&surface->changes, talus_terrain_whole(surface->terrain));
    return true;
}

bool talus_surface_set_colouring(talus_surface *surface, talus_colouring colouring,
                                 talus_error *error)
{
    if (!talus_given(surface, error))
        return false;
    if ((unsigned)colouring > TALUS_COLOUR_SHADE)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "colours are natural, height, slope or shade");
    if (colouring == surface->ramps.scale.colouring)
        return true;
    if (surface->draped) {
        talus_surface_map blank;
        if (!allocate_albedo(&blank, surface, error))
            return false;
        surface->hidden_drape = swap_albedo(surface, blank, false);
    } else if (colouring == TALUS_COLOUR_NATURAL && surface->hidden_drape.image.pixels) {
        replace_albedo(surface, surface->hidden_drape, true);
        surface->hidden_drape = (talus_surface_map){0};
    }
    talus_ramps_fit(&surface->ramps, colouring, surface->terrain, &surface->climate);
    /* The light map's fourth channel goes with the colouring, and the shadows do not. */
    bake_tiles(surface, surface->texels);
    talus_changes_add(&surface->changes, talus_terrain_whole(surface->terrain));
    return true;
}
