#include "graphics/roam/morph_busy.h"

#include <stdlib.h>

enum { AT_ONCE = 64 }; /* blocks in each of the short loops, whose cache misses overlap */

bool talus_morph_reserve_busy(talus_morph *morph, int level, talus_error *error)
{
    const talus_blocks *const blocks = &morph->mesh.blocks;
    talus_busy_blocks *const busy = &morph->busy;
    const size_t before = busy->capacity;
    if (!talus_reserve(&busy->listed, &busy->capacity, blocks->capacity, sizeof *busy->listed,
                       error))
        return false;
    memset(busy->listed + before, 0, (busy->capacity - before) * sizeof *busy->listed);
    talus_id_list *const list = &busy->levels[level];
    return talus_reserve(&list->ids, &list->capacity, blocks->levels[level].count,
                         sizeof *list->ids, error);
}

/* Reads the target's splits for at most AT_ONCE blocks. */
static void compare(talus_morph *morph, const talus_block_id *ids, size_t count)
{
    const talus_blocks *const blocks = &morph->mesh.blocks;
    const talus_mask *splits[AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        splits[i] = talus_morph_target_splits(&morph->target, &blocks->all[ids[i]]);
        __builtin_prefetch(splits[i]);
        __builtin_prefetch(&morph->states[ids[i]]);
    }
    talus_mask have_work = 0;
    for (size_t i = 0; i < count; i++) {
        const talus_block *const block = &blocks->all[ids[i]];
        talus_morph_block *const state = &morph->states[ids[i]];
        state->target_split = block->is_free ? 0 : *splits[i];
        state->was_visible = block->visible;
        have_work |= (talus_mask)talus_morph_has_work(morph, ids[i]) << i;
    }
    while (have_work)
        talus_morph_make_busy(morph, ids[talus_take_bit(&have_work)]);
}

static void compare_all(talus_morph *morph)
{
    for (talus_block_id next = 1; next < morph->mesh.blocks.count;) {
        talus_block_id ids[AT_ONCE];
        size_t count = 0;
        while (count < AT_ONCE && next < morph->mesh.blocks.count)
            ids[count++] = next++;
        compare(morph, ids, count);
    }
}

/* `changed` has the ids that the blocks have in the target. */
static void compare_changed(talus_morph *morph, const talus_id_list *changed)
{
    const talus_blocks *const blocks = &morph->mesh.blocks;
    const talus_block *const theirs = morph->target.mesh->priority.mesh.blocks.all;
    for (size_t first = 0; first < changed->count; first += AT_ONCE) {
        talus_block_id ids[AT_ONCE];
        size_t count = 0;
        for (size_t i = first; i < changed->count && i < first + AT_ONCE; i++) {
            const talus_block *const block = &theirs[changed->ids[i]];
            ids[count] = talus_directory_find(&blocks->directory, block->level, block->origin);
            __builtin_prefetch(&blocks->all[ids[count]]);
            count += ids[count] != 0;
        }
        compare(morph, ids, count);
    }
}

/* For the blocks that the last update left busy. It may have freed some. */
static void carry_over(talus_morph *morph, talus_id_list *list)
{
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const talus_block_id id = list->ids[i];
        const talus_block *const block = &morph->mesh.blocks.all[id];
        morph->states[id].was_visible = block->visible;
        morph->states[id].waiting = 0;
        morph->busy.listed[id] = !block->is_free;
        list->ids[kept] = id;
        kept += !block->is_free;
    }
    list->count = kept;
}

void talus_morph_find_busy(talus_morph *morph)
{
    for (int level = 0; level < morph->mesh.blocks.tree->shape.levels; level++)
        carry_over(morph, &morph->busy.levels[level]);
    if (morph->target.changed_blocks)
        compare_changed(morph, morph->target.changed_blocks);
    else
        compare_all(morph);
}

void talus_busy_blocks_release(talus_busy_blocks *busy)
{
    for (size_t level = 0; level < TALUS_COUNT(busy->levels); level++)
        free(busy->levels[level].ids);
    free(busy->listed);
    *busy = (talus_busy_blocks){0};
}
