/* From a sector's column buffer to its pixels, one span at a time. Here each lane has a pixel.
 *
 * Rays converge on the vanishing point, so a pixel generally lies between two. Unfiltered, it
 * copies the hit of the ray that passes nearest. Filtered, it takes only its depth from the rays,
 * and is textured at that depth along its own view direction, as in deferred shading. So colours
 * are filtered once. */

/* Returns whether any pixel is left to the sky. */
KERNEL bool shade_unfiltered(span_output *out, const span_input *in, variant mode)
{
    masks sky = splat_int(0);
    int i = 0;
    /* Usually a vector's rays are close together, and only the last needs its rays clamped. */
    if (in->span.rays_per_pixel < 2 << 16) {
        const int32_t per_vector = LANES * in->span.rays_per_pixel;
        const ints per_lane = lane_numbers() * in->span.rays_per_pixel;
        int32_t first = in->span.first_ray + 0x8000;
        ints fraction = splat_int(first & 0xffff);
        for (; i < in->vector_count - 1; i++) {
            const ints ahead = (fraction + per_lane) >> 16;
            out->colours[i] = gather_near(in->hits[TALUS_HIT_COLOUR] + (first >> 16), ahead);
            sky |= out->colours[i] == 0;
            if (mode.depths)
                out->depths[i] =
                    from_bits(gather_near(in->hits[TALUS_HIT_DEPTH] + (first >> 16), ahead));
            first += per_vector;
            fraction = (fraction + per_vector) & 0xffff;
        }
    }
    for (; i < in->vector_count; i++) {
        const ints ray = nearest_rays(in, pixels_of(i, 1));
        out->colours[i] = gather_ascending(in->hits[TALUS_HIT_COLOUR], ray, 1);
        sky |= out->colours[i] == 0;
        if (mode.depths)
            out->depths[i] = from_bits(gather_ascending(in->hits[TALUS_HIT_DEPTH], ray, 1));
    }
    return any(sky);
}

/* Interpolates between the rays on either side if they agree within 1 / 32. If not, a silhouette
 * lies between them, and the pixel takes the value of the ray that is closer to it. */
KERNEL floats inverse_depth_at(const span_input *in, ints coordinate, int stride)
{
    const uint32_t *const hits = in->hits[TALUS_HIT_INVERSE_DEPTH];
    const floats weight = to_floats(coordinate & 0xffff) * (1.0F / 0x10000);
    const floats left = from_bits(gather_ascending(hits, coordinate >> 16, stride));
    const floats right = from_bits(gather_ascending(hits + 1, coordinate >> 16, stride));
    return select_floats(abs_floats(left - right) * 32 < left, mix_floats(left, right, weight),
                         select_floats(weight < 0.5F, left, right));
}

/* The width of ground to filter over. Across the ray, a pixel covers depth * pixel_size. Along it,
 * the depth changes by |gradient| * depth^2 per scanline, so it covers |gradient| * depth *
 * distance. Half of that keeps slanting ground sharp, and does not yet shimmer. */
KERNEL floats footprint(const talus_frame *frame, floats depth, floats distance, floats gradient)
{
    return depth *
           max_floats(abs_floats(gradient) * distance * 0.5F, splat_float(frame->pixel_size));
}

/* INFINITY for the sky. */
KERNEL void find_depths(floats *depths, const span_input *in, int stride)
{
    for (int i = 0; i < vectors_at_stride(in, stride); i++) {
        const floats inverse_depth =
            inverse_depth_at(in, ray_coordinates(in, pixels_of(i, stride)), stride);
        /* The minimum turns a NaN into sky. */
        depths[i] = min_floats(1 / abs_floats(inverse_depth), splat_float(INFINITY));
    }
}

/* Fills in the ground, with its lit colours, for the vectors from `first` up to `end`. As in the
 * march, each stage is a short loop. */
KERNEL void find_ground(ground_pixels *ground, const talus_frame *frame, const span_input *in,
                        const floats *depths, int first, int end, int stride, variant mode)
{
    const int count = ground->count = end - first;
    floats distance[MAX_SPAN_VECTORS]; /* in a straight line from the eye */
    for (int i = 0; i < count; i++) {
        const directions view = view_directions(in, pixels_of(first + i, stride));
        const floats depth = ground->depth[i] = depths[first + i];
        distance[i] = depth * length_of(view);
        const map_points in_world =
            offset_from_eye(frame, view.x * frame->x.subcells_per_unit * depth,
                            view.y * frame->y.subcells_per_unit * depth);
        ground->at[i] = world_to_terrain(frame, in_world, mode.remapped);
    }
    for (int i = 0; i < count; i++) {
        const ints ray = nearest_rays(in, pixels_of(first + i, stride));
        const floats gradient =
            from_bits(gather_ascending(in->hits[TALUS_HIT_GRADIENT], ray, stride));
        ground->lod[i] =
            colour_lod(frame, footprint(frame, depths[first + i], distance[i], gradient));
        ground->fog[i] = to_ints(fog_weight(frame, distance[i]));
    }
    trilinear_colours(ground->colour, frame, ground->at, ground->lod, count);
}

/* From the ground at a stride of 2 to that at every pixel. Across a silhouette or a seam, an odd
 * pixel's position is neither neighbour's, which is good enough to read the maps at. */
