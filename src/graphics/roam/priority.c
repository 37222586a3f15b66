/* priority.h has the method. This file has one pass, up to run_pass, and then the choice of
 * windows. */
#include "graphics/roam/priority.h"

#include "graphics/roam/error_filter.h"
#include "graphics/roam/frustum_cull.h"

#include <float.h>
#include <stdlib.h>

/* At least as many triangles as splitting all of a block can add. */
enum { MAX_BLOCK_COST = TALUS_CHILDREN * TALUS_BLOCK_DIAMONDS };

/* Distances between priorities, as differences of their logarithms. */
static const float MIN_DRIFT = 1e-3F, MAX_DRIFT = 0.1F;
static const float MIN_STEP = 0.05F, MAX_STEP = 1.4F; /* between the trials of a search */

typedef struct update {
    talus_priority *queue;
    const talus_split_criterion *criterion;
    talus_priority_window window;
    double last_split;                /* the least key that the greedy loop has split */
    size_t visited[TALUS_MAX_LEVELS]; /* by this pass: how many of each level's blocks */
    talus_error *error;
    talus_batch batch;
} update;

/* A diamond's key in the queues: its priority, raised for coarser levels by less than a float's
 * precision. So a parent comes strictly before a child of equal priority. */
static double key_of(float priority, int level)
{
    return talus_minf(priority, FLT_MAX) * (1 + 0x1p-32 * (TALUS_MAX_LEVELS - level));
}

static bool enqueue(talus_heap *heap, talus_heap_entry entry, talus_error *error)
{
    if (!talus_reserve(&heap->entries, &heap->capacity, heap->count + 1, sizeof entry, error))
        return false;
    talus_heap_push(heap, entry);
    return true;
}

/* Step 3, for a candidate whose exact priority is known. */
static bool decide_candidate(const update *u, talus_diamond_id id, int flags, float priority)
{
    talus_priority *const queue = u->queue;
    const talus_block *const block = talus_block_of(&queue->mesh.blocks, id);
    const bool is_split = block->split & talus_bit_of(id);
    const bool wanted =
        talus_criterion_wants_split(u->criterion, block->level, block->origin, flags);
    if (u->criterion->fills_budget &&
        talus_criterion_requires(u->criterion, block->level, block->origin, flags))
        priority = INFINITY;
    if (!wanted || priority < u->window.low) {
        /* It must be a leaf. */
        return !is_split || talus_split_or_merge(&queue->mesh, id, u->error);
    }
    if (priority > u->window.high) {
        /* It must be split. If it does not fit the budget yet, it waits in the split queue. */
        if (is_split)
            return true;
        if (talus_split_fits_budget(&queue->mesh, u->criterion, id))
            return talus_split_or_merge(&queue->mesh, id, u->error);
    }
    const double key = key_of(priority, block->level);
    return is_split ? enqueue(&queue->merge_queue, (talus_heap_entry){-key, id}, u->error)
                    : enqueue(&queue->split_queue, (talus_heap_entry){key, id}, u->error);
}

static bool decide_candidates(update *u)
{
    talus_priority *const queue = u->queue;
    for (size_t first = 0; first < queue->candidates.count; first += TALUS_BATCH) {
        const talus_diamond_id *const ids = queue->candidates.ids + first;
        const size_t left = queue->candidates.count - first;
        const int count = left < TALUS_BATCH ? (int)left : TALUS_BATCH;
        talus_persistent_prioritise(&queue->mesh, u->criterion, ids, count, &u->batch);
        for (int i = 0; i < count; i++)
            if (!decide_candidate(u, ids[i], u->batch.flags[i], u->batch.priority[i]))
                return false;
    }
    queue->prioritised += queue->candidates.count;
    queue->candidates.count = 0;
    return true;
}

/* Step 2: makes the splits and merges that the error filter is sure of, and adds the rest to the
 * candidates. Near the end of the budget its splits become candidates too, to be counted one by
 * one. */
