/* From a sector's column buffer to its pixels, one span at a time. Here each lane has a pixel.
 *
 * Rays converge on the vanishing point, so a pixel generally lies between two. Unfiltered, it
 * copies the hit of the ray that passes nearest. Filtered, it takes only its depth from the rays,
 * and is textured at that depth along its own view direction, as in deferred shading. So colours
 * are filtered once.
 *
 * Invariant: every pixel of the span is written, with ground or else with sky. */

enum {
    MAX_SPAN_VECTORS =
        (2 * TALUS_SECTOR_RAYS + 8) / LANES, /* half columns have the longest spans */
    PREFETCH_ROWS_AHEAD = 4,
    PIXELS_PER_CACHE_LINE = 16
};

typedef struct span_input {
    talus_span span;
    int vector_count;                      /* of LANES pixels; the last may pass the span's end */
    const uint32_t *hits[TALUS_HIT_WORDS]; /* this scanline's row of the column buffer */
    float first_view[3],
        view_per_pixel[3]; /* pixel i looks along first_view + i * view_per_pixel */
} span_input;

typedef struct span_output {
    words colours[MAX_SPAN_VECTORS]; /* 0 where the sky is still to be drawn */
    floats depths[MAX_SPAN_VECTORS];
} span_output;

KERNEL directions view_directions(const span_input *in, int vector)
{
    const floats pixel = to_floats(vector * LANES + lane_numbers());
    return (directions){in->first_view[0] + pixel * in->view_per_pixel[0],
                        in->first_view[1] + pixel * in->view_per_pixel[1],
                        in->first_view[2] + pixel * in->view_per_pixel[2]};
}

/* Where pixels lie among the sector's rays, in 16.16 fixed point. */
KERNEL ints ray_coordinates(const span_input *in, int vector)
{
    return min_ints(in->span.first_ray +
                        (vector * LANES + lane_numbers()) * in->span.rays_per_pixel,
                    splat_int(((TALUS_SECTOR_RAYS - 1) << 16) - 1));
}

KERNEL ints nearest_rays(const span_input *in, int vector)
{
    return (ray_coordinates(in, vector) + 0x8000) >> 16;
}

/* Returns whether any pixel is left to the sky. */
KERNEL bool shade_unfiltered(span_output *out, const span_input *in, variant mode)
{
    masks sky = splat_int(0);
    for (int i = 0; i < in->vector_count; i++) {
        const ints ray = nearest_rays(in, i);
        out->colours[i] = gather_ascending(in->hits[TALUS_HIT_COLOUR], ray);
        sky |= out->colours[i] == 0;
        if (mode.depths)
            out->depths[i] = from_bits(gather_ascending(in->hits[TALUS_HIT_DEPTH], ray));
    }
    return any(sky);
}

/* Interpolates between the rays on either side if they agree within 1 / 32. If not, a silhouette
 * lies between them, and the pixel takes the value of the ray that is closer to it. */
