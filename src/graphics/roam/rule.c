#include "talus/graphics/roam/rule.h"

#include "talus/math/vector.h"

#include <float.h>

static const float LEAST_PRIORITY = 1e-30F; /* so that a wanted split always outranks none */

static float round_down(double value)
{
    const float rounded = (float)value;
    return rounded > value ? nextafterf(rounded, -INFINITY) : rounded;
}

/* A hypotenuse's length on the map, before clamping. Level `levels` has the cells' diagonals. */
static double hypotenuse(const talus_bintree *tree, int level, bool along_row)
{
    const talus_terrain *const terrain = tree->terrain;
    const double cells = ldexp(1, tree->shape.order - level / 2);
    if (talus_level_is_upright(level))
        return cells * hypot(terrain->cell_x, terrain->cell_y);
    return cells * (along_row ? terrain->cell_x : terrain->cell_y);
}

static void limit_sizes(talus_rule *rule, const talus_limits *limits)
{
    const talus_bintree *const tree = rule->tree;
    const int levels = tree->shape.levels;
    int level = 0;
    while (level < levels && hypotenuse(tree, level + 1, false) >= limits->min_size &&
           hypotenuse(tree, level + 1, true) >= limits->min_size)
        level++;
    rule->split_levels = level;
    /* With long thin cells a child can be longer than its parent, so find the deepest. */
    for (int along_row = 0; along_row < 2 && limits->max_size > 0; along_row++)
        for (level = 0; level <= levels; level++)
            if (hypotenuse(tree, level, along_row) > limits->max_size)
                rule->oversized_levels[along_row] = level + 1;
    /* Upright diamonds count as along a row, and are parents to both kinds. */
    const int deepest = talus_maxi(rule->oversized_levels[0], rule->oversized_levels[1]);
    for (int along_row = 0; along_row < 2; along_row++)
        rule->oversized_levels[along_row] =
            talus_maxi(rule->oversized_levels[along_row], deepest - 1);
}

static talus_rule_plane make_plane(const talus_terrain *terrain, talus_vec3 normal)
{
    const double x = fabs(normal.x) * terrain->cell_x, y = fabs(normal.y) * terrain->cell_y;
    return (talus_rule_plane){(float)normal.x, (float)normal.y, (float)normal.z,
                              (float)talus_max(x, y), (float)talus_min(x, y)};
}

static void place_camera(talus_rule *rule, const talus_camera *camera)
{
    const talus_terrain *const terrain = rule->tree->terrain;
    const talus_shape *const shape = &rule->tree->shape;
    const talus_view view = talus_view_of(camera);
    const talus_vec3 eye = talus_world_to_grid(terrain, view.eye);
    rule->eye_x = (float)eye.x;
    rule->eye_y = (float)eye.y;
    rule->eye_low = round_down(eye.z);
    rule->eye_high = -round_down(-eye.z);

    talus_vec3 normals[TALUS_FRUSTUM_SIDES];
    talus_view_sides(&view, normals);
    for (int side = 0; side < TALUS_FRUSTUM_SIDES; side++)
        rule->sides[side] = make_plane(terrain, normals[side]);
    rule->ahead = make_plane(terrain, view.forward);

    /* A vertical error looks longest in a corner of the picture. */
    const double steepness = fabs(view.forward.z);
    const double stretch = hypot(view.tan_x * steepness, view.up.z + view.tan_y * steepness);
    rule->pixel_scale = (float)(terrain->exaggeration * stretch * view.height / (2 * view.tan_y));
    rule->corner_cosine = (float)(1 / sqrt(1 + view.tan_x * view.tan_x + view.tan_y * view.tan_y));
    rule->nearest = (float)(1e-4 * talus_min(terrain->cell_x, terrain->cell_y));

    /* Each level gets more room than the one below, by more than floats can lose. */
    const double slack = 0x1p-20 * (fabs(eye.x) + fabs(eye.y) + ldexp(2, shape->order));
    for (int level = 0; level < shape->levels; level++) {
        rule->reach[level] =
            (float)(talus_level_reach(shape, level) + slack * (shape->levels - level));
        rule->shoulder[level] = (float)(talus_level_half(shape, level) - 1);
    }
    const double tallest = talus_maxf(fabsf(terrain->min), fabsf(terrain->max)) + fabs(eye.z);
    rule->noise = (float)(4 * slack * talus_max(terrain->cell_x, terrain->cell_y) +
                          0x1p-19 * tallest * terrain->exaggeration);
}

