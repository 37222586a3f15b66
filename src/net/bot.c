/* A bot's flight. It turns towards the beacon at a limited rate, slowing in a sharp turn, and eases
 * its height towards a fixed clearance over the highest ground just ahead.
 *
 * Invariant: it stays above the ground and within the limits of speed_check.c. */
#include "net/bot.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "net/beacon.h"

enum { LOOKAHEAD_STEPS = 6 };

/* Speeds are in sides a second, about those of a person who does not hold Shift. */
static const double SLOWEST = 0.04, FASTEST = 0.07;
static const double CLIMB_LIMIT = 0.25;
static const double TURN_LIMIT = 120; /* degrees a second */
static const double LOOKAHEAD_S = 0.5;
static const double SMOOTHING_S = 0.2; /* the time constant of height and pitch */
static const double LONGEST_STEP_S = 0.2;

/* The share of its top speed in a sharp turn. The turning circle then fits inside the beacon. */
static const double TURNING_SPEED = 0.2;

talus_bot talus_bot_spawn(const talus_shared_world *world, uint64_t seed)
{
    talus_random random = {seed};
    talus_bot bot = {.pose.position = talus_beacon_spawn(world, (talus_vec3){0}, &random)};
    bot.pose.heading = talus_random_real(&random, 0, 360);
    bot.speed = world->side * talus_random_real(&random, SLOWEST, FASTEST);
    return bot;
}

static double highest_ahead(const talus_shared_world *world, const talus_pose *pose,
                            double distance)
{
    const double heading = talus_radians(pose->heading);
    double highest = -INFINITY;
    for (int step = 0; step <= LOOKAHEAD_STEPS; step++) {
        const double ahead = distance * step / LOOKAHEAD_STEPS;
        const double x = pose->position.x + ahead * sin(heading);
        const double y = pose->position.y + ahead * cos(heading);
        highest = talus_max(highest, talus_terrain_elevation(world->terrain, x, y));
    }
    return highest;
}

/* Turns towards the beacon, and returns the speed at which to go on. */
static double steer(talus_bot *bot, const talus_shared_world *world, talus_vec3 beacon,
                    double seconds)
{
    talus_pose *const pose = &bot->pose;
    /* Only entering it scores, so fly straight out and come back. */
    if (talus_beacon_contains(world, beacon, pose->position))
        return bot->speed;
    const talus_vec3 offset = talus_vec3_sub(beacon, pose->position);
    const double off_course =
        remainder(talus_degrees(atan2(offset.x, offset.y)) - pose->heading, 360);
    const double turn = talus_clamp(off_course, -TURN_LIMIT * seconds, TURN_LIMIT * seconds);
    pose->heading = fmod(pose->heading + turn + 360, 360);
    const double speed = bot->speed * talus_max(cos(talus_radians(off_course)), TURNING_SPEED);
    /* Well above or below the beacon, slow to a stop over it, and not circle past. */
    const bool at_its_height = fabs(offset.z) < talus_beacon_clearance(world) / 2;
    return at_its_height ? speed : talus_min(speed, hypot(offset.x, offset.y) / LOOKAHEAD_S);
}

void talus_bot_fly(talus_bot *bot, const talus_shared_world *world, talus_vec3 beacon,
                   double seconds)
{
    seconds = talus_min(seconds, LONGEST_STEP_S);
    talus_pose *const pose = &bot->pose;
    talus_vec3 *const at = &pose->position;
    const double advance = steer(bot, world, beacon, seconds) * seconds;
    at->x += advance * sin(talus_radians(pose->heading));
    at->y += advance * cos(talus_radians(pose->heading));

    /* Keep the beacon's clearance over the ground ahead, looking no further than the beacon. */
    const double clearance = talus_beacon_clearance(world);
    const double distance = hypot(beacon.x - at->x, beacon.y - at->y);
    const double ahead = talus_min(bot->speed * LOOKAHEAD_S, distance);
    const double wanted = distance < TALUS_BEACON_RADIUS * world->side
                              ? beacon.z
                              : highest_ahead(world, pose, ahead) + clearance;
    const double smoothing = 1 - exp(-seconds / SMOOTHING_S);
    const double max_climb = CLIMB_LIMIT * world->vertical_side * seconds;
    const double climb = talus_clamp((wanted - at->z) * smoothing, -max_climb, max_climb);
    const double lowest = talus_terrain_elevation(world->terrain, at->x, at->y) + clearance / 4;
    at->z = talus_max(at->z + climb, lowest);
    pose->pitch += (talus_degrees(atan2(climb, bot->speed * seconds)) - pose->pitch) * smoothing;
}
