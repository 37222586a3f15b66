/* A camera on foot. */
#include "talus/navigation.h"

#include "graphics/voxel/world.h"
#include "math/camera.h"
#include "math/scalar.h"
#include "terrain/fine_ground.h"

enum { MOST_STRIDES = 16384 }; /* in one step, each of at most a quarter of a cell */

/* Searches ever wider rings. If those miss all the ground, the answer is in the hole. */
static talus_vec2 nearby_ground(const talus_world *world, talus_vec2 from)
{
    enum { DIRECTIONS = 128 };
    from = talus_world_clamp(world, from);
    if (talus_world_is_drawn(world, from))
        return from;
    const double cell = talus_shortest_cell_side(world->terrain);
    const double widest = 2 * hypot(world->half.x, world->half.y);
    double radius = cell / 2;
    while (radius < widest) {
        for (int i = 0; i < DIRECTIONS; i++) {
            const double angle = talus_radians(360.0 * i / DIRECTIONS);
            const talus_vec2 at = {from.x + radius * cos(angle), from.y + radius * sin(angle)};
            if (talus_world_is_drawn(world, at))
                return at;
        }
        radius += talus_max(cell / 2, radius / 20);
    }
    return from;
}

/* Rims and edges run along the grid, so taking each axis alone slides along them. */
static talus_vec2 stride(const talus_world *world, talus_vec2 from, talus_vec2 by)
{
    const talus_vec2 to = talus_world_clamp(world, (talus_vec2){from.x + by.x, from.y + by.y});
    const talus_vec2 tries[] = {to, {to.x, from.y}, {from.x, to.y}};
    for (int i = 0; i < 3; i++)
        if ((tries[i].x != from.x || tries[i].y != from.y) && talus_world_is_drawn(world, tries[i]))
            return tries[i];
    return from;
}

/* Voxels blend a cell's four corners, or with no filter are as high as the nearest. */
static double voxel_ground(const talus_world *world, bool filtered, talus_vec2 at)
{
    const talus_terrain *const terrain = world->terrain;
    const talus_vec2 source = talus_world_source(world, at);
    talus_ground_piece piece = {0};
    talus_cell_point point = talus_ground_locate(terrain, source.x, source.y, &piece);
    if (!filtered)
        point = (talus_cell_point){point.column, point.row, round(point.u), round(point.v)};
    return talus_bilinear_height(&piece.heights, point) * terrain->exaggeration;
}

void talus_camera_walk(talus_camera *camera, const talus_terrain *terrain,
                       const talus_cast_settings *voxels, talus_vec2 step, double eye_height)
{
    talus_world world;
    if (!camera || !talus_camera_check(camera, NULL) || !talus_world_of(&world, terrain, voxels) ||
        !(hypot(step.x, step.y) <= TALUS_MAX_COORDINATE) ||
        !(eye_height >= 0 && eye_height <= TALUS_MAX_HEIGHT))
        return;
    talus_vec2 at = nearby_ground(&world, (talus_vec2){camera->position.x, camera->position.y});
    const talus_vec2 cell = talus_finest_cell(terrain);
    const double strides = ceil(4 * hypot(step.x / cell.x, step.y / cell.y));
    for (int i = 0; i < (int)talus_min(strides, MOST_STRIDES); i++)
        at = stride(&world, at, (talus_vec2){step.x / strides, step.y / strides});
    double z = talus_world_surface(&world, at) + eye_height;
    if (voxels)
        z = talus_max(z, voxel_ground(&world, !voxels->no_filter, at) + eye_height / 2);
    camera->position = (talus_vec3){at.x, at.y, z};
}
