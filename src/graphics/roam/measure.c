/* Fills in the bintree's records, from the finest level up. A diamond's error is the exact error of
 * its two triangles, or a child's if that is more. */
#include "graphics/roam/bintree.h"
#include "graphics/roam/exact_error.h"
#include "platform/parallel.h"

enum {
    LARGEST_SCANNED = 64,      /* larger diamonds are searched, which skips most of their samples */
    THREADED_SAMPLES = 1 << 16 /* a smaller region is not worth waking threads for */
};

static TALUS_INLINE talus_bounds unite_bounds(talus_bounds a, talus_bounds b)
{
    return (talus_bounds){talus_maxf(a.error, b.error), talus_minf(a.low, b.low),
                          talus_maxf(a.high, b.high)};
}

static TALUS_INLINE talus_record unite_records(talus_record a, talus_record b)
{
    return (talus_record){talus_maxf(a.error, b.error), a.low < b.low ? a.low : b.low,
                          a.high > b.high ? a.high : b.high};
}

/* Whole steps, and one more each way to cover the rounding of the subtraction. */
static TALUS_INLINE talus_record to_record(talus_bounds bounds, float base, float per_step)
{
    return (talus_record){bounds.error, (uint16_t)((int)((bounds.low - base) * per_step) - 1),
                          (uint16_t)((int)((bounds.high - base) * per_step) + 2)};
}

static talus_record child_record(const talus_bintree *tree, int level, talus_point centre)
{
    if (level == tree->shape.levels - 1)
        return to_record(talus_finest_bounds_anywhere(tree, centre), tree->base, 1 / tree->step);
    return tree->records[talus_diamond_index(&tree->levels[level], centre)];
}

/* For a diamond that is large, or whose children may cross the edge. */
static talus_record measure_anywhere(const talus_bintree *tree, int level, talus_point centre,
                                     bool avx2)
{
    const talus_shape *const shape = &tree->shape;
    const talus_point arm = talus_diamond_arm(shape, level, centre);
    talus_record record = {0, UINT16_MAX, 0};
    talus_point corner = arm;
    for (int k = 0; k < TALUS_RING; k++, corner = talus_point_turn(corner)) {
        const talus_point child = talus_point_add(centre, talus_child_offset(corner));
        if (talus_diamond_is_live(shape, level + 1, child))
            record = unite_records(record, child_record(tree, level + 1, child));
    }
    double error = record.error;
    talus_triangle triangle;
    for (int sign = -1; sign <= 1; sign += 2)
        if (talus_diamond_half(shape, centre, (talus_point){sign * arm.x, sign * arm.y}, &triangle))
            error = talus_triangle_error(tree->terrain, triangle, error, avx2);
    record.error = talus_round_up(error);
    return record;
}

/* A run of the squares of two cells, whose children have no records. They are a quarter of all
 * diamonds, and the compiler measures a vector of them at a time. */
static TALUS_INLINE void measure_squares(const talus_bintree *tree, talus_point first, int count,
                                         talus_record *restrict records)
{
    const ptrdiff_t south = tree->terrain->width;
    const float *const start =
        tree->terrain->heights + talus_sample_number(tree->terrain, first.x, first.y);
    const float base = tree->base, per_step = 1 / tree->step;
    const int parity = (first.x ^ first.y) / 2;
    for (int i = 0; i < count; i++) {
        const float *const at = start + 2 * (ptrdiff_t)i;
        talus_bounds bounds = unite_bounds(unite_bounds(talus_finest_bounds(at - 1, south, 1),
                                                        talus_finest_bounds(at + 1, south, 1)),
                                           unite_bounds(talus_finest_bounds(at - south, 1, south),
                                                        talus_finest_bounds(at + south, 1, south)));
        const float nw = at[-south - 1], ne = at[1 - south], sw = at[south - 1], se = at[south + 1];
        const bool rising = (parity + i) & 1;
        const double own = talus_midpoint_error(rising ? sw : nw, *at, rising ? ne : se);
        bounds.error = talus_maxf(bounds.error, talus_round_up(own));
        const talus_record record = to_record(bounds, base, per_step);
        const uint32_t range = record.low | (uint32_t)record.high << 16;
        records[i].error = record.error;
        records[i].low = (uint16_t)range;
        records[i].high = (uint16_t)(range >> 16);
    }
}

