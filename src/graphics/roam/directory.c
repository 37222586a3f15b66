#include "graphics/roam/directory.h"

#include "util/memory.h"

#include <stdlib.h>

enum { FIRST_BITS = 8, ENTRIES_A_BLOCK = 3 /* at least, so that few probes collide */ };

static size_t table_size(const talus_directory *directory)
{
    return directory->keys ? (size_t)1 << directory->bits : 0;
}

static void put(talus_directory *directory, uint64_t key, talus_block_id id)
{
    const uint32_t at = talus_hashed_entry(directory, key);
    directory->keys[at] = key;
    directory->ids[at] = id;
}

static bool resize_table(talus_directory *directory, int bits, talus_error *error)
{
    talus_block_id *const ids = talus_allocate((size_t)1 << bits, sizeof *ids, error);
    uint64_t *const keys = talus_allocate((size_t)1 << bits, sizeof *keys, error);
    if (!ids || !keys) {
        free(ids);
        free(keys);
        return false;
    }
    talus_directory old = *directory;
    directory->ids = ids;
    directory->keys = keys;
    directory->bits = bits;
    for (size_t i = 0; i < table_size(&old); i++)
        if (old.keys[i])
            put(directory, old.keys[i], old.ids[i]);
    talus_directory_release(&old);
    return true;
}

bool talus_directory_open(talus_directory *directory, const talus_bintree *tree, talus_error *error)
{
    const talus_shape *const shape = &tree->shape;
    *directory = (talus_directory){0};
    for (int level = 0; level <= shape->levels; level++)
        directory->levels[level].shift = talus_level_shift(shape, level);
    if (tree->paged)
        return resize_table(directory, FIRST_BITS, error);
    uint32_t entries = 0;
    for (int level = 0; level <= shape->levels; level++) {
        talus_directory_level *const on_level = &directory->levels[level];
        const int radius = talus_level_radius(shape, level);
        const int rows = ((shape->last.y + radius) >> (on_level->shift + TALUS_BLOCK_BITS)) + 1;
        on_level->columns = ((shape->last.x + radius) >> (on_level->shift + TALUS_BLOCK_BITS)) + 1;
        on_level->first = entries;
        entries += (uint32_t)(on_level->columns * rows) << level % 2;
    }
    directory->ids = talus_allocate(entries, sizeof *directory->ids, error);
    return directory->ids != NULL;
}

void talus_directory_release(talus_directory *directory)
{
    free(directory->ids);
    free(directory->keys);
    *directory = (talus_directory){0};
}

bool talus_directory_add(talus_directory *directory, int level, talus_point centre,
                         talus_block_id id, talus_error *error)
{
    if (!directory->keys) {
        directory->ids[talus_array_entry(directory, level, centre)] = id;
        return true;
    }
    if (ENTRIES_A_BLOCK * directory->count > table_size(directory) &&
        !resize_table(directory, directory->bits + 1, error))
        return false;
    put(directory, talus_block_key(directory, level, centre), id);
    directory->count++;
    return true;
}

void talus_directory_remove(talus_directory *directory, int level, talus_point centre)
{
    uint32_t gap = talus_directory_entry(directory, level, centre);
    if (directory->keys) {
        /* A later key moves into the gap if its probing would now stop there. */
        const uint32_t mask = (uint32_t)table_size(directory) - 1;
        for (uint32_t at = (gap + 1) & mask; directory->keys[at]; at = (at + 1) & mask) {
            const uint32_t probes = (at - talus_home_entry(directory, directory->keys[at])) & mask;
            if (probes < ((at - gap) & mask))
                continue;
            directory->keys[gap] = directory->keys[at];
            directory->ids[gap] = directory->ids[at];
            gap = at;
        }
        directory->keys[gap] = 0;
        directory->count--;
    }
    directory->ids[gap] = 0;
}

void talus_directory_clear(talus_directory *directory, const uint32_t *entries, size_t count)
{
    if (directory->keys) {
        memset(directory->keys, 0, table_size(directory) * sizeof *directory->keys);
        memset(directory->ids, 0, table_size(directory) * sizeof *directory->ids);
        directory->count = 0;
        return;
    }
    for (size_t i = 0; i < count; i++)
        directory->ids[entries[i]] = 0;
}
