/* A level at a time. Serving a diamond looks at its four children: each is either to be split in
 * turn, or a leaf, whose half inside this diamond is a triangle of the mesh. A child has two
 * parents, which reach the same verdict on it, and the one to its west or north queues it. */
#include "graphics/roam/fifo.h"

#include "util/memory.h"

#include <stdlib.h>

enum {
    PARENTS = TALUS_BATCH / TALUS_RING, /* served at once */
    LOOKAHEAD = 12                      /* parents between asking for a record and reading it */
};

/* A triangle and a spare word, which the next triangle overwrites: one addition and one store. */
typedef uint32_t padded_triangle __attribute__((vector_size(16)));

/* What is the same for every diamond of the level being served. */
typedef struct pass {
    talus_fifo *fifo;
    const talus_rule *rule;
    int child_level;
    bool children_split;
    bool finest_children;
    int child_reach;
    talus_level child_layout;
    talus_point corners[TALUS_RING], children[TALUS_RING];
    padded_triangle quarters[TALUS_RING]; /* from the centre's sample number to the corners' */
    ptrdiff_t child_steps[TALUS_RING];    /* from child 0's record to each child's */
    const talus_point *last_parent;       /* of the lane being served */
    talus_batch batch;
} pass;

bool talus_triangles_reserve(talus_triangles *triangles, size_t more, talus_error *error)
{
    return talus_reserve(&triangles->items, &triangles->capacity, triangles->count + more,
                         sizeof *triangles->items, error);
}

static bool make_room(talus_fifo *fifo, size_t children, talus_error *error)
{
    for (int lane = 0; lane < TALUS_LANE_COUNT; lane++) {
        talus_fifo_queue *const queue = &fifo->lanes[lane];
        if (!talus_reserve(&queue->centres, &queue->capacity, queue->tail + children,
                           sizeof *queue->centres, error))
            return false;
    }
    /* One more, for the spare word of the last. */
    return talus_triangles_reserve(&fifo->drawn, children + 1, error) &&
           talus_triangles_reserve(&fifo->culled, children + 1, error);
}

/* The ring starts where the children to the east and south, which this parent queues, come first.
 */
enum { QUEUED_CHILDREN = 2 };

static void begin_pass(pass *p, int level)
{
    const talus_bintree *const tree = p->rule->tree;
    const talus_shape *const shape = &tree->shape;
    p->child_level = level + 1;
    p->children_split = !p->fifo->limited && p->child_level < p->rule->split_levels;
    p->finest_children = p->child_level == shape->levels - 1;
    talus_point ring[TALUS_RING];
    talus_level_ring(shape, level, ring);
    for (int k = 0; k < TALUS_RING; k++) {
        const talus_point corner = ring[(k + (talus_level_is_upright(level) ? 3 : 2)) % TALUS_RING];
        p->corners[k] = corner;
        p->children[k] = talus_child_offset(corner);
        p->quarters[k] = (padded_triangle){talus_point_number(shape, corner),
                                           talus_point_number(shape, talus_point_turn(corner))};
    }
    if (p->child_level == shape->levels)
        return;
    p->child_layout = tree->levels[p->child_level];
    p->child_reach = talus_level_reach(shape, p->child_level);
    /* The steps are the same for all diamonds of the level, so any will do to measure them. */
    const int half = talus_level_half(shape, level);
    const talus_point any = {half, talus_level_is_upright(level) ? half : 2 * half};
    for (int k = 0; k < TALUS_RING; k++)
        p->child_steps[k] = (ptrdiff_t)(talus_diamond_index(&p->child_layout,
                                                            talus_point_add(any, p->children[k])) -
                                        talus_diamond_index(&p->child_layout,
                                                            talus_point_add(any, p->children[0])));
}

static TALUS_INLINE void write_quarter(talus_triangle *to, const pass *p, uint32_t centre, int k)
{
    const padded_triangle triangle = p->quarters[k] + centre;
    memcpy(to, &triangle, sizeof triangle);
}

static TALUS_INLINE const talus_record *first_child(const pass *p, talus_point parent)
{
    return &p->rule->tree->records[talus_diamond_index(&p->child_layout,
                                                       talus_point_add(parent, p->children[0]))];
}

/* Where an inland diamond's children are described: by their records or, if they are the finest,
 * by the heights round its centre. */
typedef struct family {
    const talus_record *records;
    const float *centre;
} family;

