/* A min-max pyramid: the lowest and highest ground in square blocks of cells, at every power-of-two
 * size. */
#ifndef TALUS_TERRAIN_PYRAMID_H
#define TALUS_TERRAIN_PYRAMID_H

#include "talus/heights.h"

enum { TALUS_PYRAMID_FINEST = 2, TALUS_PYRAMID_LEVELS = 17 };

/* Block (i, j) of level k covers the samples from (i << k, j << k) to ((i + 1) << k, (j + 1) << k),
 * both included. Levels run from TALUS_PYRAMID_FINEST to `top`, which is one block. */
typedef struct talus_pyramid {
    int top;
    struct talus_pyramid_level {
        int columns, rows;
        talus_range *blocks;
    } levels[TALUS_PYRAMID_LEVELS];
} talus_pyramid;

bool talus_pyramid_allocate(talus_pyramid *pyramid, int width, int height, talus_error *error);
void talus_pyramid_release(talus_pyramid *pyramid);

/* Recomputes the blocks that hold any sample of the region. The view is of the whole terrain. */
void talus_pyramid_update(talus_pyramid *pyramid, const talus_height_view *heights,
                          talus_region region, talus_compute compute);

/* The union of at most four blocks that cover the cells from (west, north) to (east, south), both
 * included. */
talus_range talus_pyramid_bounds(const talus_pyramid *pyramid, int west, int north, int east,
                                 int south);

static inline talus_range talus_pyramid_block(const talus_pyramid *pyramid, int level, int i, int j)
{
    const struct talus_pyramid_level *const grid = &pyramid->levels[level];
    return grid->blocks[(size_t)j * (size_t)grid->columns + (size_t)i];
}

#endif
