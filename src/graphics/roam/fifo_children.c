/* No loop here branches on an error, as that would be mispredicted half the time. */
#include "graphics/roam/fifo_children.h"

#include "graphics/roam/fifo_pages.h"

enum {
    PARENTS = TALUS_BATCH / TALUS_CHILDREN, /* tested at once */
    LOOKAHEAD = 24 /* parents between prefetching bounds and reading them */
};

/* What is the same for every diamond of a run. */
typedef struct level_test {
    const talus_split_criterion *criterion;
    const talus_fifo_queue *queue;
    size_t end; /* of the run */
    int child_level;
    float variance;           /* for the children: see talus_variance_less_sag */
    talus_page_gather *pages; /* if the terrain is paged */
    talus_level_layout child_layout;
    talus_point corners[TALUS_CHILDREN], offsets[TALUS_CHILDREN]; /* the latter to the children */
    ptrdiff_t steps[TALUS_CHILDREN]; /* from child 0's packed bounds to each child's */
} level_test;

static void find_children(level_test *t, int level)
{
    const talus_bintree *const tree = t->criterion->tree;
    t->child_level = level + 1;
    for (int k = 0; k < TALUS_CHILDREN; k++) {
        t->corners[k] = talus_fifo_corner(&tree->shape, level, k);
        t->offsets[k] = talus_child_offset(t->corners[k]);
    }
    if (t->child_level == tree->shape.levels)
        return;
    t->variance = talus_variance_less_sag(t->criterion, t->criterion->sag[t->child_level]);
    t->child_layout = tree->levels[t->child_level];
    /* The steps are the same for all diamonds of the level, so any will do to measure them. */
    const int radius = talus_level_radius(&tree->shape, level);
    const talus_point any = {radius, talus_level_is_axis_aligned(level) ? radius : 2 * radius};
    for (int k = 0; k < TALUS_CHILDREN; k++)
        t->steps[k] =
            (ptrdiff_t)(talus_packed_index(&t->child_layout, talus_point_add(any, t->offsets[k])) -
                        talus_packed_index(&t->child_layout, talus_point_add(any, t->offsets[0])));
}

static TALUS_INLINE const talus_packed_bounds *first_child(const level_test *t, size_t parent)
{
    const talus_point child = talus_point_add(t->queue->centres[parent], t->offsets[0]);
    return &t->criterion->tree->packed[talus_packed_index(&t->child_layout, child)];
}

static TALUS_INLINE size_t later_parent(const level_test *t, size_t parent)
{
    return parent + LOOKAHEAD < t->end ? parent + LOOKAHEAD : parent;
}

/* The packed bounds of an interior diamond's child 0. The bounds do not fit the cache, so this also
 * prefetches those of a later parent. */
static TALUS_INLINE const talus_packed_bounds *packed_children(const level_test *t, size_t parent)
{
    const talus_packed_bounds *const later = first_child(t, later_parent(t, parent));
    for (int k = 0; k < 3; k++)
        __builtin_prefetch(later + t->steps[k]);
    return first_child(t, parent);
}

/* The same for the finest children: the height at the parent's centre. Their bounds come from the
 * samples up to `reach` rows from it. */
static TALUS_INLINE const float *finest_children(const level_test *t, size_t parent,
                                                 ptrdiff_t reach)
{
    const talus_height_view *const heights = &t->criterion->tree->heights;
    const talus_shape *const shape = &t->criterion->tree->shape;
    const float *const later =
        heights->samples + talus_point_number(shape, t->queue->centres[later_parent(t, parent)]);
    for (ptrdiff_t row = -reach; row <= reach; row++)
        __builtin_prefetch(later + row * (ptrdiff_t)heights->stride);
    return heights->samples + talus_point_number(shape, t->queue->centres[parent]);
}

static TALUS_INLINE talus_children split_if(bool split, int k)
{
    return (talus_children)(split * TALUS_CHILD_SPLIT << TALUS_CHILD_BITS * k);
}

