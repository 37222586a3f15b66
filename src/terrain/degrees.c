/* Between a terrain's world and latitude and longitude, by way of its map coordinates. */
#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/io/raster.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

static bool check_degrees(const talus_terrain *terrain, talus_error *error)
{
    return talus_given(terrain, error) &&
           (talus_terrain_has_degrees(terrain) ||
            talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                       "the terrain has no coordinate system, so no latitudes and longitudes; if "
                       "its file has map coordinates, load it with crs=EPSG:N"));
}

static talus_vec2 world_to_map(const talus_terrain *terrain, talus_vec2 world)
{
    return talus_affine_at(&terrain->georeference.transform, talus_column_at(terrain, world.x),
                           talus_row_at(terrain, world.y));
}

/* The map's x that goes once round the body, or 0 if it never repeats. */
static double period_of(const talus_georeference *georeference)
{
    return georeference->degrees_per_unit > 0 ? 360 / georeference->degrees_per_unit
                                              : georeference->period;
}

/* Where the map repeats, this takes the copy nearest to the terrain's centre. That serves the date
 * line and longitudes from 0 to 360 alike. */
static talus_vec2 map_to_world(const talus_terrain *terrain, talus_vec2 map)
{
    const talus_vec2 column = terrain->georeference.transform.column;
    const talus_vec2 row = terrain->georeference.transform.row;
    const talus_vec2 centre = world_to_map(terrain, (talus_vec2){0, 0});
    const double period = period_of(&terrain->georeference);
    const double x = period > 0 ? remainder(map.x - centre.x, period) : map.x - centre.x;
    const double y = map.y - centre.y, determinant = column.x * row.y - column.y * row.x;
    return (talus_vec2){(x * row.y - y * row.x) / determinant * terrain->cell_x,
                        (x * column.y - y * column.x) / determinant * terrain->cell_y};
}

static talus_lat_lon normalised(talus_vec2 degrees)
{
    if (!isfinite(degrees.x + degrees.y))
        return (talus_lat_lon){NAN, NAN};
    return (talus_lat_lon){talus_clamp(degrees.y, -90, 90), remainder(degrees.x, 360)};
}

static bool convert(const talus_georeference *georeference, talus_conversion conversion,
                    talus_vec2 *points, size_t count, talus_error *error)
{
    if (georeference->needs_gdal)
        return talus_raster_convert(georeference, conversion, points, count, error);
    const double factor = conversion == TALUS_MAP_TO_DEGREES ? georeference->degrees_per_unit
                                                             : 1 / georeference->degrees_per_unit;
    for (size_t i = 0; i < count; i++)
        points[i] = (talus_vec2){points[i].x * factor, points[i].y * factor};
    return true;
}