talus_rule talus_rule_make(const talus_bintree *tree, const talus_camera *camera,
                           const talus_limits *limits)
{
    const bool by_pixels = camera && limits->pixel_error > 0;
    talus_rule rule = {
        .tree = tree,
        .avx2 = talus_use_avx2(limits->compute),
        .has_camera = camera != NULL,
        .culls = camera && !limits->no_cull,
        .max_count = limits->max_count,
        .variance =
            limits->variance < 0 ? INFINITY : round_down(talus_min(limits->variance, FLT_MAX)),
        .distance = camera && limits->distance > 0 ? (float)talus_min(limits->distance, 1e18) : -1,
        .pixel_error = by_pixels ? (float)talus_clamp(limits->pixel_error, 1e-9, 1e9) : INFINITY,
        .cell_x = (float)tree->terrain->cell_x,
        .cell_y = (float)tree->terrain->cell_y,
        .exaggeration = (float)tree->terrain->exaggeration,
        .pixel_scale = 1,
        .nearest = 1,
    };
    limit_sizes(&rule, limits);
    if (camera)
        place_camera(&rule, camera);
    return rule;
}

size_t talus_rule_room(const talus_rule *rule)
{
    const double finest = 2 * (double)talus_sample_count(rule->tree->terrain);
    return (size_t)talus_min(talus_min((double)rule->max_count, finest), 1e6);
}

/* A diamond's octagonal prism, as seen from the eye, in world units. */
typedef struct prism {
    float x, y, bottom, top;
    float reach, shoulder; /* in cells */
} prism;

static TALUS_INLINE prism prism_of(const talus_rule *rule, const talus_batch *batch, int lane)
{
    return (prism){(batch->x[lane] - rule->eye_x) * rule->cell_x,
                   (rule->eye_y - batch->y[lane]) * rule->cell_y,
                   (batch->low[lane] - rule->eye_high) * rule->exaggeration,
                   (batch->high[lane] - rule->eye_low) * rule->exaggeration,
                   batch->reach[lane],
                   batch->shoulder[lane]};
}

/* The least and the most that any point of the prism lies along the plane's normal. */
static TALUS_INLINE talus_range span_along(talus_rule_plane plane, prism p)
{
    const float middle = plane.x * p.x + plane.y * p.y;
    const float spread = plane.major_spread * p.reach + plane.minor_spread * p.shoulder;
    const float bottom = plane.z * p.bottom, top = plane.z * p.top;
    return (talus_range){middle - spread + talus_minf(bottom, top),
                         middle + spread + talus_maxf(bottom, top)};
}

/* Inside the frustum: all of the prism if `low` is not negative, and none of it if `high` is. */
static TALUS_INLINE talus_range span_in_frustum(const talus_rule *rule, prism p)
{
    talus_range span = span_along(rule->sides[0], p);
#pragma GCC unroll 4
    for (int side = 1; side < TALUS_FRUSTUM_SIDES; side++) {
        const talus_range other = span_along(rule->sides[side], p);
        span = (talus_range){talus_minf(span.low, other.low), talus_minf(span.high, other.high)};
    }
    return span;
}

static TALUS_INLINE float distance_to(const talus_rule *rule, prism p)
{
    const float x = talus_maxf(fabsf(p.x) - p.reach * rule->cell_x, 0);
    const float y = talus_maxf(fabsf(p.y) - p.reach * rule->cell_y, 0);
    const float z = talus_maxf(talus_maxf(p.bottom, -p.top), 0);
    return sqrtf(x * x + y * y + z * z);
}

/* The least depth of any point that could be on screen, or within `error` of one that is. The
 * second bound keeps ground beside and behind the eye from counting as endlessly near. */
static TALUS_INLINE float depth_of(const talus_rule *rule, prism p, float distance, float error)
{
    const float by_distance = distance * rule->corner_cosine - error * rule->exaggeration;
    return talus_maxf(talus_maxf(span_along(rule->ahead, p).low, by_distance), rule->nearest);
}

static TALUS_INLINE int whole_vectors(int count)
{
    return (count + TALUS_LANES - 1) & -TALUS_LANES;
}

