#include "terrain/io/spikes.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "terrain/voids.h"
#include "util/memory.h"

#include <float.h>
#include <stdlib.h>

/* A sample's neighbours are the others in the square of 5x5 round it. */
enum { REACH = 2, FEWEST_NEIGHBOURS = 8, FEWEST_SAMPLES = 25 };

/* A spike clears its neighbours by so much of the whole relief, and by so many times theirs. */
static const float OF_WHOLE_RELIEF = 0.25F, OF_LOCAL_RELIEF = 5;
static const float OF_WHOLE_RELIEF_IF_COMMON = 0.5F;

typedef struct spike {
    int column, row;
    float value, clearance;
    talus_range neighbours;
} spike;

typedef struct scan {
    const talus_terrain *terrain;
    talus_range *rows; /* the range of each */
} scan;

static void measure_rows(const void *context, talus_chunk chunk)
{
    const scan *const job = context;
    const talus_terrain *const terrain = job->terrain;
    for (int row = chunk.begin; row < chunk.end; row++)
        job->rows[row] = talus_range_of(terrain->heights + talus_sample_number(terrain, 0, row),
                                        (size_t)terrain->width);
}

static bool is_customary_nodata(float value)
{
    return value == INT16_MAX || value == UINT16_MAX || value == 9999 || value == 99999;
}

/* Its clearance is 0 if the sample is no spike. */
static spike examine(const talus_terrain *terrain, int column, int row)
{
    spike found = {column, row, talus_sample(terrain, column, row), 0, {INFINITY, -INFINITY}};
    talus_range *const range = &found.neighbours;
    int alike = 0, others = 0;
    for (int y = talus_maxi(row - REACH, 0); y <= row + REACH && y < terrain->height; y++)
        for (int x = talus_maxi(column - REACH, 0); x <= column + REACH && x < terrain->width;
             x++) {
            const float value = talus_sample(terrain, x, y);
            if (value == found.value) {
                alike++;
            } else if (!isnan(value)) {
                others++;
                *range =
                    (talus_range){talus_minf(value, range->low), talus_maxf(value, range->high)};
            }
        }
    /* More than a pair is a wall or a plateau, unless it is a patch of nodata in real ground. */
    const bool lone = alike <= 2 || (is_customary_nodata(found.value) && range->high > range->low);
    const float clearance = talus_maxf(found.value - range->high, range->low - found.value);
    /* One or two levels are only the rounding of ground that is nearly flat. */
    if (lone && others >= FEWEST_NEIGHBOURS && clearance != 1 && clearance != 2 &&
        clearance > OF_LOCAL_RELIEF * (range->high - range->low))
        found.clearance = clearance;
    return found;
}

static bool has_step(const float *values, int count, float step)
{
    int found = 0;
    for (int i = 1; i < count; i++)
        found |= fabsf(values[i] - values[i - 1]) > step;
    return found;
}

/* Returns how many there are, and leaves the greatest in `greatest`. */
static size_t find_spikes(const scan *job, float step, spike *greatest)
{
    const talus_terrain *const terrain = job->terrain;
    size_t count = 0;
    for (int row = 0; row < terrain->height; row++) {
        const float *const values = terrain->heights + talus_sample_number(terrain, 0, row);
        if (!(job->rows[row].high - job->rows[row].low > step) ||
            !has_step(values, terrain->width, step))
            continue;
        for (int column = 0; column < terrain->width; column++) {
            const float west = values[column] - values[talus_maxi(column - 1, 0)];
            const float east = values[column] - values[talus_mini(column + 1, terrain->width - 1)];
            /* A sample that lies between those two is on a slope. */
            if (!(fabsf(west) > step || fabsf(east) > step) || west * east < 0)
                continue;
            const spike found = examine(terrain, column, row);
            count += found.clearance > step;
            if (found.clearance > greatest->clearance)
                *greatest = found;
        }
    }
    return count;
}

/* A value that ordinary ground has too is more likely to be real, and must stand out further. */
static bool is_plausible(const talus_terrain *terrain, spike worst, size_t spikes, float relief)
{
    if (worst.clearance > OF_WHOLE_RELIEF_IF_COMMON * relief)
        return false;
    size_t alike = 0;
    for (size_t i = 0; i < talus_sample_count(terrain); i++)
        alike += terrain->heights[i] == worst.value;
    return alike > spikes;
}

/* The fewest digits that read back as the same float. */
static void print_exactly(char *text, size_t size, float value)
{
    int digits = FLT_DIG;
    do
        snprintf(text, size, "%.*g", digits, (double)value);
    while ((float)strtod(text, NULL) != value && digits++ < FLT_DECIMAL_DIG);
    talus_plain_print(text, size, "%.*g", digits, (double)value);
}

bool talus_warn_of_spikes(const talus_loader *loader)
{
    const talus_terrain *const terrain = loader->terrain;
    if (talus_sample_count(terrain) < FEWEST_SAMPLES)
        return false;
    const scan job = {terrain, talus_allocate((size_t)terrain->height, sizeof(talus_range), NULL)};
    if (!job.rows)
        return false;
    talus_parallel_for(loader->desc->compute, 0, terrain->height,
                       talus_rows_a_chunk(terrain->width / 16), measure_rows, &job);
    talus_range all = job.rows[0];
    for (int row = 1; row < terrain->height; row++)
        all = (talus_range){talus_minf(job.rows[row].low, all.low),
                            talus_maxf(job.rows[row].high, all.high)};
    spike worst = {0};
    const size_t count = find_spikes(&job, OF_WHOLE_RELIEF * (all.high - all.low), &worst);
    free(job.rows);
    if (count == 0 || is_plausible(terrain, worst, count, all.high - all.low))
        return false;
    char value[32], more[64] = "";
    print_exactly(value, sizeof value, worst.value);
    if (count > 1)
        snprintf(more, sizeof more, " (%zu samples stand out so)", count);
    talus_loader_warn(loader,
                      "the sample at column %d, row %d is a %s of %s among values from %g to %g%s: "
                      "nodata=%s removes it",
                      worst.column, worst.row,
                      worst.value > worst.neighbours.high ? "spike" : "pit", value,
                      worst.neighbours.low, worst.neighbours.high, more, value);
    return true;
}
