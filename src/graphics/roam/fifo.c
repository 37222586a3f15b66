/* Expanding a split diamond tests its four children. A child that is to be split is queued. Any
 * other is a leaf, and its half inside this parent is written out as a triangle. Both of a child's
 * parents test it and agree, and only the one to its west or north queues it. */
#include "graphics/roam/fifo.h"

#include "util/memory.h"

#include <stdlib.h>

enum {
    PARENTS = TALUS_BATCH / TALUS_CHILDREN, /* expanded at once */
    LOOKAHEAD = 12 /* parents between prefetching bounds and reading them */
};

/* A triangle and a spare word, which the next triangle overwrites: one addition and one store. */
typedef uint32_t padded_triangle __attribute__((vector_size(16)));

/* What is the same for every diamond of the level being expanded. Child k lies between corners k
 * and k + 1, and its half inside the parent is quarter k. */
typedef struct expansion {
    talus_fifo *fifo;
    const talus_split_criterion *criterion;
    int child_level;
    bool children_split; /* they may be, as far as the budget and min_size go */
    bool finest_children;
    int child_half_width;
    talus_level_layout child_layout;
    talus_point corners[TALUS_CHILDREN], children[TALUS_CHILDREN];
    padded_triangle quarters[TALUS_CHILDREN]; /* from the centre's sample number to the corners' */
    ptrdiff_t child_steps[TALUS_CHILDREN];    /* from child 0's packed bounds to each child's */
    const talus_point *last_parent;           /* in the queue being expanded */
    talus_batch batch;
} expansion;

bool talus_triangles_reserve(talus_triangles *triangles, size_t more, talus_error *error)
{
    return talus_reserve(&triangles->items, &triangles->capacity, triangles->count + more,
                         sizeof *triangles->items, error);
}

static bool reserve(talus_fifo *fifo, size_t children, talus_error *error)
{
    for (int kind = 0; kind < TALUS_FIFO_QUEUES; kind++) {
        talus_fifo_queue *const queue = &fifo->queues[kind];
        if (!talus_reserve(&queue->centres, &queue->capacity, queue->tail + children,
                           sizeof *queue->centres, error))
            return false;
    }
    /* One more, for the spare word of the last. */
    return talus_triangles_reserve(&fifo->drawn, children + 1, error) &&
           talus_triangles_reserve(&fifo->culled, children + 1, error);
}

/* A parent queues its children 0 and 1, which are those to its east and south. */
enum { QUEUED_CHILDREN = 2 };

static void begin_level(expansion *e, int level)
{
    const talus_bintree *const tree = e->criterion->tree;
    const talus_shape *const shape = &tree->shape;
    e->child_level = level + 1;
    e->children_split = !e->fifo->limited && e->child_level < e->criterion->split_levels;
    e->finest_children = e->child_level == shape->levels - 1;
    talus_point corners[TALUS_CORNERS];
    talus_level_corners(shape, level, corners);
    for (int k = 0; k < TALUS_CHILDREN; k++) {
        const talus_point corner =
            corners[(k + (talus_level_is_axis_aligned(level) ? 3 : 2)) % TALUS_CHILDREN];
        e->corners[k] = corner;
        e->children[k] = talus_child_offset(corner);
        e->quarters[k] = (padded_triangle){talus_point_number(shape, corner),
                                           talus_point_number(shape, talus_point_turn(corner))};
    }
    if (e->child_level == shape->levels)
        return;
    e->child_layout = tree->levels[e->child_level];
    e->child_half_width = talus_octagon_half_width(shape, e->child_level);
    /* The steps are the same for all diamonds of the level, so any will do to measure them. */
    const int radius = talus_level_radius(shape, level);
    const talus_point any = {radius, talus_level_is_axis_aligned(level) ? radius : 2 * radius};
    for (int k = 0; k < TALUS_CHILDREN; k++)
        e->child_steps[k] =
            (ptrdiff_t)(talus_packed_index(&e->child_layout, talus_point_add(any, e->children[k])) -
                        talus_packed_index(&e->child_layout, talus_point_add(any, e->children[0])));
}

