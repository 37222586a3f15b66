#include "net/protocol.h"

#include "math/scalar.h"

#include <string.h>

enum { FLAG_BOT = 1, FLAG_BARRED = 2, TELEPORTS_SHIFT = 2 };

static const double FIXED_ONE = 65536;
static const double ANGLE_UNIT = 360.0 / 65536;
static const double MAX_ELEVATION = 0x1p50; /* past any camera, at any exaggeration */

/* Writing: the most significant byte comes first. */

static void put(uint8_t **at, uint64_t value, int size)
{
    while (size-- > 0)
        *(*at)++ = (uint8_t)(value >> 8 * size);
}

static void put_float(uint8_t **at, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    put(at, bits, 4);
}

static void put_position(uint8_t **at, talus_vec3 cells)
{
    put(at, (uint64_t)llround(talus_clamp(cells.x * FIXED_ONE, INT32_MIN, INT32_MAX)), 4);
    put(at, (uint64_t)llround(talus_clamp(cells.y * FIXED_ONE, INT32_MIN, INT32_MAX)), 4);
    put_float(at, (float)talus_clamp(cells.z, -MAX_ELEVATION, MAX_ELEVATION));
}

static void put_update(uint8_t **at, const talus_state_update *update)
{
    put_position(at, update->cells);
    put(at, (uint64_t)llround(fmod(update->heading, 360) / ANGLE_UNIT), 2);
    put(at, (uint64_t)llround(talus_clamp(update->pitch, -90, 90) / ANGLE_UNIT), 2);
    put(at, update->frame, 2);
    put(at, update->id, 1);
    const int flags = (update->bot ? FLAG_BOT : 0) | (update->barred ? FLAG_BARRED : 0);
    put(at, (uint64_t)(flags | update->teleports << TELEPORTS_SHIFT), 1);
}

static void put_identity(uint8_t **at, const talus_identity *terrain)
{
    put(at, terrain->width, 2);
    put(at, terrain->height, 2);
    put_float(at, terrain->cell_x);
    put_float(at, terrain->cell_y);
    put(at, terrain->hash, 8);
}

static void put_snapshot(uint8_t **at, const talus_snapshot *snapshot)
{
    put(at, snapshot->tick, 2);
    put_position(at, snapshot->beacon);
    put(at, (uint64_t)snapshot->count, 1);
    for (int i = 0; i < snapshot->count; i++) {
        put_update(at, &snapshot->players[i].update);
        put(at, snapshot->players[i].score, 2);
        put(at, snapshot->players[i].round_trip_ms, 2);
    }
}

void talus_update_encode(const talus_state_update *update, uint8_t bytes[TALUS_UPDATE_BYTES])
{
    put_update(&bytes, update);
}

size_t talus_message_encode(const talus_message *message, uint8_t bytes[TALUS_MAX_MESSAGE_BYTES])
{
    uint8_t *at = bytes;
    put(&at, message->kind, 1);
    switch (message->kind) {
    case TALUS_MESSAGE_HELLO:
        put(&at, message->hello.version, 2);
        put(&at, message->hello.bot, 1);
        put_identity(&at, &message->hello.terrain);
        break;
    case TALUS_MESSAGE_ANSWER:
        put(&at, message->answer.version, 2);
        put(&at, message->answer.id, 1);
        put(&at, message->answer.capacity, 1);
        put_identity(&at, &message->answer.terrain);
        break;
    case TALUS_MESSAGE_NOTICE:
        put(&at, message->notice.kind, 1);
        put(&at, message->notice.id, 1);
        put(&at, message->notice.bot, 1);
        put(&at, message->notice.score, 2);
        break;
    case TALUS_MESSAGE_SNAPSHOT:
        put_snapshot(&at, &message->snapshot);
        break;
    }
    return (size_t)(at - bytes);
}

/* Reading: a fault sets a flag, which is checked once at the end. */

typedef struct reader {
    const uint8_t *at;
    size_t left;
    bool faulty;
} reader;

static void expect(reader *in, bool condition)
{
    in->faulty |= !condition;
}

static uint64_t get(reader *in, int size)
{
    expect(in, in->left >= (size_t)size);
    uint64_t value = 0;
    for (; !in->faulty && size > 0; size--, in->left--)
        value = value << 8 | *in->at++;
    return value;
}

static uint8_t get_byte(reader *in, int low, int high)
{
    const uint8_t value = (uint8_t)get(in, 1);
    expect(in, value >= low && value <= high);
    return in->faulty ? 0 : value;
}

