#include "support/support.h"

#include "net/address.h"
#include "net/identity.h"
#include "util/memory.h"

#include <string.h>

static const talus_state_update UPDATE = {{1.5, -2.25, 100}, 90, -45, 0x1234, 7, true, false, 3};

static talus_state_update round_trip(talus_state_update update)
{
    uint8_t bytes[TALUS_UPDATE_BYTES];
    talus_update_encode(&update, bytes);
    assert_true(talus_update_decode(&update, bytes, sizeof bytes));
    return update;
}

static void any_camera_fits_in_an_update(void **state)
{
    (void)state;
    talus_state_update back =
        round_trip((talus_state_update){{1e18, -1e18, -1e300}, -720.5, 200, .id = 1});
    assert_near(back.cells.x, 32768, 1e-4);
    assert_near(back.cells.y, -32768, 0);
    assert_true(back.cells.z < -1e15);
    assert_near(back.heading, 359.5, 0.01);
    assert_near(back.pitch, 90, 0);
    /* The corner of the largest terrain. */
    back = round_trip((talus_state_update){{32767, -32767, 0}, 359.9999, .id = 1});
    assert_true(back.cells.x == 32767 && back.cells.y == -32767 && back.heading == 0);
}

static void impossible_updates_are_refused(void **state)
{
    (void)state;
    const struct {
        size_t at;
        uint8_t value;
    } faults[] = {{8, 0x7f} /* NaN */, {8, 0x70} /* 1e29 */, {14, 0x41} /* tilt */, {18, 0}};
    for (size_t i = 0; i < TALUS_COUNT(faults); i++) {
        uint8_t bytes[TALUS_UPDATE_BYTES];
        talus_update_encode(&UPDATE, bytes);
        bytes[faults[i].at] = faults[i].value;
        assert_false(talus_update_decode(&(talus_state_update){0}, bytes, sizeof bytes));
    }
}

/* Returns the size of the message, having tried it at every length. */
static size_t check_only_whole_decodes(const talus_message *message)
{
    uint8_t bytes[TALUS_MAX_MESSAGE_BYTES + 1] = {0}, again[TALUS_MAX_MESSAGE_BYTES];
    const size_t whole = talus_message_encode(message, bytes);
    for (size_t size = 0; size <= whole + 1; size++) {
        uint8_t *const exact = malloc(size + !size);
        require(exact, "no memory");
        memcpy(exact, bytes, size);
        talus_message back;
        assert_int_equal(talus_message_decode(&back, exact, size), size == whole);
        if (size == whole) {
            assert_int_equal(talus_message_encode(&back, again), whole);
            assert_memory_equal(again, bytes, whole);
        }
        free(exact);
    }
    return whole;
}

static void messages_decode_at_their_own_length_only(void **state)
{
    (void)state;
    const talus_identity terrain = {65535, 2, 24.9F, 30.8F, 0xfedcba9876543210U};
    talus_message message = {TALUS_MESSAGE_HELLO, .hello = {TALUS_PROTOCOL_VERSION, true, terrain}};
    assert_int_equal(check_only_whole_decodes(&message), 24);
    message =
        (talus_message){TALUS_MESSAGE_ANSWER, .answer = {TALUS_PROTOCOL_VERSION, 9, 48, terrain}};
    assert_int_equal(check_only_whole_decodes(&message), 25);
    message =
        (talus_message){TALUS_MESSAGE_NOTICE, .notice = {TALUS_NOTICE_SCORED, 255, true, 300}};
    assert_int_equal(check_only_whole_decodes(&message), 6);

    message = (talus_message){TALUS_MESSAGE_SNAPSHOT,
                              .snapshot = {65535, {-3, 4, 5}, .count = TALUS_NET_MAX_PLAYERS}};
    for (int i = 0; i < TALUS_NET_MAX_PLAYERS; i++) {
        message.snapshot.players[i] = (talus_player_state){UPDATE, (uint16_t)i, 500};
        message.snapshot.players[i].update.id = (uint8_t)(i + 1);
    }
    assert_int_equal(check_only_whole_decodes(&message), TALUS_MAX_MESSAGE_BYTES);
    assert_true(TALUS_MAX_MESSAGE_BYTES + 64 < ENET_HOST_DEFAULT_MTU);

    uint8_t bytes[TALUS_MAX_MESSAGE_BYTES];
    message.snapshot.players[5].update.id = 5; /* the same as the player before */
    assert_false(talus_message_decode(&message, bytes, talus_message_encode(&message, bytes)));
}

static void the_identity_notices_every_height(void **state)
{
    (void)state;
    talus_terrain *const terrain = random_terrain(&(talus_random){3}, 7, 5);
    const talus_shared_world world = talus_shared_world_of(terrain);
    const talus_identity first = talus_identity_of(&world);
    for (size_t i = 0; i < talus_sample_count(terrain); i++) {
        const float height = terrain->heights[i];
        terrain->heights[i] = nextafterf(height, INFINITY);
        assert_int_not_equal(talus_identity_of(&world).hash, first.hash);
        terrain->heights[i] = height;
    }
    terrain->heights[0] = 0.0F;
    const uint64_t with_zero = talus_identity_of(&world).hash;
    terrain->heights[0] = -0.0F;
    assert_int_equal(talus_identity_of(&world).hash, with_zero);
    talus_terrain_destroy(terrain);
}

static void addresses_are_parsed(void **state)
{
    (void)state;
    char host[TALUS_HOST_NAME_BYTES], long_name[TALUS_HOST_NAME_BYTES + 1] = "";
    int port;
    assert_true(talus_target_parse("attic:65535", host, &port, NULL));
    assert_true(strcmp(host, "attic") == 0 && port == 65535);
    assert_true(talus_target_parse("localhost", host, &port, NULL));
    assert_int_equal(port, TALUS_NET_DEFAULT_PORT);
    memset(long_name, 'a', TALUS_HOST_NAME_BYTES);
    const char *const bad[] = {"",     ":80",   "a:",  "a:0",     "a:65536",
                               "a:-1", "a:12x", "::1", long_name, "a:99999999999999999999"};
    for (size_t i = 0; i < TALUS_COUNT(bad); i++)
        assert_false(talus_target_parse(bad[i], host, &port, NULL));

    ENetAddress address;
    assert_true(talus_address_parse(&address, NULL, 0, NULL) && talus_address_is_loopback(address));
    assert_true(talus_address_parse(&address, "localhost", 5, NULL) && address.port == 5);
    assert_true(talus_address_parse(&address, "0.0.0.0", 0, NULL));
    assert_false(talus_address_is_loopback(address));
    assert_false(talus_address_parse(&address, "attic", 0, NULL));
    assert_false(talus_address_parse(&address, NULL, 65536, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_camera_fits_in_an_update),
        cmocka_unit_test(impossible_updates_are_refused),
        cmocka_unit_test(messages_decode_at_their_own_length_only),
        cmocka_unit_test(the_identity_notices_every_height),
        cmocka_unit_test(addresses_are_parsed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
