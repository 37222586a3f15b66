#include "graphics/voxel/tilemap.h"
#include "math/scalar.h"
#include "terrain/terrain.h"

/* From cells off the world's centre to cells from its edge. */
static double from_edge(double cells, int across, bool wrap)
{
    cells += across / 2.0;
    return wrap ? talus_clamp(cells - floor(cells / across) * across, 0, across) : cells;
}

double talus_voxel_world_height(const talus_terrain *terrain, const talus_cast_settings *settings,
                                double x, double y)
{
    if (!terrain)
        return 0;
    const talus_tilemap *const tiles = settings ? settings->tilemap : NULL;
    const bool wrap = settings && settings->wrap;
    if (!isfinite(x) || !isfinite(y) ||
        (tiles && !talus_tilemap_suits(tiles, terrain->width, terrain->height)))
        return -INFINITY;
    const int across = tiles ? tiles->columns * tiles->tile_size : terrain->width - 1;
    const int down = tiles ? tiles->rows * tiles->tile_size : terrain->height - 1;
    talus_vec3 at = {from_edge(x / terrain->cell_x, across, wrap),
                     from_edge(-y / terrain->cell_y, down, wrap), 0};
    if (at.x < 0 || at.x > across || at.y < 0 || at.y > down)
        return -INFINITY;
    if (tiles) {
        const int column = talus_mini((int)at.x / tiles->tile_size, tiles->columns - 1);
        const int row = talus_mini((int)at.y / tiles->tile_size, tiles->rows - 1);
        const uint32_t corner =
            tiles->corners[(size_t)row * (size_t)tiles->columns + (size_t)column];
        at.x += (int)(corner & UINT16_MAX) - column * tiles->tile_size;
        at.y += (int)(corner >> 16) - row * tiles->tile_size;
    }
    at = talus_grid_to_world(terrain, at);
    return talus_terrain_height(terrain, at.x, at.y);
}
