/* The filtered colour of a surface that has water, by the formula in talus/shading.h. */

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
    at = move_by_texels(frame, at, east * moved, south * moved);
    trilinear_colours(&colour, frame, &at, &lod, 1);
    return colour;
}

/* Water reflects the low sky where it is seen at a grazing angle. */
KERNEL channels add_sheen(const talus_frame *frame, channels colour, ints water, directions view)
{
    floats grazing = 1 - abs_floats(view.z) / length_of(view);
    for (int squarings = 0; squarings < 3; squarings++)
        grazing *= grazing;
    return unpack(add_fog(frame, colour, to_ints(to_floats(water) * TALUS_WATER_SHEEN * grazing)));
}

/* Takes the place of add_detail. `lod` is not clamped. */
KERNEL channels shade_with_water(const talus_frame *frame, channels colour, map_points at, ints lod,
                                 directions view)
{
    /* 2^(-light_lod / 256), from the bits of a float, as in colour_lod. */
    const ints light_lod = lod - 256 * (frame->x.light_shift - frame->x.colour_shift);
    const ints exponent = 127 * 256 - min_ints(max_ints(light_lod, splat_int(-4096)), splat_int(0));
    colour = sharpen_shore(frame, colour, at, lod, from_bits((words)exponent << 15));

    const ints water = water_weight(colour), detail_lod = lod + frame->detail_lod_bias;
    if (!talus_surface_is_plain(frame->voxels->surface) && any(detail_lod < DETAIL_END_LOD)) {
        const ints rock = max_ints(2 * (ints)(colour.green_alpha >> 16) - 255, splat_int(0));
        const ints smoothness = water * (int)(256 * TALUS_WATER_SMOOTHNESS) >> 8;
        const talus_detail_texture *const detail = &frame->voxels->detail;
        const words factor = detail_factor(detail, detail_taps(detail, at, detail_lod), rock);
        colour = scale_colour(colour, mix_bytes(factor, (words)splat_int(128), smoothness));
    }
    return add_sheen(frame, colour, water, view);
}