KERNEL void fill_odd_ground(ground_pixels *all, const ground_pixels *even)
{
    for (int i = 0; i < even->count; i++) {
        const int next = i + (i + 1 < even->count), a = 2 * i, b = a + 1;
        fill_odd_numbers(&all->at[a].x, &all->at[b].x, even->at[i].x, even->at[next].x);
        fill_odd_numbers(&all->at[a].y, &all->at[b].y, even->at[i].y, even->at[next].y);
        fill_odd_numbers(&all->lod[a], &all->lod[b], even->lod[i], even->lod[next]);
        fill_odd_numbers(&all->fog[a], &all->fog[b], even->fog[i], even->fog[next]);
        /* The mean of two floats' bits lies between the floats. */
        ints depths[2];
        fill_odd_numbers(&depths[0], &depths[1], (ints)(bits_of(even->depth[i]) >> 1),
                         (ints)(bits_of(even->depth[next]) >> 1));
        all->depth[a] = from_bits((words)depths[0] << 1);
        all->depth[b] = from_bits((words)depths[1] << 1);
        words colours[2];
        fill_odd_colours(colours, pack(even->colour[i]), pack(even->colour[next]));
        all->colour[a] = unpack(colours[0]);
        all->colour[b] = unpack(colours[1]);
    }
}

/* Adds the detail to the lit colours, and then the fog. The ground's first vector is number `first`
 * of the span. */
KERNEL void finish_ground(words *colours, ground_pixels *ground, const talus_frame *frame,
                          const span_input *in, int first, int stride)
{
    if (frame->ground.detailed)
        add_detail(ground, frame, in, first, stride);
    for (int i = 0; i < ground->count; i++)
        colours[first + i] = add_fog(frame, ground->colour[i], ground->fog[i]);
}

/* How near the ground is that the rays see on this scanline. */
typedef struct span_range {
    bool magnified; /* they all see some, and the texels read there are 2 pixels wide or more */
    bool near;      /* one sees some that may show a fine layer */
} span_range;

KERNEL span_range range_of(const talus_frame *frame, const span_input *in)
{
    const float least_inverse_depth = 2 * frame->pixel_size * frame->colour_texels_per_unit;
    masks too_far = splat_int(0), near = splat_int(0);
    for (int ray = 0; ray < TALUS_SECTOR_RAYS; ray += LANES) {
        const floats inverse_depth = from_bits(load(in->hits[TALUS_HIT_INVERSE_DEPTH] + ray));
        /* Slanting ground is read from a coarser level: see `footprint`. */
        const floats gradient = abs_floats(from_bits(load(in->hits[TALUS_HIT_GRADIENT] + ray)));
        const masks slants = gradient > 4 * frame->pixel_size * inverse_depth;
        too_far |= ((inverse_depth > least_inverse_depth) | (slants & (inverse_depth > 0))) == 0;
        near |= inverse_depth * frame->ground.near_depth > 1;
    }
    return (span_range){!any(too_far), frame->ground.detailed && any(near)};
}

/* Works at a stride of 2, except for the fine layers. */
KERNEL void shade_magnified(span_output *out, const talus_frame *frame, const span_input *in,
                            bool near, variant mode)
{
    floats depths[MAX_SPAN_VECTORS / 2];
    ground_pixels even;
    find_depths(depths, in, 2);
    find_ground(&even, frame, in, depths, 0, vectors_at_stride(in, 2), 2, mode);
    if (near) {
        ground_pixels all;
        fill_odd_ground(&all, &even);
        all.count = in->vector_count;
        finish_ground(out->colours, &all, frame, in, 0, 1);
        return;
    }
    words colours[MAX_SPAN_VECTORS / 2];
    finish_ground(colours, &even, frame, in, 0, 2);
    for (ptrdiff_t i = 0; i < even.count; i++)
        fill_odd_colours(&out->colours[2 * i], colours[i], colours[i + (i + 1 < even.count)]);
}

/* Returns whether any pixel is left to the sky. */
KERNEL bool shade_filtered(span_output *out, const talus_frame *frame, const span_input *in,
                           variant mode)
{
    const span_range range = mode.water ? (span_range){0} : range_of(frame, in);
    if (mode.depths || !range.magnified)
        find_depths(out->depths, in, 1);
    if (range.magnified) {
        shade_magnified(out, frame, in, range.near, mode);
        return false;
    }
    int first = 0, end = in->vector_count; /* leaves out the vectors at either end that are sky */
    while (first < end && !any(out->depths[first] < INFINITY))
        first++;
    while (first < end && !any(out->depths[end - 1] < INFINITY))
        end--;
    ground_pixels ground;
    find_ground(&ground, frame, in, out->depths, first, end, 1, mode);
    finish_ground(out->colours, &ground, frame, in, first, 1);
    masks sky = splat_int(0);
    for (int i = 0; i < in->vector_count; i++) {
        const masks is_sky = out->depths[i] == INFINITY;
        const words none = (words)splat_int(0);
        out->colours[i] =
            i < first || i >= end ? none : select_words(is_sky, none, out->colours[i]);
        sky |= is_sky;
    }
    return any(sky);
}
