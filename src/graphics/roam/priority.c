/* A frame costs what changed, for two reasons.
 *
 * Ranking a diamond also gives its leeway: how far it can move, seen from the eye, before it
 * crosses a frustum plane or a threshold. That becomes a reading of the camera's odometer, and
 * the diamond is left alone until then.
 *
 * The queues matter only when the budget is spent, and then only near the priority at which it runs
 * out. So they hold the diamonds within a band round that priority, and no others. */
#include "talus/graphics/roam/priority.h"

#include "talus/math/vector.h"
#include "talus/util/memory.h"

#include <stdlib.h>

enum { SCAN = 32 }; /* due readings compared at once */

static const talus_band NO_BAND = {0, 0}, OPEN_BAND = {0, INFINITY};
static const float BAND_RATIO = 1.2F;
static const float ROUNDED_DOWN = 1 - 0x1p-21F;

typedef struct update {
    talus_priority *queue;
    const talus_rule *rule;
    talus_error *error;
    talus_batch batch;
} update;

/* Room for whatever a batch of diamonds can lead to. */
static bool make_room(talus_priority *queue, talus_error *error)
{
    if (!talus_lasting_reserve(&queue->mesh, TALUS_BATCH, error))
        return false;
    const size_t nodes = queue->mesh.capacity + SCAN;
    size_t same_capacity = queue->due_capacity;
    talus_heap *const split = &queue->to_split, *const merge = &queue->to_merge;
    return talus_reserve(&queue->due_travel, &same_capacity, nodes, sizeof(float), error) &&
           talus_reserve(&queue->due_turn, &queue->due_capacity, nodes, sizeof(float), error) &&
           talus_reserve(&queue->pending, &queue->pending_capacity, queue->pending_count + nodes,
                         sizeof *queue->pending, error) &&
           talus_reserve(&split->entries, &split->capacity, split->count + TALUS_BATCH,
                         sizeof *split->entries, error) &&
           talus_reserve(&merge->entries, &merge->capacity, merge->count + TALUS_BATCH,
                         sizeof *merge->entries, error);
}

static void set_due(talus_priority *queue, talus_node_id id, float travel, float turn)
{
    queue->due_travel[id] = travel;
    queue->due_turn[id] = turn;
}

static void split(talus_priority *queue, talus_node_id id)
{
    talus_lasting_split(&queue->mesh, id);
    const talus_node *const node = &queue->mesh.nodes[id];
    for (int k = 0; k < TALUS_RING && talus_lasting_has_children(&queue->mesh, node); k++)
        if (node->links[k])
            queue->pending[queue->pending_count++] = node->links[k];
}

static void merge(talus_priority *queue, talus_node_id id, bool visible)
{
    talus_lasting_merge(&queue->mesh, id);
    talus_lasting_show(&queue->mesh, id, visible);
    for (int side = 0; side < 2; side++) {
        const talus_node_id parent = queue->mesh.nodes[id].parents[side];
        if (talus_node_can_merge(&queue->mesh.nodes[parent]))
            queue->pending[queue->pending_count++] = parent;
    }
}

static bool can_afford(const update *u, const talus_node *node)
{
    const talus_lasting *const mesh = &u->queue->mesh;
    return mesh->count + talus_lasting_gain(mesh, node) <= u->rule->max_count;
}

static void offer(talus_priority *queue, talus_heap *heap, talus_node_id id, float key)
{
    talus_heap_push(heap, (talus_heap_entry){key, id});
    set_due(queue, id, -INFINITY, -INFINITY);
}

