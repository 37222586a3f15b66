/* The facade, with several players in one process. */
#include "math/vector.h"
#include "net/flyer.h"
#include "net/relay.h"

#include <string.h>

static const talus_net_desc USUAL = {0};

static talus_terrain *copy_of(const talus_terrain *terrain, int rows, double cell_x)
{
    return talus_terrain_create(
        &(talus_terrain_desc){terrain->width, rows, terrain->heights, cell_x, terrain->cell_y},
        NULL);
}

static void assert_refused(bool succeeded, const talus_error *error, const char *words)
{
    assert_false(succeeded);
    require(strstr(error->message, words), "\"%s\" lacks \"%s\"", error->message, words);
}

static void wrong_requests_change_nothing(void **state)
{
    talus_error error;
    flyer *const idle = flyer_create(NULL, USUAL);
    flyer_poll(idle);
    talus_net_disconnect(idle->net);
    talus_net_clear_bots(idle->net);
    assert_refused(talus_net_host(idle->net, &idle->frame, 0, NULL, &error), &error, "terrain");
    assert_refused(talus_net_add_bots(idle->net, 1, &error), &error, "host or connect");

    flyer *const host = flyer_host(*state, USUAL);
    assert_refused(talus_net_host(host->net, &host->frame, 0, NULL, &error), &error,
                   "already hosting on 127.0.0.1:");
    assert_refused(talus_net_add_bots(host->net, 0, &error), &error, "at least 1");
    assert_refused(talus_net_add_bots(host->net, INT32_MAX, &error), &error, "only 47 more");
    idle->frame.terrain = *state;
    assert_refused(talus_net_host(idle->net, &idle->frame, host->status->port, NULL, &error),
                   &error, "in use");
    assert_int_equal(idle->status->state, TALUS_NET_OFFLINE);
    assert_int_equal(host->status->state, TALUS_NET_ONLINE);
    assert_string_equal(idle->heard, "");
    flyer_destroy(idle);
    flyer_destroy(host);
}

static void players_see_each_other_in_their_own_exaggeration(void **state)
{
    const talus_terrain *const terrain = *state;
    flyer *const host = flyer_host(terrain, USUAL);
    assert_true(host->status->hosting && host->status->loopback && !host->status->pending);
    assert_true(flyer_sees_at(host, 1, host->frame.camera.position));

    talus_terrain *const steep = copy_of(terrain, terrain->height, terrain->cell_x);
    assert_true(talus_terrain_exaggerate(steep, 3, NULL));
    flyer *const guest = flyer_create(steep, USUAL);
    guest->frame.camera = (talus_camera){.position = {120, -45, 900}, .heading = -90, .pitch = -30};
    assert_true(flyer_connect(guest, host->status->port));
    assert_int_equal(guest->status->own_id, 2);
    assert_int_equal(guest->status->player_count, 2);
    assert_true(flyer_heard(guest, " as player 2\n"));
    await(flyer_sees_at(host, 2, (talus_vec3){120, -45, 300}), flyer_poll(host));
    assert_near(flyer_sees(host, 2)->heading, 270, 0.01);
    assert_near(flyer_sees(host, 2)->pitch, -30, 0.01);
    assert_near(flyer_sees(guest, 1)->position.z, 3 * host->frame.camera.position.z, 0.01);

    const talus_net_beacon flat = host->status->beacon, tall = guest->status->beacon;
    assert_near(tall.position.z, 3 * flat.position.z, 1e-6);
    assert_near(tall.half_height, 3 * flat.radius, 1e-6);
    assert_near(flat.position.z - talus_terrain_height(terrain, flat.position.x, flat.position.y),
                1.5 * flat.radius, 0.01);

    talus_net_disconnect(guest->net);
    await(flyer_heard(host, "player 2 left") && !flyer_sees(host, 2), flyer_poll(host));
    flyer_destroy(guest);
    flyer_destroy(host);
    talus_terrain_destroy(steep);
}

static void another_terrain_is_refused_with_the_difference(void **state)
{
    const talus_terrain *const terrain = *state;
    flyer *const host = flyer_host(terrain, USUAL);
    talus_terrain *const others[] = {copy_of(terrain, 96, terrain->cell_x),
                                     copy_of(terrain, terrain->height, 1.5),
                                     copy_of(terrain, terrain->height, terrain->cell_x)};
    assert_true(talus_terrain_edit(others[2], (talus_region){128, 96, 1, 1}, &(float){1}, NULL));
    const char *const words[] = {"terrain has 129x97 samples, and this one 129x96",
                                 ", and this one 1.5 by", "other heights"};
    for (int i = 0; i < 3; i++) {
        flyer *const stranger = flyer_create(others[i], USUAL);
        assert_false(flyer_connect(stranger, host->status->port));
        assert_non_null(strstr(stranger->status->failure, words[i]));
        assert_true(flyer_heard(stranger, "! cannot join 127.0.0.1:"));
        flyer_destroy(stranger);
        talus_terrain_destroy(others[i]);
    }
    flyer_poll(host);
    assert_string_equal(host->heard, "");
    flyer_destroy(host);
}

