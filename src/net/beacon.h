/* The ball that the players race for. */
#ifndef TALUS_NET_BEACON_H
#define TALUS_NET_BEACON_H

#include "math/random.h"
#include "net/arena.h"

/* Of the arena's side across, and of its tallness upright. */
#define TALUS_BEACON_RADIUS 0.015

/* How far its centre is above the ground. */
double talus_beacon_clearance(const talus_arena *arena);

/* A place for the next one, well away from the last. */
talus_vec3 talus_beacon_place(const talus_arena *arena, talus_vec3 last, talus_random *random);

bool talus_beacon_contains(const talus_arena *arena, talus_vec3 beacon, talus_vec3 position);

/* Whether a straight step goes into it, or through it, from outside. */
bool talus_beacon_is_entered(const talus_arena *arena, talus_vec3 beacon, talus_vec3 from,
                             talus_vec3 to);

#endif
