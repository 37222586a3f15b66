#include "net/net.h"

#include "net/address.h"
#include "net/bot_pool.h"
#include "net/identity.h"
#include "net/replica.h"
#include "net/server.h"
#include "platform/system.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

static const double DEFAULT_TIMEOUT_MS = 5000;

struct talus_net {
    talus_net_desc desc;
    talus_net_status status;
    talus_shared_world world;
    talus_lookup *lookups; /* while connecting with no client yet, the first is the one awaited */
    ENetAddress address;
    talus_server *server;
    talus_client *client;
    talus_bot_pool bots;
    double pending_until_ms;
};

talus_net *talus_net_create(const talus_net_desc *desc, talus_error *error)
{
    talus_net *const net = talus_allocate(1, sizeof *net, error);
    if (!net)
        return NULL;
    if (desc)
        net->desc = *desc;
    if (!(net->desc.timeout_ms > 0))
        net->desc.timeout_ms = DEFAULT_TIMEOUT_MS;
    if (net->desc.max_players < 1 || net->desc.max_players > TALUS_NET_MAX_PLAYERS)
        net->desc.max_players = TALUS_NET_MAX_PLAYERS;
    return net;
}

void talus_net_destroy(talus_net *net)
{
    if (!net)
        return;
    talus_net_disconnect(net);
    talus_lookups_free(&net->lookups, true);
    free(net);
}

const talus_net_status *talus_net_status_of(const talus_net *net)
{
    return &net->status;
}

void talus_net_disconnect(talus_net *net)
{
    if (net->status.state == TALUS_NET_OFFLINE)
        return;
    talus_bot_pool_clear(&net->bots);
    talus_client_destroy(net->client);
    talus_server_destroy(net->server);
    net->bots = (talus_bot_pool){0};
    net->client = NULL;
    net->server = NULL;
    net->status = (talus_net_status){0};
}

static void print_line(const talus_net *net, bool is_error, const char *text)
{
    if (net->desc.print_line)
        net->desc.print_line(net->desc.user, is_error, text);
}

static uint64_t seed_from_clock(void)
{
    return (uint64_t)(talus_now_ms() * 1e6);
}

static talus_pose pose_of(const talus_net_frame *frame)
{
    talus_pose pose = {frame->camera.position, frame->camera.heading, frame->camera.pitch};
    pose.position.z /= talus_terrain_describe(frame->terrain).exaggeration;
    return pose;
}

static void mark_pending(talus_net *net)
{
    net->status.pending = true;
    net->pending_until_ms = talus_now_ms() + 2 * net->desc.timeout_ms;
}

static bool check_ready(const talus_net *net, const talus_net_frame *frame, talus_error *error)
{
    if (net->status.state != TALUS_NET_OFFLINE)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "already %s %s:%d; disconnect first",
                          net->status.hosting ? "hosting on" : "connected to", net->status.host,
                          net->status.port);
    if (!frame->terrain)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "flying together needs a terrain; load or generate one first");
    return true;
}

static bool start_client(talus_net *net, const talus_net_frame *frame,
                         const talus_identity *terrain, talus_error *error)
{
    net->status.loopback = talus_address_is_loopback(net->address);
    net->client = talus_client_start(&(talus_client_desc){.world = &net->world,
                                                          .terrain = terrain,
                                                          .server = net->address,
                                                          .timeout_ms = net->desc.timeout_ms,
                                                          .pose = pose_of(frame),
                                                          .pose_ms = frame->now_ms},
                                     error);
    return net->client != NULL;
}

/* Others are shown as the server last saw them, and the caller where the camera is. */
static void fill_status(talus_net *net, const talus_net_frame *frame, int own_id)
{
    talus_net_status *const status = &net->status;
    status->state = TALUS_NET_ONLINE;
    status->own_id = own_id;
    status->own_bots = net->bots.count;
    talus_client_fill_status(net->client, status,
                             talus_terrain_describe(frame->terrain).exaggeration, frame->now_ms);
    for (int i = 0; i < status->player_count; i++)
        if (status->players[i].id == own_id) {
            status->players[i].position = frame->camera.position;
            status->players[i].heading = frame->camera.heading;
            status->players[i].pitch = frame->camera.pitch;
        }
    status->pending = status->pending && !talus_bot_pool_matches(&net->bots, status) &&
                      talus_now_ms() < net->pending_until_ms;
}

static bool serve_and_join(talus_net *net, const talus_net_frame *frame, talus_error *error)
{
    const talus_server_desc desc = {.world = &net->world,
                                    .terrain = talus_identity_of(&net->world),
                                    .address = net->address,
                                    .capacity = net->desc.max_players,
                                    .timeout_ms = net->desc.timeout_ms,
                                    .seed = seed_from_clock()};
    net->server = talus_server_create(&desc, error);
    if (!net->server)
        return false;
    net->address = talus_server_address(net->server);
    net->status.port = net->address.port;
    if (!talus_server_start(net->server, error) || !start_client(net, frame, &desc.terrain, error))
        return false;
    talus_client_info info;
    do {
        talus_sleep_ms(2);
        talus_client_describe(net->client, &info);
    } while (info.state == TALUS_NET_CONNECTING);
    if (info.state == TALUS_NET_OFFLINE)
        return talus_fail(error, info.failure.code, "%s", info.failure.message);
    fill_status(net, frame, info.answer.id);
    return true;
}

