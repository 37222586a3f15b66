#include "talus/camera.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/terrain.h"

void talus_camera_lap(talus_camera *camera, const talus_terrain *terrain, double frame)
{
    if (!camera || !terrain)
        return;
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const double side = talus_min(extent.x, extent.y), degrees = 360 * frame / TALUS_LAP_FRAMES;
    camera->position = (talus_vec3){0.3 * side * cos(talus_radians(degrees)),
                                    0.3 * side * sin(talus_radians(degrees)),
                                    terrain->max * terrain->exaggeration + 0.01 * side};
    camera->heading = fmod(360 - fmod(degrees, 360), 360);
    camera->pitch = -10;
}

/* From far enough to the south that the terrain's bounding sphere fills the view. */
static void view_from_outside(talus_camera *camera, const talus_terrain *terrain)
{
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const talus_vec3 centre = {0, 0, terrain->min * terrain->exaggeration + extent.z / 2};
    camera->heading = 0;
    camera->pitch = -25;
    const talus_vec3 back = {0, -cos(talus_radians(camera->pitch)),
                             -sin(talus_radians(camera->pitch))};
    camera->position = talus_vec3_along(centre, back, talus_vec3_length(extent));
}

/* From inside one end, so that ground fills the bottom of the view, and high enough to see over
 * what stands just ahead. It looks north, or east along a strip. */
void talus_camera_first_view(talus_camera *camera, const talus_terrain *terrain)
{
    if (!camera || !terrain)
        return;
    enum { PROBES = 16 };
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const bool east = extent.x > 3 * extent.y;
    const double length = east ? extent.x : extent.y,
                 side = talus_min(length, 2 * (east ? extent.y : extent.x));
    if (extent.z > 0.6 * length) {
        view_from_outside(camera, terrain);
        return;
    }
    const talus_vec3 forward = {east, !east, 0}, right = {forward.y, -forward.x, 0};
    const talus_vec3 start = talus_vec3_scale(forward, -0.45 * length);
    double ahead = -INFINITY;
    for (int i = 0; i < PROBES; i++)
        for (int j = -PROBES / 2; j <= PROBES / 2; j++) {
            const talus_vec3 at =
                talus_vec3_along(talus_vec3_along(start, forward, 0.15 * side * i / PROBES), right,
                                 0.15 * side * j / PROBES);
            ahead = talus_max(ahead, talus_terrain_height(terrain, at.x, at.y));
        }
    const double lift = talus_min((terrain->max * terrain->exaggeration - ahead) / 2, 0.2 * side);
    /* Adding 0 turns -0 into 0. */
    camera->position = (talus_vec3){start.x + 0, start.y + 0, ahead + lift + 0.035 * side};
    camera->heading = east ? 90 : 0;
    camera->pitch = -17;
}
