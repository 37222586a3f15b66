/* The march: which ground each ray sees on each scanline. It is voxel space's front-to-back loop
 * with a y-buffer (S. Macke, github.com/s-macke/VoxelSpace). For one ray, that is
 *
 *   y_buffer = the first scanline
 *   for each step away from the eye:
 *       top = the first scanline above the ground at this step
 *       if top > y_buffer:
 *           this ground is seen on the scanlines from y_buffer to top - 1: a *run*
 *           y_buffer = top
 *
 * Invariant: every scanline before y_buffer is final, and no ground so far reaches any other.
 *
 * Here each SIMD lane has a ray, and lanes can neither branch apart nor fill runs of different
 * lengths. So a step writes only the start of its run, and does so in every lane:
 *
 *       run_starts[y_buffer] = this step's hit
 *       y_buffer = max(y_buffer, top)
 *
 * If the ground is hidden, y_buffer stays where it is, and the next step overwrites the hit. If it
 * is seen, y_buffer moves on and the hit is kept. Each run ends where the next starts, so
 * column_buffer.inc can fill them all afterwards in one pass. It ignores the hit at the final
 * y_buffer, which is hidden ground's.
 *
 * The march takes a ray segment at a time, in three stages: sample_heights, advance_y_buffer, and
 * writing the run starts. Each is made of short loops over the steps, with no branch to mispredict,
 * so that many fetches from memory are under way at once. */

KERNEL int hit_words_used(variant mode)
{
    return mode.filter || mode.depths ? 2 : 1;
}

/* What is carried from one segment to the next. */
typedef struct march_state {
    projected ground; /* at the last step, whether it was seen or hidden */
    ints y_buffer;    /* the first scanline that no ground covers yet */
} march_state;

/* What one segment's stages hand to each other. */
typedef struct segment_samples {
    /* From sample_heights. Step i goes from distance[i] to distance[i + 1]. */
    int count;
    floats distance[TALUS_MAX_SEGMENT_STEPS + 1];
    ints x[TALUS_MAX_SEGMENT_STEPS], y[TALUS_MAX_SEGMENT_STEPS]; /* its end on the terrain */
    floats rise[TALUS_MAX_SEGMENT_STEPS];
    /* From advance_y_buffer. Step i goes from element i of these to element i + 1. They are two
     * arrays so that the compiler can vectorise the plain kernel's loops over the steps. */
    floats ground_y[TALUS_MAX_SEGMENT_STEPS + 1], ground_depth[TALUS_MAX_SEGMENT_STEPS + 1];
    ints y_buffer[TALUS_MAX_SEGMENT_STEPS]; /* before each step: where its run starts */
    int visible[TALUS_MAX_SEGMENT_STEPS];   /* the steps whose ground is seen in some lane */
    int visible_count;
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

KERNEL segment_ends clip_segment(const talus_frame *frame, const rays *ray,
                                 const talus_ray_segment *segment, variant mode)
{
    const floats start =
        min_floats(max_floats(splat_float(segment->start), ray->enter), ray->leave);
    const floats end = min_floats(max_floats(splat_float(segment->end), ray->enter), ray->leave);
    segment_ends ends = {
        start, end, offset_from_eye(frame, start * ray->direction_x, start * ray->direction_y),
        offset_from_eye(frame, end * ray->direction_x, end * ray->direction_y), true};
    if (mode.remapped)
        ends.on_terrain = move_line_to_terrain(frame, &ends.from, &ends.to);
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
    for (int step = 0; step < TALUS_SEGMENT_STEPS; step++) {
        samples->x[step] = at.x += step_x;
        samples->y[step] = at.y += step_y;
        samples->distance[step + 1] = distance += length;
    }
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
        samples->distance[++step] = mix_floats(ends->start, ends->end, share);
    } while (any(share < 1) && step < TALUS_MAX_SEGMENT_STEPS);
    samples->count = step;
}

KERNEL void sample_heights(segment_samples *samples, const talus_frame *frame,
                           const talus_ray_segment *segment, const segment_ends *ends, variant mode)
{
    samples->distance[0] = ends->start;
    if (mode.filter && segment->follows_grid)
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
    const mip_level heights = height_level(frame, segment->height_level);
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
}

