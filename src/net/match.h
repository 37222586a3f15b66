/* All that the server decides: who plays, which records count, and who scores. It has no socket and
 * no clock of its own. */
#ifndef TALUS_NET_MATCH_H
#define TALUS_NET_MATCH_H

#include "math/random.h"
#include "net/referee.h"

typedef struct talus_seat {
    bool taken, bot;
    bool flying; /* a record has been accepted */
    talus_standing standing;
    double accepted_ms;
    double allowance, allowance_ms; /* how many more packets it may send, and as of when */
    talus_referee referee;
} talus_seat;

typedef struct talus_match {
    talus_arena arena;
    talus_identity terrain;
    talus_random random;
    talus_vec3 beacon;
    int capacity, taken;
    uint8_t last_id;
    uint16_t tick;
    talus_seat seats[TALUS_LAST_ID + 1]; /* by id */
} talus_match;

typedef enum talus_verdict {
    TALUS_VERDICT_ACCEPTED,
    TALUS_VERDICT_SCORED,
    TALUS_VERDICT_STALE,
    TALUS_VERDICT_MALFORMED,
    TALUS_VERDICT_FOREIGN, /* it bears another player's id */
    TALUS_VERDICT_TOO_MANY
} talus_verdict;

void talus_match_begin(talus_match *match, const talus_arena *arena, const talus_identity *terrain,
                       int capacity, uint64_t seed);

talus_answer talus_match_admit(talus_match *match, const talus_hello *hello, double now_ms);
void talus_match_dismiss(talus_match *match, uint8_t id);

/* Takes what should be a record from the connection that was given `id`. */
talus_verdict talus_match_receive(talus_match *match, uint8_t id, const uint8_t *bytes, size_t size,
                                  double now_ms);

/* The next snapshot. */
void talus_match_report(talus_match *match, talus_snapshot *snapshot, double now_ms);

#endif
