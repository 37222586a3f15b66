/* One function for each map format. A failed write shows in the stream's error flag. */
#ifndef TALUS_TERRAIN_EXPORT_MAP_WRITERS_H
#define TALUS_TERRAIN_EXPORT_MAP_WRITERS_H

#include "math/scalar.h"
#include "terrain/export/map_rows.h"

#include <stdio.h>

/* Terrain packs little better at zlib's slower levels. */
enum { TALUS_DEFLATE_LEVEL = 3 };

/* What goes into one file. */
typedef struct talus_map_tile {
    const talus_map *map;
    talus_region region;
    talus_map_rows *rows;
    double z_scale, z_offset; /* a height is z_offset + z_scale * its 16-bit level */
    bool has_voids;
} talus_map_tile;

typedef bool talus_map_writer(FILE *stream, const talus_map_tile *tile, talus_error *error);

talus_map_writer talus_write_r32, talus_write_r16, talus_write_png, talus_write_exr,
    talus_write_geotiff;

static inline uint16_t talus_map_level(const talus_map_tile *tile, float height)
{
    return (uint16_t)talus_clamp((height - tile->z_offset) / tile->z_scale + 0.5, 0, UINT16_MAX);
}

#endif
