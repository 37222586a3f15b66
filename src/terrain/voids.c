/* Fills voids by solving Laplace's equation over them, with the samples that have data as the
 * boundary. The method is cascadic multigrid (Bornemann and Deuflhard, "The cascadic multigrid
 * method for elliptic problems", 1996): fill a grid of half the size, interpolate that as a first
 * guess, and relax.
 *
 * Invariants: a sample that has data never changes, and no filled one leaves the range of those. */
#include "terrain/voids.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "util/bits.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

enum {
    MIN_SWEEPS = 5,
    MAX_SWEEPS = 256,
    UPDATES_PER_LEVEL = 1 << 24, /* a budget: small voids get more sweeps, and converge */
    THREADED_SAMPLES = 1 << 18,  /* a loop over fewer runs on one thread */
    SAMPLES_PER_CHUNK = 1 << 15
};

typedef struct grid {
    int width, height;
    float *values;
} grid;

/* Voids side by side in a row, from `first` up to `end`. */
typedef struct run {
    uint16_t row, first, end;
} run;

typedef struct run_list {
    run *runs;
    size_t count, capacity, samples;
} run_list;

typedef struct filling {
    float row_weight, column_weight; /* the weights of a neighbour in the row and in the column */
    talus_range range;
    double samples; /* of the finest grid */
    talus_compute compute;
    talus_progress progress;
    talus_error *error;
} filling;

static float *row_of(grid level, int row)
{
    return level.values + (size_t)talus_clampi(row, 0, level.height - 1) * (size_t)level.width;
}

static bool find_runs(grid level, run_list *list, talus_error *error)
{
    for (int row = 0; row < level.height; row++) {
        const float *const values = row_of(level, row);
        int left = 0;
        for (int column = 0; column < level.width; column++)
            left += isnan(values[column]) != 0;
        list->samples += (size_t)left;
        for (int column = 0; left > 0;) {
            while (!isnan(values[column]))
                column++;
            const int first = column;
            while (column < level.width && isnan(values[column]))
                column++;
            if (!talus_reserve(&list->runs, &list->capacity, list->count + 1, sizeof(run), error))
                return false;
            list->runs[list->count++] = (run){(uint16_t)row, (uint16_t)first, (uint16_t)column};
            left -= column - first;
        }
    }
    return true;
}

/* For a loop whose iterations visit so many samples in all. */
static int chunk_size_for(size_t iterations, size_t samples)
{
    return (int)(samples > THREADED_SAMPLES ? 1 + (uint64_t)iterations * SAMPLES_PER_CHUNK / samples
                                            : iterations);
}

typedef struct grid_pair {
    grid fine, coarse;
} grid_pair;

/* Restriction: each coarse sample is the mean of those of its four fine ones that have data. */
static void restrict_rows(const void *context, talus_chunk rows)
{
    const grid_pair *const pair = context;
    const grid fine = pair->fine, coarse = pair->coarse;
    for (int row = rows.begin; row < rows.end; row++) {
        const float *const north = row_of(fine, 2 * row), *const south = row_of(fine, 2 * row + 1);
        float *const out = row_of(coarse, row);
        for (int column = 0; column < coarse.width; column++) {
            const int west = 2 * column, east = talus_mini(west + 1, fine.width - 1);
            const float four[] = {north[west], north[east], south[west], south[east]};
            float sum = 0, count = 0;
            for (int k = 0; k < 4; k++) {
                sum += isnan(four[k]) ? 0 : four[k];
                count += isnan(four[k]) ? 0.0F : 1.0F;
            }
            out[column] = count > 0 ? sum / count : NAN;
        }
    }
}

/* Prolongation: the first guess for a run, bilinear in the coarse grid. */
static void prolong(grid coarse, grid fine, run voids)
{
    const float *const near = row_of(coarse, voids.row / 2);
    const float *const far = row_of(coarse, voids.row / 2 + (voids.row % 2 ? 1 : -1));
    float *const out = row_of(fine, voids.row);
    for (int column = voids.first; column < voids.end; column++) {
        const int own = column / 2;
        const int other = talus_clampi(own + (column % 2 ? 1 : -1), 0, coarse.width - 1);
        out[column] = talus_mixf(talus_mixf(near[own], near[other], 0.25F),
                                 talus_mixf(far[own], far[other], 0.25F), 0.25F);
    }
}

static inline float relaxed(const filling *job, float omega, float here, float west, float east,
                            float north, float south)
{
    const float residual = job->row_weight * ((west - here) + (east - here)) +
                           job->column_weight * ((north - here) + (south - here));
    return talus_clampf(here + omega * residual, job->range.low, job->range.high);
}

/* Red-black successive over-relaxation. A sample of one colour reads only the other colour, so the
 * result depends neither on the order of the runs nor on the threads. */
static void relax(const filling *job, grid level, run voids, int colour, float omega)
{
    const float *const north = row_of(level, voids.row - 1);
    const float *const south = row_of(level, voids.row + 1);
    float *const values = row_of(level, voids.row);
    const filling at = *job;
    const int last = level.width - 1;
    int x = voids.first + (voids.first + voids.row + colour) % 2;
    if (x == 0) {
        values[0] = relaxed(&at, omega, values[0], values[0], values[talus_mini(1, last)], north[0],
                            south[0]);
        x = 2;
    }
    const int inner = (talus_mini(voids.end, last) - x + 1) / 2;
#pragma omp simd
    for (int i = 0; i < inner; i++) {
        const int k = x + 2 * i;
        values[k] =
            relaxed(&at, omega, values[k], values[k - 1], values[k + 1], north[k], south[k]);
    }
    x += 2 * talus_maxi(inner, 0);
    if (x < voids.end)
        values[x] = relaxed(&at, omega, values[x], values[x - 1], values[x], north[x], south[x]);
}