enum { ERROR_ONLY_LEAVES = (TALUS_CHILD_VISIBLE | TALUS_CHILD_ERROR_ONLY) * TALUS_EACH_CHILD };

static void test_errors(const level_test *t, size_t begin)
{
    const float variance = t->variance;
    talus_children *restrict results = t->queue->children;
    for (size_t i = begin; i < t->end; i++) {
        const talus_packed_bounds *const packed = packed_children(t, i);
        talus_children children = ERROR_ONLY_LEAVES;
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_CHILDREN; k++)
            children |= split_if(packed[t->steps[k]].error > variance, k);
        results[i] = children;
    }
}

/* The finest children lie one cell south, east, north and west of the parent's centre, each with
 * its hypotenuse at right angles to that direction. */
typedef struct finest_child {
    const float *centre;
    ptrdiff_t along, across;
} finest_child;

static TALUS_INLINE finest_child finest_child_of(const level_test *t, const float *parent, int k)
{
    const ptrdiff_t south = (ptrdiff_t)t->criterion->tree->heights.stride, out = k % 2 ? 1 : south;
    return (finest_child){parent + (k < 2 ? out : -out), k % 2 ? south : 1, out};
}

/* The variance is a float, so an error is over it exactly when it is once rounded up. */
static void test_finest_errors(const level_test *t, size_t begin)
{
    const double variance = t->variance;
    talus_children *restrict results = t->queue->children;
    for (size_t i = begin; i < t->end; i++) {
        const float *const parent = finest_children(t, i, 1);
        talus_children children = ERROR_ONLY_LEAVES;
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_CHILDREN; k++) {
            const finest_child child = finest_child_of(t, parent, k);
            const float *const at = child.centre;
            children |= split_if(
                talus_midpoint_error(at[-child.along], *at, at[child.along]) > variance, k);
        }
        results[i] = children;
    }
}

static TALUS_INLINE void gather_packed(const level_test *restrict t, size_t first, size_t count,
                                       talus_batch *restrict batch)
{
    talus_packed_bounds packed[TALUS_BATCH];
    for (size_t i = 0; i < count; i++) {
        const talus_packed_bounds *const children = packed_children(t, first + i);
#pragma GCC unroll 4
        for (size_t k = 0; k < TALUS_CHILDREN; k++)
            packed[i * TALUS_CHILDREN + k] = children[t->steps[k]];
    }
    for (size_t i = 0; i < count * TALUS_CHILDREN; i++)
        talus_batch_set_bounds(batch, i, talus_unpack_bounds(t->criterion->tree, packed[i]));
}

/* Copies each child's five samples side by side, so that the bounds are found a vector at a time.
 */
static TALUS_INLINE void gather_finest(const level_test *restrict t, size_t first, size_t count,
                                       talus_batch *restrict batch)
{
    float samples[5 * TALUS_BATCH];
    float *const centres = samples + 2 * (ptrdiff_t)TALUS_BATCH;
    const ptrdiff_t along = TALUS_BATCH, across = 2 * along;
    for (size_t i = 0; i < count; i++) {
        const float *const parent = finest_children(t, first + i, 2);
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_CHILDREN; k++) {
            const finest_child child = finest_child_of(t, parent, k);
            float *const to = centres + i * TALUS_CHILDREN + k;
            to[-across] = child.centre[-child.across];
            to[-along] = child.centre[-child.along];
            to[0] = child.centre[0];
            to[along] = child.centre[child.along];
            to[across] = child.centre[child.across];
        }
    }
    const float water_level = t->criterion->tree->water_level;
    for (size_t i = 0; i < count * TALUS_CHILDREN; i++)
        talus_batch_set_bounds(
            batch, i,
            talus_up_to_water(talus_finest_bounds(centres + i, along, across), water_level));
}

