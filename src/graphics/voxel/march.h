/* Kernel: marching rays front to back with a y-buffer.
 *
 * Ground that rises over a ray's horizon leaves one mark, on the first line that it covers. Lanes
 * whose ground is hidden leave a mark there too, which later ground overwrites. So no lane has a
 * branch or a loop of its own, and one sweep afterwards carries each mark up to the next. */
#ifndef TALUS_GRAPHICS_VOXEL_MARCH_H
#define TALUS_GRAPHICS_VOXEL_MARCH_H

#include "graphics/voxel/colour.h"
#include "graphics/voxel/kernel.h"

/* Choices that are fixed for each copy of the inner loops. */
typedef struct variant {
    bool filter, depth, laid_out;
} variant;

/* A lane's ray. Its lines count from 1, so that cutting off a fraction gives the next free line. */
typedef struct rays {
    floats x, y, depth_a_unit, line_a_unit, enter, leave;
    float depth_a_rise, line_a_rise;
    float first_line, end_line, exaggeration;
    float extreme; /* the rise of the ground that reaches the latest lines */
    float behind;  /* the line of what lies behind the camera's plane */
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
        .extreme = cast->frame->ceiling,
        .behind = forward < 0 ? (float)bundle->end_line : 0,
    };
}

/* With its lines in reverse order, a ray finds the ground's underside as it does the top. */
KERNEL rays upside_down(rays ray, const talus_frame *frame)
{
    const float mirror = ray.first_line + ray.end_line + 1;
    ray.line_a_unit = mirror * ray.depth_a_unit - ray.line_a_unit;
    ray.line_a_rise = mirror * ray.depth_a_rise - ray.line_a_rise;
    ray.extreme = frame->voxels->surface->terrain->min - frame->eye_height;
    ray.behind = ray.end_line - ray.behind;
    return ray;
}

KERNEL point project(const rays *ray, floats distance, floats rise)
{
    return (point){distance * ray->line_a_unit + rise * ray->line_a_rise,
                   distance * ray->depth_a_unit + rise * ray->depth_a_rise};
}

/* Whether a point reaches the line `horizon`. This also holds behind the camera's plane. */
KERNEL masks reaches(point ground, floats horizon)
{
    return ground.line >= (horizon + 1) * ground.depth;
}

/* The first line that a point leaves free. */
KERNEL ints line_after(const rays *ray, point ground)
{
    const floats line =
        choose_floats(ground.depth > 0, ground.line / ground.depth, same_floats(ray->behind));
    return to_ints(clamp_floats(line, ray->first_line, ray->end_line));
}

KERNEL floats haziness_of(const talus_frame *frame, const rays *ray, floats distance, floats rise)
{
    const floats up = rise * ray->exaggeration;
    return haziness(frame, square_root(distance * distance + up * up));
}

/* How far the rays have come. */
typedef struct progress {
    point ground;
    ints horizon; /* the first free line */
} progress;

/* The steps of a leg. Each stage below is a short loop over all of them, with no branch to
 * mispredict, so that many fetches from memory are under way at once. */
typedef struct steps {
    floats start, onward; /* the distance before the first step, and the length of each */
    ints x[TALUS_LEG_STEPS], y[TALUS_LEG_STEPS], texel[TALUS_LEG_STEPS];
    floats rise[TALUS_LEG_STEPS];
    floats line[TALUS_LEG_STEPS + 1], depth[TALUS_LEG_STEPS + 1]; /* of the ground before each */
    ints horizon[TALUS_LEG_STEPS];                                /* before each */
    int seen[TALUS_LEG_STEPS], seen_count; /* the steps that raised some lane's horizon */
} steps;

KERNEL floats distance_at(const steps *walk, int step)
{
    return walk->start + (float)(step + 1) * walk->onward;
}

/* Each lane divides its own part of the leg evenly, and so stops exactly on the world's edge. */
KERNEL void lay_steps(steps *walk, const talus_frame *frame, const rays *ray, const talus_leg *leg,
                      variant kind)
{
    const floats start = min_floats(max_floats(same_floats(leg->start), ray->enter), ray->leave);
    const floats end = min_floats(max_floats(same_floats(leg->end), ray->enter), ray->leave);
    const places from = in_world(frame, start * ray->x, start * ray->y);
    const places to = in_world(frame, end * ray->x, end * ray->y);
    const float one_step = 0.9999998F / TALUS_LEG_STEPS; /* rounding must not pass `to` */
    const floats east = to_floats(to.x - from.x) * one_step;
    const floats south = to_floats(to.y - from.y) * one_step;
    walk->start = start;
    walk->onward = (end - start) * one_step;
    const grid heights = heights_at(frame, leg->height_level);
    for (int step = 0; step < TALUS_LEG_STEPS; step++) {
        const float taken = (float)(step + 1);
        const places at = on_terrain(
            frame, (places){from.x + to_ints(taken * east), from.y + to_ints(taken * south)},
            kind.laid_out);
        walk->x[step] = at.x;
        walk->y[step] = at.y;
        walk->texel[step] = texel_at(&heights, at, kind.filter);
    }
    for (int step = 0; step < TALUS_LEG_STEPS; step++)
        walk->rise[step] = ground_rise(&heights, (places){walk->x[step], walk->y[step]},
                                       walk->texel[step], frame->eye_height, kind.filter);
}

