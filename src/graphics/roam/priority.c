/* The mesh is made of the wanted diamonds with the highest priorities, as many as the budget pays
 * for. No child outranks a parent, so nobody needs to ask whether a diamond can be split or merged.
 *
 * The queues matter only when the budget is spent, and then only near the priority at which it runs
 * out. So they hold the diamonds within a band round that priority, and no others. */
#include "graphics/roam/priority.h"

#include "graphics/roam/sieve.h"
#include "graphics/roam/sight.h"

#include <float.h>
#include <stdlib.h>

enum { MOST_BOARD_GAIN = TALUS_RING * TALUS_BOARD_LANES };

/* Distances between priorities, as differences of their logarithms. */
static const float LEAST_DRIFT = 1e-3F, MOST_DRIFT = 0.1F;
static const float LEAST_STEP = 0.05F, MOST_STEP = 1.4F; /* of a search for the cut */

typedef struct update {
    talus_priority *queue;
    const talus_rule *rule;
    talus_band band;
    size_t surveyed[TALUS_MAX_LEVELS]; /* how many of each tier's boards */
    talus_error *error;
    talus_batch batch;
} update;

/* Among equal priorities the coarser level comes first, by less than a float can tell. */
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

static bool act(const update *u, talus_diamond_id id, int verdict, float priority)
{
    talus_priority *const queue = u->queue;
    const talus_board *const board = talus_board_of(&queue->mesh.boards, id);
    const bool due = talus_rule_splits(u->rule, board->level, board->origin, verdict) &
                     (priority >= u->band.low);
    const double key = key_of(priority, board->level);
    if (board->split & talus_bit_of(id)) {
        if (!due)
            return talus_lasting_flip(&queue->mesh, id, u->error);
        return priority > u->band.high ||
               enqueue(&queue->to_merge, (talus_heap_entry){-key, id}, u->error);
    }
    if (!due)
        return true;
    if (priority > u->band.high && talus_lasting_affords(&queue->mesh, u->rule, id))
        return talus_lasting_flip(&queue->mesh, id, u->error);
    return enqueue(&queue->to_split, (talus_heap_entry){key, id}, u->error);
}

static bool settle_doubts(update *u)
{
    talus_priority *const queue = u->queue;
    for (size_t first = 0; first < queue->doubts.count; first += TALUS_BATCH) {
        const talus_diamond_id *const ids = queue->doubts.ids + first;
        const size_t left = queue->doubts.count - first;
        const int count = left < TALUS_BATCH ? (int)left : TALUS_BATCH;
        talus_lasting_rank(&queue->mesh, u->rule, ids, count, &u->batch);
        for (int i = 0; i < count; i++)
            if (!act(u, ids[i], u->batch.verdict[i], u->batch.priority[i]))
                return false;
    }
    queue->ranked += queue->doubts.count;
    queue->doubts.count = 0;
    return true;
}

/* Makes the changes that need no ranking, and leaves the rest in doubt. */
static bool follow_up(const update *u, talus_finding finding)
{
    talus_priority *const queue = u->queue;
    const talus_mask split = queue->mesh.boards.all[finding.board].split;
    const bool free_to_split = queue->mesh.count + MOST_BOARD_GAIN <= u->rule->max_count;
    const talus_mask to_split = ~split & finding.surely;
    talus_mask flips = (split & ~finding.perhaps) | (free_to_split ? to_split : 0);
    talus_mask doubts = (finding.perhaps & ~finding.surely) | (free_to_split ? 0 : to_split);
    while (flips)
        if (!talus_lasting_flip(&queue->mesh, talus_take_diamond(finding.board, &flips), u->error))
            return false;
    if (!talus_id_list_reserve(&queue->doubts, TALUS_BOARD_LANES, u->error))
        return false;
    while (doubts)
        talus_id_list_push(&queue->doubts, talus_take_diamond(finding.board, &doubts));
    return true;
}

/* Sees to the boards of a level that have not had their turn. */
static bool survey(update *u, int level)
{
    talus_priority *const queue = u->queue;
    const talus_boards *const boards = &queue->mesh.boards;
    while (level < boards->tree->shape.levels && u->surveyed[level] < boards->tiers[level].count) {
        const talus_stretch stretch = talus_stretch_from(boards, level, u->surveyed[level]);
        u->surveyed[level] = stretch.end;
        if (!talus_sight(&queue->mesh, u->rule, stretch, u->error))
            return false;
        talus_finding findings[TALUS_SHELF];
        const int found = talus_sieve(boards, u->rule, u->band, stretch, findings);
        for (int i = 0; i < found; i++)
            if (!follow_up(u, findings[i]))
                return false;
    }
    return settle_doubts(u);
}

/* A split can add boards, on which more is split at once, and so on down. */
static bool split_and_descend(update *u, talus_diamond_id id)
{
    talus_lasting *const mesh = &u->queue->mesh;
    if (!talus_lasting_flip(mesh, id, u->error))
        return false;
    for (int level = talus_board_of(&mesh->boards, id)->level + 1; mesh->flipped.count; level++)
        if (!talus_lasting_hand_down(mesh, u->error) || !survey(u, level))
            return false;
    return true;
}

