#include "graphics/roam/morph_target.h"

#include <stdlib.h>

/* A queue lists its centres level by level, so what depends on the level is found once for each. */
static void copy_queue(talus_morph_target *target, const talus_blocks *blocks,
                       const talus_fifo_queue *queue)
{
    talus_mask *restrict const masks = target->masks;
    uint32_t *restrict const entries = target->entries.ids;
    size_t entry_count = target->entries.count;
    const talus_point *const centres = queue->centres;
    for (size_t i = 0, count = queue->tail; i < count;) {
        const int level = talus_diamond_level(&blocks->tree->shape, centres[i]);
        do {
            const uint32_t entry = talus_directory_entry(blocks, level, centres[i]);
            entries[entry_count] = entry;
            entry_count += !masks[entry];
            masks[entry] |= talus_bit_of(talus_index_at(&blocks->levels[level], centres[i]));
        } while (++i < count && talus_diamond_level(&blocks->tree->shape, centres[i]) == level);
    }
    target->entries.count = entry_count;
}

bool talus_morph_target_read(talus_morph_target *target, const talus_blocks *blocks,
                             talus_error *error)
{
    const talus_mesh *const mesh = target->mesh;
    const bool changed = target->revision != mesh->revision;
    target->revision = mesh->revision;
    if (!changed || mesh->by_priority)
        return true;
    if (!target->masks)
        target->masks = talus_allocate(blocks->levels[mesh->tree->shape.levels].first + 1,
                                       sizeof *target->masks, error);
    if (!target->masks)
        return false;
    while (target->entries.count)
        target->masks[target->entries.ids[--target->entries.count]] = 0;
    if (!talus_id_list_reserve(&target->entries, talus_mesh_split_count(mesh), error))
        return false;
    for (int kind = 0; kind < TALUS_FIFO_QUEUES; kind++)
        copy_queue(target, blocks, &mesh->fifo.queues[kind]);
    return true;
}

void talus_morph_target_release(talus_morph_target *target)
{
    free(target->masks);
    free(target->entries.ids);
    *target = (talus_morph_target){.mesh = target->mesh};
}
