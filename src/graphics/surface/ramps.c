/* A ramp is a Bezier curve in Oklab, divided into steps of equal length. Its lightness goes one way
 * only, so that it also reads in grey, and without colour vision. */
#include "graphics/surface/ramps.h"

#include "graphics/surface/rgb.h"
#include "math/oklab.h"
#include "math/round_step.h"
#include "math/vector.h"
#include "talus/voids.h"
#include "terrain/terrain.h"
#include "terrain/vertex_attributes.h"
#include "util/memory.h"

#include <string.h>

enum { CONTROL_POINTS = 5 };

typedef struct control_point {
    double lightness, chroma, hue;
} control_point;

static const control_point LAND[CONTROL_POINTS] = {
    {0.53, 0.07, 168}, {0.64, 0.12, 135}, {0.77, 0.14, 92}, {0.79, 0.11, 48}, {0.95, 0.015, 70}};
static const control_point SEA[CONTROL_POINTS] = {
    {0.36, 0.10, 278}, {0.48, 0.15, 262}, {0.61, 0.14, 245}, {0.74, 0.11, 225}, {0.87, 0.055, 210}};
static const control_point SLOPE[CONTROL_POINTS] = {
    {0.93, 0.05, 110}, {0.83, 0.19, 85}, {0.66, 0.22, 38}, {0.50, 0.21, 350}, {0.36, 0.12, 300}};

/* The grey is dark enough that a slope which faces a low sun is still short of white. */
enum { SHADE_GREY = 0xafafaf, LEVEL_WATER = 0x9dbfd8 };

/* By de Casteljau's algorithm. */
static talus_vec3 curve_at(const talus_vec3 controls[CONTROL_POINTS], double t)
{
    talus_vec3 points[CONTROL_POINTS];
    memcpy(points, controls, sizeof points);
    for (int count = CONTROL_POINTS - 1; count > 0; count--)
        for (int k = 0; k < count; k++)
            points[k] = talus_vec3_mix(points[k], points[k + 1], t);
    return points[0];
}

static void fill_ramp(talus_rgba ramp[TALUS_RAMP_STEPS], const control_point polar[CONTROL_POINTS])
{
    enum { CHORDS = 128 };
    talus_vec3 controls[CONTROL_POINTS], points[CHORDS + 1];
    for (int k = 0; k < CONTROL_POINTS; k++)
        controls[k] = talus_oklab_from_polar(polar[k].lightness, polar[k].chroma, polar[k].hue);
    double lengths[CHORDS + 1] = {0}; /* from the start */
    for (int k = 0; k <= CHORDS; k++)
        points[k] = curve_at(controls, (double)k / CHORDS);
    for (int k = 0; k < CHORDS; k++)
        lengths[k + 1] = lengths[k] + talus_vec3_length(talus_vec3_sub(points[k + 1], points[k]));
    for (int step = 0, k = 0; step < TALUS_RAMP_STEPS; step++) {
        const double length = lengths[CHORDS] * step / (TALUS_RAMP_STEPS - 1);
        while (k < CHORDS - 1 && lengths[k + 1] < length)
            k++;
        ramp[step] = talus_oklab_to_rgba(talus_vec3_mix(
            points[k], points[k + 1], (length - lengths[k]) / (lengths[k + 1] - lengths[k])));
    }
}

static double slope_at(const talus_terrain *terrain, const talus_jacobian *jacobian, float gain,
                       int column, int row)
{
    const talus_vec2 fall = talus_true_gradient(jacobian, talus_vertex_fall(terrain, column, row));
    return talus_degrees(atan(gain * sqrt(fall.x * fall.x + fall.y * fall.y)));
}

/* The least round slope that no more than 1 in 200 of a sparse grid of samples passes. */
static double steep_slope(const talus_terrain *terrain, float gain)
{
    enum { SIDE = 64 };
    static const double LIMITS[] = {1, 2, 5, 10, 15, 20, 30, 40, 50, 60, 75, 90};
    const talus_height_view view = talus_terrain_heights(terrain);
    const talus_jacobian jacobian = talus_jacobian_estimate(terrain, 0, 0);
    int count = 0, steeper[TALUS_COUNT(LIMITS)] = {0};
    for (int k = 0; k < SIDE * SIDE; k++) {
        const int column = terrain->width * (2 * (k % SIDE) + 1) / (2 * SIDE);
        const int row = terrain->height * (2 * (k / SIDE) + 1) / (2 * SIDE);
        if (talus_height_is_void(&view, column, row))
            continue;
        count++;
        const double slope = slope_at(terrain, &jacobian, gain, column, row);
        for (size_t i = 0; i < TALUS_COUNT(LIMITS); i++)
            steeper[i] += slope > LIMITS[i];
    }
    size_t i = 0;
    while (i + 1 < TALUS_COUNT(LIMITS) && steeper[i] > count / 200)
        i++;
    return LIMITS[i];
}

