/* Kernel: from a bundle's sheet to the pixels between its rays. */
#ifndef TALUS_GRAPHICS_VOXEL_PAINT_H
#define TALUS_GRAPHICS_VOXEL_PAINT_H

#include "graphics/voxel/sheet.h"
#include "graphics/voxel/sky.h"
#include "math/vector.h"

enum {
    MOST_VECTORS = (2 * TALUS_BUNDLE_RAYS + 8) / LANES, /* in a span, with half columns */
    ROWS_AHEAD = 4,                                     /* that memory is asked for */
    PIXELS_A_CACHE_LINE = 16
};

/* One line of a bundle. As in the march, each stage is a short loop over all of it. */
typedef struct stroke {
    talus_span span;
    int count; /* of vectors */
    const uint32_t *sheet[TALUS_WORDS];
    float look[3], per_pixel[3]; /* of the span's first pixel, and from there on */
} stroke;

typedef struct pixels {
    words colours[MOST_VECTORS]; /* 0 where the sky is still to come */
    floats depths[MOST_VECTORS];
} pixels;

KERNEL floats pixel_numbers(int vector)
{
    return to_floats(vector * LANES + lane_numbers());
}

KERNEL directions look_along(const stroke *line, floats pixel)
{
    return (directions){line->look[0] + pixel * line->per_pixel[0],
                        line->look[1] + pixel * line->per_pixel[1],
                        line->look[2] + pixel * line->per_pixel[2]};
}

/* With 16 bits of fraction. */
KERNEL ints ray_through(const stroke *line, int vector)
{
    return min_ints(line->span.first_ray +
                        (vector * LANES + lane_numbers()) * line->span.rays_a_pixel,
                    same_ints(((TALUS_BUNDLE_RAYS - 1) << 16) - 1));
}

/* Each pixel takes what the nearest ray saw. Returns whether any is left to the sky. */
KERNEL bool paint_blocks(pixels *made, const stroke *line, variant kind)
{
    masks sky = same_ints(0);
    for (int i = 0; i < line->count; i++) {
        const ints ray = (ray_through(line, i) + 0x8000) >> 16;
        made->colours[i] = gather_nearby(line->sheet[TALUS_COLOUR], ray);
        sky |= made->colours[i] == 0;
        if (kind.depth)
            made->depths[i] = from_bits(gather_nearby(line->sheet[TALUS_DEPTH], ray));
    }
    return any(sky);
}

/* Between two rays that see the same slope it is a blend, and at a ridge the nearer ray's. */
KERNEL floats nearness_between(const stroke *line, ints ray)
{
    const floats share = to_floats(ray & 0xffff) * (1.0F / 0x10000);
    const floats left = from_bits(gather_nearby(line->sheet[TALUS_NEARNESS], ray >> 16));
    const floats right = from_bits(gather_nearby(line->sheet[TALUS_NEARNESS] + 1, ray >> 16));
    return choose_floats(absolute(left - right) * 32 < left, mix_floats(left, right, share),
                         choose_floats(share < 0.5F, left, right));
}

/* Each pixel takes its depth from the rays on either side, and its colour from the ground at that
 * depth along its own line of sight. So the texture is never resampled.
 * Returns whether any is left to the sky. */
KERNEL bool paint_smoothly(pixels *made, const talus_frame *frame, const stroke *line, variant kind)
{
    int ground[MOST_VECTORS], count = 0;
    masks sky = same_ints(0);
    for (int i = 0; i < line->count; i++) {
        const floats nearness = nearness_between(line, ray_through(line, i));
        made->depths[i] = min_floats(1 / absolute(nearness), same_floats(INFINITY)); /* not NaN */
        made->colours[i] = (words)same_ints(0);
        sky |= made->depths[i] == INFINITY;
        ground[count] = i;
        count += any(made->depths[i] < INFINITY);
    }
    places at[MOST_VECTORS];
    ints level[MOST_VECTORS];
    floats distance[MOST_VECTORS];
    for (int i = 0; i < count; i++) {
        const directions look = look_along(line, pixel_numbers(ground[i]));
        const floats depth = made->depths[ground[i]];
        const ints ray = (ray_through(line, ground[i]) + 0x8000) >> 16;
        const floats slope = from_bits(gather_nearby(line->sheet[TALUS_SLOPE], ray));
        distance[i] = depth * length_of(look);
        /* A pixel covers more of slanting ground along the ray than across it. Half of that length
         * keeps it sharp and does not yet shimmer. */
        level[i] = level_under(frame, depth * max_floats(absolute(slope) * distance[i] * 0.5F,
                                                         same_floats(frame->pixel)));
        at[i] = on_terrain(frame,
                           in_world(frame, look.x * depth * frame->x.places_a_unit,
                                    look.y * depth * frame->y.places_a_unit),
                           kind.laid_out);
    }
    channels colour[MOST_VECTORS];
    for (int i = 0; i < count; i++)
        colour[i] = lit_colour(frame, at[i], clamp_level(level[i]));
    const int grain_gap = (int)(frame->grain_level_gap * 256);
    for (int i = 0; i < count && !frame->voxels->look.no_texturing; i++)
        colour[i] =
            add_grain(&frame->voxels->grain, colour[i], at[i], clamp_level(level[i] + grain_gap));
    for (int i = 0; i < count; i++)
        made->colours[ground[i]] =
            choose(made->depths[ground[i]] < INFINITY,
                   add_haze(frame, colour[i], to_ints(haziness(frame, distance[i]))),
                   made->colours[ground[i]]);
    return any(sky);
}

