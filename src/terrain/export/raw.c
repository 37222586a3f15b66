/* RAW: little-endian samples, and nothing else. */
#include "terrain/export/map_writers.h"
#include "util/memory.h"

#include <stdlib.h>

bool talus_write_r32(FILE *stream, const talus_map_tile *tile, talus_error *error)
{
    for (int row = 0; row < tile->region.height && !ferror(stream); row++) {
        const float *const heights = talus_map_row(tile->rows, row, error);
        if (!heights)
            return false;
        fwrite(heights, sizeof *heights, (size_t)tile->region.width, stream);
    }
    return true;
}

bool talus_write_r16(FILE *stream, const talus_map_tile *tile, talus_error *error)
{
    const size_t width = (size_t)tile->region.width;
    uint16_t *const levels = talus_allocate(width, sizeof *levels, error);
    bool going = levels != NULL;
    for (int row = 0; going && row < tile->region.height && !ferror(stream); row++) {
        const float *const heights = talus_map_row(tile->rows, row, error);
        going = heights != NULL;
        for (size_t i = 0; going && i < width; i++)
            levels[i] = talus_map_level(tile, heights[i]);
        fwrite(levels, sizeof *levels, width, stream);
    }
    free(levels);
    return going;
}
