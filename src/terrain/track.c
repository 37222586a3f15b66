/* Laying lines and points from a file on a terrain. */
#include "terrain/track.h"

#include "math/scalar.h"
#include "talus/georeference.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* A segment is straight in degrees, and so curved on a projected map. It is divided into steps that
 * stray from that curve by about a metre. */
static const double LONGEST_STEP_DEGREES = 0.05;

/* The points of all parts, with long segments divided. */
typedef struct divided {
    talus_lat_lon *degrees;
    talus_vec2 *world;
    size_t *ends; /* of each part */
} divided;

/* It goes the short way round. */
static talus_vec2 degrees_between(talus_vec2 from, talus_vec2 to)
{
    return (talus_vec2){remainder(to.x - from.x, 360), to.y - from.y};
}

/* Returns how many points that makes. With `degrees` NULL it only counts them. */
static size_t divide_part(const talus_vec2 *points, size_t count, talus_lat_lon *degrees)
{
    size_t made = 0;
    for (size_t i = 0; i < count; i++) {
        const talus_vec2 span = degrees_between(points[i], points[i + (i + 1 < count)]);
        const int steps = 1 + (int)(talus_max(fabs(span.x), fabs(span.y)) / LONGEST_STEP_DEGREES);
        for (int k = 0; degrees && k < steps; k++)
            degrees[made + (size_t)k] =
                (talus_lat_lon){points[i].y + span.y * k / steps, points[i].x + span.x * k / steps};
        made += (size_t)steps;
    }
    return made;
}

static bool project(const talus_features *features, const talus_terrain *terrain, divided *out,
                    talus_error *error)
{
    const talus_feature_part *const parts = features->parts;
    size_t count = 0;
    for (size_t i = 0; i < features->part_count; i++)
        count += divide_part(features->points + parts[i].first, parts[i].count, NULL);
    if (count > TALUS_MAX_TRACK_POINTS)
        return talus_fail(error, TALUS_ERROR_LIMIT,
                          "needs more than %d points, with one at least every %g degrees",
                          TALUS_MAX_TRACK_POINTS, LONGEST_STEP_DEGREES);
    out->degrees = talus_allocate(count, sizeof *out->degrees, error);
    out->world = talus_allocate(count, sizeof *out->world, error);
    out->ends = talus_allocate(features->part_count, sizeof *out->ends, error);
    if (!out->degrees || !out->world || !out->ends)
        return false;
    for (size_t i = 0, end = 0; i < features->part_count; i++) {
        end += divide_part(features->points + parts[i].first, parts[i].count, out->degrees + end);
        out->ends[i] = end;
    }
    return talus_terrain_from_degrees(terrain, out->degrees, count, out->world, error);
}

/* Liang and Barsky's clipping, along one axis: narrows `inside` to |from + t * span| <= half. */
static void clip_axis(double from, double span, double half, double inside[2])
{
    if (span == 0) {
        inside[1] = fabs(from) <= half ? inside[1] : 0;
        return;
    }
    const double a = (-half - from) / span, b = (half - from) / span;
    inside[0] = talus_max(inside[0], talus_min(a, b));
    inside[1] = talus_min(inside[1], talus_max(a, b));
}

static bool add_point(talus_track *track, talus_vec2 from, talus_vec2 span, double fraction,
                      talus_error *error)
{
    if (!talus_reserve(&track->points, &track->point_capacity, track->point_count + 1,
                       sizeof *track->points, error))
        return false;
    track->points[track->point_count++] =
        (talus_vec2){from.x + span.x * fraction, from.y + span.y * fraction};
    track->lines[track->line_count - 1].count++;
    return true;
}

static bool begin_line(talus_track *track, const char *name, talus_error *error)
{
    if (!talus_reserve(&track->lines, &track->line_capacity, track->line_count + 1,
                       sizeof *track->lines, error))
        return false;
    track->lines[track->line_count++] = (talus_track_line){.name = name};
    return true;
}

/* Opposite the terrain's centre, the map of the globe is cut open. A step across that cut would
 * seem to cross the whole map. */
static bool crosses_cut(const talus_terrain *terrain, const talus_lat_lon ends[2])
{
    double centre = 0;
    talus_terrain_latitude_longitude(terrain, 0, 0, NULL, &centre);
    return fabs(remainder(ends[0].longitude - centre, 360) -
                remainder(ends[1].longitude - centre, 360)) > 180;
}

