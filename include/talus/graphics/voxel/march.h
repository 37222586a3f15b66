/* Kernel: marching rays front to back with a y-buffer, into the bundle's sheet.
 *
 * Ground that rises over a ray's horizon leaves one mark, on the first line that it covers. Lanes
 * whose ground is hidden leave a mark there too, which later ground overwrites. So no lane has a
 * branch or a loop of its own, and one sweep afterwards carries each mark up to the next. */
#ifndef TALUS_GRAPHICS_VOXEL_MARCH_H
#define TALUS_GRAPHICS_VOXEL_MARCH_H

#include "talus/graphics/voxel/colour.h"
#include "talus/graphics/voxel/kernel.h"

/* Choices that are fixed for each copy of the inner loops. */
typedef struct variant {
    bool filter, depth, laid_out;
} variant;

/* A lane's ray. Its lines count from 1, so that cutting off a fraction gives the next free line. */
typedef struct rays {
    floats x, y, depth_a_unit, line_a_unit, enter, leave;
    float depth_a_rise, line_a_rise;
    float first_line, end_line, exaggeration;
} rays;

/* A point of the ground, as the camera sees it. It falls on line / depth. */
typedef struct point {
    floats line, depth;
} point;

KERNEL rays rays_from(const talus_cast *cast, int slot)
{
    const talus_bundle *const bundle = &cast->bundle;
    const double exaggeration = cast->frame->voxels->surface->terrain->exaggeration;
    const double forward = cast->frame->view.forward.z;
    const floats depth_a_unit = load_floats(bundle->depth_a_unit + slot);
    return (rays){
        .x = load_floats(bundle->x + slot),
        .y = load_floats(bundle->y + slot),
        .depth_a_unit = depth_a_unit,
        .line_a_unit = load_floats(bundle->line_a_unit + slot) + depth_a_unit,
        .enter = load_floats(bundle->enter + slot),
        .leave = load_floats(bundle->leave + slot),
        .depth_a_rise = (float)(forward * exaggeration),
        .line_a_rise = (float)((cast->fan->to_line.z + forward) * exaggeration),
        .first_line = (float)bundle->first_line,
        .end_line = (float)bundle->end_line,
        .exaggeration = (float)exaggeration,
    };
}

KERNEL point project(const rays *ray, floats distance, floats rise)
{
    return (point){distance * ray->line_a_unit + rise * ray->line_a_rise,
                   distance * ray->depth_a_unit + rise * ray->depth_a_rise};
}

/* Whether a point reaches the line `horizon`. This also holds behind the camera's plane. */
KERNEL masks reaches(point ground, floats horizon)
{
    return ground.line > (horizon + 1) * ground.depth;
}

/* The first line that a point leaves free. What lies behind the camera's plane is past the last
 * line if the camera looks down, and short of the first if it looks up. */
KERNEL ints line_after(const rays *ray, point ground)
{
    const floats behind = same_floats(ray->depth_a_rise < 0 ? ray->end_line : 0);
    const floats line = choose_floats(ground.depth > 0, ground.line / ground.depth, behind);
    return to_ints(clamp_floats(line, ray->first_line, ray->end_line));
}

/* Along straight ground, nearness changes evenly from line to line. */
KERNEL void mark_slope(uint32_t *const marks[TALUS_WORDS], ints horizon, point from, point to)
{
    const floats lines = to.line - from.line, nearer = from.depth - to.depth;
    const floats scale = 1 / (from.depth * lines + from.line * nearer);
    const floats nearness = (lines + (to_floats(horizon) + 1) * nearer) * scale;
    const ints at = horizon * LANES + lane_numbers();
    scatter(marks[TALUS_NEARNESS], at, bits_of(nearness) | 1U);
    scatter(marks[TALUS_SLOPE], at, bits_of(nearer * scale));
}

