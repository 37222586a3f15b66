#include "graphics/roam/split_masks.h"

#include <stdlib.h>

/* Returns 0 on failure. */
static talus_block_id add_mask(talus_split_masks *splits, int level, talus_point centre,
                               talus_error *error)
{
    const talus_block_id id = (talus_block_id)splits->entries.count + 1;
    if (!talus_reserve(&splits->masks, &splits->capacity, id + 1, sizeof *splits->masks, error) ||
        !talus_id_list_reserve(&splits->entries, 1, error) ||
        !talus_directory_add(&splits->directory, level, centre, id, error))
        return 0;
    talus_id_list_push(&splits->entries, talus_directory_entry(&splits->directory, level, centre));
    splits->masks[id] = 0;
    return id;
}

static bool copy_run(talus_split_masks *splits, const talus_fifo_run *run,
                     const talus_point *centres, talus_error *error)
{
    const int level = run->level, shift = splits->directory.levels[level].shift;
    for (size_t i = run->begin, end = run->end; i < end; i++) {
        talus_block_id id = talus_directory_find(&splits->directory, level, centres[i]);
        if (!id && !(id = add_mask(splits, level, centres[i], error)))
            return false;
        splits->masks[id] |= (talus_mask)1 << talus_index_at(shift, centres[i]);
    }
    return true;
}

bool talus_split_masks_copy(talus_split_masks *splits, const talus_bintree *tree,
                            const talus_fifo *fifo, talus_error *error)
{
    if ((!splits->directory.ids && !talus_directory_open(&splits->directory, tree, error)) ||
        !talus_reserve(&splits->masks, &splits->capacity, 1, sizeof *splits->masks, error))
        return false;
    splits->masks[0] = 0;
    talus_directory_clear(&splits->directory, splits->entries.ids, splits->entries.count);
    splits->entries.count = 0;
    for (const talus_fifo_run *run = fifo->runs; run < fifo->runs + fifo->run_count; run++)
        if (!copy_run(splits, run, fifo->queues[run->kind].centres, error))
            return false;
    return true;
}

void talus_split_masks_release(talus_split_masks *splits)
{
    talus_directory_release(&splits->directory);
    free(splits->masks);
    free(splits->entries.ids);
    *splits = (talus_split_masks){0};
}
