/* Computes the bintree's bounds from the finest level up, and again after an edit of the terrain.
 *
 *     error = max(the exact error of the diamond's two triangles, its four children's errors)
 *     range = the union of its children's ranges of heights
 *
 * Invariant: the bounds are nested, so whenever a child's error is over a limit, so are both its
 * parents'. These are the nested errors of Lindstrom and Pascucci, "Visualization of Large Terrains
 * Made Easy", 2001, except that every sample under a diamond is measured, and not only its centre.
 */
#include "graphics/roam/bintree.h"
#include "graphics/roam/default_variance.h"
#include "graphics/roam/exact_error.h"
#include "graphics/roam/paged_bintree.h"
#include "platform/parallel.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

enum {
    LARGEST_SCANNED = 64,      /* radius; larger diamonds are searched, which skips most samples */
    THREADED_SAMPLES = 1 << 16 /* a smaller region is not worth waking threads for */
};

static TALUS_INLINE talus_bounds unite_bounds(talus_bounds a, talus_bounds b)
{
    return (talus_bounds){talus_maxf(a.error, b.error), talus_minf(a.low, b.low),
                          talus_maxf(a.high, b.high)};
}

static TALUS_INLINE talus_packed_bounds unite_packed(talus_packed_bounds a, talus_packed_bounds b)
{
    return (talus_packed_bounds){talus_maxf(a.error, b.error), a.low < b.low ? a.low : b.low,
                                 a.high > b.high ? a.high : b.high};
}

/* Rounds outwards, and by one step more each way to cover the rounding of the subtraction. */
static TALUS_INLINE talus_packed_bounds pack(talus_bounds bounds, float base, float per_step)
{
    return (talus_packed_bounds){bounds.error,
                                 (uint16_t)((int)((bounds.low - base) * per_step) - 1),
                                 (uint16_t)((int)((bounds.high - base) * per_step) + 2)};
}

static talus_packed_bounds packed_child(const talus_bintree *tree, int level, talus_point centre)
{
    if (level == tree->shape.levels - 1)
        return pack(talus_finest_bounds_anywhere(tree, centre), tree->base, 1 / tree->step);
    return tree->packed[talus_packed_index(&tree->levels[level], centre)];
}

/* For a diamond that is large, or whose children may cross the terrain's edge. */
static talus_packed_bounds measure_anywhere(const talus_bintree *tree, int level,
                                            talus_point centre, const talus_error_scan *scan)
{
    const talus_shape *const shape = &tree->shape;
    const talus_point to_end = talus_hypotenuse_end(shape, level, centre);
    talus_packed_bounds result = {0, UINT16_MAX, 0};
    talus_point corner = to_end;
    for (int k = 0; k < TALUS_CHILDREN; k++, corner = talus_point_turn(corner)) {
        const talus_point child = talus_point_add(centre, talus_child_offset(corner));
        if (talus_diamond_is_valid(shape, level + 1, child))
            result = unite_packed(result, packed_child(tree, level + 1, child));
    }
    double error = result.error;
    talus_triangle triangle;
    for (int sign = -1; sign <= 1; sign += 2)
        if (talus_diamond_half(shape, centre, (talus_point){sign * to_end.x, sign * to_end.y},
                               &triangle))
            error = talus_triangle_error(scan, triangle, error);
    result.error = talus_round_up(error);
    return result;
}

/* `count` neighbours in a row of the level above the finest: squares of 2 by 2 cells. They are a
 * quarter of all diamonds, so the loop is written for the compiler to vectorise. */
