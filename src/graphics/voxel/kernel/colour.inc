/* Integer arithmetic on colours, and the fog. A colour is a talus_rgba in a word. A weight is in
 * 256ths, from 0 to 255. */

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "red is taken to be a word's low byte");

#define OPAQUE_ALPHA 0xff000000U
#define ALTERNATE_BYTES 0x00ff00ffU

/* A colour with 16 bits for each channel, so that one multiplication serves two of them. */
typedef struct channels {
    words red_blue, green_alpha;
} channels;

KERNEL channels unpack(words colour)
{
    return (channels){colour & ALTERNATE_BYTES, odd_bytes(colour)};
}

KERNEL words pack(channels colour)
{
    return colour.red_blue | colour.green_alpha << 8;
}

KERNEL words pack_opaque(channels colour)
{
    return pack(colour) | OPAQUE_ALPHA;
}

KERNEL channels mix_colours(channels from, channels to, ints weight)
{
    return (channels){mix_bytes(from.red_blue, to.red_blue, weight),
                      mix_bytes(from.green_alpha, to.green_alpha, weight)};
}

/* The four texels that a bilinear filter reads, and its weights. */
typedef struct bilinear_taps {
    ints north_west, south_west; /* indices; the eastern texels follow them */
    ints east_weight, south_weight;
} bilinear_taps;

/* For the image that begins at index `start`. x and y are in 256ths of a texel. */
KERNEL bilinear_taps taps_at(ints start, ints width, ints x, ints y)
{
    const ints index = start + (y >> 8) * width + (x >> 8);
    return (bilinear_taps){index, index + width, x & 255, y & 255};
}

KERNEL channels bilinear(const void *texels, bilinear_taps taps)
{
    words north[2], south[2];
    gather_pairs(texels, taps.north_west, north);
    gather_pairs(texels, taps.south_west, south);
    return mix_colours(mix_colours(unpack(north[0]), unpack(north[1]), taps.east_weight),
                       mix_colours(unpack(south[0]), unpack(south[1]), taps.east_weight),
                       taps.south_weight);
}

/* 255.4 * (1 - exp(-x)) + 0.5 for x = density * the straight-line distance, ready to truncate. */
KERNEL floats fog_weight(const talus_frame *frame, floats distance)
{
    /* exp(x) = exp(x / 4)^4, and a cubic is close enough to exp(x / 4). */
    const floats x = min_floats(distance * frame->fog_density, splat_float(8));
    const floats fourth_root = 1 + x * (0.25F + x * (1.0F / 32 + x * (1.0F / 320)));
    const floats square_root = fourth_root * fourth_root;
    return 255.9F - 255.4F / (square_root * square_root);
}

KERNEL words add_fog(const talus_frame *frame, channels ground, ints weight)
{
    const channels fog = unpack((words)splat_int((int32_t)frame->fog_colour));
    return pack_opaque(mix_colours(ground, fog, weight));
}
