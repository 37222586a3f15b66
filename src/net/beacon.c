#include "net/beacon.h"

#include "math/scalar.h"
#include "math/vector.h"

static const double SPREAD = 0.4;         /* of the terrain, either side of its centre */
static const double LEAST_DISTANCE = 0.2; /* from the last one, in sides */

double talus_beacon_clearance(const talus_arena *arena)
{
    return 1.5 * TALUS_BEACON_RADIUS * arena->tall;
}

talus_vec3 talus_beacon_place(const talus_arena *arena, talus_vec3 last, talus_random *random)
{
    const talus_vec3 extent = talus_terrain_extent(&arena->terrain);
    talus_vec3 place;
    do { /* even on a thin strip, half of the tries succeed */
        place.x = extent.x * talus_random_real(random, -SPREAD, SPREAD);
        place.y = extent.y * talus_random_real(random, -SPREAD, SPREAD);
    } while (hypot(place.x - last.x, place.y - last.y) < LEAST_DISTANCE * arena->side);
    place.z = talus_terrain_height(&arena->terrain, place.x, place.y);
    place.z += talus_beacon_clearance(arena);
    return place;
}

/* In the space where the beacon is the unit ball. */
static talus_vec3 in_radii(const talus_arena *arena, talus_vec3 offset)
{
    const double across = TALUS_BEACON_RADIUS * arena->side;
    const double upright = TALUS_BEACON_RADIUS * arena->tall;
    return (talus_vec3){offset.x / across, offset.y / across, offset.z / upright};
}

bool talus_beacon_contains(const talus_arena *arena, talus_vec3 beacon, talus_vec3 position)
{
    return talus_vec3_length(in_radii(arena, talus_vec3_sub(position, beacon))) <= 1;
}

bool talus_beacon_is_entered(const talus_arena *arena, talus_vec3 beacon, talus_vec3 from,
                             talus_vec3 to)
{
    const talus_vec3 start = in_radii(arena, talus_vec3_sub(from, beacon));
    const talus_vec3 step = in_radii(arena, talus_vec3_sub(to, from));
    const double approach = -talus_vec3_dot(start, step);
    if (approach <= 0 || talus_beacon_contains(arena, beacon, from))
        return false;
    const double nearest = talus_min(approach / talus_vec3_dot(step, step), 1);
    return talus_vec3_length(talus_vec3_along(start, step, nearest)) <= 1;
}