static void a_server_fills_up_with_a_guests_bots(void **state)
{
    flyer *const host = flyer_host(*state, USUAL);
    flyer *const guest = flyer_join(*state, USUAL, host->status->port);
    talus_error error;
    assert_true(talus_net_add_bots(guest->net, TALUS_NET_MAX_PLAYERS - 2, NULL));
    assert_refused(talus_net_add_bots(guest->net, 1, &error), &error, "full");
    await(!guest->status->pending, flyer_poll(guest));
    assert_int_equal(guest->status->player_count, TALUS_NET_MAX_PLAYERS);
    for (int i = 0; i < TALUS_NET_MAX_PLAYERS; i++) {
        assert_int_equal(guest->status->players[i].id, i + 1);
        assert_int_equal(guest->status->players[i].bot, i >= 2);
    }

    flyer *const late = flyer_create(*state, USUAL);
    assert_false(flyer_connect(late, host->status->port));
    assert_true(flyer_heard(late, "the server is full: it takes 48 players"));
    /* The host has not polled, so it takes the server for empty, and its bot must be refused. */
    assert_true(talus_net_add_bots(host->net, 1, NULL));
    await(flyer_heard(host, "! a bot cannot join: the server is full"), flyer_poll(host));
    assert_int_equal(host->status->own_bots, 0);

    talus_net_clear_bots(guest->net);
    await(!guest->status->pending, flyer_poll(guest));
    assert_int_equal(guest->status->player_count, 2);
    assert_true(flyer_connect(late, host->status->port));
    flyer_destroy(late);
    flyer_destroy(guest);
    flyer_destroy(host);
}

static void a_teleport_is_seen_but_wins_nothing(void **state)
{
    const talus_terrain *const terrain = *state;
    flyer *const host = flyer_host(terrain, USUAL);
    flyer *const guest = flyer_join(terrain, USUAL, host->status->port);
    const talus_vec3 beacon = guest->status->beacon.position;
    guest->frame.camera.position = beacon;
    flyer_poll(guest);
    await(flyer_sees_at(host, 2, beacon), flyer_poll(host));
    assert_true(flyer_sees(host, 2)->barred);

    guest->frame.camera.position = (talus_vec3){1e12, -1e12, 0x1p39};
    flyer_poll(guest);
    const talus_vec3 rim = {32768 * terrain->cell_x, -32768 * terrain->cell_y, 0x1p39};
    await(flyer_sees_at(host, 2, rim), flyer_poll(host));
    assert_true(flyer_sees_at(guest, 2, guest->frame.camera.position));
    assert_int_equal(flyer_sees(host, 2)->score, 0);

    host->frame.camera.position.x += 1;
    host->frame.placed = true;
    await(flyer_sees(host, 1)->barred, flyer_poll(host));
    flyer_destroy(guest);
    flyer_destroy(host);
}

static void stalled_frames_drop_and_bar_nobody(void **state)
{
    const talus_net_desc brief = {.timeout_ms = BRIEF_TIMEOUT_MS};
    flyer *const host = flyer_host(*state, brief);
    flyer *const guest = flyer_join(*state, brief, host->status->port);
    assert_true(talus_net_add_bots(host->net, 1, NULL));
    await(!host->status->pending, flyer_poll(host));
    const talus_vec3 bots_start = flyer_sees(host, 3)->position;

    talus_sleep_ms(1.5 * BRIEF_TIMEOUT_MS);
    flyer_fly_towards(guest, (talus_vec3){1e6, 0, 3000});
    await(flyer_sees_at(host, 2, guest->frame.camera.position), flyer_poll(host));
    assert_int_equal(host->status->player_count, 3);
    assert_false(flyer_sees(host, 2)->barred);
    assert_false(flyer_sees_at(host, 3, bots_start));

    /* Half a turn of the counter is 33 s, and a frame that took longer must not look stale. */
    guest->frame.now_ms += 40000;
    guest->frame.camera.position.y += 10;
    talus_net_poll(guest->net, &guest->frame);
    await(flyer_sees_at(host, 2, guest->frame.camera.position), flyer_poll(host));
    flyer_destroy(guest);
    flyer_destroy(host);
}

static void a_player_scores_across_a_bad_network(void **state)
{
    flyer *const host = flyer_host(*state, USUAL);
    relay *const network = relay_start(host->status->port);
    flyer *const guest = flyer_create(*state, USUAL);
    const talus_net_beacon beacon = host->status->beacon;
    guest->frame.camera.position = beacon.position;
    guest->frame.camera.position.x -= 25 * beacon.radius;
    assert_true(flyer_connect(guest, relay_port(network)));
    await(flyer_sees(host, 2), flyer_poll(host));

    talus_vec3 goal = beacon.position;
    goal.x += 5 * beacon.radius;
    double seen_x = -INFINITY;
    flyer_poll(guest);
    await(flyer_sees_at(host, 2, goal), {
        flyer_fly_towards(guest, goal);
        flyer_poll(host);
        assert_true(flyer_sees(host, 2)->position.x >= seen_x);
        seen_x = flyer_sees(host, 2)->position.x;
    });
    await(flyer_heard(guest, "player 2 (you) scored, and has 1\n") &&
              flyer_sees(guest, 2)->score == 1,
          flyer_poll(guest));
    assert_true(flyer_heard(host, "player 2 joined\nplayer 2 scored, and has 1\n"));
    assert_true(talus_vec3_length(talus_vec3_sub(guest->status->beacon.position, beacon.position)) >
                10 * beacon.radius);
    assert_in_range(flyer_sees(guest, 2)->round_trip_ms, 19, PATIENCE_MS);

    flyer_destroy(guest);
    const relay_tally tally = relay_stop(network);
    assert_true(tally.lost > tally.heard / 10 && tally.repeated > 0 && tally.overtaken > 0);
    flyer_destroy(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_requests_change_nothing),
        cmocka_unit_test(players_see_each_other_in_their_own_exaggeration),
        cmocka_unit_test(another_terrain_is_refused_with_the_difference),
        cmocka_unit_test(a_server_fills_up_with_a_guests_bots),
        cmocka_unit_test(a_teleport_is_seen_but_wins_nothing),
        cmocka_unit_test(stalled_frames_drop_and_bar_nobody),
        cmocka_unit_test(a_player_scores_across_a_bad_network),
    };
    return cmocka_run_group_tests(tests, shared_terrain_create, shared_terrain_destroy);
}
