/* The key frames of a flight along a track. The track is resampled at even steps, and its position,
 * height and direction are each put through a Gaussian filter as wide as suits the view. */
#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/film/clearance.h"
#include "terrain/fine_ground.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 2048, MIN_KEYS = 64, MAX_KEYS = 1000 };

static const double VIEW_SECONDS = 2.5; /* of flight, from the eye to the ground that it looks at */
static const double VIEW_CELLS = 40;    /* any nearer, and the ground is a blur */
static const double VIEW_SLOPE = 0.5;   /* of the line of sight */
static const double RAMP =
    0.1; /* the share of the time spent in speeding up, and in slowing down */

typedef struct flight {
    double x[SAMPLES], y[SAMPLES], z[SAMPLES];
    double heading[SAMPLES]; /* with no jump at north */
    double scratch[SAMPLES];
    talus_vec2 points[SAMPLES];
    talus_key_frame keys[MAX_KEYS];
    talus_vec3 targets[MAX_KEYS];
} flight;

static double apart(talus_vec2 a, talus_vec2 b)
{
    return hypot(b.x - a.x, b.y - a.y);
}

/* The lines' points, less any within a hundredth of the track's reach of the one kept before it. A
 * receiver that lies still wanders about, and that must not count as distance. */
static talus_vec2 *thin_out(const talus_track_line *lines, size_t count, size_t *kept,
                            talus_error *error)
{
    size_t total = 0;
    double reach = 0;
    for (size_t i = 0; i < count; total += lines[i++].count) {
        if (!lines[i].points || lines[i].count < 2) {
            talus_error_set(error, TALUS_ERROR_ARGUMENT, "a line needs two points or more");
            return NULL;
        }
        for (size_t k = 0; k < lines[i].count; k++)
            reach = talus_max(apart(lines->points[0], lines[i].points[k]), reach);
    }
    if (!(reach > 0 && isfinite(reach))) {
        talus_error_set(error, TALUS_ERROR_ARGUMENT, "the track has no length");
        return NULL;
    }
    talus_vec2 *const points = talus_allocate(total + 1, sizeof *points, error);
    if (!points)
        return NULL;
    points[0] = lines->points[0];
    *kept = 1;
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < lines[i].count; k++)
            if (apart(points[*kept - 1], lines[i].points[k]) > reach / 100)
                points[(*kept)++] = lines[i].points[k];
    return points;
}

/* Fills in x and y at even steps along the points, and returns their length. */
static double resample(flight *f, const talus_vec2 *points, size_t count)
{
    double length = 0, passed = 0;
    for (size_t i = 1; i < count; i++)
        length += apart(points[i - 1], points[i]);
    const talus_vec2 *at = points;
    for (int i = 0; i < SAMPLES; i++) {
        const double wanted = length * i / (SAMPLES - 1);
        for (; at + 2 < points + count && passed + apart(at[0], at[1]) < wanted; at++)
            passed += apart(at[0], at[1]);
        const double along = talus_clamp((wanted - passed) / apart(at[0], at[1]), 0, 1);
        f->x[i] = at[0].x + (at[1].x - at[0].x) * along;
        f->y[i] = at[0].y + (at[1].y - at[0].y) * along;
    }
    return length;
}

/* Past its ends a series is mirrored. With `keep_ends` it is mirrored through the end point, which
 * then stays where it is. */
static void smooth(flight *f, double *values, double sigma, bool keep_ends)
{
    const int last = SAMPLES - 1, radius = (int)talus_clamp(4 * sigma, 1, last);
    memcpy(f->scratch, values, sizeof f->scratch);
    memset(values, 0, sizeof f->scratch);
    double total = 0;
    for (int offset = -radius; offset <= radius; offset++) {
        const double weight = exp(-0.5 * offset * offset / (sigma * sigma));
        total += weight;
        for (int i = 0; i <= last; i++) {
            const int end = talus_clampi(i + offset, 0, last);
            const double mirrored = f->scratch[2 * end - i - offset];
            values[i] += weight * (keep_ends ? 2 * f->scratch[end] - mirrored : mirrored);
        }
    }
    for (int i = 0; i <= last; i++)
        values[i] /= total;
}

/* Each is that of a chord from a little behind to `view` samples ahead. At the end the chord is
 * still `view` long, as a short one would swing with the noise in the last point. */
