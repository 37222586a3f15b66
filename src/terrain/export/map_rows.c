/* A pixel is the mean of the bilinear surface through the source's values, weighted by a tent round
 * the pixel's centre. The tent has no width unless the map shrinks, and then it nearly reaches the
 * next pixels, which stops aliasing. It never reaches past the terrain's edge. So a plane stays
 * that plane, a corner keeps its value, and no pixel leaves the source's range. */
#include "terrain/export/map_rows.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "terrain/export/paged_tiles.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* A narrower tent would change nothing, and its weights would be mostly rounding. */
static const double MIN_RADIUS = 1.0 / 64;

/* For one pixel along one axis, in the source's coordinates. */
typedef struct tent {
    double centre, radius;
    int first, count; /* the values that have a weight */
} tent;

struct talus_map_rows {
    const talus_map *map;
    talus_map_source source; /* the map's, with the samples that are at hand */
    talus_region region;
    talus_progress progress;
    tent *columns;    /* for each of the region's */
    double *weights;  /* of all those, one after the other */
    int first, count; /* the source's columns that they cover */
    double *sums;     /* for each thread, those columns filtered from north to south */
    float *band;
    int band_row; /* the first in `band`, or -1 */
};

static tent tent_at(talus_source_axis axis, int pixels, int pixel)
{
    const double length = axis.to - axis.from, step = fabs(length) / (pixels - 1);
    const double last = axis.count - 1;
    const double centre = talus_clamp(axis.from + pixel * length / (pixels - 1), 0, last);
    /* Bilinear interpolation is itself a tent of radius 1, and variances add. */
    double radius = sqrt(talus_max(step * step - 1, 0));
    radius = talus_min(radius, talus_min(centre, last - centre));
    radius = talus_min(radius, step * talus_mini(pixel, pixels - 1 - pixel));
    if (radius < MIN_RADIUS)
        radius = 0;
    const int first = talus_maxi((int)floor(centre - radius), 0);
    const int end = talus_mini((int)ceil(centre + radius) + 1, axis.count);
    return (tent){centre, radius, first, end - first};
}

/* The tent of radius 1, integrated twice. */
static double second_integral(double x)
{
    const double inside = talus_max(1 - fabs(x), 0);
    return fabs(x) / 2 + inside * inside * inside / 6;
}

/* Convolving with a tent is taking the second difference of the second integral. */
static double weight_of(tent t, int value)
{
    const double x = value - t.centre, r = t.radius;
    if (r == 0)
        return 1 - fabs(x);
    return (second_integral(x - r) - 2 * second_integral(x) + second_integral(x + r)) / (r * r);
}

static bool weigh_columns(talus_map_rows *rows, talus_error *error)
{
    const talus_map *const map = rows->map;
    size_t total = 0;
    int first = map->source.x.count, end = 0;
    for (int i = 0; i < rows->region.width; i++) {
        const tent t = rows->columns[i] =
            tent_at(map->source.x, map->width, rows->region.column + i);
        total += (size_t)t.count;
        first = talus_mini(first, t.first);
        end = talus_maxi(end, t.first + t.count);
    }
    rows->first = first;
    rows->count = end - first;
    double *weight = rows->weights = talus_allocate(total, sizeof *weight, error);
    for (int i = 0; weight && i < rows->region.width; i++)
        for (int k = 0; k < rows->columns[i].count; k++)
            *weight++ = weight_of(rows->columns[i], rows->columns[i].first + k);
    return rows->weights != NULL;
}

static size_t sums_a_row(const talus_map_rows *rows)
{
    return (size_t)rows->count * (size_t)rows->map->source.channels;
}

static size_t floats_a_row(const talus_map_rows *rows)
{
    return (size_t)rows->region.width * (size_t)rows->map->source.pixel_channels;
}

talus_map_rows *talus_map_rows_create(const talus_map *map, talus_region region,
                                      talus_progress progress, talus_error *error)
{
    talus_map_rows *const rows = talus_allocate(1, sizeof *rows, error);
    if (!rows)
        return NULL;
    *rows = (talus_map_rows){
        .map = map, .source = map->source, .region = region, .progress = progress, .band_row = -1};
    rows->columns = talus_allocate((size_t)region.width, sizeof *rows->columns, error);
    if (rows->columns && weigh_columns(rows, error)) {
        const size_t threads = (size_t)talus_thread_count(map->compute);
        rows->sums = talus_allocate(threads * sums_a_row(rows), sizeof *rows->sums, error);
        rows->band = talus_allocate(TALUS_BAND_ROWS * floats_a_row(rows), sizeof(float), error);
    }
    if (rows->sums && rows->band)
        return rows;
    talus_map_rows_destroy(rows);
    return NULL;
}

void talus_map_rows_destroy(talus_map_rows *rows)
{
    if (!rows)
        return;
    free(rows->columns);
    free(rows->weights);
    free(rows->sums);
    free(rows->band);
    free(rows);
}

