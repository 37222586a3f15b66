/* A pilot that follows the ground towards the beacon. */
#ifndef TALUS_NET_BOT_H
#define TALUS_NET_BOT_H

#include "net/arena.h"

typedef struct talus_bot {
    talus_pose pose;
    double speed; /* its best, in world units a second */
} talus_bot;

/* The seed picks its place and its speed. */
talus_bot talus_bot_launch(const talus_arena *arena, uint64_t seed);

void talus_bot_fly(talus_bot *bot, const talus_arena *arena, talus_vec3 beacon, double seconds);

#endif
