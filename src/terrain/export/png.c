/* PNG, through libpng: heights as 16-bit grey, and colours, normals or textures as 8-bit RGB. It
 * has no gamma or colour profile, which a reader might apply to heights or normals. */
#include "terrain/export/map_writers.h"
#include "terrain/export/texture.h"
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

typedef struct picture {
    int width, height;
    bool is_grey;
    /* Gives a row in PNG's own layout. */
    bool (*pack_row)(const void *source, int row, uint8_t *bytes, talus_error *error);
    const void *source;
} picture;

static bool write_rows(png_structp png, png_infop info, const picture *p, uint8_t *bytes,
                       talus_error *error)
{
    png_set_IHDR(png, info, (png_uint_32)p->width, (png_uint_32)p->height, p->is_grey ? 16 : 8,
                 p->is_grey ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_PAETH);
    png_set_compression_level(png, TALUS_DEFLATE_LEVEL);
    png_write_info(png, info);
    for (int row = 0; row < p->height; row++) {
        if (!p->pack_row(p->source, row, bytes, error))
            return false;
        png_write_row(png, bytes);
    }
    png_write_end(png, NULL);
    return true;
}

/* On its own, so that the jump from stop() finds no variable changed. */
static bool try_writing(png_structp png, png_infop info, const picture *p, uint8_t *bytes,
                        talus_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return write_rows(png, info, p, bytes, error);
}

static bool write_picture(FILE *stream, const picture *p, talus_error *error)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, stop, ignore_warning);
    png_infop info = png_create_info_struct(png);
    uint8_t *const bytes = talus_allocate((size_t)p->width, 3, error);
    png_set_write_fn(png, stream, write_bytes, NULL);
    const bool written = info && bytes ? try_writing(png, info, p, bytes, error)
                                       : talus_fail(error, TALUS_ERROR_MEMORY, "out of memory");
    png_destroy_write_struct(&png, &info);
    free(bytes);
    return written;
}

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
    const picture map = {tile->region.width, tile->region.height, is_grey,
                         is_grey ? pack_heights : pack_colours, tile};
    return write_picture(stream, &map, error);
}

typedef struct texture {
    const talus_image *image;
    talus_progress progress;
} texture;

static bool pack_texels(const void *source, int row, uint8_t *bytes, talus_error *error)
{
    const texture *const t = source;
    const talus_rgba *const texels = t->image->pixels + (size_t)row * (size_t)t->image->width;
    for (int i = 0; i < t->image->width; i++) {
        *bytes++ = texels[i].r;
        *bytes++ = texels[i].g;
        *bytes++ = texels[i].b;
    }
    return talus_progress_report(t->progress, (double)row / t->image->height, error);
}

bool talus_write_texture(FILE *stream, const talus_image *image, talus_progress progress,
                         talus_error *error)
{
    const picture rgb = {image->width, image->height, false, pack_texels,
                         &(texture){image, progress}};
    return write_picture(stream, &rgb, error);
}
