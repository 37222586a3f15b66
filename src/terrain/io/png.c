/* PNG, through libpng. Samples are taken as they are stored: no gamma or colour profile applies. */
#include "terrain/io/decoders.h"

#include <png.h>
#include <string.h>

typedef struct png_source {
    const talus_loader *loader;
    bool bad_checksum;
} png_source;

static void read_bytes(png_structp png, png_bytep bytes, size_t size)
{
    const png_source *const source = png_get_io_ptr(png);
    if (!talus_loader_read(source->loader, bytes, size))
        png_longjmp(png, 1);
}

static void on_error(png_structp png, png_const_charp message)
{
    const png_source *const source = png_get_error_ptr(png);
    talus_error_set(source->loader->error, TALUS_ERROR_FORMAT, "is a damaged PNG: %s", message);
    png_longjmp(png, 1);
}

/* libpng's other warnings are about things that do not change the samples. */
static void on_warning(png_structp png, png_const_charp message)
{
    png_source *const source = png_get_error_ptr(png);
    source->bad_checksum |= strstr(message, "CRC error") != NULL;
}

static void read_palette(png_structp png, png_infop info, talus_decoded_image *image)
{
    png_colorp colours = NULL;
    png_bytep alphas = NULL;
    int colour_count = 0, alpha_count = 0;
    png_get_PLTE(png, info, &colours, &colour_count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    for (int i = 0; i < TALUS_PALETTE_SIZE; i++) {
        const png_color colour = i < colour_count ? colours[i] : (png_color){0};
        image->palette[i] = (talus_rgba){colour.red, colour.green, colour.blue,
                                         i < alpha_count ? alphas[i] : UINT8_MAX};
    }
    image->indexed = true;
}

/* Returns the number of passes over the rows, which is 7 for an interlaced file. */
static int read_header(png_structp png, png_infop info, talus_decoded_image *image)
{
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* Talus has its own */
    png_set_chunk_malloc_max(png, 0);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* skips all metadata */
    png_set_crc_action(png, PNG_CRC_WARN_USE, PNG_CRC_QUIET_USE);
#ifdef PNG_IGNORE_ADLER32
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON); /* the CRC covers the same bytes */
#endif
    png_read_info(png, info);
    image->width = (int)png_get_image_width(png, info);
    image->height = (int)png_get_image_height(png, info);
    image->max_value = png_get_bit_depth(png, info) == 16 ? UINT16_MAX : UINT8_MAX;
    if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE) {
        read_palette(png, info, image);
        png_set_packing(png);
    } else {
        png_set_expand(png); /* small greys to 8 bits, and a transparent colour to alpha */
    }
    if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
        png_set_swap(png);
    return png_set_interlace_handling(png);
}

static bool read_image(png_structp png, png_infop info, const talus_loader *loader,
                       talus_decoded_image *image)
{
    const int passes = read_header(png, info, image);
    if (!talus_decoded_fits(image, loader->error))
        return false;
    png_read_update_info(png, info);
    image->channels = png_get_channels(png, info);
    if (!talus_decoded_allocate(image, loader->error))
        return false;
    const int rows = passes * image->height;
    for (int i = 0; i < rows; i++) {
        png_read_row(png, talus_decoded_row(image, i % image->height), NULL);
        if (!talus_report_row(loader, i, rows))
            return false;
    }
    png_read_end(png, NULL);
    return true;
}

static bool try_to_read(png_structp png, png_infop info, const talus_loader *loader,
                        talus_decoded_image *image)
{
    if (setjmp(png_jmpbuf(png)))
        return false;
    return read_image(png, info, loader, image);
}

bool talus_png_decode(const talus_loader *loader, talus_decoded_image *image)
{
    png_source source = {.loader = loader};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &source, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &source, read_bytes);
    const bool read = info ? try_to_read(png, info, loader, image)
                           : talus_fail(loader->error, TALUS_ERROR_MEMORY, "out of memory");
    png_destroy_read_struct(&png, &info, NULL);
    if (read && source.bad_checksum)
        talus_loader_warn(loader, "a checksum is wrong, so its heights may be damaged");
    return read;
}
