/* Kernel: colours of the ground, the fog and the sky. A colour is a talus_rgba in a word. */
#ifndef TALUS_GRAPHICS_VOXEL_COLOUR_H
#define TALUS_GRAPHICS_VOXEL_COLOUR_H

#include "graphics/surface/shading.h"
#include "graphics/voxel/ground.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "red is taken to be a word's low byte");

#define OPAQUE 0xff000000U
#define ALTERNATE_BYTES 0x00ff00ffU

/* A colour with 16 bits for each channel, so that one multiplication serves two of them. */
typedef struct channels {
    words red_blue, green_alpha;
} channels;

KERNEL channels unpack(words colour)
{
    return (channels){colour & ALTERNATE_BYTES, colour >> 8 & ALTERNATE_BYTES};
}

KERNEL words pack(channels colour)
{
    return colour.red_blue | colour.green_alpha << 8 | OPAQUE;
}

KERNEL channels mix(channels from, channels to, ints share)
{
    return (channels){mix_bytes(from.red_blue, to.red_blue, share),
                      mix_bytes(from.green_alpha, to.green_alpha, share)};
}

/* x and y are in 256ths of a texel. */
KERNEL channels bilinear(const void *texels, ints start, ints width, ints x, ints y)
{
    const ints number = start + (y >> 8) * width + (x >> 8);
    words north[2], south[2];
    gather_pairs(texels, number, north);
    gather_pairs(texels, number + width, south);
    return mix(mix(unpack(north[0]), unpack(north[1]), x & 255),
               mix(unpack(south[0]), unpack(south[1]), x & 255), y & 255);
}

/* The haze's share of what is seen at a distance, in 256ths. */
KERNEL floats haziness(const talus_frame *frame, floats distance)
{
    /* exp(-x), as 1 over the fourth power of a short series for exp(x / 4). */
    const floats x = min_floats(distance * frame->fog_density, same_floats(8));
    floats growth = 1 + x * (0.25F + x * (1.0F / 32 + x * (1.0F / 320)));
    growth *= growth;
    return 255.9F - 255.4F / (growth * growth);
}

KERNEL words add_haze(const talus_frame *frame, channels ground, ints share)
{
    return pack(mix(ground, unpack((words)same_ints((int32_t)frame->haze)), share));
}

/* Cuts a level, in 256ths, to those that exist. Only the middle half of the way from one level to
 * the next is blended, which looks the same and often saves reading a second. */
KERNEL ints clamp_level(ints level)
{
    level = min_ints(max_ints(level, same_ints(0)), same_ints((TALUS_VOXEL_LEVELS - 1) * 256));
    const ints share = 2 * (level & 255) - 128;
    return (level & ~255) + min_ints(max_ints(share, same_ints(0)), same_ints(256));
}

KERNEL channels colour_on_level(const talus_frame *frame, places at, ints level)
{
    const talus_levels *const colours = &frame->voxels->colours;
    return bilinear(colours->texels, look_up(colours->starts, level),
                    (same_ints(colours->width - 2) >> level) + 2,
                    at.x >> (level + (frame->x.colour_bits - 8)),
                    at.y >> (level + (frame->y.colour_bits - 8)));
}

KERNEL channels lit_colour(const talus_frame *frame, places at, ints level)
{
    const channels fine = colour_on_level(frame, at, level >> 8);
    if (!any((level & 255) > 0))
        return fine;
    return mix(fine, colour_on_level(frame, at, (level + 255) >> 8), level & 255);
}

/* 128 leaves a colour as it is. */
KERNEL words grain_on_level(const talus_grain *grain, places at, ints rockiness, ints level)
{
    enum { TEXEL_BITS = TALUS_CELL_BITS - 5 };
    _Static_assert(TALUS_DETAIL_SIDE == TALUS_DETAIL_CELLS << 5, "32 texels of grain to a cell");
    const ints x = (at.x >> (level + (TEXEL_BITS - 8))) - 128;
    const ints y = (at.y >> (level + (TEXEL_BITS - 8))) - 128;
    const ints last = same_ints(TALUS_DETAIL_SIDE - 1) >> level;
    const ints number =
        look_up(grain->starts, level) + (y >> 8 & last) * (last + 2) + (x >> 8 & last);
    words pair[2];
    gather_pairs(grain->texels, number, pair);
    /* Soil is where red and blue would be, and rock where green and alpha would. */
    const channels kinds = mix(unpack(pair[0]), unpack(pair[1]), x & 255);
    const words rows = mix_bytes(kinds.red_blue, kinds.green_alpha, rockiness);
    return mix_bytes(rows, rows >> 16, y & 255) & 255U;
}

/* Each of two bytes times grain / 128, stopping at 255. */
KERNEL words scale_bytes(words bytes, words grain)
{
    const words scaled = (bytes * grain + 0x00400040U) >> 7, over = scaled & 0x01000100U;
    return (scaled | (over - (over >> 8))) & ALTERNATE_BYTES;
}

KERNEL channels add_grain(const talus_grain *grain, channels colour, places at, ints level)
{
    if (!any(level < (TALUS_VOXEL_LEVELS - 1) * 256))
        return colour;
    const ints rockiness = (ints)(colour.green_alpha >> 16);
    words factor = grain_on_level(grain, at, rockiness, level >> 8);
    if (any((level & 255) > 0))
        factor = mix_bytes(factor, grain_on_level(grain, at, rockiness, (level + 255) >> 8),
                           level & 255);
    return (channels){scale_bytes(colour.red_blue, factor),
                      scale_bytes(colour.green_alpha, factor)};
}

/* The level of the colours for pixels that cover `footprint` world units. It may not exist. */
KERNEL ints level_under(const talus_frame *frame, floats footprint)
{
    /* A float's bits are nearly its logarithm. */
    return ((ints)bits_of(footprint * frame->colours_a_unit) >> 15) - 127 * 256;
}

#endif