static TALUS_INLINE void write_quarter(talus_triangle *to, const expansion *e, uint32_t centre,
                                       int k)
{
    const padded_triangle triangle = e->quarters[k] + centre;
    memcpy(to, &triangle, sizeof triangle);
}

static TALUS_INLINE const talus_packed_bounds *first_child(const expansion *e, talus_point parent)
{
    return &e->criterion->tree->packed[talus_packed_index(&e->child_layout,
                                                          talus_point_add(parent, e->children[0]))];
}

/* Where the bounds of an interior diamond's children come from: the packed bounds of child 0 or,
 * for the finest level, the heights round the parent's centre. */
typedef struct child_source {
    const talus_packed_bounds *packed;
    const float *centre;
} child_source;

/* The bounds do not fit the cache, so this also prefetches those of a later parent. */
static TALUS_INLINE child_source child_source_of(const expansion *e, const talus_point *parent,
                                                 bool finest)
{
    const talus_bintree *const tree = e->criterion->tree;
    const talus_point later = e->last_parent - parent > LOOKAHEAD ? parent[LOOKAHEAD] : *parent;
    if (!finest) {
        for (int k = 0; k < 3; k++)
            __builtin_prefetch(first_child(e, later) + e->child_steps[k]);
        return (child_source){.packed = first_child(e, *parent)};
    }
    const talus_height_view *const heights = &tree->heights;
    for (ptrdiff_t row = -2; row <= 2; row++)
        __builtin_prefetch(heights->samples + talus_point_number(&tree->shape, later) +
                           row * (ptrdiff_t)heights->stride);
    return (child_source){.centre = heights->samples + talus_point_number(&tree->shape, *parent)};
}

/* The finest children lie one cell south, east, north and west of the parent's centre, each with
 * its hypotenuse at right angles to that direction. */
static TALUS_INLINE talus_bounds child_bounds(const expansion *e, child_source children, int k,
                                              bool finest)
{
    if (!finest)
        return talus_unpack_bounds(e->criterion->tree, children.packed[e->child_steps[k]]);
    const ptrdiff_t south = (ptrdiff_t)e->criterion->tree->heights.stride, out = k % 2 ? 1 : south;
    return talus_up_to_water(
        talus_finest_bounds(children.centre + (k < 2 ? out : -out), k % 2 ? south : 1, out),
        e->criterion->tree->water_level);
}

/* This loop and expand_view_dependent's write every triangle and every child, and advance the
 * output pointer only past those to keep. A branch on the error would be mispredicted half the
 * time. */
static TALUS_INLINE void expand_error_only(const expansion *restrict e,
                                           const talus_point *restrict parents, int count,
                                           bool finest)
{
    talus_fifo *const fifo = e->fifo;
    talus_fifo_queue *const queue = &fifo->queues[TALUS_FIFO_ERROR_ONLY];
    const talus_shape shape = e->criterion->tree->shape;
    const float variance = e->criterion->variance;
    talus_triangle *restrict drawn = fifo->drawn.items + fifo->drawn.count;
    talus_point *restrict tail = queue->centres + queue->tail;
    for (int i = 0; i < count; i++) {
        const child_source children = child_source_of(e, parents + i, finest);
        bool splits[TALUS_CHILDREN];
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_CHILDREN; k++)
            splits[k] = child_bounds(e, children, k, finest).error > variance;
        const uint32_t centre = talus_point_number(&shape, parents[i]);
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_CHILDREN; k++) {
            write_quarter(drawn, e, centre, k);
            drawn += !splits[k];
            if (k < QUEUED_CHILDREN) {
                *tail = talus_point_add(parents[i], e->children[k]);
                tail += splits[k];
            }
        }
    }
    fifo->drawn.count = (size_t)(drawn - fifo->drawn.items);
    queue->tail = (size_t)(tail - queue->centres);
}