static void filter_across(const talus_map_rows *rows, const double *sums, float *pixel)
{
    const talus_map_source *const source = &rows->map->source;
    const double *weight = rows->weights;
    for (int i = 0; i < rows->region.width; i++, pixel += source->pixel_channels) {
        const tent *const t = &rows->columns[i];
        const double *sum = sums + (size_t)(t->first - rows->first) * (size_t)source->channels;
        if (t->count == 1) { /* every pixel, unless the map is resampled */
            source->to_pixel(sum, pixel);
            weight++;
            continue;
        }
        double mean[TALUS_MAX_SOURCE_CHANNELS] = {0};
        for (int k = 0; k < t->count; k++, weight++)
            for (int channel = 0; channel < source->channels; channel++)
                mean[channel] += *weight * *sum++;
        source->to_pixel(mean, pixel);
    }
}

static void fill_band(const void *context, talus_chunk chunk)
{
    const talus_map_rows *const rows = context;
    const talus_map_source *const source = &rows->source;
    double *const sums = rows->sums + (size_t)chunk.thread * sums_a_row(rows);
    for (int row = chunk.begin; row < chunk.end; row++) {
        const tent t = tent_at(source->y, rows->map->height, rows->region.row + row);
        memset(sums, 0, sums_a_row(rows) * sizeof *sums);
        for (int k = t.first; k < t.first + t.count; k++)
            source->add(source, rows->first - source->first_column, k - source->first_row,
                        rows->count, weight_of(t, k), sums);
        filter_across(rows, sums, rows->band + (size_t)(row - rows->band_row) * floats_a_row(rows));
    }
}

static void fill_rows(talus_map_rows *rows, int begin, int end)
{
    talus_parallel_for(rows->map->compute, begin, end,
                       talus_rows_a_chunk(talus_maxi(rows->count, rows->region.width)), fill_band,
                       rows);
}

/* The source's values that those rows of the region are made from. */
static talus_region values_under(const talus_map_rows *rows, int begin, int end)
{
    int first = rows->source.y.count, beyond = 0;
    for (int row = begin; row < end; row++) {
        const tent t = tent_at(rows->source.y, rows->map->height, rows->region.row + row);
        first = talus_mini(first, t.first);
        beyond = talus_maxi(beyond, t.first + t.count);
    }
    return (talus_region){rows->first, first, rows->count, beyond - first};
}

/* For a row whose samples are too many for one read. Each column is summed in the same order. */
static bool fill_row_by_parts(talus_map_rows *rows, int row, talus_error *error)
{
    enum { PART_WIDTH = 4096, PART_HEIGHT = 64 };
    talus_map_source *const source = &rows->source;
    const tent t = tent_at(source->y, rows->map->height, rows->region.row + row);
    const talus_region under = values_under(rows, row, row + 1);
    memset(rows->sums, 0, sums_a_row(rows) * sizeof *rows->sums);
    for (int y = 0; y < under.height; y += PART_HEIGHT)
        for (int x = 0; x < under.width; x += PART_WIDTH) {
            const talus_region part = {under.column + x, under.row + y,
                                       talus_mini(PART_WIDTH, under.width - x),
                                       talus_mini(PART_HEIGHT, under.height - y)};
            talus_surrounded samples;
            if (!talus_progress_report(rows->progress, (double)row / rows->region.height, error) ||
                !talus_surrounded_read(&samples, source->paged, part, error))
                return false;
            source->samples = samples.terrain;
            for (int k = part.row; k < part.row + part.height; k++)
                source->add(source, part.column - samples.region.column, k - samples.region.row,
                            part.width, weight_of(t, k),
                            rows->sums + (size_t)x * (size_t)source->channels);
            talus_terrain_destroy(samples.terrain);
        }
    filter_across(rows, rows->sums,
                  rows->band + (size_t)(row - rows->band_row) * floats_a_row(rows));
    return true;
}

/* In as few reads as an eighth of the memory limit allows. */
static bool fill_rows_from_pages(talus_map_rows *rows, int begin, int end, talus_error *error)
{
    talus_map_source *const source = &rows->source;
    const talus_region under = values_under(rows, begin, end);
    /* They are read, with a margin, as a resident terrain. */
    const bool too_large = talus_maxi(under.width, under.height) > TALUS_MAX_SIDE - 2 ||
                           talus_resident_bytes(under.width, under.height) >
                               (double)talus_paged_describe(source->paged).memory / 8;
    if (too_large && end - begin == 1)
        return fill_row_by_parts(rows, begin, error);
    if (too_large)
        return fill_rows_from_pages(rows, begin, (begin + end) / 2, error) &&
               fill_rows_from_pages(rows, (begin + end) / 2, end, error);
    talus_surrounded samples;
    if (!talus_progress_report(rows->progress, (double)begin / rows->region.height, error) ||
        !talus_surrounded_read(&samples, source->paged, under, error))
        return false;
    source->samples = samples.terrain;
    source->first_column = samples.region.column;
    source->first_row = samples.region.row;
    fill_rows(rows, begin, end);
    talus_terrain_destroy(samples.terrain);
    return true;
}

float *talus_map_row(talus_map_rows *rows, int row, talus_error *error)
{
    const int band_row = row - row % TALUS_BAND_ROWS, height = rows->region.height;
    if (band_row != rows->band_row) {
        if (!talus_progress_report(rows->progress, (double)row / height, error))
            return NULL;
        rows->band_row = band_row;
        const int end = talus_mini(band_row + TALUS_BAND_ROWS, height);
        if (!rows->source.paged)
            fill_rows(rows, band_row, end);
        else if (!fill_rows_from_pages(rows, band_row, end, error))
            return NULL;
    }
    return rows->band + (size_t)(row - band_row) * floats_a_row(rows);
}
