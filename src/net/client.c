#include "net/client.h"

#include "math/scalar.h"
#include "net/address.h"
#include "net/bot.h"
#include "net/identity.h"
#include "net/replica.h"
#include "net/transport.h"
#include "platform/system.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdatomic.h>
#include <stdlib.h>

static const double PERIOD_MS = 1000.0 / TALUS_UPDATES_A_SECOND;

/* The 16-bit frame counter looks stale if it advances by 32,768 or more at once. */
static const double LONGEST_ADVANCE_MS = 10000;

struct talus_client {
    talus_shared_world world;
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
    talus_mutex *lock;
    talus_state_update update;
    double update_ms;
    talus_client_info info;
    talus_replica *replica; /* NULL for a bot */
};

static void set_pose(talus_client *client, talus_pose pose, double pose_ms)
{
    talus_state_update *const update = &client->update;
    const talus_vec3 cells = talus_position_to_cells(&client->world, pose.position);
    const bool changed = cells.x != update->cells.x || cells.y != update->cells.y ||
                         cells.z != update->cells.z || pose.heading != update->heading ||
                         pose.pitch != update->pitch;
    /* A new pose advances the counter by at least 1, or it would look stale. That puts `update_ms`
     * ahead of the clock, so later frames advance by less. */
    const double advance = talus_max(floor(pose_ms - client->update_ms), changed);
    client->update_ms = talus_min(client->update_ms + advance, pose_ms + PERIOD_MS);
    update->frame = (uint16_t)(update->frame + (int)talus_min(advance, LONGEST_ADVANCE_MS));
    update->cells = cells;
    update->heading = pose.heading;
    update->pitch = pose.pitch;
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

static void send_update(talus_client *client)
{
    uint8_t bytes[TALUS_UPDATE_BYTES];
    talus_update_encode(&client->update, bytes);
    talus_transport_send(client->peer, TALUS_CHANNEL_STATE, bytes, sizeof bytes);
}

static void handle_answer(talus_client *client, const talus_answer *answer)
{
    if (!check_answer(client, answer, &client->info.failure)) {
        client->info.state = TALUS_NET_OFFLINE;
        return;
    }
    client->info.answer = *answer;
    client->update.id = answer->id;
    send_update(client);
}

/* A client is online from the first snapshot that it is in. */
static void handle_snapshot(talus_client *client, const talus_snapshot *snapshot)
{
    const bool stale = client->info.state == TALUS_NET_ONLINE &&
                       talus_counter_advance(client->tick, snapshot->tick) <= 0;
    if (stale || !talus_snapshot_find(snapshot, client->update.id))
        return;
    client->info.state = TALUS_NET_ONLINE;
    client->silence_ms = 0;
    client->tick = snapshot->tick;
    client->beacon = talus_position_from_cells(&client->world, snapshot->beacon);
    if (client->replica)
        talus_replica_apply(client->replica, &client->world, snapshot, talus_now_ms());
}

static void handle_packet(talus_client *client, const ENetPacket *packet)
{
    talus_message message;
    if (!talus_message_decode(&message, packet->data, packet->dataLength))
        return;
    if (message.kind == TALUS_MESSAGE_ANSWER && !client->update.id)
        handle_answer(client, &message.answer);
    else if (message.kind == TALUS_MESSAGE_SNAPSHOT)
        handle_snapshot(client, &message.snapshot);
    else if (message.kind == TALUS_MESSAGE_NOTICE && client->replica)
        talus_replica_add_notice(client->replica, message.notice);
}

static void go_offline(talus_client *client, const char *reason)
{
    client->info.state = TALUS_NET_OFFLINE;
    talus_error_set(&client->info.failure, TALUS_ERROR_CANCELLED, "%s", reason);
}

static void dispatch_event(talus_client *client, const ENetEvent *event)
{
    if (event->type == ENET_EVENT_TYPE_CONNECT) {
        talus_transport_configure(client->peer, client->timeout_ms);
        talus_transport_send_message(
            client->peer, &(talus_message){.kind = TALUS_MESSAGE_HELLO, .hello = client->hello});
    } else if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
        go_offline(client, event->data == TALUS_DISCONNECT_CLOSED ? "the server has closed"
                                                                  : "the connection timed out");
    } else {
        handle_packet(client, event->packet);
    }
}

