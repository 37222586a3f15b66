/* Spikes and pits among scattered points: heights that are far from all those round them. */
#ifndef TALUS_TERRAIN_LONE_HEIGHTS_H
#define TALUS_TERRAIN_LONE_HEIGHTS_H

#include "math/points.h"

/* Calls `visit` with the number of each, in order. The bounds hold the points, and have an area.
 * A z of NaN is passed over. */
bool talus_lone_heights_find(const talus_points *points, talus_box bounds,
                             void (*visit)(void *user, size_t point), void *user,
                             talus_error *error);

#endif
