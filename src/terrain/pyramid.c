#include "terrain/pyramid.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "terrain/terrain.h"
#include "util/memory.h"

#include <stdlib.h>

enum {
    BLOCK = 1 << TALUS_PYRAMID_FINEST,
    RUN = 64,           /* blocks measured together */
    THREADED_ROWS = 128 /* fewer rows of blocks are not worth waking threads for */
};

bool talus_pyramid_allocate(talus_pyramid *pyramid, int width, int height, talus_error *error)
{
    for (int level = TALUS_PYRAMID_FINEST;; level++) {
        struct talus_pyramid_level *const grid = &pyramid->levels[level];
        grid->columns = ((width - 2) >> level) + 1;
        grid->rows = ((height - 2) >> level) + 1;
        const size_t count = (size_t)grid->columns * (size_t)grid->rows;
        grid->blocks = talus_allocate(count, sizeof *grid->blocks, error);
        pyramid->top = level;
        if (!grid->blocks || count == 1)
            return grid->blocks != NULL;
    }
}

void talus_pyramid_release(talus_pyramid *pyramid)
{
    for (int level = TALUS_PYRAMID_FINEST; level <= pyramid->top; level++)
        free(pyramid->levels[level].blocks);
}

static talus_range unite(talus_range a, talus_range b)
{
    return (talus_range){talus_minf(a.low, b.low), talus_maxf(a.high, b.high)};
}

/* Down the columns first, where the compiler can use vectors, and then across. */
static void measure_run(const talus_terrain *terrain, int first, int count, int j, talus_range *out)
{
    const int samples = talus_mini(count * BLOCK + 1, terrain->width - first * BLOCK);
    const float *rows[BLOCK + 1];
    for (int k = 0; k <= BLOCK; k++) {
        const int row = talus_mini(j * BLOCK + k, terrain->height - 1);
        rows[k] = terrain->heights + talus_sample_number(terrain, first * BLOCK, row);
    }
    talus_range columns[RUN * BLOCK + 1] = {0};
    for (int x = 0; x < samples; x++) {
        talus_range range = {rows[0][x], rows[0][x]};
        for (int k = 1; k <= BLOCK; k++)
            range = unite(range, (talus_range){rows[k][x], rows[k][x]});
        columns[x] = range;
    }
    for (int i = 0; i < count; i++) {
        talus_range range = columns[(size_t)i * BLOCK];
        for (int k = 1; k <= BLOCK; k++)
            range = unite(range, columns[talus_mini(i * BLOCK + k, samples - 1)]);
        out[i] = range;
    }
}

static talus_range unite_children(const talus_pyramid *pyramid, int level, int i, int j)
{
    const int finer = level - 1;
    const int east = talus_mini(2 * i + 1, pyramid->levels[finer].columns - 1);
    const int south = talus_mini(2 * j + 1, pyramid->levels[finer].rows - 1);
    return unite(unite(talus_pyramid_block(pyramid, finer, 2 * i, 2 * j),
                       talus_pyramid_block(pyramid, finer, east, 2 * j)),
                 unite(talus_pyramid_block(pyramid, finer, 2 * i, south),
                       talus_pyramid_block(pyramid, finer, east, south)));
}

void talus_pyramid_update(talus_terrain *terrain, talus_region region, talus_compute compute)
{
    const talus_pyramid *const pyramid = &terrain->pyramid;
    for (int level = TALUS_PYRAMID_FINEST; level <= pyramid->top; level++) {
        const struct talus_pyramid_level *const grid = &pyramid->levels[level];
        /* A sample on a block's edge belongs to the block before it too. */
        const int west = talus_maxi(region.column - 1, 0) >> level;
        const int north = talus_maxi(region.row - 1, 0) >> level;
        const int east = talus_mini((region.column + region.width - 1) >> level, grid->columns - 1);
        const int south = talus_mini((region.row + region.height - 1) >> level, grid->rows - 1);
#pragma omp parallel for num_threads(talus_thread_count(compute)) if (south - north > THREADED_ROWS)
        for (int j = north; j <= south; j++) {
            talus_range *const row = grid->blocks + (size_t)j * (size_t)grid->columns;
            if (level == TALUS_PYRAMID_FINEST)
                for (int i = west; i <= east; i += RUN)
                    measure_run(terrain, i, talus_mini(RUN, east + 1 - i), j, row + i);
            else
                for (int i = west; i <= east; i++)
                    row[i] = unite_children(pyramid, level, i, j);
        }
    }
    const talus_range all = talus_pyramid_block(pyramid, pyramid->top, 0, 0);
    terrain->min = all.low;
    terrain->max = all.high;
}
