#include "graphics/navigation/collision.h"

#include "math/camera.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "talus/navigation.h"
#include "terrain/fine_ground.h"

enum { MOST_SAMPLES = 16384 }; /* along one move */

double talus_camera_clearance(const talus_terrain *terrain)
{
    if (!terrain)
        return 0;
    const talus_vec3 extent = talus_terrain_extent(terrain);
    return talus_min(0.5 * talus_shortest_cell_side(terrain), 0.01 * talus_max(extent.x, extent.y));
}

static double floor_at(const talus_world *world, talus_vec3 position)
{
    const talus_vec2 at = {position.x, position.y}, edge = talus_world_clamp(world, at);
    return talus_max(talus_world_surface(world, at) - hypot(at.x - edge.x, at.y - edge.y),
                     world->terrain->min * world->terrain->exaggeration);
}

talus_collider talus_collider_at(const talus_terrain *terrain, const talus_cast_settings *voxels,
                                 talus_vec3 eye)
{
    talus_collider collider = {.clearance = talus_camera_clearance(terrain)};
    if (!talus_world_of(&collider.world, terrain, voxels))
        return collider;
    const double height = eye.z - floor_at(&collider.world, eye);
    if (height > 0 || !talus_world_is_drawn(&collider.world, (talus_vec2){eye.x, eye.y}))
        collider.clearance = talus_min(collider.clearance, height);
    return collider;
}

static double lowest_at(const talus_collider *collider, talus_vec3 at)
{
    const talus_world *const world = &collider->world;
    if (!world->terrain)
        return -INFINITY;
    const bool surfaces =
        collider->clearance <= 0 && talus_world_is_drawn(world, (talus_vec2){at.x, at.y});
    return floor_at(world, at) +
           (surfaces ? talus_camera_clearance(world->terrain) : collider->clearance);
}

double talus_collider_room(const talus_collider *collider, talus_vec3 at)
{
    return at.z - lowest_at(collider, at);
}

talus_vec3 talus_collider_move(const talus_collider *collider, talus_vec3 from, talus_vec3 to)
{
    to = (talus_vec3){talus_clamp(to.x, -TALUS_MAX_COORDINATE, TALUS_MAX_COORDINATE),
                      talus_clamp(to.y, -TALUS_MAX_COORDINATE, TALUS_MAX_COORDINATE),
                      talus_clamp(to.z, -TALUS_MAX_COORDINATE, TALUS_MAX_COORDINATE)};
    const talus_terrain *const terrain = collider->world.terrain;
    double z = talus_max(to.z, lowest_at(collider, to));
    if (terrain && talus_min(from.z, to.z) < terrain->max * terrain->exaggeration) {
        const talus_vec2 cell = talus_finest_cell(terrain);
        const double cells = hypot((to.x - from.x) / cell.x, (to.y - from.y) / cell.y);
        const int samples = (int)talus_min(ceil(2 * cells), MOST_SAMPLES);
        for (int i = 1; i < samples; i++) {
            const talus_vec3 at = talus_vec3_mix(from, to, (double)i / samples);
            /* Passing within the clearance is no collision. */
            if (talus_collider_room(collider, at) < -talus_max(collider->clearance, 0))
                z = talus_max(z, lowest_at(collider, at));
        }
    }
    return (talus_vec3){to.x, to.y, z};
}