/* For interior diamonds whose children are all leaves, and all drawn. */
static void expand_to_leaves(const expansion *e, const talus_point *parents, int count)
{
    talus_triangle *drawn = e->fifo->drawn.items + e->fifo->drawn.count;
    for (int i = 0; i < count; i++) {
        const uint32_t centre = talus_point_number(&e->criterion->tree->shape, parents[i]);
        for (int k = 0; k < TALUS_CHILDREN; k++)
            write_quarter(drawn++, e, centre, k);
    }
    e->fifo->drawn.count += (size_t)count * TALUS_CHILDREN;
}

static TALUS_INLINE void gather_children(expansion *restrict e, const talus_point *restrict parents,
                                         int count, bool finest)
{
    e->batch.count = count * TALUS_CHILDREN;
    for (int i = 0; i < count; i++) {
        const child_source children = child_source_of(e, parents + i, finest);
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_CHILDREN; k++) {
            const talus_point child = talus_point_add(parents[i], e->children[k]);
            talus_batch_set(&e->batch, i * TALUS_CHILDREN + k, e->criterion, e->child_level, child,
                            child_bounds(e, children, k, finest));
        }
    }
}

static void expand_view_dependent(expansion *restrict e, const talus_point *restrict parents,
                                  int count)
{
    if (e->finest_children)
        gather_children(e, parents, count, true);
    else
        gather_children(e, parents, count, false);
    talus_batch_classify(e->criterion, &e->batch);

    talus_fifo *const fifo = e->fifo;
    talus_fifo_queue *const view_dependent = &fifo->queues[TALUS_FIFO_VIEW_DEPENDENT];
    talus_fifo_queue *const error_only = &fifo->queues[TALUS_FIFO_ERROR_ONLY];
    talus_triangle *restrict drawn = fifo->drawn.items + fifo->drawn.count;
    talus_point *restrict view_dependent_tail = view_dependent->centres + view_dependent->tail;
    talus_point *restrict error_only_tail = error_only->centres + error_only->tail;
    const int split_flag = e->children_split ? TALUS_FLAG_TOO_COARSE : 0;
    for (int i = 0; i < count; i++) {
        const uint32_t centre = talus_point_number(&e->criterion->tree->shape, parents[i]);
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_CHILDREN; k++) {
            const int flags = e->batch.flags[i * TALUS_CHILDREN + k];
            if (!(flags & TALUS_FLAG_VISIBLE)) {
                write_quarter(&fifo->culled.items[fifo->culled.count++], e, centre, k);
                continue;
            }
            const bool split = flags & split_flag, is_error_only = flags & TALUS_FLAG_ERROR_ONLY;
            write_quarter(drawn, e, centre, k);
            drawn += !split;
            if (k < QUEUED_CHILDREN) {
                *view_dependent_tail = *error_only_tail =
                    talus_point_add(parents[i], e->children[k]);
                view_dependent_tail += split & !is_error_only;
                error_only_tail += split & is_error_only;
            }
        }
    }
    fifo->drawn.count = (size_t)(drawn - fifo->drawn.items);
    view_dependent->tail = (size_t)(view_dependent_tail - view_dependent->centres);
    error_only->tail = (size_t)(error_only_tail - error_only->centres);
}

static void enqueue(talus_fifo *fifo, talus_fifo_kind kind, talus_point centre)
{
    fifo->queues[kind].centres[fifo->queues[kind].tail++] = centre;
}

static void emit(talus_fifo *fifo, bool visible, talus_triangle triangle)
{
    talus_triangles *const list = visible ? &fifo->drawn : &fifo->culled;
    list->items[list->count++] = triangle;
}

/* Queues child k, or writes out its half. A child on the west or north edge has no other parent to
 * queue it. */