static bool apply_filtered(const update *u, talus_filtered_block filtered)
{
    talus_priority *const queue = u->queue;
    const talus_mask split = queue->mesh.blocks.all[filtered.id].split;
    const bool all_fit = queue->mesh.count + MAX_BLOCK_COST <= u->criterion->max_count;
    const talus_mask to_split = ~split & filtered.must_split;
    const talus_mask to_merge = split & ~filtered.may_split;
    const talus_mask unsure = filtered.may_split & ~filtered.must_split;
    talus_mask changes = to_merge | (all_fit ? to_split : 0);
    talus_mask candidates = unsure | (all_fit ? 0 : to_split);
    while (changes)
        if (!talus_split_or_merge(&queue->mesh, talus_take_diamond(filtered.id, &changes),
                                  u->error))
            return false;
    if (!talus_id_list_reserve(&queue->candidates, TALUS_BLOCK_DIAMONDS, u->error))
        return false;
    while (candidates)
        talus_id_list_push(&queue->candidates, talus_take_diamond(filtered.id, &candidates));
    return true;
}

/* Steps 1 to 3, for the blocks of a level that this pass has not visited. New blocks go last on
 * their level, so a later call visits just those.
 *
 * All of a block's diamonds are tested, even those whose parents are not split yet. The criterion
 * is nested, so if one is split, its parents are too by the end of the update. */
static bool visit_level(update *u, int level)
{
    talus_priority *const queue = u->queue;
    const talus_blocks *const blocks = &queue->mesh.blocks;
    while (level < blocks->tree->shape.levels && u->visited[level] < blocks->levels[level].count) {
        const talus_block_range range = talus_block_range_from(blocks, level, u->visited[level]);
        u->visited[level] = range.end;
        if (!talus_frustum_cull(&queue->mesh, u->criterion, range, NULL, u->error))
            return false;
        talus_filtered_block filtered[TALUS_GROUP_BLOCKS];
        const int found = talus_error_filter(blocks, u->criterion, u->window, range, filtered);
        for (int i = 0; i < found; i++)
            if (!apply_filtered(u, filtered[i]))
                return false;
    }
    return decide_candidates(u);
}

/* Splits a diamond from the split queue. That can add blocks for its children, which must be
 * visited, and splits in those can add more. */
static bool split_and_descend(update *u, talus_diamond_id id)
{
    talus_persistent_mesh *const mesh = &u->queue->mesh;
    if (!talus_split_or_merge(mesh, id, u->error))
        return false;
    for (int level = talus_block_of(&mesh->blocks, id)->level + 1; mesh->unpropagated.count;
         level++)
        if (!talus_persistent_propagate(mesh, u->error) || !visit_level(u, level))
            return false;
    return true;
}

/* Step 4. Splits the leaf of highest priority if it fits the budget. If not, merges the split
 * diamond of lowest priority, provided that is lower or the mesh is over budget. An empty queue's
 * top is all zeros. */
static bool split_and_merge_greedily(update *u)
{
    talus_persistent_mesh *const mesh = &u->queue->mesh;
    talus_heap *const split_queue = &u->queue->split_queue;
    talus_heap *const merge_queue = &u->queue->merge_queue;
    while (true) {
        const talus_heap_entry highest = talus_heap_top(split_queue);
        const talus_heap_entry lowest = talus_heap_top(merge_queue);
        if (highest.diamond && talus_split_fits_budget(mesh, u->criterion, highest.diamond)) {
            talus_heap_pop(split_queue);
            u->last_split = talus_min(u->last_split, highest.key);
            if (!split_and_descend(u, highest.diamond))
                return false;
        } else if (lowest.diamond &&
                   (-lowest.key < highest.key || mesh->count > u->criterion->max_count)) {
            talus_heap_pop(merge_queue);
            if (!talus_split_or_merge(mesh, lowest.diamond, u->error) ||
                !enqueue(split_queue, (talus_heap_entry){-lowest.key, lowest.diamond}, u->error))
                return false;
        } else {
            return true;
        }
    }
}