static TALUS_INLINE void judge(const talus_rule *restrict rule, talus_batch *restrict batch,
                               bool by_pixels)
{
    const int count = whole_vectors(batch->count);
    const float uncut = rule->culls ? 0 : INFINITY;
    for (int lane = 0; lane < count; lane++) {
        const prism p = prism_of(rule, batch, lane);
        const talus_range in_frustum = span_in_frustum(rule, p);
        const float error = batch->error[lane], distance = distance_to(rule, p);
        const bool near = distance <= rule->distance;
        bool coarse = near | (error > rule->variance);
        if (by_pixels)
            coarse |=
                error * rule->pixel_scale / depth_of(rule, p, distance, error) > rule->pixel_error;
        const bool settled = !by_pixels & !near & (in_frustum.low >= -uncut);
        batch->verdict[lane] = (in_frustum.high >= -uncut ? TALUS_VISIBLE_DIAMOND : 0) |
                               (coarse ? TALUS_TOO_COARSE : 0) | (settled ? TALUS_SETTLED : 0);
    }
}

static TALUS_INLINE void judge_either_way(const talus_rule *rule, talus_batch *batch)
{
    if (isfinite(rule->pixel_error))
        judge(rule, batch, true);
    else
        judge(rule, batch, false);
}

static TALUS_AVX2 void judge_avx2(const talus_rule *rule, talus_batch *batch)
{
    judge_either_way(rule, batch);
}

void talus_rule_judge(const talus_rule *rule, talus_batch *batch)
{
    if (rule->avx2)
        judge_avx2(rule, batch);
    else
        judge_either_way(rule, batch);
}

static TALUS_INLINE void rank(const talus_rule *restrict rule, talus_band band,
                              talus_batch *restrict batch)
{
    const int count = whole_vectors(batch->count);
    const float uncut = rule->culls ? 0 : INFINITY;
    const float rim = rule->distance < 0 ? INFINITY : rule->distance;
    const float per_pixel = 1 / rule->pixel_error, unwatched = per_pixel > 0 ? 0 : INFINITY;
    const float per_low = 1 / talus_maxf(band.low, FLT_MIN);
    const float per_high = 1 / talus_maxf(band.high, FLT_MIN);
    const float unbanded = band.high > 0 ? -INFINITY : INFINITY;
    const float cell_diagonal = rule->cell_x + rule->cell_y;
    for (int lane = 0; lane < count; lane++) {
        const prism p = prism_of(rule, batch, lane);
        const float error = batch->error[lane], distance = distance_to(rule, p);
        const float in_frustum = span_in_frustum(rule, p).high + uncut;
        const float depth = depth_of(rule, p, distance, error);
        const float size = error * rule->pixel_scale, pixels = size / depth;
        const bool coarse =
            (distance <= rule->distance) | (error > rule->variance) | (pixels > rule->pixel_error);
        batch->verdict[lane] =
            (in_frustum >= 0 ? TALUS_VISIBLE_DIAMOND : 0) | (coarse ? TALUS_TOO_COARSE : 0);
        batch->priority[lane] = talus_maxf(pixels, LEAST_PRIORITY);

        /* A threshold in pixels is met at the depth `size` / threshold. */
        const float to_band = talus_maxf(depth - size * per_low, size * per_high - depth);
        const float to_threshold =
            talus_minf(fabsf(distance - rim), fabsf(depth - size * per_pixel) + unwatched);
        const float in_view = talus_minf(to_threshold, talus_maxf(to_band, unbanded));
        const float radius = distance + 2 * p.reach * cell_diagonal + (p.top - p.bottom);
        const float to_frustum = talus_minf(fabsf(in_frustum), radius);
        batch->frustum_leeway[lane] = to_frustum - rule->noise;
        batch->leeway[lane] =
            talus_minf(to_frustum, in_frustum >= 0 ? in_view : INFINITY) - rule->noise;
        batch->radius[lane] = radius;
    }
}

static TALUS_AVX2 void rank_avx2(const talus_rule *rule, talus_band band, talus_batch *batch)
{
    rank(rule, band, batch);
}

void talus_rule_rank(const talus_rule *rule, talus_band band, talus_batch *batch)
{
    if (rule->avx2)
        rank_avx2(rule, band, batch);
    else
        rank(rule, band, batch);
}
