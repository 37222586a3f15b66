#include "graphics/surface/bake.h"

#include "math/scalar.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

enum { DEFAULT_MAX_SIDE = 8193, LEAST_MAX_SIDE = 4 };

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

static talus_region all_texels(const talus_surface *surface)
{
    return (talus_region){0, 0, texels_for(surface->terrain->width, surface->step_x),
                          texels_for(surface->terrain->height, surface->step_y)};
}

static bool allocate_map(talus_image *map, const talus_surface *surface, talus_error *error)
{
    const talus_region all = all_texels(surface);
    return talus_image_allocate(map, all.width, all.height, error);
}

static void record_everything(talus_surface *surface)
{
    talus_changes_add(&surface->changes, talus_terrain_whole(surface->terrain));
}

/* Gives the surface an albedo with the light's texels, still to be baked. */
static bool undrape(talus_surface *surface, talus_error *error)
{
    talus_image albedo;
    if (!allocate_map(&albedo, surface, error))
        return false;
    talus_image_release(&surface->albedo);
    surface->albedo = albedo;
    surface->scale_u = 1.0 / surface->step_x;
    surface->scale_v = 1.0 / surface->step_y;
    surface->offset_u = surface->offset_v = 0.5;
    surface->draped = false;
    return true;
}

/* Bakes the sky, and makes room for the light. */
static bool begin_daylight(talus_daylight *daylight, const talus_surface *surface, talus_sun sun,
                           talus_error *error)
{
    *daylight = (talus_daylight){.sun = sun};
    if (talus_sky_bake(&daylight->sky, sun, &surface->compute, error) &&
        allocate_map(&daylight->light, surface, error))
        return true;
    talus_daylight_release(daylight);
    return false;
}

/* Follows new heights in a region of texels, and returns the texels that may have changed. */
static talus_region rebake(talus_surface *surface, talus_region region)
{
    const talus_region reached = talus_region_grow(region, TALUS_BAKE_REACH, all_texels(surface));
    talus_bake_ground(surface, &surface->daylight, surface->draped ? NULL : &surface->albedo,
                      reached);
    const talus_region shaded = talus_bake_shadows(surface, &surface->daylight, region);
    return talus_region_grow(shaded, TALUS_BAKE_REACH, all_texels(surface));
}

talus_surface *talus_surface_create(const talus_terrain *terrain, const talus_surface_desc *desc,
                                    talus_error *error)
{
    const talus_surface_desc wanted = desc ? *desc : (talus_surface_desc){0};
    const int max_side = wanted.max_side ? wanted.max_side : DEFAULT_MAX_SIDE;
    if (!terrain || max_side < LEAST_MAX_SIDE) {
        talus_error_set(error, TALUS_ERROR_ARGUMENT,
                        "a surface needs a terrain, and a max_side of %d or more", LEAST_MAX_SIDE);
        return NULL;
    }
    talus_surface *const surface = talus_allocate(1, sizeof *surface, error);
    if (!surface)
        return NULL;
    *surface = (talus_surface){.terrain = terrain,
                               .step_x = step_for(terrain->width, max_side),
                               .step_y = step_for(terrain->height, max_side),
                               .max_side = max_side,
                               .compute = wanted.compute,
                               .climate = talus_climate_of(terrain),
                               .exaggeration = terrain->exaggeration,
                               .edits_seen = terrain->changes.revision};
    const talus_sun sun = wanted.sun
                              ? *wanted.sun
                              : (talus_sun){TALUS_DEFAULT_SUN_AZIMUTH, TALUS_DEFAULT_SUN_ELEVATION};
    if (!begin_daylight(&surface->daylight, surface, sun, error) || !undrape(surface, error) ||
        !talus_detail_bake(&surface->detail, error)) {
        talus_surface_destroy(surface);
        return NULL;
    }
    rebake(surface, all_texels(surface));
    return surface;
}

