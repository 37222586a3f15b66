#include "graphics/roam/rule.h"

#include "graphics/roam/prism.h"
#include "math/vector.h"

#include <float.h>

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

typedef enum judgement { BY_HEIGHT, BY_PIXELS, RANKED } judgement;

static TALUS_INLINE void judge(const talus_rule *restrict rule, talus_batch *restrict batch,
                               judgement how)
{
    const int count = (batch->count + TALUS_LANES - 1) & -TALUS_LANES; /* whole vectors */
    const float uncut = rule->culls ? 0 : INFINITY;
    for (int lane = 0; lane < count; lane++) {
        const talus_prism p = talus_prism_at(rule, batch->x[lane], batch->y[lane],
                                             (talus_range){batch->low[lane], batch->high[lane]},
                                             batch->reach[lane], batch->shoulder[lane]);
        const talus_range in_frustum = talus_prism_in_frustum(rule, p);
        const float error = batch->error[lane], distance = talus_prism_distance(rule, p);
        const bool near = distance <= rule->distance;
        bool coarse = near | (error > rule->variance);
        if (how != BY_HEIGHT) {
            const float pixels =
                error * rule->pixel_scale / talus_prism_depth(rule, p, distance, error);
            coarse |= pixels > rule->pixel_error;
            if (how == RANKED)
                batch->priority[lane] = talus_maxf(pixels, TALUS_LEAST_PRIORITY);
        }
        const bool settled = (how == BY_HEIGHT) & !near & (in_frustum.low >= -uncut);
        batch->verdict[lane] = (in_frustum.high >= -uncut ? TALUS_VISIBLE_DIAMOND : 0) |
                               (coarse ? TALUS_TOO_COARSE : 0) | (settled ? TALUS_SETTLED : 0);
    }
}

/* Each way gets a loop of its own. */
static TALUS_INLINE void judge_any_way(const talus_rule *rule, talus_batch *batch, bool ranked)
{
    if (ranked)
        judge(rule, batch, RANKED);
    else if (isfinite(rule->pixel_error))
        judge(rule, batch, BY_PIXELS);
    else
        judge(rule, batch, BY_HEIGHT);
}

static TALUS_AVX2 void judge_avx2(const talus_rule *rule, talus_batch *batch, bool ranked)
{
    judge_any_way(rule, batch, ranked);
}

static void judge_plain(const talus_rule *rule, talus_batch *batch, bool ranked)
{
    judge_any_way(rule, batch, ranked);
}

void talus_rule_judge(const talus_rule *rule, talus_batch *batch)
{
    (rule->avx2 ? judge_avx2 : judge_plain)(rule, batch, false);
}

void talus_rule_rank(const talus_rule *rule, talus_batch *batch)
{
    (rule->avx2 ? judge_avx2 : judge_plain)(rule, batch, true);
}
