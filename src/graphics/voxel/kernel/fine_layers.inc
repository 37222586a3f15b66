/* The fine layers of material tiles, and the ripples on water, as in materials.glsl. */

/* How much of the ground each is, from 0 to 1. Each covers those before it. */
typedef struct shares {
    floats green, rock, snow, water;
} shares;

/* The sum of the layers at a pixel. */
typedef struct layers {
    ints u, v;        /* in the last layer's tile, where 2^24 is a repeat */
    floats sharpness; /* 1 / the footprint, for the fine layers */
    floats tone, noise, slope_u, slope_v;
} layers;

/* A texel's channels as floats. */
typedef struct texel_floats {
    floats r, g, b, a;
} texel_floats;

/* (byte - zero) * scale for each channel. */
KERNEL texel_floats floats_of(channels texel, int zero, floats scale)
{
    return (texel_floats){to_floats((ints)(texel.red_blue & 255U) - zero) * scale,
                          to_floats((ints)(texel.green_alpha & 255U) - zero) * scale,
                          to_floats((ints)(texel.red_blue >> 16) - zero) * scale,
                          to_floats((ints)(texel.green_alpha >> 16) - zero) * scale};
}

KERNEL bilinear_taps tile_taps(ints material, const layers *at)
{
    enum { PITCH = TALUS_MATERIAL_SIDE + 1 };
    return taps_at(material * (PITCH * PITCH), splat_int(PITCH), at->u >> 8 & 0xffff,
                   at->v >> 8 & 0xffff);
}

/* Each channel from -weight to weight. */
KERNEL texel_floats tile_texel(const talus_frame *frame, bilinear_taps taps, floats weight)
{
    return floats_of(bilinear(frame->ground.tiles, taps), 128, weight * (1 / 127.5F));
}

/* The change in the cosine between the normal and the sun. */
KERNEL floats relief_of(const talus_frame *frame, const layers *sum, ints projection)
{
    const float *const sun = frame->ground.to_sun;
    return -sum->slope_u * select_floats(projection == TALUS_ALONG_X, splat_float(sun[1]),
                                         splat_float(sun[0])) -
           sum->slope_v *
               select_floats(projection == TALUS_ALONG_Z, splat_float(sun[1]), splat_float(sun[2]));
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

KERNEL void go_to_next_layer(layers *sum)
{
    sum->u = (sum->u & 0x3fffff) * 4;
    sum->v = (sum->v & 0x3fffff) * 4;
}

/* What the coarse layers leave for the fine ones: their noise, and the second one's ripples. */
KERNEL void begin_layers(layers *sum, const talus_frame *frame, const tile_point *point,
                         floats water)
{
    sum->u = point->u;
    sum->v = point->v;
    sum->tone = sum->noise = sum->slope_u = sum->slope_v = splat_float(0);
    go_to_next_layer(sum);
    if (any(layer_weight(frame->ground.texel, point->sharpness) > 0))
        sum->noise = coarse_noise(frame, point);
    const floats weight = select_floats(
        water > 0.5F, layer_weight(frame->ground.texel / 4, point->sharpness), splat_float(0));
    if (any(weight > 0)) {
        const texel_floats found =
            tile_texel(frame, tile_taps(splat_int(TALUS_MATERIAL_RIPPLES), sum), weight);
        sum->slope_u = found.g;
        sum->slope_v = found.b;
    }
}

KERNEL void add_fine_layer(layers *sum, texel_floats found, floats weight, float noise_gain)
{
    sum->tone = sum->tone * (1 - 0.2F * weight) + found.r;
    sum->slope_u = sum->slope_u * (1 - 0.38F * weight) + found.g;
    sum->slope_v = sum->slope_v * (1 - 0.38F * weight) + found.b;
    sum->noise += noise_gain * found.a;
}
