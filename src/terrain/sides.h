#ifndef TALUS_TERRAIN_SIDES_H
#define TALUS_TERRAIN_SIDES_H

#include "talus/terrain.h"

/* The floor_z of talus_sides. */
double talus_floor_z(const talus_terrain *terrain);

#endif
