/* Kernel: from a bundle's sheet to the pixels between its rays. */
#ifndef TALUS_GRAPHICS_VOXEL_PAINT_H
#define TALUS_GRAPHICS_VOXEL_PAINT_H

#include "talus/graphics/voxel/march.h"
#include "talus/math/vector.h"

/* One line of a bundle. */
typedef struct stroke {
    talus_span span;
    const uint32_t *sheet[TALUS_WORDS];
    float look[3], per_pixel[3]; /* of the span's first pixel, and from there on */
} stroke;

typedef struct pixels {
    words colour;
    floats depth;
} pixels;

KERNEL directions look_along(const stroke *line, floats pixel)
{
    return (directions){line->look[0] + pixel * line->per_pixel[0],
                        line->look[1] + pixel * line->per_pixel[1],
                        line->look[2] + pixel * line->per_pixel[2]};
}

KERNEL floats ray_through(const stroke *line, floats pixel)
{
    return clamp_floats(line->span.first_ray + pixel * line->span.rays_a_pixel, 0,
                        TALUS_BUNDLE_RAYS - 1.001F);
}

/* Each pixel takes what the nearest ray saw. */
KERNEL pixels blocky_pixels(const talus_frame *frame, const stroke *line, floats pixel,
                            variant kind)
{
    const ints ray = to_ints(ray_through(line, pixel) + 0.5F);
    pixels made = {gather_nearby(line->sheet[TALUS_COLOUR], ray), same_floats(0)};
    if (kind.depth)
        made.depth = from_bits(gather_nearby(line->sheet[TALUS_DEPTH], ray));
    const masks sky = made.colour == 0;
    if (any(sky)) {
        made.colour = choose(sky, sky_colour(frame, look_along(line, pixel), false), made.colour);
        made.depth = choose_floats(sky, same_floats(INFINITY), made.depth);
    }
    return made;
}

/* Each pixel takes its depth from the rays on either side, and its colour from the ground at that
 * depth along its own line of sight. So the texture is never resampled. */
KERNEL pixels smooth_pixels(const talus_frame *frame, const stroke *line, floats pixel,
                            variant kind)
{
    const floats position = ray_through(line, pixel);
    const ints ray = to_ints(position);
    const floats share = position - to_floats(ray);
    const floats left = from_bits(gather_nearby(line->sheet[TALUS_NEARNESS], ray));
    const floats right = from_bits(gather_nearby(line->sheet[TALUS_NEARNESS] + 1, ray));
    const floats nearness =
        choose_floats(absolute(left - right) * 32 < left, mix_floats(left, right, share),
                      choose_floats(share < 0.5F, left, right));
    const directions look = look_along(line, pixel);
    if (!any(nearness != 0))
        return (pixels){sky_colour(frame, look, true), same_floats(INFINITY)};

    const floats depth = 1 / absolute(nearness), distance = depth * length_of(look);
    const floats slope =
        from_bits(gather_nearby(line->sheet[TALUS_SLOPE], to_ints(position + 0.5F)));
    /* Ground that slants away is covered further along the ray than across it. Half of that length
     * keeps it sharp and does not yet shimmer. */
    const floats footprint =
        max_floats(absolute(slope) * depth * distance * 0.5F, depth * frame->pixel);
    const places at = locate(frame, look.x * depth * frame->x.places_a_unit,
                             look.y * depth * frame->y.places_a_unit, kind.laid_out);
    pixels made = {add_fog(frame, ground_colour(frame, at, footprint), distance), depth};
    if (any(nearness == 0))
        made.colour = choose(nearness == 0, sky_colour(frame, look, true), made.colour);
    return made;
}

KERNEL void put(void *picture, ptrdiff_t at, ptrdiff_t pitch, int count, words values)
{
    if (pitch == 1 && count >= LANES) {
        store((uint32_t *)picture + at, values);
        return;
    }
    uint32_t each[LANES];
    store(each, values);
    for (int lane = 0; lane < talus_mini(count, LANES); lane++)
        memcpy((uint32_t *)picture + at + lane * pitch, &each[lane], sizeof *each);
}

KERNEL void paint_lines(const talus_cast *cast, int first_line, int end_line, bool sky,
                        variant kind)
{
    const talus_frame frame = *cast->frame; /* copies, which no pixel can alias */
    const talus_fan fan = *cast->fan;
    for (int number = first_line; number < end_line; number++) {
        const talus_span span = talus_bundle_span(&fan, cast->bundle.number, number);
        const talus_vec3 look = talus_vec3_along(talus_vec3_along(fan.corner, fan.per_line, number),
                                                 fan.per_pixel, span.first);
        const stroke line = {
            span,
            {cast->scratch.sheet[0] + (ptrdiff_t)number * TALUS_SHEET_PITCH,
             cast->scratch.sheet[1] + (ptrdiff_t)number * TALUS_SHEET_PITCH},
            {(float)look.x, (float)look.y, (float)look.z},
            {(float)fan.per_pixel.x, (float)fan.per_pixel.y, (float)fan.per_pixel.z}};
        const ptrdiff_t start = fan.origin + number * fan.line_pitch + span.first * fan.pixel_pitch;
        const int count = span.end - span.first;
        for (int next = 0; next < count; next += LANES) {
            /* The last vector overlaps the one before, so as to be whole. */
            const int first = LANES > 1 ? talus_clampi(count - LANES, 0, next) : next;
            const floats pixel = to_floats(first + lane_numbers());
            const pixels made =
                sky           ? (pixels){sky_colour(&frame, look_along(&line, pixel), kind.filter),
                                         same_floats(INFINITY)}
                : kind.filter ? smooth_pixels(&frame, &line, pixel, kind)
                              : blocky_pixels(&frame, &line, pixel, kind);
            const ptrdiff_t at = start + first * fan.pixel_pitch;
            put(frame.colours, at, fan.pixel_pitch, count, made.colour);
            if (kind.depth)
                put(frame.depths, at, fan.pixel_pitch, count, bits_of(made.depth));
        }
    }
}

/* Puts interleaved rays in order. Where a short ray saw nothing, its neighbour stands in. */
KERNEL_APART void weave(const talus_cast *cast, int end_line, int word_count)
{
    enum { HALF = TALUS_BUNDLE_RAYS / 2 };
    for (ptrdiff_t line = cast->bundle.first_line; line < end_line; line++)
        for (int word = 0; word < word_count; word++) {
            uint32_t *const woven = cast->scratch.sheet[word] + line * TALUS_SHEET_PITCH;
            uint32_t apart[TALUS_BUNDLE_RAYS];
            memcpy(apart, woven, sizeof apart);
            for (ptrdiff_t ray = 0; ray < HALF; ray++) {
                woven[2 * ray] = apart[ray];
                woven[2 * ray + 1] = apart[HALF + ray] ? apart[HALF + ray] : apart[ray];
            }
        }
}

KERNEL void draw_variant(const talus_cast *cast, variant kind)
{
    const int sky_line = march_bundle(cast, kind);
    if (cast->frame->settings.columns == TALUS_COLUMNS_INTERLEAVED)
        weave(cast, sky_line, kind.filter || kind.depth ? 2 : 1);
    paint_lines(cast, cast->bundle.first_line, sky_line, false, kind);
    paint_lines(cast, sky_line, cast->bundle.end_line, true, kind);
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
