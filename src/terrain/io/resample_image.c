#include "terrain/io/resample_image.h"

#include "math/scalar.h"
#include "platform/parallel.h"

talus_rgba talus_image_colour_at(const talus_image *image, talus_vec2 at)
{
    const double rounding = 1e-6; /* leaves no gap between two images */
    if (!(at.x >= -rounding && at.y >= -rounding && at.x <= image->width + rounding &&
          at.y <= image->height + rounding))
        return (talus_rgba){0};
    at = (talus_vec2){at.x - 0.5, at.y - 0.5};
    const int west = (int)floor(at.x), north = (int)floor(at.y);
    double r = 0, g = 0, b = 0, a = 0;
    for (int k = 0; k < 4; k++) {
        const int column = west + k % 2, row = north + k / 2;
        const talus_rgba pixel =
            image->pixels[(size_t)talus_clampi(row, 0, image->height - 1) * (size_t)image->width +
                          (size_t)talus_clampi(column, 0, image->width - 1)];
        const double weight = (1 - fabs(at.x - column)) * (1 - fabs(at.y - row)) * pixel.a;
        r += weight * pixel.r;
        g += weight * pixel.g;
        b += weight * pixel.b;
        a += weight;
    }
    const double factor = a > 0 ? 1 / a : 0;
    return (talus_rgba){(uint8_t)floor(r * factor + 0.5), (uint8_t)floor(g * factor + 0.5),
                        (uint8_t)floor(b * factor + 0.5), (uint8_t)floor(a + 0.5)};
}

/* The mean of the pixels whose centres lie within `reach` of `at`, each weighted by its alpha. */
static talus_rgba mean_round(const talus_image *image, talus_vec2 at, talus_vec2 reach)
{
    const int west = (int)talus_clamp(at.x - reach.x + 0.5, 0, image->width - 1);
    const int east = (int)talus_clamp(at.x + reach.x + 0.5, west + 1, image->width);
    const int north = (int)talus_clamp(at.y - reach.y + 0.5, 0, image->height - 1);
    const int south = (int)talus_clamp(at.y + reach.y + 0.5, north + 1, image->height);
    uint64_t r = 0, g = 0, b = 0, a = 0;
    for (int row = north; row < south; row++)
        for (int column = west; column < east; column++) {
            const talus_rgba pixel =
                image->pixels[(size_t)row * (size_t)image->width + (size_t)column];
            r += (uint64_t)pixel.r * pixel.a;
            g += (uint64_t)pixel.g * pixel.a;
            b += (uint64_t)pixel.b * pixel.a;
            a += pixel.a;
        }
    const float factor = a > 0 ? 1 / (float)a : 0;
    const float alpha = (float)a / ((float)(east - west) * (float)(south - north));
    return (talus_rgba){(uint8_t)((float)r * factor + 0.5F), (uint8_t)((float)g * factor + 0.5F),
                        (uint8_t)((float)b * factor + 0.5F), (uint8_t)(alpha + 0.5F)};
}

typedef struct resampling {
    talus_drape from, to;
} resampling;

static void resample_rows(const void *context, talus_chunk rows)
{
    const resampling *const job = context;
    const talus_image in = job->from.image, out = job->to.image;
    const talus_vec2 per_unit = {in.width / (job->from.east - job->from.west),
                                 in.height / (job->from.north - job->from.south)};
    const talus_vec2 corner = {(job->to.west - job->from.west) * per_unit.x,
                               (job->from.north - job->to.north) * per_unit.y};
    const talus_vec2 step = {(job->to.east - job->to.west) / out.width * per_unit.x,
                             (job->to.north - job->to.south) / out.height * per_unit.y};
    const bool reduces = talus_max(step.x, step.y) > 1.5;
    for (int row = rows.begin; row < rows.end; row++)
        for (int column = 0; column < out.width; column++) {
            const talus_vec2 at = {talus_clamp(corner.x + (column + 0.5) * step.x, 0, in.width),
                                   talus_clamp(corner.y + (row + 0.5) * step.y, 0, in.height)};
            out.pixels[(size_t)row * (size_t)out.width + (size_t)column] =
                reduces ? mean_round(&in, at, (talus_vec2){step.x / 2, step.y / 2})
                        : talus_image_colour_at(&in, at);
        }
}

void talus_image_resample(const talus_drape *to, talus_image image, talus_box edges,
                          talus_compute compute)
{
    talus_parallel_for(
        compute, 0, to->image.height, talus_rows_a_chunk(to->image.width), resample_rows,
        &(resampling){{image, edges.west, edges.east, edges.south, edges.north}, *to});
}
