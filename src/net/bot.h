/* A computer player, which follows the ground towards the beacon. */
#ifndef TALUS_NET_BOT_H
#define TALUS_NET_BOT_H

#include "net/shared_world.h"

typedef struct talus_bot {
    talus_pose pose;
    double speed; /* its top speed, in world units a second */
} talus_bot;

/* The seed picks its position and its speed. */
talus_bot talus_bot_spawn(const talus_shared_world *world, uint64_t seed);

void talus_bot_fly(talus_bot *bot, const talus_shared_world *world, talus_vec3 beacon,
                   double seconds);

#endif
