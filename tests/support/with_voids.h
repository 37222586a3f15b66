/* Terrains that have voids. */
#ifndef TALUS_TESTS_WITH_VOIDS_H
#define TALUS_TESTS_WITH_VOIDS_H

#include "support/support.h"

/* A copy of the terrain, which is destroyed, with voids in these regions. */
talus_terrain *with_voids(talus_terrain *terrain, const talus_region *regions, int count);

/* A random terrain of at least 8x8 with rectangular voids, islands in them, and scattered single
 * voids, so that some holes touch at a corner. */
talus_terrain *random_terrain_with_voids(talus_random *random, int width, int height);

/* Whether any corner of the cell is a void. */
bool has_void_corner(const talus_terrain *terrain, int column, int row);

#endif
