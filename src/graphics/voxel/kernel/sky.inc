/* The sky's colour in a direction, from the surface's stereographic image of it. */

/* The horizon comes down to that of curved ground, and the sky above it less and less. */
KERNEL directions sky_directions(const talus_frame *frame, const span_input *in, ints pixels)
{
    directions view = view_directions(in, pixels);
    if (frame->horizon_dip > 0)
        view.z += frame->horizon_dip * sqrt_floats(view.x * view.x + view.y * view.y) *
                  min_floats(1 - view.z / length_of(view), splat_float(1));
    return view;
}

/* In 256ths of a texel. */
typedef struct sky_points {
    floats x, y;
} sky_points;

/* A unit direction lies at (x, -y) / (1 + z) in radii from the image's centre. Unfiltered, the
 * point is moved by half a texel, so that it truncates to the nearest. */
KERNEL sky_points sky_points_of(const talus_image *sky, directions view, bool filter)
{
    const float radius = (float)sky->width * 128, last = (float)(sky->width - 1) * 256 - 1;
    const float centre = filter ? radius - 128 : radius;
    const floats scale = radius / (length_of(view) + view.z);
    return (sky_points){clamp_floats(centre + view.x * scale, 0, last),
                        clamp_floats(centre - view.y * scale, 0, last)};
}

KERNEL bilinear_taps sky_taps(const talus_image *sky, sky_points at)
{
    return taps_at(splat_int(0), splat_int(sky->width), to_ints(at.x), to_ints(at.y));
}

KERNEL words sky_colour(const talus_image *sky, bilinear_taps taps, bool filter)
{
    return filter ? pack_opaque(bilinear(sky->pixels, taps)) : gather(sky->pixels, taps.north_west);
}

/* Whether no pixel is wider than a texel. Texels are smallest at the horizon. */
KERNEL bool is_sky_magnified(const talus_frame *frame)
{
    return frame->pixel_size * (float)frame->sky->width <= 2;
}

KERNEL void sample_sky(words *colour, const talus_frame *frame, const span_input *in, int stride,
                       variant mode)
{
    const int count = vectors_at_stride(in, stride);
    bilinear_taps taps[MAX_SPAN_VECTORS];
    for (int i = 0; i < count; i++)
        taps[i] = sky_taps(
            frame->sky, sky_points_of(frame->sky, sky_directions(frame, in, pixels_of(i, stride)),
                                      mode.filter));
    for (int i = 0; i < count; i++)
        colour[i] = sky_colour(frame->sky, taps[i], mode.filter);
}

/* Starts fetching the texels of a later scanline, at pixels that change from one to the next. */
KERNEL void prefetch_sky(const talus_image *sky, const span_input *in, const talus_fan *fan,
                         int scanline)
{
    enum { AHEAD = 12 };
    const int spacing = in->vector_count;
    directions view =
        view_directions(in, lane_numbers() * spacing + (scanline * 3 & 7) * spacing / 8);
    view.x += AHEAD * (float)fan->per_scanline.x;
    view.y += AHEAD * (float)fan->per_scanline.y;
    view.z += AHEAD * (float)fan->per_scanline.z;
    int32_t texels[LANES];
    store(texels, (words)sky_taps(sky, sky_points_of(sky, view, false)).north_west);
    for (int lane = 0; lane < LANES; lane++)
        __builtin_prefetch(sky->pixels + texels[lane], 0, 2);
}

// NOLINTBEGIN(clang-analyzer-core.*): it does not see that these loops cover the same vectors

/* The background of a whole span. Below the horizon it is the fog's colour. */
KERNEL void shade_background(words *colour, const talus_frame *frame, const span_input *in,
                             variant mode)
{
    const words fog = (words)splat_int((int32_t)frame->fog_colour);
    /* A view direction's z is constant along a row, and linear along a column. */
    const int length = in->span.end - in->span.first;
    const float highest_z =
        talus_maxf(0, (float)length * in->view_per_pixel[2]) + in->first_view[2];
    const bool dips = frame->horizon_dip > 0 && in->first_view[2] <= 0;
    if (!frame->sky || (highest_z <= 0 && !dips)) {
        for (int i = 0; i < in->vector_count; i++)
            colour[i] = fog;
        return;
    }
    if (is_sky_magnified(frame)) {
        words even[MAX_SPAN_VECTORS / 2];
        sample_sky(even, frame, in, 2, mode);
        const int count = vectors_at_stride(in, 2);
        for (ptrdiff_t i = 0; i < count; i++)
            fill_odd_colours(colour + 2 * i, even[i], even[i + (i + 1 < count)]);
    } else {
        sample_sky(colour, frame, in, 1, mode);
    }
    for (int i = 0; i < in->vector_count && (in->view_per_pixel[2] != 0 || dips); i++)
        colour[i] = select_words(sky_directions(frame, in, pixels_of(i, 1)).z > 0, colour[i], fog);
}

/* Fills the pixels that have no colour yet, or the `whole_span`. */
KERNEL void shade_sky(span_output *out, const talus_frame *frame, const span_input *in,
                      bool whole_span, variant mode)
{
    words background[MAX_SPAN_VECTORS];
    shade_background(whole_span ? out->colours : background, frame, in, mode);
    for (int i = 0; i < in->vector_count; i++) {
        if (mode.depths)
            out->depths[i] = whole_span ? splat_float(INFINITY)
                                        : select_floats(out->colours[i] == 0, splat_float(INFINITY),
                                                        out->depths[i]);
        if (!whole_span)
            out->colours[i] = select_words(out->colours[i] == 0, background[i], out->colours[i]);
    }
}

// NOLINTEND(clang-analyzer-core.*)
