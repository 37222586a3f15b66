/* A bare ENet connection on loopback, for sending what the real client and server never would. */
#ifndef TALUS_TESTS_NET_RAW_PEER_H
#define TALUS_TESTS_NET_RAW_PEER_H

#include "net/mock_game.h"
#include "net/transport.h"

typedef struct raw_peer {
    ENetHost *host;
    ENetPeer *peer; /* NULL unless connected */
    int received[TALUS_MESSAGE_SNAPSHOT + 1];
    talus_answer answer;
} raw_peer;

/* On a free port. It receives nothing until it is serviced. */
raw_peer raw_peer_open(void);

raw_peer raw_peer_connect(int port);

/* Handles what has arrived, and sends what is waiting. */
void raw_peer_service(raw_peer *self);

/* Connects, sends a hello, and waits for the answer. */
raw_peer raw_peer_handshake(int port, const talus_terrain *terrain, uint16_t version);

#endif
