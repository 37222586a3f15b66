#include "net/net.h"

#include "net/address.h"
#include "net/server.h"
#include "net/squadron.h"
#include "platform/system.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

static const double DEFAULT_TIMEOUT_MS = 5000;

struct talus_net {
    talus_net_desc desc;
    talus_net_status status;
    talus_arena arena;
    talus_lookup *lookups; /* while connecting with no client yet, the first is the one awaited */
    ENetAddress address;
    talus_server *server;
    talus_client *client;
    talus_squadron squadron;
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
    talus_lookup_sweep(&net->lookups, true);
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
    talus_squadron_clear(&net->squadron);
    talus_client_destroy(net->client);
    talus_server_destroy(net->server);
    net->squadron = (talus_squadron){0};
    net->client = NULL;
    net->server = NULL;
    net->status = (talus_net_status){0};
}

static void tell(const talus_net *net, bool is_error, const char *text)
{
    if (net->desc.tell)
        net->desc.tell(net->desc.user, is_error, text);
}

static uint64_t fresh_seed(void)
{
    return (uint64_t)(talus_now_ms() * 1e6);
}

static talus_pose pose_of(const talus_net_frame *frame)
{
    talus_pose pose = {frame->camera.position, frame->camera.heading, frame->camera.pitch};
    pose.position.z /= frame->terrain->exaggeration;
    return pose;
}

static void expect_change(talus_net *net)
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
    net->client = talus_client_start(&(talus_client_desc){.arena = &net->arena,
                                                          .terrain = terrain,
                                                          .server = net->address,
                                                          .timeout_ms = net->desc.timeout_ms,
                                                          .pose = pose_of(frame),
                                                          .pose_ms = frame->now_ms},
                                     error);
    return net->client != NULL;
}

/* Others are shown as the server last saw them, and the caller where the camera is. */
static void show(talus_net *net, const talus_net_frame *frame, int own_id)
{
    talus_net_status *const status = &net->status;
    status->state = TALUS_NET_ONLINE;
    status->own_id = own_id;
    status->own_bots = net->squadron.count;
    talus_client_show(net->client, status, frame->terrain->exaggeration, frame->now_ms);
    for (int i = 0; i < status->player_count; i++)
        if (status->players[i].id == own_id) {
            status->players[i].position = frame->camera.position;
            status->players[i].heading = frame->camera.heading;
            status->players[i].pitch = frame->camera.pitch;
        }
    status->pending = status->pending && !talus_squadron_is_settled(&net->squadron, status) &&
                      talus_now_ms() < net->pending_until_ms;
}

static bool serve_and_join(talus_net *net, const talus_net_frame *frame, talus_error *error)
{
    const talus_server_desc desc = {.arena = &net->arena,
                                    .terrain = talus_arena_identify(&net->arena),
                                    .address = net->address,
                                    .capacity = net->desc.max_players,
                                    .timeout_ms = net->desc.timeout_ms,
                                    .seed = fresh_seed()};
    net->server = talus_server_create(&desc, error);
    if (!net->server)
        return false;
    net->address = talus_server_address(net->server);
    net->status.port = net->address.port;
    if (!talus_server_start(net->server, error) || !start_client(net, frame, &desc.terrain, error))
        return false;
    talus_client_report report;
    do {
        talus_sleep_ms(2);
        talus_client_describe(net->client, &report);
    } while (report.state == TALUS_NET_CONNECTING);
    if (report.state == TALUS_NET_OFFLINE)
        return talus_fail(error, report.failure.code, "%s", report.failure.message);
    show(net, frame, report.answer.id);
    return true;
}

bool talus_net_host(talus_net *net, const talus_net_frame *frame, int port, const char *address,
                    talus_error *error)
{
    if (!check_ready(net, frame, error) ||
        !talus_address_parse(&net->address, address, port, error))
        return false;
    net->arena = talus_arena_of(frame->terrain);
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
    net->arena = talus_arena_of(frame->terrain);
    net->status = status;
    expect_change(net);
    return true;
}

