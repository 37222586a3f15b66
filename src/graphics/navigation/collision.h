/* Keeping a moving camera out of the ground.
 *
 * The *floor* is the ground or the water, with the holes filled. Beyond the edge it slopes down to
 * the lowest ground. It has no step at a rim, so a camera that comes near one rises smoothly. */
#ifndef TALUS_GRAPHICS_NAVIGATION_COLLISION_H
#define TALUS_GRAPHICS_NAVIGATION_COLLISION_H

#include "graphics/voxel/world.h"

/* What a camera that starts from one position may do. */
typedef struct talus_collider {
    talus_world world; /* with no terrain, nothing is in the way */
    double clearance;  /* over the floor; negative for a camera that starts under it in the open */
} talus_collider;

talus_collider talus_collider_at(const talus_terrain *terrain, const talus_cast_settings *voxels,
                                 talus_vec3 eye);

/* How far a position is above the lowest that is allowed there. */
double talus_collider_room(const talus_collider *collider, talus_vec3 at);

/* Where a straight move ends: at `to`, lifted over the floor there and over any that it crosses. */
talus_vec3 talus_collider_move(const talus_collider *collider, talus_vec3 from, talus_vec3 to);

#endif
