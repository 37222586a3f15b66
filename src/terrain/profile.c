/* The ground along a line. The line is first laid over the world as a path of straight segments,
 * and each is then cut at the edges of the finest mesh, so that no ridge falls between two points.
 */
#include "terrain/profile.h"

#include "talus/voids.h"
#include "terrain/geodesic.h"
#include "terrain/terrain.h"
#include "util/description.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

/* They stray from a geodesic of 100 km by millimetres. */
enum { MAX_SEGMENTS = 256 };

static const double DEFAULT_EYE_HEIGHT = 2;

typedef struct path {
    int segments;
    talus_vec2 at[MAX_SEGMENTS + 1];
    double distance[MAX_SEGMENTS + 1];
    double bearing;
    double radius; /* of the body's curve under it; 0 for flat ground */
} path;

static bool lay_path(const talus_terrain *terrain, talus_vec2 from, talus_vec2 to, path *line,
                     talus_error *error)
{
    *line = (path){.segments = 1,
                   .at = {from, to},
                   .distance = {0, hypot(to.x - from.x, to.y - from.y)},
                   .bearing = talus_compass_degrees(to.x - from.x, to.y - from.y)};
    if (!talus_terrain_has_degrees(terrain) || line->distance[1] == 0)
        return true;
    talus_lat_lon degrees[MAX_SEGMENTS + 1];
    if (!talus_terrain_to_degrees(terrain, line->at, 2, degrees, error))
        return false;
    if (isnan(degrees[0].latitude + degrees[1].latitude))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "an end is outside the terrain's coordinate system");
    const talus_geodesic geodesic =
        talus_geodesic_between(talus_ellipsoid_of(&terrain->georeference), degrees[0], degrees[1]);
    for (int i = 0; i <= MAX_SEGMENTS; i++)
        degrees[i] = talus_geodesic_point(&geodesic, (double)i / MAX_SEGMENTS, &line->distance[i]);
    if (!talus_terrain_from_degrees(terrain, degrees, MAX_SEGMENTS + 1, line->at, error))
        return false;
    line->segments = MAX_SEGMENTS;
    line->at[0] = from;
    line->at[MAX_SEGMENTS] = to;
    line->distance[0] = 0;
    line->distance[MAX_SEGMENTS] = geodesic.length;
    line->bearing = geodesic.bearing;
    line->radius = talus_geodesic_radius(&geodesic);
    return true;
}

/* The first fraction after `fraction` at which a value that goes from `from` to `to` is whole. */
static double next_whole(double from, double to, double fraction)
{
    const double SLACK = 1e-6; /* edges that meet at a sample give one point */
    const double value = from + (to - from) * fraction;
    const double whole = to > from ? floor(value + SLACK) + 1 : ceil(value - SLACK) - 1;
    return fabs(whole - from) < fabs(to - from) - SLACK ? (whole - from) / (to - from) : 1;
}

/* The mesh's edges are the columns, the rows, and the diagonals through every other sample. */
static double next_edge(talus_vec3 a, talus_vec3 b, double fraction)
{
    return talus_min(talus_min(next_whole(a.x, b.x, fraction), next_whole(a.y, b.y, fraction)),
                     talus_min(next_whole((a.x + a.y) / 2, (b.x + b.y) / 2, fraction),
                               next_whole((a.x - a.y) / 2, (b.x - b.y) / 2, fraction)));
}

typedef struct builder {
    const talus_terrain *terrain;
    talus_ground_finder finder;
    talus_profile *profile;
    size_t capacity;
} builder;

/* The terrain that has the ground at a point, which is moved into that terrain's world. */
static const talus_terrain *ground_at(const builder *b, talus_vec2 *at, talus_error *error)
{
    return b->finder.find ? b->finder.find(b->finder.user, at, error) : b->terrain;
}

static bool add_point(builder *b, talus_vec2 at, double distance, talus_error *error)
{
    talus_profile *const profile = b->profile;
    talus_vec2 local = at;
    const talus_terrain *const ground = ground_at(b, &local, error);
    if (!ground || !talus_reserve(&profile->points, &b->capacity, profile->count + 1,
                                  sizeof *profile->points, error))
        return false;
    profile->points[profile->count++] =
        (talus_profile_point){.distance = distance,
                              .at = at,
                              .degrees = {NAN, NAN},
                              .height = talus_terrain_elevation(ground, local.x, local.y),
                              .invented = !talus_terrain_contains(b->terrain, at.x, at.y) ||
                                          talus_terrain_is_invented(ground, local.x, local.y)};
    return true;
}

/* Adds the segment's points, except its end. */
static bool add_segment(builder *b, const path *line, int segment, talus_error *error)
{
    const talus_terrain *const terrain = b->terrain;
    const talus_vec2 from = line->at[segment], to = line->at[segment + 1];
    const double start = line->distance[segment], length = line->distance[segment + 1] - start;
    if (isnan(from.x) || length <= 0)
        return true;
    const talus_vec3 first = talus_world_to_grid(terrain, (talus_vec3){from.x, from.y, 0});
    const talus_vec3 last = talus_world_to_grid(terrain, (talus_vec3){to.x, to.y, 0});
    /* A geodesic may leave a map on one side, and come back on another. */
    const double cells = hypot(last.x - first.x, last.y - first.y);
    if (line->segments > 1 && !(cells < talus_maxi(terrain->width, terrain->height) / 4.0))
        return add_point(b, from, start, error);
    double fraction = 0;
    while (fraction < 1) {
        const talus_vec2 at = {from.x + (to.x - from.x) * fraction,
                               from.y + (to.y - from.y) * fraction};
        if (!add_point(b, at, start + length * fraction, error))
            return false;
        fraction = next_edge(first, last, fraction);
    }
    return true;
}

