/* A step must fit two speed limits. The player's own clock is exact whatever the network does, so
 * its limit is tight enough to catch a small jump. But it can lie, so the server's clock has a
 * limit too, with the slack that late packets need. */
#include "net/referee.h"

#include "math/scalar.h"

/* In sides a millisecond. The limit leaves room for Shift with three keys held at once. */
static const double SHIFT_SPEED = 0.25e-3;
static const double SPEED_LIMIT = 0.5e-3;

static const double STRIDE_SLACK_MS = 50;
static const double REACH_SLACK_MS = 300;
static const double SHORTEST_BAR_MS = 1000;
static const double LONGEST_BAR_MS = 8000; /* more than Shift takes from corner to corner */

/* In sides. Height counts for half, as a player who flattens the terrain moves faster through its
 * heights. Being lifted by the ground counts for nothing. */
static double length_of(const talus_arena *arena, talus_vec3 from, talus_vec3 to)
{
    const double across = hypot(to.x - from.x, to.y - from.y);
    const double lifted = across > 0 ? talus_arena_ceiling(arena, from, to) : from.z;
    const double upright = talus_max(from.z - to.z, to.z - talus_max(from.z, lifted));
    return talus_max(across / arena->side, 0.5 * upright / arena->tall);
}

talus_referee talus_referee_begin(void)
{
    return (talus_referee){.stride = SPEED_LIMIT * STRIDE_SLACK_MS,
                           .reach = SPEED_LIMIT * REACH_SLACK_MS};
}

bool talus_referee_allows(talus_referee *referee, const talus_arena *arena, const talus_step *step,
                          double now_ms)
{
    referee->stride =
        talus_min(referee->stride, SPEED_LIMIT * STRIDE_SLACK_MS) + SPEED_LIMIT * step->claimed_ms;
    /* What a silence earned fades and does not vanish, for the backlog that may follow it. */
    const double earned = SPEED_LIMIT * step->waited_ms;
    referee->reach = talus_max(talus_min(referee->reach, SPEED_LIMIT * REACH_SLACK_MS) + earned,
                               referee->reach - earned);

    const double length = length_of(arena, step->from, step->to);
    const bool moved =
        step->from.x != step->to.x || step->from.y != step->to.y || step->from.z != step->to.z;
    if ((step->placed && moved) || length > talus_min(referee->stride, referee->reach)) {
        /* Jumping to the beacon is to take longer than flying there. */
        const double served = talus_max(referee->barred_until_ms, now_ms + SHORTEST_BAR_MS);
        referee->barred_until_ms =
            talus_min(served + length / SHIFT_SPEED, now_ms + LONGEST_BAR_MS);
        return false;
    }
    referee->stride -= length;
    referee->reach -= length;
    return length <= TALUS_LONGEST_STEP && now_ms >= referee->barred_until_ms;
}