KERNEL progress raise_horizon(steps *walk, const rays *ray, progress now)
{
    ints lines[TALUS_LEG_STEPS];
    walk->line[0] = now.ground.line;
    walk->depth[0] = now.ground.depth;
    for (int step = 0; step < TALUS_LEG_STEPS; step++) {
        const point ground = project(ray, distance_at(walk, step), walk->rise[step]);
        walk->line[step + 1] = ground.line;
        walk->depth[step + 1] = ground.depth;
        lines[step] = line_after(ray, ground);
    }
    int count = 0;
    for (int step = 0; step < TALUS_LEG_STEPS; step++) {
        walk->horizon[step] = now.horizon;
        walk->seen[count] = step;
        count += any(lines[step] > now.horizon);
        now.horizon = max_ints(now.horizon, lines[step]);
    }
    walk->seen_count = count;
    return (progress){{walk->line[TALUS_LEG_STEPS], walk->depth[TALUS_LEG_STEPS]}, now.horizon};
}

/* Along straight ground, nearness changes evenly from line to line. */
KERNEL void mark_slopes(const steps *walk, talus_scratch scratch)
{
    for (int i = 0; i < walk->seen_count; i++) {
        const int step = walk->seen[i];
        const floats lines = walk->line[step + 1] - walk->line[step];
        const floats nearer = walk->depth[step] - walk->depth[step + 1];
        const floats scale = 1 / (walk->depth[step] * lines + walk->line[step] * nearer);
        const floats nearness = (lines + (to_floats(walk->horizon[step]) + 1) * nearer) * scale;
        const ints mark = walk->horizon[step] * LANES + lane_numbers();
        scatter(scratch.marks[TALUS_NEARNESS], mark, bits_of(nearness) | 1U);
        scatter(scratch.marks[TALUS_SLOPE], mark, bits_of(nearer * scale));
    }
}

KERNEL void mark_colours(const steps *walk, talus_scratch scratch, const talus_frame *frame,
                         const rays *ray, const talus_leg *leg, variant kind)
{
    const grid level = level_of(&frame->voxels->colours, leg->colour_level, frame->x.colour_bits,
                                frame->y.colour_bits);
    words colours[TALUS_LEG_STEPS];
    for (int i = 0; i < walk->seen_count; i++) {
        const places at = {walk->x[walk->seen[i]], walk->y[walk->seen[i]]};
        colours[i] = gather(level.texels, texel_at(&level, at, false));
    }
    /* The fog changes little in one leg, so it is worked out at the two ends. */
    enum { LAST = TALUS_LEG_STEPS - 1 };
    const floats near = haziness_of(frame, ray, distance_at(walk, 0), walk->rise[0]);
    const floats far = haziness_of(frame, ray, distance_at(walk, LAST), walk->rise[LAST]);
    const ints haze = to_ints(near * 256), thicker = to_ints((far - near) * (256.0F / LAST));
    for (int i = 0; i < walk->seen_count; i++) {
        const int step = walk->seen[i];
        const ints mark = walk->horizon[step] * LANES + lane_numbers();
        scatter(scratch.marks[TALUS_COLOUR], mark,
                add_haze(frame, unpack(colours[i]), (haze + thicker * step) >> 8));
        if (kind.depth) {
            const floats depth = walk->depth[step + 1];
            scatter(scratch.marks[TALUS_DEPTH], mark,
                    bits_of(choose_floats(depth > 0, depth, distance_at(walk, step))));
        }
    }
}

/* Whether even the most extreme ground could still raise a horizon. */
KERNEL bool may_see_more(const rays *ray, float distance, ints horizon)
{
    const floats line = to_floats(horizon), extreme = same_floats(ray->extreme);
    const floats from = max_floats(same_floats(distance), ray->enter);
    return any((reaches(project(ray, from, extreme), line) |
                reaches(project(ray, ray->leave, extreme), line)) &
               (line < ray->end_line));
}

/* Returns the first line that each ray leaves free. */
KERNEL ints march(const talus_cast *cast, int slot, int first_leg, int end_leg, bool underside,
                  variant kind)
{
    const talus_frame frame = *cast->frame; /* a copy, which no mark can alias */
    rays ray = rays_from(cast, slot);
    const words first_line = (words)same_ints(cast->bundle.first_line);
    const masks idle = ray.leave == 0;

    /* From outside the world, the top is seen above its edge and the underside below. */
    const grid heights = heights_at(&frame, frame.legs[first_leg].height_level);
    const places at =
        on_terrain(&frame, in_world(&frame, ray.enter * ray.x, ray.enter * ray.y), kind.laid_out);
    const ints texel = texel_at(&heights, at, kind.filter);
    const floats rise = ground_rise(&heights, at, texel, frame.eye_height, kind.filter);
    ints horizon =
        frame.to_world > 0 ? line_after(&ray, project(&ray, ray.enter, rise)) : (ints)first_line;
    if (underside) {
        ray = upside_down(ray, &frame);
        horizon = cast->bundle.first_line + cast->bundle.end_line - horizon;
    }
    progress now = {project(&ray, ray.enter, rise),
                    (ints)choose(idle, (words)same_ints(cast->bundle.end_line), (words)horizon)};

    for (const talus_leg *leg = frame.legs + first_leg;
         leg < frame.legs + end_leg && may_see_more(&ray, leg->start, now.horizon); leg++) {
        steps walk;
        lay_steps(&walk, &frame, &ray, leg, kind);
        now = raise_horizon(&walk, &ray, now);
        if (kind.filter)
            mark_slopes(&walk, cast->scratch);
        else if (walk.seen_count > 0)
            mark_colours(&walk, cast->scratch, &frame, &ray, leg, kind);
    }
    return (ints)choose(idle, first_line, (words)now.horizon);
}

#endif
