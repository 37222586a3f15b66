/* Fluvial erosion of rising ground. */
#ifndef TALUS_TERRAIN_GENERATE_EROSION_H
#define TALUS_TERRAIN_GENERATE_EROSION_H

#include "terrain/generate/grid.h"

typedef struct talus_erosion {
    talus_grid heights;
    const float *uplift; /* for each point: about 1 in the high mountains, and near 0 on a plain */
    float cell;          /* in metres */
    int iterations;
    float relaxation; /* the fraction of the way to its steady height that a point moves in each */
    talus_image rivers; /* no pixels, or one for each point: the rivers are drawn here */
    uint32_t seed;
    talus_compute compute;
    talus_progress progress;
} talus_erosion;

/* Fails with TALUS_ERROR_MEMORY or TALUS_ERROR_CANCELLED. */
bool talus_erode(const talus_erosion *erosion, talus_error *error);

/* Raises points until each one off the edge is at least `least_drop` above a neighbour.
 * Fails with TALUS_ERROR_MEMORY. */
bool talus_fill_pits(talus_grid heights, float least_drop, talus_error *error);

/* Draws into a transparent image. `drainage_areas` has, for each pixel, the number of points that
 * drain through it. */
void talus_draw_rivers(talus_image colours, const float *drainage_areas, float cell);

#endif