/* `tops` gets the first scanline above the end of each step. */
KERNEL void project_steps(segment_samples *samples, ints tops[TALUS_MAX_SEGMENT_STEPS],
                          const rays *ray, projected start, variant mode)
{
    samples->ground_y[0] = start.y;
    samples->ground_depth[0] = start.depth;
    for (int step = 0; step < step_count(samples, mode); step++) {
        const projected ground = project(ray, distance_after(samples, step), samples->rise[step]);
        samples->ground_y[step + 1] = ground.y;
        samples->ground_depth[step + 1] = ground.depth;
        tops[step] = scanline_above(ray, ground);
    }
}

KERNEL march_state advance_y_buffer(segment_samples *samples, const rays *ray, march_state state,
                                    variant mode)
{
    ints tops[TALUS_MAX_SEGMENT_STEPS];
    project_steps(samples, tops, ray, state.ground, mode);
    const int steps = step_count(samples, mode);
    int count = 0;
    for (int step = 0; step < steps; step++) {
        samples->y_buffer[step] = state.y_buffer;
        samples->visible[count] = step; /* kept only if the count now goes up */
        count += any(tops[step] > state.y_buffer);
        state.y_buffer = max_ints(state.y_buffer, tops[step]);
    }
    samples->visible_count = count;
    return (march_state){ground_before(samples, steps), state.y_buffer};
}

KERNEL ints run_start_index(const segment_samples *samples, int step)
{
    return samples->y_buffer[step] * LANES + lane_numbers();
}

/* Filtered, the ground is a straight line from each step's start (y0, d0) to its end (y1, d1).
 * Along that, 1 / depth is linear in the scanline s:
 *
 *   1 / depth = ((y1 - y0) + (s + 1) * (d0 - d1)) / (d0 * (y1 - y0) + y0 * (d0 - d1))
 *
 * A run starts with its value at s = y_buffer, and its gradient. */
KERNEL void write_filtered_run_starts(const segment_samples *samples, talus_sector_scratch scratch)
{
    for (int i = 0; i < samples->visible_count; i++) {
        const int step = samples->visible[i];
        const projected from = ground_before(samples, step), to = ground_before(samples, step + 1);
        const floats y_gain = to.y - from.y, depth_loss = from.depth - to.depth;
        const floats scale = 1 / (from.depth * y_gain + from.y * depth_loss);
        const floats inverse_depth =
            (y_gain + (to_floats(samples->y_buffer[step]) + 1) * depth_loss) * scale;
        const ints index = run_start_index(samples, step);
        /* The lowest bit is set because a word of 0 means that no run starts. */
        scatter(scratch.run_starts[TALUS_HIT_INVERSE_DEPTH], index, bits_of(inverse_depth) | 1U);
        scatter(scratch.run_starts[TALUS_HIT_GRADIENT], index, bits_of(depth_loss * scale));
    }
}

KERNEL floats fog_weight_after(const segment_samples *samples, int step, const talus_frame *frame,
                               const rays *ray)
{
    const floats distance = distance_after(samples, step);
    const floats z = samples->rise[step] * ray->exaggeration;
    return fog_weight(frame, sqrt_floats(distance * distance + z * z));
}

/* A step may end behind the camera, but the image's depths must be positive. */
KERNEL words unfiltered_depth(const segment_samples *samples, int step)
{
    const floats depth = samples->ground_depth[step + 1];
    return bits_of(select_floats(depth > 0, depth, distance_after(samples, step)));
}

