#include "net/bot.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "net/beacon.h"

enum { LOOKS_AHEAD = 6 };

/* Speeds are in sides a second, about those of a person who does not hold Shift. */
static const double SLOWEST = 0.04, FASTEST = 0.07;
static const double CLIMB_LIMIT = 0.25;
static const double TURN_LIMIT = 120; /* degrees a second */
static const double CRAWL = 0.2;      /* of its speed: its circle then fits inside the beacon */
static const double FORESIGHT_S = 0.5;
static const double SETTLING_S = 0.2;
static const double LONGEST_STEP_S = 0.2;

talus_bot talus_bot_launch(const talus_arena *arena, uint64_t seed)
{
    talus_random random = {seed};
    talus_bot bot = {.pose.position = talus_beacon_place(arena, (talus_vec3){0}, &random)};
    bot.pose.heading = talus_random_real(&random, 0, 360);
    bot.speed = arena->side * talus_random_real(&random, SLOWEST, FASTEST);
    return bot;
}

static double highest_ahead(const talus_arena *arena, const talus_pose *pose, double distance)
{
    const double heading = talus_radians(pose->heading);
    double highest = arena->terrain.min;
    for (int look = 0; look <= LOOKS_AHEAD; look++) {
        const double ahead = distance * look / LOOKS_AHEAD;
        const double x = pose->position.x + ahead * sin(heading);
        const double y = pose->position.y + ahead * cos(heading);
        highest = talus_max(highest, talus_terrain_height(&arena->terrain, x, y));
    }
    return highest;
}

/* Turns towards the beacon, and returns the speed at which to go on. */
static double steer(talus_bot *bot, const talus_arena *arena, talus_vec3 beacon, double seconds)
{
    talus_pose *const pose = &bot->pose;
    /* Being in it wins nothing, so fly out and come back. */
    if (talus_beacon_contains(arena, beacon, pose->position))
        return bot->speed;
    const talus_vec3 way = talus_vec3_sub(beacon, pose->position);
    const double off_course = remainder(talus_degrees(atan2(way.x, way.y)) - pose->heading, 360);
    const double turn = talus_clamp(off_course, -TURN_LIMIT * seconds, TURN_LIMIT * seconds);
    pose->heading = fmod(pose->heading + turn + 360, 360);
    const double speed = bot->speed * talus_max(cos(talus_radians(off_course)), CRAWL);
    /* Over a beacon in a pit, it must stop in order to sink. */
    const bool level = fabs(way.z) < talus_beacon_clearance(arena) / 2;
    return level ? speed : talus_min(speed, hypot(way.x, way.y) / FORESIGHT_S);
}

void talus_bot_fly(talus_bot *bot, const talus_arena *arena, talus_vec3 beacon, double seconds)
{
    seconds = talus_min(seconds, LONGEST_STEP_S);
    talus_pose *const pose = &bot->pose;
    talus_vec3 *const at = &pose->position;
    const double run = steer(bot, arena, beacon, seconds) * seconds;
    at->x += run * sin(talus_radians(pose->heading));
    at->y += run * cos(talus_radians(pose->heading));

    /* It keeps as high as a beacon stands, and heeds no ground beyond the one it is after. */
    const double clearance = talus_beacon_clearance(arena);
    const double distance = hypot(beacon.x - at->x, beacon.y - at->y);
    const double ahead = talus_min(bot->speed * FORESIGHT_S, distance);
    const double wanted = distance < TALUS_BEACON_RADIUS * arena->side
                              ? beacon.z
                              : highest_ahead(arena, pose, ahead) + clearance;
    const double settling = 1 - exp(-seconds / SETTLING_S);
    const double most = CLIMB_LIMIT * arena->tall * seconds;
    const double climb = talus_clamp((wanted - at->z) * settling, -most, most);
    const double lowest = talus_terrain_height(&arena->terrain, at->x, at->y) + clearance / 4;
    at->z = talus_max(at->z + climb, lowest);
    pose->pitch += (talus_degrees(atan2(climb, bot->speed * seconds)) - pose->pitch) * settling;
}
