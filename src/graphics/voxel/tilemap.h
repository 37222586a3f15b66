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

/* The ground's z in the world that wrap and the tilemap, which may be NULL, lay out from a terrain.
 * Minus infinity off that world. */
double talus_laid_out_height(const talus_terrain *terrain, const talus_cast_settings *layout,
                             double x, double y);

#endif