/* Unfiltered, a whole run has the fogged colour and the depth of its step's end. */
KERNEL void write_unfiltered_run_starts(const segment_samples *samples,
                                        talus_sector_scratch scratch, const talus_frame *frame,
                                        const rays *ray, const talus_ray_segment *segment,
                                        variant mode)
{
    const mip_level level = level_of(&frame->voxels->colours, segment->colour_level,
                                     frame->x.colour_shift, frame->y.colour_shift);
    words colours[TALUS_SEGMENT_STEPS];
    for (int i = 0; i < samples->visible_count; i++) {
        const map_points at = {samples->x[samples->visible[i]], samples->y[samples->visible[i]]};
        colours[i] = gather(level.texels, texel_index(&level, at, false));
    }
    /* The fog changes little in one segment, so it is interpolated, with 8 more bits. */
    enum { LAST = TALUS_SEGMENT_STEPS - 1 };
    const floats near = fog_weight_after(samples, 0, frame, ray);
    const floats far = fog_weight_after(samples, LAST, frame, ray);
    const ints fog = to_ints(near * 256), fog_per_step = to_ints((far - near) * (256.0F / LAST));
    for (int i = 0; i < samples->visible_count; i++) {
        const int step = samples->visible[i];
        const ints index = run_start_index(samples, step);
        scatter(scratch.run_starts[TALUS_HIT_COLOUR], index,
                add_fog(frame, unpack(colours[i]), (fog + fog_per_step * step) >> 8));
        if (mode.depths)
            scatter(scratch.run_starts[TALUS_HIT_DEPTH], index, unfiltered_depth(samples, step));
    }
}

/* Whether, in any lane, the highest ground there is could still be seen past `distance`. Both
 * sides of the comparison in `reaches` are linear in the distance, so it is enough to test the two
 * ends of the rest of the ray. */
KERNEL bool may_see_more(const rays *ray, float distance, ints y_buffer)
{
    const floats scanline = to_floats(y_buffer), rise = splat_float(ray->bounding_rise);
    const floats from = max_floats(splat_float(distance), ray->enter);
    return any((reaches(project(ray, from, rise), scanline) |
                reaches(project(ray, ray->leave, rise), scanline)) &
               (scanline < ray->end_scanline));
}

KERNEL floats rise_at_entry(const talus_frame *frame, const rays *ray, int level, variant mode)
{
    const mip_level heights = height_level(frame, level);
    const map_points in_world =
        offset_from_eye(frame, ray->enter * ray->direction_x, ray->enter * ray->direction_y);
    const map_points at = world_to_terrain(frame, in_world, mode.remapped);
    const floats rise = sample_rise(&heights, at, texel_index(&heights, at, mode.filter),
                                    frame->eye_height, mode.filter);
    return mode.water ? max_floats(rise, splat_float(frame->water_rise)) : rise;
}

/* Indices into the frame's ray segments. */
typedef struct segment_range {
    int first, end;
} segment_range;

/* Marches LANES rays of the sector, and writes their run starts. Returns their final y-buffers.
 * For the `underside`, the scanlines of both are mirrored. */
KERNEL ints march(const talus_sector_job *job, int first_ray, segment_range range, bool underside,
                  variant mode)
{
    const talus_frame frame = *job->frame; /* a copy, which the stores cannot alias */
    const int first_scanline = job->sector.first_scanline, end_scanline = job->sector.end_scanline;
    rays ray = load_rays(job, first_ray);
    const floats rise = rise_at_entry(&frame, &ray, frame.segments[range.first].height_level, mode);

    /* The ground has no side walls. From outside the world, its upper face shows above its near
     * edge, and its lower face, the underside, below. */
    ints y_buffer = frame.distance_to_world > 0
                        ? scanline_above(&ray, project(&ray, ray.enter, rise))
                        : splat_int(first_scanline);
    if (underside) {
        ray = mirror_scanlines(ray, &frame);
        y_buffer = first_scanline + end_scanline - y_buffer;
    }
    /* A ray that can see nothing marches with a full y-buffer, and returns an empty one. */
    const masks inactive = ray.leave == 0;
    march_state state = {project(&ray, ray.enter, rise),
                         select_ints(inactive, splat_int(end_scanline), y_buffer)};

    for (const talus_ray_segment *segment = frame.segments + range.first;
         segment < frame.segments + range.end && may_see_more(&ray, segment->start, state.y_buffer);
         segment++) {
        segment_samples samples;
        const segment_ends ends = clip_segment(&frame, &ray, segment, mode);
        sample_heights(&samples, &frame, segment, &ends, mode);
        state = advance_y_buffer(&samples, &ray, state, mode);
        if (mode.filter)
            write_filtered_run_starts(&samples, job->scratch);
        else if (samples.visible_count > 0)
            write_unfiltered_run_starts(&samples, job->scratch, &frame, &ray, segment, mode);
    }
    return select_ints(inactive, splat_int(first_scanline), state.y_buffer);
}
