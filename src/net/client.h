/* One connection to a server, on a thread of its own, flown by the camera or by a bot. */
#ifndef TALUS_NET_CLIENT_H
#define TALUS_NET_CLIENT_H

#include "net/roster.h"

#include <enet/enet.h>

typedef struct talus_client talus_client;

typedef struct talus_client_desc {
    const talus_arena *arena;
    const talus_identity *terrain; /* NULL: the client's thread works it out */
    ENetAddress server;
    double timeout_ms;
    bool bot;
    uint64_t seed;   /* for a bot */
    talus_pose pose; /* for a person: where the camera was */
    double pose_ms;  /* and when */
} talus_client_desc;

typedef struct talus_client_report {
    talus_net_state state;
    talus_answer answer; /* zero until the server has given one */
    talus_error failure; /* once offline, which is for good */
} talus_client_report;

talus_client *talus_client_start(const talus_client_desc *desc, talus_error *error);

/* Starts to leave, so that many clients can be destroyed without waiting for each in turn. */
void talus_client_leave(talus_client *client);
void talus_client_destroy(talus_client *client);

void talus_client_move(talus_client *client, talus_pose pose, double pose_ms, bool placed);

void talus_client_describe(talus_client *client, talus_client_report *report);

/* talus_roster_show and talus_roster_take_news, for the roster that a person's client keeps. */
void talus_client_show(talus_client *client, talus_net_status *status, double exaggeration,
                       double now_ms);
bool talus_client_take_news(talus_client *client, talus_news *news);

#endif
