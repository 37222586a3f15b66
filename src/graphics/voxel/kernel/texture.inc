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

/* From 0 to 255, for a surface that has water. */
KERNEL ints water_weight(channels colour)
{
    return max_ints(255 - 2 * (ints)(colour.green_alpha >> 16), splat_int(0));
}

KERNEL floats water_share_at(const talus_frame *frame, map_points at)
{
    return to_floats(water_weight(bilinear_colour(frame, at, splat_int(0)))) * (1.0F / 255);
}

KERNEL map_points move_by_texels(const talus_frame *frame, map_points at, floats x, floats y)
{
    const ints east = at.x + to_ints(x * (float)(1 << frame->x.light_shift));
    const ints south = at.y + to_ints(y * (float)(1 << frame->y.light_shift));
    return (map_points){min_ints(max_ints(east, splat_int(0)), splat_int(frame->x.terrain_last)),
                        min_ints(max_ints(south, splat_int(0)), splat_int(frame->y.terrain_last))};
}

/* Magnified colours would blur the shore, so this reads them again further from it, on either side.
 * `magnified` is the pixels across a texel of the light map. */
KERNEL channels sharpen_shore(const talus_frame *frame, channels colour, map_points at, ints lod,
                              floats magnified)
{
    const ints weight = water_weight(colour);
    const masks on_shore = (magnified > 2) & (weight > 0) & (weight < 255);
    if (!any(on_shore))
        return colour;
    const floats water = water_share_at(frame, at), none = splat_float(0),
                 quarter = splat_float(0.25F);
    const floats east =
        4 * (water_share_at(frame, move_by_texels(frame, at, quarter, none)) - water);
    const floats south =
        4 * (water_share_at(frame, move_by_texels(frame, at, none, quarter)) - water);
    const floats wanted =
        clamp_floats(0.5F + (water - 0.5F) * min_floats(magnified / 2, splat_float(16)), 0, 1);
    const floats scale =
        (wanted - water) / max_floats(east * east + south * south, splat_float(0.15F));
    const floats moved = select_floats(on_shore, scale, none);
    return trilinear_colour(frame, move_by_texels(frame, at, east * moved, south * moved), lod);
}

KERNEL channels add_detail(const talus_detail_texture *detail, channels colour, map_points at,
                           ints lod, bool water)
{
    if (!any(lod < (TALUS_MIP_LEVELS - 1) * 256)) /* the last level changes nothing */
        return colour;
    const ints alpha = (ints)(colour.green_alpha >> 16);
    const ints rock_weight = water ? max_ints(2 * alpha - 255, splat_int(0)) : alpha;
    words factor = bilinear_detail(detail, at, rock_weight, lod >> 8);
    if (any((lod & 255) > 0))
        factor = mix_bytes(factor, bilinear_detail(detail, at, rock_weight, (lod + 255) >> 8),
                           lod & 255);
    if (water)
        factor = mix_bytes(factor, (words)splat_int(128),
                           water_weight(colour) * (int)(256 * TALUS_WATER_SMOOTHNESS) >> 8);
    return (channels){scale_bytes(colour.red_blue, factor),
                      scale_bytes(colour.green_alpha, factor)};
}