static void queue_or_emit_child(expansion *e, talus_point parent, int k, int flags, bool may_split)
{
    const talus_shape *const shape = &e->criterion->tree->shape;
    const talus_point child = talus_point_add(parent, e->children[k]);
    talus_triangle triangle;
    if (!may_split || !talus_criterion_wants_split(e->criterion, e->child_level, child, flags)) {
        if (talus_diamond_quarter(shape, parent, e->corners[k], &triangle))
            emit(e->fifo, flags & TALUS_FLAG_VISIBLE, triangle);
    } else if (k < QUEUED_CHILDREN || child.x == 0 || child.y == 0) {
        if (!talus_is_interior(shape, child, e->child_half_width))
            enqueue(e->fifo, TALUS_FIFO_BOUNDARY, child);
        else
            enqueue(e->fifo,
                    flags & TALUS_FLAG_ERROR_ONLY ? TALUS_FIFO_ERROR_ONLY
                                                  : TALUS_FIFO_VIEW_DEPENDENT,
                    child);
    }
}

/* The whole criterion, with clamping. The other expand_ functions are faster special cases. */
static void expand_general(expansion *e, const talus_point *parents, int count)
{
    const talus_bintree *const tree = e->criterion->tree;
    bool valid[TALUS_BATCH] = {0};
    e->batch.count = count * TALUS_CHILDREN;
    for (int i = 0; i < count * TALUS_CHILDREN && e->child_level < tree->shape.levels; i++) {
        const talus_point child =
            talus_point_add(parents[i / TALUS_CHILDREN], e->children[i % TALUS_CHILDREN]);
        valid[i] = talus_diamond_is_valid(&tree->shape, e->child_level, child);
        if (valid[i])
            talus_batch_set(&e->batch, i, e->criterion, e->child_level, child,
                            talus_diamond_bounds(tree, e->child_level, child));
    }
    talus_batch_classify(e->criterion, &e->batch);
    for (int i = 0; i < count * TALUS_CHILDREN; i++)
        queue_or_emit_child(e, parents[i / TALUS_CHILDREN], i % TALUS_CHILDREN,
                            valid[i] ? e->batch.flags[i] : TALUS_FLAG_VISIBLE,
                            valid[i] && e->children_split);
}

static void expand(expansion *e, talus_fifo_kind kind, const talus_point *parents, int count)
{
    const talus_split_criterion *const criterion = e->criterion;
    const bool sizes_matter =
        e->child_level < talus_maxi(criterion->oversized_levels[0], criterion->oversized_levels[1]);
    if (kind == TALUS_FIFO_BOUNDARY || sizes_matter)
        expand_general(e, parents, count);
    else if (e->child_level == criterion->tree->shape.levels ||
             (kind == TALUS_FIFO_ERROR_ONLY && !e->children_split))
        expand_to_leaves(e, parents, count);
    else if (kind == TALUS_FIFO_VIEW_DEPENDENT)
        expand_view_dependent(e, parents, count);
    else if (e->finest_children)
        expand_error_only(e, parents, count, true);
    else
        expand_error_only(e, parents, count, false);
}

/* Writes both halves of a leaf whose parents have written neither. */
static void emit_leaf(talus_fifo *fifo, const talus_shape *shape, int level, talus_point centre,
                      bool visible)
{
    const talus_point to_end = talus_hypotenuse_end(shape, level, centre);
    talus_triangle triangle;
    for (int sign = -1; sign <= 1; sign += 2)
        if (talus_diamond_half(shape, centre, (talus_point){sign * to_end.x, sign * to_end.y},
                               &triangle))
            emit(fifo, visible, triangle);
}

/* Counts the splits waiting in a queue against the budget, in order. Those that do not fit leave
 * the queue, and become leaves. */