static void act(const update *u, talus_node_id id, int verdict, float priority)
{
    talus_priority *const queue = u->queue;
    const talus_node *const node = &queue->mesh.nodes[id];
    const bool visible = verdict & TALUS_VISIBLE_DIAMOND;
    const bool wanted = talus_rule_splits(u->rule, node->level, node->centre, verdict);
    if (node->state == TALUS_NODE_LEAF) {
        if (wanted && node->missing_parents == 0) {
            if (queue->band.high == 0 && can_afford(u, node)) {
                split(queue, id);
                return;
            }
            if (priority >= queue->band.low)
                offer(queue, &queue->to_split, id, priority);
        }
        if (node->visible != visible)
            talus_lasting_show(&queue->mesh, id, visible);
    } else if (!talus_node_can_merge(node)) {
        /* Its children go first, and the last of them calls it. */
        set_due(queue, id, INFINITY, INFINITY);
    } else if (!wanted) {
        merge(queue, id, visible);
    } else if (priority <= queue->band.high) {
        offer(queue, &queue->to_merge, id, -priority);
    }
}

/* What decides, beside the batch's verdict, whether a diamond is as it should be. */
enum standing {
    IS_LEAF = 1,
    IS_WAITING = 2,
    IS_SHOWN = 4,
    IS_MERGEABLE = 8,
    MAY_SPLIT = 16,
    MUST_SPLIT = 32
};

static TALUS_INLINE int32_t standing_of(const talus_rule *rule, const talus_node *node)
{
    const bool leaf = node->state == TALUS_NODE_LEAF;
    const bool mergeable = (node->state == TALUS_NODE_SPLIT) & (node->split_children == 0);
    const bool oversized = rule->oversized_levels[0] + rule->oversized_levels[1] > 0 &&
                           talus_rule_is_oversized(rule, node->level, node->centre);
    return leaf * IS_LEAF + (node->missing_parents > 0) * IS_WAITING + node->visible * IS_SHOWN +
           mergeable * IS_MERGEABLE + (node->level < rule->split_levels) * MAY_SPLIT +
           oversized * MUST_SPLIT;
}

/* Sets when each ranked diamond is next due, and lists the lanes on which `act` may have anything
 * to do. Those are few, and the rest cost no branch. */
static TALUS_INLINE int sift(update *restrict u, const talus_node_id *restrict ids,
                             int *restrict lanes)
{
    talus_priority *const queue = u->queue;
    const talus_batch *const batch = &u->batch;
    const int count = batch->count;
    int32_t standings[TALUS_BATCH], acts[TALUS_BATCH];
    for (int lane = 0; lane < count; lane++)
        standings[lane] = standing_of(u->rule, &queue->mesh.nodes[ids[lane]]);

    const float travel = (float)queue->odometer.travel, turn = (float)queue->odometer.turn;
    const float speed = (float)queue->pace.travel + 1e-30F, spin = (float)queue->pace.turn;
    const float band_top = queue->band.high, nearest = u->rule->nearest;
    float travels[TALUS_BATCH], turns[TALUS_BATCH];
    for (int lane = 0; lane < count; lane++) {
        const int32_t is = standings[lane], verdict = batch->verdict[lane];
        const int32_t visible = verdict & TALUS_VISIBLE_DIAMOND, waiting = (is & IS_WAITING) != 0;
        const int32_t wanted = visible & ((is & MAY_SPLIT) != 0) &
                               (((verdict & TALUS_TOO_COARSE) | (is & MUST_SPLIT)) != 0);
        const int32_t leaf_acts = (wanted & !waiting) | (visible != ((is & IS_SHOWN) != 0));
        const int32_t other_acts =
            (wanted ^ 1) | ((is & IS_MERGEABLE) == 0) | (batch->priority[lane] <= band_top);
        acts[lane] = is & IS_LEAF ? leaf_acts : other_acts;

        /* A leaf that lacks a parent is ranked again when it gets one. */
        const float full_leeway = batch->leeway[lane], frustum_leeway = batch->frustum_leeway[lane];
        const float leeway = waiting ? frustum_leeway : full_leeway;
        /* It is shared between travelling and turning as the camera has been using them. */
        const float radius = batch->radius[lane] + nearest;
        const float share = talus_clampf(speed / (speed + spin * radius), 0.05F, 0.95F);
        travels[lane] = (travel + leeway * share) * ROUNDED_DOWN;
        turns[lane] = (turn + leeway * (1 - share) / radius) * ROUNDED_DOWN;
    }

    int actions = 0;
    for (int lane = 0; lane < count; lane++) {
        set_due(queue, ids[lane], travels[lane], turns[lane]);
        lanes[actions] = lane;
        actions += acts[lane];
    }
    return actions;
}

