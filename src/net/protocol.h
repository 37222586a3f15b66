/* The messages on the wire, which doc/network.md lays out byte by byte. */
#ifndef TALUS_NET_PROTOCOL_H
#define TALUS_NET_PROTOCOL_H

#include "net/net.h"

enum {
    TALUS_PROTOCOL_VERSION = 1,
    TALUS_RECORD_BYTES = 20,
    TALUS_MAX_MESSAGE_BYTES = 16 + TALUS_NET_MAX_PLAYERS * (TALUS_RECORD_BYTES + 4),
    TALUS_RECORDS_A_SECOND = 30,
    TALUS_SNAPSHOTS_A_SECOND = 20,
    TALUS_LAST_ID = 255
};

/* What tells one terrain from another. */
typedef struct talus_identity {
    uint16_t width, height;
    float cell_x, cell_y;
    uint64_t digest; /* of the heights */
} talus_identity;

/* One player at one moment. Encoding rounds it, and clamps it to what the fields hold. */
typedef struct talus_record {
    talus_vec3 cells; /* east and north of the centre in cells, and the unexaggerated elevation */
    double heading, pitch;
    uint16_t frame; /* the sender's frame, by its time in milliseconds */
    uint8_t id;
    bool bot, barred;   /* only the server's word counts */
    uint8_t placements; /* how often the camera was put somewhere, modulo 64 */
} talus_record;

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

typedef enum talus_deed {
    TALUS_DEED_JOINED,
    TALUS_DEED_LEFT,
    TALUS_DEED_TIMED_OUT,
    TALUS_DEED_SCORED
} talus_deed;

typedef struct talus_news {
    talus_deed deed;
    uint8_t id;
    bool bot;
    uint16_t score;
} talus_news;

typedef struct talus_standing {
    talus_record record;
    uint16_t score, round_trip_ms;
} talus_standing;

typedef struct talus_snapshot {
    uint16_t tick;
    talus_vec3 beacon; /* in the units of a record */
    int count;
    talus_standing players[TALUS_NET_MAX_PLAYERS]; /* in order of id */
} talus_snapshot;

typedef enum talus_message_kind {
    TALUS_MESSAGE_HELLO = 1,
    TALUS_MESSAGE_ANSWER,
    TALUS_MESSAGE_NEWS,
    TALUS_MESSAGE_SNAPSHOT
} talus_message_kind;

typedef struct talus_message {
    talus_message_kind kind;
    union {
        talus_hello hello;
        talus_answer answer;
        talus_news news;
        talus_snapshot snapshot;
    };
} talus_message;

void talus_record_encode(const talus_record *record, uint8_t bytes[TALUS_RECORD_BYTES]);

/* Returns the number of bytes. */
size_t talus_message_encode(const talus_message *message, uint8_t bytes[TALUS_MAX_MESSAGE_BYTES]);

/* The decoders take any bytes, and return false for a wrong length or an impossible value. */
bool talus_record_decode(talus_record *record, const uint8_t *bytes, size_t size);
bool talus_message_decode(talus_message *message, const uint8_t *bytes, size_t size);

/* How far a wrapping counter has advanced. It is not positive if `later` is stale. */
static inline int talus_counter_advance(uint16_t earlier, uint16_t later)
{
    const int advance = (uint16_t)(later - earlier);
    return advance < 0x8000 ? advance : advance - 0x10000;
}

#endif