static void test_paged_errors(const level_test *t, size_t first, size_t count, talus_batch *batch)
{
    talus_page_gather_next(t->pages, batch);
    for (size_t i = 0; i < count; i++) {
        talus_children children = ERROR_ONLY_LEAVES;
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_CHILDREN; k++)
            children |= split_if(batch->error[i * TALUS_CHILDREN + (size_t)k] > t->variance, k);
        t->queue->children[first + i] = children;
    }
}

static TALUS_INLINE void store_priorities(const level_test *restrict t, size_t first, size_t count,
                                          const talus_batch *restrict batch)
{
    talus_fifo_priorities *restrict priorities = t->queue->priorities + first;
    for (size_t i = 0; i < count; i++)
#pragma omp simd
        for (size_t k = 0; k < TALUS_CHILDREN; k++) {
            const float priority = batch->priority[i * TALUS_CHILDREN + k];
            priorities[i].children[k] =
                batch->flags[i * TALUS_CHILDREN + k] & TALUS_FLAG_REQUIRED ? INFINITY : priority;
        }
}

static void classify(const talus_split_criterion *criterion, talus_batch *batch)
{
    (criterion->fills_budget ? talus_batch_prioritise : talus_batch_classify)(criterion, batch);
}

static TALUS_INLINE void test_interior(const level_test *restrict t, size_t first, size_t count,
                                       talus_batch *restrict batch)
{
    const talus_split_criterion *const criterion = t->criterion;
    for (size_t i = 0; i < count; i++)
#pragma omp simd
        for (size_t k = 0; k < TALUS_CHILDREN; k++) {
            const talus_point child = talus_point_add(t->queue->centres[first + i], t->offsets[k]);
            batch->x[i * TALUS_CHILDREN + k] = (float)child.x;
            batch->y[i * TALUS_CHILDREN + k] = (float)child.y;
        }
    if (criterion->tree->paged)
        talus_page_gather_next(t->pages, batch);
    else if (t->child_level == criterion->tree->shape.levels - 1)
        gather_finest(t, first, count, batch);
    else
        gather_packed(t, first, count, batch);
    classify(criterion, batch);
    if (criterion->fills_budget)
        store_priorities(t, first, count, batch);

    const int split_if_visible = t->child_level < criterion->split_levels ? TALUS_CHILD_SPLIT : 0;
    talus_children *restrict results = t->queue->children + first;
    for (size_t i = 0; i < count; i++) {
        int flags = 0;
#pragma GCC unroll 4
        for (size_t k = 0; k < TALUS_CHILDREN; k++)
            flags |= batch->flags[i * TALUS_CHILDREN + k] << TALUS_CHILD_BITS * k;
        const int may_split = (flags & TALUS_EACH_CHILD) * split_if_visible;
        results[i] = (talus_children)(flags & (ERROR_ONLY_LEAVES | may_split));
    }
}

static TALUS_AVX2 void test_interior_avx2(const level_test *t, size_t first, size_t count,
                                          talus_batch *batch)
{
    test_interior(t, first, count, batch);
}

static void test_interior_plain(const level_test *t, size_t first, size_t count, talus_batch *batch)
{
    test_interior(t, first, count, batch);
}

static int bits_of_child(const level_test *t, talus_point parent, int k, int flags)
{
    const talus_shape *const shape = &t->criterion->tree->shape;
    const talus_point child = talus_point_add(parent, t->offsets[k]);
    const bool split = talus_diamond_is_valid(shape, t->child_level, child) &&
                       talus_criterion_wants_split(t->criterion, t->child_level, child, flags);
    talus_triangle unused;
    const bool has_area =
        talus_is_interior(shape, parent, talus_level_radius(shape, t->child_level - 1)) ||
        talus_diamond_quarter(shape, parent, t->corners[k], &unused);
    return (flags & (TALUS_CHILD_VISIBLE | TALUS_CHILD_ERROR_ONLY)) |
           (split ? TALUS_CHILD_SPLIT : 0) | (has_area ? 0 : TALUS_CHILD_NO_AREA);
}

