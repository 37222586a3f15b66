/* The filtered ground's colour: the lit colours times the detail texture, each with trilinear
 * mipmap filtering. A `lod` is a mip level in 256ths, so lod >> 8 is the finer of the two levels
 * to read, and lod & 255 the weight of the coarser. */

/* 256 * log2(the footprint in texels of the finest colours), not clamped. */
KERNEL ints colour_lod(const talus_frame *frame, floats footprint)
{
    /* A float's bits are nearly 2^23 * (127 + its logarithm). */
    return ((ints)bits_of(footprint * frame->colour_texels_per_unit) >> 15) - 127 * 256;
}

/* Clamps to the levels that exist. Only the middle half of the way from one level to the next is
 * blended, which looks the same and often saves reading the second. */
KERNEL ints clamp_lod(ints lod)
{
    lod = min_ints(max_ints(lod, splat_int(0)), splat_int((TALUS_MIP_LEVELS - 1) * 256));
    const ints weight = 2 * (lod & 255) - 128;
    return (lod & ~255) + min_ints(max_ints(weight, splat_int(0)), splat_int(256));
}

KERNEL channels bilinear_colour(const talus_frame *frame, map_points at, ints level)
{
    const talus_mipmap *const colours = &frame->voxels->colours;
    const ints width = (splat_int(colours->width - 2) >> level) + 2; /* as talus_mip_side */
    return bilinear(colours->texels, look_up(colours->starts, level), width,
                    at.x >> (level + (frame->x.colour_shift - 8)),
                    at.y >> (level + (frame->y.colour_shift - 8)));
}

KERNEL channels trilinear_colour(const talus_frame *frame, map_points at, ints lod)
{
    const channels fine = bilinear_colour(frame, at, lod >> 8);
    if (!any((lod & 255) > 0))
        return fine;
    return mix_colours(fine, bilinear_colour(frame, at, (lod + 255) >> 8), lod & 255);
}

/* A factor in 128ths, between that of soil and that of rock. */
KERNEL words bilinear_detail(const talus_detail_texture *detail, map_points at, ints rock_weight,
                             ints level)
{
    enum { TEXEL_SHIFT = TALUS_SUBCELL_BITS - 5 };
    _Static_assert(TALUS_DETAIL_SIDE == TALUS_DETAIL_CELLS << 5, "32 detail texels to a cell");
    /* In 256ths of a texel, from the centre of texel 0. */
    const ints x = (at.x >> (level + (TEXEL_SHIFT - 8))) - 128;
    const ints y = (at.y >> (level + (TEXEL_SHIFT - 8))) - 128;
    const ints repeat_mask = splat_int(TALUS_DETAIL_SIDE - 1) >> level, stride = repeat_mask + 2;
    const ints index =
        look_up(detail->starts, level) + (y >> 8 & repeat_mask) * stride + (x >> 8 & repeat_mask);
    words pair[2];
    gather_pairs(detail->texels, index, pair);
    /* Blend west with east, soil with rock, and north with south. Unpacked as a colour, a texel has
     * its two soils in red_blue and its two rocks in green_alpha. */
    const channels soil_and_rock = mix_colours(unpack(pair[0]), unpack(pair[1]), x & 255);
    const words north_and_south =
        mix_bytes(soil_and_rock.red_blue, soil_and_rock.green_alpha, rock_weight);
    return mix_bytes(north_and_south, north_and_south >> 16, y & 255) & 255U;
}

/* min(byte * factor / 128, 255) for bytes 0 and 2. */
KERNEL words scale_bytes(words bytes, words factor)
{
    const words scaled = (bytes * factor + 0x00400040U) >> 7, overflow = scaled & 0x01000100U;
    return (scaled | (overflow - (overflow >> 8))) & ALTERNATE_BYTES;
}

KERNEL words detail_factor(const talus_detail_texture *detail, map_points at, ints rock_weight,
                           ints lod)
{
    const words fine = bilinear_detail(detail, at, rock_weight, lod >> 8);
    if (!any((lod & 255) > 0))
        return fine;
    return mix_bytes(fine, bilinear_detail(detail, at, rock_weight, (lod + 255) >> 8), lod & 255);
}

KERNEL channels scale_colour(channels colour, words factor)
{
    return (channels){scale_bytes(colour.red_blue, factor),
                      scale_bytes(colour.green_alpha, factor)};
}

KERNEL channels add_detail(const talus_detail_texture *detail, channels colour, map_points at,
                           ints lod)
{
    if (!any(lod < (TALUS_MIP_LEVELS - 1) * 256)) /* the last level changes nothing */
        return colour;
    return scale_colour(colour, detail_factor(detail, at, (ints)(colour.green_alpha >> 16), lod));
}
