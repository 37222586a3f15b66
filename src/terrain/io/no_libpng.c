/* PNG in a build without libpng. stb_image hides the indices of a paletted image, so such a file is
 * relabelled as grey in memory, and its palette is read here. */
#include "terrain/io/decoders.h"

#include "util/byte_order.h"
#include "util/memory.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_CHUNK = 8,
    CHUNK_FRAME = 12, /* a length, a name and a checksum */
    WIDTH_AT = 16,
    HEIGHT_AT = 20,
    DEPTH_AT = 24,
    COLOUR_TYPE_AT = 25,
    HEADER_SIZE = 26,
    GREY = 0,
    PALETTED = 3
};

/* Copies the palette out, and renames its chunks so that a decoder skips them. */
static void take_palette(uint8_t *file, size_t size, talus_decoded_image *image)
{
    for (size_t i = 0; i < TALUS_PALETTE_SIZE; i++)
        image->palette[i].a = UINT8_MAX;
    for (size_t at = FIRST_CHUNK; at + CHUNK_FRAME <= size;) {
        const size_t length = talus_big_endian(file + at, 4);
        if (length > size - at - CHUNK_FRAME)
            return;
        uint8_t *const name = file + at + 4, *const data = name + 4;
        if (memcmp(name, "PLTE", 4) == 0) {
            for (size_t i = 0; i < length / 3 && i < TALUS_PALETTE_SIZE; i++)
                memcpy(&image->palette[i], data + 3 * i, 3);
            image->indexed = true;
            name[0] = 'x';
        } else if (memcmp(name, "tRNS", 4) == 0) {
            for (size_t i = 0; i < length && i < TALUS_PALETTE_SIZE; i++)
                image->palette[i].a = data[i];
            name[0] = 'x';
        }
        at += CHUNK_FRAME + length;
    }
}

static bool decode_as_grey(const talus_loader *loader, uint8_t *file, talus_decoded_image *image)
{
    take_palette(file, loader->size, image);
    file[COLOUR_TYPE_AT] = GREY;
    talus_loader as_grey = *loader;
    as_grey.stream = talus_stream_open_memory(file, loader->size);
    if (!as_grey.stream)
        return talus_fail(loader->error, TALUS_ERROR_MEMORY, "out of memory");
    const bool succeeded = talus_stb_decode(&as_grey, image);
    fclose(as_grey.stream);
    if (!succeeded)
        return false;
    const int depth = file[DEPTH_AT];
    if (!image->indexed || depth < 1 || depth > 8 || image->channels != 1)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "has a damaged palette");
    /* Greys of fewer than 8 bits are stretched by repeating their bits. */
    uint8_t *const indices = image->samples;
    for (size_t i = 0; depth < 8 && i < talus_decoded_pixels(image); i++)
        indices[i] = (uint8_t)(indices[i] >> (8 - depth));
    return true;
}

bool talus_png_decode(const talus_loader *loader, talus_decoded_image *image)
{
    uint8_t header[HEADER_SIZE];
    if (!talus_loader_read(loader, header, sizeof header))
        return false;
    rewind(loader->stream);
    /* stb_image gives no reason for refusing an image that is too large for it. */
    const talus_decoded_image claimed = {
        .width = (int)(talus_big_endian(header + WIDTH_AT, 4) & INT_MAX),
        .height = (int)(talus_big_endian(header + HEIGHT_AT, 4) & INT_MAX),
        .channels = 1};
    if (!talus_decoded_fits(&claimed, loader->error))
        return false;
    if (header[COLOUR_TYPE_AT] != PALETTED)
        return talus_stb_decode(loader, image);
    uint8_t *const file = talus_allocate(loader->size, 1, loader->error);
    const bool succeeded = file && talus_loader_read(loader, file, loader->size) &&
                           decode_as_grey(loader, file, image);
    free(file);
    return succeeded;
}
