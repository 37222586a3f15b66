/* With no camera, the mesh for a variance v has 2 triangles for each diamond whose error is over v.
 * So a histogram of the errors, summed from the top, gives the v that fills a budget. The histogram
 * is estimated from a random sample of each level. */
#include "graphics/roam/default_variance.h"

#include "math/random.h"
#include "util/memory.h"

enum {
    BUDGET = TALUS_DEFAULT_MAX_COUNT / 100 * 88, /* the rest is left for `distance` */
    SAMPLED_DIAMONDS = 1024,                     /* of each level */
    BIN_SHIFT = 19 /* an error's bin is its float's top bits: 16 bins an octave */
};

/* Adds the triangles that splitting each diamond of a level gives to the bin of its error. */
static void bin_level(const talus_bintree *tree, int level, float *bins)
{
    const talus_level_layout *const layout = &tree->levels[level];
    const int radius = talus_level_radius(&tree->shape, level);
    const int count = layout->columns * layout->rows;
    const int sampled = talus_mini(count, SAMPLED_DIAMONDS);
    talus_random random = {(uint64_t)level};
    for (int i = 0; i < sampled; i++) {
        const int index = sampled < count ? talus_random_int(&random, 0, count - 1) : i;
        talus_point centre = {index % layout->columns << layout->column_shift,
                              index / layout->columns << layout->row_shift};
        centre.x += centre.y & radius ? 0 : radius;
        centre.y += talus_level_is_axis_aligned(level) ? radius : 0;
        if (!talus_diamond_is_valid(&tree->shape, level, centre))
            continue;
        const float error = talus_diamond_bounds(tree, level, centre).error;
        uint32_t bits;
        memcpy(&bits, &error, sizeof bits);
        bins[bits >> BIN_SHIFT] += 2.0F * (float)count / (float)sampled;
    }
}

double talus_default_variance(const talus_bintree *tree)
{
    float bins[1 << (31 - BIN_SHIFT)] = {0};
    for (int level = 0; level < tree->shape.levels; level++)
        bin_level(tree, level, bins);
    float triangles = 0;
    for (uint32_t bin = TALUS_COUNT(bins) - 1; bin > 0; bin--) {
        triangles += bins[bin];
        if (triangles > BUDGET) {
            const uint32_t bits = (bin + 1) << BIN_SHIFT;
            float top;
            memcpy(&top, &bits, sizeof top);
            const double unit = pow(10, floor(log10((double)top)) - 1);
            return ceil(top / unit) * unit;
        }
    }
    return TALUS_EXACT;
}
