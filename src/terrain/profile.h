/* Profiles of ground that is not all in one terrain. */
#ifndef TALUS_TERRAIN_PROFILE_H
#define TALUS_TERRAIN_PROFILE_H

#include "talus/measure.h"

/* Gives a terrain that has the ground at a point, and moves the point into that terrain's world.
 * It is good until the next call. */
typedef struct talus_ground_finder {
    const talus_terrain *(*find)(void *user, talus_vec2 *at, talus_error *error);
    void *user;
} talus_ground_finder;

/* talus_profile_measure. With a finder, the terrain's own heights are not read. */
bool talus_profile_measure_on(const talus_terrain *terrain, talus_ground_finder finder,
                              const talus_profile_desc *desc, talus_profile *profile,
                              talus_error *error);

#endif
