#include "graphics/roam/morph_waiting.h"

/* A priority's bin is its float's top bits, with 256 bins an octave from the least priority up. */
enum { BIN_SHIFT = 15, BINS = 8 * 256 };

static int32_t bits_of(float priority)
{
    int32_t bits;
    memcpy(&bits, &priority, sizeof bits);
    return bits;
}

static talus_mask new_splits(const talus_morph *morph, talus_block_id id)
{
    return morph->states[id].target_split & ~morph->mesh.blocks.all[id].split;
}

/* For at most a batch of diamonds. One whose page has just gone has bounds that are not nested. */
static void prioritise(const talus_morph *morph, const talus_diamond_id *ids, int count,
                       float *priorities)
{
    const talus_split_criterion *const criterion = &morph->target.mesh->criterion;
    talus_batch batch = {0};
    talus_persistent_prioritise(&morph->mesh, criterion, ids, count, &batch);
    const int32_t first = criterion->fills_budget ? TALUS_FLAG_REQUIRED : 0;
    for (int i = 0; i < count; i++)
        priorities[i] = batch.flags[i] & TALUS_FLAG_UNAVAILABLE ? TALUS_MIN_PRIORITY
                        : batch.flags[i] & first                ? INFINITY
                                                                : batch.priority[i];
}

/* Also counts the triangles that the morph would have with them. */
static bool list_new_splits(talus_morph *morph, size_t *triangles, talus_error *error)
{
    talus_id_list *const list = &morph->new_splits;
    list->count = 0;
    for (int level = 0; level < morph->mesh.blocks.tree->shape.levels; level++)
        for (size_t i = 0; i < morph->busy.levels[level].count; i++) {
            const talus_block_id block = morph->busy.levels[level].ids[i];
            if (!talus_id_list_reserve(list, TALUS_BLOCK_DIAMONDS, error))
                return false;
            for (talus_mask mask = new_splits(morph, block); mask;) {
                const talus_diamond_id id = talus_take_diamond(block, &mask);
                *triangles += talus_persistent_split_cost(&morph->mesh, id);
                talus_id_list_push(list, id);
            }
        }
    return true;
}

/* A priority from which up no more than `room` splits remain. */
static float least_priority_for(const float *priorities, size_t count, size_t room)
{
    int32_t least = INT32_MAX;
    for (size_t i = 0; i < count; i++)
        least = talus_mini(least, bits_of(priorities[i]));
    uint32_t bins[BINS] = {0};
    for (size_t i = 0; i < count; i++)
        bins[talus_mini((bits_of(priorities[i]) - least) >> BIN_SHIFT, BINS - 1)]++;
    /* The last bin never waits here; if it is too full, its finest levels do. */
    int bin = 0;
    for (; bin < BINS - 1 && count > room; bin++)
        count -= bins[bin];
    const int32_t bits = least + talus_mini(bin << BIN_SHIFT, bits_of(INFINITY) - least);
    float priority;
    memcpy(&priority, &bits, sizeof priority);
    return priority;
}

static void mark(talus_morph *morph, const talus_diamond_id *ids, const float *priorities,
                 size_t count)
{
    for (size_t i = 0; i < count; i++)
        morph->states[ids[i] / TALUS_BLOCK_DIAMONDS].waiting |=
            (talus_mask)(priorities[i] < morph->least_priority) << talus_index_of(ids[i]);
}

bool talus_morph_choose_waiting(talus_morph *morph, talus_error *error)
{
    const talus_mesh *const target = morph->target.mesh;
    const size_t budget = target->criterion.max_count;
    const talus_id_list *const list = &morph->new_splits;
    size_t triangles = morph->mesh.count;
    morph->least_priority = 0;
    if (triangles + talus_mesh_describe(target).triangles <= budget)
        return true;
    if (!list_new_splits(morph, &triangles, error))
        return false;
    if (triangles <= budget || morph->mesh.count > budget)
        return true;
    if (!talus_reserve(&morph->priorities, &morph->priority_capacity, list->count,
                       sizeof *morph->priorities, error))
        return false;
    for (size_t first = 0; first < list->count; first += TALUS_BATCH) {
        const size_t left = list->count - first;
        prioritise(morph, list->ids + first, left < TALUS_BATCH ? (int)left : TALUS_BATCH,
                   morph->priorities + first);
    }
    morph->least_priority =
        least_priority_for(morph->priorities, list->count, (budget - morph->mesh.count) / 2);
    mark(morph, list->ids, morph->priorities, list->count);
    return true;
}

void talus_morph_mark_waiting(talus_morph *morph, talus_block_id id)
{
    talus_diamond_id ids[TALUS_BLOCK_DIAMONDS];
    float priorities[TALUS_BLOCK_DIAMONDS];
    int count = 0;
    for (talus_mask mask = morph->least_priority > 0 ? new_splits(morph, id) : 0; mask;)
        ids[count++] = talus_take_diamond(id, &mask);
    if (count == 0)
        return;
    prioritise(morph, ids, count, priorities);
    mark(morph, ids, priorities, (size_t)count);
}
