/* The ground at a point, in true lengths and directions. */
#include "talus/measure.h"

#include "talus/voids.h"
#include "terrain/geodesic.h"
#include "terrain/jacobian.h"
#include "terrain/terrain.h"
#include "terrain/vertex_attributes.h"
#include "util/error.h"

#include <string.h>

static talus_vec2 metres_between(talus_ellipsoid ellipsoid, talus_lat_lon from, talus_lat_lon to)
{
    const talus_geodesic line = talus_geodesic_between(ellipsoid, from, to);
    return (talus_vec2){line.length * sin(talus_radians(line.bearing)),
                        line.length * cos(talus_radians(line.bearing))};
}

enum { STENCIL = 5 };

static const talus_jacobian IDENTITY = {{NAN, NAN}, {1, 0}, {0, 1}};

/* A point, and its neighbours each way along x and along y. */
static void place_stencil(talus_vec2 world[STENCIL], double x, double y, double step)
{
    const talus_vec2 points[] = {
        {x, y}, {x + step, y}, {x - step, y}, {x, y + step}, {x, y - step}};
    memcpy(world, points, sizeof points);
}

/* By central differences, so that it holds for any projection and any rotation. */
static talus_jacobian from_stencil(const talus_terrain *terrain,
                                   const talus_lat_lon degrees[STENCIL], double step)
{
    const talus_ellipsoid ellipsoid = talus_ellipsoid_of(&terrain->georeference);
    talus_vec2 axes[2];
    for (int k = 0; k < 2; k++) {
        const talus_vec2 ahead = metres_between(ellipsoid, degrees[0], degrees[2 * k + 1]);
        const talus_vec2 behind = metres_between(ellipsoid, degrees[0], degrees[2 * k + 2]);
        axes[k] =
            (talus_vec2){(ahead.x - behind.x) / (2 * step), (ahead.y - behind.y) / (2 * step)};
    }
    const talus_jacobian found = {degrees[0], axes[0], axes[1]};
    /* A grid in degrees has a whole row at a pole, where its x has no length. */
    const double least = 1e-6 * (found.y.x * found.y.x + found.y.y * found.y.y);
    return fabs(talus_jacobian_determinant(&found)) > least
               ? found
               : (talus_jacobian){degrees[0], IDENTITY.x, IDENTITY.y};
}

static bool find_jacobian(const talus_terrain *terrain, double x, double y, talus_jacobian *result,
                          talus_error *error)
{
    if (!talus_given(terrain, error))
        return false;
    if (!talus_terrain_contains(terrain, x, y))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "%g %g is outside the terrain", x, y);
    *result = IDENTITY;
    if (!talus_terrain_has_degrees(terrain))
        return true;
    const double step = talus_min(terrain->cell_x, terrain->cell_y) / 8;
    talus_vec2 world[STENCIL];
    place_stencil(world, x, y, step);
    talus_lat_lon degrees[STENCIL];
    if (!talus_terrain_to_degrees(terrain, world, STENCIL, degrees, error))
        return false;
    *result = from_stencil(terrain, degrees, step);
    return true;
}

talus_jacobian talus_jacobian_estimate(const talus_terrain *terrain, double x, double y)
{
    const double step = talus_min(terrain->cell_x, terrain->cell_y) / 8;
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const double east = extent.x / 2 - 2 * step, north = extent.y / 2 - 2 * step;
    talus_vec2 world[STENCIL];
    place_stencil(world, talus_clamp(x, -east, east), talus_clamp(y, -north, north), step);
    talus_lat_lon degrees[STENCIL];
    for (int k = 0; k < STENCIL; k++)
        if (!talus_terrain_latitude_longitude(terrain, world[k].x, world[k].y, &degrees[k].latitude,
                                              &degrees[k].longitude))
            return IDENTITY;
    return from_stencil(terrain, degrees, step);
}

/* The fall in height for a unit of x and of y. */
static talus_vec2 fall_at(const talus_terrain *terrain, double x, double y)
{
    const double east = talus_clamp(talus_column_at(terrain, x), 0, terrain->width - 1);
    const double south = talus_clamp(talus_row_at(terrain, y), 0, terrain->height - 1);
    talus_vec2 sum = {0};
    for (int row = (int)south; row <= (int)ceil(south); row++)
        for (int column = (int)east; column <= (int)ceil(east); column++) {
            const double weight = (1 - fabs(column - east)) * (1 - fabs(row - south));
            const talus_vec2 fall = talus_vertex_fall(terrain, column, row);
            sum = (talus_vec2){sum.x + weight * fall.x, sum.y + weight * fall.y};
        }
    return sum;
}

bool talus_terrain_probe(const talus_terrain *terrain, double x, double y, talus_probe *probe,
                         talus_error *error)
{
    talus_jacobian j;
    if (!talus_given(probe, error) || !find_jacobian(terrain, x, y, &j, error))
        return false;
    const talus_vec2 fall = talus_true_gradient(&j, fall_at(terrain, x, y));
    const double east = fall.x, north = fall.y;
    *probe = (talus_probe){
        .degrees = j.degrees,
        .height = talus_terrain_elevation(terrain, x, y),
        .invented = talus_terrain_is_invented(terrain, x, y),
        .slope = talus_degrees(atan(hypot(east, north))),
        .aspect = east == 0 && north == 0 ? NAN : talus_compass_degrees(east, north),
    };
    return true;
}

bool talus_terrain_heading(const talus_terrain *terrain, double x, double y, double bearing,
                           double *heading, talus_error *error)
{
    talus_jacobian j;
    if (!talus_given(heading, error) || !find_jacobian(terrain, x, y, &j, error))
        return false;
    const double east = sin(talus_radians(bearing)), north = cos(talus_radians(bearing));
    *heading =
        talus_compass_degrees((east * j.y.y - north * j.y.x) / talus_jacobian_determinant(&j),
                              (north * j.x.x - east * j.x.y) / talus_jacobian_determinant(&j));
    return true;
}
