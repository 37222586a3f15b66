/* The server's check that one player flies, and does not teleport. */
#ifndef TALUS_NET_SPEED_CHECK_H
#define TALUS_NET_SPEED_CHECK_H

#include "net/shared_world.h"

/* In sides. A longer step cannot score, as the path that it took is unknown. */
#define TALUS_LONGEST_STEP 0.125

typedef struct talus_speed_check {
    /* How far the player may still move, in sides, by each clock. */
    double client_budget, server_budget;
    double barred_until_ms; /* it cannot score before then */
} talus_speed_check;

/* A player's movement from one update to the next. */
typedef struct talus_step {
    talus_vec3 from, to;
    double client_ms; /* between the two frames, as the client says */
    double server_ms; /* between the two arrivals */
    bool teleported;  /* the client itself says so */
} talus_step;

talus_speed_check talus_speed_check_begin(void);

/* Whether the step may score. A teleport also bars the steps after it for a while. */
bool talus_speed_check_allows(talus_speed_check *check, const talus_shared_world *world,
                              const talus_step *step, double now_ms);

#endif
