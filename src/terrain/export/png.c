/* PNG, through libpng: heights as 16-bit grey, and colours or normals as 8-bit RGB. It has no gamma
 * or colour profile, which a reader might apply to heights or normals. */
#include "terrain/export/map_writers.h"
#include "util/error.h"
#include "util/memory.h"

#include <png.h>
#include <stdlib.h>

static void stop(png_structp png, const char *message)
{
    talus_error_set(png_get_error_ptr(png), TALUS_ERROR_MEMORY, "libpng: %s", message);
    png_longjmp(png, 1);
}

static void ignore_warning(png_structp png, const char *message)
{
    (void)png;
    (void)message;
}

static void write_bytes(png_structp png, png_bytep bytes, size_t size)
{
    fwrite(bytes, 1, size, png_get_io_ptr(png));
}

static bool is_grey(const talus_map_tile *tile)
{
    return tile->map->source.pixel_channels == 1;
}

static void pack_row(const talus_map_tile *tile, const float *pixels, uint8_t *bytes)
{
    const size_t width = (size_t)tile->region.width;
    if (is_grey(tile))
        for (size_t i = 0; i < width; i++) {
            const uint16_t level = talus_map_level(tile, pixels[i]);
            bytes[2 * i] = (uint8_t)(level >> 8);
            bytes[2 * i + 1] = (uint8_t)level;
        }
    else
        for (size_t i = 0; i < 3 * width; i++)
            bytes[i] = (uint8_t)talus_clampf(pixels[i] + 0.5F, 0, UINT8_MAX);
}

static bool write_image(png_structp png, png_infop info, const talus_map_tile *tile, uint8_t *bytes,
                        talus_error *error)
{
    png_set_IHDR(png, info, (png_uint_32)tile->region.width, (png_uint_32)tile->region.height,
                 is_grey(tile) ? 16 : 8, is_grey(tile) ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_PAETH);
    png_set_compression_level(png, TALUS_DEFLATE_LEVEL);
    png_write_info(png, info);
    for (int row = 0; row < tile->region.height; row++) {
        const float *const pixels = talus_map_row(tile->rows, row, error);
        if (!pixels)
            return false;
        pack_row(tile, pixels, bytes);
        png_write_row(png, bytes);
    }
    png_write_end(png, NULL);
    return true;
}

/* On its own, so that the jump from stop() finds no variable changed. */
static bool try_writing(png_structp png, png_infop info, const talus_map_tile *tile, uint8_t *bytes,
                        talus_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return write_image(png, info, tile, bytes, error);
}

bool talus_write_png(FILE *stream, const talus_map_tile *tile, talus_error *error)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, stop, ignore_warning);
    png_infop info = png_create_info_struct(png);
    uint8_t *const bytes = talus_allocate((size_t)tile->region.width, 3, error);
    png_set_write_fn(png, stream, write_bytes, NULL);
    const bool written = info && bytes ? try_writing(png, info, tile, bytes, error)
                                       : talus_fail(error, TALUS_ERROR_MEMORY, "out of memory");
    png_destroy_write_struct(&png, &info);
    free(bytes);
    return written;
}
