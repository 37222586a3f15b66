/* Ground for the samples that have no data. */
#ifndef TALUS_TERRAIN_VOIDS_H
#define TALUS_TERRAIN_VOIDS_H

#include "terrain/terrain.h"

/* Records the heights that are NaN as voids, and interpolates them smoothly from the samples round
 * them. They stay within the range of the other heights. Fails if there are no others. */
bool talus_voids_fill(talus_terrain *terrain, talus_compute compute, talus_progress progress,
                      talus_error *error);

/* The lowest and highest of the values that are not NaN. With none, low is above high. */
talus_range talus_range_of(const float *values, size_t count);

#endif
