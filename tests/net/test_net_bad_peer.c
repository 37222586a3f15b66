/* The real server and client, each facing a peer that breaks the protocol. */
#include "net/identity.h"
#include "net/raw_peer.h"

#include <stdio.h>

static void send_update(raw_peer *from, talus_state_update update, size_t size)
{
    uint8_t bytes[2 * TALUS_UPDATE_BYTES] = {0};
    talus_update_encode(&update, bytes);
    talus_transport_send(from->peer, TALUS_CHANNEL_STATE, bytes, size);
    raw_peer_service(from);
}

static void another_version_is_refused_and_then_dropped(void **state)
{
    mock_game *const host =
        mock_game_host(*state, (talus_net_desc){.timeout_ms = BRIEF_TIMEOUT_MS});
    raw_peer silent = raw_peer_connect(host->status->port);
    raw_peer newer = raw_peer_handshake(host->status->port, *state, TALUS_PROTOCOL_VERSION + 1);
    assert_int_equal(newer.answer.id, 0);
    assert_int_equal(newer.answer.version, TALUS_PROTOCOL_VERSION);
    await(!newer.peer, send_update(&newer, (talus_state_update){.id = 2}, TALUS_UPDATE_BYTES));
    await(!silent.peer, raw_peer_service(&silent));
    assert_int_equal(newer.received[TALUS_MESSAGE_SNAPSHOT], 0);
    mock_game_poll(host);
    assert_string_equal(host->printed, "");
    talus_transport_close(silent.host);
    talus_transport_close(newer.host);
    mock_game_destroy(host);
}

/* Returns a client that has sent its hello to `server`. */
static mock_game *start_client_of(raw_peer *server, const talus_terrain *terrain)
{
    mock_game *const client = mock_game_create(terrain, (talus_net_desc){0});
    char target[32];
    snprintf(target, sizeof target, "127.0.0.1:%d", server->host->address.port);
    assert_true(talus_net_connect(client->net, &client->frame, target, NULL));
    await(server->received[TALUS_MESSAGE_HELLO],
          (mock_game_poll(client), raw_peer_service(server)));
    return client;
}

static void a_client_drops_stale_snapshots_across_the_wrap(void **state)
{
    raw_peer server = raw_peer_open();
    mock_game *const client = start_client_of(&server, *state);
    const talus_shared_world world = talus_shared_world_of(*state);
    const talus_answer answer = {TALUS_PROTOCOL_VERSION, 5, 8, talus_identity_of(&world)};
    talus_transport_send_message(server.peer,
                                 &(talus_message){.kind = TALUS_MESSAGE_ANSWER, .answer = answer});
    /* On the reliable channel, so that they arrive in this order. */
    const uint16_t ticks[] = {65530, 3, 65535, 3, 2};
    for (uint16_t i = 0; i < 5; i++) {
        const talus_message message = {
            .kind = TALUS_MESSAGE_SNAPSHOT,
            .snapshot = {.tick = ticks[i], .count = 1, .players = {{{.id = 5}, .score = i}}}};
        uint8_t bytes[TALUS_MAX_MESSAGE_BYTES];
        talus_transport_send(server.peer, TALUS_CHANNEL_CONTROL, bytes,
                             talus_message_encode(&message, bytes));
    }
    talus_transport_send_message(
        server.peer, &(talus_message){.kind = TALUS_MESSAGE_NOTICE, .notice = {.id = 6}});
    await(mock_game_printed(client, "player 6 joined"),
          (raw_peer_service(&server), mock_game_poll(client)));
    mock_game_poll(client);
    assert_int_equal(mock_game_sees(client, 5)->score, 1);
    mock_game_destroy(client);
    talus_transport_close(server.host);
}

static void a_client_names_both_versions(void **state)
{
    raw_peer server = raw_peer_open();
    mock_game *const client = start_client_of(&server, *state);
    const uint8_t answer[] = {TALUS_MESSAGE_ANSWER, 0, 9, 'm', 'o', 'r', 'e'};
    talus_transport_send(server.peer, TALUS_CHANNEL_CONTROL, answer, sizeof answer);
    await(!client->status->pending, (raw_peer_service(&server), mock_game_poll(client)));
    assert_true(mock_game_printed(client, "protocol version 9, and this program version 1"));
    mock_game_destroy(client);
    talus_transport_close(server.host);
}

