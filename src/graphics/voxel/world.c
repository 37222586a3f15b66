/* kernel/map.inc's mapping from the world to the terrain, in doubles. */
#include "graphics/voxel/world.h"

#include "graphics/voxel/tilemap.h"
#include "math/scalar.h"
#include "talus/voids.h"
#include "terrain/terrain.h"

bool talus_world_of(talus_world *world, const talus_terrain *terrain,
                    const talus_cast_settings *settings)
{
    const talus_tilemap *const tilemap = settings ? settings->tilemap : NULL;
    *world = (talus_world){0};
    if (!terrain || (tilemap && !talus_tilemap_suits(tilemap, terrain->width, terrain->height)))
        return false;
    const talus_world_cells cells = talus_world_cells_of(tilemap, terrain->width, terrain->height);
    *world = (talus_world){terrain,
                           tilemap,
                           settings && settings->wrap,
                           {cells.x * terrain->cell_x / 2, cells.y * terrain->cell_y / 2}};
    return true;
}

talus_vec2 talus_world_clamp(const talus_world *world, talus_vec2 at)
{
    return world->wrap ? at
                       : (talus_vec2){talus_clamp(at.x, -world->half.x, world->half.x),
                                      talus_clamp(at.y, -world->half.y, world->half.y)};
}

/* Along one axis, which runs east or south: the number of the tile, and where that begins. */
static int find_tile(double coordinate, double half, int tiles, bool wrap, double *start)
{
    const double size = 2 * half / tiles;
    const double first = wrap ? floor((coordinate + half) / (2 * half)) * 2 * half - half : -half;
    const int tile = (int)talus_clamp((coordinate - first) / size, 0, tiles - 1);
    *start = first + tile * size;
    return tile;
}

talus_world_tile talus_world_tile_at(const talus_world *world, talus_vec2 at)
{
    const talus_tilemap *const tilemap = world->tilemap;
    const int columns = tilemap ? tilemap->columns : 1, rows = tilemap ? tilemap->rows : 1;
    double west, minus_north;
    const int column = find_tile(at.x, world->half.x, columns, world->wrap, &west);
    const int row = find_tile(-at.y, world->half.y, rows, world->wrap, &minus_north);
    const uint32_t corner =
        tilemap ? tilemap->corners[(size_t)row * (size_t)columns + (size_t)column] : 0;
    const talus_vec3 source =
        talus_grid_to_world(world->terrain, (talus_vec3){corner & UINT16_MAX, corner >> 16, 0});
    return (talus_world_tile){.low = {west, -minus_north - 2 * world->half.y / rows},
                              .high = {west + 2 * world->half.x / columns, -minus_north},
                              .shift = {source.x - west, source.y + minus_north}};
}

talus_vec2 talus_world_source(const talus_world *world, talus_vec2 at)
{
    at = talus_world_clamp(world, at);
    const talus_vec2 shift = talus_world_tile_at(world, at).shift;
    return (talus_vec2){at.x + shift.x, at.y + shift.y};
}

double talus_world_water(const talus_world *world)
{
    return talus_water_level(world->terrain) * world->terrain->exaggeration;
}

double talus_world_surface(const talus_world *world, talus_vec2 at)
{
    const talus_vec2 source = talus_world_source(world, at);
    return talus_max(talus_terrain_height(world->terrain, source.x, source.y),
                     talus_world_water(world));
}

bool talus_world_is_drawn(const talus_world *world, talus_vec2 at)
{
    const talus_vec2 inside = talus_world_clamp(world, at), source = talus_world_source(world, at);
    return inside.x == at.x && inside.y == at.y &&
           !talus_terrain_is_hole(world->terrain, TALUS_HOLES_DRAWN, source.x, source.y);
}

double talus_voxel_world_height(const talus_terrain *terrain, const talus_cast_settings *settings,
                                double x, double y)
{
    if (!terrain)
        return 0;
    talus_world world;
    const talus_vec2 at = {x, y};
    return isfinite(x) && isfinite(y) && talus_world_of(&world, terrain, settings) &&
                   talus_world_is_drawn(&world, at)
               ? talus_world_surface(&world, at)
               : -INFINITY;
}
