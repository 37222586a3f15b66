/* net/net.h, with several players in one process. */
#include "math/vector.h"
#include "net/mock_game.h"
#include "net/relay.h"

#include <string.h>

static const talus_net_desc DEFAULTS = {0};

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
    mock_game *const idle = mock_game_create(NULL, DEFAULTS);
    mock_game_poll(idle);
    talus_net_disconnect(idle->net);
    talus_net_clear_bots(idle->net);
    assert_refused(talus_net_host(idle->net, &idle->frame, 0, NULL, &error), &error, "terrain");
    assert_refused(talus_net_add_bots(idle->net, 1, &error), &error, "host or connect");

    mock_game *const host = mock_game_host(*state, DEFAULTS);
    assert_refused(talus_net_host(host->net, &host->frame, 0, NULL, &error), &error,
                   "already hosting on 127.0.0.1:");
    assert_refused(talus_net_add_bots(host->net, 0, &error), &error, "at least 1");
    assert_refused(talus_net_add_bots(host->net, INT32_MAX, &error), &error, "only 47 more");
    idle->frame.terrain = *state;
    assert_refused(talus_net_host(idle->net, &idle->frame, host->status->port, NULL, &error),
                   &error, "in use");
    assert_int_equal(idle->status->state, TALUS_NET_OFFLINE);
    assert_int_equal(host->status->state, TALUS_NET_ONLINE);
    assert_string_equal(idle->printed, "");
    mock_game_destroy(idle);
    mock_game_destroy(host);
}

static void players_see_each_other_in_their_own_exaggeration(void **state)
{
    const talus_terrain *const terrain = *state;
    mock_game *const host = mock_game_host(terrain, DEFAULTS);
    assert_true(host->status->hosting && host->status->loopback && !host->status->pending);
    assert_true(mock_game_sees_at(host, 1, host->frame.camera.position));

    talus_terrain *const steep = copy_of(terrain, terrain->height, terrain->cell_x);
    assert_true(talus_terrain_exaggerate(steep, 3, NULL));
    mock_game *const guest = mock_game_create(steep, DEFAULTS);
    guest->frame.camera = (talus_camera){.position = {120, -45, 900}, .heading = -90, .pitch = -30};
    assert_true(mock_game_connect(guest, host->status->port));
    assert_int_equal(guest->status->own_id, 2);
    assert_int_equal(guest->status->player_count, 2);
    assert_true(mock_game_printed(guest, " as player 2\n"));
    await(mock_game_sees_at(host, 2, (talus_vec3){120, -45, 300}), mock_game_poll(host));
    assert_near(mock_game_sees(host, 2)->heading, 270, 0.01);
    assert_near(mock_game_sees(host, 2)->pitch, -30, 0.01);
    assert_near(mock_game_sees(guest, 1)->position.z, 3 * host->frame.camera.position.z, 0.01);

    const talus_net_beacon flat = host->status->beacon, vertical_side = guest->status->beacon;
    assert_near(vertical_side.position.z, 3 * flat.position.z, 1e-6);
    assert_near(vertical_side.half_height, 3 * flat.radius, 1e-6);
    assert_near(flat.position.z - talus_terrain_height(terrain, flat.position.x, flat.position.y),
                1.5 * flat.radius, 0.01);

    talus_net_disconnect(guest->net);
    await(mock_game_printed(host, "player 2 left") && !mock_game_sees(host, 2),
          mock_game_poll(host));
    mock_game_destroy(guest);
    mock_game_destroy(host);
    talus_terrain_destroy(steep);
}

static void another_terrain_is_refused_with_the_difference(void **state)
{
    const talus_terrain *const terrain = *state;
    mock_game *const host = mock_game_host(terrain, DEFAULTS);
    talus_terrain *const others[] = {copy_of(terrain, 96, terrain->cell_x),
                                     copy_of(terrain, terrain->height, 1.5),
                                     copy_of(terrain, terrain->height, terrain->cell_x)};
    assert_true(talus_terrain_edit(others[2], (talus_region){128, 96, 1, 1}, &(float){1}, NULL));
    const char *const words[] = {"terrain has 129x97 samples, and this one 129x96",
                                 ", and this one 1.5 by", "other heights"};
    for (int i = 0; i < 3; i++) {
        mock_game *const stranger = mock_game_create(others[i], DEFAULTS);
        assert_false(mock_game_connect(stranger, host->status->port));
        assert_non_null(strstr(stranger->status->failure, words[i]));
        assert_true(mock_game_printed(stranger, "! cannot join 127.0.0.1:"));
        mock_game_destroy(stranger);
        talus_terrain_destroy(others[i]);
    }
    mock_game_poll(host);
    assert_string_equal(host->printed, "");
    mock_game_destroy(host);
}

