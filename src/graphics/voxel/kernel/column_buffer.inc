/* Fills a sector's column buffer, which has a column for each ray and a row for each scanline. A
 * column is what plain voxel space would draw straight into a column of pixels. The march leaves
 * its run starts in the empty buffer, and they are expanded where they lie. */

KERNEL void clear_hits(const talus_sector_job *job, uint32_t *hits)
{
    const ptrdiff_t first = job->sector.first_scanline, rows = job->sector.end_scanline - first;
    memset(hits + first * TALUS_COLUMN_BUFFER_STRIDE, 0,
           (size_t)rows * TALUS_COLUMN_BUFFER_STRIDE * sizeof *hits);
}

KERNEL int highest_of(const ints y_buffers[PACKETS])
{
    ints highest = y_buffers[0];
    for (int i = 1; i < PACKETS; i++)
        highest = max_ints(highest, y_buffers[i]);
    return max_across_lanes(highest);
}

/* Goes up the scanlines, as far as the highest y-buffer, which it returns. In each lane, a scanline
 * takes the hit that starts there, or else continues the run from the scanline before. */
KERNEL int expand_runs(const talus_sector_job *job, talus_hit_buffer run_starts,
                       const ints y_buffers[PACKETS], bool underside, variant mode)
{
    const talus_hit_buffer columns = job->column_buffer;
    const int end = highest_of(y_buffers);
    const int mirror_sum = job->sector.first_scanline + job->sector.end_scanline - 1;
    const words none = (words)splat_int(0);
    words hits[PACKETS][TALUS_HIT_WORDS] = {0};
    for (int scanline = job->sector.first_scanline; scanline < end; scanline++)
        for (int i = 0; i < PACKETS; i++) {
            words *const hit = hits[i];
            const int ray = i * LANES;
            const masks continues = load(hit_row(run_starts, 0, scanline) + ray) == 0;
            if (mode.filter)
                hit[TALUS_HIT_INVERSE_DEPTH] = bits_of(from_bits(hit[TALUS_HIT_INVERSE_DEPTH]) +
                                                       from_bits(hit[TALUS_HIT_GRADIENT]));
            for (int word = 0; word < TALUS_HIT_WORDS && word < hit_words_used(mode); word++) {
                uint32_t *const to =
                    hit_row(columns, word, underside ? mirror_sum - scanline : scanline) + ray;
                hit[word] = select_words(continues, hit[word],
                                         load(hit_row(run_starts, word, scanline) + ray));
                const words seen = select_words(y_buffers[i] > scanline, hit[word], none);
                /* The top and the underside are on different scanlines, and 0 on each other's. */
                store(to, underside ? load(to) | seen : seen);
            }
        }
    return end;
}

KERNEL int draw_face(const talus_sector_job *job, bool underside, variant mode)
{
    const talus_hit_buffer run_starts = underside ? job->underside : job->column_buffer;
    ints y_buffers[PACKETS];
    march(job, run_starts, y_buffers, underside, mode);
    return expand_runs(job, run_starts, y_buffers, underside, mode);
}

KERNEL_NOINLINE void add_underside(const talus_sector_job *job, variant mode)
{
    draw_face(job, true, mode);
}

KERNEL int draw_with_holes(const talus_sector_job *job, variant mode)
{
    for (int word = 0; word < hit_words_used(mode); word++)
        clear_hits(job, job->column_buffer.words[word]);
    ints ends[PACKETS];
    for (int i = 0; i < PACKETS; i++)
        ends[i] = march_with_holes(job, i * LANES, mode);
    return highest_of(ends);
}

/* With interleaved columns, the even rays were marched first. This puts the columns in the image's
 * order. Where a short, odd ray saw no ground, it takes the hit of the even ray before it. */
KERNEL_NOINLINE void interleave_columns(const talus_sector_job *job, int end_scanline,
                                        int word_count)
{
    enum { HALF = TALUS_SECTOR_RAYS / 2 };
    for (ptrdiff_t scanline = job->sector.first_scanline; scanline < end_scanline; scanline++)
        for (int word = 0; word < word_count; word++) {
            uint32_t *const row = hit_row(job->column_buffer, word, scanline);
            uint32_t marched[TALUS_SECTOR_RAYS];
            memcpy(marched, row, sizeof marched);
            for (ptrdiff_t i = 0; i < HALF; i++) {
                row[2 * i] = marched[i];
                row[2 * i + 1] = marched[HALF + i] ? marched[HALF + i] : marched[i];
            }
        }
}

/* Returns the scanline from which no ray of the sector sees ground. Rows from there on are not to
 * be read. */
KERNEL int fill_column_buffer(const talus_sector_job *job, variant mode)
{
    const int end = mode.holes ? draw_with_holes(job, mode) : draw_face(job, false, mode);
    if (!mode.holes && job->frame->distance_to_world > 0)
        add_underside(job, mode);
    if (job->frame->settings.columns == TALUS_COLUMNS_INTERLEAVED)
        interleave_columns(job, end, hit_words_used(mode));
    return end;
}
