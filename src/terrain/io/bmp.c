/* Windows and OS/2 bitmaps. stb_image refuses the run-length ones and several headers, and misreads
 * OS/2 palettes and some bit fields. */
#include "terrain/io/decoders.h"

#include "math/scalar.h"
#include "util/byte_order.h"
#include "util/memory.h"

#include <stdlib.h>

enum { FILE_HEADER = 14, OS2_HEADER = 12, WINDOWS_HEADER = 40, OS2_V2_HEADER = 64, LONGEST = 124 };
enum { PLAIN = 0, RUNS_OF_8 = 1, RUNS_OF_4 = 2, BIT_FIELDS = 3, ALPHA_BIT_FIELDS = 6 };
enum { END_OF_ROW, END_OF_IMAGE, SKIP }; /* what follows a run of length 0 */

typedef struct bit_field {
    int shift, bits;
} bit_field;

typedef struct bitmap {
    uint32_t pixels_at, header_size, compression;
    int bits; /* a pixel */
    bool top_down;
    bit_field fields[4]; /* red, green, blue and alpha */
    int depth;           /* of the decoded channels, in bits */
    talus_rgba palette[TALUS_PALETTE_SIZE];
} bitmap;

static uint32_t field_at(const uint8_t *header, size_t at, size_t size)
{
    return (uint32_t)talus_little_endian(header + at, size);
}

/* The masks follow the 40 bytes of a Windows header, whether or not they count as part of it. */
static void read_bit_fields(const uint8_t *header, bitmap *file)
{
    static const uint32_t OF_16[] = {0x7c00, 0x3e0, 0x1f, 0};
    static const uint32_t OF_32[] = {0xff0000, 0xff00, 0xff, 0xff000000};
    const bool has_alpha = file->header_size >= 56 || file->compression == ALPHA_BIT_FIELDS;
    for (size_t i = 0; i < 4; i++) {
        uint32_t mask = i < 3 || has_alpha ? field_at(header, WINDOWS_HEADER + 4 * i, 4) : 0;
        if (file->compression == PLAIN)
            mask = file->bits == 16 ? OF_16[i] : i < 3 || file->bits == 32 ? OF_32[i] : 0;
        if (mask != 0)
            file->fields[i] = (bit_field){__builtin_ctz(mask), __builtin_popcount(mask)};
        file->depth = talus_maxi(file->depth, file->fields[i].bits);
    }
}

static bool is_known_kind(const bitmap *file)
{
    const int bits = file->bits;
    if (file->compression == PLAIN)
        return bits == 1 || bits == 2 || bits == 4 || (bits % 8 == 0 && bits >= 8 && bits <= 32);
    if (file->compression == RUNS_OF_8 || file->compression == RUNS_OF_4)
        return bits == (file->compression == RUNS_OF_8 ? 8 : 4);
    return (file->compression == BIT_FIELDS || file->compression == ALPHA_BIT_FIELDS) &&
           (bits == 16 || bits == 32) && file->header_size != OS2_V2_HEADER && file->depth <= 16;
}

static bool read_header(const talus_loader *loader, bitmap *file, talus_decoded_image *image)
{
    uint8_t start[FILE_HEADER + LONGEST] = {0};
    const size_t got = fread(start, 1, sizeof start, loader->stream);
    const uint8_t *const header = start + FILE_HEADER;
    file->pixels_at = field_at(start, 10, 4);
    file->header_size = field_at(header, 0, 4);
    if (start[0] != 'B' || (got > 1 && start[1] != 'M') || file->header_size > LONGEST)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "is not a BMP picture");
    if (got < FILE_HEADER + OS2_HEADER || got < FILE_HEADER + file->header_size ||
        file->pixels_at > loader->size)
        return talus_loader_fail_cut_off(loader);
    if (file->pixels_at < FILE_HEADER + file->header_size)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "is damaged: its pixels begin inside its header");
    const size_t side_size = file->header_size == OS2_HEADER ? 2 : 4;
    const int32_t height = (int32_t)field_at(header, 4 + side_size, side_size);
    image->width = (int32_t)field_at(header, 4, side_size);
    image->height = height == INT32_MIN ? 0 : abs(height);
    file->top_down = height < 0;
    file->bits = (int)field_at(header, 6 + 2 * side_size, 2);
    file->compression = file->header_size >= 20 ? field_at(header, 16, 4) : PLAIN;
    if (file->bits > 8)
        read_bit_fields(header, file);
    return is_known_kind(file) ||
           talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                      "is a kind of BMP that Talus does not read (%d bits, compression %u): save "
                      "it as PNG",
                      file->bits, file->compression);
}

