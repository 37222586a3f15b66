/* Asking a terrain about its holes, beyond what talus/voids.h offers. */
#ifndef TALUS_TERRAIN_HOLE_QUERIES_H
#define TALUS_TERRAIN_HOLE_QUERIES_H

#include "talus/voids.h"

/* A bit for each sample, set for the voids that are not drawn. NULL if there are no holes. */
const uint8_t *talus_hidden_samples(const talus_terrain *terrain);

/* talus_terrain_is_hole, at a position in the grid. */
bool talus_hole_at(const talus_terrain *terrain, talus_hole_use use, double column, double row);

#endif
