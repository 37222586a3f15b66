/* The merged image of a Photoshop document, PSD or PSB. stb_image reads only RGB, and misreads that
 * when it has 16 bits and runs. */
#include "terrain/io/decoders.h"

#include "math/scalar.h"
#include "util/byte_order.h"
#include "util/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_SIZE = 26, VERSION_INFO = 1057 };
enum { BITMAP, GREY, INDEXED, RGB, CMYK, DUOTONE = 8, LAB };
enum { PLAIN, RUNS };

typedef struct document {
    const talus_loader *loader;
    size_t length_size; /* 4 bytes, or 8 in the fields that a PSB widens */
    int planes;
    bool transparent; /* the plane after the colours is transparency, and not a saved selection */
} document;

/* Reads as 0 past the file's end, which reading the pixels then reports. */
static uint64_t next_number(const document *file, size_t size)
{
    uint8_t bytes[8];
    return fread(bytes, size, 1, file->loader->stream) == 1 ? talus_big_endian(bytes, size) : 0;
}

static int64_t position(const document *file)
{
    return talus_stream_position(file->loader->stream);
}

static void go_to(const document *file, int64_t at)
{
    if (at > (int64_t)file->loader->size || !talus_stream_seek(file->loader->stream, at, SEEK_SET))
        talus_stream_seek(file->loader->stream, 0, SEEK_END);
}

/* Reads a section's length, and returns where the section ends. */
static int64_t section_end(const document *file, size_t length_size)
{
    const uint64_t length = next_number(file, length_size);
    return position(file) + (int64_t)(length < file->loader->size ? length : file->loader->size);
}

static bool read_header(document *file, talus_decoded_image *image)
{
    uint8_t header[HEADER_SIZE];
    if (!talus_loader_read(file->loader, header, sizeof header))
        return false;
    file->length_size = header[5] == 2 ? 8 : 4;
    file->planes = (int)talus_big_endian(header + 12, 2);
    image->height = (int)(talus_big_endian(header + 14, 4) & INT_MAX);
    image->width = (int)(talus_big_endian(header + 18, 4) & INT_MAX);
    const int depth = (int)talus_big_endian(header + 22, 2);
    const int mode = (int)talus_big_endian(header + 24, 2);
    if (mode != GREY && mode != INDEXED && mode != RGB && mode != DUOTONE)
        return talus_fail(file->loader->error, TALUS_ERROR_UNSUPPORTED,
                          "is a Photoshop document in %s mode: save it as Grayscale or RGB",
                          mode == CMYK     ? "CMYK"
                          : mode == LAB    ? "Lab"
                          : mode == BITMAP ? "Bitmap"
                                           : "Multichannel");
    image->channels = mode == RGB ? 3 : 1;
    image->max_value = depth == 16 ? UINT16_MAX : UINT8_MAX;
    image->floating = depth == 32;
    image->indexed = mode == INDEXED;
    if (file->planes < image->channels ||
        (depth != 8 && (image->indexed || (depth != 16 && depth != 32))))
        return talus_fail(file->loader->error, TALUS_ERROR_FORMAT,
                          "is damaged: it claims %d channels of %d bits", file->planes, depth);
    return talus_decoded_fits(image, file->loader->error);
}

static bool read_palette(const document *file, talus_decoded_image *image)
{
    const int64_t end = section_end(file, 4);
    uint8_t planes[3][TALUS_PALETTE_SIZE];
    if (image->indexed && !talus_loader_read(file->loader, planes, sizeof planes))
        return false;
    for (size_t i = 0; image->indexed && i < TALUS_PALETTE_SIZE; i++)
        image->palette[i] = (talus_rgba){planes[0][i], planes[1][i], planes[2][i], UINT8_MAX};
    go_to(file, end);
    return true;
}

/* One of the resources says whether the merged image is real, or a blank in its place. */
static bool read_resources(const document *file)
{
    const int64_t end = section_end(file, 4);
    while (position(file) < end && next_number(file, 4) != 0) {
        const uint64_t id = next_number(file, 2), name_length = next_number(file, 1);
        go_to(file, position(file) + (int64_t)(name_length | 1));
        const int64_t start = position(file), next = section_end(file, 4);
        if (id == VERSION_INFO && next_number(file, 5) == 0x100) /* version 1, and "no" */
            return talus_fail(file->loader->error, TALUS_ERROR_UNSUPPORTED,
                              "holds layers but no merged image: save it with Maximize "
                              "Compatibility, or flatten it");
        go_to(file, next + (next - start) % 2);
    }
    go_to(file, end);
    return true;
}

/* A negative count of layers means transparency. With more than 8 bits, the layers lie in a block
 * named Lr16 or Lr32 further on, and a block Mt16 or Mt32 before it means the same. */
