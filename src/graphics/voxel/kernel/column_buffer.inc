/* Fills a sector's column buffer, which has a column for each ray and a row for each scanline. A
 * column is what plain voxel space would draw straight into a column of pixels. Rays are marched
 * LANES at a time, and their run starts are then expanded into their columns.
 *
 * Invariant: word 0 of every run start is 0 before each march. */

KERNEL uint32_t *column_buffer_row(talus_sector_scratch scratch, int word, ptrdiff_t scanline)
{
    return scratch.column_buffer[word] + scanline * TALUS_COLUMN_BUFFER_STRIDE;
}

/* Goes up the scanlines, as far as the highest y-buffer. In each lane, a scanline takes the hit
 * that starts there, or else continues the run from the scanline before. Clears the run starts. */
KERNEL void expand_runs(const talus_sector_job *job, int first_ray, ints y_buffer, bool underside,
                        variant mode)
{
    const talus_sector_scratch scratch = job->scratch;
    const int end = max_across_lanes(y_buffer);
    const int mirror_sum = job->sector.first_scanline + job->sector.end_scanline - 1;
    const words none = (words)splat_int(0);
    words hit[TALUS_HIT_WORDS] = {none, none};
    for (ptrdiff_t scanline = job->sector.first_scanline; scanline < end; scanline++) {
        const masks continues = load(scratch.run_starts[0] + scanline * LANES) == 0;
        if (mode.filter)
            hit[TALUS_HIT_INVERSE_DEPTH] = bits_of(from_bits(hit[TALUS_HIT_INVERSE_DEPTH]) +
                                                   from_bits(hit[TALUS_HIT_GRADIENT]));
        for (int word = 0; word < TALUS_HIT_WORDS && word < hit_words_used(mode); word++) {
            uint32_t *const to =
                column_buffer_row(scratch, word, underside ? mirror_sum - scanline : scanline) +
                first_ray;
            hit[word] = select_words(continues, hit[word],
                                     load(scratch.run_starts[word] + scanline * LANES));
            const words seen = select_words(y_buffer > (int32_t)scanline, hit[word], none);
            /* The top and the underside are on different scanlines, and 0 on each other's. */
            store(to, underside ? load(to) | seen : seen);
        }
        store(scratch.run_starts[0] + scanline * LANES, none);
    }
    /* Hidden ground may have left a hit at the highest y-buffer. */
    store(scratch.run_starts[0] + (ptrdiff_t)end * LANES, none);
}

KERNEL_NOINLINE void add_underside(const talus_sector_job *job, int first_ray,
                                   talus_segment_range range, variant mode)
{
    expand_runs(job, first_ray, march(job, first_ray, range, true, mode), true, mode);
}

/* With interleaved columns, the even rays were marched first. This puts the columns in the image's
 * order. Where a short, odd ray saw no ground, it takes the hit of the even ray before it. */
KERNEL_NOINLINE void interleave_columns(const talus_sector_job *job, int end_scanline,
                                        int word_count)
{
    enum { HALF = TALUS_SECTOR_RAYS / 2 };
    for (ptrdiff_t scanline = job->sector.first_scanline; scanline < end_scanline; scanline++)
        for (int word = 0; word < word_count; word++) {
            uint32_t *const row = column_buffer_row(job->scratch, word, scanline);
            uint32_t marched[TALUS_SECTOR_RAYS];
            memcpy(marched, row, sizeof marched);
            for (ptrdiff_t i = 0; i < HALF; i++) {
                row[2 * i] = marched[i];
                row[2 * i + 1] = marched[HALF + i] ? marched[HALF + i] : marched[i];
            }
        }
}

/* Fills the columns of LANES rays, and returns the scanline up to which it wrote them. */
KERNEL int fill_columns(const talus_sector_job *job, int first_ray, talus_segment_range range,
                        variant mode)
{
    if (mode.holes)
        return max_across_lanes(march_with_holes(job, first_ray, range, mode));
    const ints y_buffer = march(job, first_ray, range, false, mode);
    expand_runs(job, first_ray, y_buffer, false, mode);
    if (job->frame->distance_to_world > 0)
        add_underside(job, first_ray, range, mode);
    return max_across_lanes(y_buffer);
}

KERNEL void clear_column_buffer(const talus_sector_job *job, variant mode)
{
    const size_t rows = (size_t)(job->sector.end_scanline - job->sector.first_scanline);
    for (int word = 0; word < hit_words_used(mode); word++)
        memset(column_buffer_row(job->scratch, word, job->sector.first_scanline), 0,
               rows * TALUS_COLUMN_BUFFER_STRIDE * sizeof(uint32_t));
}

/* Returns the scanline from which no ray of the sector sees ground. Rows from there on are not
 * written. */
KERNEL int fill_column_buffer(const talus_sector_job *job, variant mode)
{
    int ends[TALUS_SECTOR_RAYS / LANES]; /* how far each vector of columns has been written */
    int end = job->sector.first_scanline;
    if (mode.holes)
        clear_column_buffer(job, mode);
    for (int packet = 0; packet < TALUS_SECTOR_RAYS; packet += TALUS_PACKET_RAYS) {
        const talus_segment_range range =
            talus_segments_of_rays(job->frame, &job->sector, packet, TALUS_PACKET_RAYS);
        for (int ray = packet; ray < packet + TALUS_PACKET_RAYS; ray += LANES) {
            ends[ray / LANES] = fill_columns(job, ray, range, mode);
            end = talus_maxi(end, ends[ray / LANES]);
        }
    }
    for (int word = 0; word < hit_words_used(mode); word++)
        for (int ray = 0; ray < TALUS_SECTOR_RAYS; ray += LANES)
            for (ptrdiff_t scanline = ends[ray / LANES]; scanline < end; scanline++)
                store(column_buffer_row(job->scratch, word, scanline) + ray, (words)splat_int(0));
    if (job->frame->settings.columns == TALUS_COLUMNS_INTERLEAVED)
        interleave_columns(job, end, hit_words_used(mode));
    return end;
}
