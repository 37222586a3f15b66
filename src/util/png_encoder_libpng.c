#include "util/png_encoder.h"

#include "util/error.h"
#include "util/memory.h"

#include <png.h>
#include <stdlib.h>
#include <zlib.h>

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

static bool write_rows(png_structp png, png_infop info, const talus_png_rows *rows, uint8_t *bytes,
                       talus_error *error)
{
    static const int COLOUR_TYPES[] = {[TALUS_PNG_GREY_16] = PNG_COLOR_TYPE_GRAY,
                                       [TALUS_PNG_RGB] = PNG_COLOR_TYPE_RGB,
                                       [TALUS_PNG_RGBA] = PNG_COLOR_TYPE_RGBA};
    png_set_IHDR(png, info, (png_uint_32)rows->width, (png_uint_32)rows->height,
                 rows->format == TALUS_PNG_GREY_16 ? 16 : 8, COLOUR_TYPES[rows->format],
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    /* One filter for all rows saves trying each. Paeth suits smooth maps, and Sub is quicker. */
    png_set_filter(png, PNG_FILTER_TYPE_DEFAULT,
                   rows->deflate_level == 1 ? PNG_FILTER_SUB : PNG_FILTER_PAETH);
    png_set_compression_level(png, rows->deflate_level);
    if (rows->deflate_level == 1) /* a rendered picture has runs, and few other repeats */
        png_set_compression_strategy(png, Z_RLE);
    png_write_info(png, info);
    for (int row = 0; row < rows->height; row++) {
        if (!rows->pack(rows->source, row, bytes, error))
            return false;
        png_write_row(png, bytes);
    }
    png_write_end(png, NULL);
    return true;
}

/* On its own, so that the jump from stop() finds no variable changed. */
static bool try_writing(png_structp png, png_infop info, const talus_png_rows *rows, uint8_t *bytes,
                        talus_error *error)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return write_rows(png, info, rows, bytes, error);
}

bool talus_png_encode(FILE *stream, const talus_png_rows *rows, talus_error *error)
{
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, error, stop, ignore_warning);
    png_infop info = png_create_info_struct(png);
    uint8_t *const bytes = talus_allocate((size_t)rows->width, rows->format, error);
    png_set_write_fn(png, stream, write_bytes, NULL);
    const bool written = info && bytes ? try_writing(png, info, rows, bytes, error)
                                       : talus_fail(error, TALUS_ERROR_MEMORY, "out of memory");
    png_destroy_write_struct(&png, &info);
    free(bytes);
    return written;
}
