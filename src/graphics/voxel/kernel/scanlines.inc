/* Shades a sector's spans, one scanline after another, and writes them into the images.
 *
 * Invariant: every pixel of a span is written, with ground or else with sky. */

enum { SPAN_BATCH = 32, PREFETCH_ROWS_AHEAD = 6, PIXELS_PER_CACHE_LINE = 16 };

/* Copies a span's colours or depths into their image, and prefetches a later scanline's. */
KERNEL void write_span(void *image, const talus_fan *fan, int scanline, talus_span span,
                       const void *values)
{
    const uint32_t *const from = values;
    uint32_t *const to = (uint32_t *)image + fan->origin + scanline * fan->scanline_stride +
                         span.first * fan->pixel_stride;
    const int count = span.end - span.first;
    if (fan->sideways || count < LANES) {
        for (int i = 0; i < count; i++)
            memcpy(to + i * fan->pixel_stride, from + i, sizeof *to);
    } else {
        for (int i = 0; i < count - LANES; i += LANES)
            store(to + i, load(from + i));
        store(to + count - LANES, load(from + count - LANES));
    }
    /* Sideways, 16 scanlines share their cache lines, so each prefetches for every 16th pixel. */
    const int ahead = fan->sideways ? 2 * PIXELS_PER_CACHE_LINE : PREFETCH_ROWS_AHEAD;
    const int first = fan->sideways ? scanline % PIXELS_PER_CACHE_LINE : 0;
    const int end =
        fan->sideways ? count : count + PIXELS_PER_CACHE_LINE - 1; /* may not be aligned */
    for (int i = first; i < end && scanline + ahead + 1 < fan->end_scanline;
         i += PIXELS_PER_CACHE_LINE)
        __builtin_prefetch(to + ahead * fan->scanline_stride + i * fan->pixel_stride, 1);
}

/* The spans of some consecutive scanlines, in arrays so that the compiler can vectorise their loop.
 */
typedef struct span_batch {
    int first[SPAN_BATCH], end[SPAN_BATCH];
    int32_t first_ray[SPAN_BATCH], rays_per_pixel[SPAN_BATCH];
    float view_x[SPAN_BATCH], view_y[SPAN_BATCH], view_z[SPAN_BATCH];
} span_batch;

KERNEL void plan_spans(span_batch *batch, const talus_fan *fan, int sector, int first_scanline)
{
    for (int i = 0; i < SPAN_BATCH; i++) {
        const int scanline = first_scanline + i;
        const talus_span span = talus_sector_span(fan, sector, scanline);
        const talus_vec3 view = talus_vec3_along(
            talus_vec3_along(fan->corner, fan->per_scanline, scanline), fan->per_pixel, span.first);
        batch->first[i] = span.first;
        batch->end[i] = span.end;
        batch->first_ray[i] = span.first_ray;
        batch->rays_per_pixel[i] = span.rays_per_pixel;
        batch->view_x[i] = (float)view.x;
        batch->view_y[i] = (float)view.y;
        batch->view_z[i] = (float)view.z;
    }
}

/* Returns whether any pixel is left to the sky. */
KERNEL bool shade_hits(span_output *out, const talus_frame *frame, const span_input *in,
                       variant mode)
{
    if (!mode.filter)
        return shade_unfiltered(out, in, mode);
    return mode.windows ? shade_from_sources(out, frame, in, mode)
                        : shade_filtered(out, frame, in, mode);
}

KERNEL void shade_sector(const talus_sector_job *job, int first_sky_scanline, variant mode)
{
    const talus_frame frame = *job->frame; /* copies, which the stores cannot alias */
    const talus_fan fan = *job->fan;
    const int first_scanline = job->sector.first_scanline, end_scanline = job->sector.end_scanline;
    span_batch batch;
    for (int scanline = first_scanline; scanline < end_scanline; scanline++) {
        const int i = (scanline - first_scanline) & (SPAN_BATCH - 1);
        if (i == 0)
            plan_spans(&batch, &fan, job->sector.number, scanline);
        const talus_span span = {batch.first[i], batch.end[i], batch.first_ray[i],
                                 batch.rays_per_pixel[i]};
        if (span.end <= span.first)
            continue;
        const span_input in = {.span = span,
                               .vector_count = (span.end - span.first) / LANES + 1,
                               .hits = {hit_row(job->column_buffer, 0, scanline),
                                        hit_row(job->column_buffer, 1, scanline)},
                               .first_view = {batch.view_x[i], batch.view_y[i], batch.view_z[i]},
                               .view_per_pixel = {(float)fan.per_pixel.x, (float)fan.per_pixel.y,
                                                  (float)fan.per_pixel.z}};
        if (frame.sky && scanline >= first_sky_scanline)
            prefetch_sky(frame.sky, &in, &fan, scanline);
        span_output out;
        if (scanline >= first_sky_scanline)
            shade_sky(&out, &frame, &in, true, mode);
        else if (shade_hits(&out, &frame, &in, mode))
            shade_sky(&out, &frame, &in, false, mode);
        write_span(frame.colours, &fan, scanline, span, out.colours);
        if (mode.depths)
            write_span(frame.depths, &fan, scanline, span, out.depths);
    }
}
