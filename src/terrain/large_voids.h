/* Which voids TALUS_VOIDS_AUTO draws as holes. */
#ifndef TALUS_TERRAIN_LARGE_VOIDS_H
#define TALUS_TERRAIN_LARGE_VOIDS_H

#include "talus/heights.h"

/* A copy of the view's void bits, for free(), with only those that are part of a large connected
 * area or of one that touches the edge of `whole`. The view has voids, and starts at column and row
 * 0. Its samples are every 2^level-th of those that sizes are counted in. */
uint8_t *talus_large_voids_find(const talus_height_view *view, talus_region whole, int level,
                                talus_error *error);

#endif