/* The whole criterion, with clamping. The other tests are faster special cases. */
static void test_anywhere(const level_test *t, size_t first, size_t count, talus_batch *batch)
{
    const talus_split_criterion *const criterion = t->criterion;
    const talus_bintree *const tree = criterion->tree;
    const talus_point *const parents = t->queue->centres + first;
    int set_flags[TALUS_BATCH] = {0};
    for (size_t i = 0; i < count * TALUS_CHILDREN; i++) {
        const talus_point child =
            talus_point_add(parents[i / TALUS_CHILDREN], t->offsets[i % TALUS_CHILDREN]);
        if (t->child_level == tree->shape.levels ||
            !talus_diamond_is_valid(&tree->shape, t->child_level, child)) {
            set_flags[i] = TALUS_FLAG_VISIBLE;
            continue;
        }
        talus_batch_set(batch, (int)i, criterion, t->child_level, child,
                        talus_diamond_bounds(tree, t->child_level, child));
        if (talus_criterion_is_oversized(criterion, t->child_level, child))
            set_flags[i] = TALUS_FLAG_REQUIRED;
    }
    classify(criterion, batch);
    for (size_t i = 0; i < count * TALUS_CHILDREN; i++)
        batch->flags[i] |= set_flags[i];
    if (criterion->fills_budget)
        store_priorities(t, first, count, batch);
    for (size_t i = 0; i < count; i++) {
        int children = 0;
        for (int k = 0; k < TALUS_CHILDREN; k++)
            children |=
                bits_of_child(t, parents[i], k, batch->flags[i * TALUS_CHILDREN + (size_t)k])
                << TALUS_CHILD_BITS * k;
        t->queue->children[first + i] = (talus_children)children;
    }
}

typedef void batch_test(const level_test *t, size_t first, size_t count, talus_batch *batch);

static void test_in_batches(const level_test *t, size_t begin, batch_test *test)
{
    talus_batch batch = {0};
    for (int i = 0; i < TALUS_BATCH && t->child_level < t->criterion->tree->shape.levels; i++) {
        batch.half_width[i] = t->criterion->half_width[t->child_level];
        batch.half_side[i] = t->criterion->half_side[t->child_level];
        batch.sag[i] = t->criterion->sag[t->child_level];
    }
    for (size_t first = begin; first < t->end; first += PARENTS) {
        const size_t count = t->end - first < PARENTS ? t->end - first : PARENTS;
        batch.count = (int)count * TALUS_CHILDREN;
        test(t, first, count, &batch);
    }
}

void talus_fifo_test_children(const talus_split_criterion *criterion, const talus_fifo_queue *queue,
                              const talus_fifo_run *run)
{
    talus_page_gather pages;
    level_test t = {.criterion = criterion, .queue = queue, .end = run->end, .pages = &pages};
    find_children(&t, run->level);
    const int levels = criterion->tree->shape.levels;
    if (criterion->tree->paged && run->kind != TALUS_FIFO_BOUNDARY && t.child_level < levels)
        talus_page_gather_begin(&pages, criterion->tree, queue, run);
    if (run->kind == TALUS_FIFO_BOUNDARY || talus_criterion_has_oversized(criterion, t.child_level))
        test_in_batches(&t, run->begin, test_anywhere);
    else if (t.child_level == levels ||
             (run->kind == TALUS_FIFO_ERROR_ONLY && t.child_level >= criterion->split_levels))
        for (size_t i = run->begin; i < run->end; i++)
            queue->children[i] = TALUS_CHILD_VISIBLE * TALUS_EACH_CHILD;
    else if (run->kind == TALUS_FIFO_VIEW_DEPENDENT)
        test_in_batches(&t, run->begin, criterion->avx2 ? test_interior_avx2 : test_interior_plain);
    else if (criterion->tree->paged)
        test_in_batches(&t, run->begin, test_paged_errors);
    else if (t.child_level == levels - 1)
        test_finest_errors(&t, run->begin);
    else
        test_errors(&t, run->begin);
}
