#include "net/match.h"

#include "math/scalar.h"
#include "net/beacon.h"

#include <string.h>

/* A second's worth may come at once. */
static const double MOST_PACKETS_A_SECOND = 2 * TALUS_RECORDS_A_SECOND;

void talus_match_begin(talus_match *match, const talus_arena *arena, const talus_identity *terrain,
                       int capacity, uint64_t seed)
{
    memset(match, 0, sizeof *match);
    match->arena = *arena;
    match->terrain = *terrain;
    match->capacity = capacity;
    match->random.state = seed;
    match->beacon = talus_beacon_place(arena, (talus_vec3){0}, &match->random);
}

talus_answer talus_match_admit(talus_match *match, const talus_hello *hello, double now_ms)
{
    talus_answer answer = {.version = TALUS_PROTOCOL_VERSION,
                           .capacity = (uint8_t)match->capacity,
                           .terrain = match->terrain};
    if (hello->version != TALUS_PROTOCOL_VERSION || match->taken == match->capacity ||
        !talus_identity_check(&hello->terrain, &match->terrain, NULL))
        return answer;
    /* Ids go round, so that nobody is taken for the player who has just left. */
    do
        match->last_id = (uint8_t)(match->last_id % TALUS_LAST_ID + 1);
    while (match->seats[match->last_id].taken);
    answer.id = match->last_id;
    match->seats[answer.id] = (talus_seat){.taken = true,
                                           .bot = hello->bot,
                                           .allowance = MOST_PACKETS_A_SECOND,
                                           .allowance_ms = now_ms,
                                           .referee = talus_referee_begin()};
    match->taken++;
    return answer;
}

void talus_match_dismiss(talus_match *match, uint8_t id)
{
    match->seats[id] = (talus_seat){0};
    match->taken--;
}

static bool spend_allowance(talus_seat *seat, double now_ms)
{
    const double earned = (now_ms - seat->allowance_ms) * MOST_PACKETS_A_SECOND / 1000;
    seat->allowance = talus_min(seat->allowance + earned, MOST_PACKETS_A_SECOND);
    seat->allowance_ms = now_ms;
    if (seat->allowance < 1)
        return false;
    seat->allowance--;
    return true;
}

static bool wins_beacon(const talus_match *match, talus_seat *seat, const talus_record *record,
                        double now_ms)
{
    const talus_record *const last = &seat->standing.record;
    const talus_step step = {.from = talus_arena_from_cells(&match->arena, last->cells),
                             .to = talus_arena_from_cells(&match->arena, record->cells),
                             .claimed_ms = talus_counter_advance(last->frame, record->frame),
                             .waited_ms = now_ms - seat->accepted_ms,
                             .placed = record->placements != last->placements};
    return talus_referee_allows(&seat->referee, &match->arena, &step, now_ms) &&
           talus_beacon_is_entered(&match->arena, match->beacon, step.from, step.to);
}

talus_verdict talus_match_receive(talus_match *match, uint8_t id, const uint8_t *bytes, size_t size,
                                  double now_ms)
{
    talus_seat *const seat = &match->seats[id];
    talus_record record;
    if (!spend_allowance(seat, now_ms))
        return TALUS_VERDICT_TOO_MANY;
    if (!talus_record_decode(&record, bytes, size))
        return TALUS_VERDICT_MALFORMED;
    if (record.id != id)
        return TALUS_VERDICT_FOREIGN;
    if (seat->flying && talus_counter_advance(seat->standing.record.frame, record.frame) <= 0)
        return TALUS_VERDICT_STALE;

    const bool scored = seat->flying && wins_beacon(match, seat, &record, now_ms);
    seat->flying = true;
    seat->standing.record = record;
    seat->accepted_ms = now_ms;
    if (!scored)
        return TALUS_VERDICT_ACCEPTED;
    if (seat->standing.score < UINT16_MAX)
        seat->standing.score++;
    match->beacon = talus_beacon_place(&match->arena, match->beacon, &match->random);
    return TALUS_VERDICT_SCORED;
}

void talus_match_report(talus_match *match, talus_snapshot *snapshot, double now_ms)
{
    snapshot->tick = ++match->tick;
    snapshot->beacon = talus_arena_to_cells(&match->arena, match->beacon);
    snapshot->count = 0;
    for (int id = 1; id <= TALUS_LAST_ID; id++) {
        const talus_seat *const seat = &match->seats[id];
        if (!seat->flying)
            continue;
        talus_standing *const player = &snapshot->players[snapshot->count++];
        *player = seat->standing;
        player->record.bot = seat->bot;
        player->record.barred = now_ms < seat->referee.barred_until_ms;
    }
}