KERNEL floats inverse_depth_at(const span_input *in, ints coordinate)
{
    const uint32_t *const hits = in->hits[TALUS_HIT_INVERSE_DEPTH];
    const floats weight = to_floats(coordinate & 0xffff) * (1.0F / 0x10000);
    const floats left = from_bits(gather_ascending(hits, coordinate >> 16));
    const floats right = from_bits(gather_ascending(hits + 1, coordinate >> 16));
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

/* As in the march, each stage is a short loop. Returns whether any pixel is left to the sky. */
KERNEL bool shade_filtered(span_output *out, const talus_frame *frame, const span_input *in,
                           variant mode)
{
    int with_ground[MAX_SPAN_VECTORS], count = 0; /* the vectors that the later stages work on */
    masks sky = splat_int(0);
    for (int i = 0; i < in->vector_count; i++) {
        const floats inverse_depth = inverse_depth_at(in, ray_coordinates(in, i));
        /* The minimum turns a NaN into sky. */
        out->depths[i] = min_floats(1 / abs_floats(inverse_depth), splat_float(INFINITY));
        out->colours[i] = (words)splat_int(0);
        sky |= out->depths[i] == INFINITY;
        with_ground[count] = i;
        count += any(out->depths[i] < INFINITY);
    }
    map_points at[MAX_SPAN_VECTORS];
    ints lod[MAX_SPAN_VECTORS];
    floats distance[MAX_SPAN_VECTORS]; /* in a straight line from the eye */
    for (int i = 0; i < count; i++) {
        const directions view = view_directions(in, with_ground[i]);
        const floats depth = out->depths[with_ground[i]];
        const floats gradient = from_bits(
            gather_ascending(in->hits[TALUS_HIT_GRADIENT], nearest_rays(in, with_ground[i])));
        distance[i] = depth * length_of(view);
        lod[i] = colour_lod(frame, footprint(frame, depth, distance[i], gradient));
        const map_points in_world =
            offset_from_eye(frame, view.x * depth * frame->x.subcells_per_unit,
                            view.y * depth * frame->y.subcells_per_unit);
        at[i] = world_to_terrain(frame, in_world, mode.remapped);
    }
    channels colour[MAX_SPAN_VECTORS];
    for (int i = 0; i < count; i++)
        colour[i] = trilinear_colour(frame, at[i], clamp_lod(lod[i]));
    const int detail_bias = (int)(frame->detail_level_bias * 256);
    const bool plain = talus_surface_is_plain(frame->voxels->surface);
    for (int i = 0; i < count && !frame->voxels->look.no_texturing && (mode.water || !plain); i++)
        colour[i] = mode.water ? shade_with_water(frame, colour[i], at[i], lod[i],
                                                  clamp_lod(lod[i] + detail_bias),
                                                  view_directions(in, with_ground[i]))
                               : add_detail(&frame->voxels->detail, colour[i], at[i],
                                            clamp_lod(lod[i] + detail_bias));
    for (int i = 0; i < count; i++)
        out->colours[with_ground[i]] =
            select_words(out->depths[with_ground[i]] < INFINITY,
                         add_fog(frame, colour[i], to_ints(fog_weight(frame, distance[i]))),
                         out->colours[with_ground[i]]);
    return any(sky);
}

/* Fills the pixels that have no colour yet, or the `whole_span`. Below the horizon the background
 * is the fog's colour. */
KERNEL void shade_sky(span_output *out, const talus_frame *frame, const span_input *in,
                      bool whole_span, variant mode)
{
    const words fog = (words)splat_int((int32_t)frame->fog_colour);
    /* A view direction's z is constant along a row, and linear along a column. */
    const float length = (float)(in->span.end - in->span.first);
    const float highest_z = talus_maxf(0, length * in->view_per_pixel[2]) + in->first_view[2];
    const bool shows_sky = frame->sky && highest_z > 0;
    sky_points at[MAX_SPAN_VECTORS];
    for (int i = 0; i < in->vector_count && shows_sky; i++)
        at[i] = project_to_sky(frame->sky, view_directions(in, i));
    for (int i = 0; i < in->vector_count; i++) {
        words colour = shows_sky ? sky_colour(frame->sky, at[i], mode.filter) : fog;
        if (in->view_per_pixel[2] != 0)
            colour = select_words(view_directions(in, i).z > 0, colour, fog);
        if (mode.depths)
            out->depths[i] = whole_span ? splat_float(INFINITY)
                                        : select_floats(out->colours[i] == 0, splat_float(INFINITY),
                                                        out->depths[i]);
        out->colours[i] =
            whole_span ? colour : select_words(out->colours[i] == 0, colour, out->colours[i]);
    }
}

/* Copies a span's colours or depths into their image, and prefetches a later scanline's. */
KERNEL void write_span(void *image, const talus_fan *fan, int scanline, talus_span span,
                       const void *values)
{
    const uint32_t *const from = values;
    uint32_t *const to = (uint32_t *)image + fan->origin + scanline * fan->scanline_stride +
                         span.first * fan->pixel_stride;
    const int count = span.end - span.first;
    if (fan->sideways || count < LANES) {
        for (int i = 0; i < count; i++)
            memcpy(to + i * fan->pixel_stride, from + i, sizeof *to);
    } else {
        for (int i = 0; i < count - LANES; i += LANES)
            store(to + i, load(from + i));
        store(to + count - LANES, load(from + count - LANES));
    }
    /* Sideways, 16 scanlines share their cache lines, so each prefetches for every 16th pixel. */
    const int ahead = fan->sideways ? 2 * PIXELS_PER_CACHE_LINE : PREFETCH_ROWS_AHEAD;
    const int first = fan->sideways ? scanline % PIXELS_PER_CACHE_LINE : 0;
    for (int i = first; i < count && scanline + ahead < fan->end_scanline;
         i += PIXELS_PER_CACHE_LINE)
        __builtin_prefetch(to + ahead * fan->scanline_stride + i * fan->pixel_stride, 1);
}

KERNEL void shade_sector(const talus_sector_job *job, int first_sky_scanline, variant mode)
{
    const talus_frame frame = *job->frame; /* copies, which the stores cannot alias */
    const talus_fan fan = *job->fan;
    const talus_sector *const sector = &job->sector;
    for (int scanline = sector->first_scanline; scanline < sector->end_scanline; scanline++) {
        const talus_span span = talus_sector_span(&fan, sector->number, scanline);
        const int count = span.end - span.first;
        if (count <= 0)
            continue;
        const talus_vec3 view = talus_vec3_along(
            talus_vec3_along(fan.corner, fan.per_scanline, scanline), fan.per_pixel, span.first);
        const span_input in = {.span = span,
                               .vector_count = (count + LANES - 1) / LANES,
                               .hits = {column_buffer_row(job->scratch, 0, scanline),
                                        column_buffer_row(job->scratch, 1, scanline)},
                               .first_view = {(float)view.x, (float)view.y, (float)view.z},
                               .view_per_pixel = {(float)fan.per_pixel.x, (float)fan.per_pixel.y,
                                                  (float)fan.per_pixel.z}};
        span_output out;
        if (scanline >= first_sky_scanline)
            shade_sky(&out, &frame, &in, true, mode);
        else if (mode.filter ? shade_filtered(&out, &frame, &in, mode)
                             : shade_unfiltered(&out, &in, mode))
            shade_sky(&out, &frame, &in, false, mode);
        write_span(frame.colours, &fan, scanline, span, out.colours);
        if (mode.depths)
            write_span(frame.depths, &fan, scanline, span, out.depths);
    }
}
