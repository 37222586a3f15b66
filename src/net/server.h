/* A match behind a UDP port. */
#ifndef TALUS_NET_SERVER_H
#define TALUS_NET_SERVER_H

#include "net/protocol.h"
#include "net/shared_world.h"

#include <enet/enet.h>

typedef struct talus_server talus_server;

typedef struct talus_server_desc {
    const talus_shared_world *world;
    talus_identity terrain;
    ENetAddress address;
    int capacity;
    double timeout_ms;
    uint64_t seed;
} talus_server_desc;

talus_server *talus_server_create(const talus_server_desc *desc, talus_error *error);
void talus_server_destroy(talus_server *server);

/* With the port that the system picked, if it was asked to. */
ENetAddress talus_server_address(const talus_server *server);

/* Handles packets until the next snapshot is due, and sends it. */
void talus_server_tick(talus_server *server);

/* Runs the ticks on a thread of their own, until the server is destroyed. */
bool talus_server_start(talus_server *server, talus_error *error);

#endif