/* Rounded outwards, so that an edit seldom changes it. */
static void fit_heights(talus_colour_scale *scale, const talus_terrain *terrain)
{
    const double span = (double)terrain->max - terrain->min;
    const double unit = talus_round_step(span > 0 ? span / 60 : 1);
    scale->low = floor(terrain->min / unit) * unit;
    scale->high = talus_max(ceil(terrain->max / unit) * unit, scale->low + unit);
    if (scale->sea_level == terrain->min) /* a sea with no floor */
        scale->low = scale->sea_level;
}

/* The height up to which the colouring shows a sea, or -INFINITY. */
static double sea_level(talus_colouring colouring, const talus_terrain *terrain,
                        const talus_climate *climate)
{
    const bool flooded_voids = terrain->void_mode == TALUS_VOIDS_SEA && terrain->void_count > 0;
    const bool found =
        flooded_voids || (colouring == TALUS_COLOUR_HEIGHT && climate->sea_depth >= 0);
    const double level =
        terrain->sea.mode == TALUS_SEA_AUTO && found ? 0 : talus_water_level(terrain);
    return level >= terrain->min ? level : -INFINITY;
}

static talus_colour_scale choose_scale(talus_colouring colouring, const talus_terrain *terrain,
                                       const talus_climate *climate)
{
    talus_colour_scale scale = {colouring, .sea_level = -INFINITY};
    if (colouring == TALUS_COLOUR_NATURAL)
        return scale;
    scale.sea_level = sea_level(colouring, terrain, climate);
    if (colouring == TALUS_COLOUR_HEIGHT)
        fit_heights(&scale, terrain);
    if (colouring == TALUS_COLOUR_SLOPE)
        scale.high = steep_slope(terrain, climate->slope_gain);
    if (colouring == TALUS_COLOUR_HEIGHT ? scale.sea_level == scale.low
                                         : scale.sea_level > -INFINITY)
        scale.water = talus_opaque(talus_hex(LEVEL_WATER));
    if (terrain->void_mode == TALUS_VOIDS_FILL && terrain->void_count > 0)
        scale.no_data = talus_opaque(talus_hex(TALUS_NEUTRAL_GROUND));
    return scale;
}

bool talus_ramps_fit(talus_ramps *ramps, talus_colouring colouring, const talus_terrain *terrain,
                     const talus_climate *climate)
{
    const talus_colour_scale old = ramps->scale, scale = choose_scale(colouring, terrain, climate);
    ramps->scale = scale;
    ramps->slope_gain = climate->slope_gain;
    if (colouring == old.colouring)
        return scale.low != old.low || scale.high != old.high || scale.sea_level != old.sea_level;
    fill_ramp(ramps->land, colouring == TALUS_COLOUR_SLOPE ? SLOPE : LAND);
    fill_ramp(ramps->sea, SEA);
    return true;
}

static talus_rgba look_up(const talus_rgba ramp[TALUS_RAMP_STEPS], double value, double low,
                          double high)
{
    return ramp[(int)(talus_clamp((value - low) / (high - low), 0, 1) * (TALUS_RAMP_STEPS - 1) +
                      0.5)];
}

talus_rgba talus_ramps_colour(const talus_ramps *ramps, double value)
{
    const talus_colour_scale *const scale = &ramps->scale;
    if (scale->colouring == TALUS_COLOUR_NATURAL)
        return (talus_rgba){0};
    if (scale->colouring == TALUS_COLOUR_SHADE)
        return talus_opaque(talus_hex(SHADE_GREY));
    if (scale->colouring == TALUS_COLOUR_SLOPE)
        return look_up(ramps->land, value, scale->low, scale->high);
    if (value > scale->sea_level)
        return look_up(ramps->land, value, talus_max(scale->low, scale->sea_level), scale->high);
    return scale->water.a
               ? scale->water
               : look_up(ramps->sea, value, scale->low, talus_min(scale->sea_level, scale->high));
}

void talus_ramps_row(talus_rgba *colours, const talus_ramps *ramps, const talus_terrain *terrain,
                     const talus_jacobian *jacobian, talus_region samples, int step)
{
    const talus_colour_scale *const scale = &ramps->scale;
    const talus_height_view view = talus_terrain_heights(terrain);
    const bool has_level = terrain->sea.mode == TALUS_SEA_LEVEL;
    for (int x = 0; x < samples.width; x++) {
        const int column = talus_mini(samples.column + x * step, terrain->width - 1);
        const float height = talus_height_at(&view, column, samples.row);
        /* With no level set, the voids alone are level water. */
        if (scale->water.a && height <= scale->sea_level &&
            (has_level || talus_height_is_void(&view, column, samples.row)))
            colours[x] = scale->water;
        else
            colours[x] = talus_ramps_colour(
                ramps, scale->colouring == TALUS_COLOUR_SLOPE
                           ? slope_at(terrain, jacobian, ramps->slope_gain, column, samples.row)
                           : height);
    }
}
