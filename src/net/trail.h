/* Smooth motion from another player's records, by replaying them a little late. */
#ifndef TALUS_NET_TRAIL_H
#define TALUS_NET_TRAIL_H

#include "net/arena.h"

enum { TALUS_TRAIL_MARKS = 24 };

/* Zero is an empty trail. */
typedef struct talus_trail {
    struct talus_mark {
        talus_pose pose;
        double time_ms;         /* spaced by the sender's clock */
        bool leap;              /* too far from the mark before to glide here */
    } marks[TALUS_TRAIL_MARKS]; /* oldest first */
    int count;
    uint16_t frame;       /* of the newest */
    double needed_lag_ms; /* what would have kept the replay from running dry, of late */
    double lag_ms;        /* our clock less the replay's */
    double heard_ms, shown_ms;
} talus_trail;

/* A stale record is ignored. */
void talus_trail_add(talus_trail *trail, const talus_arena *arena, const talus_record *record,
                     double now_ms);

/* Advances the replay of a trail that is not empty. It never runs past the newest record. */
talus_pose talus_trail_follow(talus_trail *trail, double now_ms);

#endif
