/* Grids that are made from coarse to fine. Point (i, j) of level k is sample (i << k, j << k). */
#ifndef TALUS_TERRAIN_GENERATE_GRID_H
#define TALUS_TERRAIN_GENERATE_GRID_H

#include "talus/generate.h"

typedef struct talus_grid {
    int width, height;
    float *at;
} talus_grid;

/* A grid of zeros that covers the terrain at a level. Give `at` to free(). */
bool talus_grid_allocate(talus_grid *grid, const talus_terrain *terrain, int level,
                         talus_error *error);

typedef struct talus_upsampling {
    /* Domain warping: the deviation of the noise added to each position, in coarse cells. It bends
     * straight valleys. */
    float warp;
    /* Noise added to each value, as a fraction of the change over a coarse cell: cliffs get rough,
     * and plains stay smooth. */
    float roughness;
    uint32_t seed; /* seed + 1 and seed + 2 are used too */
    talus_compute compute;
} talus_upsampling;

/* Fills the next finer level by bicubic interpolation. */
void talus_grid_upsample(talus_grid fine, talus_grid coarse, talus_upsampling how);

static inline size_t talus_grid_count(talus_grid grid)
{
    return (size_t)grid.width * (size_t)grid.height;
}

static inline float *talus_grid_row(talus_grid grid, int row)
{
    return grid.at + (size_t)row * (size_t)grid.width;
}

#endif
