/* For each level, the children of its queued diamonds are tested (fifo_children.h), and those that
 * are to be split are queued. Both of a child's parents test it and agree, and only the one to its
 * west or north queues it. The triangles are written out at the end (fifo_triangles.h). */
#include "graphics/roam/fifo.h"

#include "graphics/roam/fifo_children.h"
#include "graphics/roam/fifo_triangles.h"
#include "platform/parallel.h"
#include "util/memory.h"

#include <stdlib.h>

enum {
    RUN_LENGTH = 2048,
    THREADED_RUNS = 4,  /* fewer are not worth waking threads for */
    QUEUED_CHILDREN = 2 /* a parent queues its children 0 and 1 */
};

static const float UNDER_GUESS = 0.96F;

typedef struct build {
    talus_fifo *fifo;
    talus_split_criterion criterion; /* a copy, as the budget changes it on the way down */
    talus_error *error;
} build;

bool talus_triangles_reserve(talus_triangles *triangles, size_t more, talus_error *error)
{
    return talus_reserve(&triangles->items, &triangles->capacity, triangles->count + more,
                         sizeof *triangles->items, error);
}

static bool reserve(const build *b, talus_fifo_kind kind, size_t more)
{
    talus_fifo_queue *const queue = &b->fifo->queues[kind];
    const size_t count = queue->tail + more + 1; /* one is written that may not be kept */
    size_t same_capacity = queue->capacity;
    return talus_reserve(&queue->centres, &same_capacity, count, sizeof *queue->centres,
                         b->error) &&
           talus_reserve(&queue->children, &queue->capacity, count, sizeof *queue->children,
                         b->error) &&
           (!b->criterion.fills_budget ||
            talus_reserve(&queue->priorities, &queue->priority_capacity, count,
                          sizeof *queue->priorities, b->error));
}

/* A mesh for a camera stays on the calling thread. It is made for a frame, and must not wait for a
 * thread that the renderer has displaced. */
static void for_runs_from(const build *b, size_t first, talus_loop_body *body)
{
    talus_compute compute = b->criterion.compute;
    if (b->criterion.has_camera || b->fifo->run_count - first < THREADED_RUNS)
        compute.threads = 1;
    talus_parallel_for(compute, (int)first, (int)b->fifo->run_count, 1, body, b);
}

static void enqueue(const build *b, talus_fifo_kind kind, talus_point centre, float priority)
{
    talus_fifo_queue *const queue = &b->fifo->queues[kind];
    if (b->criterion.fills_budget)
        queue->priorities[queue->tail].own = priority;
    queue->centres[queue->tail++] = centre;
}

/* A child on the west or north edge has no other parent to queue it. */
static void queue_boundary_children(const build *b, const talus_fifo_run *run,
                                    const talus_point offsets[TALUS_CHILDREN])
{
    const talus_shape *const shape = &b->criterion.tree->shape;
    const talus_fifo_queue *const parents = &b->fifo->queues[TALUS_FIFO_BOUNDARY];
    const int half_width = talus_octagon_half_width(shape, run->level + 1);
    for (size_t i = run->begin; i < run->end; i++)
        for (int k = 0; k < TALUS_CHILDREN; k++) {
            const int bits = talus_child_bits(parents->children[i], k);
            const talus_point child = talus_point_add(parents->centres[i], offsets[k]);
            if (!(bits & TALUS_CHILD_SPLIT) || (k >= QUEUED_CHILDREN && child.x && child.y))
                continue;
            const talus_fifo_kind if_interior =
                bits & TALUS_CHILD_ERROR_ONLY ? TALUS_FIFO_ERROR_ONLY : TALUS_FIFO_VIEW_DEPENDENT;
            enqueue(b,
                    talus_is_interior(shape, child, half_width) ? if_interior : TALUS_FIFO_BOUNDARY,
                    child, b->criterion.fills_budget ? parents->priorities[i].children[k] : 0);
        }
}

/* Adds the children with `wanted` as their split and error-only bits to a queue. It writes every
 * child, and advances only past those to keep. */
