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
 * The rays that share a vector are a *packet*. All of a sector's packets take a ray segment before
 * any takes the next, so they find its texels in the nearest cache. A packet takes it in three
 * stages: sample_heights, advance_y_buffer, and writing the run starts. Each is made of short loops
 * over the steps, with no branch to mispredict, so that many fetches from memory are under way at
 * once. A segment whose ceiling is hidden in every lane would change nothing, and is skipped. */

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
        samples->run_start[count] = state.y_buffer;
        count += any(top > state.y_buffer);
        state.y_buffer = max_ints(state.y_buffer, top);
    }
    samples->visible_count = count;
    return (march_state){ground_before(samples, steps), state.y_buffer};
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
    if (ray->mirrored) /* a segment has a ceiling, but no floor */
        return !any_on_segment(ray, segment);
    const floats scanline = to_floats(y_buffer);
    return !any(may_reach(ray, clip_distance(ray, segment->steps.start),
                          clip_distance(ray, segment->steps.end), segment->ceiling, scanline) &
                (scanline < ray->end_scanline));
}

/* Starts the rays that enter in a segment. The ground has no side walls. From outside the world,
 * its upper face shows above its near edge, and its lower face, the underside, below. */
KERNEL march_state enter_segment(march_state state, const talus_sector_job *job, const rays *ray,
                                 const talus_sector_segment *segment, talus_hit_buffer run_starts,
                                 variant mode)
{
    const masks entering = enters(ray, segment);
    if (!any(entering))
        return state;
    state.ground = select_ground(entering, ground_at(ray, segment, ray->enter, mode), state.ground);
    if (job->frame->distance_to_world == 0)
        return state;
    /* Until now these lanes took steps of length 0, which left a hit at their y-buffers. */
    uint32_t *const first = hit_row(run_starts, 0, job->sector.first_scanline);
    store(first, select_words(entering, (words)splat_int(0), load(first)));
    state.y_buffer = select_ints(entering, scanline_above(ray, state.ground), state.y_buffer);
    return state;
}

enum { PACKETS = TALUS_SECTOR_RAYS / LANES };

typedef struct ray_packet {
    rays ray;
    march_state state;
    talus_hit_buffer run_starts; /* from its first ray's column */
    bool skipped;                /* the last segment, so its state has no ground */
    bool finished;
} ray_packet;

KERNEL void march_segment(ray_packet *restrict packet, run_start_rows *rows,
                          const talus_sector_job *job, const talus_frame *frame,
                          const talus_sector_segment *segment, variant mode)
{
    const rays *const ray = &packet->ray;
    const segment_ends ends = clip_segment(ray, segment, mode);
    march_state state = packet->state;
    if (packet->skipped)
        state.ground = ground_at(ray, segment - 1, ends.start, mode);
    packet->skipped = false;
    state = enter_segment(state, job, ray, segment, packet->run_starts, mode);
    segment_samples samples;
    sample_heights(&samples, ray, segment, &ends, mode);
    packet->state = advance_y_buffer(&samples, ray, state, ends.start < ends.end, mode);
    clear_rows_until(rows, max_across_lanes(packet->state.y_buffer) + 1);
    if (mode.filter)
        write_filtered_run_starts(&samples, packet->run_starts);
    else if (samples.visible_count > 0)
        write_unfiltered_run_starts(&samples, packet->run_starts, frame, ray, segment, mode);
}

/* Lists the packets that may see a segment, and notes what becomes of the others. */
KERNEL int choose_packets(ray_packet *chosen[PACKETS], ray_packet packets[PACKETS],
                          const talus_sector_segment *segment, int *unfinished)
{
    int count = 0;
    for (ray_packet *packet = packets; packet < packets + PACKETS; packet++) {
        if (packet->finished)
            continue;
        if (!is_hidden(&packet->ray, segment, packet->state.y_buffer)) {
            chosen[count++] = packet;
            continue;
        }
        packet->skipped = true;
        packet->finished = !may_see_more(&packet->ray, segment->steps.end, packet->state.y_buffer);
        *unfinished -= packet->finished;
    }
    return count;
}

/* Marches the sector's rays, and leaves their run starts and their final y-buffers. For the
 * `underside`, the scanlines of both are mirrored.
 */
KERNEL void march(const talus_sector_job *job, talus_hit_buffer run_starts, ints y_buffers[PACKETS],
                  bool underside, variant mode)
{
    const talus_frame frame = *job->frame; /* a copy, which the stores cannot alias */
    ray_packet packets[PACKETS];
    for (int i = 0; i < PACKETS; i++) {
        const rays ray = load_rays(job, i * LANES);
        packets[i] = (ray_packet){.ray = underside ? mirror_scanlines(ray, &frame) : ray,
                                  .state.y_buffer = splat_int(job->sector.first_scanline),
                                  .run_starts = from_ray(run_starts, i * LANES)};
    }
    run_start_rows rows = {run_starts, job->sector.first_scanline};
    int unfinished = PACKETS, prefetched = -1;
    for (int number = 0; number < job->segment_count && unfinished > 0; number++) {
        const talus_sector_segment *const segment = &job->segments[number];
        ray_packet *chosen[PACKETS];
        const int count = choose_packets(chosen, packets, segment, &unfinished);
        if (count > 0 && prefetched != number)
            prefetch_segment(segment, 0, 1);
        for (int i = 0; i < count; i++) {
            prefetched = number + 1;
            if (prefetched < job->segment_count)
                prefetch_segment(segment + 1, i, count);
            march_segment(chosen[i], &rows, job, &frame, segment, mode);
        }
    }
    for (int i = 0; i < PACKETS; i++)
        y_buffers[i] = packets[i].state.y_buffer;
}
