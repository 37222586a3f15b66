#include "net/transport.h"

#include "math/scalar.h"
#include "platform/system.h"
#include "util/error.h"

#include <errno.h>
#include <string.h>

enum {
    MOST_WAITING_BYTES = 64 * 1024, /* that ENet holds for one peer */
    MOST_LATE_EVENTS = 1024 /* handled after a tick is due, so that a flood cannot stall it */
};

ENetHost *talus_transport_open(const ENetAddress *address, size_t peers, talus_error *error)
{
    if (enet_initialize() != 0) {
        talus_error_set(error, TALUS_ERROR_UNSUPPORTED, "ENet cannot start");
        return NULL;
    }
    ENetHost *const host = enet_host_create(address, peers, TALUS_CHANNELS, 0, 0);
    if (!host) {
        talus_error_set(error, TALUS_ERROR_UNSUPPORTED, "%s", strerror(errno));
        enet_deinitialize();
        return NULL;
    }
    host->maximumPacketSize = TALUS_MAX_MESSAGE_BYTES;
    host->maximumWaitingData = MOST_WAITING_BYTES;
    return host;
}

void talus_transport_close(ENetHost *host)
{
    if (!host)
        return;
    for (size_t i = 0; i < host->peerCount; i++)
        enet_peer_disconnect_now(&host->peers[i], TALUS_DISCONNECT_CLOSED);
    enet_host_destroy(host);
    enet_deinitialize();
}

void talus_transport_configure(ENetPeer *peer, double timeout_ms)
{
    /* Turn off ENet's throttle, which drops unreliable packets whenever the round trip varies. And
     * lengthen its time-out, which a run of lost pings sets off even while updates still arrive.
     * Server and client have time-outs of their own. */
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_ACCELERATION, 0);
    const enet_uint32 enet_timeout_ms = (enet_uint32)timeout_ms + ENET_PEER_TIMEOUT_MAXIMUM;
    enet_peer_timeout(peer, ENET_PEER_TIMEOUT_LIMIT, enet_timeout_ms, enet_timeout_ms);
}

void talus_transport_send(ENetPeer *peer, uint8_t channel, const uint8_t *bytes, size_t size)
{
    const enet_uint32 flags =
        channel == TALUS_CHANNEL_CONTROL ? ENET_PACKET_FLAG_RELIABLE : ENET_PACKET_FLAG_UNSEQUENCED;
    ENetPacket *const packet = enet_packet_create(bytes, size, flags);
    if (packet && enet_peer_send(peer, channel, packet) != 0)
        enet_packet_destroy(packet);
}

void talus_transport_send_message(ENetPeer *peer, const talus_message *message)
{
    uint8_t bytes[TALUS_MAX_MESSAGE_BYTES];
    const size_t size = talus_message_encode(message, bytes);
    const bool is_state = message->kind == TALUS_MESSAGE_SNAPSHOT;
    talus_transport_send(peer, is_state ? TALUS_CHANNEL_STATE : TALUS_CHANNEL_CONTROL, bytes, size);
}

void talus_transport_service(ENetHost *host, double *tick_ms, double period_ms,
                             void (*handle)(void *user, const ENetEvent *event), void *user)
{
    const double start_ms = talus_now_ms();
    *tick_ms = (*tick_ms + period_ms > start_ms ? *tick_ms : start_ms) + period_ms;
    for (int late = 0; late < MOST_LATE_EVENTS;) {
        const double wait_ms = ceil(talus_max(*tick_ms - talus_now_ms(), 0));
        late += wait_ms == 0;
        ENetEvent event;
        /* A failure concerns one datagram, such as an oversized one, and not the socket. */
        const int outcome = enet_host_service(host, &event, (enet_uint32)wait_ms);
        if (outcome == 0)
            return;
        if (outcome > 0) {
            handle(user, &event);
            enet_packet_destroy(event.packet);
        }
    }
}
