/* The lit colours, with trilinear mipmap filtering. A `lod` is a mip level in 256ths, so lod >> 8
 * is the finer of the two levels to read, and lod & 255 the weight of the coarser.
 *
 * A fetch waits a long time for its address. So these functions take up to MAX_SPAN_VECTORS
 * vectors, and find all the addresses in one loop before they fetch in another. */

/* 256 * log2(the footprint in texels of the finest colours), not clamped. */
KERNEL ints colour_lod(const talus_frame *frame, floats footprint)
{
    /* A float's bits are nearly 2^23 * (127 + its logarithm). */
    return ((ints)bits_of(footprint * frame->colour_texels_per_unit) >> 15) - 127 * 256;
}

/* About 1 / the footprint that colour_lod was given, and 0 or nearly so for the sky. */
KERNEL floats sharpness_at_lod(const talus_frame *frame, ints lod)
{
    const ints exponent = max_ints(127 * 256 - lod, splat_int(30 * 256));
    return from_bits((words)exponent << 15) * frame->colour_texels_per_unit;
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