bool talus_terrain_from_degrees(const talus_terrain *terrain, const talus_lat_lon *degrees,
                                size_t count, talus_vec2 *world, talus_error *error)
{
    if (!check_degrees(terrain, error) ||
        (count > 0 && !(talus_given(degrees, error) && talus_given(world, error))))
        return false;
    for (size_t i = 0; i < count; i++)
        world[i] = fabs(degrees[i].latitude) <= 90
                       ? (talus_vec2){remainder(degrees[i].longitude, 360), degrees[i].latitude}
                       : (talus_vec2){NAN, NAN};
    if (!convert(&terrain->georeference, TALUS_DEGREES_TO_MAP, world, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        world[i] = map_to_world(terrain, world[i]);
    return true;
}

bool talus_terrain_to_degrees(const talus_terrain *terrain, const talus_vec2 *world, size_t count,
                              talus_lat_lon *degrees, talus_error *error)
{
    if (!check_degrees(terrain, error) ||
        (count > 0 && !(talus_given(world, error) && talus_given(degrees, error))))
        return false;
    talus_vec2 *const points = talus_allocate(count + 1, sizeof *points, error);
    if (!points)
        return false;
    for (size_t i = 0; i < count; i++)
        points[i] = world_to_map(terrain, world[i]);
    const bool converted =
        convert(&terrain->georeference, TALUS_MAP_TO_DEGREES, points, count, error);
    for (size_t i = 0; converted && i < count; i++)
        degrees[i] = normalised(points[i]);
    free(points);
    return converted;
}

/* Longitudes are compared as offsets from that of the point in the middle. */
static talus_degree_bounds bounds_of(const talus_lat_lon *points, size_t count)
{
    size_t middle = count / 2;
    for (size_t i = 0; i < count && isnan(points[middle].longitude); i++)
        middle = i;
    const double reference = points[middle].longitude;
    talus_degree_bounds box = {reference, INFINITY, reference, -INFINITY};
    double least = 0, most = 0;
    for (size_t i = 0; i < count; i++) {
        const double offset = remainder(points[i].longitude - reference, 360);
        box.west = offset < least ? points[i].longitude : box.west;
        box.east = offset > most ? points[i].longitude : box.east;
        least = fmin(least, offset);
        most = fmax(most, offset);
        box.south = fmin(box.south, points[i].latitude);
        box.north = fmax(box.north, points[i].latitude);
    }
    box.west = box.west == 180 ? -180 : box.west;
    box.east = box.east == -180 ? 180 : box.east;
    return box;
}

bool talus_terrain_degree_bounds(const talus_terrain *terrain, talus_degree_bounds *bounds,
                                 talus_error *error)
{
    /* The corners would not do: a projection bends the edges, and may leave corners off the body.
     */
    enum { STEPS = 64, NODES = (STEPS + 1) * (STEPS + 1) };
    if (!talus_given(bounds, error))
        return false;
    const talus_vec3 extent = talus_terrain_extent(terrain);
    talus_vec2 nodes[NODES], poles[2];
    talus_lat_lon degrees[NODES];
    for (int j = 0; j <= STEPS; j++)
        for (int i = 0; i <= STEPS; i++)
            nodes[j * (STEPS + 1) + i] = (talus_vec2){extent.x * ((double)i / STEPS - 0.5),
                                                      extent.y * ((double)j / STEPS - 0.5)};
    if (!talus_terrain_to_degrees(terrain, nodes, NODES, degrees, error) ||
        !talus_terrain_from_degrees(terrain, (talus_lat_lon[]){{-90, 0}, {90, 0}}, 2, poles, error))
        return false;
    talus_degree_bounds box = bounds_of(degrees, NODES);
    if (isnan(box.west))
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "the terrain lies outside its coordinate system");
    const talus_georeference *const georeference = &terrain->georeference;
    const double period = period_of(georeference);
    const double width = fabs(georeference->transform.column.x) * (terrain->width - 1);
    const bool south = period == 0 && talus_terrain_contains(terrain, poles[0].x, poles[0].y);
    const bool north = period == 0 && talus_terrain_contains(terrain, poles[1].x, poles[1].y);
    if (south || north || (period > 0 && width >= period * (1 - 1e-9)))
        box = (talus_degree_bounds){-180, south ? -90 : box.south, 180, north ? 90 : box.north};
    *bounds = box;
    return true;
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
    if (!talus_terrain_has_degrees(terrain))
        return false;
    talus_vec2 point = world_to_map(terrain, (talus_vec2){x, y});
    if (terrain->georeference.needs_gdal) {
        const talus_vec3 normal =
            interpolate_normal(terrain, talus_world_to_grid(terrain, (talus_vec3){x, y, 0}));
        point = (talus_vec2){talus_degrees(atan2(normal.y, normal.x)),
                             talus_degrees(atan2(normal.z, hypot(normal.x, normal.y)))};
    } else {
        convert(&terrain->georeference, TALUS_MAP_TO_DEGREES, &point, 1, NULL);
    }
    const talus_lat_lon degrees = normalised(point);
    if (isnan(degrees.latitude))
        return false;
    if (latitude)
        *latitude = degrees.latitude;
    if (longitude)
        *longitude = degrees.longitude;
    return true;
}
