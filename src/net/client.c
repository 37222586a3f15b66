#include "net/client.h"

#include "math/scalar.h"
#include "net/address.h"
#include "net/bot.h"
#include "net/link.h"
#include "platform/system.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <threads.h>

static const double PERIOD_MS = 1000.0 / TALUS_RECORDS_A_SECOND;

/* However long a frame stalls, the counter must stay well within half a turn to look newer. */
static const double LONGEST_ADVANCE_MS = 10000;

struct talus_client {
    talus_arena arena;
    talus_job *job;
    atomic_bool leaving;

    /* For the client's thread alone. */
    ENetHost *host;
    ENetPeer *peer;
    talus_hello hello;
    double timeout_ms, silence_ms;
    uint16_t tick;
    talus_vec3 beacon;
    talus_bot bot;

    /* The lock guards the rest. */
    mtx_t lock;
    talus_record record;
    double record_ms;
    talus_client_report report;
    talus_roster *roster; /* NULL for a bot */
};

static void take_pose(talus_client *client, talus_pose pose, double pose_ms)
{
    talus_record *const record = &client->record;
    const talus_vec3 cells = talus_arena_to_cells(&client->arena, pose.position);
    const bool changed = cells.x != record->cells.x || cells.y != record->cells.y ||
                         cells.z != record->cells.z || pose.heading != record->heading ||
                         pose.pitch != record->pitch;
    /* A change within one millisecond must not look stale. Later frames pay the advance back. */
    const double advance = talus_max(floor(pose_ms - client->record_ms), changed);
    client->record_ms = talus_min(client->record_ms + advance, pose_ms + PERIOD_MS);
    record->frame = (uint16_t)(record->frame + (int)talus_min(advance, LONGEST_ADVANCE_MS));
    record->cells = cells;
    record->heading = pose.heading;
    record->pitch = pose.pitch;
}

static bool check_answer(const talus_client *client, const talus_answer *answer, talus_error *error)
{
    if (answer->version != TALUS_PROTOCOL_VERSION)
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "the server speaks protocol version %d, and this program version %d",
                          answer->version, TALUS_PROTOCOL_VERSION);
    if (!talus_identity_check(&client->hello.terrain, &answer->terrain, error))
        return false;
    if (!answer->id)
        return talus_fail(error, TALUS_ERROR_LIMIT, "the server is full: it takes %d player%s",
                          answer->capacity, answer->capacity == 1 ? "" : "s");
    return true;
}

static void send_record(talus_client *client)
{
    uint8_t bytes[TALUS_RECORD_BYTES];
    talus_record_encode(&client->record, bytes);
    talus_link_send(client->peer, TALUS_CHANNEL_STATE, bytes, sizeof bytes);
}

static void take_answer(talus_client *client, const talus_answer *answer)
{
    if (!check_answer(client, answer, &client->report.failure)) {
        client->report.state = TALUS_NET_OFFLINE;
        return;
    }
    client->report.answer = *answer;
    client->record.id = answer->id;
    send_record(client);
}

/* A client is online from the first snapshot that it is in. */
static void take_snapshot(talus_client *client, const talus_snapshot *snapshot)
{
    const bool stale = client->report.state == TALUS_NET_ONLINE &&
                       talus_counter_advance(client->tick, snapshot->tick) <= 0;
    if (stale || !talus_snapshot_find(snapshot, client->record.id))
        return;
    client->report.state = TALUS_NET_ONLINE;
    client->silence_ms = 0;
    client->tick = snapshot->tick;
    client->beacon = talus_arena_from_cells(&client->arena, snapshot->beacon);
    if (client->roster)
        talus_roster_update(client->roster, &client->arena, snapshot, talus_now_ms());
}

static void receive(talus_client *client, const ENetPacket *packet)
{
    talus_message message;
    if (!talus_message_decode(&message, packet->data, packet->dataLength))
        return;
    if (message.kind == TALUS_MESSAGE_ANSWER && !client->record.id)
        take_answer(client, &message.answer);
    else if (message.kind == TALUS_MESSAGE_SNAPSHOT)
        take_snapshot(client, &message.snapshot);
    else if (message.kind == TALUS_MESSAGE_NEWS && client->roster)
        talus_roster_add_news(client->roster, message.news);
}

static void give_up(talus_client *client, const char *reason)
{
    client->report.state = TALUS_NET_OFFLINE;
    talus_error_set(&client->report.failure, TALUS_ERROR_CANCELLED, "%s", reason);
}

static void react(talus_client *client, const ENetEvent *event)
{
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        talus_link_tune(client->peer, client->timeout_ms);
        talus_link_post(client->peer,
                        &(talus_message){.kind = TALUS_MESSAGE_HELLO, .hello = client->hello});
    } else if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
        give_up(client, event->data == TALUS_PARTING_GOODBYE ? "the server has closed"
                                                             : "the connection timed out");
    } else {
        receive(client, event->packet);
    }
}