void talus_surface_destroy(talus_surface *surface)
{
    if (!surface)
        return;
    talus_daylight_release(&surface->daylight);
    talus_image_release(&surface->albedo);
    talus_image_release(&surface->detail);
    free(surface);
}

static void follow_edit(talus_surface *surface, talus_region edit)
{
    const int step_x = surface->step_x, step_y = surface->step_y;
    talus_region texels = {edit.column / step_x, edit.row / step_y, 0, 0};
    texels.width = (edit.column + edit.width + step_x - 2) / step_x + 1 - texels.column;
    texels.height = (edit.row + edit.height + step_y - 2) / step_y + 1 - texels.row;
    texels = rebake(surface, texels);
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
    const bool stretched = surface->exaggeration != terrain->exaggeration;
    if (!stretched && surface->edits_seen == terrain->changes.revision)
        return;
    const talus_climate climate = talus_climate_of(terrain);
    const talus_region whole = talus_terrain_whole(terrain);
    if (stretched || !talus_climate_equal(&climate, &surface->climate)) {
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
    if (!drape && !surface->draped)
        return true;
    if (!(drape ? talus_lay_drape(surface, drape, error) : undrape(surface, error)))
        return false;
    if (!drape)
        talus_bake_ground(surface, NULL, &surface->albedo, all_texels(surface));
    record_everything(surface);
    return true;
}

bool talus_daylight_bake(talus_daylight *daylight, const talus_surface *surface, talus_sun sun,
                         talus_error *error)
{
    if (!begin_daylight(daylight, surface, sun, error))
        return false;
    talus_bake_ground(surface, daylight, NULL, all_texels(surface));
    talus_bake_shadows(surface, daylight, all_texels(surface));
    return true;
}

void talus_daylight_release(talus_daylight *daylight)
{
    talus_image_release(&daylight->light);
    talus_image_release(&daylight->sky);
}

void talus_surface_adopt(talus_surface *surface, talus_daylight *daylight)
{
    talus_daylight_release(&surface->daylight);
    surface->daylight = *daylight;
    *daylight = (talus_daylight){0};
    record_everything(surface);
}

talus_lighting *talus_lighting_bake(const talus_surface *surface, talus_sun sun, talus_error *error)
{
    if (!talus_given(surface, error))
        return NULL;
    talus_lighting *const lighting = talus_allocate(1, sizeof *lighting, error);
    if (!lighting || !talus_daylight_bake(lighting, surface, sun, error)) {
        free(lighting);
        return NULL;
    }
    lighting->surface = surface;
    lighting->terrain_revision = surface->terrain->changes.revision;
    lighting->edits_seen = surface->edits_seen;
    lighting->exaggeration = surface->terrain->exaggeration;
    return lighting;
}

void talus_lighting_destroy(talus_lighting *lighting)
{
    if (lighting)
        talus_daylight_release(lighting);
    free(lighting);
}

static bool check_lighting(const talus_surface *surface, const talus_lighting *lighting,
                           talus_error *error)
{
    if (lighting->surface != surface)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the lighting is another surface's");
    if (lighting->terrain_revision != surface->terrain->changes.revision ||
        lighting->edits_seen != surface->edits_seen ||
        lighting->exaggeration != surface->terrain->exaggeration)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "the ground has changed since the lighting was baked");
    return true;
}

bool talus_surface_set_lighting(talus_surface *surface, talus_lighting *lighting,
                                talus_error *error)
{
    const bool fits = talus_given(surface, error) && talus_given(lighting, error) &&
                      check_lighting(surface, lighting, error);
    if (fits)
        talus_surface_adopt(surface, lighting);
    talus_lighting_destroy(lighting);
    return fits;
}

bool talus_surface_move_sun(talus_surface *surface, talus_sun sun, talus_error *error)
{
    if (!talus_given(surface, error))
        return false;
    talus_lighting *const lighting = talus_lighting_bake(surface, sun, error);
    return lighting && talus_surface_set_lighting(surface, lighting, error);
}
