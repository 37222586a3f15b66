#include "terrain/georeference.h"

#include "math/scalar.h"
#include "terrain/terrain.h"

/* From the radii of curvature: N = a / sqrt(w) in the prime vertical, and M = N (1 - e^2) / w in
 * the meridian, where w = 1 - e^2 sin^2(latitude). */
talus_vec2 talus_metres_per_degree(talus_ellipsoid ellipsoid, double latitude)
{
    const double eccentricity_squared = ellipsoid.flattening * (2 - ellipsoid.flattening);
    const double sine = sin(talus_radians(latitude));
    const double w = 1 - eccentricity_squared * sine * sine;
    const double prime_vertical = talus_radians(ellipsoid.radius / sqrt(w));
    return (talus_vec2){prime_vertical * cos(talus_radians(latitude)),
                        prime_vertical * (1 - eccentricity_squared) / w};
}

talus_vec3 talus_ellipsoid_normal(double latitude, double longitude)
{
    const double north = talus_radians(latitude), east = talus_radians(longitude);
    return (talus_vec3){cos(north) * cos(east), cos(north) * sin(east), sin(north)};
}

bool talus_terrain_transform(const talus_terrain *terrain, talus_affine *transform)
{
    const bool known = terrain && terrain->georeference.has_transform;
    if (known && transform)
        *transform = terrain->georeference.transform;
    return known;
}

const char *talus_terrain_crs(const talus_terrain *terrain)
{
    return terrain && terrain->georeference.crs[0] ? terrain->georeference.crs : NULL;
}

const char *talus_terrain_crs_code(const talus_terrain *terrain)
{
    return terrain && terrain->georeference.crs_code[0] ? terrain->georeference.crs_code : NULL;
}

bool talus_terrain_has_degrees(const talus_terrain *terrain)
{
    return terrain &&
           (terrain->georeference.needs_gdal || terrain->georeference.degrees_per_unit > 0);
}
