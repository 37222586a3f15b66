/* The ground's height in a wrapped or tile-mapped world: kernel/map.inc's mapping, in doubles. */
#include "graphics/voxel/tilemap.h"

#include "math/scalar.h"
#include "terrain/hole_queries.h"
#include "terrain/terrain.h"

/* From cells past the world's centre to cells past its west or north edge. */
static double from_edge(double from_centre, int world_cells, bool wrap)
{
    const double cells = from_centre + world_cells / 2.0;
    return wrap ? talus_clamp(cells - floor(cells / world_cells) * world_cells, 0, world_cells)
                : cells;
}

double talus_voxel_world_height(const talus_terrain *terrain, const talus_cast_settings *settings,
                                double x, double y)
{
    if (!terrain)
        return 0;
    const talus_tilemap *const tilemap = settings ? settings->tilemap : NULL;
    const bool wrap = settings && settings->wrap;
    if (!isfinite(x) || !isfinite(y) ||
        (tilemap && !talus_tilemap_suits(tilemap, terrain->width, terrain->height)))
        return -INFINITY;
    const talus_world_cells cells = talus_world_cells_of(tilemap, terrain->width, terrain->height);
    talus_vec3 at = {from_edge(x / terrain->cell_x, cells.x, wrap),
                     from_edge(-y / terrain->cell_y, cells.y, wrap), 0};
    if (at.x < 0 || at.x > cells.x || at.y < 0 || at.y > cells.y)
        return -INFINITY;
    if (tilemap) {
        const int size = tilemap->tile_size;
        const int column = talus_mini((int)at.x / size, tilemap->columns - 1);
        const int row = talus_mini((int)at.y / size, tilemap->rows - 1);
        const uint32_t corner =
            tilemap->corners[(size_t)row * (size_t)tilemap->columns + (size_t)column];
        at.x += (int)(corner & UINT16_MAX) - column * size;
        at.y += (int)(corner >> 16) - row * size;
    }
    if (talus_hole_at(terrain, TALUS_HOLES_DRAWN, at.x, at.y))
        return -INFINITY;
    at = talus_grid_to_world(terrain, at);
    return talus_max(talus_terrain_height(terrain, at.x, at.y),
                     talus_water_level(terrain) * terrain->exaggeration);
}
