/* Grids that are made from coarse to fine. Point (i, j) of level k is sample (i << k, j << k). */
#ifndef TALUS_TERRAIN_GENERATE_GRID_H
#define TALUS_TERRAIN_GENERATE_GRID_H

#include "talus/generate.h"

typedef struct talus_grid {
    int width, height;
    float *at;
} talus_grid;

/* Zeroes, enough to cover the terrain at a level. Give `at` to free(). */
bool talus_grid_allocate(talus_grid *grid, const talus_terrain *terrain, int level,
                         talus_error *error);

typedef struct talus_enlargement {
    float warp; /* how far points wander, in coarse cells, which bends straight valleys */
    float
        roughness; /* bumps in step with the gradient: cliffs grow crags, and plains stay smooth */
    uint32_t seed; /* this and the next two are used */
    talus_compute compute;
} talus_enlargement;

/* Fills the next finer level by cubic interpolation. */
void talus_grid_enlarge(talus_grid fine, talus_grid coarse, talus_enlargement how);

static inline size_t talus_grid_count(talus_grid grid)
{
    return (size_t)grid.width * (size_t)grid.height;
}

static inline float *talus_grid_row(talus_grid grid, int row)
{
    return grid.at + (size_t)row * (size_t)grid.width;
}

#endif