/* The records are too many for the cache, so this also starts to fetch those of a later parent. */
static TALUS_INLINE family family_of(const pass *p, const talus_point *parent, bool finest)
{
    const talus_bintree *const tree = p->rule->tree;
    const talus_point later = p->last_parent - parent > LOOKAHEAD ? parent[LOOKAHEAD] : *parent;
    if (!finest) {
        for (int k = 0; k < 3; k++)
            __builtin_prefetch(first_child(p, later) + p->child_steps[k]);
        return (family){.records = first_child(p, *parent)};
    }
    const float *const heights = tree->terrain->heights;
    for (ptrdiff_t row = -2; row <= 2; row++)
        __builtin_prefetch(heights + talus_point_number(&tree->shape, later) +
                           row * tree->terrain->width);
    return (family){.centre = heights + talus_point_number(&tree->shape, *parent)};
}

/* The finest children lie south, east, north and west, with their hypotenuses crosswise. */
static TALUS_INLINE talus_bounds child_bounds(const pass *p, family children, int k, bool finest)
{
    if (!finest)
        return talus_record_bounds(p->rule->tree, children.records[p->child_steps[k]]);
    const ptrdiff_t south = p->rule->tree->terrain->width, out = k % 2 ? 1 : south;
    return talus_finest_bounds(children.centre + (k < 2 ? out : -out), k % 2 ? south : 1, out);
}

/* The loops below write every triangle and every child, and keep one by stepping past it: a
 * branch on the terrain's roughness would be mispredicted half the time. */
static TALUS_INLINE void serve_settled(const pass *restrict p, const talus_point *restrict parents,
                                       int count, bool finest)
{
    talus_fifo *const fifo = p->fifo;
    talus_fifo_queue *const queue = &fifo->lanes[TALUS_LANE_SETTLED];
    const talus_shape shape = p->rule->tree->shape;
    const float variance = p->rule->variance;
    talus_triangle *restrict drawn = fifo->drawn.items + fifo->drawn.count;
    talus_point *restrict tail = queue->centres + queue->tail;
    for (int i = 0; i < count; i++) {
        const family children = family_of(p, parents + i, finest);
        bool splits[TALUS_RING];
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_RING; k++)
            splits[k] = child_bounds(p, children, k, finest).error > variance;
        const uint32_t centre = talus_point_number(&shape, parents[i]);
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_RING; k++) {
            write_quarter(drawn, p, centre, k);
            drawn += !splits[k];
            if (k < QUEUED_CHILDREN) {
                *tail = talus_point_add(parents[i], p->children[k]);
                tail += splits[k];
            }
        }
    }
    fifo->drawn.count = (size_t)(drawn - fifo->drawn.items);
    queue->tail = (size_t)(tail - queue->centres);
}

/* Inland diamonds whose children are all leaves, and all drawn. */
static void serve_last(const pass *p, const talus_point *parents, int count)
{
    talus_triangle *drawn = p->fifo->drawn.items + p->fifo->drawn.count;
    for (int i = 0; i < count; i++) {
        const uint32_t centre = talus_point_number(&p->rule->tree->shape, parents[i]);
        for (int k = 0; k < TALUS_RING; k++)
            write_quarter(drawn++, p, centre, k);
    }
    p->fifo->drawn.count += (size_t)count * TALUS_RING;
}

static TALUS_INLINE void gather_children(pass *restrict p, const talus_point *restrict parents,
                                         int count, bool finest)
{
    p->batch.count = count * TALUS_RING;
    for (int i = 0; i < count; i++) {
        const family children = family_of(p, parents + i, finest);
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_RING; k++) {
            const talus_point child = talus_point_add(parents[i], p->children[k]);
            talus_batch_set(&p->batch, i * TALUS_RING + k, p->rule, p->child_level, child,
                            child_bounds(p, children, k, finest));
        }
    }
}

