#include "terrain/georeference.h"

#include "math/scalar.h"
#include "math/vector.h"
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

/* Bilinear between the nodes, and extrapolated beyond the terrain. Not of unit length. */
static talus_vec3 interpolate_normal(const talus_terrain *terrain, talus_vec3 grid)
{
    const double u = grid.x / (terrain->width - 1) * (TALUS_NORMAL_NODES - 1);
    const double v = grid.y / (terrain->height - 1) * (TALUS_NORMAL_NODES - 1);
    const int i = (int)talus_clamp(u, 0, TALUS_NORMAL_NODES - 2);
    const int j = (int)talus_clamp(v, 0, TALUS_NORMAL_NODES - 2);
    const talus_vec3 *const north = terrain->georeference.normals[j];
    const talus_vec3 *const south = terrain->georeference.normals[j + 1];
    return talus_vec3_mix(talus_vec3_mix(north[i], north[i + 1], u - i),
                          talus_vec3_mix(south[i], south[i + 1], u - i), v - j);
}

bool talus_terrain_latitude_longitude(const talus_terrain *terrain, double x, double y,
                                      double *latitude, double *longitude)
{
    if (!terrain)
        return false;
    const talus_georeference *const georeference = &terrain->georeference;
    const talus_vec3 grid = talus_world_to_grid(terrain, (talus_vec3){x, y, 0});
    double north, east;
    if (georeference->degrees_per_unit > 0) {
        const talus_vec2 at = talus_affine_at(&georeference->transform, grid.x, grid.y);
        north = talus_clamp(at.y * georeference->degrees_per_unit, -90, 90);
        east = remainder(at.x * georeference->degrees_per_unit, 360);
    } else if (georeference->has_normals) {
        const talus_vec3 normal = interpolate_normal(terrain, grid);
        north = talus_degrees(atan2(normal.z, hypot(normal.x, normal.y)));
        east = talus_degrees(atan2(normal.y, normal.x));
    } else {
        return false;
    }
    if (latitude)
        *latitude = north;
    if (longitude)
        *longitude = east;
    return true;
}
