/* Server-side movement validation: decides whether a step was flown within the speed limit.
 *
 * There are two token buckets of distance. Each fills at the speed limit, and a step's length is
 * drawn from both. One runs on the client's clock, which network delay does not disturb, so it has
 * little slack and catches short teleports. That clock can be faked, so the other runs on the
 * server's, with the slack that late packets need. A step that overdraws either is a teleport.
 *
 * Invariant: by either clock, the steps that pass add up to at most
 * SPEED_LIMIT * (time since the first update + slack). */
#include "net/speed_check.h"

#include "math/scalar.h"

/* In sides a millisecond. The limit leaves room for Shift with three keys held at once. */
static const double SHIFT_SPEED = 0.25e-3;
static const double SPEED_LIMIT = 0.5e-3;

static const double CLIENT_SLACK_MS = 50;
static const double SERVER_SLACK_MS = 300;
static const double SHORTEST_BAR_MS = 1000;
static const double LONGEST_BAR_MS = 8000; /* more than Shift takes from corner to corner */

/* In sides. Height counts for half, as a player whose exaggeration is below 1 climbs faster in the
 * shared world. The ground pushes a camera up, so a climb counts only above the ground's bound. */
static double length_of(const talus_shared_world *world, talus_vec3 from, talus_vec3 to)
{
    const double horizontal = hypot(to.x - from.x, to.y - from.y);
    const double ground = horizontal > 0 ? talus_ground_upper_bound(world, from, to) : from.z;
    const double vertical = talus_max(from.z - to.z, to.z - talus_max(from.z, ground));
    return talus_max(horizontal / world->side, 0.5 * vertical / world->vertical_side);
}

talus_speed_check talus_speed_check_begin(void)
{
    return (talus_speed_check){.client_budget = SPEED_LIMIT * CLIENT_SLACK_MS,
                               .server_budget = SPEED_LIMIT * SERVER_SLACK_MS};
}

static void refill(talus_speed_check *check, const talus_step *step)
{
    check->client_budget = talus_min(check->client_budget, SPEED_LIMIT * CLIENT_SLACK_MS) +
                           SPEED_LIMIT * step->client_ms;
    /* Updates that the network held up arrive in a burst, and all draw on what the pause before
     * them added. So a budget above the slack is not cut at once, but drains at the speed limit. */
    const double added = SPEED_LIMIT * step->server_ms;
    check->server_budget =
        talus_max(talus_min(check->server_budget, SPEED_LIMIT * SERVER_SLACK_MS) + added,
                  check->server_budget - added);
}

bool talus_speed_check_allows(talus_speed_check *check, const talus_shared_world *world,
                              const talus_step *step, double now_ms)
{
    refill(check, step);
    const double length = length_of(world, step->from, step->to);
    const bool moved =
        step->from.x != step->to.x || step->from.y != step->to.y || step->from.z != step->to.z;
    if ((step->teleported && moved) ||
        length > talus_min(check->client_budget, check->server_budget)) {
        /* The bar lasts longer than the flight would have, so a teleport gains nothing. */
        const double earliest_ms = talus_max(check->barred_until_ms, now_ms + SHORTEST_BAR_MS);
        check->barred_until_ms =
            talus_min(earliest_ms + length / SHIFT_SPEED, now_ms + LONGEST_BAR_MS);
        return false;
    }
    check->client_budget -= length;
    check->server_budget -= length;
    return length <= TALUS_LONGEST_STEP && now_ms >= check->barred_until_ms;
}