static TALUS_AVX2 int sift_avx2(update *u, const talus_node_id *ids, int *lanes)
{
    return sift(u, ids, lanes);
}

/* Ranks and acts on the pending diamonds, and on those that this makes pending. */
static bool work_off(update *u)
{
    talus_priority *const queue = u->queue;
    while (queue->pending_count) {
        if (!make_room(queue, u->error))
            return false;
        const size_t count =
            queue->pending_count < TALUS_BATCH ? queue->pending_count : TALUS_BATCH;
        talus_node_id ids[TALUS_BATCH], acting[TALUS_BATCH];
        int lanes[TALUS_BATCH] = {0};
        queue->pending_count -= count;
        queue->ranked += count;
        memcpy(ids, queue->pending + queue->pending_count, count * sizeof *ids);
        talus_lasting_rank(&queue->mesh, u->rule, queue->band, ids, (int)count, &u->batch);
        /* The next batch's nodes can be on their way meanwhile. */
        for (size_t i = 1; i <= TALUS_BATCH && i <= queue->pending_count; i++)
            __builtin_prefetch(&queue->mesh.nodes[queue->pending[queue->pending_count - i]]);
        const int actions = u->rule->avx2 ? sift_avx2(u, ids, lanes) : sift(u, ids, lanes);
        for (int i = 0; i < actions; i++)
            acting[i] = ids[lanes[i]];
        talus_lasting_foresee(&queue->mesh, acting, actions);
        for (int i = 0; i < actions; i++)
            act(u, acting[i], u->batch.verdict[lanes[i]], u->batch.priority[lanes[i]]);
    }
    return true;
}

static void find_due(talus_priority *queue)
{
    const float travel = (float)queue->odometer.travel, turn = (float)queue->odometer.turn;
    const size_t count = queue->mesh.node_count;
    for (size_t id = count; id % SCAN; id++)
        set_due(queue, (talus_node_id)id, INFINITY, INFINITY);
    set_due(queue, 0, INFINITY, INFINITY);
    talus_node_id *pending = queue->pending + queue->pending_count;
    for (size_t first = 0; first < count; first += SCAN) {
        const float *const travels = queue->due_travel + first, *const turns =
                                                                    queue->due_turn + first;
        static const uint32_t BITS[SCAN] = {
#define FOUR(bit) 1U << (bit), 2U << (bit), 4U << (bit), 8U << (bit)
            FOUR(0), FOUR(4), FOUR(8), FOUR(12), FOUR(16), FOUR(20), FOUR(24), FOUR(28)};
        uint32_t due = 0;
#pragma omp simd reduction(| : due)
        for (int i = 0; i < SCAN; i++)
            due |= BITS[i] & -(uint32_t)((travels[i] <= travel) | (turns[i] <= turn));
        for (; due; due &= due - 1)
            *pending++ = (talus_node_id)first + (talus_node_id)__builtin_ctz(due);
    }
    queue->pending_count = (size_t)(pending - queue->pending);
}

/* The top of a heap, once the entries that no longer apply are gone. Node 0 if there is none. */
static talus_heap_entry peek(talus_heap *heap, const talus_lasting *mesh,
                             bool (*applies)(const talus_node *node))
{
    while (heap->count && !applies(&mesh->nodes[heap->entries[0].node]))
        talus_heap_pop(heap);
    return heap->count ? heap->entries[0] : (talus_heap_entry){0, 0};
}

