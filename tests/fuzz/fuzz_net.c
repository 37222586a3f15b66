/* The network's decoders, and the server and client code that trusts what they pass. The input is a
 * run of packets, each after two bytes of length and one of delay. */
#include "fuzz/fuzz.h"

#include "net/match.h"
#include "net/replica.h"
#include "support/support.h"

#include <string.h>

typedef struct endpoints {
    talus_match match;
    talus_replica replica;
} endpoints;

static void insist(bool condition)
{
    if (!condition)
        abort();
}

static void replicate(endpoints *both, const talus_snapshot *snapshot, double now_ms)
{
    talus_net_status status;
    talus_replica_apply(&both->replica, &both->match.world, snapshot, now_ms);
    talus_replica_fill_status(&both->replica, &both->match.world, &status, 1, now_ms);
    for (int i = 0; i < status.player_count; i++) {
        const talus_net_player *const player = &status.players[i];
        insist(isfinite(player->position.x + player->position.y + player->position.z));
        insist(player->heading >= 0 && player->heading < 360 && fabs(player->pitch) <= 90);
    }
}

static void try_as_message(endpoints *both, const uint8_t *packet, size_t size, double now_ms)
{
    talus_message message;
    if (!talus_message_decode(&message, packet, size))
        return;
    if (message.kind == TALUS_MESSAGE_HELLO)
        talus_match_admit(&both->match, &message.hello, now_ms);
    if (message.kind == TALUS_MESSAGE_SNAPSHOT)
        replicate(both, &message.snapshot, now_ms);
    if ((message.kind == TALUS_MESSAGE_HELLO && message.hello.version != TALUS_PROTOCOL_VERSION) ||
        (message.kind == TALUS_MESSAGE_ANSWER && message.answer.version != TALUS_PROTOCOL_VERSION))
        return;
    uint8_t again[TALUS_MAX_MESSAGE_BYTES];
    insist(talus_message_encode(&message, again) == size && memcmp(again, packet, size) == 0);
}

/* Whatever a client gets past the server, the other clients must be able to read. */
static void try_as_update(endpoints *both, const uint8_t *packet, size_t size, double now_ms)
{
    if (talus_match_receive(&both->match, 1, packet, size, now_ms) > TALUS_UPDATE_SCORED)
        return;
    talus_message message = {.kind = TALUS_MESSAGE_SNAPSHOT};
    talus_match_snapshot(&both->match, &message.snapshot, now_ms);
    uint8_t bytes[TALUS_MAX_MESSAGE_BYTES];
    insist(talus_message_decode(&message, bytes, talus_message_encode(&message, bytes)));
    replicate(both, &message.snapshot, now_ms);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static endpoints both;
    static talus_terrain *terrain;
    if (!terrain)
        terrain = random_terrain(&(talus_random){1}, 40, 11);
    const talus_shared_world world = talus_shared_world_of(terrain);
    talus_match_begin(&both.match, &world, &(talus_identity){0}, 3, 1);
    talus_match_admit(&both.match, &(talus_hello){.version = TALUS_PROTOCOL_VERSION}, 0);
    both.replica.snapshot.count = 0;

    for (double now_ms = 0; size >= 3;) {
        const size_t claimed = (size_t)data[0] << 8 | data[1];
        const size_t length = claimed < size - 3 ? claimed : size - 3;
        now_ms += data[2] * data[2] / 8.0;
        uint8_t *const packet = malloc(length + !length); /* so that reading past it is caught */
        insist(packet);
        memcpy(packet, data + 3, length);
        try_as_message(&both, packet, length, now_ms);
        try_as_update(&both, packet, length, now_ms);
        free(packet);
        data += 3 + length;
        size -= 3 + length;
    }
    return 0;
}
