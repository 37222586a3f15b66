/* The min-max pyramid, built from the finest level up. Invariant: a block's range is exactly that
 * of its samples, edges included, so it bounds every triangle over its cells and contains the
 * ranges of its four children. */
#include "terrain/pyramid.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "util/memory.h"

#include <stdlib.h>

enum {
    BLOCK = 1 << TALUS_PYRAMID_FINEST,
    RUN = 64,            /* finest blocks of one row that are measured together */
    ROWS_PER_CHUNK = 128 /* fewer rows of blocks are not worth waking a thread for */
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
static void measure_run(const talus_height_view *heights, int first, int count, int j,
                        talus_range *out)
{
    const int samples = talus_mini(count * BLOCK + 1, heights->region.width - first * BLOCK);
    const float *rows[BLOCK + 1];
    for (int k = 0; k <= BLOCK; k++) {
        const int row = talus_mini(j * BLOCK + k, heights->region.height - 1);
        rows[k] = talus_heights_from(heights, first * BLOCK, row);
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

static talus_range unite_corners(const talus_pyramid *pyramid, int level, int west, int north,
                                 int east, int south)
{
    return unite(unite(talus_pyramid_block(pyramid, level, west, north),
                       talus_pyramid_block(pyramid, level, east, north)),
                 unite(talus_pyramid_block(pyramid, level, west, south),
                       talus_pyramid_block(pyramid, level, east, south)));
}

static talus_range unite_children(const talus_pyramid *pyramid, int level, int i, int j)
{
    const struct talus_pyramid_level *const finer = &pyramid->levels[level - 1];
    return unite_corners(pyramid, level - 1, 2 * i, 2 * j,
                         talus_mini(2 * i + 1, finer->columns - 1),
                         talus_mini(2 * j + 1, finer->rows - 1));
}

typedef struct level_update {
    const talus_pyramid *pyramid;
    const talus_height_view *heights;
    int level, west, east; /* the first and last block of each row */
} level_update;

static void update_rows(const void *context, talus_chunk rows)
{
    const level_update job = *(const level_update *)context;
    const struct talus_pyramid_level *const grid = &job.pyramid->levels[job.level];
    for (int j = rows.begin; j < rows.end; j++) {
        talus_range *const row = grid->blocks + (size_t)j * (size_t)grid->columns;
        if (job.level == TALUS_PYRAMID_FINEST)
            for (int i = job.west; i <= job.east; i += RUN)
                measure_run(job.heights, i, talus_mini(RUN, job.east + 1 - i), j, row + i);
        else
            for (int i = job.west; i <= job.east; i++)
                row[i] = unite_children(job.pyramid, job.level, i, j);
    }
}

void talus_pyramid_update(talus_pyramid *pyramid, const talus_height_view *heights,
                          talus_region region, talus_compute compute)
{
    for (int level = TALUS_PYRAMID_FINEST; level <= pyramid->top; level++) {
        const struct talus_pyramid_level *const grid = &pyramid->levels[level];
        /* A sample on a block's edge belongs to the block before it too. */
        const int west = talus_maxi(region.column - 1, 0) >> level;
        const int north = talus_maxi(region.row - 1, 0) >> level;
        const int east = talus_mini((region.column + region.width - 1) >> level, grid->columns - 1);
        const int south = talus_mini((region.row + region.height - 1) >> level, grid->rows - 1);
        talus_parallel_for(compute, north, south + 1, ROWS_PER_CHUNK, update_rows,
                           &(level_update){pyramid, heights, level, west, east});
    }
}

talus_range talus_pyramid_bounds(const talus_pyramid *pyramid, int west, int north, int east,
                                 int south)
{
    /* The finest level at which opposite corners are sure to be in one block or in neighbours. */
    int level = TALUS_PYRAMID_FINEST;
    while (talus_maxi(east - west, south - north) > 1 << level)
        level++;
    return unite_corners(pyramid, level, west >> level, north >> level, east >> level,
                         south >> level);
}