static TALUS_AVX2 void measure_squares_avx2(const talus_bintree *tree, talus_point first, int count,
                                            talus_record *restrict records)
{
    measure_squares(tree, first, count, records);
}

static void measure_inland_run(const talus_bintree *tree, int level, talus_point centre, int count,
                               talus_record *records, bool avx2)
{
    const talus_shape *const shape = &tree->shape;
    if (level == shape->levels - 2) {
        if (avx2)
            measure_squares_avx2(tree, centre, count, records);
        else
            measure_squares(tree, centre, count, records);
        return;
    }
    talus_point ring[TALUS_RING];
    talus_level_ring(shape, level, ring);
    const talus_record *children[TALUS_RING];
    for (int k = 0; k < TALUS_RING; k++) {
        const talus_point child = talus_point_add(centre, talus_child_offset(ring[k]));
        children[k] = &tree->records[talus_diamond_index(&tree->levels[level + 1], child)];
    }
    const size_t child_step = talus_level_is_upright(level) ? 1 : 2;
    const int spacing = 2 * talus_level_half(shape, level);
    for (size_t i = 0; i < (size_t)count; i++, centre.x += spacing) {
        talus_record record = children[0][i * child_step];
        for (int k = 1; k < TALUS_RING; k++)
            record = unite_records(record, children[k][i * child_step]);
        const double own = talus_diamond_error(tree->terrain, centre,
                                               talus_diamond_arm(shape, level, centre), avx2);
        record.error = talus_maxf(record.error, talus_round_up(own));
        records[i] = record;
    }
}

/* The diamonds of a level whose centres are on row `y`, from column `west` to `east`. */
static void measure_row(talus_bintree *tree, int level, int y, int west, int east, bool avx2)
{
    const talus_shape *const shape = &tree->shape;
    const int half = talus_level_half(shape, level), spacing = 2 * half;
    const int phase = talus_level_is_upright(level) || !(y & half) ? half : 0;
    const int margin = level == shape->levels - 2 ? 2 : half + 1;
    east = talus_mini(east, shape->last.x + half - 1);
    talus_point centre = {phase + (west - phase + spacing - 1) / spacing * spacing, y};
    while (centre.x <= east) {
        talus_record *const record =
            &tree->records[talus_diamond_index(&tree->levels[level], centre)];
        int count = 1;
        if (half <= LARGEST_SCANNED && talus_is_inland(shape, centre, margin)) {
            count += (talus_mini(east, shape->last.x - margin) - centre.x) / spacing;
            measure_inland_run(tree, level, centre, count, record, avx2);
        } else {
            *record = measure_anywhere(tree, level, centre, avx2);
        }
        centre.x += count * spacing;
    }
}

void talus_bintree_measure(talus_bintree *tree, talus_region region)
{
    const talus_shape *const shape = &tree->shape;
    const bool avx2 = talus_use_avx2(tree->compute);
    const bool threaded = (int64_t)region.width * region.height >= THREADED_SAMPLES;
#pragma omp parallel num_threads(talus_thread_count(tree->compute)) if (threaded)
    for (int level = shape->levels - 2; level >= 0; level--) {
        const int reach = talus_level_reach(shape, level), half = talus_level_half(shape, level);
        const talus_level *const layout = &tree->levels[level];
        const int phase = talus_level_is_upright(level) ? half : 0;
        const int first = talus_maxi(region.row - reach, 0) >> layout->row_shift;
        const int last = talus_mini((region.row + region.height - 1 + reach) >> layout->row_shift,
                                    layout->rows - 1);

#pragma omp for schedule(dynamic, 1 + (last - first) / 64)
        for (int row = first; row <= last; row++)
            measure_row(tree, level, (row << layout->row_shift) + phase,
                        talus_maxi(region.column - reach, 0),
                        region.column + region.width - 1 + reach, avx2);
    }
}
