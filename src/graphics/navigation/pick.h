/* Rays against all that is drawn: the ground without its holes, and the water, in any layout. */
#ifndef TALUS_GRAPHICS_NAVIGATION_PICK_H
#define TALUS_GRAPHICS_NAVIGATION_PICK_H

#include "graphics/voxel/world.h"

/* The distance along a unit direction to the first hit, or INFINITY. */
double talus_world_pick(const talus_world *world, talus_vec3 origin, talus_vec3 direction);

#endif
