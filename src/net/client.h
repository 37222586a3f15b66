/* One connection to a server, on a thread of its own, for the camera or for a bot. */
#ifndef TALUS_NET_CLIENT_H
#define TALUS_NET_CLIENT_H

#include "net/protocol.h"
#include "net/shared_world.h"

#include <enet/enet.h>

typedef struct talus_client talus_client;

typedef struct talus_client_desc {
    const talus_shared_world *world;
    const talus_identity *terrain; /* NULL: the client's thread works it out */
    ENetAddress server;
    double timeout_ms;
    bool bot;
    uint64_t seed;   /* for a bot */
    talus_pose pose; /* for a person: where the camera was */
    double pose_ms;  /* and when */
} talus_client_desc;

typedef struct talus_client_info {
    talus_net_state state;
    talus_answer answer; /* zero until the server has given one */
    talus_error failure; /* once offline; it never reconnects */
} talus_client_info;

talus_client *talus_client_start(const talus_client_desc *desc, talus_error *error);

/* Starts to leave, so that many clients can be destroyed without waiting for each in turn. */
void talus_client_leave(talus_client *client);
void talus_client_destroy(talus_client *client);

void talus_client_move(talus_client *client, talus_pose pose, double pose_ms, bool teleported);

void talus_client_describe(talus_client *client, talus_client_info *info);

/* talus_replica_fill_status and talus_replica_take_notice, for the replica that a person's client
 * keeps. */
void talus_client_fill_status(talus_client *client, talus_net_status *status, double exaggeration,
                              double now_ms);
bool talus_client_take_notice(talus_client *client, talus_notice *notice);

#endif
