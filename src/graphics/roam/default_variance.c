/* With no camera, the mesh for a variance v has 2 triangles for each diamond whose error is over v.
 * So a histogram of the errors, summed from the top, gives the v that fills a budget. The histogram
 * is estimated from a random sample of each level. */
#include "graphics/roam/default_variance.h"

#include "math/random.h"
#include "util/memory.h"

#include <stdlib.h>

enum {
    BUDGET = TALUS_DEFAULT_MAX_COUNT / 100 * 88, /* the rest is left for `distance` */
    SAMPLED_DIAMONDS = 1024,                     /* of each level */
    SAMPLED_PAGES = 8,                           /* of each level of pages */
    BIN_SHIFT = 19, /* an error's bin is its float's top bits: 16 bins an octave */
    BINS = 1 << (31 - BIN_SHIFT)
};

static uint32_t bin_of(float error)
{
    uint32_t bits;
    memcpy(&bits, &error, sizeof bits);
    return bits >> BIN_SHIFT;
}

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
        bins[bin_of(error)] += 2.0F * (float)count / (float)sampled;
    }
}

/* The highest bin that does not fit the budget, or 0. */
static uint32_t first_bin_left_out(const float *bins)
{
    uint32_t bin = BINS - 1;
    for (float triangles = bins[bin]; bin > 0 && triangles <= BUDGET; triangles += bins[bin])
        bin--;
    return bin;
}

/* Does the same for both levels of diamonds that a level of pages holds. A page that cannot be read
 * is left out; that failure is reported when a mesh wants it. */
static void bin_pages(const talus_bintree *tree, int level, float *bins)
{
    const talus_last_sample last = {tree->shape.last.x, tree->shape.last.y};
    const talus_region pages = talus_level_pages(last, level);
    const int count = pages.width * pages.height, sampled = talus_mini(count, SAMPLED_PAGES);
    for (int k = 0; k < sampled; k++) {
        /* One page from each band of rows, in columns that the golden ratio spreads. */
        const int across = (int)(fmod(0.3 + k * 0.618034, 1) * pages.width);
        const talus_page_key key =
            sampled < count
                ? (talus_page_key){level, across, (2 * k + 1) * pages.height / (2 * sampled)}
                : (talus_page_key){level, k % pages.width, k / pages.width};
        talus_page *const page = talus_pages_read(tree->paged, key, NULL);
        for (int i = 0; page && i < TALUS_PAGE_DIAMONDS; i++)
            bins[bin_of(page->bounds[i].error)] += 2.0F * (float)count / (float)sampled;
        free(page);
    }
}

static float triangles_above(const float *bins, uint32_t bin)
{
    float triangles = 0;
    while (++bin < BINS)
        triangles += bins[bin];
    return triangles;
}

/* Fine pages are slow to read, so this stops at the first level that hardly adds to the mesh. */
static void bin_coarse_pages(const talus_bintree *tree, float *bins)
{
    for (int level = tree->shape.order - 1; level >= 0; level--) {
        const uint32_t left_out = first_bin_left_out(bins);
        const float before = triangles_above(bins, left_out);
        bin_pages(tree, level, bins);
        if (left_out > 0 && triangles_above(bins, left_out) < before + BUDGET / 10.0F)
            return;
    }
}

double talus_default_variance(const talus_bintree *tree)
{
    float bins[BINS] = {0};
    if (tree->paged)
        bin_coarse_pages(tree, bins);
    else
        for (int level = 0; level < tree->shape.levels; level++)
            bin_level(tree, level, bins);
    const uint32_t left_out = first_bin_left_out(bins), bits = (left_out + 1) << BIN_SHIFT;
    if (left_out == 0)
        return TALUS_EXACT;
    float top;
    memcpy(&top, &bits, sizeof top);
    const double unit = pow(10, floor(log10((double)top)) - 1);
    return ceil(top / unit) * unit;
}
