/* The network's decoders, and the server and client code that trusts what they pass. The input is a
 * run of packets, each after two bytes of length and one of delay. */
#include "fuzz/fuzz.h"

#include "net/match.h"
#include "net/roster.h"
#include "support/support.h"

#include <string.h>

typedef struct sides {
    talus_match match;
    talus_roster roster;
} sides;

static void insist(bool condition)
{
    if (!condition)
        abort();
}

static void watch(sides *both, const talus_snapshot *snapshot, double now_ms)
{
    talus_net_status status;
    talus_roster_update(&both->roster, &both->match.arena, snapshot, now_ms);
    talus_roster_show(&both->roster, &both->match.arena, &status, 1, now_ms);
    for (int i = 0; i < status.player_count; i++) {
        const talus_net_player *const player = &status.players[i];
        insist(isfinite(player->position.x + player->position.y + player->position.z));
        insist(player->heading >= 0 && player->heading < 360 && fabs(player->pitch) <= 90);
    }
}

static void try_as_message(sides *both, const uint8_t *packet, size_t size, double now_ms)
{
    talus_message message;
    if (!talus_message_decode(&message, packet, size))
        return;
    if (message.kind == TALUS_MESSAGE_HELLO)
        talus_match_admit(&both->match, &message.hello, now_ms);
    if (message.kind == TALUS_MESSAGE_SNAPSHOT)
        watch(both, &message.snapshot, now_ms);
    if ((message.kind == TALUS_MESSAGE_HELLO && message.hello.version != TALUS_PROTOCOL_VERSION) ||
        (message.kind == TALUS_MESSAGE_ANSWER && message.answer.version != TALUS_PROTOCOL_VERSION))
        return;
    uint8_t again[TALUS_MAX_MESSAGE_BYTES];
    insist(talus_message_encode(&message, again) == size && memcmp(again, packet, size) == 0);
}

/* Whatever a client gets past the server, the other clients must be able to read. */
static void try_as_record(sides *both, const uint8_t *packet, size_t size, double now_ms)
{
    if (talus_match_receive(&both->match, 1, packet, size, now_ms) > TALUS_VERDICT_SCORED)
        return;
    talus_message message = {.kind = TALUS_MESSAGE_SNAPSHOT};
    talus_match_report(&both->match, &message.snapshot, now_ms);
    uint8_t bytes[TALUS_MAX_MESSAGE_BYTES];
    insist(talus_message_decode(&message, bytes, talus_message_encode(&message, bytes)));
    watch(both, &message.snapshot, now_ms);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static sides both;
    static talus_terrain *terrain;
    if (!terrain)
        terrain = random_terrain(&(talus_random){1}, 40, 11);
    const talus_arena arena = talus_arena_of(terrain);
    talus_match_begin(&both.match, &arena, &(talus_identity){0}, 3, 1);
    talus_match_admit(&both.match, &(talus_hello){.version = TALUS_PROTOCOL_VERSION}, 0);
    both.roster.snapshot.count = 0;

    for (double now_ms = 0; size >= 3;) {
        const size_t claimed = (size_t)data[0] << 8 | data[1];
        const size_t length = claimed < size - 3 ? claimed : size - 3;
        now_ms += data[2] * data[2] / 8.0;
        uint8_t *const packet = malloc(length + !length); /* so that reading past it is caught */
        insist(packet);
        memcpy(packet, data + 3, length);
        try_as_message(&both, packet, length, now_ms);
        try_as_record(&both, packet, length, now_ms);
        free(packet);
        data += 3 + length;
        size -= 3 + length;
    }
    return 0;
}
