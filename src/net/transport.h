/* How server and client alike use ENet. */
#ifndef TALUS_NET_TRANSPORT_H
#define TALUS_NET_TRANSPORT_H

#include "net/protocol.h"

#include <enet/enet.h>

enum {
    TALUS_CHANNEL_CONTROL, /* reliable: hello, answer and notice */
    TALUS_CHANNEL_STATE,   /* unreliable and unsequenced: updates and snapshots */
    TALUS_CHANNELS
};

/* The number that goes with a disconnection. ENet itself gives 0 for a time-out. */
typedef enum talus_disconnect_reason {
    TALUS_DISCONNECT_TIMED_OUT,
    TALUS_DISCONNECT_CLOSED
} talus_disconnect_reason;

ENetHost *talus_transport_open(const ENetAddress *address, size_t peers, talus_error *error);

/* Disconnects every peer with TALUS_DISCONNECT_CLOSED. Accepts NULL. */
void talus_transport_close(ENetHost *host);

/* To be called for a peer that has just connected. */
void talus_transport_configure(ENetPeer *peer, double timeout_ms);

void talus_transport_send(ENetPeer *peer, uint8_t channel, const uint8_t *bytes, size_t size);

/* Sends a message on the channel for its kind. */
void talus_transport_send_message(ENetPeer *peer, const talus_message *message);

/* Advances `*tick_ms` by one period, and passes every event to `handle` until that time. Ticks that
 * were missed are skipped. So a time-out that is counted in ticks does not expire because this
 * process was suspended. */
void talus_transport_service(ENetHost *host, double *tick_ms, double period_ms,
                             void (*handle)(void *user, const ENetEvent *event), void *user);

#endif
