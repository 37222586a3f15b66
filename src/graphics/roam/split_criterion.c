#include "graphics/roam/split_criterion.h"

#include "graphics/roam/bounding_volume.h"
#include "math/vector.h"

#include <float.h>

enum { LEAST_AUTOMATIC_PIXEL_ERROR = 1 };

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
    if (talus_level_is_axis_aligned(level))
        return cells * hypot(terrain->cell_x, terrain->cell_y);
    return cells * (along_row ? terrain->cell_x : terrain->cell_y);
}

/* Turns min_size and max_size into levels. */
static void limit_sizes(talus_split_criterion *criterion, const talus_limits *limits)
{
    const talus_bintree *const tree = criterion->tree;
    const int levels = tree->shape.levels;
    int level = 0;
    while (level < levels && hypotenuse(tree, level + 1, false) >= limits->min_size &&
           hypotenuse(tree, level + 1, true) >= limits->min_size)
        level++;
    criterion->split_levels = level;
    /* With long thin cells a child can be longer than its parent, so find the deepest. */
    for (int along_row = 0; along_row < 2 && limits->max_size > 0; along_row++)
        for (level = 0; level <= levels; level++)
            if (hypotenuse(tree, level, along_row) > limits->max_size)
                criterion->oversized_levels[along_row] = level + 1;
    /* Keeps the test nested: an axis-aligned diamond is looked up as along a row, but is a parent
     * to both kinds. */
    const int deepest = talus_maxi(criterion->oversized_levels[0], criterion->oversized_levels[1]);
    for (int along_row = 0; along_row < 2; along_row++)
        criterion->oversized_levels[along_row] =
            talus_maxi(criterion->oversized_levels[along_row], deepest - 1);
}

static talus_eye_plane make_plane(const talus_terrain *terrain, talus_vec3 normal)
{
    const double x = fabs(normal.x) * terrain->cell_x, y = fabs(normal.y) * terrain->cell_y;
    return (talus_eye_plane){(float)normal.x, (float)normal.y, (float)normal.z,
                             (float)talus_max(x, y), (float)talus_min(x, y)};
}

static void place_camera(talus_split_criterion *criterion, const talus_camera *camera)
{
    const talus_terrain *const terrain = criterion->tree->terrain;
    const talus_shape *const shape = &criterion->tree->shape;
    const talus_view view = talus_view_of(camera);
    const talus_vec3 eye = talus_world_to_grid(terrain, view.eye);
    criterion->eye_x = (float)eye.x;
    criterion->eye_y = (float)eye.y;
    criterion->eye_low = round_down(eye.z);
    criterion->eye_high = -round_down(-eye.z);

    talus_vec3 normals[TALUS_FRUSTUM_SIDES];
    talus_view_sides(&view, normals);
    for (int side = 0; side < TALUS_FRUSTUM_SIDES; side++)
        criterion->frustum[side] = make_plane(terrain, normals[side]);
    criterion->depth_plane = make_plane(terrain, view.forward);

    /* A vertical error looks longest in a corner of the image. */
    const double steepness = fabs(view.forward.z);
    const double magnification = hypot(view.tan_x * steepness, view.up.z + view.tan_y * steepness);
    criterion->pixel_scale =
        (float)(terrain->exaggeration * magnification * view.height / (2 * view.tan_y));
    criterion->corner_cosine =
        (float)(1 / sqrt(1 + view.tan_x * view.tan_x + view.tan_y * view.tan_y));
    criterion->min_depth = (float)(1e-4 * talus_min(terrain->cell_x, terrain->cell_y));

    /* Each level's octagon is widened by more than the next one's, and by more than rounding can
     * lose, so that the volumes are nested in floats too. */
    const double slack = 0x1p-20 * (fabs(eye.x) + fabs(eye.y) + ldexp(2, shape->order));
    for (int level = 0; level < shape->levels; level++) {
        criterion->half_width[level] =
            (float)(talus_octagon_half_width(shape, level) + slack * (shape->levels - level));
        criterion->half_side[level] = (float)(talus_level_radius(shape, level) - 1);
    }
    const float highest = talus_maxf(terrain->max, criterion->tree->water_level);
    const double tallest = talus_maxf(fabsf(terrain->min), fabsf(highest)) + fabs(eye.z);
    criterion->rounding_margin = (float)(4 * slack * talus_max(terrain->cell_x, terrain->cell_y) +
                                         0x1p-19 * tallest * terrain->exaggeration);
}