/* One pass. It leaves a mesh that is right only if window_holds_threshold. */
static bool run_pass(update *u, talus_priority_window window)
{
    talus_persistent_mesh *const mesh = &u->queue->mesh;
    u->window = window;
    u->last_split = INFINITY;
    u->queue->split_queue.count = u->queue->merge_queue.count = 0;
    memset(u->visited, 0, sizeof u->visited);
    /* Splits add blocks, in which more may be split, so repeat until none is. Fine levels go first,
     * so that a diamond's children are still in the cache when it changes. */
    for (size_t splits = SIZE_MAX; splits != mesh->splits;) {
        splits = mesh->splits;
        for (int level = u->criterion->tree->shape.levels - 1; level >= 0; level--)
            if (!visit_level(u, level) || !talus_persistent_propagate(mesh, u->error))
                return false;
    }
    if (!split_and_merge_greedily(u))
        return false;
    /* The first leaf that did not fit, or 0 if all that were queued did. */
    u->queue->threshold = (float)talus_heap_top(&u->queue->split_queue).key;
    return true;
}

/* Whether the threshold is inside the window. If it is below, the budget has room for diamonds that
 * were never queued. If it is above, some that were split without being queued should have lost to
 * higher ones. */
static bool window_holds_threshold(const update *u)
{
    const talus_priority *const queue = u->queue;
    return queue->threshold >= u->window.low && queue->threshold <= u->window.high &&
           queue->mesh.count <= u->criterion->max_count;
}

/* After a window that did not hold: whether it missed by over an eighth of the budget. */
static bool missed_by_far(const update *u)
{
    const talus_priority *const queue = u->queue;
    const size_t eighth = u->criterion->max_count / 8;
    return queue->threshold < u->window.low
               ? queue->mesh.count + eighth < u->criterion->max_count
               : queue->split_queue.count > eighth ||
                     queue->mesh.count > u->criterion->max_count + eighth;
}

/* Finds a threshold that is known only to lie in `bracket`, and ends with a pass whose window
 * holds.
 *
 * A wide window would put most of the mesh through the heaps. So the bracket is first narrowed by
 * passes with a window of no width, each of which tells whether all diamonds above a trial priority
 * fit the budget. The trials come down from above, as a mesh that is too fine costs more to make.
 * Each step assumes that the count of triangles goes as 1 / trial^2, and is at most a bisection. */
static bool search_threshold(update *u, talus_priority_window bracket)
{
    const talus_persistent_mesh *const mesh = &u->queue->mesh;
    const talus_diamond_id root = talus_level_block(mesh->blocks.levels, 0) * TALUS_BLOCK_DIAMONDS;
    talus_persistent_prioritise(mesh, u->criterion, &root, 1, &u->batch);
    bracket.high = talus_minf(talus_minf(bracket.high, u->batch.priority[0]), FLT_MAX);
    size_t last_count = 0;
    for (float step = MIN_STEP;;) {
        const float low = talus_maxf(bracket.low, TALUS_MIN_PRIORITY);
        if (bracket.high <= low * expf(2 * MIN_STEP))
            return run_pass(u,
                            (talus_priority_window){bracket.low, bracket.high * expf(MIN_DRIFT)});
        const float trial = talus_maxf(bracket.high / expf(step), sqrtf(bracket.high) * sqrtf(low));
        if (!run_pass(u, (talus_priority_window){trial, trial}))
            return false;
        if (u->queue->threshold > 0 || mesh->count > u->criterion->max_count) {
            bracket.low = trial;
            continue;
        }
        /* All fitted. If the mesh hardly grew, the estimate is no use, so double the step. */
        const float headroom = logf((float)u->criterion->max_count / (float)mesh->count);
        const bool grew = mesh->count > last_count + last_count / 64;
        step = grew ? talus_clampf(headroom / 2, MIN_STEP, MAX_STEP) : 2 * step;
        bracket.high = trial;
        last_count = mesh->count;
    }
}

