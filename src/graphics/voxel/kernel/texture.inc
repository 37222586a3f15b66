/* The filtered ground's colour: the lit colours times the detail texture, each with trilinear
 * mipmap filtering. A `lod` is a mip level in 256ths, so lod >> 8 is the finer of the two levels
 * to read, and lod & 255 the weight of the coarser.
 *
 * A fetch waits a long time for its address. So these functions take up to MAX_SPAN_VECTORS
 * vectors, and find all the addresses in one loop before they fetch in another. */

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

KERNEL bilinear_taps colour_taps(const talus_frame *frame, map_points at, ints level)
{
    const talus_mipmap *const colours = &frame->voxels->colours;
    const ints width = (splat_int(colours->width - 2) >> level) + 2; /* as talus_mip_stride */
    return taps_at(look_up(colours->starts, level), width + (width >> 6),
                   at.x >> (level + (frame->x.colour_shift - 8)),
                   at.y >> (level + (frame->y.colour_shift - 8)));
}

KERNEL channels bilinear_colour(const talus_frame *frame, map_points at, ints level)
{
    return bilinear(frame->voxels->colours.texels, colour_taps(frame, at, level));
}

/* `lod` is not clamped. */
KERNEL void trilinear_colours(channels *colour, const talus_frame *frame, const map_points *at,
                              const ints *lod, int count)
{
    const void *const texels = frame->voxels->colours.texels;
    bilinear_taps taps[MAX_SPAN_VECTORS];
    ints clamped[MAX_SPAN_VECTORS];
    int blended[MAX_SPAN_VECTORS], blended_count = 0; /* the vectors that need a second level */
    for (int i = 0; i < count; i++) {
        clamped[i] = clamp_lod(lod[i]);
        taps[i] = colour_taps(frame, at[i], clamped[i] >> 8);
        blended[blended_count] = i;
        blended_count += any((clamped[i] & 255) > 0);
    }
    for (int i = 0; i < count; i++)
        colour[i] = bilinear(texels, taps[i]);
    for (int i = 0; i < blended_count; i++)
        taps[i] = colour_taps(frame, at[blended[i]], (clamped[blended[i]] + 255) >> 8);
    for (int i = 0; i < blended_count; i++)
        colour[blended[i]] =
            mix_colours(colour[blended[i]], bilinear(texels, taps[i]), clamped[blended[i]] & 255);
}

/* The detail texture's last level changes nothing, and it is read from this lod on. */
enum { DETAIL_END_LOD = (TALUS_MIP_LEVELS - 1) * 256 - 64 };

/* One fetch of two texels has all four corners, so `south_west` is not used. `lod` is the detail
 * texture's own, and not clamped. */
KERNEL bilinear_taps detail_taps(const talus_detail_texture *detail, map_points at, ints lod)
{
    enum { TEXEL_SHIFT = TALUS_SUBCELL_BITS - 5 };
    _Static_assert(TALUS_DETAIL_SIDE == TALUS_DETAIL_CELLS << 5, "32 detail texels to a cell");
    const ints halves =
        (min_ints(max_ints(lod, splat_int(0)), splat_int(DETAIL_END_LOD)) + 64) >> 7;
    const ints level = halves >> 1, repeat_mask = splat_int(TALUS_DETAIL_SIDE - 1) >> level;
    /* In 256ths of a texel, from the centre of texel 0. */
    const ints x = (at.x >> (level + (TEXEL_SHIFT - 8))) - 128;
    const ints y = (at.y >> (level + (TEXEL_SHIFT - 8))) - 128;
    const ints row = (y >> 8 & repeat_mask) + (-(halves & 1) & (repeat_mask + 1));
    const ints index = look_up(detail->starts, level) +
                       row * (repeat_mask + 1 + TALUS_DETAIL_PADDING) + (x >> 8 & repeat_mask);
    return (bilinear_taps){.north_west = index, .east_weight = x & 255, .south_weight = y & 255};
}

/* A factor in 128ths, between that of soil and that of rock. */
KERNEL words detail_factor(const talus_detail_texture *detail, bilinear_taps taps, ints rock_weight)
{
    words pair[2];
    gather_pairs(detail->texels, taps.north_west, pair);
    const ints west = weigh_bytes(pair[0], rock_weight >> 2, taps.south_weight);
    const ints east = weigh_bytes(pair[1], rock_weight >> 2, taps.south_weight);
    return (words)(west * 256 + (east - west) * taps.east_weight + (1 << 21)) >> 22;
}

KERNEL channels scale_colour(channels colour, words factor)
{
    return (channels){scale_bytes(colour.red_blue, factor),
                      scale_bytes(colour.green_alpha, factor)};
}

/* `lod` is the colours'. */
KERNEL void add_detail(channels *colour, const talus_frame *frame, const map_points *at,
                       const ints *lod, int count)
{
    const talus_detail_texture *const detail = &frame->voxels->detail;
    bilinear_taps taps[MAX_SPAN_VECTORS];
    masks shows = splat_int(0);
    for (int i = 0; i < count; i++)
        shows |= lod[i] < DETAIL_END_LOD - frame->detail_lod_bias;
    if (!any(shows))
        return;
    for (int i = 0; i < count; i++)
        taps[i] = detail_taps(detail, at[i], lod[i] + frame->detail_lod_bias);
    for (int i = 0; i < count; i++) {
        const ints rock_weight = (ints)(colour[i].green_alpha >> 16);
        colour[i] = scale_colour(colour[i], detail_factor(detail, taps[i], rock_weight));
    }
}
