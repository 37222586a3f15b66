/* Netpbm's PGM and PPM, binary and plain. stb_image swaps the bytes of the 16-bit ones, and does
 * not read the plain ones. */
#include "terrain/io/picture.h"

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
static bool read_number(const talus_reading *reading, bool last, int *number)
{
    int c = next_character(reading->stream);
    while (is_space(c))
        c = next_character(reading->stream);
    const bool begun = c != EOF;
    for (*number = 0; c >= '0' && c <= '9' && *number < LARGEST_NUMBER;
         c = next_character(reading->stream))
        *number = *number * 10 + (c - '0');
    if (c == EOF && !(begun && last))
        return talus_reading_cut_off(reading);
    if (c == EOF)
        talus_reading_warn(reading, "its last line has no line end: is the file cut off?");
    return c == EOF || is_space(c) ||
           talus_fail(reading->error, TALUS_ERROR_FORMAT, "is damaged: no number at byte %lld",
                      (long long)talus_stream_position(reading->stream));
}

static bool read_plain(const talus_reading *reading, const talus_picture *picture, size_t first,
                       size_t count)
{
    for (size_t i = first; i < first + count; i++) {
        int value;
        if (!read_number(reading,
                         i + 1 == talus_picture_pixels(picture) * (size_t)picture->channels,
                         &value))
            return false;
        if (value > picture->white)
            return talus_fail(reading->error, TALUS_ERROR_FORMAT,
                              "is damaged: %d is above its greatest value, %d", value,
                              picture->white);
        if (talus_picture_sample_size(picture) == 1)
            ((uint8_t *)picture->samples)[i] = (uint8_t)value;
        else
            ((uint16_t *)picture->samples)[i] = (uint16_t)value;
    }
    return true;
}

static bool read_binary(const talus_reading *reading, const talus_picture *picture, size_t first,
                        size_t count)
{
    const size_t size = talus_picture_sample_size(picture);
    uint8_t *const bytes = (uint8_t *)picture->samples + first * size;
    if (!talus_reading_bytes(reading, bytes, count * size))
        return false;
    uint16_t *const words = picture->samples;
    for (size_t i = 0; size == 2 && i < count; i++)
        words[first + i] = (uint16_t)(bytes[2 * i] << 8 | bytes[2 * i + 1]);
    return true;
}

bool talus_pnm_decode(const talus_reading *reading, talus_picture *picture)
{
    char signature[2];
    if (!talus_reading_bytes(reading, signature, sizeof signature))
        return false;
    const bool plain = signature[1] == '2' || signature[1] == '3';
    if (signature[0] != 'P' || !(plain || signature[1] == '5' || signature[1] == '6'))
        return talus_fail(reading->error, TALUS_ERROR_FORMAT, "is not a PGM or PPM picture");
    picture->channels = signature[1] == '3' || signature[1] == '6' ? 3 : 1;
    if (!read_number(reading, false, &picture->width) ||
        !read_number(reading, false, &picture->height) ||
        !read_number(reading, false, &picture->white) ||
        !talus_picture_fits(picture, reading->error))
        return false;
    if (picture->white < 1 || picture->white > UINT16_MAX)
        return talus_fail(reading->error, TALUS_ERROR_FORMAT,
                          "is damaged: its greatest value is %d", picture->white);
    if (talus_picture_pixels(picture) > reading->size)
        return talus_reading_cut_off(reading);
    bool read = talus_picture_allocate(picture, reading->error);
    const size_t count = (size_t)picture->width * (size_t)picture->channels;
    for (int row = 0; read && row < picture->height; row++)
        read = (plain ? read_plain : read_binary)(reading, picture, (size_t)row * count, count) &&
               (row % 64 != 0 || talus_reading_report(reading, (double)row / picture->height));
    return read;
}
