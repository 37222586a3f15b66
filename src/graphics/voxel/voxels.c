#include "graphics/voxel/voxels.h"

#include "math/scalar.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

/* A drape that is finer than the light map gets more colour texels, up to these limits. */
enum { MIN_SPACING_LOG2 = -6, MAX_DRAPED_TEXELS = 4097 * 4097 };

/* The colour texels that cover so many samples. */
static int texels_along(int samples, int spacing_log2)
{
    return (int)ceil(ldexp(samples - 1, -spacing_log2)) + 1;
}

/* Whether a colour texel would cover well over one of the albedo's, and could be smaller. */
static bool is_too_coarse(int spacing_log2, double albedo_texels_per_sample)
{
    return spacing_log2 > MIN_SPACING_LOG2 &&
           ldexp(fabs(albedo_texels_per_sample), spacing_log2) > 1.25;
}

/* Starts from the light map's spacing, and halves it for as long as the albedo is finer. */
static talus_spacing_log2 choose_colour_spacing(const talus_surface *surface)
{
    talus_spacing_log2 spacing = {ilogb(surface->step_x), ilogb(surface->step_y)};
    for (;;) {
        const talus_spacing_log2 finer = {spacing.x - is_too_coarse(spacing.x, surface->scale_u),
                                          spacing.y - is_too_coarse(spacing.y, surface->scale_v)};
        const double count = (double)texels_along(surface->terrain->width, finer.x) *
                             texels_along(surface->terrain->height, finer.y);
        if ((finer.x == spacing.x && finer.y == spacing.y) || count > MAX_DRAPED_TEXELS)
            return spacing;
        spacing = finer;
    }
}

/* Gives the colours the size that the surface calls for. If that is a new one, they are blank. */
static bool resize_colours(talus_voxels *voxels, bool *blank, talus_error *error)
{
    const talus_terrain *const terrain = voxels->surface->terrain;
    void *const old = voxels->colours.texels;
    const talus_spacing_log2 spacing = choose_colour_spacing(voxels->surface);
    *blank = !old || spacing.x != voxels->colour_spacing_log2.x ||
             spacing.y != voxels->colour_spacing_log2.y;
    if (!*blank)
        return true;
    if (!talus_mipmap_allocate(&voxels->colours, texels_along(terrain->width, spacing.x),
                               texels_along(terrain->height, spacing.y), 0, error))
        return false;
    free(old);
    voxels->colour_spacing_log2 = spacing;
    return true;
}

static void pack_heights(talus_voxels *voxels, talus_region samples)
{
    talus_mipmap_update_heights(&voxels->heights, &voxels->finest_heights, samples,
                                voxels->compute);
}

static void pack_colours(talus_voxels *voxels, const talus_lighting *lighting, talus_region samples)
{
    const talus_surface *const surface = voxels->surface;
    const talus_spacing_log2 spacing = voxels->colour_spacing_log2;
    /* A colour texel blends the light map's texels on either side of it. */
    samples = talus_region_grow(samples, 2 * talus_maxi(surface->step_x, surface->step_y),
                                talus_terrain_whole(surface->terrain));
    talus_region texels = {.column = (int)ldexp(samples.column, -spacing.x),
                           .row = (int)ldexp(samples.row, -spacing.y)};
    texels.width = texels_along(samples.column + samples.width, spacing.x) - texels.column;
    texels.height = texels_along(samples.row + samples.height, spacing.y) - texels.row;
    const talus_lit_colours_source source = {surface, lighting, voxels->look, spacing};
    talus_lit_colours_fill(&voxels->colours, &source, texels, voxels->compute);
    talus_mipmap_update_colours(&voxels->colours, texels, voxels->compute);
}

static void pack_all_colours(talus_voxels *voxels, const talus_lighting *lighting)
{
    const talus_surface *const surface = voxels->surface;
    pack_colours(voxels, lighting, talus_terrain_whole(surface->terrain));
    talus_lit_tiles_fill(&voxels->tiles, &surface->materials,
                         voxels->look.no_lighting ? NULL : &lighting->sun);
}

static talus_voxels *pack(const talus_surface *surface, const talus_lighting *lighting,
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
    voxels->finest_heights = talus_terrain_heights(terrain);
    bool blank;
    if (!talus_mipmap_allocate(&voxels->heights, terrain->width, terrain->height, 1, error) ||
        !resize_colours(voxels, &blank, error)) {
        talus_voxels_destroy(voxels);
        return NULL;
    }
    pack_heights(voxels, talus_terrain_whole(terrain));
    pack_all_colours(voxels, lighting);
    voxels->packed_revision = surface->changes.revision;
    return voxels;
}

talus_voxels *talus_voxels_create(const talus_surface *surface, const talus_voxels_desc *desc,
                                  talus_error *error)
{
    if (!talus_given(surface, error))
        return NULL;
    return pack(surface, &surface->lighting, desc, error);
}

talus_voxels *talus_voxels_create_lit(const talus_surface *surface, const talus_lighting *lighting,
                                      const talus_voxels_desc *desc, talus_error *error)
{
    if (!talus_given(surface, error) || !talus_given(lighting, error))
        return NULL;
    if (lighting->surface != surface) {
        talus_error_set(error, TALUS_ERROR_ARGUMENT, "the lighting was baked for another surface");
        return NULL;
    }
    talus_voxels *const voxels = pack(surface, lighting, desc, error);
    if (voxels) {
        voxels->awaited.light = (uintptr_t)lighting->light.pixels;
        voxels->awaited.sun = lighting->sun;
    }
    return voxels;
}

void talus_voxels_drop_windows(talus_voxels *voxels)
{
    for (; voxels->window_count > 0; voxels->window_count--)
        talus_voxels_destroy(voxels->windows[voxels->window_count - 1].voxels);
}

void talus_voxels_destroy(talus_voxels *voxels)
{
    if (!voxels)
        return;
    talus_voxels_drop_windows(voxels);
    free(voxels->heights.texels);
    free(voxels->colours.texels);
    free(voxels);
}

/* Whether the surface's one change since the packing was to swap in the awaited lighting. */
static bool has_only_swapped_lighting(const talus_voxels *voxels)
{
    const talus_lighting *const present = &voxels->surface->lighting;
    return voxels->surface->changes.revision == voxels->packed_revision + 1 &&
           (uintptr_t)present->light.pixels == voxels->awaited.light &&
           present->sun.azimuth == voxels->awaited.sun.azimuth &&
           present->sun.elevation == voxels->awaited.sun.elevation;
}

/* The fog and the sky are not packed. */
static bool same_lit_colours(talus_look a, talus_look b)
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
    if (!resize_colours(voxels, &all_colours, error))
        return false;
    all_colours |= !same_lit_colours(look, voxels->look);
    voxels->look = look;
    if (voxels->awaited.light) {
        if (has_only_swapped_lighting(voxels))
            voxels->packed_revision++;
        else
            all_colours = true;
        voxels->awaited.light = 0;
    }
    talus_region region;
    while (talus_changes_next(&surface->changes, &voxels->packed_revision, whole, &region)) {
        pack_heights(voxels, region);
        all_colours |= region.width == whole.width && region.height == whole.height;
        if (!all_colours)
            pack_colours(voxels, &surface->lighting, region);
    }
    if (all_colours)
        pack_all_colours(voxels, &surface->lighting);
    return true;
}
