#include "terrain/place.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/terrain.h"

talus_xy talus_metres_a_degree(talus_ellipsoid planet, double latitude)
{
    const double eccentricity_squared = planet.flattening * (2 - planet.flattening);
    const double sine = sin(talus_radians(latitude));
    const double squash = 1 - eccentricity_squared * sine * sine;
    const double across = talus_radians(planet.radius / sqrt(squash));
    return (talus_xy){across * cos(talus_radians(latitude)),
                      across * (1 - eccentricity_squared) / squash};
}

talus_vec3 talus_vertical_at(double latitude, double longitude)
{
    const double north = talus_radians(latitude), east = talus_radians(longitude);
    return (talus_vec3){cos(north) * cos(east), cos(north) * sin(east), sin(north)};
}

static talus_vec3 blend(talus_vec3 from, talus_vec3 to, double share)
{
    return talus_vec3_along(from, talus_vec3_sub(to, from), share);
}

/* Beyond the terrain, the outermost nodes are carried on in a straight line. */
static talus_vec3 vertical_of(const talus_terrain *terrain, talus_vec3 grid)
{
    const double u = grid.x / (terrain->width - 1) * (TALUS_PLACE_NODES - 1);
    const double v = grid.y / (terrain->height - 1) * (TALUS_PLACE_NODES - 1);
    const int i = (int)talus_clamp(u, 0, TALUS_PLACE_NODES - 2);
    const int j = (int)talus_clamp(v, 0, TALUS_PLACE_NODES - 2);
    const talus_vec3 *const north = terrain->place.verticals[j];
    const talus_vec3 *const south = terrain->place.verticals[j + 1];
    return blend(blend(north[i], north[i + 1], u - i), blend(south[i], south[i + 1], u - i), v - j);
}

bool talus_terrain_latitude_longitude(const talus_terrain *terrain, double x, double y,
                                      double *latitude, double *longitude)
{
    const talus_place *const place = &terrain->place;
    const talus_vec3 grid = talus_world_to_grid(terrain, (talus_vec3){x, y, 0});
    if (place->degrees_a_unit > 0) {
        const talus_xy at = talus_affine_at(&place->frame, grid.x, grid.y);
        *latitude = talus_clamp(at.y * place->degrees_a_unit, -90, 90);
        *longitude = remainder(at.x * place->degrees_a_unit, 360);
    } else if (place->has_verticals) {
        const talus_vec3 up = vertical_of(terrain, grid);
        *latitude = talus_degrees(atan2(up.z, hypot(up.x, up.y)));
        *longitude = talus_degrees(atan2(up.y, up.x));
    }
    return place->degrees_a_unit > 0 || place->has_verticals;
}