static void a_silent_port_is_given_up_on(void **state)
{
    const raw_peer unserviced = raw_peer_open();
    mock_game *const client =
        mock_game_create(*state, (talus_net_desc){.timeout_ms = BRIEF_TIMEOUT_MS});
    assert_false(mock_game_connect(client, unserviced.host->address.port));
    assert_true(mock_game_printed(client, "no server answers"));
    mock_game_destroy(client);
    talus_transport_close(unserviced.host);
}

static void the_server_takes_only_a_clients_own_updates(void **state)
{
    mock_game *const host = mock_game_host(*state, (talus_net_desc){0});
    mock_game *const observer = mock_game_join(*state, (talus_net_desc){0}, host->status->port);
    raw_peer offender = raw_peer_handshake(host->status->port, *state, TALUS_PROTOCOL_VERSION);
    assert_int_equal(offender.answer.id, 3);

    /* Had any of these counted, the valid update after them would be stale. */
    send_update(&offender, (talus_state_update){.id = 1, .frame = 20000}, TALUS_UPDATE_BYTES);
    const size_t sizes[] = {0, TALUS_UPDATE_BYTES - 1, TALUS_UPDATE_BYTES + 1, 24};
    for (int i = 0; i < 4; i++)
        send_update(&offender, (talus_state_update){.id = 3, .frame = 20000}, sizes[i]);
    talus_transport_send_message(offender.peer,
                                 &(talus_message){.kind = TALUS_MESSAGE_NOTICE,
                                                  .notice = {TALUS_NOTICE_SCORED, 3, false, 99}});
    talus_transport_send_message(
        offender.peer, &(talus_message){.kind = TALUS_MESSAGE_SNAPSHOT,
                                        .snapshot = {.count = 1, .players = {{{.id = 3}, 99, 0}}}});
    talus_transport_send_message(
        offender.peer,
        &(talus_message){.kind = TALUS_MESSAGE_HELLO,
                         .hello = {TALUS_PROTOCOL_VERSION, true, offender.answer.terrain}});
    uint8_t oversized[2 * ENET_PROTOCOL_MAXIMUM_MTU] = {0};
    const ENetBuffer buffer = {.data = oversized, .dataLength = sizeof oversized};
    enet_socket_send(offender.host->socket, &offender.peer->address, &buffer, 1);

    const talus_state_update valid = {.cells.z = 5000, .id = 3, .frame = 1, .bot = true};
    await(mock_game_sees_at(observer, 3, valid.cells),
          (send_update(&offender, valid, TALUS_UPDATE_BYTES), mock_game_poll(observer)));
    const int snapshots = offender.received[TALUS_MESSAGE_SNAPSHOT];
    await(offender.received[TALUS_MESSAGE_SNAPSHOT] > snapshots + 4, raw_peer_service(&offender));
    mock_game_poll(observer);
    assert_int_equal(observer->status->player_count, 3);
    assert_true(mock_game_sees_at(observer, 1, host->frame.camera.position));
    assert_int_equal(mock_game_sees(observer, 3)->score, 0);
    assert_false(mock_game_sees(observer, 3)->bot || mock_game_printed(observer, "scored"));
    assert_int_equal(offender.received[TALUS_MESSAGE_ANSWER], 1);
    talus_transport_close(offender.host);
    mock_game_destroy(observer);
    mock_game_destroy(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_version_is_refused_and_then_dropped),
        cmocka_unit_test(a_client_drops_stale_snapshots_across_the_wrap),
        cmocka_unit_test(a_client_names_both_versions),
        cmocka_unit_test(a_silent_port_is_given_up_on),
        cmocka_unit_test(the_server_takes_only_a_clients_own_updates),
    };
    return cmocka_run_group_tests(tests, shared_terrain_create, shared_terrain_destroy);
}
