/* Netpbm's PGM and PPM, binary and plain, and the Portable Float Map. stb_image swaps the bytes of
 * the 16-bit ones, and does not read the plain ones. */
#include "terrain/io/decoders.h"

#include "util/byte_order.h"

enum { LARGEST_NUMBER = 100000000 };

static bool is_space(int c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

/* A comment counts as the line end that closes it. */
static int next_character(FILE *stream)
{
    int c = talus_stream_byte(stream);
    if (c == '#')
        while (c != '\n' && c != '\r' && c != EOF)
            c = talus_stream_byte(stream);
    return c;
}

/* Reads a number and the one space that ends it. Only the file's last may do without. */
static bool read_number(const talus_loader *loader, bool last, int *number)
{
    int c = next_character(loader->stream);
    while (is_space(c))
        c = next_character(loader->stream);
    const bool begun = c != EOF;
    for (*number = 0; c >= '0' && c <= '9' && *number < LARGEST_NUMBER;
         c = next_character(loader->stream))
        *number = *number * 10 + (c - '0');
    if (c == EOF && !(begun && last))
        return talus_loader_fail_cut_off(loader);
    if (c == EOF)
        talus_loader_warn(loader, "its last line has no line end: is the file cut off?");
    return c == EOF || is_space(c) ||
           talus_fail(loader->error, TALUS_ERROR_FORMAT, "is damaged: no number at byte %lld",
                      (long long)talus_stream_position(loader->stream));
}

static bool read_plain(const talus_loader *loader, const talus_decoded_image *image, size_t first,
                       size_t count)
{
    for (size_t i = first; i < first + count; i++) {
        int value;
        if (!read_number(loader, i + 1 == talus_decoded_pixels(image) * (size_t)image->channels,
                         &value))
            return false;
        if (value > image->max_value)
            return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                              "is damaged: %d is above its greatest value, %d", value,
                              image->max_value);
        if (talus_decoded_sample_size(image) == 1)
            ((uint8_t *)image->samples)[i] = (uint8_t)value;
        else
            ((uint16_t *)image->samples)[i] = (uint16_t)value;
    }
    return true;
}

static bool read_binary(const talus_loader *loader, const talus_decoded_image *image, size_t first,
                        size_t count)
{
    const size_t size = talus_decoded_sample_size(image);
    uint8_t *const bytes = (uint8_t *)image->samples + first * size;
    if (!talus_loader_read(loader, bytes, count * size))
        return false;
    uint16_t *const words = image->samples;
    for (size_t i = 0; size == 2 && i < count; i++)
        words[first + i] = (uint16_t)(bytes[2 * i] << 8 | bytes[2 * i + 1]);
    return true;
}

/* After the size comes a scale, whose sign gives the byte order. Rows run upwards. */
static bool read_floats(const talus_loader *loader, talus_decoded_image *image)
{
    image->floating = true;
    if (!read_number(loader, false, &image->width) || !read_number(loader, false, &image->height))
        return false;
    int c = talus_stream_byte(loader->stream);
    while (is_space(c))
        c = talus_stream_byte(loader->stream);
    const bool little = c == '-';
    while (c != EOF && c != '\n')
        c = talus_stream_byte(loader->stream);
    if (!talus_decoded_allocate(image, loader->error))
        return false;
    const size_t count = (size_t)image->width * (size_t)image->channels;
    for (int row = 0; row < image->height; row++) {
        float *const values = talus_decoded_row(image, image->height - 1 - row);
        if (!talus_loader_read(loader, values, count * sizeof *values) ||
            !talus_report_row(loader, row, image->height))
            return false;
        for (size_t i = 0; i < count; i++) {
            const uint8_t *const bytes = (const uint8_t *)&values[i];
            values[i] = talus_float_of_bits(little ? talus_little_endian(bytes, 4)
                                                   : talus_big_endian(bytes, 4));
        }
    }
    return true;
}

bool talus_pnm_decode(const talus_loader *loader, talus_decoded_image *image)
{
    char signature[2];
    if (!talus_loader_read(loader, signature, sizeof signature))
        return false;
    if (signature[0] == 'P' && (signature[1] == 'f' || signature[1] == 'F')) {
        image->channels = signature[1] == 'F' ? 3 : 1;
        return read_floats(loader, image);
    }
    const bool plain = signature[1] == '2' || signature[1] == '3';
    if (signature[0] != 'P' || !(plain || signature[1] == '5' || signature[1] == '6'))
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "is not a PGM, PPM or PFM picture");
    image->channels = signature[1] == '3' || signature[1] == '6' ? 3 : 1;
    if (!read_number(loader, false, &image->width) || !read_number(loader, false, &image->height) ||
        !read_number(loader, false, &image->max_value) || !talus_decoded_fits(image, loader->error))
        return false;
    if (image->max_value < 1 || image->max_value > UINT16_MAX)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "is damaged: its greatest value is %d",
                          image->max_value);
    if (talus_decoded_pixels(image) > loader->size)
        return talus_loader_fail_cut_off(loader);
    bool read = talus_decoded_allocate(image, loader->error);
    const size_t count = (size_t)image->width * (size_t)image->channels;
    for (int row = 0; read && row < image->height; row++)
        read = (plain ? read_plain : read_binary)(loader, image, (size_t)row * count, count) &&
               talus_report_row(loader, row, image->height);
    return read;
}