static void a_server_fills_up_with_a_guests_bots(void **state)
{
    mock_game *const host = mock_game_host(*state, DEFAULTS);
    mock_game *const guest = mock_game_join(*state, DEFAULTS, host->status->port);
    talus_error error;
    assert_true(talus_net_add_bots(guest->net, TALUS_NET_MAX_PLAYERS - 2, NULL));
    assert_refused(talus_net_add_bots(guest->net, 1, &error), &error, "full");
    await(!guest->status->pending, mock_game_poll(guest));
    assert_int_equal(guest->status->player_count, TALUS_NET_MAX_PLAYERS);
    for (int i = 0; i < TALUS_NET_MAX_PLAYERS; i++) {
        assert_int_equal(guest->status->players[i].id, i + 1);
        assert_int_equal(guest->status->players[i].bot, i >= 2);
    }

    mock_game *const late = mock_game_create(*state, DEFAULTS);
    assert_false(mock_game_connect(late, host->status->port));
    assert_true(mock_game_printed(late, "the server is full: it takes 48 players"));
    /* The host has not polled, so it takes the server for empty, and its bot must be refused. */
    assert_true(talus_net_add_bots(host->net, 1, NULL));
    await(mock_game_printed(host, "! a bot cannot join: the server is full"), mock_game_poll(host));
    assert_int_equal(host->status->own_bots, 0);

    talus_net_clear_bots(guest->net);
    await(!guest->status->pending, mock_game_poll(guest));
    assert_int_equal(guest->status->player_count, 2);
    assert_true(mock_game_connect(late, host->status->port));
    mock_game_destroy(late);
    mock_game_destroy(guest);
    mock_game_destroy(host);
}

static void a_teleport_is_seen_but_wins_nothing(void **state)
{
    const talus_terrain *const terrain = *state;
    mock_game *const host = mock_game_host(terrain, DEFAULTS);
    mock_game *const guest = mock_game_join(terrain, DEFAULTS, host->status->port);
    const talus_vec3 beacon = guest->status->beacon.position;
    guest->frame.camera.position = beacon;
    mock_game_poll(guest);
    await(mock_game_sees_at(host, 2, beacon), mock_game_poll(host));
    assert_true(mock_game_sees(host, 2)->barred);

    guest->frame.camera.position = (talus_vec3){1e12, -1e12, 0x1p39};
    mock_game_poll(guest);
    const talus_vec3 limit = {32768 * terrain->cell_x, -32768 * terrain->cell_y, 0x1p39};
    await(mock_game_sees_at(host, 2, limit), mock_game_poll(host));
    assert_true(mock_game_sees_at(guest, 2, guest->frame.camera.position));
    assert_int_equal(mock_game_sees(host, 2)->score, 0);

    host->frame.camera.position.x += 1;
    host->frame.teleported = true;
    await(mock_game_sees(host, 1)->barred, mock_game_poll(host));
    mock_game_destroy(guest);
    mock_game_destroy(host);
}

static void stalled_frames_drop_and_bar_nobody(void **state)
{
    const talus_net_desc brief = {.timeout_ms = BRIEF_TIMEOUT_MS};
    mock_game *const host = mock_game_host(*state, brief);
    mock_game *const guest = mock_game_join(*state, brief, host->status->port);
    assert_true(talus_net_add_bots(host->net, 1, NULL));
    await(!host->status->pending, mock_game_poll(host));
    const talus_vec3 bots_start = mock_game_sees(host, 3)->position;

    talus_sleep_ms(1.5 * BRIEF_TIMEOUT_MS);
    mock_game_fly_towards(guest, (talus_vec3){1e6, 0, 3000});
    await(mock_game_sees_at(host, 2, guest->frame.camera.position), mock_game_poll(host));
    assert_int_equal(host->status->player_count, 3);
    assert_false(mock_game_sees(host, 2)->barred);
    assert_false(mock_game_sees_at(host, 3, bots_start));

    /* Half of the counter's range is 33 s, and a frame that took longer must not look stale. */
    guest->frame.now_ms += 40000;
    guest->frame.camera.position.y += 10;
    talus_net_poll(guest->net, &guest->frame);
    await(mock_game_sees_at(host, 2, guest->frame.camera.position), mock_game_poll(host));
    mock_game_destroy(guest);
    mock_game_destroy(host);
}

static void a_player_scores_across_a_bad_network(void **state)
{
    mock_game *const host = mock_game_host(*state, DEFAULTS);
    relay *const network = relay_start(host->status->port);
    mock_game *const guest = mock_game_create(*state, DEFAULTS);
    const talus_net_beacon beacon = host->status->beacon;
    guest->frame.camera.position = beacon.position;
    guest->frame.camera.position.x -= 25 * beacon.radius;
    assert_true(mock_game_connect(guest, relay_port(network)));
    await(mock_game_sees(host, 2), mock_game_poll(host));

    talus_vec3 goal = beacon.position;
    goal.x += 5 * beacon.radius;
    double seen_x = -INFINITY;
    mock_game_poll(guest);
    await(mock_game_sees_at(host, 2, goal), {
        mock_game_fly_towards(guest, goal);
        mock_game_poll(host);
        assert_true(mock_game_sees(host, 2)->position.x >= seen_x);
        seen_x = mock_game_sees(host, 2)->position.x;
    });
    await(mock_game_printed(guest, "player 2 (you) scored, and has 1\n") &&
              mock_game_sees(guest, 2)->score == 1,
          mock_game_poll(guest));
    assert_true(mock_game_printed(host, "player 2 joined\nplayer 2 scored, and has 1\n"));
    assert_true(talus_vec3_length(talus_vec3_sub(guest->status->beacon.position, beacon.position)) >
                10 * beacon.radius);
    assert_in_range(mock_game_sees(guest, 2)->round_trip_ms, 19, LONG_TIMEOUT_MS);

    mock_game_destroy(guest);
    const relay_counts counts = relay_stop(network);
    assert_true(counts.lost > counts.received / 10 && counts.repeated > 0 && counts.reordered > 0);
    mock_game_destroy(host);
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
