/* Smooth motion for another player, by playing its updates back a little late. */
#ifndef TALUS_NET_INTERPOLATION_H
#define TALUS_NET_INTERPOLATION_H

#include "net/protocol.h"
#include "net/shared_world.h"

enum { TALUS_KEYFRAMES = 24 };

typedef struct talus_keyframe {
    talus_pose pose;
    double time_ms; /* on the playback clock */
    bool snap;      /* too far from the keyframe before to interpolate from there */
} talus_keyframe;

/* Zero is an empty one. */
typedef struct talus_interpolator {
    talus_keyframe keyframes[TALUS_KEYFRAMES]; /* oldest first */
    int count;
    uint16_t frame;               /* the frame counter of the newest */
    double delay_ms;              /* the local clock less the playback clock */
    double needed_delay_ms;       /* the least that would have avoided the recent underruns */
    double added_ms, advanced_ms; /* the local times of the last keyframe and the last advance */
} talus_interpolator;

/* A stale update is ignored. */
void talus_interpolator_add(talus_interpolator *self, const talus_shared_world *world,
                            const talus_state_update *update, double now_ms);

/* The pose to show now. There must be a keyframe. */
talus_pose talus_interpolator_advance(talus_interpolator *self, double now_ms);

#endif
