/* The tilemap reader. Whatever it accepts must keep every tile on the terrain. */
#include "fuzz/fuzz.h"

#include "graphics/voxel/tilemap.h"

#include <stdlib.h>

enum { WIDTH = 40000, HEIGHT = 9001 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    talus_error error = {0};
    talus_tilemap *const map = talus_tilemap_parse((const char *)data, size, WIDTH, HEIGHT, &error);
    if (!map && error.code == TALUS_OK)
        abort();
    for (int tile = 0; map && tile < map->columns * map->rows; tile++)
        if ((int)(map->corners[tile] & 0xffff) + map->tile_size > WIDTH ||
            (int)(map->corners[tile] >> 16) + map->tile_size > HEIGHT)
            abort();
    talus_tilemap_destroy(map);
    return 0;
}
