#include "talus/curvature.h"

#include "math/scalar.h"
#include "terrain/terrain.h"

double talus_terrain_radius(const talus_terrain *terrain)
{
    const talus_ellipsoid body = terrain ? talus_ellipsoid_of(&terrain->georeference) : TALUS_WGS84;
    return body.radius * (1 - body.flattening / 3);
}

double talus_horizon_dip(const talus_terrain *terrain, double eye_z, double radius)
{
    if (!terrain || !(radius > 0))
        return 0;
    const double lowest = talus_max(terrain->min, talus_water_level(terrain));
    return sqrt(2 * talus_max(eye_z - lowest * terrain->exaggeration, 0) / radius);
}
