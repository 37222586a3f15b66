#include "talus/terrain/vantage.h"

#include "talus/math/scalar.h"
#include "talus/terrain/terrain.h"

void talus_lap_place(talus_camera *camera, const talus_terrain *terrain, double frame)
{
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const double side = talus_min(extent.x, extent.y), degrees = 360 * frame / TALUS_LAP_FRAMES;
    camera->position = (talus_vec3){0.3 * side * cos(talus_radians(degrees)),
                                    0.3 * side * sin(talus_radians(degrees)),
                                    terrain->max * terrain->exaggeration + 0.01 * side};
    camera->heading = fmod(360 - fmod(degrees, 360), 360);
    camera->pitch = -10;
}

/* From inside the south edge, so that ground fills the picture's foot, and high enough to see over
 * what stands just ahead. */
void talus_first_view(talus_camera *camera, const talus_terrain *terrain)
{
    enum { LOOKS = 16 };
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const double side = talus_min(extent.y, 2 * extent.x), y = -0.45 * extent.y;
    double ahead = -INFINITY;
    for (int i = 0; i < LOOKS; i++)
        for (int j = -LOOKS / 2; j <= LOOKS / 2; j++)
            ahead = talus_max(ahead, talus_terrain_height(terrain, 0.15 * side * j / LOOKS,
                                                          y + 0.15 * side * i / LOOKS));
    const double top = terrain->max * terrain->exaggeration;
    camera->position = (talus_vec3){0, y, (ahead + top) / 2 + 0.035 * side};
    camera->heading = 0;
    camera->pitch = -17;
}