static bool add_line(talus_track *track, const talus_terrain *terrain, const char *name,
                     const talus_vec2 *points, const talus_lat_lon *degrees, size_t count,
                     talus_error *error)
{
    const talus_vec3 extent = talus_terrain_extent(terrain);
    bool continues = false;
    for (size_t i = 0; i + 1 < count; i++) {
        const talus_vec2 from = points[i];
        const talus_vec2 span = {points[i + 1].x - from.x, points[i + 1].y - from.y};
        if (span.x == 0 && span.y == 0)
            continue;
        const bool jumps = fabs(span.x) > extent.x / 2 && crosses_cut(terrain, degrees + i);
        double inside[2] = {0, isfinite(span.x + span.y) && !jumps ? 1 : 0};
        clip_axis(from.x, span.x, extent.x / 2, inside);
        clip_axis(from.y, span.y, extent.y / 2, inside);
        const bool shows = inside[0] < inside[1];
        track->clipped |= !shows || inside[0] > 0 || inside[1] < 1;
        if (shows && !continues &&
            !(begin_line(track, name, error) && add_point(track, from, span, inside[0], error)))
            return false;
        if (shows && !add_point(track, from, span, inside[1], error))
            return false;
        track->length += shows ? hypot(span.x, span.y) * (inside[1] - inside[0]) : 0;
        continues = shows && inside[1] == 1;
    }
    return true;
}

static bool add_mark(talus_track *track, const talus_terrain *terrain, talus_track_mark mark,
                     talus_error *error)
{
    if (!talus_terrain_contains(terrain, mark.position.x, mark.position.y)) {
        track->clipped = true;
        return true;
    }
    if (!talus_reserve(&track->marks, &track->mark_capacity, track->mark_count + 1,
                       sizeof *track->marks, error))
        return false;
    track->marks[track->mark_count++] = mark;
    return true;
}

static bool is_one_place(const talus_vec2 *points, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (points[i].x != points[0].x || points[i].y != points[0].y)
            return false;
    return true;
}

static bool add_parts(talus_track *track, const talus_features *features, const divided *points,
                      const talus_terrain *terrain, talus_error *error)
{
    for (size_t i = 0, first = 0; i < features->part_count; first = points->ends[i++]) {
        const char *const name = track->names + features->parts[i].name;
        const talus_vec2 *const world = points->world + first;
        const size_t count = points->ends[i] - first;
        if (!(is_one_place(world, count)
                  ? add_mark(track, terrain, (talus_track_mark){name, *world}, error)
                  : add_line(track, terrain, name, world, points->degrees + first, count, error)))
            return false;
    }
    /* Only now have the points stopped moving in memory. */
    for (size_t i = 0, first = 0; i < track->line_count; first += track->lines[i++].count)
        track->lines[i].points = track->points + first;
    return true;
}

/* Longitudes are taken from the first point's, so that the box may cross the date line. */
static talus_degree_bounds bounds_of(const talus_features *features)
{
    const talus_vec2 first = features->points[0];
    talus_degree_bounds box = {0, first.y, 0, first.y};
    for (size_t i = 1; i < features->point_count; i++) {
        const double east = degrees_between(first, features->points[i]).x;
        const double north = features->points[i].y;
        box = (talus_degree_bounds){talus_min(box.west, east), talus_min(box.south, north),
                                    talus_max(box.east, east), talus_max(box.north, north)};
    }
    box.west = remainder(first.x + box.west, 360);
    box.east = remainder(first.x + box.east, 360);
    return box;
}

static bool check_overlap(const talus_track *track, const talus_features *features,
                          const talus_terrain *terrain, talus_error *error)
{
    if (track->line_count + track->mark_count > 0)
        return true;
    const talus_degree_bounds file = bounds_of(features);
    talus_degree_bounds ground;
    return talus_terrain_degree_bounds(terrain, &ground, error) &&
           talus_fail(error, TALUS_ERROR_ARGUMENT,
                      "is off the terrain: it lies at latitude %.4f to %.4f, longitude %.4f to "
                      "%.4f, and the terrain at latitude %.4f to %.4f, longitude %.4f to %.4f",
                      file.south, file.north, file.west, file.east, ground.south, ground.north,
                      ground.west, ground.east);
}

talus_track *talus_track_from_features(const talus_features *features, const talus_terrain *terrain,
                                       talus_error *error)
{
    talus_track *const track = talus_allocate(1, sizeof *track, error);
    if (!track)
        return NULL;
    track->unplaced = features->unplaced;
    track->names = talus_allocate(features->names_size, 1, error);
    if (track->names)
        memcpy(track->names, features->names, features->names_size);
    divided points = {0};
    const bool made = track->names && project(features, terrain, &points, error) &&
                      add_parts(track, features, &points, terrain, error) &&
                      check_overlap(track, features, terrain, error);
    free(points.degrees);
    free(points.world);
    free(points.ends);
    if (made)
        return track;
    talus_track_destroy(track);
    return NULL;
}

void talus_track_destroy(talus_track *track)
{
    if (!track)
        return;
    free(track->points);
    free(track->lines);
    free(track->marks);
    free(track->names);
    free(track);
}

talus_track_info talus_track_describe(const talus_track *track)
{
    if (!track)
        return (talus_track_info){0};
    return (talus_track_info){track->lines,      track->marks,       track->line_count,
                              track->mark_count, track->point_count, track->length,
                              track->unplaced,   track->clipped};
}
