/* Rivers cutting into rising ground. */
#ifndef TALUS_TERRAIN_GENERATE_EROSION_H
#define TALUS_TERRAIN_GENERATE_EROSION_H

#include "terrain/generate/grid.h"

typedef struct talus_erosion {
    talus_grid heights;
    const float *uplift; /* for each point, about 1 in the high mountains and near 0 on a plain */
    float cell;          /* in metres */
    int rounds;
    float pace;         /* the share of the way to its steady height that a point goes in a round */
    talus_image rivers; /* if it has pixels, one for each point: where to paint them */
    uint32_t seed;
    talus_compute compute;
    talus_progress progress;
} talus_erosion;

/* Fails with TALUS_ERROR_MEMORY or TALUS_ERROR_CANCELLED. */
bool talus_erode(const talus_erosion *erosion, talus_error *error);

/* Fills every pit until water runs from each point to the edge. Fails with TALUS_ERROR_MEMORY. */
bool talus_fill_pits(talus_grid heights, float least_drop, talus_error *error);

/* Paints over transparent pixels. `catchments` has, for each, how many drain through it. */
void talus_paint_rivers(talus_image colours, const float *catchments, float cell);

#endif