static void find_headings(flight *f, double view)
{
    for (int i = 0; i < SAMPLES; i++) {
        const int to = talus_mini(i + 1 + (int)view, SAMPLES - 1);
        const int from = talus_maxi(talus_mini(i - 1 - (int)(view / 4), to - (int)view), 0);
        const double heading = talus_degrees(atan2(f->x[to] - f->x[from], f->y[to] - f->y[from]));
        const double before = i > 0 ? f->heading[i - 1] : heading;
        f->heading[i] = before + remainder(heading - before, 360);
    }
    smooth(f, f->heading, view / 2.5, false);
}

/* The share of the way that is covered in a share of the time. */
static double ease(double time)
{
    if (time > 0.5)
        return 1 - ease(1 - time);
    const double t = talus_min(time / RAMP, 1);
    return (RAMP * t * t * t * (1 - t / 2) + talus_max(time - RAMP, 0)) / (1 - RAMP);
}

static double value_at(const double *values, double share)
{
    const double at = share * (SAMPLES - 1);
    const int below = talus_clampi((int)at, 0, SAMPLES - 2);
    return values[below] + (values[below + 1] - values[below]) * (at - below);
}

static void place_keys(flight *f, int count, double seconds, double distance)
{
    for (int i = 0; i < count; i++) {
        const double share = ease(i / (count - 1.0)), heading = value_at(f->heading, share);
        const talus_vec3 at = {value_at(f->x, share), value_at(f->y, share), value_at(f->z, share)};
        const talus_vec3 ahead = {sin(talus_radians(heading)), cos(talus_radians(heading)), 0};
        talus_vec3 eye = talus_vec3_along(at, ahead, -0.6 * distance);
        eye.z += VIEW_SLOPE * distance;
        f->keys[i] =
            (talus_key_frame){seconds / (count - 1), eye, 180 + remainder(heading - 180, 360),
                              -talus_degrees(atan(VIEW_SLOPE))};
        f->targets[i] = talus_vec3_along(at, ahead, 0.4 * distance);
    }
}

static talus_camera_path *fly(flight *f, double length, double seconds,
                              const talus_camera_path_desc *ground, talus_error *error)
{
    const talus_terrain *const terrain = ground->terrain;
    const double cell = talus_max(talus_finest_cell(terrain).x, talus_finest_cell(terrain).y);
    const double wanted = talus_max(VIEW_SECONDS * length / seconds, VIEW_CELLS * cell);
    const double distance = talus_max(talus_clamp(wanted, length / 100, length / 4), 4 * cell);
    const double view = SAMPLES * talus_min(distance / length, 0.25); /* in samples */
    smooth(f, f->x, view / 5, true);
    smooth(f, f->y, view / 5, true);
    /* Smoothing shortens the bends, and the flight would slow down in them. */
    for (int i = 0; i < SAMPLES; i++)
        f->points[i] = (talus_vec2){f->x[i], f->y[i]};
    resample(f, f->points, SAMPLES);
    smooth(f, f->x, view / 10, true);
    smooth(f, f->y, view / 10, true);
    for (int i = 0; i < SAMPLES; i++)
        f->z[i] = talus_max(talus_terrain_height(terrain, f->x[i], f->y[i]),
                            talus_path_ground_at(ground, (talus_vec3){f->x[i], f->y[i], 0}));
    smooth(f, f->z, view / 2.5, false);
    find_headings(f, view);
    const int count = (int)talus_clamp(10 * length / distance, MIN_KEYS, MAX_KEYS);
    place_keys(f, count, seconds, distance);
    const talus_lift_rule rule = {talus_max(2 * ground->clearance, 0.15 * distance), view / SAMPLES,
                                  0};
    return talus_lift_keys(f->keys, f->targets, (size_t)count, ground, rule, error)
               ? talus_camera_path_create(ground, f->keys, (size_t)count, error)
               : NULL;
}

talus_camera_path *talus_camera_path_track(const talus_camera_path_desc *desc,
                                           const talus_track_line *lines, size_t count,
                                           double seconds, talus_error *error)
{
    talus_camera_path_desc ground;
    if (!talus_path_ground_resolve(&ground, desc, error) || !talus_given(ground.terrain, error) ||
        !talus_given(lines, error))
        return NULL;
    size_t kept = 0;
    talus_vec2 *const points = thin_out(lines, count, &kept, error);
    flight *const f = points ? talus_allocate(1, sizeof *f, error) : NULL;
    talus_camera_path *const path =
        f ? fly(f, resample(f, points, kept), seconds, &ground, error) : NULL;
    free(f);
    free(points);
    return path;
}
