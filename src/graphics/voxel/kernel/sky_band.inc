/* A sector of the fan that is `only_sky`: a band of whole rows, drawn in tiles as wide as the
 * longest span. */

enum {
    SKY_TILE_WIDTH = 2 * TALUS_SECTOR_RAYS,
    SKY_TILE_VECTORS = SKY_TILE_WIDTH / 2 / LANES + 1 /* of a row, at a stride of 2 */
};

KERNEL span_input sky_span(const talus_fan *fan, talus_span span, int row)
{
    const talus_vec3 view = talus_vec3_along(talus_vec3_along(fan->corner, fan->per_scanline, row),
                                             fan->per_pixel, span.first);
    return (span_input){.span = span,
                        .vector_count = (span.end - span.first) / LANES + 1,
                        .first_view = {(float)view.x, (float)view.y, (float)view.z},
                        .view_per_pixel = {(float)fan->per_pixel.x, (float)fan->per_pixel.y,
                                           (float)fan->per_pixel.z}};
}

KERNEL void draw_sky_tile(const talus_sector_job *job, talus_span span, variant mode)
{
    for (int row = job->sector.first_scanline; row < job->sector.end_scanline; row++) {
        const span_input in = sky_span(job->fan, span, row);
        words colours[MAX_SPAN_VECTORS];
        shade_background(colours, job->frame, &in, mode);
        write_span(job->frame->colours, job->fan, row, span, colours);
    }
}

/* Finds the texels for every second pixel of every second row, and starts fetching them. Down the
 * tile, the points in the sky's image are interpolated, which moves them by a small part of a
 * texel. */
KERNEL void find_sky_taps(bilinear_taps taps[][SKY_TILE_VECTORS], const talus_sector_job *job,
                          talus_span span, bool filter)
{
    const talus_frame *const frame = job->frame;
    const talus_image sky = *frame->sky; /* a copy, which the stores cannot alias */
    const int first = job->sector.first_scanline, rows = job->sector.end_scanline - first;
    const span_input top = sky_span(job->fan, span, first);
    const span_input bottom = sky_span(job->fan, span, first + rows);
    for (int i = 0; i < SKY_TILE_VECTORS; i++) {
        const ints pixels = pixels_of(i, 2);
        const sky_points from = sky_points_of(&sky, sky_directions(frame, &top, pixels), filter);
        const sky_points to = sky_points_of(&sky, sky_directions(frame, &bottom, pixels), filter);
        for (int row = 0; row <= rows; row += 2) {
            const floats share = splat_float((float)row / (float)rows);
            bilinear_taps *const found = &taps[row / 2][i];
            *found = sky_taps(&sky, (sky_points){mix_floats(from.x, to.x, share),
                                                 mix_floats(from.y, to.y, share)});
            /* Neighbours share cache lines, so each row prefetches for every fourth lane. */
            const int32_t *const texels = (const int32_t *)&found->north_west;
            for (int lane = row / 2 % 4; lane < LANES; lane += 4)
                for (int south = 0; south <= filter; south++)
                    __builtin_prefetch(sky.pixels + texels[lane] + (ptrdiff_t)south * sky.width, 0,
                                       2);
        }
    }
}

/* At a stride of 2 both ways. */
KERNEL void draw_magnified_sky_tile(const talus_sector_job *job, talus_span span, bool filter)
{
    const talus_image sky = *job->frame->sky; /* copies, which the stores cannot alias */
    const talus_fan fan = *job->fan;
    const int first = job->sector.first_scanline, end = job->sector.end_scanline;
    bilinear_taps taps[TALUS_SKY_BAND_ROWS / 2 + 1][SKY_TILE_VECTORS];
    find_sky_taps(taps, job, span, filter);
    words present[2 * SKY_TILE_VECTORS] = {0}, between[2 * SKY_TILE_VECTORS];
    for (int row = first; row <= end; row += 2) {
        const bilinear_taps *const on_row = taps[(row - first) / 2];
        words even = sky_colour(&sky, on_row[0], filter);
        for (int i = 0; i < SKY_TILE_VECTORS - 1; i++) {
            const words following = sky_colour(&sky, on_row[i + 1], filter);
            words both[2];
            fill_odd_colours(both, even, following);
            even = following;
            for (int k = 0; k < 2; k++) {
                between[2 * i + k] = average_bytes(present[2 * i + k], both[k]);
                present[2 * i + k] = both[k];
            }
        }
        if (row > first)
            write_span(job->frame->colours, &fan, row - 1, span, between);
        if (row < end)
            write_span(job->frame->colours, &fan, row, span, present);
    }
}

KERNEL_NOINLINE void draw_sky_band(const talus_sector_job *job)
{
    const talus_frame *const frame = job->frame;
    const ptrdiff_t width = job->fan->scanline_length;
    for (int left = 0; left < width; left += SKY_TILE_WIDTH) {
        const talus_span span = {.first = left,
                                 .end = talus_mini(left + SKY_TILE_WIDTH, (int)width)};
        if (!frame->sky || !is_sky_magnified(frame))
            draw_sky_tile(job, span, (variant){.filter = !frame->settings.no_filter});
        else if (frame->settings.no_filter)
            draw_magnified_sky_tile(job, span, false);
        else
            draw_magnified_sky_tile(job, span, true);
    }
    float *const depths = frame->depths;
    const ptrdiff_t end = job->sector.end_scanline * width;
    for (ptrdiff_t pixel = job->sector.first_scanline * width; depths && pixel < end; pixel++)
        depths[pixel] = INFINITY;
}