static TALUS_INLINE void measure_squares(const talus_bintree *tree, talus_point first, int count,
                                         talus_packed_bounds *restrict packed)
{
    const ptrdiff_t south = (ptrdiff_t)tree->heights.stride;
    const float *const start = talus_heights_from(&tree->heights, first.x, first.y);
    const float base = tree->base, per_step = 1 / tree->step, water_level = tree->water_level;
    const int parity = (first.x ^ first.y) / 2;
    for (int i = 0; i < count; i++) {
        const float *const at = start + 2 * (ptrdiff_t)i;
        talus_bounds bounds = unite_bounds(unite_bounds(talus_finest_bounds(at - 1, south, 1),
                                                        talus_finest_bounds(at + 1, south, 1)),
                                           unite_bounds(talus_finest_bounds(at - south, 1, south),
                                                        talus_finest_bounds(at + south, 1, south)));
        const float nw = at[-south - 1], ne = at[1 - south], sw = at[south - 1], se = at[south + 1];
        /* The hypotenuses alternate: south-west to north-east, and north-west to south-east. */
        const bool rising = (parity + i) & 1;
        const double own = talus_midpoint_error(rising ? sw : nw, *at, rising ? ne : se);
        bounds.error = talus_maxf(bounds.error, talus_round_up(own));
        const talus_packed_bounds result =
            pack(talus_up_to_water(bounds, water_level), base, per_step);
        /* Joined into one word first, so that all of the loop works on 32-bit lanes. */
        const uint32_t range = result.low | (uint32_t)result.high << 16;
        packed[i].error = result.error;
        packed[i].low = (uint16_t)range;
        packed[i].high = (uint16_t)(range >> 16);
    }
}

static TALUS_AVX2 void measure_squares_avx2(const talus_bintree *tree, talus_point first, int count,
                                            talus_packed_bounds *restrict packed)
{
    measure_squares(tree, first, count, packed);
}

/* `count` interior neighbours in a row, from `centre` eastwards. */
static void measure_interior_run(const talus_bintree *tree, int level, talus_point centre,
                                 int count, talus_packed_bounds *packed,
                                 const talus_error_scan *scan)
{
    const talus_shape *const shape = &tree->shape;
    if (level == shape->levels - 2) {
        if (scan->avx2)
            measure_squares_avx2(tree, centre, count, packed);
        else
            measure_squares(tree, centre, count, packed);
        return;
    }
    talus_point corners[TALUS_CORNERS];
    talus_level_corners(shape, level, corners);
    const talus_packed_bounds *children[TALUS_CHILDREN];
    for (int k = 0; k < TALUS_CHILDREN; k++) {
        const talus_point child = talus_point_add(centre, talus_child_offset(corners[k]));
        children[k] = &tree->packed[talus_packed_index(&tree->levels[level + 1], child)];
    }
    const size_t child_step = talus_level_is_axis_aligned(level) ? 1 : 2;
    const int spacing = 2 * talus_level_radius(shape, level);
    for (size_t i = 0; i < (size_t)count; i++, centre.x += spacing) {
        talus_packed_bounds result = children[0][i * child_step];
        for (int k = 1; k < TALUS_CHILDREN; k++)
            result = unite_packed(result, children[k][i * child_step]);
        const double own =
            talus_diamond_error(scan, centre, talus_hypotenuse_end(shape, level, centre));
        result.error = talus_maxf(result.error, talus_round_up(own));
        packed[i] = result;
    }
}

/* The diamonds of a level whose centres are on row `y`, from column `west` to `east`. */
static void measure_row(talus_bintree *tree, int level, int y, int west, int east,
                        const talus_error_scan *scan)
{
    const talus_shape *const shape = &tree->shape;
    const int radius = talus_level_radius(shape, level), spacing = 2 * radius;
    const int phase = talus_level_is_axis_aligned(level) || !(y & radius) ? radius : 0;
    const int margin = level == shape->levels - 2 ? 2 : radius + 1;
    east = talus_mini(east, shape->last.x + radius - 1);
    talus_point centre = {phase + (west - phase + spacing - 1) / spacing * spacing, y};
    while (centre.x <= east) {
        talus_packed_bounds *const result =
            &tree->packed[talus_packed_index(&tree->levels[level], centre)];
        int count = 1;
        if (radius <= LARGEST_SCANNED && talus_is_interior(shape, centre, margin)) {
            count += (talus_mini(east, shape->last.x - margin) - centre.x) / spacing;
            measure_interior_run(tree, level, centre, count, result, scan);
        } else {
            *result = measure_anywhere(tree, level, centre, scan);
        }
        centre.x += count * spacing;
    }
}

typedef struct level_job {
    talus_bintree *tree;
    talus_error_scan scan;
    int level, west, east;
} level_job;

