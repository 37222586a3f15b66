/* Making voxels from a surface, and keeping them in step with it. */
#include "graphics/voxel/voxels.h"

#include "math/scalar.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

/* A drape that is finer than the light gets more colours, up to these limits. */
enum { FINEST_SCALE = -6, MOST_DRAPED_COLOURS = 4097 * 4097 };

static int colours_along(int samples, int scale)
{
    return (int)ceil(ldexp(samples - 1, -scale)) + 1;
}

static bool loses_detail(double albedo_texels_a_sample, int scale)
{
    return scale > FINEST_SCALE && ldexp(fabs(albedo_texels_a_sample), scale) > 1.25;
}

static void choose_scales(const talus_surface *surface, int *scale_x, int *scale_y)
{
    *scale_x = ilogb(surface->step_x);
    *scale_y = ilogb(surface->step_y);
    for (;;) {
        const int x = *scale_x - loses_detail(surface->scale_u, *scale_x);
        const int y = *scale_y - loses_detail(surface->scale_v, *scale_y);
        const double count = (double)colours_along(surface->terrain->width, x) *
                             colours_along(surface->terrain->height, y);
        if ((x == *scale_x && y == *scale_y) || count > MOST_DRAPED_COLOURS)
            return;
        *scale_x = x;
        *scale_y = y;
    }
}

/* Gives the colours the grid that the surface calls for. A new grid sets `*blank`. */
static bool fit_colours(talus_voxels *voxels, bool *blank, talus_error *error)
{
    const talus_terrain *const terrain = voxels->surface->terrain;
    void *const old = voxels->colours.texels;
    int scale_x, scale_y;
    choose_scales(voxels->surface, &scale_x, &scale_y);
    *blank = !old || scale_x != voxels->scale_x || scale_y != voxels->scale_y;
    if (!*blank)
        return true;
    if (!talus_levels_allocate(&voxels->colours, colours_along(terrain->width, scale_x),
                               colours_along(terrain->height, scale_y), 0, error))
        return false;
    free(old);
    voxels->scale_x = scale_x;
    voxels->scale_y = scale_y;
    return true;
}

static void pack_colours(talus_voxels *voxels, const talus_daylight *daylight, talus_region samples)
{
    const talus_surface *const surface = voxels->surface;
    /* A colour blends the light's texels on either side of it. */
    samples = talus_region_grow(samples, 2 * talus_maxi(surface->step_x, surface->step_y),
                                talus_terrain_whole(surface->terrain));
    talus_region texels = {.column = (int)ldexp(samples.column, -voxels->scale_x),
                           .row = (int)ldexp(samples.row, -voxels->scale_y)};
    texels.width = colours_along(samples.column + samples.width, voxels->scale_x) - texels.column;
    texels.height = colours_along(samples.row + samples.height, voxels->scale_y) - texels.row;
    talus_voxels_light(voxels, daylight, texels);
    talus_levels_blur_colours(&voxels->colours, texels, voxels->compute);
}

static talus_voxels *pack(const talus_surface *surface, const talus_daylight *daylight,
                          const talus_voxels_desc *desc, talus_error *error)
{
    talus_voxels *const voxels = talus_allocate(1, sizeof *voxels, error);
    if (!voxels)
        return NULL;
    voxels->surface = surface;
    if (desc) {
        voxels->look = desc->look;
        voxels->compute = desc->compute;
    }
    const talus_terrain *const terrain = surface->terrain;
    bool blank;
    if (!talus_levels_allocate(&voxels->heights, terrain->width, terrain->height, 1, error) ||
        !fit_colours(voxels, &blank, error) ||
        !talus_grain_pack(&voxels->grain, &surface->detail, error)) {
        talus_voxels_destroy(voxels);
        return NULL;
    }
    const talus_region whole = talus_terrain_whole(terrain);
    talus_levels_blur_heights(&voxels->heights, terrain->heights, whole, voxels->compute);
    pack_colours(voxels, daylight, whole);
    voxels->seen = surface->changes.revision;
    return voxels;
}

talus_voxels *talus_voxels_create(const talus_surface *surface, const talus_voxels_desc *desc,
                                  talus_error *error)
{
    if (!surface) {
        talus_error_set(error, TALUS_ERROR_ARGUMENT, "voxels need a surface");
        return NULL;
    }
    return pack(surface, &surface->daylight, desc, error);
}

talus_voxels *talus_voxels_create_lit(const talus_surface *surface, const talus_daylight *daylight,
                                      const talus_voxels_desc *desc, talus_error *error)
{
    if (!talus_given(surface, error) || !talus_given(daylight, error))
        return NULL;
    const talus_image *const light = &daylight->light, *const present = &surface->daylight.light;
    if (light->width != present->width || light->height != present->height) {
        talus_error_set(error, TALUS_ERROR_ARGUMENT, "the daylight was baked for another surface");
        return NULL;
    }
    talus_voxels *const voxels = pack(surface, daylight, desc, error);
    if (voxels) {
        voxels->awaited.light = (uintptr_t)light->pixels;
        voxels->awaited.sun = daylight->sun;
    }
    return voxels;
}

void talus_voxels_destroy(talus_voxels *voxels)
{
    if (!voxels)
        return;
    free(voxels->heights.texels);
    free(voxels->colours.texels);
    free(voxels->grain.texels);
    free(voxels);
}

/* Whether the surface's one change since the packing was to adopt the awaited daylight. */
static bool has_only_adopted(const talus_voxels *voxels)
{
    const talus_daylight *const present = &voxels->surface->daylight;
    return voxels->surface->changes.revision == voxels->seen + 1 &&
           (uintptr_t)present->light.pixels == voxels->awaited.light &&
           present->sun.azimuth == voxels->awaited.sun.azimuth &&
           present->sun.elevation == voxels->awaited.sun.elevation;
}

/* The fog and the sky are not packed. */
static bool packs_alike(talus_look a, talus_look b)
{
    return a.no_lighting == b.no_lighting && a.no_texturing == b.no_texturing &&
           a.no_shadows == b.no_shadows;
}

bool talus_voxels_sync(talus_voxels *voxels, talus_look look, talus_error *error)
{
    if (!talus_given(voxels, error))
        return false;
    const talus_surface *const surface = voxels->surface;
    const talus_region whole = talus_terrain_whole(surface->terrain);
    bool all_colours;
    if (!fit_colours(voxels, &all_colours, error))
        return false;
    all_colours |= !packs_alike(look, voxels->look);
    voxels->look = look;
    if (voxels->awaited.light) {
        if (has_only_adopted(voxels))
            voxels->seen++;
        else
            all_colours = true;
        voxels->awaited.light = 0;
    }
    talus_region region;
    while (talus_changes_next(&surface->changes, &voxels->seen, whole, &region)) {
        talus_levels_blur_heights(&voxels->heights, surface->terrain->heights, region,
                                  voxels->compute);
        all_colours |= region.width == whole.width && region.height == whole.height;
        if (!all_colours)
            pack_colours(voxels, &surface->daylight, region);
    }
    if (all_colours)
        pack_colours(voxels, &surface->daylight, whole);
    return true;
}
