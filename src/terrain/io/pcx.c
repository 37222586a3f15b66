/* ZSoft PCX with 8 bits a plane: one plane and a palette, or three planes of colour. */
#include "terrain/io/decoders.h"

#include "util/byte_order.h"

enum {
    HEADER_SIZE = 128,
    SIGNATURE = 10,
    PALETTE_MARK = 12,
    GREY_LEVELS = 2, /* such a file may do without a palette */
    RUN_MARK = 0xc0,
    LONGEST_RUN = 0x3f,
};

/* Runs may carry on from one row into the next. */
typedef struct unpacker {
    FILE *stream;
    bool packed;
    int value, repeats;
} unpacker;

static int word_at(const uint8_t *bytes)
{
    return (int)talus_little_endian(bytes, 2);
}

static int next_byte(unpacker *from)
{
    while (from->repeats == 0) {
        from->value = talus_stream_byte(from->stream);
        from->repeats = 1;
        if (from->packed && from->value >= RUN_MARK) {
            from->repeats = from->value & LONGEST_RUN;
            from->value = talus_stream_byte(from->stream);
        }
    }
    from->repeats--;
    return from->value;
}

static bool unpack(const talus_loader *loader, bool packed, int row_bytes,
                   talus_decoded_image *image)
{
    unpacker from = {.stream = loader->stream, .packed = packed};
    const size_t planes = (size_t)image->channels, width = (size_t)image->width;
    uint8_t *out = image->samples;
    for (int row = 0; row < image->height; row++, out += width * planes) {
        for (size_t plane = 0; plane < planes; plane++)
            for (size_t column = 0; column < (size_t)row_bytes; column++) {
                const int value = next_byte(&from);
                if (column < width)
                    out[column * planes + plane] = (uint8_t)value;
            }
        if (from.value == EOF)
            return talus_loader_fail_cut_off(loader);
        if (!talus_report_row(loader, row, image->height))
            return false;
    }
    return true;
}

/* The palette ends the file, which need not be just where the pixels end. */
static bool read_palette(const talus_loader *loader, talus_decoded_image *image)
{
    uint8_t tail[1 + 3 * TALUS_PALETTE_SIZE];
    if ((size_t)talus_stream_position(loader->stream) + sizeof tail > loader->size)
        return talus_loader_fail_cut_off(loader);
    talus_stream_seek(loader->stream, -(long)sizeof tail, SEEK_END);
    if (!talus_loader_read(loader, tail, sizeof tail))
        return false;
    if (tail[0] != PALETTE_MARK)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "does not end with a palette");
    for (size_t i = 0; i < TALUS_PALETTE_SIZE; i++)
        image->palette[i] =
            (talus_rgba){tail[3 * i + 1], tail[3 * i + 2], tail[3 * i + 3], UINT8_MAX};
    image->indexed = true;
    return true;
}

bool talus_pcx_decode(const talus_loader *loader, talus_decoded_image *image)
{
    uint8_t header[HEADER_SIZE];
    if (!talus_loader_read(loader, header, sizeof header))
        return false;
    const int packing = header[2], bits = header[3], planes = header[65];
    const int row_bytes = word_at(header + 66);
    image->width = word_at(header + 8) - word_at(header + 4) + 1;
    image->height = word_at(header + 10) - word_at(header + 6) + 1;
    image->channels = planes;
    image->max_value = UINT8_MAX;
    if (header[0] != SIGNATURE || packing > 1)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "is not a PCX picture");
    if (bits != 8 || (planes != 1 && planes != 3))
        return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                          "has %d planes of %d bits; save it with 256 colours", planes, bits);
    if (!talus_decoded_fits(image, loader->error))
        return false;
    if (row_bytes < image->width)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "is damaged: rows of %d bytes cannot hold %d pixels", row_bytes,
                          image->width);
    if (talus_decoded_pixels(image) / LONGEST_RUN > loader->size)
        return talus_loader_fail_cut_off(loader);
    if (!talus_decoded_allocate(image, loader->error) ||
        !unpack(loader, packing == 1, row_bytes, image))
        return false;
    const bool bare_grey =
        header[68] == GREY_LEVELS && (size_t)talus_stream_position(loader->stream) == loader->size;
    return planes > 1 || bare_grey || read_palette(loader, image);
}
