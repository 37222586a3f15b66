/* The sphere that the players race for. */
#ifndef TALUS_NET_BEACON_H
#define TALUS_NET_BEACON_H

#include "math/random.h"
#include "net/shared_world.h"

/* In sides, so it is an ellipsoid where the vertical side is longer. */
#define TALUS_BEACON_RADIUS 0.015

/* How far its centre is above the ground. */
double talus_beacon_clearance(const talus_shared_world *world);

/* A position for the next one, well away from the last. */
talus_vec3 talus_beacon_spawn(const talus_shared_world *world, talus_vec3 last,
                              talus_random *random);

bool talus_beacon_contains(const talus_shared_world *world, talus_vec3 beacon, talus_vec3 position);

/* Whether a straight step goes into it, or through it, from outside. */
bool talus_beacon_is_entered(const talus_shared_world *world, talus_vec3 beacon, talus_vec3 from,
                             talus_vec3 to);

#endif
