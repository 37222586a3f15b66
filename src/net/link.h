/* How server and client alike use ENet. */
#ifndef TALUS_NET_LINK_H
#define TALUS_NET_LINK_H

#include "net/protocol.h"

#include <enet/enet.h>

enum {
    TALUS_CHANNEL_CONTROL, /* reliable: hello, answer and news */
    TALUS_CHANNEL_STATE,   /* sent once, in any order: records and snapshots */
    TALUS_CHANNELS
};

/* The number that goes with a disconnection. ENet gives 0 when it is the one that gave up. */
typedef enum talus_parting { TALUS_PARTING_SILENCE, TALUS_PARTING_GOODBYE } talus_parting;

ENetHost *talus_link_open(const ENetAddress *address, size_t peers, talus_error *error);

/* Says goodbye to every peer. Accepts NULL. */
void talus_link_close(ENetHost *host);

/* To be called for a peer that has just connected. */
void talus_link_tune(ENetPeer *peer, double timeout_ms);

void talus_link_send(ENetPeer *peer, uint8_t channel, const uint8_t *bytes, size_t size);

/* Sends a message on the channel for its kind. */
void talus_link_post(ENetPeer *peer, const talus_message *message);

/* Hands every event to `handle` until the next beat of a steady rhythm, which `beat_ms` keeps.
 * Beats that a pause skipped are not made up for, so silence counted in beats leaves pauses out. */
void talus_link_serve(ENetHost *host, double *beat_ms, double period_ms,
                      void (*handle)(void *user, const ENetEvent *event), void *user);

#endif