static TALUS_INLINE void queue_interior_children(const talus_fifo_queue *parents,
                                                 const talus_fifo_run *run,
                                                 const talus_point offsets[TALUS_CHILDREN],
                                                 int wanted, bool with_priorities,
                                                 talus_fifo_queue *queue)
{
    const talus_fifo_queue from = *parents, to = *queue;
    const talus_point to_children[QUEUED_CHILDREN] = {offsets[0], offsets[1]};
    size_t tail = to.tail;
    for (size_t i = run->begin, end = run->end; i < end; i++) {
        const talus_point parent = from.centres[i];
#pragma GCC unroll 2
        for (int k = 0; k < QUEUED_CHILDREN; k++) {
            to.centres[tail] = talus_point_add(parent, to_children[k]);
            if (with_priorities)
                to.priorities[tail].own = from.priorities[i].children[k];
            tail += (talus_child_bits(from.children[i], k) &
                     (TALUS_CHILD_SPLIT | TALUS_CHILD_ERROR_ONLY)) == wanted;
        }
    }
    queue->tail = tail;
}

static bool queue_children(const build *b, const talus_fifo_run *run)
{
    talus_fifo_queue *const queues = b->fifo->queues;
    talus_point offsets[TALUS_CHILDREN];
    for (int k = 0; k < TALUS_CHILDREN; k++)
        offsets[k] =
            talus_child_offset(talus_fifo_corner(&b->criterion.tree->shape, run->level, k));
    for (talus_fifo_kind kind = run->kind; kind < TALUS_FIFO_QUEUES; kind++)
        if (!reserve(b, kind, TALUS_CHILDREN * (run->end - run->begin)))
            return false;
    const talus_fifo_queue *const parents = &queues[run->kind];
    if (run->kind == TALUS_FIFO_BOUNDARY) {
        queue_boundary_children(b, run, offsets);
    } else if (b->criterion.fills_budget) {
        queue_interior_children(parents, run, offsets, TALUS_CHILD_SPLIT, true,
                                &queues[TALUS_FIFO_VIEW_DEPENDENT]);
    } else {
        if (run->kind == TALUS_FIFO_VIEW_DEPENDENT)
            queue_interior_children(parents, run, offsets, TALUS_CHILD_SPLIT, false,
                                    &queues[TALUS_FIFO_VIEW_DEPENDENT]);
        queue_interior_children(parents, run, offsets, TALUS_CHILD_SPLIT | TALUS_CHILD_ERROR_ONLY,
                                false, &queues[TALUS_FIFO_ERROR_ONLY]);
    }
    return true;
}

/* Writes both halves of a leaf whose parents will write neither. */
static bool add_leaf(const build *b, int level, talus_point centre, bool visible)
{
    const talus_shape *const shape = &b->criterion.tree->shape;
    talus_triangles *const list = visible ? &b->fifo->drawn : &b->fifo->culled;
    if (!talus_triangles_reserve(list, 2, b->error))
        return false;
    const talus_point to_end = talus_hypotenuse_end(shape, level, centre);
    for (int sign = -1; sign <= 1; sign += 2)
        list->count +=
            talus_diamond_half(shape, centre, (talus_point){sign * to_end.x, sign * to_end.y},
                               &list->items[list->count]);
    return true;
}

/* Counts the splits waiting in a queue against the budget, in order. Those that do not fit leave
 * the queue, and become leaves. */
static bool apply_budget(build *b, int level, talus_fifo_kind kind)
{
    talus_fifo *const fifo = b->fifo;
    const talus_shape *const shape = &b->criterion.tree->shape;
    const size_t budget = b->criterion.fills_budget ? TALUS_UNLIMITED : b->criterion.max_count;
    talus_fifo_queue *const queue = &fifo->queues[kind];
    size_t end = queue->head;
    if (kind == TALUS_FIFO_BOUNDARY) {
        for (; end < queue->tail; end++) {
            const size_t count =
                fifo->count + (size_t)talus_diamond_split_cost(shape, level, queue->centres[end]);
            if (count > budget)
                break;
            fifo->count = count;
        }
    } else {
        const size_t affordable = (budget - fifo->count) / 2;
        end += affordable < queue->tail - end ? affordable : queue->tail - end;
        fifo->count += 2 * (end - queue->head);
    }
    for (size_t i = end; i < queue->tail; i++)
        if (!add_leaf(b, level, queue->centres[i], true))
            return false;
    if (end < queue->tail) {
        fifo->limited = true;
        b->criterion.split_levels = level + 1;
    }
    queue->tail = end;
    return true;
}