static void handle_event(void *user, const ENetEvent *event)
{
    talus_client *const client = user;
    if (event->peer != client->peer) {
        enet_peer_reset(event->peer);
        return;
    }
    talus_mutex_lock(client->lock);
    if (client->info.state != TALUS_NET_OFFLINE)
        dispatch_event(client, event);
    talus_mutex_unlock(client->lock);
}

/* Returns false once the connection has ended. */
static bool run_tick(talus_client *client)
{
    const talus_net_state state = client->info.state;
    if (state == TALUS_NET_OFFLINE)
        return false;
    client->silence_ms += PERIOD_MS;
    if (client->silence_ms > client->timeout_ms) {
        go_offline(client, state == TALUS_NET_ONLINE ? "the server has stopped answering"
                                                     : "no server answers");
        return false;
    }
    if (client->hello.bot) {
        const double now_ms = talus_now_ms(), seconds = (now_ms - client->update_ms) / 1000;
        if (state == TALUS_NET_ONLINE)
            talus_bot_fly(&client->bot, &client->world, client->beacon, talus_max(seconds, 0));
        set_pose(client, client->bot.pose, now_ms);
    }
    if (client->update.id)
        send_update(client);
    return true;
}

static void run(void *user)
{
    talus_client *const client = user;
    if (client->hello.terrain.width == 0)
        client->hello.terrain = talus_identity_of(&client->world);
    double tick_ms = 0;
    for (bool alive = true; alive && !client->leaving;) {
        talus_transport_service(client->host, &tick_ms, PERIOD_MS, handle_event, client);
        talus_mutex_lock(client->lock);
        alive = run_tick(client);
        talus_mutex_unlock(client->lock);
    }
    enet_peer_disconnect_now(client->peer, TALUS_DISCONNECT_CLOSED);
}

static bool open_connection(talus_client *client, ENetAddress server, talus_error *error)
{
    if (server.host == ENET_HOST_ANY)
        server = talus_address_loopback(server.port);
    /* A game on loopback opens nothing to other machines, not even a client's port. */
    const ENetAddress loopback = talus_address_loopback(ENET_PORT_ANY);
    client->host =
        talus_transport_open(talus_address_is_loopback(server) ? &loopback : NULL, 1, error);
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
    client->lock = talus_mutex_create();
    if (!client->lock) {
        talus_error_set(error, TALUS_ERROR_MEMORY, "not enough memory for a connection");
        free(client);
        return NULL;
    }
    client->world = *desc->world;
    client->timeout_ms = desc->timeout_ms;
    client->hello = (talus_hello){.version = TALUS_PROTOCOL_VERSION, .bot = desc->bot};
    if (desc->terrain)
        client->hello.terrain = *desc->terrain;
    client->info.state = TALUS_NET_CONNECTING;
    if (desc->bot)
        client->bot = talus_bot_spawn(desc->world, desc->seed);
    else
        client->replica = talus_allocate(1, sizeof *client->replica, error);
    client->update_ms = desc->bot ? talus_now_ms() : desc->pose_ms;
    set_pose(client, desc->bot ? client->bot.pose : desc->pose, client->update_ms);
    if ((desc->bot || client->replica) && open_connection(client, desc->server, error))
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
    talus_transport_close(client->host);
    talus_mutex_destroy(client->lock);
    free(client->replica);
    free(client);
}

void talus_client_move(talus_client *client, talus_pose pose, double pose_ms, bool teleported)
{
    talus_mutex_lock(client->lock);
    set_pose(client, pose, pose_ms);
    client->update.teleports = (uint8_t)(client->update.teleports + teleported);
    talus_mutex_unlock(client->lock);
}

void talus_client_describe(talus_client *client, talus_client_info *info)
{
    talus_mutex_lock(client->lock);
    *info = client->info;
    talus_mutex_unlock(client->lock);
}

void talus_client_fill_status(talus_client *client, talus_net_status *status, double exaggeration,
                              double now_ms)
{
    talus_mutex_lock(client->lock);
    talus_replica_fill_status(client->replica, &client->world, status, exaggeration, now_ms);
    talus_mutex_unlock(client->lock);
}

bool talus_client_take_notice(talus_client *client, talus_notice *notice)
{
    talus_mutex_lock(client->lock);
    const bool taken = talus_replica_take_notice(client->replica, notice);
    talus_mutex_unlock(client->lock);
    return taken;
}
