/* The steps of one ray segment, and the ground's rise at the end of each. */

/* What one segment's stages hand to each other. */
typedef struct segment_samples {
    /* From sample_heights. Step i goes from distance[i] to distance[i + 1]. */
    floats distance[TALUS_MAX_SEGMENT_STEPS + 1];
    ints x[TALUS_MAX_SEGMENT_STEPS], y[TALUS_MAX_SEGMENT_STEPS]; /* its end on the terrain */
    floats rise[TALUS_MAX_SEGMENT_STEPS];
    /* From advance_y_buffer. Step i goes from element i of these to element i + 1. They are two
     * arrays so that the compiler can vectorise the plain kernel's loops over the steps. */
    floats ground_y[TALUS_MAX_SEGMENT_STEPS + 1], ground_depth[TALUS_MAX_SEGMENT_STEPS + 1];
    ints run_start[TALUS_MAX_SEGMENT_STEPS]; /* the scanline, for each visible step */
    int visible[TALUS_MAX_SEGMENT_STEPS];    /* the steps whose ground is seen in some lane */
    int count, visible_count;
} segment_samples;

KERNEL projected ground_before(const segment_samples *samples, int step)
{
    return (projected){samples->ground_y[step], samples->ground_depth[step]};
}

KERNEL floats distance_after(const segment_samples *samples, int step)
{
    return samples->distance[step + 1];
}

/* Unfiltered, it is a constant, which lets the compiler unroll. */
KERNEL int step_count(const segment_samples *samples, variant mode)
{
    return mode.filter ? samples->count : TALUS_SEGMENT_STEPS;
}

/* The part of a segment that is on each lane's ray, so that it stops exactly on the world's edge.
 * A lane with nothing left takes steps of length 0. */
typedef struct segment_ends {
    floats start, end; /* distances */
    map_points from, to;
    bool on_terrain; /* those are positions on the terrain, and not only in the world */
} segment_ends;

KERNEL floats clip_distance(const rays *ray, float distance)
{
    return min_floats(max_floats(splat_float(distance), ray->enter), ray->leave);
}

KERNEL bool any_on_segment(const rays *ray, const talus_sector_segment *segment)
{
    return any(clip_distance(ray, segment->steps.start) < clip_distance(ray, segment->steps.end));
}

KERNEL segment_ends clip_segment(const rays *ray, const talus_sector_segment *segment, variant mode)
{
    const talus_frame *const source = segment->source;
    const floats start = clip_distance(ray, segment->steps.start);
    const floats end = clip_distance(ray, segment->steps.end);
    segment_ends ends = {start, end, along_rays(source, ray->direction_x, ray->direction_y, start),
                         along_rays(source, ray->direction_x, ray->direction_y, end), true};
    if (mode.remapped)
        ends.on_terrain = move_line_to_terrain(source, &ends.from, &ends.to);
    return ends;
}

KERNEL void take_equal_steps(segment_samples *samples, const segment_ends *ends)
{
    const float per_step = 0.9999998F / TALUS_SEGMENT_STEPS; /* rounding must not pass `to` */
    const ints step_x = to_ints(to_floats(ends->to.x - ends->from.x) * per_step);
    const ints step_y = to_ints(to_floats(ends->to.y - ends->from.y) * per_step);
    const floats length = (ends->end - ends->start) * per_step;
    map_points at = ends->from;
    floats distance = ends->start;
    enum { LAST = TALUS_SEGMENT_STEPS - 1 };
    for (int step = 0; step < LAST; step++) {
        samples->x[step] = at.x += step_x;
        samples->y[step] = at.y += step_y;
        samples->distance[step + 1] = distance += length;
    }
    samples->x[LAST] = ends->to.x;
    samples->y[LAST] = ends->to.y;
    samples->distance[LAST + 1] = ends->end;
    samples->count = TALUS_SEGMENT_STEPS;
}

/* Where a segment crosses the cells' edges along one axis, in shares of its length. */
typedef struct crossings {
    floats next, spacing;
} crossings;

KERNEL crossings first_crossing(ints from, ints to)
{
    enum { CELL = 1 << TALUS_SUBCELL_BITS };
    const floats per_subcell = 1 / max_floats(abs_floats(to_floats(to - from)), splat_float(0.01F));
    const ints behind = select_ints(to > from, from, -from) & (CELL - 1);
    return (crossings){to_floats(CELL - behind) * per_subcell, CELL * per_subcell};
}