static float get_float(reader *in)
{
    const uint32_t bits = (uint32_t)get(in, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    expect(in, fabsf(value) <= MAX_ELEVATION);
    return value;
}

static void get_position(reader *in, talus_vec3 *cells)
{
    cells->x = (int32_t)get(in, 4) / FIXED_ONE;
    cells->y = (int32_t)get(in, 4) / FIXED_ONE;
    cells->z = get_float(in);
}

static void get_update(reader *in, talus_state_update *update)
{
    get_position(in, &update->cells);
    update->heading = (uint16_t)get(in, 2) * ANGLE_UNIT;
    update->pitch = (int16_t)get(in, 2) * ANGLE_UNIT;
    expect(in, fabs(update->pitch) <= 90);
    update->frame = (uint16_t)get(in, 2);
    update->id = get_byte(in, 1, TALUS_LAST_ID);
    const uint8_t flags = (uint8_t)get(in, 1);
    update->bot = flags & FLAG_BOT;
    update->barred = flags & FLAG_BARRED;
    update->teleports = flags >> TELEPORTS_SHIFT;
}

static void get_identity(reader *in, talus_identity *terrain)
{
    terrain->width = (uint16_t)get(in, 2);
    terrain->height = (uint16_t)get(in, 2);
    terrain->cell_x = get_float(in);
    terrain->cell_y = get_float(in);
    terrain->hash = get(in, 8);
}

/* Returns whether the version is ours. The rest of another version's message is skipped. */
static bool get_version(reader *in, uint16_t *version)
{
    *version = (uint16_t)get(in, 2);
    if (*version != TALUS_PROTOCOL_VERSION)
        in->left = 0;
    return *version == TALUS_PROTOCOL_VERSION;
}

static void get_hello(reader *in, talus_hello *hello)
{
    *hello = (talus_hello){0};
    if (!get_version(in, &hello->version))
        return;
    hello->bot = get_byte(in, 0, 1);
    get_identity(in, &hello->terrain);
}

static void get_answer(reader *in, talus_answer *answer)
{
    *answer = (talus_answer){0};
    if (!get_version(in, &answer->version))
        return;
    answer->id = (uint8_t)get(in, 1);
    answer->capacity = get_byte(in, 1, TALUS_NET_MAX_PLAYERS);
    get_identity(in, &answer->terrain);
}

static void get_notice(reader *in, talus_notice *notice)
{
    notice->kind = (talus_notice_kind)get_byte(in, TALUS_NOTICE_JOINED, TALUS_NOTICE_SCORED);
    notice->id = get_byte(in, 1, TALUS_LAST_ID);
    notice->bot = get_byte(in, 0, 1);
    notice->score = (uint16_t)get(in, 2);
}

static void get_snapshot(reader *in, talus_snapshot *snapshot)
{
    snapshot->tick = (uint16_t)get(in, 2);
    get_position(in, &snapshot->beacon);
    snapshot->count = get_byte(in, 0, TALUS_NET_MAX_PLAYERS);
    for (int i = 0; i < snapshot->count; i++) {
        talus_player_state *const player = &snapshot->players[i];
        get_update(in, &player->update);
        expect(in, i == 0 || player->update.id > player[-1].update.id);
        player->score = (uint16_t)get(in, 2);
        player->round_trip_ms = (uint16_t)get(in, 2);
    }
}

bool talus_update_decode(talus_state_update *update, const uint8_t *bytes, size_t size)
{
    reader in = {.at = bytes, .left = size};
    get_update(&in, update);
    return !in.faulty && in.left == 0;
}

bool talus_message_decode(talus_message *message, const uint8_t *bytes, size_t size)
{
    reader in = {.at = bytes, .left = size};
    message->kind = (talus_message_kind)get_byte(&in, TALUS_MESSAGE_HELLO, TALUS_MESSAGE_SNAPSHOT);
    switch (message->kind) {
    case TALUS_MESSAGE_HELLO:
        get_hello(&in, &message->hello);
        break;
    case TALUS_MESSAGE_ANSWER:
        get_answer(&in, &message->answer);
        break;
    case TALUS_MESSAGE_NOTICE:
        get_notice(&in, &message->notice);
        break;
    case TALUS_MESSAGE_SNAPSHOT:
        get_snapshot(&in, &message->snapshot);
        break;
    }
    return !in.faulty && in.left == 0;
}