static void read_layers(document *file)
{
    const int64_t end = section_end(file, file->length_size);
    bool has_layers = position(file) < end && next_number(file, file->length_size) > 0;
    if (!has_layers && position(file) < end) {
        go_to(file, section_end(file, 4));
        const uint64_t key = position(file) < end ? next_number(file, 8) >> 16 & UINT16_MAX : 0;
        file->transparent = key == ('M' << 8 | 't');
        has_layers = key == ('L' << 8 | 'r') && next_number(file, file->length_size) > 0;
    }
    if (has_layers)
        file->transparent = next_number(file, 2) > INT16_MAX;
    go_to(file, end);
}

/* PackBits: a code below 128 has code + 1 bytes after it, and one above repeats a byte. */
static bool unpack_row(const talus_loader *loader, uint8_t *out, size_t size)
{
    for (size_t at = 0; at < size;) {
        const int code = talus_stream_byte(loader->stream);
        if (code == EOF)
            return talus_loader_fail_cut_off(loader);
        const size_t count = (size_t)(code < 128 ? code + 1 : code > 128 ? 257 - code : 0);
        if (count > size - at)
            return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                              "is damaged: a run passes the end of its row");
        if (count > 0 && !talus_loader_read(loader, out + at, code < 128 ? count : 1))
            return false;
        if (code > 128)
            memset(out + at, out[at], count);
        at += count;
    }
    return true;
}

static void store_row(const uint8_t *bytes, const talus_decoded_image *image, int plane, int row)
{
    void *const out = talus_decoded_row(image, row);
    const size_t size = talus_decoded_sample_size(image);
    for (size_t column = 0; column < (size_t)image->width; column++) {
        const size_t at = column * (size_t)image->channels + (size_t)plane;
        if (size == 1)
            ((uint8_t *)out)[at] = bytes[column];
        else if (size == 2)
            ((uint16_t *)out)[at] = (uint16_t)talus_big_endian(bytes + 2 * column, 2);
        else
            ((float *)out)[at] = talus_float_of_bits(talus_big_endian(bytes + 4 * column, 4));
    }
}

static bool read_planes(const document *file, const talus_decoded_image *image)
{
    const talus_loader *const loader = file->loader;
    const uint64_t compression = next_number(file, 2);
    if (compression > RUNS)
        return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                          "has a merged image with ZIP compression: save it as PNG or OpenEXR");
    if (compression == RUNS) /* past the length of each row */
        go_to(file, position(file) +
                        (int64_t)file->planes * image->height * (int64_t)file->length_size / 2);
    const size_t size = (size_t)image->width * talus_decoded_sample_size(image);
    const int rows = image->channels * image->height;
    uint8_t *const bytes = talus_allocate(size, 1, loader->error);
    bool read = bytes != NULL;
    for (int i = 0; read && i < rows; i++) {
        read = (compression == RUNS ? unpack_row(loader, bytes, size)
                                    : talus_loader_read(loader, bytes, size)) &&
               talus_report_row(loader, i, rows);
        if (read)
            store_row(bytes, image, i / image->height, i % image->height);
    }
    free(bytes);
    return read;
}

/* Where it is partly transparent, a merged image of integers has been blended with white. */
static void remove_white_matte(const talus_decoded_image *image)
{
    uint8_t *const bytes = image->samples;
    uint16_t *const words = image->samples;
    const size_t channels = (size_t)image->channels;
    const double white = image->max_value;
    const bool wide = image->max_value > UINT8_MAX;
    for (size_t first = 0; first < talus_decoded_pixels(image) * channels; first += channels) {
        const size_t last = first + channels - 1;
        const double alpha = (wide ? words[last] : bytes[last]) / white;
        for (size_t i = first; alpha > 0 && alpha < 1 && i < last; i++) {
            const double blended = wide ? words[i] : bytes[i];
            const double value = talus_clamp(round(white + (blended - white) / alpha), 0, white);
            if (wide)
                words[i] = (uint16_t)value;
            else
                bytes[i] = (uint8_t)value;
        }
    }
}

bool talus_psd_decode(const talus_loader *loader, talus_decoded_image *image)
{
    document file = {.loader = loader};
    if (!read_header(&file, image) || !read_palette(&file, image) || !read_resources(&file))
        return false;
    read_layers(&file);
    /* A saved selection makes no voids, but it is how artists give a texture its alpha. */
    const bool has_alpha = file.planes > image->channels && !image->indexed &&
                           (file.transparent || loader->image_only);
    image->channels += has_alpha;
    if (!talus_decoded_allocate(image, loader->error) || !read_planes(&file, image))
        return false;
    if (has_alpha && file.transparent && !image->floating)
        remove_white_matte(image);
    return true;
}
