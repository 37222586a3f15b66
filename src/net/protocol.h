/* The packets, which doc/network.md lays out byte by byte. */
#ifndef TALUS_NET_PROTOCOL_H
#define TALUS_NET_PROTOCOL_H

#include "net/net.h"

enum {
    TALUS_PROTOCOL_VERSION = 1,
    TALUS_UPDATE_BYTES = 20,
    TALUS_MAX_MESSAGE_BYTES = 16 + TALUS_NET_MAX_PLAYERS * (TALUS_UPDATE_BYTES + 4),
    TALUS_UPDATES_A_SECOND = 30,
    TALUS_SNAPSHOTS_A_SECOND = 20,
    TALUS_LAST_ID = 255
};

/* What distinguishes one terrain from another. See identity.h. */
typedef struct talus_identity {
    uint16_t width, height;
    float cell_x, cell_y;
    uint64_t hash; /* of the heights */
} talus_identity;

/* One player's state in one frame: all that a client sends after its hello. Encoding rounds it, and
 * clamps it to what the fields hold. */
typedef struct talus_state_update {
    talus_vec3 cells; /* east and north of the centre in cells, and the unexaggerated elevation */
    double heading, pitch;
    uint16_t frame; /* the frame counter: the sender's clock in milliseconds, wrapping */
    uint8_t id;
    bool bot, barred;  /* set by the server, which ignores a client's */
    uint8_t teleports; /* how many times a command has moved the camera, modulo 64 */
} talus_state_update;

typedef struct talus_hello {
    uint16_t version; /* if it is not ours, the rest is zero */
    bool bot;
    talus_identity terrain;
} talus_hello;

/* The reply to a hello. With no id it is a refusal, whose cause shows in the other fields. */
typedef struct talus_answer {
    uint16_t version; /* if it is not ours, the rest is zero */
    uint8_t id, capacity;
    talus_identity terrain;
} talus_answer;

typedef enum talus_notice_kind {
    TALUS_NOTICE_JOINED,
    TALUS_NOTICE_LEFT,
    TALUS_NOTICE_TIMED_OUT,
    TALUS_NOTICE_SCORED
} talus_notice_kind;

/* Something that happened to a player, which everyone is told reliably. */
typedef struct talus_notice {
    talus_notice_kind kind;
    uint8_t id;
    bool bot;
    uint16_t score;
} talus_notice;

typedef struct talus_player_state {
    talus_state_update update;
    uint16_t score, round_trip_ms;
} talus_player_state;

/* The whole match at one tick of the server. */
typedef struct talus_snapshot {
    uint16_t tick;
    talus_vec3 beacon; /* in the units of an update */
    int count;
    talus_player_state players[TALUS_NET_MAX_PLAYERS]; /* in order of id */
} talus_snapshot;

typedef enum talus_message_kind {
    TALUS_MESSAGE_HELLO = 1,
    TALUS_MESSAGE_ANSWER,
    TALUS_MESSAGE_NOTICE,
    TALUS_MESSAGE_SNAPSHOT
} talus_message_kind;

typedef struct talus_message {
    talus_message_kind kind;
    union {
        talus_hello hello;
        talus_answer answer;
        talus_notice notice;
        talus_snapshot snapshot;
    };
} talus_message;

void talus_update_encode(const talus_state_update *update, uint8_t bytes[TALUS_UPDATE_BYTES]);

/* Returns the number of bytes. */
size_t talus_message_encode(const talus_message *message, uint8_t bytes[TALUS_MAX_MESSAGE_BYTES]);

/* The decoders take any bytes, and return false for a wrong length or an impossible value. */
bool talus_update_decode(talus_state_update *update, const uint8_t *bytes, size_t size);
bool talus_message_decode(talus_message *message, const uint8_t *bytes, size_t size);

/* How far a wrapping counter has advanced. It is not positive if `later` is stale. */
static inline int talus_counter_advance(uint16_t earlier, uint16_t later)
{
    const int advance = (uint16_t)(later - earlier);
    return advance < 0x8000 ? advance : advance - 0x10000;
}

#endif
