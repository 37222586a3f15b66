/* Commands for flying together. */
#include "game/commands/arguments.h"
#include "game/commands/groups.h"
#include "game/json.h"

#include <string.h>

static bool run_host(game *g, const words *line, talus_error *error)
{
    double port = TALUS_NET_DEFAULT_PORT;
    /* A single argument is the address if it has dots, and otherwise the port. */
    const bool has_port = line->count == 3 || (line->count == 2 && !strchr(line->at[1], '.'));
    if (has_port && !word_to_number(line->at[1], (number_range){0, UINT16_MAX, true}, &port, error))
        return false;
    const talus_net_frame frame = game_net_frame(g);
    if (!talus_net_host(g->net, &frame, (int)port,
                        line->count > 1 + has_port ? line->at[line->count - 1] : NULL, error))
        return false;
    const talus_net_status *const status = talus_net_status_of(g->net);
    game_print(g, MESSAGE_REPLY, "listening on %s:%d, %s", status->host, status->port,
               status->loopback
                   ? "loopback: only this machine can join; give an ADDRESS to let others"
                   : "open to anyone who can reach it, with no login");
    return true;
}

static bool run_connect(game *g, const words *line, talus_error *error)
{
    const talus_net_frame frame = game_net_frame(g);
    if (!talus_net_connect(g->net, &frame, line->at[1], error))
        return false;
    g->connecting = true;
    return true;
}

static bool run_disconnect(game *g, const words *line, talus_error *error)
{
    (void)line;
    (void)error;
    game_print(g, MESSAGE_REPLY, game_is_online(g) ? "disconnected" : "not connected");
    talus_net_disconnect(g->net);
    return true;
}

static bool run_bot(game *g, const words *line, talus_error *error)
{
    enum { ADD, CLEAR };
    static const choice VERBS[] = {{"add", ADD}, {"clear", CLEAR}, {0}};
    int verb;
    double count = 1;
    if (!word_to_choice(line->at[1], VERBS, &verb, error))
        return false;
    if (verb == ADD)
        return (line->count == 2 ||
                word_to_number(line->at[2], (number_range){1, TALUS_NET_MAX_PLAYERS - 1, true},
                               &count, error)) &&
               talus_net_add_bots(g->net, (int)count, error);
    if (line->count > 2)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "too many arguments");
    talus_net_clear_bots(g->net);
    return true;
}

static void print_players_json(game *g, const talus_net_status *status)
{
    json line = {0};
    for (int i = 0; i < status->player_count; i++) {
        const talus_net_player *const p = &status->players[i];
        json_add(&line,
                 "%s{\"id\": %d, \"bot\": %s, \"x\": %.10g, \"y\": %.10g, \"z\": %.10g, "
                 "\"heading\": %.6g, \"pitch\": %.6g, \"score\": %d, \"rtt_ms\": %d}",
                 i ? ", " : "", p->id, p->bot ? "true" : "false", p->position.x, p->position.y,
                 p->position.z, p->heading, p->pitch, p->score, p->round_trip_ms);
    }
    json_add(&line, "]");
    const talus_net_beacon *const beacon = &status->beacon;
    if (status->state == TALUS_NET_ONLINE)
        json_add(&line,
                 ", \"you\": %d, \"beacon\": {\"x\": %.10g, \"y\": %.10g, \"z\": %.10g, "
                 "\"radius\": %.10g}",
                 status->own_id, beacon->position.x, beacon->position.y, beacon->position.z,
                 beacon->radius);
    game_print(g, MESSAGE_REPLY, "{\"players\": [%s}", line.text);
}

static bool run_players(game *g, const words *line, talus_error *error)
{
    bool as_json;
    if (!read_json_flag(line, &as_json, error))
        return false;
    game_poll_net(g);
    const talus_net_status *const status = talus_net_status_of(g->net);
    if (as_json) {
        print_players_json(g, status);
        return true;
    }
    if (status->player_count == 0)
        game_print(g, MESSAGE_REPLY, "not connected; host or connect first");
    for (int i = 0; i < status->player_count; i++) {
        const talus_net_player *const p = &status->players[i];
        game_print(g, MESSAGE_REPLY, "%-6s %3d  score %3d  round trip %3d ms  at %.6g %.6g %.6g%s",
                   p->bot ? "bot" : "player", p->id, p->score, p->round_trip_ms, p->position.x,
                   p->position.y, p->position.z, p->id == status->own_id ? "  (you)" : "");
    }
    return true;
}

const command NET_COMMANDS[] = {
    {"host", "[PORT] [ADDRESS]", "Start a server and join it; with no address, on loopback",
     .flags = NEEDS_TERRAIN | NEEDS_RESIDENT, RUN(run_host, 0, 2)},
    {"connect", "HOST[:PORT]", "Join a server that has the same terrain",
     .flags = NEEDS_TERRAIN | NEEDS_RESIDENT, RUN(run_connect, 1, 1)},
    {"disconnect", "", "Leave, and close the server if it is here", RUN(run_disconnect, 0, 0)},
    {"bot", "add [N]|clear", "Players that race for the beacon", RUN(run_bot, 1, 2)},
    {"players", "[json]", "List the players and their scores", RUN(run_players, 0, 1)},
    {0},
};
