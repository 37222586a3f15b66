/* One player's side of a test, as the game would drive it. */
#ifndef TALUS_TESTS_NET_FLYER_H
#define TALUS_TESTS_NET_FLYER_H

#include "support/support.h"

#include "net/net.h"
#include "platform/system.h"

/* Far more than anything takes, even on a busy machine. Tests wait this long only to fail. */
#define PATIENCE_MS 30000.0

/* The time-out of the tests that wait for one. */
#define BRIEF_TIMEOUT_MS 700.0

/* Where a player in a process of its own flies to. */
#define PEERS_GOAL ((talus_vec3){300, -200, 2500})

typedef struct flyer {
    talus_net *net;
    const talus_net_status *status;
    talus_net_frame frame;
    char heard[16384]; /* a line for each message, with "! " before an error */
} flyer;

/* Does `step` again and again until the condition holds, or ends the test. */
#define await(condition, step)                                                                     \
    for (const double give_up_ms = talus_now_ms() + PATIENCE_MS; !(condition);) {                  \
        require(talus_now_ms() < give_up_ms, "waited in vain for %s", #condition);                 \
        talus_sleep_ms(4);                                                                         \
        step;                                                                                      \
    }

/* A group's set-up and tear-down: the same terrain in every process, as each test's state. */
int shared_terrain_create(void **state);
int shared_terrain_destroy(void **state);

/* Offline, high above the terrain's centre. */
flyer *flyer_create(const talus_terrain *terrain, talus_net_desc desc);
void flyer_destroy(flyer *self);

/* Hosting on a free port of loopback. */
flyer *flyer_host(const talus_terrain *terrain, talus_net_desc desc);

/* Connects to a port of loopback, and returns whether it got in. */
bool flyer_connect(flyer *self, int port);

/* Online, through a port of loopback. */
flyer *flyer_join(const talus_terrain *terrain, talus_net_desc desc, int port);

void flyer_poll(flyer *self);

/* Moves the camera for one frame, at the speed of the keys with Shift, and polls. */
void flyer_fly_towards(flyer *self, talus_vec3 goal);

/* NULL if the flyer sees no such player. */
const talus_net_player *flyer_sees(const flyer *self, int id);

bool flyer_sees_at(const flyer *self, int id, talus_vec3 position);
bool flyer_heard(const flyer *self, const char *words);

#endif