static void handle(void *user, const ENetEvent *event)
{
    talus_client *const client = user;
    if (event->peer != client->peer) {
        enet_peer_reset(event->peer);
        return;
    }
    mtx_lock(&client->lock);
    if (client->report.state != TALUS_NET_OFFLINE)
        react(client, event);
    mtx_unlock(&client->lock);
}

/* Returns false once the connection has ended. */
static bool beat(talus_client *client)
{
    const talus_net_state state = client->report.state;
    if (state == TALUS_NET_OFFLINE)
        return false;
    client->silence_ms += PERIOD_MS;
    if (client->silence_ms > client->timeout_ms) {
        give_up(client, state == TALUS_NET_ONLINE ? "the server has stopped answering"
                                                  : "no server answers");
        return false;
    }
    if (client->hello.bot) {
        const double now_ms = talus_now_ms(), seconds = (now_ms - client->record_ms) / 1000;
        if (state == TALUS_NET_ONLINE)
            talus_bot_fly(&client->bot, &client->arena, client->beacon, talus_max(seconds, 0));
        take_pose(client, client->bot.pose, now_ms);
    }
    if (client->record.id)
        send_record(client);
    return true;
}

static void run(void *user)
{
    talus_client *const client = user;
    if (client->hello.terrain.width == 0)
        client->hello.terrain = talus_arena_identify(&client->arena);
    double beat_ms = 0;
    for (bool alive = true; alive && !client->leaving;) {
        talus_link_serve(client->host, &beat_ms, PERIOD_MS, handle, client);
        mtx_lock(&client->lock);
        alive = beat(client);
        mtx_unlock(&client->lock);
    }
    enet_peer_disconnect_now(client->peer, TALUS_PARTING_GOODBYE);
}

static bool call(talus_client *client, ENetAddress server, talus_error *error)
{
    if (server.host == ENET_HOST_ANY)
        server = talus_address_loopback(server.port);
    /* A game on loopback opens nothing to other machines, not even a client's port. */
    const ENetAddress loopback = talus_address_loopback(ENET_PORT_ANY);
    client->host = talus_link_open(talus_address_is_loopback(server) ? &loopback : NULL, 1, error);
    if (!client->host) {
        talus_error_prefix(error, "cannot open a socket");
        return false;
    }
    client->peer = enet_host_connect(client->host, &server, TALUS_CHANNELS, 0);
    if (!client->peer)
        return talus_fail(error, TALUS_ERROR_MEMORY, "not enough memory for a connection");
    client->job = talus_job_start(run, client, error);
    return client->job != NULL;
}

talus_client *talus_client_start(const talus_client_desc *desc, talus_error *error)
{
    talus_client *const client = talus_allocate(1, sizeof *client, error);
    if (!client)
        return NULL;
    mtx_init(&client->lock, mtx_plain);
    client->arena = *desc->arena;
    client->timeout_ms = desc->timeout_ms;
    client->hello = (talus_hello){.version = TALUS_PROTOCOL_VERSION, .bot = desc->bot};
    if (desc->terrain)
        client->hello.terrain = *desc->terrain;
    client->report.state = TALUS_NET_CONNECTING;
    if (desc->bot)
        client->bot = talus_bot_launch(desc->arena, desc->seed);
    else
        client->roster = talus_allocate(1, sizeof *client->roster, error);
    client->record_ms = desc->bot ? talus_now_ms() : desc->pose_ms;
    take_pose(client, desc->bot ? client->bot.pose : desc->pose, client->record_ms);
    if ((desc->bot || client->roster) && call(client, desc->server, error))
        return client;
    talus_client_destroy(client);
    return NULL;
}

void talus_client_leave(talus_client *client)
{
    client->leaving = true;
}

void talus_client_destroy(talus_client *client)
{
    if (!client)
        return;
    talus_client_leave(client);
    talus_job_join(client->job);
    talus_link_close(client->host);
    mtx_destroy(&client->lock);
    free(client->roster);
    free(client);
}

void talus_client_move(talus_client *client, talus_pose pose, double pose_ms, bool placed)
{
    mtx_lock(&client->lock);
    take_pose(client, pose, pose_ms);
    client->record.placements = (uint8_t)(client->record.placements + placed);
    mtx_unlock(&client->lock);
}

void talus_client_describe(talus_client *client, talus_client_report *report)
{
    mtx_lock(&client->lock);
    *report = client->report;
    mtx_unlock(&client->lock);
}

void talus_client_show(talus_client *client, talus_net_status *status, double exaggeration,
                       double now_ms)
{
    mtx_lock(&client->lock);
    talus_roster_show(client->roster, &client->arena, status, exaggeration, now_ms);
    mtx_unlock(&client->lock);
}

bool talus_client_take_news(talus_client *client, talus_news *news)
{
    mtx_lock(&client->lock);
    const bool taken = talus_roster_take_news(client->roster, news);
    mtx_unlock(&client->lock);
    return taken;
}