static void serve_watched(pass *restrict p, const talus_point *restrict parents, int count)
{
    if (p->finest_children)
        gather_children(p, parents, count, true);
    else
        gather_children(p, parents, count, false);
    talus_rule_judge(p->rule, &p->batch);

    talus_fifo *const fifo = p->fifo;
    talus_fifo_queue *const watched = &fifo->lanes[TALUS_LANE_WATCHED];
    talus_fifo_queue *const settled = &fifo->lanes[TALUS_LANE_SETTLED];
    talus_triangle *restrict drawn = fifo->drawn.items + fifo->drawn.count;
    talus_point *restrict watched_tail = watched->centres + watched->tail;
    talus_point *restrict settled_tail = settled->centres + settled->tail;
    const int splitting = p->children_split ? TALUS_TOO_COARSE : 0;
    for (int i = 0; i < count; i++) {
        const uint32_t centre = talus_point_number(&p->rule->tree->shape, parents[i]);
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_RING; k++) {
            const int verdict = p->batch.verdict[i * TALUS_RING + k];
            if (!(verdict & TALUS_VISIBLE_DIAMOND)) {
                write_quarter(&fifo->culled.items[fifo->culled.count++], p, centre, k);
                continue;
            }
            const bool split = verdict & splitting, is_settled = verdict & TALUS_SETTLED;
            write_quarter(drawn, p, centre, k);
            drawn += !split;
            if (k < QUEUED_CHILDREN) {
                *watched_tail = *settled_tail = talus_point_add(parents[i], p->children[k]);
                watched_tail += split & !is_settled;
                settled_tail += split & is_settled;
            }
        }
    }
    fifo->drawn.count = (size_t)(drawn - fifo->drawn.items);
    watched->tail = (size_t)(watched_tail - watched->centres);
    settled->tail = (size_t)(settled_tail - settled->centres);
}

static void enqueue(talus_fifo *fifo, talus_fifo_lane lane, talus_point centre)
{
    fifo->lanes[lane].centres[fifo->lanes[lane].tail++] = centre;
}

static void emit(talus_fifo *fifo, bool visible, talus_triangle triangle)
{
    talus_triangles *const list = visible ? &fifo->drawn : &fifo->culled;
    list->items[list->count++] = triangle;
}

static void place_child(pass *p, talus_point parent, int k, int verdict, bool may_split)
{
    const talus_shape *const shape = &p->rule->tree->shape;
    const talus_point child = talus_point_add(parent, p->children[k]);
    talus_triangle triangle;
    if (!may_split || !talus_rule_splits(p->rule, p->child_level, child, verdict)) {
        if (talus_diamond_quarter(shape, parent, p->corners[k], &triangle))
            emit(p->fifo, verdict & TALUS_VISIBLE_DIAMOND, triangle);
    } else if (k < QUEUED_CHILDREN || child.x == 0 || child.y == 0) {
        if (!talus_is_inland(shape, child, p->child_reach))
            enqueue(p->fifo, TALUS_LANE_COASTAL, child);
        else
            enqueue(p->fifo, verdict & TALUS_SETTLED ? TALUS_LANE_SETTLED : TALUS_LANE_WATCHED,
                    child);
    }
}

/* The whole rule, for any diamond. */
static void serve_with_care(pass *p, const talus_point *parents, int count)
{
    const talus_bintree *const tree = p->rule->tree;
    bool live[TALUS_BATCH] = {0};
    p->batch.count = count * TALUS_RING;
    for (int lane = 0; lane < count * TALUS_RING && p->child_level < tree->shape.levels; lane++) {
        const talus_point child =
            talus_point_add(parents[lane / TALUS_RING], p->children[lane % TALUS_RING]);
        live[lane] = talus_diamond_is_live(&tree->shape, p->child_level, child);
        if (live[lane])
            talus_batch_set(&p->batch, lane, p->rule, p->child_level, child,
                            talus_diamond_bounds(tree, p->child_level, child));
    }
    talus_rule_judge(p->rule, &p->batch);
    for (int lane = 0; lane < count * TALUS_RING; lane++)
        place_child(p, parents[lane / TALUS_RING], lane % TALUS_RING,
                    live[lane] ? p->batch.verdict[lane] : TALUS_VISIBLE_DIAMOND,
                    live[lane] && p->children_split);
}

static void serve(pass *p, talus_fifo_lane lane, const talus_point *parents, int count)
{
    const talus_rule *const rule = p->rule;
    const bool sizes_matter =
        p->child_level < talus_maxi(rule->oversized_levels[0], rule->oversized_levels[1]);
    if (lane == TALUS_LANE_COASTAL || sizes_matter)
        serve_with_care(p, parents, count);
    else if (p->child_level == rule->tree->shape.levels ||
             (lane == TALUS_LANE_SETTLED && !p->children_split))
        serve_last(p, parents, count);
    else if (lane == TALUS_LANE_WATCHED)
        serve_watched(p, parents, count);
    else if (p->finest_children)
        serve_settled(p, parents, count, true);
    else
        serve_settled(p, parents, count, false);
}