bool talus_net_add_bots(talus_net *net, int count, talus_error *error)
{
    if (net->status.state != TALUS_NET_ONLINE)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "bots need a server; host or connect first");
    talus_client_report report;
    talus_client_describe(net->client, &report);
    const talus_client_desc desc = {.arena = &net->arena,
                                    .terrain = &report.answer.terrain,
                                    .server = net->address,
                                    .timeout_ms = net->desc.timeout_ms,
                                    .bot = true,
                                    .seed = fresh_seed()};
    if (!talus_squadron_add(&net->squadron, count, desc, &net->status, report.answer.capacity,
                            error))
        return false;
    net->status.own_bots = net->squadron.count;
    expect_change(net);
    return true;
}

void talus_net_clear_bots(talus_net *net)
{
    if (net->squadron.count == 0)
        return;
    talus_squadron_clear(&net->squadron);
    net->status.own_bots = 0;
    expect_change(net);
}

/* Starts the client once the server's name has been looked up. */
static bool await_lookup(talus_net *net, const talus_net_frame *frame, talus_error *error)
{
    if (!talus_job_is_done(net->lookups->job))
        return talus_now_ms() < net->pending_until_ms ||
               talus_fail(error, TALUS_ERROR_CANCELLED, "looking the name up takes too long");
    if (!net->lookups->found)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "no IPv4 address is known for that name");
    net->address = net->lookups->address;
    return start_client(net, frame, NULL, error);
}

static void tell_news(const talus_net *net)
{
    static const char *const DEEDS[] = {[TALUS_DEED_JOINED] = "joined",
                                        [TALUS_DEED_LEFT] = "left",
                                        [TALUS_DEED_TIMED_OUT] = "timed out",
                                        [TALUS_DEED_SCORED] = "scored"};
    talus_news news;
    for (int i = 0; i < TALUS_NEWS_KEPT && talus_client_take_news(net->client, &news); i++) {
        char text[80];
        const int length =
            snprintf(text, sizeof text, "%s %d%s %s", news.bot ? "bot" : "player", news.id,
                     news.id == net->status.own_id ? " (you)" : "", DEEDS[news.deed]);
        if (news.deed == TALUS_DEED_SCORED)
            snprintf(text + length, sizeof text - (size_t)length, ", and has %d", news.score);
        tell(net, false, text);
    }
}

static bool follow_client(talus_net *net, const talus_net_frame *frame, talus_error *error)
{
    talus_client_move(net->client, pose_of(frame), frame->now_ms, frame->placed);
    talus_client_report report;
    talus_client_describe(net->client, &report);
    if (report.state == TALUS_NET_CONNECTING)
        return true;
    if (report.state == TALUS_NET_OFFLINE) {
        tell_news(net);
        *error = report.failure;
        return false;
    }
    if (net->status.state == TALUS_NET_CONNECTING) {
        char text[TALUS_HOST_NAME_BYTES + 64];
        snprintf(text, sizeof text, "joined %s:%d as player %d", net->status.host, net->status.port,
                 report.answer.id);
        tell(net, false, text);
    }
    if (!talus_squadron_sweep(&net->squadron, error))
        tell(net, true, error->message);
    show(net, frame, report.answer.id);
    tell_news(net);
    return true;
}

void talus_net_poll(talus_net *net, const talus_net_frame *frame)
{
    talus_net_status *const status = &net->status;
    if (status->state == TALUS_NET_OFFLINE || net->client)
        talus_lookup_sweep(&net->lookups, false);
    if (status->state == TALUS_NET_OFFLINE)
        return;
    talus_error error;
    if (net->client ? follow_client(net, frame, &error) : await_lookup(net, frame, &error))
        return;
    talus_net_status ended = {0};
    const bool was_online = status->state == TALUS_NET_ONLINE;
    snprintf(ended.failure, sizeof ended.failure, "%s %s:%d: %.200s%s",
             was_online ? "disconnected from" : "cannot join", status->host, status->port,
             error.message, was_online ? "; flying on alone" : "");
    talus_net_disconnect(net);
    *status = ended;
    tell(net, true, status->failure);
}
