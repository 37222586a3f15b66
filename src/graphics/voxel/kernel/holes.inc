/* The march for a terrain that has holes. Through a hole a ray sees further ground, or its
 * underside, on scanlines below those that are covered already. One y-buffer cannot describe that.
 *
 * So the column buffer itself says what is covered. A step goes over the scanlines between its two
 * ends, whether it rises or falls. On each that is still empty it finds the point of the ground
 * that is seen there, and writes a hit unless that is in a hole. A rim is thus as exact as a
 * pixel, however long the step. */

/* The highest run of scanlines that are all covered, from `low` up to `high`. Steps skip it. While
 * a ray has met no hole, `high` is its y-buffer. */
typedef struct covered_band {
    ints low, high;
} covered_band;

/* One step, and what it would write. */
typedef struct step_ends {
    projected from, to;
    floats start, length;       /* the distances along the ray */
    words hit[TALUS_HIT_WORDS]; /* unfiltered only */
    masks left_out;
} step_ends;

KERNEL masks is_hole(const talus_frame *frame, map_points at)
{
    if (!frame->holes.words)
        return splat_int(0);
    const ints column = at.x >> TALUS_SUBCELL_BITS, row = at.y >> TALUS_SUBCELL_BITS;
    const words word = gather(frame->holes.words, row * (int)frame->holes.stride + (column >> 5));
    return (word >> (words)(column & 31) & 1U) != 0;
}

/* Where a wrapped or tiled world has a seam, a step makes a cliff. There is none up to a hole. */
KERNEL masks is_cliff_to_hole(const talus_frame *frame, const rays *ray, const step_ends *step,
                              variant mode)
{
    const map_points from = point_along(frame, ray, step->start, mode);
    const map_points to = point_along(frame, ray, step->start + step->length, mode);
    const floats jump = abs_floats(to_floats(to.x - from.x) -
                                   step->length * ray->direction_x * frame->x.subcells_per_unit) +
                        abs_floats(to_floats(to.y - from.y) -
                                   step->length * ray->direction_y * frame->y.subcells_per_unit);
    const masks crosses_seam = jump > (float)(1 << TALUS_SUBCELL_BITS) / 2;
    return any(crosses_seam) ? crosses_seam & (is_hole(frame, from) | is_hole(frame, to))
                             : crosses_seam;
}

/* Draws a step on the scanlines from `first` up to `end`. Returns the one after the last that it
 * left empty, or `first`. The formula for 1 / depth is that of write_filtered_run_starts. */
KERNEL ints draw_step(uint32_t *const columns[TALUS_HIT_WORDS], const talus_frame *frame,
                      const rays *ray, const step_ends *step, ints first, ints end, variant mode)
{
    const projected from = step->from;
    const floats y_gain = step->to.y - from.y, depth_loss = from.depth - step->to.depth;
    const floats scale = 1 / (from.depth * y_gain + from.y * depth_loss);
    const ints spare_row =
        to_ints(splat_float(ray->end_scanline)); /* for lanes that write nothing */
    ints covered_from = first;
    for (ints scanline = first; any(scanline < end); scanline += 1) {
        const masks active = scanline < end;
        const ints index = hit_index(min_ints(scanline, spare_row));
        const floats y = to_floats(scanline) + 1, slope = y_gain + y * depth_loss;
        const floats along = clamp_floats((y * from.depth - from.y) / slope, 0, 1);
        const masks empty = active & (gather(columns[0], index) == 0);
        const masks missed =
            step->left_out |
            is_hole(frame, point_along(frame, ray, step->start + along * step->length, mode));
        covered_from = select_ints(empty & missed, scanline + 1, covered_from);
        const ints to =
            select_ints(empty & (missed == 0), index, spare_row * TALUS_COLUMN_BUFFER_STRIDE);
        scatter(columns[0], to, mode.filter ? bits_of(slope * scale) | 1U : step->hit[0]);
        if (hit_words_used(mode) > 1)
            scatter(columns[1], to, mode.filter ? bits_of(depth_loss * scale) : step->hit[1]);
    }
    return covered_from;
}