/* Returns the first line that each ray leaves to the sky. */
KERNEL ints march(const talus_cast *cast, int slot, int first_leg, int end_leg, variant kind)
{
    const talus_frame frame = *cast->frame; /* a copy, which no mark can alias */
    uint32_t *const marks[TALUS_WORDS] = {cast->scratch.marks[0], cast->scratch.marks[1]};
    const rays ray = rays_from(cast, slot);

    /* From outside the world, nothing is drawn below its edge. */
    grid heights = heights_at(&frame, frame.legs[first_leg].height_level);
    places at = locate(&frame, ray.enter * ray.x, ray.enter * ray.y, kind.laid_out);
    point last = project(&ray, ray.enter, ground_rise(&heights, at, frame.eye_height, kind.filter));
    ints horizon = (ints)choose(ray.enter > 0, (words)line_after(&ray, last),
                                (words)same_ints(cast->bundle.first_line));
    const masks idle = ray.leave == 0;
    horizon = (ints)choose(idle, (words)same_ints(cast->bundle.end_line), (words)horizon);

    for (const talus_leg *leg = frame.legs + first_leg; leg < frame.legs + end_leg; leg++) {
        const floats free_line = to_floats(horizon);
        const floats start = max_floats(same_floats(leg->start), ray.enter);
        const floats ceiling = same_floats(frame.ceiling);
        if (!any((reaches(project(&ray, start, ceiling), free_line - 1) |
                  reaches(project(&ray, ray.leave, ceiling), free_line - 1)) &
                 (free_line < ray.end_line)))
            break;
        heights = heights_at(&frame, leg->height_level);
        const grid colours = level_of(&frame.voxels->colours, leg->colour_level,
                                      frame.x.colour_bits, frame.y.colour_bits);
        for (int step = 1; step <= TALUS_LEG_STEPS; step++) {
            const floats distance =
                min_floats(max_floats(same_floats(leg->start + (float)step * leg->step), ray.enter),
                           ray.leave);
            at = locate(&frame, distance * ray.x, distance * ray.y, kind.laid_out);
            const floats rise = ground_rise(&heights, at, frame.eye_height, kind.filter);
            const point ground = project(&ray, distance, rise), before = last;
            last = ground;
            const ints line = line_after(&ray, ground);
            if (!any(line > horizon))
                continue;
            if (kind.filter) {
                mark_slope(marks, horizon, before, ground);
            } else {
                const floats up = rise * ray.exaggeration;
                const ints mark = horizon * LANES + lane_numbers();
                scatter(marks[TALUS_COLOUR], mark,
                        add_fog(&frame, unpack(nearest_texel(&colours, at)),
                                square_root(distance * distance + up * up)));
                if (kind.depth)
                    scatter(marks[TALUS_DEPTH], mark,
                            bits_of(choose_floats(ground.depth > 0, ground.depth, distance)));
            }
            horizon = max_ints(horizon, line);
        }
    }
    return (ints)choose(idle, (words)same_ints(cast->bundle.first_line), (words)horizon);
}

/* Carries each mark up to the next, into the sheet, and clears the marks. */
KERNEL void sweep(const talus_cast *cast, int slot, ints horizon, int end_line, variant kind)
{
    const talus_scratch scratch = cast->scratch;
    const words none = (words)same_ints(0);
    words first = none, second = none;
    for (ptrdiff_t line = cast->bundle.first_line; line < end_line; line++) {
        const words mark = load(scratch.marks[0] + line * LANES);
        store(scratch.marks[0] + line * LANES, none);
        const masks unmarked = mark == 0, ground = horizon > (int32_t)line;
        if (kind.filter)
            first = bits_of(from_bits(first) + from_bits(second));
        first = choose(unmarked, first, mark);
        store(scratch.sheet[0] + line * TALUS_SHEET_PITCH + slot, choose(ground, first, none));
        if (kind.filter || kind.depth) {
            second = choose(unmarked, second, load(scratch.marks[1] + line * LANES));
            store(scratch.sheet[1] + line * TALUS_SHEET_PITCH + slot, choose(ground, second, none));
        }
    }
    store(scratch.marks[0] + (ptrdiff_t)end_line * LANES, none);
    store(scratch.marks[0] + (ptrdiff_t)cast->bundle.end_line * LANES, none); /* of idle rays */
}

/* The last leg that starts within `distance`. */
KERNEL int leg_at(const talus_frame *frame, float distance)
{
    int leg = 0;
    for (int jump = TALUS_MAX_LEGS / 2; jump > 0; jump /= 2)
        if (leg + jump < frame->leg_count && frame->legs[leg + jump].start <= distance)
            leg += jump;
    return leg;
}

/* Fills the sheet, and returns the line from which the whole bundle sees no ground. */
KERNEL int march_bundle(const talus_cast *cast, variant kind)
{
    const talus_bundle *const bundle = &cast->bundle;
    int ends[TALUS_BUNDLE_RAYS / LANES], end_line = bundle->first_line;
    for (int packet = 0; packet < TALUS_BUNDLE_RAYS; packet += TALUS_PACKET_RAYS) {
        float enter = INFINITY, leave = 0;
        for (int slot = packet; slot < packet + TALUS_PACKET_RAYS; slot++) {
            enter = bundle->leave[slot] > 0 ? talus_minf(enter, bundle->enter[slot]) : enter;
            leave = talus_maxf(leave, bundle->leave[slot]);
        }
        const int first_leg = leg_at(cast->frame, enter);
        const int end_leg = leave > 0 ? leg_at(cast->frame, leave) + 1 : 0;
        for (int slot = packet; slot < packet + TALUS_PACKET_RAYS; slot += LANES) {
            const ints horizon = march(cast, slot, first_leg, end_leg, kind);
            ends[slot / LANES] = highest(horizon);
            end_line = talus_maxi(end_line, ends[slot / LANES]);
            sweep(cast, slot, horizon, ends[slot / LANES], kind);
        }
    }
    for (int word = 0; word < (kind.filter || kind.depth ? 2 : 1); word++)
        for (int slot = 0; slot < TALUS_BUNDLE_RAYS; slot += LANES)
            for (ptrdiff_t line = ends[slot / LANES]; line < end_line; line++)
                store(cast->scratch.sheet[word] + line * TALUS_SHEET_PITCH + slot,
                      (words)same_ints(0));
    return end_line;
}

#endif
