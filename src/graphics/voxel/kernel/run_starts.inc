/* The hits with which runs start, and where they are kept. march.inc has the method. */

KERNEL int hit_words_used(variant mode)
{
    return mode.filter || mode.depths ? 2 : 1;
}

/* Where each lane's ray has its hit on a scanline, counted from the first lane's column. */
KERNEL ints hit_index(ints scanline)
{
    return scanline * TALUS_COLUMN_BUFFER_STRIDE + lane_numbers();
}

KERNEL talus_hit_buffer from_ray(talus_hit_buffer buffer, int ray)
{
    return (talus_hit_buffer){{buffer.words[0] + ray, buffer.words[1] + ray}};
}

KERNEL uint32_t *hit_row(talus_hit_buffer buffer, int word, ptrdiff_t scanline)
{
    return buffer.words[word] + scanline * TALUS_COLUMN_BUFFER_STRIDE;
}

/* A sector's run starts. Word 0 is 0 where no run starts, in the rows that have been cleared. */
typedef struct run_start_rows {
    talus_hit_buffer hits;
    int cleared_end;
} run_start_rows;

/* Clearing rows just before they are written also brings them into the nearest cache. */
KERNEL void clear_rows_until(run_start_rows *rows, int end)
{
    int scanline = rows->cleared_end;
    uint32_t *row = hit_row(rows->hits, 0, scanline);
    for (; scanline < end; scanline++, row += TALUS_COLUMN_BUFFER_STRIDE)
        for (int ray = 0; ray < TALUS_SECTOR_RAYS; ray += LANES)
            store(row + ray, (words)splat_int(0));
    rows->cleared_end = scanline;
}

/* Filtered, the ground is a straight line from each step's start (y0, d0) to its end (y1, d1).
 * Along that, 1 / depth is linear in the scanline s:
 *
 *   1 / depth = ((y1 - y0) + (s + 1) * (d0 - d1)) / (d0 * (y1 - y0) + y0 * (d0 - d1))
 *
 * A run starts with its value at s = y_buffer, and its gradient. */
KERNEL void write_filtered_run_starts(const segment_samples *samples, talus_hit_buffer run_starts)
{
    ints starts[TALUS_MAX_SEGMENT_STEPS];
    for (int i = 0; i < samples->visible_count; i++)
        starts[i] = hit_index(samples->run_start[i]);
    for (int i = 0; i < samples->visible_count; i++) {
        const int step = samples->visible[i];
        const projected from = ground_before(samples, step), to = ground_before(samples, step + 1);
        const floats y_gain = to.y - from.y, depth_loss = from.depth - to.depth;
        const floats scale = 1 / (from.depth * y_gain + from.y * depth_loss);
        const floats inverse_depth =
            (y_gain + (to_floats(samples->run_start[i]) + 1) * depth_loss) * scale;
        /* The lowest bit is set because a word of 0 means that no run starts. */
        scatter(run_starts.words[TALUS_HIT_INVERSE_DEPTH], starts[i], bits_of(inverse_depth) | 1U);
        scatter(run_starts.words[TALUS_HIT_GRADIENT], starts[i], bits_of(depth_loss * scale));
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
KERNEL void write_unfiltered_run_starts(const segment_samples *samples, talus_hit_buffer run_starts,
                                        const talus_frame *frame, const rays *ray,
                                        const talus_sector_segment *segment, variant mode)
{
    const mip_level level = colour_level(segment->source, segment->steps.colour_level);
    ints texels[TALUS_SEGMENT_STEPS], starts[TALUS_SEGMENT_STEPS];
    for (int i = 0; i < samples->visible_count; i++) {
        const map_points at = {samples->x[samples->visible[i]], samples->y[samples->visible[i]]};
        texels[i] = texel_index(&level, at, false);
        starts[i] = hit_index(samples->run_start[i]);
    }
    /* The fog changes little in one segment, so it is interpolated, with 8 more bits. */
    enum { LAST = TALUS_SEGMENT_STEPS - 1 };
    const floats near = fog_weight_after(samples, 0, frame, ray);
    const floats far = fog_weight_after(samples, LAST, frame, ray);
    const ints fog = to_ints(near * 256), fog_per_step = to_ints((far - near) * (256.0F / LAST));
    for (int i = 0; i < samples->visible_count; i++)
        scatter(run_starts.words[TALUS_HIT_COLOUR], starts[i],
                add_fog(frame, unpack(gather(level.texels, texels[i])),
                        (fog + fog_per_step * samples->visible[i]) >> 8));
    for (int i = 0; mode.depths && i < samples->visible_count; i++)
        scatter(run_starts.words[TALUS_HIT_DEPTH], starts[i],
                unfiltered_depth(samples, samples->visible[i]));
}
