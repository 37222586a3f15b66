#include "net/beacon.h"

#include "math/scalar.h"
#include "math/vector.h"

static const double SPREAD = 0.4;         /* of the terrain, either side of its centre */
static const double LEAST_DISTANCE = 0.2; /* from the last one, in sides */

double talus_beacon_clearance(const talus_shared_world *world)
{
    return 1.5 * TALUS_BEACON_RADIUS * world->vertical_side;
}

talus_vec3 talus_beacon_spawn(const talus_shared_world *world, talus_vec3 last,
                              talus_random *random)
{
    const talus_vec3 extent = world->extent;
    talus_vec3 position;
    do { /* even on a thin strip, half of the tries succeed */
        position.x = extent.x * talus_random_real(random, -SPREAD, SPREAD);
        position.y = extent.y * talus_random_real(random, -SPREAD, SPREAD);
    } while (hypot(position.x - last.x, position.y - last.y) < LEAST_DISTANCE * world->side);
    position.z = talus_terrain_elevation(world->terrain, position.x, position.y);
    position.z += talus_beacon_clearance(world);
    return position;
}

/* In the space where the beacon is the unit sphere. */
static talus_vec3 in_radii(const talus_shared_world *world, talus_vec3 offset)
{
    const double horizontal = TALUS_BEACON_RADIUS * world->side;
    const double vertical = TALUS_BEACON_RADIUS * world->vertical_side;
    return (talus_vec3){offset.x / horizontal, offset.y / horizontal, offset.z / vertical};
}

bool talus_beacon_contains(const talus_shared_world *world, talus_vec3 beacon, talus_vec3 position)
{
    return talus_vec3_length(in_radii(world, talus_vec3_sub(position, beacon))) <= 1;
}

bool talus_beacon_is_entered(const talus_shared_world *world, talus_vec3 beacon, talus_vec3 from,
                             talus_vec3 to)
{
    const talus_vec3 start = in_radii(world, talus_vec3_sub(from, beacon));
    const talus_vec3 step = in_radii(world, talus_vec3_sub(to, from));
    const double approach = -talus_vec3_dot(start, step);
    if (approach <= 0 || talus_beacon_contains(world, beacon, from))
        return false;
    /* The point of the step that is nearest to the centre, as a share of its length. */
    const double nearest = talus_min(approach / talus_vec3_dot(step, step), 1);
    return talus_vec3_length(talus_vec3_along(start, step, nearest)) <= 1;
}
