/* The two coarse layers of material tiles, as in materials.glsl. They scale the lit colours, and
 * beyond a few dozen cells they are all the detail that there is. */

/* The ground that some vectors of pixels show. */
typedef struct ground_pixels {
    int count;
    map_points at[MAX_SPAN_VECTORS];
    floats depth[MAX_SPAN_VECTORS];
    ints lod[MAX_SPAN_VECTORS]; /* of the colours, not clamped */
    ints fog[MAX_SPAN_VECTORS];
    channels colour[MAX_SPAN_VECTORS];
} ground_pixels;

/* Where a vector of pixels lies in the coarsest layer. */
typedef struct tile_point {
    ints u, v; /* 2^24 is a repeat */
    ints projection;
    floats sharpness; /* 1 / the colours' footprint */
} tile_point;

KERNEL floats saturate(floats value)
{
    return clamp_floats(value, 0, 1);
}

/* The lit colours' alpha as a roughness, which is negative where there is water. */
KERNEL floats roughness_of(channels lit)
{
    return to_floats((ints)(lit.green_alpha >> 16) - TALUS_DRY_ALPHA) *
           (1.0F / (255 - TALUS_DRY_ALPHA));
}

KERNEL floats water_share(channels lit)
{
    return max_floats(roughness_of(lit) * (1 - 255.0F / TALUS_DRY_ALPHA), splat_float(0));
}

KERNEL floats layer_weight(float texel, floats sharpness)
{
    return saturate(texel * sharpness - 0.5F);
}

/* Ground with less rock is no cliff. */
#define LEAST_CLIFF_ROUGHNESS 0.58F

/* By the slopes across the cell that a point is in. `index` is that of its north-west height. */
KERNEL ints choose_projection(const talus_frame *frame, mip_level heights, ints index,
                              floats roughness)
{
    words north[2], south[2];
    gather_pairs(heights.texels, index, north);
    gather_pairs((const float *)heights.texels + heights.stride, index, south);
    const floats falling = from_bits(south[1]) - from_bits(north[0]);
    const floats rising = from_bits(north[1]) - from_bits(south[0]);
    const floats east = abs_floats(falling + rising) * frame->ground.slope_x;
    const floats down = abs_floats(falling - rising) * frame->ground.slope_y;
    const masks cliff =
        (roughness > LEAST_CLIFF_ROUGHNESS) & (max_floats(east, down) > 3.5F - 2.5F * roughness);
    return select_ints(cliff,
                       select_ints(east > down, splat_int(TALUS_ALONG_X), splat_int(TALUS_ALONG_Y)),
                       splat_int(TALUS_ALONG_Z));
}

/* For the listed vectors of pixels. Heights are read only for those that may show a cliff. */
KERNEL void choose_projections(tile_point *points, const talus_frame *frame,
                               const ground_pixels *pixels, const int *vectors, int count)
{
    const mip_level heights = height_level(frame, 0);
    ints indices[MAX_SPAN_VECTORS];
    floats roughness[MAX_SPAN_VECTORS];
    int rocky[MAX_SPAN_VECTORS], rocky_count = 0;
    for (int k = 0; k < count; k++) {
        points[k].projection = splat_int(TALUS_ALONG_Z);
        indices[k] = texel_index(&heights, pixels->at[vectors[k]], true);
        roughness[k] = roughness_of(pixels->colour[vectors[k]]);
        rocky[rocky_count] = k;
        rocky_count += any(roughness[k] > LEAST_CLIFF_ROUGHNESS);
    }
    for (int i = 0; i < rocky_count; i++) {
        const int k = rocky[i];
        points[k].projection = choose_projection(frame, heights, indices[k], roughness[k]);
    }
}

KERNEL ints within_repeat(floats repeats)
{
    return to_ints((repeats - to_floats(to_ints(repeats))) * 0x1p24F);
}

/* Fills in u and v, by the projection. */
KERNEL void place_in_tile(tile_point *point, const talus_frame *frame, floats depth,
                          directions view)
{
    const talus_ground_shading *const ground = &frame->ground;
    const floats repeats =
        min_floats(depth, splat_float(ground->far_depth)) * ground->repeats_per_unit;
    const floats x = view.x * repeats + ground->origin[0], y = view.y * repeats + ground->origin[1];
    const floats z = view.z * repeats + ground->origin[2];
    point->u = within_repeat(select_floats(point->projection == TALUS_ALONG_X, y, x));
    point->v = within_repeat(select_floats(point->projection == TALUS_ALONG_Z, y, z));
}

