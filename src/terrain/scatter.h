/* A grid of heights from scattered points. */
#ifndef TALUS_TERRAIN_SCATTER_H
#define TALUS_TERRAIN_SCATTER_H

#include "math/points.h"
#include "terrain/terrain.h"

/* What gridding needs for each point, beside the point itself. */
enum { TALUS_SCATTER_BYTES_PER_POINT = 84 };

/* Gives every sample a height, and records as voids those that lie far outside the points.
 * A point's x is a column and its y a row, within the grid, and no z is NaN. */
bool talus_scatter_grid(talus_terrain *terrain, const talus_points *points, talus_compute compute,
                        talus_progress progress, talus_error *error);

#endif