/* A diamond that stays whole although both its parents are split. */
static void emit_whole(talus_fifo *fifo, const talus_shape *shape, int level, talus_point centre,
                       bool visible)
{
    const talus_point arm = talus_diamond_arm(shape, level, centre);
    talus_triangle triangle;
    for (int sign = -1; sign <= 1; sign += 2)
        if (talus_diamond_half(shape, centre, (talus_point){sign * arm.x, sign * arm.y}, &triangle))
            emit(fifo, visible, triangle);
}

/* Pays for the splits waiting in a lane, in order, and takes back those that the budget lacks. */
static bool grant(talus_fifo *fifo, const talus_rule *rule, int level, talus_fifo_lane lane,
                  talus_error *error)
{
    const talus_shape *const shape = &rule->tree->shape;
    talus_fifo_queue *const queue = &fifo->lanes[lane];
    size_t end = queue->head;
    if (lane == TALUS_LANE_COASTAL) {
        for (; end < queue->tail; end++) {
            const size_t count =
                fifo->count + (size_t)talus_diamond_gain(shape, level, queue->centres[end]);
            if (count > rule->max_count)
                break;
            fifo->count = count;
        }
    } else {
        const size_t affordable = (rule->max_count - fifo->count) / 2;
        end += affordable < queue->tail - end ? affordable : queue->tail - end;
        fifo->count += 2 * (end - queue->head);
    }
    if (!talus_triangles_reserve(&fifo->drawn, 2 * (queue->tail - end), error))
        return false;
    for (size_t i = end; i < queue->tail; i++)
        emit_whole(fifo, shape, level, queue->centres[i], true);
    fifo->limited |= end < queue->tail;
    queue->tail = end;
    return true;
}

static bool serve_level(pass *p, int level, talus_error *error)
{
    talus_fifo *const fifo = p->fifo;
    size_t ends[TALUS_LANE_COUNT], parents = 0;
    for (talus_fifo_lane lane = 0; lane < TALUS_LANE_COUNT; lane++) {
        if (!grant(fifo, p->rule, level, lane, error))
            return false;
        ends[lane] = fifo->lanes[lane].tail;
        parents += ends[lane] - fifo->lanes[lane].head;
    }
    if (!make_room(fifo, TALUS_RING * parents, error))
        return false;
    begin_pass(p, level);
    for (talus_fifo_lane lane = 0; lane < TALUS_LANE_COUNT; lane++)
        for (talus_fifo_queue *const queue = &fifo->lanes[lane]; queue->head < ends[lane];) {
            const size_t waiting = ends[lane] - queue->head;
            const size_t count = waiting < PARENTS ? waiting : PARENTS;
            p->last_parent = queue->centres + ends[lane] - 1;
            serve(p, lane, queue->centres + queue->head, (int)count);
            queue->head += count;
        }
    return true;
}

static void plant_root(pass *p)
{
    const talus_bintree *const tree = p->rule->tree;
    const talus_point root = talus_root(&tree->shape);
    if (tree->shape.levels == 0) {
        emit(p->fifo, true, (talus_triangle){{0, 3, 1}});
        emit(p->fifo, true, (talus_triangle){{3, 0, 2}});
        return;
    }
    p->batch.count = 1;
    talus_batch_set(&p->batch, 0, p->rule, 0, root, talus_diamond_bounds(tree, 0, root));
    talus_rule_judge(p->rule, &p->batch);
    if (talus_rule_splits(p->rule, 0, root, p->batch.verdict[0]))
        enqueue(p->fifo, TALUS_LANE_COASTAL, root);
    else
        emit_whole(p->fifo, &tree->shape, 0, root, p->batch.verdict[0] & TALUS_VISIBLE_DIAMOND);
}

bool talus_fifo_build(talus_fifo *fifo, const talus_rule *rule, talus_error *error)
{
    for (int lane = 0; lane < TALUS_LANE_COUNT; lane++)
        fifo->lanes[lane].head = fifo->lanes[lane].tail = 0;
    fifo->drawn.count = fifo->culled.count = 0;
    fifo->count = 2;
    fifo->limited = false;
    if (!make_room(fifo, TALUS_RING + talus_rule_room(rule), error))
        return false;
    pass p = {.fifo = fifo, .rule = rule};
    plant_root(&p);
    for (int level = 0; level < rule->split_levels; level++)
        if (!serve_level(&p, level, error))
            return false;
    return true;
}

void talus_fifo_release(talus_fifo *fifo)
{
    for (int lane = 0; lane < TALUS_LANE_COUNT; lane++)
        free(fifo->lanes[lane].centres);
    free(fifo->drawn.items);
    free(fifo->culled.items);
    *fifo = (talus_fifo){0};
}