/* Fills the pixels that have no colour, or all of them if the line is `bare`. */
KERNEL void paint_sky(pixels *made, const talus_frame *frame, const stroke *line, bool bare,
                      variant kind)
{
    const words haze = (words)same_ints((int32_t)frame->haze);
    /* The horizon is level, so it does not cross a row, and crosses a column once at most. */
    const float last = (float)(line->span.end - line->span.first);
    const bool upward = frame->sky && talus_maxf(0, last * line->per_pixel[2]) + line->look[2] > 0;
    places at[MOST_VECTORS];
    for (int i = 0; i < line->count && upward; i++)
        at[i] = sky_place(frame->sky, look_along(line, pixel_numbers(i)));
    for (int i = 0; i < line->count; i++) {
        words colour = upward ? sky_colour(frame->sky, at[i], kind.filter) : haze;
        if (line->per_pixel[2] != 0)
            colour = choose(look_along(line, pixel_numbers(i)).z > 0, colour, haze);
        if (kind.depth)
            made->depths[i] =
                bare ? same_floats(INFINITY)
                     : choose_floats(made->colours[i] == 0, same_floats(INFINITY), made->depths[i]);
        made->colours[i] = bare ? colour : choose(made->colours[i] == 0, colour, made->colours[i]);
    }
}

/* Copies a line's pixels into the picture, and asks the memory for those of a later line. */
KERNEL void put(void *picture, const talus_fan *fan, int line, talus_span span, const void *values)
{
    const uint32_t *const from = values;
    uint32_t *const to =
        (uint32_t *)picture + fan->origin + line * fan->line_pitch + span.first * fan->pixel_pitch;
    const int count = span.end - span.first;
    if (fan->sideways || count < LANES) {
        for (int i = 0; i < count; i++)
            memcpy(to + i * fan->pixel_pitch, from + i, sizeof *to);
    } else {
        for (int i = 0; i < count - LANES; i += LANES)
            store(to + i, load(from + i));
        store(to + count - LANES, load(from + count - LANES));
    }
    const int ahead = fan->sideways ? 2 * PIXELS_A_CACHE_LINE : ROWS_AHEAD;
    const int first = fan->sideways ? line % PIXELS_A_CACHE_LINE : 0;
    for (int i = first; i < count && line + ahead < fan->end_line; i += PIXELS_A_CACHE_LINE)
        __builtin_prefetch(to + ahead * fan->line_pitch + i * fan->pixel_pitch, 1);
}

KERNEL void paint_lines(const talus_cast *cast, int sky_line, variant kind)
{
    const talus_frame frame = *cast->frame; /* copies, which no pixel can alias */
    const talus_fan fan = *cast->fan;
    for (int number = cast->bundle.first_line; number < cast->bundle.end_line; number++) {
        const talus_span span = talus_bundle_span(&fan, cast->bundle.number, number);
        const int count = span.end - span.first;
        if (count <= 0)
            continue;
        const talus_vec3 look = talus_vec3_along(talus_vec3_along(fan.corner, fan.per_line, number),
                                                 fan.per_pixel, span.first);
        const stroke line = {
            span,
            (count + LANES - 1) / LANES,
            {cast->scratch.sheet[0] + (ptrdiff_t)number * TALUS_SHEET_PITCH,
             cast->scratch.sheet[1] + (ptrdiff_t)number * TALUS_SHEET_PITCH},
            {(float)look.x, (float)look.y, (float)look.z},
            {(float)fan.per_pixel.x, (float)fan.per_pixel.y, (float)fan.per_pixel.z}};
        pixels made;
        if (number >= sky_line)
            paint_sky(&made, &frame, &line, true, kind);
        else if (kind.filter ? paint_smoothly(&made, &frame, &line, kind)
                             : paint_blocks(&made, &line, kind))
            paint_sky(&made, &frame, &line, false, kind);
        put(frame.colours, &fan, number, span, made.colours);
        if (kind.depth)
            put(frame.depths, &fan, number, span, made.depths);
    }
}

KERNEL void draw_variant(const talus_cast *cast, variant kind)
{
    paint_lines(cast, fill_sheet(cast, kind), kind);
}

KERNEL_APART void draw_smooth(const talus_cast *cast)
{
    draw_variant(cast, (variant){true, cast->frame->depths != NULL, is_laid_out(cast->frame)});
}

/* This one does so little for each step that even well-predicted branches would show. */
KERNEL_APART void draw_blocky_colours(const talus_cast *cast)
{
    draw_variant(cast, (variant){0});
}

KERNEL_APART void draw_blocky(const talus_cast *cast)
{
    draw_variant(cast, (variant){false, cast->frame->depths != NULL, is_laid_out(cast->frame)});
}

static inline void draw_bundle(const talus_cast *cast)
{
    if (!cast->frame->settings.no_filter)
        draw_smooth(cast);
    else if (cast->frame->depths || cast->frame->settings.wrap || cast->frame->settings.tilemap)
        draw_blocky(cast);
    else
        draw_blocky_colours(cast);
}

#endif