/* Joins the scanlines from `low` up to `high` to the band, or takes them if they are higher. */
KERNEL covered_band add_to_band(covered_band band, ints low, ints high)
{
    const masks counts = (low < high) & (high >= band.low);
    return (covered_band){
        select_ints(counts, select_ints(low > band.high, low, min_ints(low, band.low)), band.low),
        select_ints(counts, max_ints(high, band.high), band.high)};
}

KERNEL void colour_step(step_ends *step, const segment_samples *samples, int number,
                        const talus_frame *frame, const rays *ray,
                        const talus_sector_segment *segment)
{
    const mip_level level = colour_level(segment->source, segment->steps.colour_level);
    const map_points at = {samples->x[number], samples->y[number]};
    step->hit[TALUS_HIT_COLOUR] =
        add_fog(frame, unpack(gather(level.texels, texel_index(&level, at, false))),
                to_ints(fog_weight_after(samples, number, frame, ray)));
    step->hit[TALUS_HIT_DEPTH] = unfiltered_depth(samples, number);
}

/* Whether, in any lane, ground past `distance` could be seen over the band or under it. */
KERNEL bool may_see_outside(const talus_frame *frame, const rays *ray, float distance,
                            covered_band band)
{
    const floats below = to_floats(band.low - 1), rise = splat_float(frame->min_rise);
    const floats from = clip_distance(ray, distance), to = ray->leave;
    const masks stays_over = reaches(project(ray, from, lowered(ray, from, rise)), below) &
                             reaches(project(ray, to, lowered(ray, to, rise)), below);
    return any((stays_over == 0) & (below >= ray->first_scanline) & (from < to)) ||
           may_see_more(ray, distance, band.high);
}

/* Marches LANES rays of the sector into their columns, which must be empty. Returns the scanlines
 * from which those are still so. */
KERNEL ints march_with_holes(const talus_sector_job *job, int first_ray, variant mode)
{
    const talus_frame frame = *job->frame; /* a copy, which the stores cannot alias */
    const talus_hit_buffer columns = from_ray(job->column_buffer, first_ray);
    const rays ray = load_rays(job, first_ray);
    const ints first_scanline = splat_int(job->sector.first_scanline);
    covered_band band = {first_scanline, first_scanline};
    ints drawn_end = first_scanline, top = first_scanline;
    projected ground = {0};
    for (const talus_sector_segment *segment = job->segments;
         segment < job->segments + job->segment_count &&
         may_see_outside(&frame, &ray, segment->steps.start, band);
         segment++) {
        if (!any_on_segment(&ray, segment))
            continue;
        const masks entering = enters(&ray, segment);
        if (any(entering)) {
            ground = select_ground(entering, ground_at(&ray, segment, ray.enter, mode), ground);
            /* Beside the world or over a hole, the ground may start anywhere in view. */
            top = select_ints(
                entering, frame.over_ground ? first_scanline : scanline_above(&ray, ground), top);
        }
        segment_samples samples;
        ints tops[TALUS_MAX_SEGMENT_STEPS];
        const segment_ends ends = clip_segment(&ray, segment, mode);
        sample_heights(&samples, &ray, segment, &ends, mode);
        project_steps(&samples, tops, &ray, ground, mode);
        ground = ground_before(&samples, samples.count);
        for (int i = 0; i < samples.count; i++) {
            const ints low = min_ints(top, tops[i]), high = max_ints(top, tops[i]);
            const ints first = select_ints(low >= band.low, max_ints(low, band.high), low);
            const ints end =
                select_ints(ends.start < ends.end,
                            select_ints(high <= band.high, min_ints(high, band.low), high), first);
            top = tops[i];
            if (!any(first < end))
                continue;
            step_ends step = {.from = ground_before(&samples, i),
                              .to = ground_before(&samples, i + 1),
                              .start = samples.distance[i],
                              .length = samples.distance[i + 1] - samples.distance[i]};
            if (mode.remapped)
                step.left_out = is_cliff_to_hole(segment->source, &ray, &step, mode);
            if (!mode.filter)
                colour_step(&step, &samples, i, &frame, &ray, segment);
            band = add_to_band(
                band, draw_step(columns.words, segment->source, &ray, &step, first, end, mode),
                end);
            drawn_end = select_ints(first < end, max_ints(drawn_end, end), drawn_end);
        }
    }
    return drawn_end;
}
