/* The authoritative state of the race. A player scores when the step between two of its updates
 * passes the speed check and enters the beacon.
 *
 * Invariant: a connection can change only its own slot's pose, and only with a newer frame counter.
 * Scores, bars and the beacon are computed here, and never taken from a client. */
#include "net/match.h"

#include "math/scalar.h"
#include "net/beacon.h"
#include "net/identity.h"

#include <string.h>

/* Also the size of the token bucket, so a second's packets may come in one burst. */
static const double MOST_PACKETS_A_SECOND = 2 * TALUS_UPDATES_A_SECOND;

void talus_match_begin(talus_match *match, const talus_shared_world *world,
                       const talus_identity *terrain, int capacity, uint64_t seed)
{
    memset(match, 0, sizeof *match);
    match->world = *world;
    match->terrain = *terrain;
    match->capacity = capacity;
    match->random.state = seed;
    match->beacon = talus_beacon_spawn(world, (talus_vec3){0}, &match->random);
}

talus_answer talus_match_admit(talus_match *match, const talus_hello *hello, double now_ms)
{
    talus_answer answer = {.version = TALUS_PROTOCOL_VERSION,
                           .capacity = (uint8_t)match->capacity,
                           .terrain = match->terrain};
    if (hello->version != TALUS_PROTOCOL_VERSION || match->taken == match->capacity ||
        !talus_identity_check(&hello->terrain, &match->terrain, NULL))
        return answer;
    /* Ids are given in rotation, so a new player is not mistaken for one who has just left. */
    do
        match->last_id = (uint8_t)(match->last_id % TALUS_LAST_ID + 1);
    while (match->slots[match->last_id].taken);
    answer.id = match->last_id;
    match->slots[answer.id] = (talus_slot){.taken = true,
                                           .bot = hello->bot,
                                           .tokens = MOST_PACKETS_A_SECOND,
                                           .refilled_ms = now_ms,
                                           .speed_check = talus_speed_check_begin()};
    match->taken++;
    return answer;
}

void talus_match_remove(talus_match *match, uint8_t id)
{
    match->slots[id] = (talus_slot){0};
    match->taken--;
}

static bool take_token(talus_slot *slot, double now_ms)
{
    const double refill = (now_ms - slot->refilled_ms) * MOST_PACKETS_A_SECOND / 1000;
    slot->tokens = talus_min(slot->tokens + refill, MOST_PACKETS_A_SECOND);
    slot->refilled_ms = now_ms;
    if (slot->tokens < 1)
        return false;
    slot->tokens--;
    return true;
}

static bool wins_beacon(const talus_match *match, talus_slot *slot,
                        const talus_state_update *update, double now_ms)
{
    const talus_state_update *const last = &slot->state.update;
    const talus_step step = {.from = talus_position_from_cells(&match->world, last->cells),
                             .to = talus_position_from_cells(&match->world, update->cells),
                             .client_ms = talus_counter_advance(last->frame, update->frame),
                             .server_ms = now_ms - slot->accepted_ms,
                             .teleported = update->teleports != last->teleports};
    return talus_speed_check_allows(&slot->speed_check, &match->world, &step, now_ms) &&
           talus_beacon_is_entered(&match->world, match->beacon, step.from, step.to);
}

talus_update_result talus_match_receive(talus_match *match, uint8_t id, const uint8_t *bytes,
                                        size_t size, double now_ms)
{
    talus_slot *const slot = &match->slots[id];
    talus_state_update update;
    if (!take_token(slot, now_ms))
        return TALUS_UPDATE_RATE_LIMITED;
    if (!talus_update_decode(&update, bytes, size))
        return TALUS_UPDATE_MALFORMED;
    if (update.id != id)
        return TALUS_UPDATE_WRONG_ID;
    if (slot->active && talus_counter_advance(slot->state.update.frame, update.frame) <= 0)
        return TALUS_UPDATE_STALE;

    const bool scored = slot->active && wins_beacon(match, slot, &update, now_ms);
    slot->active = true;
    slot->state.update = update;
    slot->accepted_ms = now_ms;
    if (!scored)
        return TALUS_UPDATE_ACCEPTED;
    if (slot->state.score < UINT16_MAX)
        slot->state.score++;
    match->beacon = talus_beacon_spawn(&match->world, match->beacon, &match->random);
    return TALUS_UPDATE_SCORED;
}

void talus_match_snapshot(talus_match *match, talus_snapshot *snapshot, double now_ms)
{
    snapshot->tick = ++match->tick;
    snapshot->beacon = talus_position_to_cells(&match->world, match->beacon);
    snapshot->count = 0;
    for (int id = 1; id <= TALUS_LAST_ID; id++) {
        const talus_slot *const slot = &match->slots[id];
        if (!slot->active)
            continue;
        talus_player_state *const player = &snapshot->players[snapshot->count++];
        *player = slot->state;
        player->update.bot = slot->bot;
        player->update.barred = now_ms < slot->speed_check.barred_until_ms;
    }
}