/* Takes all that waits in a queue. */
static bool add_runs(const build *b, int level, talus_fifo_kind kind)
{
    talus_fifo *const fifo = b->fifo;
    for (talus_fifo_queue *const queue = &fifo->queues[kind]; queue->head < queue->tail;) {
        if (!talus_reserve(&fifo->runs, &fifo->run_capacity, fifo->run_count + 1,
                           sizeof *fifo->runs, b->error))
            return false;
        talus_fifo_run *const run = &fifo->runs[fifo->run_count++];
        *run = (talus_fifo_run){.kind = kind, .level = level, .begin = queue->head};
        run->end = queue->head =
            queue->tail - queue->head < RUN_LENGTH ? queue->tail : queue->head + RUN_LENGTH;
        if (b->criterion.fills_budget)
            talus_threshold_add(&fifo->threshold, &b->criterion.tree->shape, queue, run);
    }
    return true;
}

static void test_run(const void *context, talus_chunk chunk)
{
    const build *const b = context;
    const talus_fifo_run *const run = &b->fifo->runs[chunk.begin];
    talus_fifo_test_children(&b->criterion, &b->fifo->queues[run->kind], run);
}

static bool required_splits_overflow(const build *b)
{
    return b->criterion.fills_budget && b->fifo->threshold.required > b->criterion.max_count;
}

static bool split_level(build *b, int level)
{
    talus_fifo *const fifo = b->fifo;
    talus_split_criterion *const criterion = &b->criterion;
    const size_t first_run = fifo->run_count;
    for (talus_fifo_kind kind = 0; kind < TALUS_FIFO_QUEUES; kind++)
        if (!apply_budget(b, level, kind) || !add_runs(b, level, kind))
            return false;
    if (required_splits_overflow(b))
        return true;
    if (criterion->fills_budget && fifo->count > criterion->max_count)
        criterion->pixel_error = talus_maxf(
            criterion->pixel_error, talus_threshold_so_far(&fifo->threshold, criterion->max_count));
    for_runs_from(b, first_run, test_run);
    for (size_t i = first_run; i < fifo->run_count && level + 1 < criterion->split_levels; i++)
        if (!queue_children(b, &fifo->runs[i]))
            return false;
    return true;
}

static bool add_root(const build *b)
{
    const talus_split_criterion *const criterion = &b->criterion;
    const talus_bintree *const tree = criterion->tree;
    const talus_point root = talus_root(&tree->shape);
    if (tree->shape.levels == 0) {
        /* A terrain of one cell has no diamonds. */
        b->fifo->drawn.items[b->fifo->drawn.count++] = (talus_triangle){{0, 3, 1}};
        b->fifo->drawn.items[b->fifo->drawn.count++] = (talus_triangle){{3, 0, 2}};
        return true;
    }
    talus_batch batch = {.count = 1};
    talus_batch_set(&batch, 0, criterion, 0, root, talus_diamond_bounds(tree, 0, root));
    talus_batch_prioritise(criterion, &batch);
    const int flags = batch.flags[0];
    if (!talus_criterion_wants_split(criterion, 0, root, flags))
        return add_leaf(b, 0, root, flags & TALUS_FLAG_VISIBLE);
    enqueue(b, TALUS_FIFO_BOUNDARY, root,
            talus_criterion_requires(criterion, 0, root, flags) ? INFINITY : batch.priority[0]);
    return true;
}

static bool split_levels(build *b)
{
    talus_fifo *const fifo = b->fifo;
    for (int kind = 0; kind < TALUS_FIFO_QUEUES; kind++)
        fifo->queues[kind].head = fifo->queues[kind].tail = 0;
    fifo->drawn.count = fifo->culled.count = fifo->run_count = 0;
    fifo->count = 2;
    fifo->limited = false;
    if (b->criterion.fills_budget)
        talus_threshold_begin(&fifo->threshold);
    const size_t capacity = talus_criterion_capacity(&b->criterion);
    if (!reserve(b, TALUS_FIFO_BOUNDARY, 1) || !reserve(b, TALUS_FIFO_VIEW_DEPENDENT, capacity) ||
        !reserve(b, TALUS_FIFO_ERROR_ONLY, capacity) ||
        !talus_triangles_reserve(&fifo->drawn, capacity, b->error) ||
        !talus_triangles_reserve(&fifo->culled, capacity, b->error) || !add_root(b))
        return false;
    for (int level = 0; level < b->criterion.split_levels && !required_splits_overflow(b); level++)
        if (!split_level(b, level))
            return false;
    return true;
}