/* Splits the worst diamonds, and merges better ones to pay for it. */
static bool trade(update *u)
{
    talus_lasting *const mesh = &u->queue->mesh;
    talus_heap *const to_split = &u->queue->to_split, *const to_merge = &u->queue->to_merge;
    while (true) {
        const talus_heap_entry worst = talus_heap_top(to_split), best = talus_heap_top(to_merge);
        if (worst.diamond && talus_lasting_affords(mesh, u->rule, worst.diamond)) {
            talus_heap_pop(to_split);
            if (!split_and_descend(u, worst.diamond))
                return false;
        } else if (best.diamond && (-best.key < worst.key || mesh->count > u->rule->max_count)) {
            talus_heap_pop(to_merge);
            if (!talus_lasting_flip(mesh, best.diamond, u->error) ||
                !enqueue(to_split, (talus_heap_entry){-best.key, best.diamond}, u->error))
                return false;
        } else {
            return true;
        }
    }
}

static bool run(update *u, talus_band band)
{
    talus_lasting *const mesh = &u->queue->mesh;
    u->band = band;
    u->queue->to_split.count = u->queue->to_merge.count = 0;
    memset(u->surveyed, 0, sizeof u->surveyed);
    /* Splits lead to new boards, and those to more splits. Going from fine levels to coarse, a
     * diamond's children are still in the cache when it changes. */
    for (size_t splits = SIZE_MAX; splits != mesh->splits;) {
        splits = mesh->splits;
        for (int level = u->rule->tree->shape.levels - 1; level >= 0; level--)
            if (!survey(u, level) || !talus_lasting_hand_down(mesh, u->error))
                return false;
    }
    if (!trade(u))
        return false;
    u->queue->cut = (float)talus_heap_top(&u->queue->to_split).key;
    return true;
}

/* If the budget ran out beyond the band, diamonds that were not queued have a claim too. */
static bool band_held(const update *u)
{
    const talus_priority *const queue = u->queue;
    return queue->cut >= u->band.low && queue->cut <= u->band.high &&
           queue->mesh.count <= u->rule->max_count;
}

static bool is_far_off(const update *u)
{
    const talus_priority *const queue = u->queue;
    const size_t much = u->rule->max_count / 8;
    return queue->cut < u->band.low
               ? queue->mesh.count + much < u->rule->max_count
               : queue->to_split.count > much || queue->mesh.count > u->rule->max_count + much;
}

/* Runs with a band that holds, given one that the cut is in. Ordering a whole mesh would be slow,
 * so the band is first narrowed by trying thresholds, above which all is split in no order. They go
 * down as far as should fit if the triangles grew with the square. */
static bool search(update *u, talus_band within)
{
    const talus_lasting *const mesh = &u->queue->mesh;
    const talus_diamond_id root = talus_tier_board(mesh->boards.tiers, 0) * TALUS_BOARD_LANES;
    talus_lasting_rank(mesh, u->rule, &root, 1, &u->batch);
    within.high = talus_minf(talus_minf(within.high, u->batch.priority[0]), FLT_MAX);
    size_t fitted = 0;
    for (float step = LEAST_STEP;;) {
        const float low = talus_maxf(within.low, TALUS_LEAST_PRIORITY);
        if (within.high <= low * expf(2 * LEAST_STEP))
            return run(u, (talus_band){within.low, within.high * expf(LEAST_DRIFT)});
        const float threshold =
            talus_maxf(within.high / expf(step), sqrtf(within.high) * sqrtf(low));
        if (!run(u, (talus_band){threshold, threshold}))
            return false;
        if (u->queue->cut > 0 || mesh->count > u->rule->max_count) {
            within.low = threshold;
            continue;
        }
        const float room = logf((float)u->rule->max_count / (float)mesh->count);
        const bool grew = mesh->count > fitted + fitted / 64;
        step = grew ? talus_clampf(room / 2, LEAST_STEP, MOST_STEP) : 2 * step;
        within.high = threshold;
        fitted = mesh->count;
    }
}

/* Looks for the cut near the last one, and then further and further from it. */
static bool follow_cut(update *u)
{
    const float last = u->queue->cut;
    for (float width = 2 * talus_maxf(u->queue->drift, LEAST_DRIFT);;) {
        if (!run(u, width < 1 ? (talus_band){last / expf(width), last * expf(width)}
                              : (talus_band){0, INFINITY}))
            return false;
        if (band_held(u))
            return true;
        if (is_far_off(u))
            return search(u, u->queue->cut < u->band.low ? (talus_band){0, u->band.low}
                                                         : (talus_band){u->band.high, INFINITY});
        width = last > 0 ? 4 * width : INFINITY;
    }
}

bool talus_priority_update(talus_priority *queue, const talus_rule *rule, talus_error *error)
{
    /* A first mesh has no cut to go by. */
    const bool no_clue = queue->mesh.count == 0 && rule->max_count != TALUS_UNLIMITED &&
                         rule->tree->shape.levels > 0;
    const float last_cut = queue->cut;
    queue->ranked = 0;
    update u = {.queue = queue, .rule = rule, .error = error};
    if (!talus_lasting_begin(&queue->mesh, rule, error) ||
        !(no_clue ? search(&u, (talus_band){0, INFINITY}) : follow_cut(&u)))
        return false;
    const float moved = last_cut > 0 && queue->cut > 0 ? fabsf(logf(queue->cut / last_cut)) : 0;
    queue->drift = talus_clampf(moved, 0.9F * queue->drift, MOST_DRIFT);
    return talus_lasting_end(&queue->mesh, error);
}

void talus_priority_release(talus_priority *queue)
{
    talus_lasting_release(&queue->mesh);
    free(queue->to_split.entries);
    free(queue->to_merge.entries);
    free(queue->doubts.ids);
    *queue = (talus_priority){0};
}
