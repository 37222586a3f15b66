/* The inside of a tilemap. */
#ifndef TALUS_GRAPHICS_VOXEL_TILEMAP_H
#define TALUS_GRAPHICS_VOXEL_TILEMAP_H

#include "talus/voxel.h"

struct talus_tilemap {
    int terrain_width, terrain_height;
    int tile_size;     /* in cells */
    int columns, rows; /* of tiles in the world, whose centre is at x = y = 0 */
    /* North row first: the terrain's sample at each tile's north-west corner, with its column in
     * the low 16 bits and its row in the high. */
    uint32_t *corners;
};

/* talus_tilemap_load for a text that is in memory. Errors name the line. */
talus_tilemap *talus_tilemap_parse(const char *text, size_t size, int terrain_width,
                                   int terrain_height, talus_error *error);

static inline bool talus_tilemap_suits(const talus_tilemap *tilemap, int terrain_width,
                                       int terrain_height)
{
    return tilemap->terrain_width == terrain_width && tilemap->terrain_height == terrain_height;
}

typedef struct talus_world_cells {
    int x, y;
} talus_world_cells;

/* The size of the world, before any wrapping. Without a tile map, it is the terrain's. */
static inline talus_world_cells talus_world_cells_of(const talus_tilemap *tilemap,
                                                     int terrain_width, int terrain_height)
{
    if (!tilemap)
        return (talus_world_cells){terrain_width - 1, terrain_height - 1};
    return (talus_world_cells){tilemap->columns * tilemap->tile_size,
                               tilemap->rows * tilemap->tile_size};
}

#endif
