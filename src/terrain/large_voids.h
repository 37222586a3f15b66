/* Which voids TALUS_VOIDS_AUTO draws as holes. */
#ifndef TALUS_TERRAIN_LARGE_VOIDS_H
#define TALUS_TERRAIN_LARGE_VOIDS_H

#include "talus/heights.h"

/* A copy of the view's void bits, for free(), with only those that are part of a large connected
 * area or of one that touches the edge. The view is of a whole terrain that has voids. */
uint8_t *talus_large_voids_find(const talus_height_view *view, talus_error *error);

#endif
