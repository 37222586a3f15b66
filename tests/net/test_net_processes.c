#include "net/mock_game.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

typedef struct process {
    pid_t pid;
    int line; /* its standard input and output */
    int port;
} process;

/* Returns once it is online. */
static process start_peer(int port)
{
    int ends[2];
    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    assert_int_equal(fcntl(ends[0], F_SETFD, FD_CLOEXEC), 0);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    char program[] = PEER_PROGRAM, text[16] = "";
    snprintf(text, sizeof text, "%d", port);
    process peer = {.line = ends[0]};
    assert_int_equal(
        posix_spawn(&peer.pid, program, &actions, NULL, (char *[]){program, text, NULL}, environ),
        0);
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    assert_true(read(peer.line, text, sizeof text - 1) > 0);
    peer.port = (int)strtol(text, NULL, 10);
    assert_true(peer.port > 0);
    return peer;
}

/* Returns its wait status. */
static int end_peer(process peer, bool by_force)
{
    if (by_force)
        assert_int_equal(kill(peer.pid, SIGKILL), 0);
    close(peer.line);
    int status;
    assert_int_equal(waitpid(peer.pid, &status, 0), peer.pid);
    return status;
}

static void one_player_leaves_and_another_is_killed(void **state)
{
    mock_game *const host =
        mock_game_host(*state, (talus_net_desc){.timeout_ms = BRIEF_TIMEOUT_MS});
    const process leaver = start_peer(host->status->port), killed = start_peer(host->status->port);
    await(mock_game_sees_at(host, 2, PEERS_GOAL) && mock_game_sees_at(host, 3, PEERS_GOAL),
          mock_game_poll(host));
    assert_true(mock_game_printed(host, "player 2 joined\nplayer 3 joined\n"));

    assert_int_equal(end_peer(leaver, false), 0);
    await(mock_game_printed(host, "player 2 left") && !mock_game_sees(host, 2),
          mock_game_poll(host));
    assert_non_null(mock_game_sees(host, 3));

    assert_true(WIFSIGNALED(end_peer(killed, true)));
    await(mock_game_printed(host, "player 3 timed out") && !mock_game_sees(host, 3),
          mock_game_poll(host));
    assert_int_equal(host->status->player_count, 1);
    assert_false(mock_game_printed(host, "! "));
    mock_game_destroy(host);
}

static void a_client_outlives_its_server(void **state)
{
    mock_game *const client =
        mock_game_create(*state, (talus_net_desc){.timeout_ms = BRIEF_TIMEOUT_MS});
    for (int by_force = 1; by_force >= 0; by_force--) {
        const process server = start_peer(0);
        assert_true(mock_game_connect(client, server.port));
        assert_string_equal(client->status->failure, "");
        assert_true(talus_net_add_bots(client->net, 2, NULL));
        await(client->status->player_count == 4, mock_game_poll(client));

        assert_int_equal(end_peer(server, by_force) != 0, by_force);
        await(client->status->state == TALUS_NET_OFFLINE, mock_game_poll(client));
        char expected[128];
        snprintf(expected, sizeof expected,
                 "disconnected from 127.0.0.1:%d: the server has %s; flying on alone", server.port,
                 by_force ? "stopped answering" : "closed");
        assert_string_equal(client->status->failure, expected);
        assert_true(mock_game_printed(client, expected));
        assert_int_equal(client->status->player_count + client->status->own_bots, 0);
    }
    assert_false(mock_game_printed(client, "a bot cannot"));
    mock_game_destroy(client);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_player_leaves_and_another_is_killed),
        cmocka_unit_test(a_client_outlives_its_server),
    };
    return cmocka_run_group_tests(tests, shared_terrain_create, shared_terrain_destroy);
}
