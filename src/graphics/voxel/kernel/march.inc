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
 * so that many fetches from memory are under way at once. A segment whose ceiling is hidden in
 * every lane would change nothing, and is skipped. */

KERNEL int hit_words_used(variant mode)
{
    return mode.filter || mode.depths ? 2 : 1;
}

/* What is carried from one segment to the next. */
typedef struct march_state {
    projected ground; /* at the last step, whether it was seen or hidden */
    ints y_buffer;    /* the first scanline that no ground covers yet */
} march_state;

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

/* Lanes whose rays are not `on_segment` keep their y-buffers. */
KERNEL march_state advance_y_buffer(segment_samples *samples, const rays *ray, march_state state,
                                    masks on_segment, variant mode)
{
    ints tops[TALUS_MAX_SEGMENT_STEPS];
    project_steps(samples, tops, ray, state.ground, mode);
    const int steps = step_count(samples, mode);
    int count = 0;
    for (int step = 0; step < steps; step++) {
        const ints top = select_ints(on_segment, tops[step], splat_int(0));
        samples->visible[count] = step; /* these are kept only if the count now goes up */
        samples->run_start[count] = state.y_buffer * LANES + lane_numbers();
        count += any(top > state.y_buffer);
        state.y_buffer = max_ints(state.y_buffer, top);
    }
    samples->visible_count = count;
    return (march_state){ground_before(samples, steps), state.y_buffer};
}

/* Writes one word of each visible step's hit. The scatters have a loop to themselves, so that they
 * take their lanes from memory, which is quicker than from registers. */
KERNEL void write_run_starts(uint32_t *run_starts, const segment_samples *samples,
                             const words *hits)
{
    for (int i = 0; i < samples->visible_count; i++)
        scatter(run_starts, samples->run_start[i], hits[i]);
}

/* Filtered, the ground is a straight line from each step's start (y0, d0) to its end (y1, d1).
 * Along that, 1 / depth is linear in the scanline s:
 *
 *   1 / depth = ((y1 - y0) + (s + 1) * (d0 - d1)) / (d0 * (y1 - y0) + y0 * (d0 - d1))
 *
 * A run starts with its value at s = y_buffer, and its gradient. */
KERNEL void write_filtered_run_starts(const segment_samples *samples, talus_sector_scratch scratch)
{
    words hits[TALUS_HIT_WORDS][TALUS_MAX_SEGMENT_STEPS];
    for (int i = 0; i < samples->visible_count; i++) {
        const int step = samples->visible[i];
        const projected from = ground_before(samples, step), to = ground_before(samples, step + 1);
        const floats y_gain = to.y - from.y, depth_loss = from.depth - to.depth;
        const floats scale = 1 / (from.depth * y_gain + from.y * depth_loss);
        const floats inverse_depth =
            (y_gain + (to_floats((ints)((words)samples->run_start[i] / LANES)) + 1) * depth_loss) *
            scale;
        /* The lowest bit is set because a word of 0 means that no run starts. */
        hits[TALUS_HIT_INVERSE_DEPTH][i] = bits_of(inverse_depth) | 1U;
        hits[TALUS_HIT_GRADIENT][i] = bits_of(depth_loss * scale);
    }
    for (int i = 0; i < samples->visible_count; i++)
        for (int word = 0; word < TALUS_HIT_WORDS; word++)
            scatter(scratch.run_starts[word], samples->run_start[i], hits[word][i]);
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
                                        const rays *ray, const talus_sector_segment *segment,
                                        variant mode)
{
    const mip_level level = colour_level(segment->source, segment->steps.colour_level);
    ints texels[TALUS_SEGMENT_STEPS];
    for (int i = 0; i < samples->visible_count; i++) {
        const map_points at = {samples->x[samples->visible[i]], samples->y[samples->visible[i]]};
        texels[i] = texel_index(&level, at, false);
    }
    /* The fog changes little in one segment, so it is interpolated, with 8 more bits. */
    enum { LAST = TALUS_SEGMENT_STEPS - 1 };
    const floats near = fog_weight_after(samples, 0, frame, ray);
    const floats far = fog_weight_after(samples, LAST, frame, ray);
    const ints fog = to_ints(near * 256), fog_per_step = to_ints((far - near) * (256.0F / LAST));
    words hits[TALUS_SEGMENT_STEPS];
    for (int i = 0; i < samples->visible_count; i++)
        hits[i] = add_fog(frame, unpack(gather(level.texels, texels[i])),
                          (fog + fog_per_step * samples->visible[i]) >> 8);
    write_run_starts(scratch.run_starts[TALUS_HIT_COLOUR], samples, hits);
    if (!mode.depths)
        return;
    for (int i = 0; i < samples->visible_count; i++)
        hits[i] = unfiltered_depth(samples, samples->visible[i]);
    write_run_starts(scratch.run_starts[TALUS_HIT_DEPTH], samples, hits);
}

