/* A span, which is a sector's pixels on one scanline, as vectors with a pixel in each lane.
 *
 * What changes slowly from pixel to pixel is computed at a *stride* of 2: only for the even pixels.
 * Each odd pixel then takes the mean of its two neighbours. */

enum {
    MAX_SPAN_VECTORS =
        (2 * TALUS_SECTOR_RAYS + 16) / LANES /* half columns have the longest spans */
};

typedef struct span_input {
    talus_span span;
    int vector_count; /* they pass the span's end, so that its odd pixels have two neighbours */
    const uint32_t *hits[TALUS_HIT_WORDS]; /* this scanline's row of the column buffer */
    /* Pixel i looks along first_view + i * view_per_pixel. */
    float first_view[3], view_per_pixel[3];
} span_input;

typedef struct span_output {
    words colours[MAX_SPAN_VECTORS]; /* 0 where the sky is still to be drawn */
    floats depths[MAX_SPAN_VECTORS];
} span_output;

/* Pixels' view directions in the world, scaled to a depth of 1. */
typedef struct directions {
    floats x, y, z;
} directions;

KERNEL int vectors_at_stride(const span_input *in, int stride)
{
    return (in->vector_count + stride - 1) / stride;
}

/* Counted from the span's first. */
KERNEL ints pixels_of(int vector, int stride)
{
    return (vector * LANES + lane_numbers()) * stride;
}

KERNEL directions view_directions(const span_input *in, ints pixels)
{
    const floats pixel = to_floats(pixels);
    return (directions){in->first_view[0] + pixel * in->view_per_pixel[0],
                        in->first_view[1] + pixel * in->view_per_pixel[1],
                        in->first_view[2] + pixel * in->view_per_pixel[2]};
}

KERNEL floats length_of(directions view)
{
    return sqrt_floats(view.x * view.x + view.y * view.y + view.z * view.z);
}

/* Where pixels lie among the sector's rays, in 16.16 fixed point. */
KERNEL ints ray_coordinates(const span_input *in, ints pixels)
{
    return min_ints(in->span.first_ray + pixels * in->span.rays_per_pixel,
                    splat_int(((TALUS_SECTOR_RAYS - 1) << 16) - 1));
}

KERNEL ints nearest_rays(const span_input *in, ints pixels)
{
    return (ray_coordinates(in, pixels) + 0x8000) >> 16;
}

/* Two vectors of pixels' colours from one of even pixels, and the vector that follows it. */
KERNEL void fill_odd_colours(words both[2], words even, words following)
{
    interleave(both, even, average_bytes(even, next_lanes(even, following)));
}

/* Likewise for numbers below 2^30. */
KERNEL void fill_odd_numbers(ints *first, ints *second, ints even, ints following)
{
    words both[2];
    const ints next = (ints)next_lanes((words)even, (words)following);
    interleave(both, (words)even, (words)((even + next) >> 1));
    *first = (ints)both[0];
    *second = (ints)both[1];
}
