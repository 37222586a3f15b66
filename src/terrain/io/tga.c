/* Truevision TGA, through stb_image, which overlooks some fields of the header. */
#include "terrain/io/decoders.h"

#include "util/byte_order.h"

enum { HEADER_SIZE = 18, COLOUR_MAPPED = 1, GREY = 3, RUNS = 8 };
enum { ALPHA_BITS = 0x0f, RIGHT_TO_LEFT = 0x10 };

/* stb_image takes 16 bits of grey for 8 of grey and 8 of alpha. */
static void join_bytes(talus_decoded_image *image)
{
    const uint8_t *const bytes = image->samples;
    uint16_t *const words = image->samples;
    for (size_t i = 0; i < talus_decoded_pixels(image); i++)
        words[i] = (uint16_t)talus_little_endian(bytes + 2 * i, 2);
    image->channels = 1;
    image->max_value = UINT16_MAX;
}

bool talus_tga_decode(const talus_loader *loader, talus_decoded_image *image)
{
    uint8_t header[HEADER_SIZE];
    if (!talus_loader_read(loader, header, sizeof header))
        return false;
    const int has_map = header[1], type = header[2] & ~RUNS, bits = header[16], flags = header[17];
    if (has_map > 1 || type < COLOUR_MAPPED || type > GREY)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "is not a BMP or TGA picture");
    const bool odd_map = has_map && (type != COLOUR_MAPPED || header[3] || header[4]);
    if (odd_map || bits < 8 || (type == GREY && bits > 16) || flags >> 6)
        return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                          "is a kind of TGA that Talus does not read (type %d, %d bits): save it "
                          "as PNG",
                          header[2], bits);
    if (!talus_stb_decode(loader, image))
        return false;
    if (type == GREY && image->channels == 2 && !(flags & ALPHA_BITS))
        join_bytes(image);
    return !(flags & RIGHT_TO_LEFT) || talus_decoded_orient(image, TALUS_MIRRORED, loader->error);
}
