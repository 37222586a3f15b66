#include "math/quadtree.h"

#include "math/scalar.h"
#include "util/error.h"
#include "util/memory.h"

#include <assert.h>
#include <stdlib.h>

enum {
    MAX_DEPTH = 16,
    DIGIT_BITS = 8,
    DIGITS = 1 << DIGIT_BITS,
    FEW_LEAVES = 8, /* a search looks through so few without going deeper */
    LOOK_AHEAD = 16,
    REPORT_EVERY = 1 << 20
};

typedef struct entry {
    uint32_t key, point;
} entry;

static uint32_t spread_bits(uint32_t bits)
{
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return (bits | bits << 1) & 0x55555555;
}

static uint32_t morton_code(const talus_quadtree *tree, double x, double y)
{
    return spread_bits((uint32_t)((x - tree->bounds.west) / tree->leaf_size)) |
           spread_bits((uint32_t)((y - tree->bounds.south) / tree->leaf_size)) << 1;
}

/* One pass of a radix sort. */
static void sort_by_digit(const entry *from, size_t count, int shift, entry *to)
{
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].key >> shift) % DIGITS + 1]++;
    for (int digit = 0; digit < DIGITS; digit++)
        starts[digit + 1] += starts[digit];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i].key >> shift) % DIGITS]++] = from[i];
}

static bool merge_leaves(talus_quadtree *tree, const talus_points *points, const entry *sorted,
                         talus_progress progress, talus_error *error)
{
    talus_points *const leaves = &tree->leaves;
    talus_vec3 sum = {0};
    double merged = 0;
    for (size_t i = 0; i < points->count; i++) {
        if (i % REPORT_EVERY == 0 &&
            !talus_progress_report(progress, 0.5 + 0.5 * (double)i / (double)points->count, error))
            return false;
        if (i + LOOK_AHEAD < points->count) {
            const size_t soon = sorted[i + LOOK_AHEAD].point;
            __builtin_prefetch(points->x + soon);
            __builtin_prefetch(points->y + soon);
            __builtin_prefetch(points->z + soon);
        }
        const size_t at = sorted[i].point;
        sum = (talus_vec3){sum.x + points->x[at], sum.y + points->y[at], sum.z + points->z[at]};
        merged++;
        if (i + 1 < points->count && sorted[i + 1].key == sorted[i].key)
            continue;
        leaves->x[leaves->count] = sum.x / merged;
        leaves->y[leaves->count] = sum.y / merged;
        leaves->z[leaves->count] = (float)(sum.z / merged);
        tree->keys[leaves->count++] = sorted[i].key;
        sum = (talus_vec3){0};
        merged = 0;
    }
    return true;
}

bool talus_quadtree_build(talus_quadtree *tree, const talus_points *points, double leaf_size,
                          talus_progress progress, talus_error *error)
{
    const talus_box bounds = talus_points_bounds(points);
    const double side = talus_max(bounds.east - bounds.west, bounds.north - bounds.south);
    *tree = (talus_quadtree){.bounds = bounds,
                             .leaf_size = talus_max(leaf_size, side / ((1 << MAX_DEPTH) - 1))};
    while (side / tree->leaf_size >= 1 << tree->depth)
        tree->depth++;
    const size_t count = points->count;
    entry *sorted = talus_allocate(count, sizeof *sorted, error);
    entry *spare = talus_allocate(count, sizeof *spare, error);
    tree->keys = talus_allocate(count, sizeof *tree->keys, error);
    bool built =
        sorted && spare && tree->keys && talus_points_allocate(&tree->leaves, count, error);
    for (size_t i = 0; built && i < count; i++)
        sorted[i] = (entry){morton_code(tree, points->x[i], points->y[i]), (uint32_t)i};
    for (int shift = 0; built && shift < 2 * tree->depth; shift += DIGIT_BITS) {
        built = talus_progress_report(progress, 0.25 * shift / tree->depth, error);
        entry *const unsorted = sorted;
        sort_by_digit(unsorted, count, shift, spare);
        sorted = spare;
        spare = unsorted;
    }
    free(spare);
    built = built && merge_leaves(tree, points, sorted, progress, error);
    free(sorted);
    return built;
}

void talus_quadtree_release(talus_quadtree *tree)
{
    talus_points_release(&tree->leaves);
    free(tree->keys);
}

typedef struct search {
    const talus_quadtree *tree;
    double x, y;
    size_t wanted, found;
    size_t *leaves;
    double distances[TALUS_QUADTREE_MAX_NEIGHBOURS]; /* squared */
} search;

/* A square of 2^level leaves a side, which holds the leaves from `first` up to `end`. */
typedef struct node {
    int level;
    double west, south;
    size_t first, end;
} node;

static bool is_near_enough(const search *state, double dx, double dy)
{
    return state->found < state->wanted || dx * dx + dy * dy < state->distances[state->found - 1];
}

static void consider(search *state, size_t leaf)
{
    const double dx = state->tree->leaves.x[leaf] - state->x;
    const double dy = state->tree->leaves.y[leaf] - state->y;
    if (!is_near_enough(state, dx, dy))
        return;
    state->found += state->found < state->wanted;
    size_t rank = state->found - 1;
    for (; rank > 0 && state->distances[rank - 1] > dx * dx + dy * dy; rank--) {
        state->distances[rank] = state->distances[rank - 1];
        state->leaves[rank] = state->leaves[rank - 1];
    }
    state->distances[rank] = dx * dx + dy * dy;
    state->leaves[rank] = leaf;
}

static size_t quadrant_start(const uint32_t *keys, node parent, unsigned quadrant)
{
    while (parent.first < parent.end) {
        const size_t middle = (parent.first + parent.end) / 2;
        if ((keys[middle] >> 2 * (parent.level - 1)) % 4 < quadrant)
            parent.first = middle + 1;
        else
            parent.end = middle;
    }
    return parent.first;
}

static void visit(search *state, node parent)
{
    if (parent.end - parent.first <= FEW_LEAVES) {
        for (size_t leaf = parent.first; leaf < parent.end; leaf++)
            consider(state, leaf);
        return;
    }
    const double half = ldexp(state->tree->leaf_size, parent.level - 1);
    const unsigned nearest =
        (state->x >= parent.west + half ? 1U : 0U) | (state->y >= parent.south + half ? 2U : 0U);
    for (unsigned turn = 0; turn < 4; turn++) {
        const unsigned quadrant = nearest ^ turn;
        const double west = parent.west + (quadrant & 1 ? half : 0);
        const double south = parent.south + (quadrant & 2 ? half : 0);
        if (is_near_enough(state, talus_clamp(state->x, west, west + half) - state->x,
                           talus_clamp(state->y, south, south + half) - state->y))
            visit(state, (node){parent.level - 1, west, south,
                                quadrant_start(state->tree->keys, parent, quadrant),
                                quadrant_start(state->tree->keys, parent, quadrant + 1)});
    }
}

size_t talus_quadtree_nearest(const talus_quadtree *tree, double x, double y, size_t wanted,
                              size_t *leaves)
{
    assert(wanted >= 1 && wanted <= TALUS_QUADTREE_MAX_NEIGHBOURS);
    search state = {.tree = tree, .x = x, .y = y, .wanted = wanted};
    state.leaves = leaves;
    visit(&state,
          (node){tree->depth, tree->bounds.west, tree->bounds.south, 0, tree->leaves.count});
    return state.found;
}
