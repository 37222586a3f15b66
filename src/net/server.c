#include "net/server.h"

#include "net/match.h"
#include "net/transport.h"
#include "platform/system.h"
#include "util/job.h"
#include "util/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

/* ENet ignores a connection request when it has no free peer. With more connections than
 * players, a full server can still answer that it is full. */
enum { CONNECTIONS = 2 * TALUS_NET_MAX_PLAYERS };

static const double PERIOD_MS = 1000.0 / TALUS_SNAPSHOTS_A_SECOND;

typedef struct connection {
    bool connected, answered;
    uint8_t id; /* 0 unless it was admitted */
    double silence_ms;
} connection;

struct talus_server {
    ENetHost *host;
    connection connections[CONNECTIONS]; /* one for each of the host's peers */
    talus_match match;
    double timeout_ms, tick_ms;
    talus_job *job;
    atomic_bool stopping;
};

static void broadcast(talus_server *server, uint8_t channel, const talus_message *message)
{
    uint8_t bytes[TALUS_MAX_MESSAGE_BYTES];
    const size_t size = talus_message_encode(message, bytes);
    for (int i = 0; i < CONNECTIONS; i++)
        if (server->connections[i].id)
            talus_transport_send(&server->host->peers[i], channel, bytes, size);
}

static void broadcast_notice(talus_server *server, talus_notice_kind kind, uint8_t id)
{
    const talus_slot *const slot = &server->match.slots[id];
    const talus_message message = {.kind = TALUS_MESSAGE_NOTICE,
                                   .notice = {kind, id, slot->bot, slot->state.score}};
    broadcast(server, TALUS_CHANNEL_CONTROL, &message);
}

static void drop_connection(talus_server *server, connection *dropped, talus_notice_kind kind)
{
    const uint8_t id = dropped->id;
    *dropped = (connection){0};
    if (!id)
        return;
    broadcast_notice(server, kind, id);
    talus_match_remove(&server->match, id);
}

/* A refused client is left to disconnect or time out, so that the answer reaches it. */
static void handle_hello(talus_server *server, connection *sender, const ENetEvent *event)
{
    talus_message message;
    if (!talus_message_decode(&message, event->packet->data, event->packet->dataLength) ||
        message.kind != TALUS_MESSAGE_HELLO)
        return;
    const talus_answer answer = talus_match_admit(&server->match, &message.hello, talus_now_ms());
    talus_transport_send_message(event->peer,
                                 &(talus_message){.kind = TALUS_MESSAGE_ANSWER, .answer = answer});
    if (answer.id)
        broadcast_notice(server, TALUS_NOTICE_JOINED, answer.id);
    *sender = (connection){.connected = true, .answered = true, .id = answer.id};
}

static void handle_update(talus_server *server, connection *player, const ENetPacket *packet)
{
    const talus_update_result result = talus_match_receive(&server->match, player->id, packet->data,
                                                           packet->dataLength, talus_now_ms());
    if (result == TALUS_UPDATE_SCORED)
        broadcast_notice(server, TALUS_NOTICE_SCORED, player->id);
    /* A stale update also shows that the client is alive: it repeats one while its frames stall. */
    if (result == TALUS_UPDATE_ACCEPTED || result == TALUS_UPDATE_SCORED ||
        result == TALUS_UPDATE_STALE)
        player->silence_ms = 0;
}

static void handle_event(void *user, const ENetEvent *event)
{
    talus_server *const server = user;
    connection *const sender = &server->connections[event->peer - server->host->peers];
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        drop_connection(server, sender, TALUS_NOTICE_LEFT);
        sender->connected = true;
        talus_transport_configure(event->peer, server->timeout_ms);
    } else if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
        drop_connection(server, sender,
                        event->data == TALUS_DISCONNECT_CLOSED ? TALUS_NOTICE_LEFT
                                                               : TALUS_NOTICE_TIMED_OUT);
    } else if (event->channelID == TALUS_CHANNEL_CONTROL && !sender->answered) {
        handle_hello(server, sender, event);
    } else if (event->channelID == TALUS_CHANNEL_STATE && sender->id) {
        handle_update(server, sender, event->packet);
    }
}

void talus_server_tick(talus_server *server)
{
    talus_transport_service(server->host, &server->tick_ms, PERIOD_MS, handle_event, server);
    for (int i = 0; i < CONNECTIONS; i++) {
        connection *const each = &server->connections[i];
        ENetPeer *const peer = &server->host->peers[i];
        if (each->id)
            server->match.slots[each->id].state.round_trip_ms =
                (uint16_t)(peer->roundTripTime < UINT16_MAX ? peer->roundTripTime : UINT16_MAX);
        if (each->connected)
            each->silence_ms += PERIOD_MS;
        if (each->silence_ms > server->timeout_ms) {
            enet_peer_disconnect_now(peer, TALUS_DISCONNECT_TIMED_OUT);
            drop_connection(server, each, TALUS_NOTICE_TIMED_OUT);
        }
    }
    talus_message message = {.kind = TALUS_MESSAGE_SNAPSHOT};
    talus_match_snapshot(&server->match, &message.snapshot, talus_now_ms());
    broadcast(server, TALUS_CHANNEL_STATE, &message);
    enet_host_flush(server->host);
}

talus_server *talus_server_create(const talus_server_desc *desc, talus_error *error)
{
    talus_server *const server = talus_allocate(1, sizeof *server, error);
    if (!server)
        return NULL;
    server->host = talus_transport_open(&desc->address, CONNECTIONS, error);
    if (!server->host) {
        free(server);
        return NULL;
    }
    server->timeout_ms = desc->timeout_ms;
    talus_match_begin(&server->match, desc->world, &desc->terrain, desc->capacity, desc->seed);
    return server;
}

void talus_server_destroy(talus_server *server)
{
    if (!server)
        return;
    server->stopping = true;
    talus_job_join(server->job);
    talus_transport_close(server->host);
    free(server);
}

ENetAddress talus_server_address(const talus_server *server)
{
    return server->host->address;
}

static void run(void *user)
{
    talus_server *const server = user;
    while (!server->stopping)
        talus_server_tick(server);
}

bool talus_server_start(talus_server *server, talus_error *error)
{
    server->job = talus_job_start(run, server, error);
    return server->job != NULL;
}