static bool apply_budget(talus_fifo *fifo, const talus_split_criterion *criterion, int level,
                         talus_fifo_kind kind, talus_error *error)
{
    const talus_shape *const shape = &criterion->tree->shape;
    talus_fifo_queue *const queue = &fifo->queues[kind];
    size_t end = queue->head;
    if (kind == TALUS_FIFO_BOUNDARY) {
        for (; end < queue->tail; end++) {
            const size_t count =
                fifo->count + (size_t)talus_diamond_split_cost(shape, level, queue->centres[end]);
            if (count > criterion->max_count)
                break;
            fifo->count = count;
        }
    } else {
        const size_t affordable = (criterion->max_count - fifo->count) / 2;
        end += affordable < queue->tail - end ? affordable : queue->tail - end;
        fifo->count += 2 * (end - queue->head);
    }
    if (!talus_triangles_reserve(&fifo->drawn, 2 * (queue->tail - end), error))
        return false;
    for (size_t i = end; i < queue->tail; i++)
        emit_leaf(fifo, shape, level, queue->centres[i], true);
    fifo->limited |= end < queue->tail;
    queue->tail = end;
    return true;
}

static bool expand_level(expansion *e, int level, talus_error *error)
{
    talus_fifo *const fifo = e->fifo;
    size_t ends[TALUS_FIFO_QUEUES], parents = 0;
    for (talus_fifo_kind kind = 0; kind < TALUS_FIFO_QUEUES; kind++) {
        if (!apply_budget(fifo, e->criterion, level, kind, error))
            return false;
        ends[kind] = fifo->queues[kind].tail;
        parents += ends[kind] - fifo->queues[kind].head;
    }
    if (!reserve(fifo, TALUS_CHILDREN * parents, error))
        return false;
    begin_level(e, level);
    for (talus_fifo_kind kind = 0; kind < TALUS_FIFO_QUEUES; kind++)
        for (talus_fifo_queue *const queue = &fifo->queues[kind]; queue->head < ends[kind];) {
            const size_t waiting = ends[kind] - queue->head;
            const size_t count = waiting < PARENTS ? waiting : PARENTS;
            e->last_parent = queue->centres + ends[kind] - 1;
            expand(e, kind, queue->centres + queue->head, (int)count);
            queue->head += count;
        }
    return true;
}

static void add_root(expansion *e)
{
    const talus_bintree *const tree = e->criterion->tree;
    const talus_point root = talus_root(&tree->shape);
    if (tree->shape.levels == 0) {
        /* A terrain of one cell has no diamonds. */
        emit(e->fifo, true, (talus_triangle){{0, 3, 1}});
        emit(e->fifo, true, (talus_triangle){{3, 0, 2}});
        return;
    }
    e->batch.count = 1;
    talus_batch_set(&e->batch, 0, e->criterion, 0, root, talus_diamond_bounds(tree, 0, root));
    talus_batch_classify(e->criterion, &e->batch);
    if (talus_criterion_wants_split(e->criterion, 0, root, e->batch.flags[0]))
        enqueue(e->fifo, TALUS_FIFO_BOUNDARY, root);
    else
        emit_leaf(e->fifo, &tree->shape, 0, root, e->batch.flags[0] & TALUS_FLAG_VISIBLE);
}

bool talus_fifo_build(talus_fifo *fifo, const talus_split_criterion *criterion, talus_error *error)
{
    for (int kind = 0; kind < TALUS_FIFO_QUEUES; kind++)
        fifo->queues[kind].head = fifo->queues[kind].tail = 0;
    fifo->drawn.count = fifo->culled.count = 0;
    fifo->count = 2;
    fifo->limited = false;
    if (!reserve(fifo, TALUS_CHILDREN + talus_criterion_capacity(criterion), error))
        return false;
    expansion e = {.fifo = fifo, .criterion = criterion};
    add_root(&e);
    for (int level = 0; level < criterion->split_levels; level++)
        if (!expand_level(&e, level, error))
            return false;
    return true;
}

void talus_fifo_release(talus_fifo *fifo)
{
    for (int kind = 0; kind < TALUS_FIFO_QUEUES; kind++)
        free(fifo->queues[kind].centres);
    free(fifo->drawn.items);
    free(fifo->culled.items);
    *fifo = (talus_fifo){0};
}
