/* Stands in for the game: one player's camera and console, driving net/net.h. */
#ifndef TALUS_TESTS_NET_MOCK_GAME_H
#define TALUS_TESTS_NET_MOCK_GAME_H

#include "support/support.h"

#include "net/net.h"
#include "platform/system.h"

/* Far more than anything takes, even on a busy machine. Tests wait this long only to fail. */
#define LONG_TIMEOUT_MS 30000.0

/* The time-out of the tests that wait for one. */
#define BRIEF_TIMEOUT_MS 700.0

/* Where a player in a process of its own flies to. */
#define PEERS_GOAL ((talus_vec3){300, -200, 2500})

typedef struct mock_game {
    talus_net *net;
    const talus_net_status *status;
    talus_net_frame frame;
    char printed[16384]; /* every line for the user, with "! " before an error */
} mock_game;

/* Does `step` again and again until the condition holds, or ends the test. */
#define await(condition, step)                                                                     \
    for (const double give_up_ms = talus_now_ms() + LONG_TIMEOUT_MS; !(condition);) {              \
        require(talus_now_ms() < give_up_ms, "waited in vain for %s", #condition);                 \
        talus_sleep_ms(4);                                                                         \
        step;                                                                                      \
    }

/* A group's set-up and tear-down: the same rolling hills in every process, as each test's state. */
int shared_terrain_create(void **state);
int shared_terrain_destroy(void **state);

/* Offline, high above the terrain's centre. */
mock_game *mock_game_create(const talus_terrain *terrain, talus_net_desc desc);
void mock_game_destroy(mock_game *self);

/* Hosting on a free port of loopback. */
mock_game *mock_game_host(const talus_terrain *terrain, talus_net_desc desc);

/* Connects to a port of loopback, and returns whether it got in. */
bool mock_game_connect(mock_game *self, int port);

/* Online, through a port of loopback. */
mock_game *mock_game_join(const talus_terrain *terrain, talus_net_desc desc, int port);

void mock_game_poll(mock_game *self);

/* Moves the camera for one frame, at the speed of the keys with Shift, and polls. */
void mock_game_fly_towards(mock_game *self, talus_vec3 goal);

/* NULL if it sees no such player. */
const talus_net_player *mock_game_sees(const mock_game *self, int id);

bool mock_game_sees_at(const mock_game *self, int id, talus_vec3 position);
bool mock_game_printed(const mock_game *self, const char *words);

#endif
