#include "net/server.h"

#include "net/link.h"
#include "net/match.h"
#include "platform/system.h"
#include "util/job.h"
#include "util/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

/* ENet ignores a caller for whom it has no room. With more connections than seats, a full server
 * can say that it is. */
enum { CONNECTIONS = 2 * TALUS_NET_MAX_PLAYERS };

static const double PERIOD_MS = 1000.0 / TALUS_SNAPSHOTS_A_SECOND;

typedef struct guest {
    bool connected, answered;
    uint8_t id; /* 0 without a seat */
    double silence_ms;
} guest;

struct talus_server {
    ENetHost *host;
    guest guests[CONNECTIONS]; /* one for each of the host's peers */
    talus_match match;
    double timeout_ms, beat_ms;
    talus_job *job;
    atomic_bool stopping;
};

static void broadcast(talus_server *server, uint8_t channel, const talus_message *message)
{
    uint8_t bytes[TALUS_MAX_MESSAGE_BYTES];
    const size_t size = talus_message_encode(message, bytes);
    for (int i = 0; i < CONNECTIONS; i++)
        if (server->guests[i].id)
            talus_link_send(&server->host->peers[i], channel, bytes, size);
}

static void announce(talus_server *server, talus_deed deed, uint8_t id)
{
    const talus_seat *const seat = &server->match.seats[id];
    const talus_message message = {.kind = TALUS_MESSAGE_NEWS,
                                   .news = {deed, id, seat->bot, seat->standing.score}};
    broadcast(server, TALUS_CHANNEL_CONTROL, &message);
}

static void see_off(talus_server *server, guest *leaver, talus_deed deed)
{
    const uint8_t id = leaver->id;
    *leaver = (guest){0};
    if (!id)
        return;
    announce(server, deed, id);
    talus_match_dismiss(&server->match, id);
}

/* A guest who is refused hangs up, or else runs out of time. */
static void greet(talus_server *server, guest *caller, const ENetEvent *event)
{
    talus_message message;
    if (!talus_message_decode(&message, event->packet->data, event->packet->dataLength) ||
        message.kind != TALUS_MESSAGE_HELLO)
        return;
    const talus_answer answer = talus_match_admit(&server->match, &message.hello, talus_now_ms());
    talus_link_post(event->peer, &(talus_message){.kind = TALUS_MESSAGE_ANSWER, .answer = answer});
    if (answer.id)
        announce(server, TALUS_DEED_JOINED, answer.id);
    *caller = (guest){.connected = true, .answered = true, .id = answer.id};
}

static void hear(talus_server *server, guest *player, const ENetPacket *packet)
{
    const talus_verdict verdict = talus_match_receive(&server->match, player->id, packet->data,
                                                      packet->dataLength, talus_now_ms());
    if (verdict == TALUS_VERDICT_SCORED)
        announce(server, TALUS_DEED_SCORED, player->id);
    /* A player whose frames have stalled repeats its last record. */
    if (verdict == TALUS_VERDICT_ACCEPTED || verdict == TALUS_VERDICT_SCORED ||
        verdict == TALUS_VERDICT_STALE)
        player->silence_ms = 0;
}

static void handle(void *user, const ENetEvent *event)
{
    talus_server *const server = user;
    guest *const sender = &server->guests[event->peer - server->host->peers];
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        see_off(server, sender, TALUS_DEED_LEFT);
        sender->connected = true;
        talus_link_tune(event->peer, server->timeout_ms);
    } else if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
        see_off(server, sender,
                event->data == TALUS_PARTING_GOODBYE ? TALUS_DEED_LEFT : TALUS_DEED_TIMED_OUT);
    } else if (event->channelID == TALUS_CHANNEL_CONTROL && !sender->answered) {
        greet(server, sender, event);
    } else if (event->channelID == TALUS_CHANNEL_STATE && sender->id) {
        hear(server, sender, event->packet);
    }
}

void talus_server_beat(talus_server *server)
{
    talus_link_serve(server->host, &server->beat_ms, PERIOD_MS, handle, server);
    for (int i = 0; i < CONNECTIONS; i++) {
        guest *const each = &server->guests[i];
        ENetPeer *const peer = &server->host->peers[i];
        if (each->id)
            server->match.seats[each->id].standing.round_trip_ms =
                (uint16_t)(peer->roundTripTime < UINT16_MAX ? peer->roundTripTime : UINT16_MAX);
        if (each->connected)
            each->silence_ms += PERIOD_MS;
        if (each->silence_ms > server->timeout_ms) {
            enet_peer_disconnect_now(peer, TALUS_PARTING_SILENCE);
            see_off(server, each, TALUS_DEED_TIMED_OUT);
        }
    }
    talus_message message = {.kind = TALUS_MESSAGE_SNAPSHOT};
    talus_match_report(&server->match, &message.snapshot, talus_now_ms());
    broadcast(server, TALUS_CHANNEL_STATE, &message);
    enet_host_flush(server->host);
}

talus_server *talus_server_create(const talus_server_desc *desc, talus_error *error)
{
    talus_server *const server = talus_allocate(1, sizeof *server, error);
    if (!server)
        return NULL;
    server->host = talus_link_open(&desc->address, CONNECTIONS, error);
    if (!server->host) {
        free(server);
        return NULL;
    }
    server->timeout_ms = desc->timeout_ms;
    talus_match_begin(&server->match, desc->arena, &desc->terrain, desc->capacity, desc->seed);
    return server;
}

void talus_server_destroy(talus_server *server)
{
    if (!server)
        return;
    server->stopping = true;
    talus_job_join(server->job);
    talus_link_close(server->host);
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
        talus_server_beat(server);
}

bool talus_server_start(talus_server *server, talus_error *error)
{
    server->job = talus_job_start(run, server, error);
    return server->job != NULL;
}
