/* Every kind of packet in protocol 1, as the bytes that 0.1.0 sent. */
#include "support/support.h"

#include "net/protocol.h"

#include <string.h>

#define IDENTITY_HEX "0401 0102 41c73333 41f66666 fedcba9876543210"
#define PERSON_HEX "00018000 fffdc000 42c80000 4000 e000 1234 07 0e"
#define BOT_HEX "80000000 7fff0000 c3c84000 ff00 4000 ffff ff fd"

static const talus_identity IDENTITY = {1025, 258, 24.9F, 30.8F, 0xfedcba9876543210U};
static const talus_state_update PERSON = {.cells = {1.5, -2.25, 100},
                                          .heading = 90,
                                          .pitch = -45,
                                          .frame = 0x1234,
                                          .id = 7,
                                          .barred = true,
                                          .teleports = 3};
static const talus_state_update BOT = {.cells = {-32768, 32767, -400.5},
                                       .heading = 358.59375,
                                       .pitch = 90,
                                       .frame = 65535,
                                       .id = 255,
                                       .bot = true,
                                       .teleports = 63};

typedef struct packet {
    uint8_t bytes[TALUS_MAX_MESSAGE_BYTES];
    size_t size;
} packet;

static packet from_hex(const char *hex)
{
    packet parsed = {.size = 0};
    for (; *(hex += strspn(hex, " ")); hex += 2)
        parsed.bytes[parsed.size++] = (uint8_t)strtol((char[]){hex[0], hex[1], '\0'}, NULL, 16);
    return parsed;
}

static void assert_encodes_to(const talus_message *message, const packet *expected)
{
    uint8_t bytes[TALUS_MAX_MESSAGE_BYTES];
    assert_int_equal(talus_message_encode(message, bytes), expected->size);
    assert_memory_equal(bytes, expected->bytes, expected->size);
}

/* The encoder is checked first, so it can then vouch for every field that was decoded. */
static void check_message(talus_message message, const char *hex)
{
    const packet expected = from_hex(hex);
    assert_encodes_to(&message, &expected);
    talus_message decoded = {0};
    assert_true(talus_message_decode(&decoded, expected.bytes, expected.size));
    assert_encodes_to(&decoded, &expected);
}

static void check_update(const talus_state_update *update, const char *hex)
{
    const packet expected = from_hex(hex);
    uint8_t bytes[TALUS_UPDATE_BYTES];
    assert_int_equal(sizeof bytes, expected.size);
    talus_update_encode(update, bytes);
    assert_memory_equal(bytes, expected.bytes, sizeof bytes);
    talus_state_update decoded;
    assert_true(talus_update_decode(&decoded, expected.bytes, expected.size));
    assert_true(decoded.cells.x == update->cells.x && decoded.cells.y == update->cells.y);
    assert_true(decoded.cells.z == update->cells.z);
    assert_true(decoded.heading == update->heading && decoded.pitch == update->pitch);
    assert_true(decoded.frame == update->frame && decoded.id == update->id);
    assert_true(decoded.bot == update->bot && decoded.barred == update->barred);
    assert_int_equal(decoded.teleports, update->teleports);
}

static void updates(void **state)
{
    (void)state;
    check_update(&PERSON, PERSON_HEX);
    check_update(&BOT, BOT_HEX);
}

static void hellos_and_answers(void **state)
{
    (void)state;
    check_message((talus_message){TALUS_MESSAGE_HELLO, .hello = {1, true, IDENTITY}},
                  "01 0001 01" IDENTITY_HEX);
    check_message((talus_message){TALUS_MESSAGE_ANSWER, .answer = {1, 9, 48, IDENTITY}},
                  "02 0001 09 30" IDENTITY_HEX);
    check_message((talus_message){TALUS_MESSAGE_ANSWER, .answer = {1, 0, 2, IDENTITY}},
                  "02 0001 00 02" IDENTITY_HEX);

    const packet later = from_hex("01 0102 aabbcc");
    talus_message decoded;
    assert_true(talus_message_decode(&decoded, later.bytes, later.size));
    assert_int_equal(decoded.hello.version, 258);
}

static void notices(void **state)
{
    (void)state;
    const struct {
        talus_notice notice;
        const char *hex;
    } cases[] = {{{TALUS_NOTICE_JOINED, 1, false, 0}, "03 00 01 00 0000"},
                 {{TALUS_NOTICE_LEFT, 2, true, 1}, "03 01 02 01 0001"},
                 {{TALUS_NOTICE_TIMED_OUT, 3, false, 2}, "03 02 03 00 0002"},
                 {{TALUS_NOTICE_SCORED, 255, true, 300}, "03 03 ff 01 012c"}};
    for (int i = 0; i < 4; i++)
        check_message((talus_message){TALUS_MESSAGE_NOTICE, .notice = cases[i].notice},
                      cases[i].hex);
}

static void snapshots(void **state)
{
    (void)state;
    check_message((talus_message){TALUS_MESSAGE_SNAPSHOT, .snapshot = {.tick = 1}},
                  "04 0001 00000000 00000000 00000000 00");
    const talus_snapshot two = {0xfffe, {-3, 4.5, 5}, 2, {{PERSON, 300, 25}, {BOT, 0, 65535}}};
    check_message((talus_message){TALUS_MESSAGE_SNAPSHOT, .snapshot = two},
                  "04 fffe fffd0000 00048000 40a00000 02" PERSON_HEX "012c 0019" BOT_HEX
                  "0000 ffff");
}

static void what_both_sides_assume(void **state)
{
    (void)state;
    assert_int_equal(TALUS_PROTOCOL_VERSION, 1);
    assert_int_equal(TALUS_NET_DEFAULT_PORT, 27182);
    assert_int_equal(TALUS_NET_MAX_PLAYERS, 48);
    assert_int_equal(TALUS_MAX_MESSAGE_BYTES, 1168);
    assert_int_equal(TALUS_UPDATES_A_SECOND, 30);
    assert_int_equal(TALUS_SNAPSHOTS_A_SECOND, 20);
    assert_int_equal(talus_counter_advance(65535, 32766), 32767);
    assert_true(talus_counter_advance(65535, 32767) <= 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(updates),
        cmocka_unit_test(hellos_and_answers),
        cmocka_unit_test(notices),
        cmocka_unit_test(snapshots),
        cmocka_unit_test(what_both_sides_assume),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
