/* All that the server decides: who plays, which updates count, and who scores. It has no socket and
 * no clock of its own. */
#ifndef TALUS_NET_MATCH_H
#define TALUS_NET_MATCH_H

#include "math/random.h"
#include "net/protocol.h"
#include "net/speed_check.h"

/* What the server keeps for one player id. */
typedef struct talus_slot {
    bool taken, bot;
    bool active; /* an update has been accepted */
    talus_player_state state;
    double accepted_ms;         /* when the last one was */
    double tokens, refilled_ms; /* the token bucket that limits its packet rate */
    talus_speed_check speed_check;
} talus_slot;

typedef struct talus_match {
    talus_shared_world world;
    talus_identity terrain;
    talus_random random;
    talus_vec3 beacon;
    int capacity, taken;
    uint8_t last_id;
    uint16_t tick;
    talus_slot slots[TALUS_LAST_ID + 1]; /* by id */
} talus_match;

typedef enum talus_update_result {
    TALUS_UPDATE_ACCEPTED,
    TALUS_UPDATE_SCORED,
    TALUS_UPDATE_STALE,
    TALUS_UPDATE_MALFORMED,
    TALUS_UPDATE_WRONG_ID,
    TALUS_UPDATE_RATE_LIMITED
} talus_update_result;

void talus_match_begin(talus_match *match, const talus_shared_world *world,
                       const talus_identity *terrain, int capacity, uint64_t seed);

talus_answer talus_match_admit(talus_match *match, const talus_hello *hello, double now_ms);
void talus_match_remove(talus_match *match, uint8_t id);

/* Takes any bytes that came on the state channel of the connection that was given `id`. */
talus_update_result talus_match_receive(talus_match *match, uint8_t id, const uint8_t *bytes,
                                        size_t size, double now_ms);

/* The next snapshot. */
void talus_match_snapshot(talus_match *match, talus_snapshot *snapshot, double now_ms);

#endif
