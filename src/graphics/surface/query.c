/* The public functions that only read a surface. */
#include "graphics/surface/surface.h"

#include "math/scalar.h"
#include "terrain/hole_queries.h"
#include "terrain/paging/paged.h"
#include "terrain/terrain.h"

talus_surface_info talus_surface_describe(const talus_surface *surface)
{
    if (!surface)
        return (talus_surface_info){0};
    return (talus_surface_info){
        .terrain = surface->terrain,
        .sun = surface->lighting.sun,
        .albedo = {surface->albedo, surface->scale_u, surface->offset_u, surface->scale_v,
                   surface->offset_v},
        .light = {surface->lighting.light, 1.0 / surface->step_x, 0.5, 1.0 / surface->step_y, 0.5},
        .detail = surface->detail,
        .sky = surface->lighting.sky,
        .draped = surface->draped,
        .water = surface->water,
        .plain = talus_surface_is_plain(surface),
        .revision = surface->changes.revision,
    };
}

talus_materials talus_surface_materials(const talus_surface *surface)
{
    enum { FEWEST_LAYERS = 3, MOST_LAYERS = 7 };
    if (!surface)
        return (talus_materials){0};
    const talus_terrain *const terrain = surface->terrain;
    /* Every window of a paged terrain has the layers of its finest cells. */
    const talus_terrain *const finest =
        surface->paging.paged ? &surface->paging.paged->whole : terrain;
    const bool may_be_blue = surface->climate.sea_depth >= 0 || terrain->colours.pixels;
    talus_materials materials = {
        .tiles = surface->materials,
        .texel = 1.0 / 128,
        .layers = 1,
        .map_texel = talus_min(finest->cell_x * surface->step_x, finest->cell_y * surface->step_y),
        .water = surface->water || (may_be_blue && !talus_surface_is_plain(surface))};
    /* The layers reach up to half a texel of the maps. What is larger comes from the heights. */
    const double limit = materials.map_texel / 2;
    for (; materials.layers < MOST_LAYERS && 4 * materials.texel <= limit; materials.layers++)
        materials.texel *= 4;
    while (materials.texel > limit)
        materials.texel /= 4;
    materials.layers = talus_maxi(materials.layers, FEWEST_LAYERS);
    return materials;
}

bool talus_surface_next_change(const talus_surface *surface, uint64_t *revision,
                               talus_region *samples)
{
    return surface && revision && samples &&
           talus_changes_next(&surface->changes, revision, talus_terrain_whole(surface->terrain),
                              samples);
}

talus_colour_scale talus_surface_colour_scale(const talus_surface *surface)
{
    return surface ? surface->ramps.scale : (talus_colour_scale){0};
}

talus_rgba talus_surface_colour_for(const talus_surface *surface, double value)
{
    return surface ? talus_ramps_colour(&surface->ramps, value) : (talus_rgba){0};
}

talus_cover talus_surface_cover(const talus_surface *surface, double x, double y)
{
    if (!surface || !talus_terrain_contains(surface->terrain, x, y))
        return TALUS_COVER_NONE;
    const talus_vec3 grid = talus_world_to_grid(surface->terrain, (talus_vec3){x, y, 0});
    const talus_height_view heights = talus_terrain_heights(surface->terrain);
    if (talus_height_is_void(&heights, (int)lround(grid.x), (int)lround(grid.y)) ||
        talus_hole_at(surface->terrain, TALUS_HOLES_DRAWN, grid.x, grid.y))
        return TALUS_COVER_NONE;
    if (talus_terrain_elevation(surface->terrain, x, y) <= talus_water_level(surface->terrain))
        return TALUS_COVER_WATER;
    /* A ramp's hue tells nothing. */
    if (talus_surface_has_ramp(surface))
        return talus_terrain_elevation(surface->terrain, x, y) <= surface->ramps.scale.sea_level
                   ? TALUS_COVER_WATER
                   : TALUS_COVER_VEGETATION;
    const talus_image *const albedo = &surface->albedo;
    const size_t u =
        (size_t)talus_clamp(grid.x * surface->scale_u + surface->offset_u, 0, albedo->width - 1);
    const size_t v =
        (size_t)talus_clamp(grid.y * surface->scale_v + surface->offset_v, 0, albedo->height - 1);
    const talus_rgba colour = albedo->pixels[v * (size_t)albedo->width + u];
    if (colour.b > colour.r + 30 && colour.b >= colour.g)
        return TALUS_COVER_WATER;
    return colour.g >= colour.r && colour.g > colour.b ? TALUS_COVER_VEGETATION : TALUS_COVER_BARE;
}

talus_drape talus_surface_colours(const talus_surface *surface)
{
    if (!surface)
        return (talus_drape){0};
    const bool has_own = surface->export_albedo.pixels && !surface->draped;
    const talus_image *const albedo = has_own ? &surface->export_albedo : &surface->albedo;
    const talus_vec3 first = talus_grid_to_world(
        surface->terrain, (talus_vec3){-surface->offset_u / surface->scale_u,
                                       -surface->offset_v / surface->scale_v, 0});
    return (talus_drape){
        .image = *albedo,
        .west = first.x,
        .east = first.x + albedo->width / surface->scale_u * surface->terrain->cell_x,
        .south = first.y - albedo->height / surface->scale_v * surface->terrain->cell_y,
        .north = first.y,
    };
}
