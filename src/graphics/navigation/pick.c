/* The ray goes from tile to tile, and in each it is a ray of the terrain, shifted. */
#include "graphics/navigation/pick.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "talus/voids.h"
#include "terrain/fine_ground.h"

/* A level ray may never leave a wrapped world, and one over a hole may keep meeting its fill. */
enum { MOST_TILES = 4096, MOST_HOLE_HITS = 64 };

typedef struct span {
    double enter, leave;
} span;

/* The part of a span in which one coordinate lies between `low` and `high`. */
static span within(span whole, double origin, double direction, double low, double high)
{
    if (direction == 0)
        return origin >= low && origin <= high ? whole : (span){0, -1};
    const double a = (low - origin) / direction, b = (high - origin) / direction;
    return (span){talus_max(whole.enter, talus_min(a, b)), talus_min(whole.leave, talus_max(a, b))};
}

static span within_box(span whole, talus_vec3 origin, talus_vec3 direction, talus_vec2 low,
                       talus_vec2 high)
{
    return within(within(whole, origin.x, direction.x, low.x, high.x), origin.y, direction.y, low.y,
                  high.y);
}

/* `origin` is in the terrain's coordinates. */
static double pick_terrain(const talus_terrain *terrain, talus_vec3 origin, talus_vec3 direction,
                           span part, double nudge)
{
    for (int hits = 0; hits < MOST_HOLE_HITS; hits++) {
        talus_vec3 hit;
        if (!talus_terrain_ray_within(terrain, talus_vec3_along(origin, direction, part.enter),
                                      direction, part.leave - part.enter, &hit))
            break;
        const double distance = talus_vec3_dot(talus_vec3_sub(hit, origin), direction);
        if (!talus_terrain_is_hole(terrain, TALUS_HOLES_DRAWN, hit.x, hit.y))
            return distance;
        part.enter = distance + nudge;
    }
    return INFINITY;
}

static double pick_ground(const talus_world *world, talus_vec3 origin, talus_vec3 direction,
                          double longest)
{
    const talus_terrain *const terrain = world->terrain;
    const double nudge = 1e-3 * talus_shortest_cell_side(terrain);
    span rest = within((span){0, longest}, origin.z, direction.z,
                       terrain->min * terrain->exaggeration - nudge,
                       terrain->max * terrain->exaggeration + nudge);
    if (!world->wrap)
        rest = within_box(rest, origin, direction, (talus_vec2){-world->half.x, -world->half.y},
                          world->half);
    bool was_above = false;
    for (int tiles = 0; tiles < MOST_TILES && rest.enter < rest.leave; tiles++) {
        const double inside = talus_min(rest.enter + nudge, rest.leave);
        const talus_vec3 first = talus_vec3_along(origin, direction, inside);
        const talus_vec2 at = {first.x, first.y};
        /* Where two tiles do not match, the step between them is drawn as a wall. */
        const bool above = first.z > talus_world_surface(world, at);
        if (was_above && !above && talus_world_is_drawn(world, at))
            return inside;
        was_above |= above;
        const talus_world_tile tile = talus_world_tile_at(world, at);
        const double leave = within_box(rest, origin, direction, tile.low, tile.high).leave;
        const talus_vec3 shifted = {origin.x + tile.shift.x, origin.y + tile.shift.y, origin.z};
        const double hit =
            pick_terrain(terrain, shifted, direction, (span){rest.enter, leave}, nudge);
        if (isfinite(hit))
            return hit;
        rest.enter = talus_max(leave, inside);
    }
    return INFINITY;
}

static double pick_water(const talus_world *world, talus_vec3 origin, talus_vec3 direction)
{
    const double level = talus_world_water(world);
    if (!isfinite(level) || origin.z < level || direction.z >= 0)
        return INFINITY;
    const double distance = (level - origin.z) / direction.z;
    const talus_vec3 hit = talus_vec3_along(origin, direction, distance);
    const talus_vec2 at = {hit.x, hit.y};
    return isfinite(hit.x + hit.y) && talus_world_is_drawn(world, at) &&
                   talus_world_surface(world, at) <= level
               ? distance
               : INFINITY;
}

double talus_world_pick(const talus_world *world, talus_vec3 origin, talus_vec3 direction)
{
    const double water = pick_water(world, origin, direction);
    return talus_min(water, pick_ground(world, origin, direction, water));
}