/* The lowest ground hides what is behind its horizon only if there is ground all the way there. */
static bool ground_is_unbroken(const talus_split_criterion *criterion)
{
    const talus_bintree *const tree = criterion->tree;
    const talus_void_mode mode = tree->terrain->void_mode;
    const bool holes = tree->paged
                           ? talus_paged_describe(tree->paged).has_voids &&
                                 (mode == TALUS_VOIDS_AUTO || mode == TALUS_VOIDS_HOLE)
                           : talus_terrain_holes(tree->terrain, TALUS_HOLES_DRAWN).words != NULL;
    return !holes && criterion->eye_x > 0 && criterion->eye_x < (float)tree->shape.last.x &&
           criterion->eye_y > 0 && criterion->eye_y < (float)tree->shape.last.y;
}

static void curve_ground(talus_split_criterion *criterion, const talus_camera *camera)
{
    const talus_terrain *const terrain = criterion->tree->terrain;
    const talus_shape *const shape = &criterion->tree->shape;
    const double cell = hypot(terrain->cell_x, terrain->cell_y);
    const double furthest =
        hypot(camera->position.x, camera->position.y) + ldexp(3 * cell, shape->order);
    /* The limit keeps heights within a float's range. */
    const double curvature = talus_min(0.5 / criterion->radius, 1e15 / (furthest * furthest));
    criterion->curvature = (float)curvature;
    for (int level = 0; level < shape->levels; level++) {
        const double enclosing = talus_max(hypotenuse(criterion->tree, level, false),
                                           hypotenuse(criterion->tree, level, true)) /
                                 2;
        criterion->sag[level] =
            talus_round_up(curvature * enclosing * enclosing / terrain->exaggeration);
    }
    const double steepest = 2 * curvature * furthest;
    criterion->rounding_margin =
        (float)(criterion->rounding_margin * (1 + steepest) + 0x1p-19 * steepest * furthest);
    const double over_floor = camera->position.z - terrain->min * terrain->exaggeration;
    if (criterion->culls && over_floor > 0 && ground_is_unbroken(criterion)) {
        criterion->eye_over_floor = (float)over_floor + criterion->rounding_margin;
        criterion->horizon = (float)sqrt(criterion->eye_over_floor / curvature);
    }
}

talus_split_criterion talus_criterion_make(const talus_bintree *tree, const talus_camera *camera,
                                           const talus_limits *limits, double radius)
{
    const bool automatic = limits->pixel_error == TALUS_AUTO;
    const double pixel_error = automatic ? LEAST_AUTOMATIC_PIXEL_ERROR : limits->pixel_error;
    const bool by_pixels = camera && pixel_error > 0;
    talus_split_criterion criterion = {
        .tree = tree,
        .compute = limits->compute,
        .avx2 = talus_use_avx2(limits->compute),
        .has_camera = camera != NULL,
        .culls = camera && !limits->no_cull,
        .fills_budget = camera && automatic,
        .max_count = limits->max_count,
        .variance =
            limits->variance < 0 ? INFINITY : round_down(talus_min(limits->variance, FLT_MAX)),
        .distance = camera && limits->distance > 0 ? (float)talus_min(limits->distance, 1e18) : -1,
        .pixel_error = by_pixels ? (float)talus_clamp(pixel_error, 1e-9, 1e9) : INFINITY,
        .cell_x = (float)tree->terrain->cell_x,
        .cell_y = (float)tree->terrain->cell_y,
        .exaggeration = (float)tree->terrain->exaggeration,
        .pixel_scale = 1,
        .min_depth = 1,
        .radius = radius,
        .eye_over_floor = INFINITY,
        .horizon = INFINITY,
    };
    limit_sizes(&criterion, limits);
    if (camera)
        place_camera(&criterion, camera);
    if (camera && radius > 0)
        curve_ground(&criterion, camera);
    return criterion;
}

talus_split_criterion talus_criterion_required_only(const talus_split_criterion *criterion)
{
    talus_split_criterion required = *criterion;
    required.fills_budget = false;
    required.pixel_error = INFINITY;
    return required;
}