/* Whether, in any lane, the highest ground there is could still be seen past `distance`. */
KERNEL bool may_see_more(const rays *ray, float distance, ints y_buffer)
{
    const floats scanline = to_floats(y_buffer);
    return any(
        may_reach(ray, clip_distance(ray, distance), ray->leave, ray->bounding_rise, scanline) &
        (scanline < ray->end_scanline));
}

KERNEL bool is_hidden(const rays *ray, const talus_sector_segment *segment, ints y_buffer)
{
    const floats scanline = to_floats(y_buffer);
    return !ray->mirrored &&
           !any(may_reach(ray, clip_distance(ray, segment->steps.start),
                          clip_distance(ray, segment->steps.end), segment->ceiling, scanline) &
                (scanline < ray->end_scanline));
}

/* Starts the rays that enter in a segment. The ground has no side walls. From outside the world,
 * its upper face shows above its near edge, and its lower face, the underside, below. */
KERNEL march_state enter_segment(march_state state, const talus_sector_job *job, const rays *ray,
                                 const talus_sector_segment *segment, variant mode)
{
    const masks entering = enters(ray, segment);
    if (!any(entering))
        return state;
    state.ground = select_ground(entering, ground_at(ray, segment, ray->enter, mode), state.ground);
    if (job->frame->distance_to_world == 0)
        return state;
    /* Until now these lanes took steps of length 0, which left a hit at their y-buffers. */
    uint32_t *const first =
        job->scratch.run_starts[0] + (ptrdiff_t)job->sector.first_scanline * LANES;
    store(first, select_words(entering, (words)splat_int(0), load(first)));
    state.y_buffer = select_ints(entering, scanline_above(ray, state.ground), state.y_buffer);
    return state;
}

/* Marches LANES rays of the sector, and writes their run starts. Returns their final y-buffers.
 * For the `underside`, the scanlines of both are mirrored. */
KERNEL ints march(const talus_sector_job *job, int first_ray, talus_segment_range range,
                  bool underside, variant mode)
{
    const talus_frame frame = *job->frame; /* a copy, which the stores cannot alias */
    rays ray = load_rays(job, first_ray);
    if (underside)
        ray = mirror_scanlines(ray, &frame);
    march_state state = {.y_buffer = splat_int(job->sector.first_scanline)};
    const talus_sector_segment *const end = job->segments + range.end;
    bool skipped = false;
    for (talus_sector_segment *segment = job->segments + range.first; segment < end; segment++) {
        if (is_hidden(&ray, segment, state.y_buffer)) {
            if (!may_see_more(&ray, segment->steps.end, state.y_buffer))
                break;
            skipped = true;
            continue;
        }
        for (int ahead = 0; ahead < 2 && segment + ahead < end; ahead++)
            prefetch_segment(segment + ahead);
        const segment_ends ends = clip_segment(&ray, segment, mode);
        if (skipped)
            state.ground = ground_at(&ray, segment - 1, ends.start, mode);
        skipped = false;
        state = enter_segment(state, job, &ray, segment, mode);
        segment_samples samples;
        sample_heights(&samples, &ray, segment, &ends, mode);
        state = advance_y_buffer(&samples, &ray, state, ends.start < ends.end, mode);
        if (mode.filter)
            write_filtered_run_starts(&samples, job->scratch);
        else if (samples.visible_count > 0)
            write_unfiltered_run_starts(&samples, job->scratch, &frame, &ray, segment, mode);
    }
    return state.y_buffer;
}