/* The pass costs least if it starts just under the answer, and the last mesh's is a good guess. If
 * the budget is then not passed, the guess was too high. The answer does not depend on it. */
static bool split_from_guess(build *b)
{
    const float least = b->criterion.pixel_error;
    for (float guess = isfinite(b->fifo->pixel_error) ? b->fifo->pixel_error : 0;;) {
        guess = b->criterion.pixel_error = talus_maxf(least, UNDER_GUESS * guess);
        if (!split_levels(b))
            return false;
        if (guess == least || b->fifo->count > b->criterion.max_count)
            return true;
        guess *= (float)b->fifo->count / (float)b->criterion.max_count;
    }
}

/* Raises the pixel error until the mesh fits the budget, which it has passed. */
static bool drop_lowest_priorities(build *b)
{
    talus_fifo *const fifo = b->fifo;
    const float threshold = talus_threshold_exact(&fifo->threshold, &b->criterion, fifo->queues,
                                                  fifo->runs, fifo->run_count, b->error);
    if (threshold == 0)
        return false;
    b->criterion.pixel_error = threshold;
    for (int kind = 0; kind < TALUS_FIFO_QUEUES; kind++)
        fifo->queues[kind].tail = 0;
    for (size_t i = 0; i < fifo->run_count; i++)
        talus_fifo_keep_above(&fifo->queues[fifo->runs[i].kind], &fifo->runs[i], threshold);
    return fifo->queues[TALUS_FIFO_BOUNDARY].tail > 0 ||
           add_leaf(b, 0, talus_root(&b->criterion.tree->shape), true);
}

static void write_run(const void *context, talus_chunk chunk)
{
    const build *const b = context;
    const talus_fifo *const fifo = b->fifo;
    const talus_fifo_run *const run = &fifo->runs[chunk.begin];
    talus_fifo_write_triangles(&b->criterion.tree->shape, &fifo->queues[run->kind], run,
                               fifo->drawn.items, fifo->culled.items);
}

static bool write_triangles(const build *b)
{
    talus_fifo *const fifo = b->fifo;
    for (talus_fifo_run *run = fifo->runs; run < fifo->runs + fifo->run_count; run++) {
        talus_fifo_count_triangles(&fifo->queues[run->kind], run);
        run->first_drawn = fifo->drawn.count;
        run->first_culled = fifo->culled.count;
        fifo->drawn.count += run->drawn;
        fifo->culled.count += run->culled;
    }
    fifo->count = fifo->drawn.count + fifo->culled.count;
    if (b->criterion.tree->paged)
        return true; /* its samples have no numbers */
    if (!talus_triangles_reserve(&fifo->drawn, 0, b->error) ||
        !talus_triangles_reserve(&fifo->culled, 0, b->error))
        return false;
    for_runs_from(b, 0, write_run);
    return true;
}

bool talus_fifo_build(talus_fifo *fifo, const talus_split_criterion *criterion, talus_error *error)
{
    build b = {fifo, *criterion, error};
    if (!(criterion->fills_budget ? split_from_guess(&b) : split_levels(&b)))
        return false;
    if (required_splits_overflow(&b)) {
        b.criterion = talus_criterion_required_only(criterion);
        if (!split_levels(&b))
            return false;
    }
    if (fifo->count > criterion->max_count && !drop_lowest_priorities(&b))
        return false;
    fifo->pixel_error = b.criterion.pixel_error;
    fifo->split_levels = b.criterion.split_levels;
    return write_triangles(&b);
}

void talus_fifo_release(talus_fifo *fifo)
{
    for (int kind = 0; kind < TALUS_FIFO_QUEUES; kind++) {
        free(fifo->queues[kind].centres);
        free(fifo->queues[kind].children);
        free(fifo->queues[kind].priorities);
    }
    free(fifo->runs);
    free(fifo->threshold.splits);
    free(fifo->drawn.items);
    free(fifo->culled.items);
    *fifo = (talus_fifo){0};
}