/* Tries a window round the last threshold, reaching four times as far in log(priority) after each
 * near miss. From a reach of 1, or if the last threshold was 0, it takes in all priorities. While
 * the budget does not bind, the window is [0, 0], and one pass splits all that is wanted. */
static bool track_threshold(update *u)
{
    const float last = u->queue->threshold;
    for (float reach = 2 * talus_maxf(u->queue->drift, MIN_DRIFT);;) {
        if (!run_pass(u, reach < 1 ? (talus_priority_window){last / expf(reach), last * expf(reach)}
                                   : (talus_priority_window){0, INFINITY}))
            return false;
        if (window_holds_threshold(u))
            return true;
        if (missed_by_far(u))
            return search_threshold(u, u->queue->threshold < u->window.low
                                           ? (talus_priority_window){0, u->window.low}
                                           : (talus_priority_window){u->window.high, INFINITY});
        reach = last > 0 ? 4 * reach : INFINITY;
    }
}

/* Diamonds of equal priority are split in an order that depends on the meshes before. So if the
 * threshold falls among some, this merges them all. The mesh is then that of a pixel error. */
static bool merge_ties(update *u)
{
    talus_priority *const queue = u->queue;
    const float threshold = queue->threshold;
    if (threshold == 0 || ((float)u->last_split > threshold &&
                           (float)-talus_heap_top(&queue->merge_queue).key != threshold))
        return true;
    const float above = nextafterf(threshold, INFINITY);
    const bool merged = run_pass(u, (talus_priority_window){above, above});
    queue->threshold = threshold;
    return merged;
}

/* For a criterion that fills the budget. If the required splits alone do not fit, they compete by
 * priority as they do with no pixel error. The state of the last update is tried first. */
static bool fill_budget(update *u, bool first)
{
    talus_priority *const queue = u->queue;
    const talus_split_criterion *const filling = u->criterion;
    const talus_split_criterion required = talus_criterion_required_only(filling);
    update without_pixels = {.queue = queue, .criterion = &required, .error = u->error};
    queue->pixel_error = INFINITY;
    if (queue->limited) {
        if (!track_threshold(&without_pixels))
            return false;
        if (queue->threshold > 0)
            return true;
    }
    if (!(first ? search_threshold(u, (talus_priority_window){0, INFINITY}) : track_threshold(u)))
        return false;
    if (queue->threshold >= FLT_MAX || queue->mesh.count > filling->max_count)
        return search_threshold(&without_pixels, (talus_priority_window){0, INFINITY});
    queue->pixel_error = talus_maxf(queue->threshold, filling->pixel_error);
    return merge_ties(u);
}

bool talus_priority_update(talus_priority *queue, const talus_split_criterion *criterion,
                           talus_error *error)
{
    /* A first mesh under a budget has no last threshold to start from. */
    const bool first = queue->mesh.count == 0 && criterion->max_count != TALUS_UNLIMITED &&
                       criterion->tree->shape.levels > 0;
    const float last_threshold = queue->threshold;
    queue->prioritised = 0;
    update u = {.queue = queue, .criterion = criterion, .error = error};
    queue->pixel_error = criterion->pixel_error;
    const bool fills = criterion->fills_budget;
    if (!talus_persistent_begin(&queue->mesh, criterion, error) ||
        !(fills   ? fill_budget(&u, first)
          : first ? search_threshold(&u, (talus_priority_window){0, INFINITY})
                  : track_threshold(&u)))
        return false;
    queue->limited = queue->threshold > 0 && !(fills && isfinite(queue->pixel_error));
    const float moved = last_threshold > 0 && queue->threshold > 0
                            ? fabsf(logf(queue->threshold / last_threshold))
                            : 0;
    queue->drift = talus_clampf(moved, 0.9F * queue->drift, MAX_DRIFT);
    return talus_persistent_end(&queue->mesh, error);
}

void talus_priority_release(talus_priority *queue)
{
    talus_persistent_release(&queue->mesh);
    free(queue->split_queue.entries);
    free(queue->merge_queue.entries);
    free(queue->candidates.ids);
    *queue = (talus_priority){0};
}
