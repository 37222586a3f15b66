/* The real server and client, each facing a side that breaks the protocol. */
#include "net/arena.h"
#include "net/wire.h"

#include <stdio.h>

static void send_record(wire *from, talus_record record, size_t size)
{
    uint8_t bytes[2 * TALUS_RECORD_BYTES] = {0};
    talus_record_encode(&record, bytes);
    talus_link_send(from->peer, TALUS_CHANNEL_STATE, bytes, size);
    wire_serve(from);
}

static void another_version_is_refused_and_then_dropped(void **state)
{
    flyer *const host = flyer_host(*state, (talus_net_desc){.timeout_ms = BRIEF_TIMEOUT_MS});
    wire mute = wire_connect(host->status->port);
    wire newer = wire_greet(host->status->port, *state, TALUS_PROTOCOL_VERSION + 1);
    assert_int_equal(newer.answer.id, 0);
    assert_int_equal(newer.answer.version, TALUS_PROTOCOL_VERSION);
    await(!newer.peer, send_record(&newer, (talus_record){.id = 2}, TALUS_RECORD_BYTES));
    await(!mute.peer, wire_serve(&mute));
    assert_int_equal(newer.received[TALUS_MESSAGE_SNAPSHOT], 0);
    flyer_poll(host);
    assert_string_equal(host->heard, "");
    talus_link_close(mute.host);
    talus_link_close(newer.host);
    flyer_destroy(host);
}

/* Returns a client that has said hello to `server`. */
static flyer *call_on(wire *server, const talus_terrain *terrain)
{
    flyer *const client = flyer_create(terrain, (talus_net_desc){0});
    char target[32];
    snprintf(target, sizeof target, "127.0.0.1:%d", server->host->address.port);
    assert_true(talus_net_connect(client->net, &client->frame, target, NULL));
    await(server->received[TALUS_MESSAGE_HELLO], (flyer_poll(client), wire_serve(server)));
    return client;
}

static void a_client_drops_stale_snapshots_across_the_wrap(void **state)
{
    wire server = wire_open();
    flyer *const client = call_on(&server, *state);
    const talus_arena arena = talus_arena_of(*state);
    const talus_answer answer = {TALUS_PROTOCOL_VERSION, 5, 8, talus_arena_identify(&arena)};
    talus_link_post(server.peer, &(talus_message){.kind = TALUS_MESSAGE_ANSWER, .answer = answer});
    /* On the reliable channel, so that they arrive in this order. */
    const uint16_t ticks[] = {65530, 3, 65535, 3, 2};
    for (uint16_t i = 0; i < 5; i++) {
        const talus_message message = {
            .kind = TALUS_MESSAGE_SNAPSHOT,
            .snapshot = {.tick = ticks[i], .count = 1, .players = {{{.id = 5}, .score = i}}}};
        uint8_t bytes[TALUS_MAX_MESSAGE_BYTES];
        talus_link_send(server.peer, TALUS_CHANNEL_CONTROL, bytes,
                        talus_message_encode(&message, bytes));
    }
    talus_link_post(server.peer, &(talus_message){.kind = TALUS_MESSAGE_NEWS, .news = {.id = 6}});
    await(flyer_heard(client, "player 6 joined"), (wire_serve(&server), flyer_poll(client)));
    flyer_poll(client);
    assert_int_equal(flyer_sees(client, 5)->score, 1);
    flyer_destroy(client);
    talus_link_close(server.host);
}

static void a_client_names_both_versions(void **state)
{
    wire server = wire_open();
    flyer *const client = call_on(&server, *state);
    const uint8_t answer[] = {TALUS_MESSAGE_ANSWER, 0, 9, 'm', 'o', 'r', 'e'};
    talus_link_send(server.peer, TALUS_CHANNEL_CONTROL, answer, sizeof answer);
    await(!client->status->pending, (wire_serve(&server), flyer_poll(client)));
    assert_true(flyer_heard(client, "protocol version 9, and this program version 1"));
    flyer_destroy(client);
    talus_link_close(server.host);
}

static void a_silent_port_is_given_up_on(void **state)
{
    const wire deaf = wire_open();
    flyer *const client = flyer_create(*state, (talus_net_desc){.timeout_ms = BRIEF_TIMEOUT_MS});
    assert_false(flyer_connect(client, deaf.host->address.port));
    assert_true(flyer_heard(client, "no server answers"));
    flyer_destroy(client);
    talus_link_close(deaf.host);
}

static void the_server_takes_only_a_clients_own_records(void **state)
{
    flyer *const host = flyer_host(*state, (talus_net_desc){0});
    flyer *const witness = flyer_join(*state, (talus_net_desc){0}, host->status->port);
    wire rogue = wire_greet(host->status->port, *state, TALUS_PROTOCOL_VERSION);
    assert_int_equal(rogue.answer.id, 3);

    /* Had any of these counted, the sound record after them would be stale. */
    send_record(&rogue, (talus_record){.id = 1, .frame = 20000}, TALUS_RECORD_BYTES);
    const size_t sizes[] = {0, TALUS_RECORD_BYTES - 1, TALUS_RECORD_BYTES + 1, 24};
    for (int i = 0; i < 4; i++)
        send_record(&rogue, (talus_record){.id = 3, .frame = 20000}, sizes[i]);
    talus_link_post(rogue.peer, &(talus_message){.kind = TALUS_MESSAGE_NEWS,
                                                 .news = {TALUS_DEED_SCORED, 3, false, 99}});
    talus_link_post(rogue.peer,
                    &(talus_message){.kind = TALUS_MESSAGE_SNAPSHOT,
                                     .snapshot = {.count = 1, .players = {{{.id = 3}, 99, 0}}}});
    talus_link_post(rogue.peer, &(talus_message){
                                    .kind = TALUS_MESSAGE_HELLO,
                                    .hello = {TALUS_PROTOCOL_VERSION, true, rogue.answer.terrain}});
    uint8_t oversized[2 * ENET_PROTOCOL_MAXIMUM_MTU] = {0};
    const ENetBuffer buffer = {.data = oversized, .dataLength = sizeof oversized};
    enet_socket_send(rogue.host->socket, &rogue.peer->address, &buffer, 1);

    const talus_record sound = {.cells.z = 5000, .id = 3, .frame = 1, .bot = true};
    await(flyer_sees_at(witness, 3, sound.cells),
          (send_record(&rogue, sound, TALUS_RECORD_BYTES), flyer_poll(witness)));
    const int snapshots = rogue.received[TALUS_MESSAGE_SNAPSHOT];
    await(rogue.received[TALUS_MESSAGE_SNAPSHOT] > snapshots + 4, wire_serve(&rogue));
    flyer_poll(witness);
    assert_int_equal(witness->status->player_count, 3);
    assert_true(flyer_sees_at(witness, 1, host->frame.camera.position));
    assert_int_equal(flyer_sees(witness, 3)->score, 0);
    assert_false(flyer_sees(witness, 3)->bot || flyer_heard(witness, "scored"));
    assert_int_equal(rogue.received[TALUS_MESSAGE_ANSWER], 1);
    talus_link_close(rogue.host);
    flyer_destroy(witness);
    flyer_destroy(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(another_version_is_refused_and_then_dropped),
        cmocka_unit_test(a_client_drops_stale_snapshots_across_the_wrap),
        cmocka_unit_test(a_client_names_both_versions),
        cmocka_unit_test(a_silent_port_is_given_up_on),
        cmocka_unit_test(the_server_takes_only_a_clients_own_records),
    };
    return cmocka_run_group_tests(tests, shared_terrain_create, shared_terrain_destroy);
}