/* Splits the worst diamonds, merging better ones to pay for it. `cut` becomes the highest priority
 * that went without, or 0. */
static bool trade(update *u, float *cut)
{
    talus_priority *const queue = u->queue;
    while (work_off(u) && make_room(queue, u->error)) {
        const talus_heap_entry worst = peek(&queue->to_split, &queue->mesh, talus_node_can_split);
        if (worst.node && can_afford(u, &queue->mesh.nodes[worst.node])) {
            split(queue, worst.node);
            continue;
        }
        const talus_heap_entry best = peek(&queue->to_merge, &queue->mesh, talus_node_can_merge);
        if (!worst.node || !best.node || -best.key >= worst.key) {
            *cut = worst.key;
            return true;
        }
        merge(queue, best.node, true);
        queue->pending[queue->pending_count++] = best.node;
    }
    return false;
}

static bool run(update *u, bool everything, float *cut)
{
    talus_priority *const queue = u->queue;
    queue->to_split.count = queue->to_merge.count = queue->pending_count = 0;
    if (!make_room(queue, u->error))
        return false;
    if (everything) {
        queue->odometer = (talus_odometer){0};
        for (talus_node_id id = TALUS_ROOT_NODE; id < queue->mesh.node_count; id++)
            queue->pending[queue->pending_count++] = id;
    } else {
        find_due(queue);
    }
    return trade(u, cut);
}

static void follow_camera(talus_priority *queue, const talus_camera *camera, float pixel_scale)
{
    const talus_camera *const before = &queue->camera;
    const double heading = remainder(camera->heading - before->heading, 360);
    /* A change of scale moves a threshold by a share of its depth, as turning moves a plane. */
    const talus_odometer step = {
        talus_vec3_length(talus_vec3_sub(camera->position, before->position)),
        talus_radians(fabs(heading) + fabs(camera->pitch - before->pitch)) +
            4 * fabs(log((double)pixel_scale / queue->pixel_scale)),
    };
    queue->odometer.travel += step.travel;
    queue->odometer.turn += step.turn;
    queue->pace.travel += (step.travel - queue->pace.travel) / 4;
    queue->pace.turn += (step.turn - queue->pace.turn) / 4;
}

bool talus_priority_update(talus_priority *queue, const talus_rule *rule,
                           const talus_camera *camera, bool afresh, talus_error *error)
{
    talus_lasting_begin(&queue->mesh);
    queue->ranked = 0;
    if (afresh) {
        queue->band = rule->max_count == TALUS_UNLIMITED ? NO_BAND : OPEN_BAND;
        if (!talus_lasting_reset(&queue->mesh, rule, error))
            return false;
    } else {
        follow_camera(queue, camera, rule->pixel_scale);
    }
    queue->camera = *camera;
    queue->pixel_scale = rule->pixel_scale;

    /* Start the odometer again before floats grow too coarse for the smaller leeways. */
    const bool worn = queue->odometer.turn > 1e3 || queue->odometer.travel > 1e6 * rule->cell_x;
    update u = {.queue = queue, .rule = rule, .error = error};
    float cut;
    if (!run(&u, afresh || worn, &cut))
        return false;
    if (cut < queue->band.low || cut > queue->band.high) {
        /* Diamonds outside the band have a claim too. */
        queue->band = OPEN_BAND;
        if (!run(&u, true, &cut))
            return false;
    }
    if (isinf(queue->band.high))
        queue->band = (talus_band){cut / BAND_RATIO, cut * BAND_RATIO};
    queue->limited = cut > 0;
    talus_lasting_end(&queue->mesh);
    return true;
}

void talus_priority_release(talus_priority *queue)
{
    talus_lasting_release(&queue->mesh);
    free(queue->to_split.entries);
    free(queue->to_merge.entries);
    free(queue->due_travel);
    free(queue->due_turn);
    free(queue->pending);
    *queue = (talus_priority){0};
}