static bool read_palette(const talus_loader *loader, bitmap *file)
{
    const size_t entry_size = file->header_size == OS2_HEADER ? 3 : 4;
    const size_t at = FILE_HEADER + file->header_size, count = (file->pixels_at - at) / entry_size;
    if (count == 0)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "is damaged: it has no palette");
    talus_stream_seek(loader->stream, (int64_t)at, SEEK_SET);
    for (size_t i = 0; i < count && i < TALUS_PALETTE_SIZE; i++) {
        uint8_t entry[4];
        if (!talus_loader_read(loader, entry, entry_size))
            return false;
        file->palette[i] = (talus_rgba){entry[2], entry[1], entry[0], UINT8_MAX};
    }
    return true;
}

static void *row_of(const bitmap *file, const talus_decoded_image *image, int stored_row)
{
    return talus_decoded_row(image, file->top_down ? stored_row : image->height - 1 - stored_row);
}

/* Indices of fewer than 8 bits fill a byte from its high end. */
static talus_rgba colour_at(const bitmap *file, const uint8_t *indices, int number)
{
    const int bit = number * file->bits;
    return file->palette[indices[bit / 8] >> (8 - file->bits - bit % 8) & ((1 << file->bits) - 1)];
}

/* A field is stretched to the depth by repeating its bits. */
static uint32_t channel_of(const bitmap *file, uint32_t pixel, int channel)
{
    const bit_field field = file->fields[channel];
    if (field.bits == 0)
        return 0;
    uint32_t value = (pixel >> field.shift & ((1U << field.bits) - 1))
                     << (file->depth - field.bits);
    for (int filled = field.bits; filled < file->depth; filled *= 2)
        value |= value >> filled;
    return value;
}

static void unpack_row(const bitmap *file, const uint8_t *bytes, const talus_decoded_image *image,
                       void *out)
{
    if (file->bits <= 8) {
        for (int column = 0; column < image->width; column++)
            ((talus_rgba *)out)[column] = colour_at(file, bytes, column);
        return;
    }
    const size_t size = (size_t)file->bits / 8;
    for (size_t column = 0, at = 0; column < (size_t)image->width; column++) {
        const uint32_t pixel = field_at(bytes, column * size, size);
        for (int channel = 0; channel < image->channels; channel++, at++)
            if (file->depth > 8)
                ((uint16_t *)out)[at] = (uint16_t)channel_of(file, pixel, channel);
            else
                ((uint8_t *)out)[at] = (uint8_t)channel_of(file, pixel, channel);
    }
}

static bool read_rows(const talus_loader *loader, const bitmap *file, talus_decoded_image *image)
{
    const size_t row_size = ((size_t)image->width * (size_t)file->bits + 31) / 32 * 4;
    uint8_t *const bytes = talus_allocate(row_size, 1, loader->error);
    bool read = bytes != NULL;
    for (int row = 0; read && row < image->height; row++) {
        read = talus_loader_read(loader, bytes, row_size) &&
               talus_report_row(loader, row, image->height);
        if (read)
            unpack_row(file, bytes, image, row_of(file, image, row));
    }
    free(bytes);
    return read;
}

/* Pixels that the runs skip stay transparent. */
static bool read_runs(const talus_loader *loader, const bitmap *file, talus_decoded_image *image)
{
    for (int row = 0, column = 0; row < image->height;) {
        uint8_t code[2], bytes[256];
        /* Some writers stop at the last pixel, with no code to say so. */
        if (row == image->height - 1 && column >= image->width)
            break;
        if (!talus_loader_read(loader, code, sizeof code))
            return false;
        const bool is_run = code[0] > 0;
        if (is_run || code[1] > SKIP) {
            const int count = is_run ? code[0] : code[1];
            if (!is_run &&
                !talus_loader_read(loader, bytes, (size_t)(count * file->bits + 15) / 16 * 2))
                return false;
            talus_rgba *const out = row_of(file, image, row);
            for (int i = 0; i < count && column < image->width; i++)
                out[column++] = is_run ? colour_at(file, code + 1, i % (8 / file->bits))
                                       : colour_at(file, bytes, i);
        } else if (code[1] == END_OF_ROW) {
            column = 0;
            if (!talus_report_row(loader, row++, image->height))
                return false;
        } else if (code[1] == SKIP) {
            if (!talus_loader_read(loader, bytes, 2))
                return false;
            column = talus_mini(column + bytes[0], image->width);
            row += bytes[1];
        } else {
            break;
        }
    }
    return true;
}

bool talus_bmp_decode(const talus_loader *loader, talus_decoded_image *image)
{
    bitmap file = {.depth = 8};
    if (!read_header(loader, &file, image) || (file.bits <= 8 && !read_palette(loader, &file)))
        return false;
    image->channels = file.bits <= 8 || file.fields[3].bits > 0 ? 4 : 3;
    image->spare_alpha = true;
    image->max_value = (1 << file.depth) - 1;
    talus_stream_seek(loader->stream, file.pixels_at, SEEK_SET);
    const bool runs = file.compression == RUNS_OF_8 || file.compression == RUNS_OF_4;
    return talus_decoded_allocate(image, loader->error) &&
           (runs ? read_runs : read_rows)(loader, &file, image);
}