bool talus_net_host(talus_net *net, const talus_net_frame *frame, int port, const char *address,
                    talus_error *error)
{
    if (!check_ready(net, frame, error) ||
        !talus_address_parse(&net->address, address, port, error))
        return false;
    net->world = talus_shared_world_of(frame->terrain);
    net->status = (talus_net_status){.state = TALUS_NET_CONNECTING, .hosting = true};
    enet_address_get_host_ip(&net->address, net->status.host, sizeof net->status.host);
    if (serve_and_join(net, frame, error))
        return true;
    char subject[64];
    snprintf(subject, sizeof subject, "cannot host on %.15s:%d", net->status.host, port);
    talus_error_prefix(error, subject);
    talus_net_disconnect(net);
    return false;
}

bool talus_net_connect(talus_net *net, const talus_net_frame *frame, const char *target,
                       talus_error *error)
{
    talus_net_status status = {.state = TALUS_NET_CONNECTING};
    if (!check_ready(net, frame, error) ||
        !talus_target_parse(target, status.host, &status.port, error) ||
        !talus_lookup_start(&net->lookups, status.host, status.port, error))
        return false;
    net->world = talus_shared_world_of(frame->terrain);
    net->status = status;
    mark_pending(net);
    return true;
}

bool talus_net_add_bots(talus_net *net, int count, talus_error *error)
{
    if (net->status.state != TALUS_NET_ONLINE)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "bots need a server; host or connect first");
    talus_client_info info;
    talus_client_describe(net->client, &info);
    const talus_client_desc desc = {.world = &net->world,
                                    .terrain = &info.answer.terrain,
                                    .server = net->address,
                                    .timeout_ms = net->desc.timeout_ms,
                                    .bot = true,
                                    .seed = seed_from_clock()};
    if (!talus_bot_pool_add(&net->bots, count, desc, &net->status, info.answer.capacity, error))
        return false;
    net->status.own_bots = net->bots.count;
    mark_pending(net);
    return true;
}

void talus_net_clear_bots(talus_net *net)
{
    if (net->bots.count == 0)
        return;
    talus_bot_pool_clear(&net->bots);
    net->status.own_bots = 0;
    mark_pending(net);
}

/* Starts the client once the server's name has been looked up. */
static bool poll_lookup(talus_net *net, const talus_net_frame *frame, talus_error *error)
{
    if (!talus_job_is_done(net->lookups->job))
        return talus_now_ms() < net->pending_until_ms ||
               talus_fail(error, TALUS_ERROR_CANCELLED, "looking the name up takes too long");
    if (!net->lookups->found)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "no IPv4 address is known for that name");
    net->address = net->lookups->address;
    return start_client(net, frame, NULL, error);
}

static void print_notices(const talus_net *net)
{
    static const char *const VERBS[] = {[TALUS_NOTICE_JOINED] = "joined",
                                        [TALUS_NOTICE_LEFT] = "left",
                                        [TALUS_NOTICE_TIMED_OUT] = "timed out",
                                        [TALUS_NOTICE_SCORED] = "scored"};
    talus_notice notice;
    for (int i = 0; i < TALUS_NOTICES_KEPT && talus_client_take_notice(net->client, &notice); i++) {
        char text[80];
        const int length =
            snprintf(text, sizeof text, "%s %d%s %s", notice.bot ? "bot" : "player", notice.id,
                     notice.id == net->status.own_id ? " (you)" : "", VERBS[notice.kind]);
        if (notice.kind == TALUS_NOTICE_SCORED)
            snprintf(text + length, sizeof text - (size_t)length, ", and has %d", notice.score);
        print_line(net, false, text);
    }
}

static bool poll_client(talus_net *net, const talus_net_frame *frame, talus_error *error)
{
    talus_client_move(net->client, pose_of(frame), frame->now_ms, frame->teleported);
    talus_client_info info;
    talus_client_describe(net->client, &info);
    if (info.state == TALUS_NET_CONNECTING)
        return true;
    if (info.state == TALUS_NET_OFFLINE) {
        print_notices(net);
        *error = info.failure;
        return false;
    }
    if (net->status.state == TALUS_NET_CONNECTING) {
        char text[TALUS_HOST_NAME_BYTES + 64];
        snprintf(text, sizeof text, "joined %s:%d as player %d", net->status.host, net->status.port,
                 info.answer.id);
        print_line(net, false, text);
    }
    if (!talus_bot_pool_remove_ended(&net->bots, error))
        print_line(net, true, error->message);
    fill_status(net, frame, info.answer.id);
    print_notices(net);
    return true;
}

void talus_net_poll(talus_net *net, const talus_net_frame *frame)
{
    talus_net_status *const status = &net->status;
    if (status->state == TALUS_NET_OFFLINE || net->client)
        talus_lookups_free(&net->lookups, false);
    if (status->state == TALUS_NET_OFFLINE)
        return;
    talus_error error;
    if (net->client ? poll_client(net, frame, &error) : poll_lookup(net, frame, &error))
        return;
    talus_net_status ended = {0};
    const bool was_online = status->state == TALUS_NET_ONLINE;
    snprintf(ended.failure, sizeof ended.failure, "%s %s:%d: %.200s%s",
             was_online ? "disconnected from" : "cannot join", status->host, status->port,
             error.message, was_online ? "; flying on alone" : "");
    talus_net_disconnect(net);
    *status = ended;
    print_line(net, true, status->failure);
}