typedef struct half_sweep {
    const filling *job;
    grid level;
    const run *runs;
    int colour;
    float omega;
} half_sweep;

static void relax_runs(const void *context, talus_chunk runs)
{
    const half_sweep sweep = *(const half_sweep *)context;
    for (int i = runs.begin; i < runs.end; i++)
        relax(sweep.job, sweep.level, sweep.runs[i], sweep.colour, sweep.omega);
}

static bool smooth(const filling *job, grid level, const run_list *list)
{
    const size_t affordable = UPDATES_PER_LEVEL / (list->samples + 4 * list->count);
    const int useful = talus_mini(2 * talus_maxi(level.width, level.height), MAX_SWEEPS);
    const int sweeps = talus_maxi(talus_mini((int)affordable, useful), MIN_SWEEPS);
    const double fraction = (double)level.width * level.height / job->samples;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        /* Over-relaxing spreads a correction quickly but leaves ripples, so omega falls to 1. */
        const float left = (float)(sweeps - 1 - sweep);
        const float omega = 1 + 0.9F * left / (left + 6);
        for (int colour = 0; colour < 2; colour++)
            talus_parallel_for(job->compute, 0, (int)list->count,
                               chunk_size_for(list->count, list->samples), relax_runs,
                               &(half_sweep){job, level, list->runs, colour, omega});
        if (!talus_progress_report(job->progress, fraction * (0.5 + 0.5 * sweep / sweeps),
                                   job->error))
            return false;
    }
    return true;
}

static bool fill(const filling *job, grid level, const run_list *list)
{
    grid coarse = {(level.width + 1) / 2, (level.height + 1) / 2, NULL};
    coarse.values =
        talus_allocate((size_t)coarse.width * (size_t)coarse.height, sizeof(float), job->error);
    if (!coarse.values)
        return false;
    const size_t samples = (size_t)level.width * (size_t)level.height;
    talus_parallel_for(job->compute, 0, coarse.height,
                       chunk_size_for((size_t)coarse.height, samples), restrict_rows,
                       &(grid_pair){level, coarse});
    run_list coarse_list = {0};
    const bool filled = talus_progress_report(job->progress, 0, job->error) &&
                        find_runs(coarse, &coarse_list, job->error) &&
                        (coarse_list.count == 0 || fill(job, coarse, &coarse_list));
    for (size_t i = 0; filled && i < list->count; i++)
        prolong(coarse, level, list->runs[i]);
    free(coarse_list.runs);
    free(coarse.values);
    return filled && smooth(job, level, list);
}

static bool record_voids(talus_terrain *terrain, const run_list *list, talus_error *error)
{
    if (list->samples == talus_sample_count(terrain))
        return talus_fail(error, TALUS_ERROR_FORMAT, "has no heights: every sample is nodata");
    terrain->void_count = list->samples;
    terrain->voids = talus_allocate(talus_bytes_for_bits(talus_sample_count(terrain)), 1, error);
    for (size_t i = 0; terrain->voids && i < list->count; i++) {
        const run voids = list->runs[i];
        const size_t start = talus_sample_number(terrain, 0, voids.row);
        talus_bits_set(terrain->voids, start + voids.first, start + voids.end);
    }
    return terrain->voids != NULL;
}

bool talus_voids_fill(talus_terrain *terrain, talus_compute compute, talus_progress progress,
                      talus_error *error)
{
    const grid finest = {terrain->width, terrain->height, terrain->heights};
    run_list list = {0};
    bool filled = find_runs(finest, &list, error) && talus_progress_report(progress, 0, error);
    if (filled && list.count > 0) {
        /* Cells that are far from square would slow the relaxing more than they help. */
        const double aspect = talus_clamp(terrain->cell_x / terrain->cell_y, 0.5, 2);
        const float row_weight = (float)(0.5 / (1 + aspect * aspect));
        const size_t count = talus_sample_count(terrain);
        const filling job = {.row_weight = row_weight,
                             .column_weight = 0.5F - row_weight,
                             .range = talus_range_of(terrain->heights, count),
                             .samples = (double)count,
                             .compute = compute,
                             .progress = progress,
                             .error = error};
        filled = talus_progress_report(progress, 0, error) && record_voids(terrain, &list, error) &&
                 fill(&job, finest, &list);
    }
    free(list.runs);
    return filled;
}

talus_range talus_range_of(const float *values, size_t count)
{
    enum { LANES = 32 }; /* separate ranges, which the compiler keeps in vectors */
    float low[LANES], high[LANES];
    for (int k = 0; k < LANES; k++) {
        low[k] = INFINITY;
        high[k] = -INFINITY;
    }
    for (size_t start = 0; start < count; start += LANES) {
        const size_t lanes = count - start < LANES ? count - start : LANES;
        for (size_t k = 0; k < lanes; k++) {
            low[k] = talus_minf(values[start + k], low[k]);
            high[k] = talus_maxf(values[start + k], high[k]);
        }
    }
    talus_range range = {INFINITY, -INFINITY};
    for (int k = 0; k < LANES; k++)
        range = (talus_range){talus_minf(low[k], range.low), talus_maxf(high[k], range.high)};
    return range;
}