static bool add_degrees(const talus_terrain *terrain, talus_profile *profile, talus_error *error)
{
    enum { BATCH = 4096 };
    talus_vec2 world[BATCH];
    talus_lat_lon degrees[BATCH];
    for (size_t first = 0; first < profile->count; first += BATCH) {
        const size_t count = profile->count - first < BATCH ? profile->count - first : BATCH;
        for (size_t i = 0; i < count; i++)
            world[i] = profile->points[first + i].at;
        if (!talus_terrain_to_degrees(terrain, world, count, degrees, error))
            return false;
        for (size_t i = 0; i < count; i++)
            profile->points[first + i].degrees = degrees[i];
    }
    return true;
}

/* The height at `distance` of the straight line between two eyes. Over a circle it has the polar
 * equation sin(whole) / r = sin(whole - angle) / r0 + sin(angle) / r1. */
static double sight_height(const path *line, const double eyes[2], double distance)
{
    const double length = line->distance[line->segments];
    const double fraction = length > 0 ? distance / length : 0;
    if (line->radius == 0 || length == 0)
        return eyes[0] + (eyes[1] - eyes[0]) * fraction;
    const double whole = talus_min(length / line->radius, 3.14), angle = whole * fraction;
    const double sum =
        sin(whole - angle) / (line->radius + eyes[0]) + sin(angle) / (line->radius + eyes[1]);
    return sin(whole) / sum - line->radius;
}

static bool sum_up(const builder *b, const path *line, double eye_height, talus_error *error)
{
    talus_profile *const profile = b->profile;
    talus_profile_point *const points = profile->points;
    const double eyes[2] = {points[0].height + eye_height,
                            points[profile->count - 1].height + eye_height};
    profile->distance = line->distance[line->segments];
    profile->bearing = line->bearing;
    profile->rise = points[profile->count - 1].height - points[0].height;
    profile->visible = true;
    for (size_t i = 0; i < profile->count; i++) {
        talus_profile_point *const point = &points[i];
        const talus_profile_point *const before = i > 0 ? point - 1 : point;
        const double rise = point->height - before->height;
        profile->ground_distance += hypot(point->distance - before->distance, rise);
        profile->ascent += talus_max(rise, 0);
        profile->descent += talus_max(-rise, 0);
        profile->invented |= point->invented;
        point->sight_height = sight_height(line, eyes, point->distance);
        if (!profile->visible || !(point->height > point->sight_height))
            continue;
        talus_vec2 local = point->at;
        const talus_terrain *const ground = ground_at(b, &local, error);
        if (!ground)
            return false;
        profile->visible = talus_terrain_is_hole(ground, TALUS_HOLES_CUT, local.x, local.y);
    }
    return true;
}

static bool check_desc(const talus_terrain *terrain, const talus_profile_desc *desc,
                       talus_error *error)
{
    if (!(desc->eye_height >= 0 && desc->eye_height <= TALUS_MAX_HEIGHT))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the eye's height must be from 0 to %g",
                          TALUS_MAX_HEIGHT);
    return (talus_terrain_contains(terrain, desc->from.x, desc->from.y) &&
            talus_terrain_contains(terrain, desc->to.x, desc->to.y)) ||
           talus_fail(error, TALUS_ERROR_ARGUMENT, "an end of the line is outside the terrain");
}

bool talus_profile_measure(const talus_terrain *terrain, const talus_profile_desc *desc,
                           talus_profile *profile, talus_error *error)
{
    return talus_profile_measure_on(terrain, (talus_ground_finder){0}, desc, profile, error);
}

bool talus_profile_measure_on(const talus_terrain *terrain, talus_ground_finder finder,
                              const talus_profile_desc *desc, talus_profile *profile,
                              talus_error *error)
{
    if (!talus_given(profile, error))
        return false;
    *profile = (talus_profile){0};
    path line;
    talus_profile_desc own;
    if (!talus_given(terrain, error) || !talus_given(desc, error) ||
        !talus_description_copy(&own, sizeof own, desc, error) ||
        !check_desc(terrain, &own, error) || !lay_path(terrain, own.from, own.to, &line, error))
        return false;
    builder b = {terrain, finder, profile, 0};
    bool built = true;
    for (int segment = 0; built && segment < line.segments; segment++)
        built = add_segment(&b, &line, segment, error);
    if (!built || !add_point(&b, own.to, line.distance[line.segments], error) ||
        (talus_terrain_has_degrees(terrain) && !add_degrees(terrain, profile, error)) ||
        !sum_up(&b, &line, own.eye_height > 0 ? own.eye_height : DEFAULT_EYE_HEIGHT, error)) {
        talus_profile_release(profile);
        return false;
    }
    return true;
}

void talus_profile_release(talus_profile *profile)
{
    if (!profile)
        return;
    free(profile->points);
    *profile = (talus_profile){0};
}