static void measure_rows(const void *context, talus_chunk rows)
{
    const level_job *const job = context;
    const int shift = job->tree->levels[job->level].row_shift;
    const int phase = talus_level_is_axis_aligned(job->level)
                          ? talus_level_radius(&job->tree->shape, job->level)
                          : 0;
    for (int row = rows.begin; row < rows.end; row++)
        measure_row(job->tree, job->level, (row << shift) + phase, job->west, job->east,
                    &job->scan);
}

/* Measures the diamonds whose bounds depend on any sample of the region. */
static void measure_region(talus_bintree *tree, talus_region region)
{
    talus_compute compute = tree->compute;
    if ((int64_t)region.width * region.height < THREADED_SAMPLES)
        compute.threads = 1;
    level_job job = {.tree = tree, .scan = talus_error_scan_of(tree->terrain, compute)};
    for (job.level = tree->shape.levels - 2; job.level >= 0; job.level--) {
        const talus_level_layout *const layout = &tree->levels[job.level];
        const int margin = talus_octagon_half_width(&tree->shape, job.level);
        const int first = talus_maxi(region.row - margin, 0) >> layout->row_shift;
        const int last = talus_mini((region.row + region.height - 1 + margin) >> layout->row_shift,
                                    layout->rows - 1);
        job.west = talus_maxi(region.column - margin, 0);
        job.east = region.column + region.width - 1 + margin;
        talus_parallel_for(compute, first, last + 1, 1 + (last - first) / 64, measure_rows, &job);
    }
}

/* Chooses `base` and `step` for the packed heights, and says whether they changed. A step that is a
 * power of two unpacks exactly. The base is a multiple of 2^14 steps, so that an edit seldom moves
 * it. */
static bool choose_packing(talus_bintree *tree)
{
    tree->water_level = talus_water_level(tree->terrain);
    const double low = tree->terrain->min, high = talus_maxf(tree->terrain->max, tree->water_level);
    const double magnitude = talus_max(talus_max(fabs(low), fabs(high)), 1e-20);
    const double step = exp2(ceil(log2(talus_max((high - low) / 0x1p15, magnitude / 0x1p22))));
    const double base = floor((low / step - 2) / 0x1p14) * 0x1p14 * step;
    const bool changed = tree->step != (float)step || tree->base != (float)base;
    tree->step = (float)step;
    tree->base = (float)base;
    return changed;
}

talus_bintree *talus_bintree_create(const talus_terrain *terrain, const talus_compute *compute,
                                    talus_error *error)
{
    talus_bintree *const tree =
        talus_given(terrain, error) ? talus_allocate(1, sizeof *tree, error) : NULL;
    if (!tree)
        return NULL;
    tree->terrain = terrain;
    tree->heights = talus_terrain_heights(terrain);
    tree->compute = compute ? *compute : (talus_compute){0};
    tree->revision = terrain->changes.revision;
    talus_bintree_lay_out(tree);
    const size_t packed_count = tree->levels[talus_maxi(tree->shape.levels - 1, 0)].first;
    tree->packed = talus_allocate(packed_count, sizeof *tree->packed, error);
    if (!tree->packed) {
        free(tree);
        return NULL;
    }
    choose_packing(tree);
    measure_region(tree, talus_terrain_whole(terrain));
    tree->default_variance = talus_default_variance(tree);
    return tree;
}

void talus_bintree_destroy(talus_bintree *tree)
{
    if (tree)
        free(tree->packed);
    free(tree);
}

void talus_bintree_sync(talus_bintree *tree)
{
    if (tree && tree->paged)
        talus_paged_bintree_sync(tree);
    if (!tree || !talus_bintree_is_behind(tree))
        return;
    const talus_changes *const changes = &tree->terrain->changes;
    const talus_region whole = talus_terrain_whole(tree->terrain);
    if (choose_packing(tree)) {
        measure_region(tree, whole);
        tree->revision = changes->revision;
    }
    for (talus_region region; talus_changes_next(changes, &tree->revision, whole, &region);)
        measure_region(tree, region);
    tree->default_variance = talus_default_variance(tree);
}