size_t talus_criterion_capacity(const talus_split_criterion *criterion)
{
    const double finest = 2.0 * criterion->tree->terrain->width * criterion->tree->terrain->height;
    return (size_t)talus_min(talus_min((double)criterion->max_count, finest), 1e6);
}

/* What a batch needs. Each is a constant in its copy of the loop, which leaves out the rest. */
typedef enum test_mode { WITHOUT_PIXELS, WITH_PIXELS, WITH_PRIORITY } test_mode;

static TALUS_INLINE void test_batch(const talus_split_criterion *restrict criterion,
                                    talus_batch *restrict batch, test_mode mode, bool curved)
{
    const int count =
        (batch->count + TALUS_BATCH_LANES - 1) & -TALUS_BATCH_LANES; /* whole vectors */
    /* How far outside the frustum still counts as inside. */
    const float tolerance = criterion->culls ? 0 : INFINITY;
    for (int i = 0; i < count; i++) {
        const talus_volume flat = talus_volume_at(criterion, batch->x[i], batch->y[i],
                                                  (talus_range){batch->low[i], batch->high[i]},
                                                  batch->half_width[i], batch->half_side[i]);
        const talus_volume volume = curved ? talus_volume_lowered(criterion, flat) : flat;
        const talus_range in_frustum = talus_volume_in_frustum(criterion, volume);
        const bool visible =
            (in_frustum.high >= -tolerance) & !(curved && talus_volume_is_hidden(criterion, flat));
        const bool wholly_visible = (in_frustum.low >= -tolerance) &
                                    !(curved && talus_volume_may_be_hidden(criterion, flat, 0));
        const float own_error = batch->error[i],
                    distance = talus_volume_distance(criterion, volume);
        const float variance =
            curved ? talus_variance_less_sag(criterion, batch->sag[i]) : criterion->variance;
        const bool near = distance <= criterion->distance;
        const bool required = near | (own_error > variance);
        bool coarse = required;
        if (mode != WITHOUT_PIXELS) {
            const float error = curved ? fabsf(own_error) + batch->sag[i] : fabsf(own_error);
            const float pixels = error * criterion->pixel_scale /
                                 talus_volume_depth(criterion, volume, distance, error);
            coarse |= pixels > criterion->pixel_error;
            if (mode == WITH_PRIORITY)
                batch->priority[i] = talus_maxf(pixels, TALUS_MIN_PRIORITY);
        }
        const bool error_only = (mode == WITHOUT_PIXELS) & !near & wholly_visible;
        const int32_t if_available =
            (coarse ? TALUS_FLAG_TOO_COARSE : 0) |
            (((mode == WITH_PRIORITY) & required) ? TALUS_FLAG_REQUIRED : 0);
        batch->flags[i] = (visible ? TALUS_FLAG_VISIBLE : 0) |
                          (error_only ? TALUS_FLAG_ERROR_ONLY : 0) |
                          (own_error < 0 ? TALUS_FLAG_UNAVAILABLE : if_available);
    }
}

static TALUS_INLINE void test_on_ground(const talus_split_criterion *criterion, talus_batch *batch,
                                        test_mode mode)
{
    if (criterion->curvature > 0)
        test_batch(criterion, batch, mode, true);
    else
        test_batch(criterion, batch, mode, false);
}

static TALUS_INLINE void test_in_mode(const talus_split_criterion *criterion, talus_batch *batch,
                                      bool with_priority)
{
    if (with_priority)
        test_on_ground(criterion, batch, WITH_PRIORITY);
    else if (isfinite(criterion->pixel_error))
        test_on_ground(criterion, batch, WITH_PIXELS);
    else
        test_on_ground(criterion, batch, WITHOUT_PIXELS);
}

static TALUS_AVX2 void test_avx2(const talus_split_criterion *criterion, talus_batch *batch,
                                 bool with_priority)
{
    test_in_mode(criterion, batch, with_priority);
}

static void test_plain(const talus_split_criterion *criterion, talus_batch *batch,
                       bool with_priority)
{
    test_in_mode(criterion, batch, with_priority);
}

void talus_batch_classify(const talus_split_criterion *criterion, talus_batch *batch)
{
    (criterion->avx2 ? test_avx2 : test_plain)(criterion, batch, false);
}

void talus_batch_prioritise(const talus_split_criterion *criterion, talus_batch *batch)
{
    (criterion->avx2 ? test_avx2 : test_plain)(criterion, batch, true);
}