KERNEL ints lit_tile_index(const tile_point *point, ints tile, int layer)
{
    const int shift = 16 - 2 * layer;
    return (tile << 8 | (point->v >> shift & 255)) * TALUS_LIT_PITCH + (point->u >> shift & 255);
}

/* A texel and the next, which hold the four corners for the filter. */
KERNEL words lit_tile_corners(const talus_frame *frame, ints index)
{
    return gather_spaced(&frame->voxels->tiles, index, sizeof(talus_lit_texel));
}

/* From -1 to 1, times the layer's weight. */
KERNEL floats lit_tile_value(const talus_frame *frame, const tile_point *point, words corners,
                             int layer)
{
    _Static_assert(TALUS_MATERIAL_SIDE == 256, "u >> 8 is in 256ths of a texel");
    const ints sum =
        weigh_bytes(corners, point->v >> (10 - 2 * layer) & 63, point->u >> (8 - 2 * layer) & 255);
    return (to_floats(sum) * (0x1p-14F / 127.5F) - 128 / 127.5F) *
           layer_weight(frame->ground.texel / (float)(1 << 2 * layer), point->sharpness);
}

KERNEL floats coarse_noise(const talus_frame *frame, const tile_point *point)
{
    const ints tile = splat_int(TALUS_LIT_NOISE);
    return 0.4F * lit_tile_value(frame, point,
                                 lit_tile_corners(frame, lit_tile_index(point, tile, 0)), 0) +
           0.36F * lit_tile_value(frame, point,
                                  lit_tile_corners(frame, lit_tile_index(point, tile, 1)), 1);
}

KERNEL ints second_tile(const tile_point *point, channels lit)
{
    return select_ints((point->projection != TALUS_ALONG_Z) | (roughness_of(lit) > 0.7F),
                       TALUS_LIT_ROCK + point->projection, splat_int(TALUS_LIT_HEATH));
}

/* What the sum of the layers is multiplied by: most on rock, little on snow, and 0 on water. */
KERNEL floats shade_gain(channels lit)
{
    const floats roughness = roughness_of(lit);
    return max_floats(
        0.3F + roughness * select_floats(roughness > 0, splat_float(0.9F), splat_float(0.083F)),
        splat_float(0));
}

/* Scales the colours of the listed vectors by 1 + `shade`, and finds that. As in the march, the
 * addresses are found in one loop and fetched in the next, so that the cache misses overlap. */
KERNEL void add_coarse_layers(channels *colour, floats *shade, const talus_frame *frame,
                              const tile_point *points, const int *vectors, int count)
{
    ints indices[2 * MAX_SPAN_VECTORS];
    bool has_second[MAX_SPAN_VECTORS];
    int fetches = 0;
    for (int k = 0; k < count; k++) {
        indices[fetches++] = lit_tile_index(&points[k], TALUS_LIT_LAND + points[k].projection, 0);
        has_second[k] = any(points[k].sharpness * frame->ground.texel > 2);
        if (has_second[k])
            indices[fetches++] =
                lit_tile_index(&points[k], second_tile(&points[k], colour[vectors[k]]), 1);
    }
    words corners[2 * MAX_SPAN_VECTORS];
    for (int i = 0; i < fetches; i++)
        corners[i] = lit_tile_corners(frame, indices[i]);
    const words *next = corners;
    for (int k = 0; k < count; k++) {
        channels *const lit = &colour[vectors[k]];
        floats sum = lit_tile_value(frame, &points[k], *next++, 0);
        if (has_second[k])
            sum += lit_tile_value(frame, &points[k], *next++, 1);
        shade[k] = sum * shade_gain(*lit);
        const words factor = (words)to_ints(clamp_floats(128.5F + 128 * shade[k], 0, 255));
        *lit =
            (channels){scale_bytes(lit->red_blue, factor), scale_bytes(lit->green_alpha, factor)};
    }
}
