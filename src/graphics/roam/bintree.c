#include "graphics/roam/bintree.h"

#include "math/random.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

enum {
    /* The whole terrain's triangles at the suited variance, leaving room for `distance`. */
    SUITED_COUNT = TALUS_DEFAULT_MAX_COUNT / 100 * 88,
    SAMPLED_DIAMONDS = 1024, /* of each level */
    BIN_SHIFT = 19           /* an error's bin is its float's top bits: 16 bins an octave */
};

static void lay_out(talus_bintree *tree)
{
    talus_shape *const shape = &tree->shape;
    shape->last = (talus_point){tree->terrain->width - 1, tree->terrain->height - 1};
    while (1 << shape->order < talus_maxi(shape->last.x, shape->last.y))
        shape->order++;
    shape->levels = 2 * shape->order;
    for (int level = 0; level < shape->levels; level++) {
        const int half = talus_level_half(shape, level), shift = shape->order - level / 2;
        const bool upright = talus_level_is_upright(level);
        const int overhang = upright ? -1 : half - 1;
        talus_level *const layout = &tree->levels[level];
        layout->first = tree->diamond_count;
        layout->column_shift = shift;
        layout->row_shift = upright ? shift : shift - 1;
        layout->columns = ((shape->last.x + overhang) >> layout->column_shift) + 1;
        layout->rows = ((shape->last.y + overhang) >> layout->row_shift) + 1;
        tree->diamond_count += (size_t)layout->columns * (size_t)layout->rows;
    }
}

talus_bounds talus_finest_bounds_anywhere(const talus_bintree *tree, talus_point centre)
{
    const talus_shape *const shape = &tree->shape;
    const float *const heights = tree->terrain->heights;
    const talus_point arm = talus_diamond_arm(shape, shape->levels - 1, centre);
    if (talus_is_inland(shape, centre, 1)) {
        const ptrdiff_t south = tree->terrain->width;
        return talus_finest_bounds(heights + talus_point_number(shape, centre), arm.x ? 1 : south,
                                   arm.x ? south : 1);
    }
    const talus_point across = talus_point_turn(arm), end = talus_point_add(centre, arm);
    const talus_point points[] = {talus_point_sub(centre, across), talus_point_sub(centre, arm),
                                  centre, end, talus_point_add(centre, across)};
    float cross[5];
    for (int k = 0; k < 5; k++)
        cross[k] = heights[talus_point_number(shape, talus_point_clamp(shape, points[k]))];
    talus_bounds bounds = talus_finest_bounds(&cross[2], 1, 2);
    /* An end that is clamped onto the centre makes the centre a corner already. */
    if (end.x > shape->last.x || end.y > shape->last.y)
        bounds.error = 0;
    return bounds;
}

/* Picks the steps for the records' heights, and says whether they differ from before. Powers of
 * two decode exactly, and a coarse base seldom moves when an edit moves the terrain's range. */
static bool choose_steps(talus_bintree *tree)
{
    const double low = tree->terrain->min, high = tree->terrain->max;
    const double magnitude = talus_max(talus_max(fabs(low), fabs(high)), 1e-20);
    const double step = exp2(ceil(log2(talus_max((high - low) / 0x1p15, magnitude / 0x1p22))));
    const double base = floor((low / step - 2) / 0x1p14) * 0x1p14 * step;
    const bool changed = tree->step != (float)step || tree->base != (float)base;
    tree->step = (float)step;
    tree->base = (float)base;
    return changed;
}

/* Adds the triangles that splitting each diamond of a level gives to the bin of its error. */
static void bin_level(const talus_bintree *tree, int level, float *bins)
{
    const talus_level *const layout = &tree->levels[level];
    const int half = talus_level_half(&tree->shape, level);
    const int count = layout->columns * layout->rows;
    const int sampled = talus_mini(count, SAMPLED_DIAMONDS);
    talus_random random = {(uint64_t)level};
    for (int i = 0; i < sampled; i++) {
        const int index = sampled < count ? talus_random_int(&random, 0, count - 1) : i;
        talus_point centre = {index % layout->columns << layout->column_shift,
                              index / layout->columns << layout->row_shift};
        centre.x += centre.y & half ? 0 : half;
        centre.y += talus_level_is_upright(level) ? half : 0;
        if (!talus_diamond_is_live(&tree->shape, level, centre))
            continue;
        const float error = talus_diamond_bounds(tree, level, centre).error;
        uint32_t bits;
        memcpy(&bits, &error, sizeof bits);
        bins[bits >> BIN_SHIFT] += 2.0F * (float)count / (float)sampled;
    }
}

/* The least variance, to two digits, at which the whole terrain fits the default count. */
static double suit_variance(const talus_bintree *tree)
{
    float bins[1 << (31 - BIN_SHIFT)] = {0};
    for (int level = 0; level < tree->shape.levels; level++)
        bin_level(tree, level, bins);
    float triangles = 0;
    for (uint32_t bin = TALUS_COUNT(bins) - 1; bin > 0; bin--) {
        triangles += bins[bin];
        if (triangles > SUITED_COUNT) {
            const uint32_t bits = (bin + 1) << BIN_SHIFT;
            float top;
            memcpy(&top, &bits, sizeof top);
            const double unit = pow(10, floor(log10((double)top)) - 1);
            return ceil(top / unit) * unit;
        }
    }
    return TALUS_EXACT;
}

talus_bintree *talus_bintree_create(const talus_terrain *terrain, const talus_compute *compute,
                                    talus_error *error)
{
    talus_bintree *const tree =
        talus_given(terrain, error) ? talus_allocate(1, sizeof *tree, error) : NULL;
    if (!tree)
        return NULL;
    tree->terrain = terrain;
    tree->compute = compute ? *compute : (talus_compute){0};
    tree->revision = terrain->changes.revision;
    lay_out(tree);
    const size_t recorded = tree->levels[talus_maxi(tree->shape.levels - 1, 0)].first;
    tree->records = talus_allocate(recorded, sizeof *tree->records, error);
    if (!tree->records) {
        free(tree);
        return NULL;
    }
    choose_steps(tree);
    talus_bintree_measure(tree, talus_terrain_whole(terrain));
    tree->suited_variance = suit_variance(tree);
    return tree;
}

void talus_bintree_destroy(talus_bintree *tree)
{
    if (tree)
        free(tree->records);
    free(tree);
}

int talus_bintree_levels(const talus_bintree *tree)
{
    return tree ? tree->shape.levels : 0;
}

void talus_bintree_sync(talus_bintree *tree)
{
    if (!tree || tree->revision == tree->terrain->changes.revision)
        return;
    const talus_changes *const changes = &tree->terrain->changes;
    const talus_region whole = talus_terrain_whole(tree->terrain);
    if (choose_steps(tree)) {
        talus_bintree_measure(tree, whole);
        tree->revision = changes->revision;
    }
    for (talus_region region; talus_changes_next(changes, &tree->revision, whole, &region);)
        talus_bintree_measure(tree, region);
    tree->suited_variance = suit_variance(tree);
}
