/* A bare connection on loopback, for saying what the real client and server never would. */
#ifndef TALUS_TESTS_NET_WIRE_H
#define TALUS_TESTS_NET_WIRE_H

#include "net/flyer.h"
#include "net/link.h"

typedef struct wire {
    ENetHost *host;
    ENetPeer *peer; /* NULL unless connected */
    int received[TALUS_MESSAGE_SNAPSHOT + 1];
    talus_answer answer;
} wire;

/* On a free port. It hears nothing until it is served. */
wire wire_open(void);

wire wire_connect(int port);

/* Handles what has arrived, and sends what is waiting. */
void wire_serve(wire *self);

/* Connects, says hello, and waits for the answer. */
wire wire_greet(int port, const talus_terrain *terrain, uint16_t version);

#endif
