/* The layers of material tiles, as in materials.glsl. */

/* How much of the ground each is, from 0 to 1. Each covers those before it. */
typedef struct shares {
    floats green, rock, snow, water;
} shares;

/* The sum of the layers at a pixel. */
typedef struct layers {
    ints u, v; /* in the last layer's tile, where 2^24 is a repeat */
    floats sun_u, sun_v;
    floats tone, noise, slope_u, slope_v;
} layers;

/* A texel's channels as floats. */
typedef struct texel_floats {
    floats r, g, b, a;
} texel_floats;

KERNEL floats saturate(floats value)
{
    return clamp_floats(value, 0, 1);
}

/* (byte - zero) * scale for each channel. */
KERNEL texel_floats floats_of(channels texel, int zero, floats scale)
{
    return (texel_floats){to_floats((ints)(texel.red_blue & 255U) - zero) * scale,
                          to_floats((ints)(texel.green_alpha & 255U) - zero) * scale,
                          to_floats((ints)(texel.red_blue >> 16) - zero) * scale,
                          to_floats((ints)(texel.green_alpha >> 16) - zero) * scale};
}

/* Each channel from -weight to weight. */
KERNEL texel_floats tile_texel(const talus_frame *frame, ints material, const layers *at,
                               floats weight)
{
    enum { PITCH = TALUS_MATERIAL_SIDE + 1 };
    _Static_assert(TALUS_MATERIAL_SIDE == 256, "u >> 8 is in 256ths of a texel");
    const bilinear_taps taps = taps_at(material * (PITCH * PITCH), splat_int(PITCH),
                                       at->u >> 8 & 0xffff, at->v >> 8 & 0xffff);
    return floats_of(bilinear(frame->ground.tiles, taps), 128, weight * (1 / 127.5F));
}

/* `sharpness` is 1 / the pixel's footprint. */
KERNEL floats layer_weight(float texel, floats sharpness)
{
    return saturate(texel * sharpness - 0.5F);
}

KERNEL ints within_repeat(floats repeats)
{
    return to_ints((repeats - to_floats(to_ints(repeats))) * 0x1p24F);
}

/* Where the tiles are projected from the side, and where that is from the east or the west. */
typedef struct cliffs {
    masks steep, along_y;
} cliffs;

/* By the slopes across the cell that a point is in. */
KERNEL cliffs find_cliffs(const talus_frame *frame, map_points at, floats rock)
{
    const mip_level heights = height_level(frame, 0);
    const ints index = texel_index(&heights, at, true);
    words north[2], south[2];
    gather_pairs(heights.texels, index, north);
    gather_pairs((const float *)heights.texels + heights.stride, index, south);
    const floats falling = from_bits(south[1]) - from_bits(north[0]);
    const floats rising = from_bits(north[1]) - from_bits(south[0]);
    const floats east = abs_floats(falling + rising) * frame->ground.slope_x;
    const floats down = abs_floats(falling - rising) * frame->ground.slope_y;
    const masks steep = max_floats(east, down) > 2.5F - 1.5F * rock;
    return (cliffs){steep, steep & (east > down)};
}

/* Finds where the coarsest layer is read. `offset` is from the eye, in its repeats. */
KERNEL layers place_layers(const talus_frame *frame, directions offset, cliffs cliff)
{
    const float *const origin = frame->ground.origin, *const sun = frame->ground.to_sun;
    const floats x = offset.x + origin[0], y = offset.y + origin[1], z = offset.z + origin[2];
    return (layers){.u = within_repeat(select_floats(cliff.along_y, y, x)),
                    .v = within_repeat(select_floats(cliff.steep, z, y)),
                    .sun_u = select_floats(cliff.along_y, splat_float(sun[1]), splat_float(sun[0])),
                    .sun_v = select_floats(cliff.steep, splat_float(sun[2]), splat_float(sun[1]))};
}

KERNEL floats roughness(floats rock, floats water)
{
    return (0.3F + 0.7F * rock) * (1 - 0.7F * water);
}

/* The change in the cosine between the normal and the sun. */
KERNEL floats relief_of(const layers *sum, floats water)
{
    return (sum->slope_u * sum->sun_u + sum->slope_v * sum->sun_v) * (0.7F * water - 1);
}

/* Positive where a material shows. */
KERNEL shares margins(const shares *of, floats noise)
{
    const floats clamped = clamp_floats(noise, -0.45F, 0.45F);
    return (shares){of->green - 0.5F - 1.3F * clamped, of->rock - 0.5F + clamped,
                    of->snow - 0.5F - clamped, of->water - 0.5F + 0.3F * clamped};
}

/* `left` counts the layers from this one to the finest. */
KERNEL ints choose_material(shares margin, int left)
{
    ints material = select_ints(margin.green > 0,
                                splat_int(left > 2 ? TALUS_MATERIAL_HEATH : TALUS_MATERIAL_GRASS),
                                splat_int(left > 3 ? TALUS_MATERIAL_HEATH : TALUS_MATERIAL_GRAVEL));
    material = select_ints(margin.rock > 0, splat_int(TALUS_MATERIAL_ROCK), material);
    material = select_ints(margin.snow > 0, splat_int(TALUS_MATERIAL_SNOW), material);
    return select_ints(margin.water > 0, splat_int(TALUS_MATERIAL_RIPPLES), material);
}

KERNEL void add_finer_layers(layers *sum, const talus_frame *frame, const shares *of,
                             floats sharpness)
{
    float texel = frame->ground.texel, noise_gain = 0.36F;
    for (int left = frame->ground.layers - 1; left > 0; left--) {
        texel /= 4;
        const floats weight = layer_weight(texel, sharpness);
        if (!any(weight > 0))
            return;
        sum->u = (sum->u & 0x3fffff) * 4;
        sum->v = (sum->v & 0x3fffff) * 4;
        const texel_floats found =
            tile_texel(frame, choose_material(margins(of, sum->noise), left), sum, weight);
        sum->tone = sum->tone * (1 - 0.2F * weight) + found.r;
        sum->slope_u = sum->slope_u * (1 - 0.38F * weight) + found.g;
        sum->slope_v = sum->slope_v * (1 - 0.38F * weight) + found.b;
        sum->noise += noise_gain * found.a;
        noise_gain *= 0.8F;
    }
}