KERNEL void pass_crossing(crossings *edges, floats share)
{
    edges->next += select_floats(edges->next <= share, edges->spacing, splat_float(0));
}

/* The grid traversal of Amanatides and Woo, with a limit on a step's length for the curve of the
 * ground within a cell. Lanes that arrive early take steps of length 0. */
KERNEL void follow_grid(segment_samples *samples, const segment_ends *ends)
{
    crossings x = first_crossing(ends->from.x, ends->to.x);
    crossings y = first_crossing(ends->from.y, ends->to.y);
    const floats span_x = to_floats(ends->to.x - ends->from.x);
    const floats span_y = to_floats(ends->to.y - ends->from.y);
    floats share = splat_float(0);
    int step = 0;
    do {
        const floats furthest = min_floats(share + 2.0F / TALUS_SEGMENT_STEPS, splat_float(1));
        share = min_floats(min_floats(x.next, y.next), furthest);
        pass_crossing(&x, share);
        pass_crossing(&y, share);
        samples->x[step] = ends->from.x + to_ints(share * span_x);
        samples->y[step] = ends->from.y + to_ints(share * span_y);
        samples->distance[++step] = mix_floats(ends->end, ends->start, 1 - share);
    } while (any(share < 1) && step < TALUS_MAX_SEGMENT_STEPS);
    samples->count = step;
}

/* Invariant: the last step ends exactly where ground_at finds the segment's end. */
KERNEL void sample_heights(segment_samples *samples, const rays *ray,
                           const talus_sector_segment *segment, const segment_ends *ends,
                           variant mode)
{
    const talus_frame *const frame = segment->source;
    samples->distance[0] = ends->start;
    if (mode.filter && segment->steps.follows_grid)
        follow_grid(samples, ends);
    else
        take_equal_steps(samples, ends);
    const int count = step_count(samples, mode);
    for (int step = 0; !ends->on_terrain && step < count; step++) {
        const map_points at =
            world_to_terrain(frame, (map_points){samples->x[step], samples->y[step]}, true);
        samples->x[step] = at.x;
        samples->y[step] = at.y;
    }
    const mip_level heights = height_level(frame, segment->steps.height_level);
    ints texels[TALUS_MAX_SEGMENT_STEPS];
    for (int step = 0; step < count; step++)
        texels[step] =
            texel_index(&heights, (map_points){samples->x[step], samples->y[step]}, mode.filter);
    for (int step = 0; step < count; step++) {
        const map_points at = {samples->x[step], samples->y[step]};
        samples->rise[step] =
            sample_rise(&heights, at, texels[step], frame->eye_height, mode.filter);
    }
    for (int step = 0; mode.water && step < count; step++)
        samples->rise[step] = max_floats(samples->rise[step], splat_float(frame->water_rise));
    for (int step = 0; ray->curvature > 0 && step < count; step++)
        samples->rise[step] = lowered(ray, distance_after(samples, step), samples->rise[step]);
}

KERNEL map_points point_along(const talus_frame *frame, const rays *ray, floats distance,
                              variant mode)
{
    return world_to_terrain(frame, along_rays(frame, ray->direction_x, ray->direction_y, distance),
                            mode.remapped);
}

/* The ground at one distance, in the heights that a segment reads. */
KERNEL projected ground_at(const rays *ray, const talus_sector_segment *segment, floats distance,
                           variant mode)
{
    const talus_frame *const frame = segment->source;
    const mip_level heights = height_level(frame, segment->steps.height_level);
    const map_points at = point_along(frame, ray, distance, mode);
    floats rise = sample_rise(&heights, at, texel_index(&heights, at, mode.filter),
                              frame->eye_height, mode.filter);
    if (mode.water)
        rise = max_floats(rise, splat_float(frame->water_rise));
    return project(ray, distance, lowered(ray, distance, rise));
}

/* The lanes whose rays start in a segment. */
KERNEL masks enters(const rays *ray, const talus_sector_segment *segment)
{
    return (ray->enter >= segment->steps.start) & (ray->enter < segment->steps.end) &
           (ray->enter < ray->leave);
}

KERNEL projected select_ground(masks mask, projected yes, projected no)
{
    return (projected){select_floats(mask, yes.y, no.y), select_floats(mask, yes.depth, no.depth)};
}
