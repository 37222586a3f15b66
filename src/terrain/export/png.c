/* PNG: heights as 16-bit grey, and colours or normals as 8-bit RGB. */
#include "terrain/export/map_writers.h"
#include "util/png_encoder.h"

static bool pack_heights(const void *source, int row, uint8_t *bytes, talus_error *error)
{
    const talus_map_tile *const tile = source;
    const float *const heights = talus_map_row(tile->rows, row, error);
    for (int i = 0; heights && i < tile->region.width; i++) {
        const uint16_t level = talus_map_level(tile, heights[i]);
        *bytes++ = (uint8_t)(level >> 8);
        *bytes++ = (uint8_t)level;
    }
    return heights != NULL;
}

static bool pack_colours(const void *source, int row, uint8_t *bytes, talus_error *error)
{
    const talus_map_tile *const tile = source;
    const float *const channels = talus_map_row(tile->rows, row, error);
    for (int i = 0; channels && i < 3 * tile->region.width; i++)
        bytes[i] = (uint8_t)talus_clampf(channels[i] + 0.5F, 0, UINT8_MAX);
    return channels != NULL;
}

bool talus_write_png(FILE *stream, const talus_map_tile *tile, talus_error *error)
{
    const bool is_grey = tile->map->source.pixel_channels == 1;
    const talus_png_rows rows = {.width = tile->region.width,
                                 .height = tile->region.height,
                                 .format = is_grey ? TALUS_PNG_GREY_16 : TALUS_PNG_RGB,
                                 .deflate_level = TALUS_DEFLATE_LEVEL,
                                 .pack = is_grey ? pack_heights : pack_colours,
                                 .source = tile};
    return talus_png_encode(stream, &rows, error);
}
