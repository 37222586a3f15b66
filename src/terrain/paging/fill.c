/* Voids are filled by pull and push (Gortler and others, "The Lumigraph", 1996): the data are
 * averaged into coarser and coarser grids, and each grid's gaps are interpolated from the next. The
 * grids are aligned to the whole terrain and stop at blocks of 64 samples, so a height depends on
 * no sample beyond the blocks next to its own. */
#include "terrain/paging/fill.h"

#include "terrain/voids.h"
#include "util/changes.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

enum { STEPS = 6, BLOCK = 1 << STEPS, PROBES = 8, PROBE_SIDE = 16 };

static bool read_source(talus_filled_source *from, talus_region region, float *heights,
                        talus_error *error)
{
    if (atomic_load(&from->stopping))
        return talus_fail(error, TALUS_ERROR_CANCELLED, "cancelled");
    talus_error cause = {0};
    if (from->source.read(from->source.user, region, heights, &cause))
        return true;
    return talus_fail(error, cause.code ? cause.code : TALUS_ERROR_FILE, "%s",
                      cause.message[0] ? cause.message : "the source of heights failed to read");
}

static bool probe_floor(talus_filled_source *from, talus_error *error)
{
    const talus_region whole = talus_level_samples(from->last, 0);
    float lowest = INFINITY, heights[PROBE_SIDE * PROBE_SIDE];
    for (int k = 0; k < PROBES * PROBES; k++) {
        const talus_region probe =
            talus_region_meet((talus_region){whole.width * (k % PROBES * 2 + 1) / (2 * PROBES),
                                             whole.height * (k / PROBES * 2 + 1) / (2 * PROBES),
                                             PROBE_SIDE, PROBE_SIDE},
                              whole);
        if (!read_source(from, probe, heights, error))
            return false;
        lowest = talus_minf(lowest, talus_range_of(heights, talus_region_size(probe)).low);
    }
    from->floor = fabsf(lowest) <= (float)TALUS_MAX_HEIGHT ? lowest : 0;
    return true;
}

/* The lowest height at some places spread over the terrain, or 0 if they are all voids. */
static bool find_floor(talus_filled_source *from, float *floor, talus_error *error)
{
    talus_mutex_lock(from->mutex);
    const bool found = from->has_floor = from->has_floor || probe_floor(from, error);
    *floor = from->floor;
    talus_mutex_unlock(from->mutex);
    return found;
}

typedef struct grid {
    int width, height;
    float *values;
} grid;

static float *row_at(grid level, int row)
{
    return level.values + (size_t)talus_clampi(row, 0, level.height - 1) * (size_t)level.width;
}

static void pull(grid fine, grid coarse)
{
    for (int row = 0; row < coarse.height; row++) {
        const float *const rows[2] = {row_at(fine, 2 * row), row_at(fine, 2 * row + 1)};
        float *const means = row_at(coarse, row);
        for (int column = 0; column < coarse.width; column++) {
            float sum = 0, count = 0;
            for (int k = 0; k < 4; k++) {
                const float value = rows[k / 2][talus_mini(2 * column + k % 2, fine.width - 1)];
                sum += isnan(value) ? 0 : value;
                count += isnan(value) ? 0.0F : 1.0F;
            }
            means[column] = sum / count; /* NaN if there is none */
        }
    }
}

static void push(grid coarse, grid fine)
{
    for (int row = 0; row < fine.height; row++) {
        const float *const own = row_at(coarse, row / 2);
        const float *const next = row_at(coarse, row / 2 + row % 2 * 2 - 1);
        float *const values = row_at(fine, row);
        for (int x = 0; x < fine.width; x++) {
            if (!isnan(values[x]))
                continue;
            const int beside = talus_clampi(x / 2 + x % 2 * 2 - 1, 0, coarse.width - 1);
            values[x] = talus_mixf(talus_mixf(own[x / 2], own[beside], 0.25F),
                                   talus_mixf(next[x / 2], next[beside], 0.25F), 0.25F);
        }
    }
}

static bool fill_grid(talus_filled_source *from, grid level, int steps, talus_error *error)
{
    const size_t count = (size_t)level.width * (size_t)level.height;
    if (steps == 0) {
        for (size_t i = 0; i < count; i++)
            if (isnan(level.values[i]) && !find_floor(from, &level.values[i], error))
                return false;
        return true;
    }
    grid coarse = {(level.width + 1) / 2, (level.height + 1) / 2, NULL};
    coarse.values =
        talus_allocate((size_t)coarse.width * (size_t)coarse.height, sizeof(float), error);
    if (!coarse.values)
        return false;
    pull(level, coarse);
    const bool filled = fill_grid(from, coarse, steps - 1, error);
    if (filled)
        push(coarse, level);
    free(coarse.values);
    return filled;
}

/* Marks the voids, and gives the rectangle round them. Fails for a height past the limit. */
static bool mark_voids(talus_patch *patch, talus_region *around, talus_error *error)
{
    const talus_region samples = patch->samples;
    int west = samples.width, east = -1, north = samples.height, south = -1;
    size_t i = 0;
    for (int row = 0; row < samples.height; row++)
        for (int column = 0; column < samples.width; column++, i++) {
            if (fabsf(patch->heights[i]) <= (float)TALUS_MAX_HEIGHT)
                continue;
            if (!isnan(patch->heights[i]))
                return talus_fail(
                    error, TALUS_ERROR_ARGUMENT,
                    "the height at column %d, row %d is %g; heights lie within %g of 0",
                    samples.column + column, samples.row + row, patch->heights[i],
                    TALUS_MAX_HEIGHT);
            patch->voids[i] = 1;
            west = talus_mini(west, column);
            east = talus_maxi(east, column);
            north = talus_mini(north, row);
            south = row;
        }
    *around = (talus_region){samples.column + west, samples.row + north, east + 1 - west,
                             south + 1 - north};
    return true;
}

static bool fill_voids(talus_filled_source *from, talus_patch *patch, talus_error *error)
{
    talus_region voids;
    patch->voids = talus_allocate(talus_region_size(patch->samples), 1, error);
    if (!patch->voids || !mark_voids(patch, &voids, error))
        return false;
    const talus_region whole = talus_level_samples(from->last, 0);
    const talus_region blocks = talus_area_coarser(talus_region_grow(voids, BLOCK, whole), STEPS);
    const talus_region near = talus_region_meet(talus_area_finer(blocks, STEPS), whole);
    float *const values = talus_allocate(talus_region_size(near), sizeof(float), error);
    const bool filled = values && read_source(from, near, values, error) &&
                        fill_grid(from, (grid){near.width, near.height, values}, STEPS, error);
    if (filled)
        talus_region_copy(patch->heights, patch->samples, values, near, sizeof(float));
    free(values);
    return filled;
}

bool talus_filled_read(talus_filled_source *from, talus_patch *patch, talus_error *error)
{
    const size_t count = talus_region_size(patch->samples);
    patch->heights = malloc(count * sizeof(float)); /* clearing it would cost a tenth of an index */
    if (!patch->heights)
        return talus_fail(error, TALUS_ERROR_MEMORY, "out of memory");
    if (!read_source(from, patch->samples, patch->heights, error))
        return false;
    atomic_fetch_add(&from->samples_read, count);
    const float *const heights = patch->heights;
    int unusable = 0;
    for (size_t i = 0; i < count; i++)
        unusable |= !(fabsf(heights[i]) <= (float)TALUS_MAX_HEIGHT);
    return !unusable || fill_voids(from, patch, error);
}
