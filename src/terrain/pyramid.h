/* The lowest and highest ground in square blocks of cells, at every power-of-two size. */
#ifndef TALUS_TERRAIN_PYRAMID_H
#define TALUS_TERRAIN_PYRAMID_H

#include "talus/terrain.h"

enum { TALUS_PYRAMID_FINEST = 2, TALUS_PYRAMID_LEVELS = 17 };

typedef struct talus_range {
    float low, high;
} talus_range;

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

/* Measures the blocks that hold any sample of the region. */
void talus_pyramid_update(talus_terrain *terrain, talus_region region, talus_compute compute);

static inline talus_range talus_pyramid_block(const talus_pyramid *pyramid, int level, int i, int j)
{
    const struct talus_pyramid_level *const grid = &pyramid->levels[level];
    return grid->blocks[(size_t)j * (size_t)grid->columns + (size_t)i];
}

#endif
