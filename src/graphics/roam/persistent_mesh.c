#include "graphics/roam/persistent_mesh.h"

#include <stdlib.h>

enum {
    TRIANGLES_A_BLOCK = 16, /* for reserving memory; most blocks have more */
    PROPAGATED_AT_ONCE = 64
};

static const uint32_t NO_CHILD = UINT32_MAX;

static bool add_root(talus_persistent_mesh *mesh, const talus_split_criterion *criterion,
                     talus_error *error)
{
    const talus_shape *const shape = &criterion->tree->shape;
    const size_t capacity = talus_criterion_capacity(criterion);
    if (!talus_blocks_open(&mesh->blocks, criterion->tree, capacity / TRIANGLES_A_BLOCK, error) ||
        !talus_draw_list_open(&mesh->list, capacity, error))
        return false;
    const talus_block_id root = talus_blocks_add(&mesh->blocks, 0, talus_root(shape), error);
    if (!root)
        return false;
    /* The root has no parents, and counts as having split ones. */
    for (uint32_t half = 0; half < 2; half++) {
        mesh->blocks.all[root].parent_split[half] = 1;
        talus_id_list_push(&mesh->list.touched, 2 * root * TALUS_BLOCK_DIAMONDS + half);
    }
    mesh->count = 2;
    return true;
}

bool talus_persistent_begin(talus_persistent_mesh *mesh, const talus_split_criterion *criterion,
                            talus_error *error)
{
    mesh->splits = mesh->merges = 0;
    const bool edited = mesh->tree_revision != criterion->tree->revision;
    mesh->tree_revision = criterion->tree->revision;
    if (!mesh->blocks.tree)
        return add_root(mesh, criterion, error);
    if (edited)
        talus_blocks_reload(&mesh->blocks);
    talus_blocks_follow_pages(&mesh->blocks);
    return true;
}

static bool note_changed(talus_persistent_mesh *mesh, talus_block_id id, talus_error *error)
{
    talus_id_list *const list = &mesh->changed_blocks;
    if (!talus_id_list_reserve(list, 1, error))
        return false;
    const bool repeated = list->count > 0 && list->ids[list->count - 1] == id;
    list->ids[list->count] = id;
    list->count += !repeated;
    return true;
}

bool talus_split_or_merge(talus_persistent_mesh *mesh, talus_diamond_id id, talus_error *error)
{
    if (!talus_id_list_reserve(&mesh->list.touched, 2, error) ||
        !talus_id_list_reserve(&mesh->unpropagated, 1, error) ||
        !note_changed(mesh, id / TALUS_BLOCK_DIAMONDS, error))
        return false;
    talus_block *const block = talus_block_of(&mesh->blocks, id);
    block->split ^= talus_bit_of(id);
    talus_block_mark_changed(&mesh->blocks, block);
    const size_t split = block->split >> talus_index_of(id) & 1;
    const size_t cost = talus_persistent_split_cost(mesh, id);
    mesh->count = split ? mesh->count + cost : mesh->count - cost;
    mesh->split_count += 2 * split - 1;
    mesh->splits += split;
    mesh->merges += !split;
    for (uint32_t half = 0; half < 2; half++)
        talus_draw_list_touch_if(&mesh->list, 2 * id + half,
                                 block->parent_split[half] & block->visible);
    talus_id_list_push(&mesh->unpropagated, id);
    return true;
}

/* For each child of a diamond: its block's entry in the directory, or NO_CHILD if it is not valid;
 * and its half that lies in the diamond, numbered within that block. */
static TALUS_INLINE void locate_children(const talus_persistent_mesh *mesh, talus_diamond_id id,
                                         uint32_t *restrict entries, talus_half_id *restrict halves)
{
    const talus_blocks *const blocks = &mesh->blocks;
    const talus_block *const block = talus_block_of(blocks, id);
    const int level = block->level + 1;
    const talus_point centre = talus_block_centre(block, talus_index_of(id));
#pragma omp simd
    for (int k = 0; k < TALUS_CHILDREN; k++) {
        const talus_point child = talus_child_centre(&blocks->levels[level], centre, k);
        entries[k] = talus_array_entry(&blocks->directory, level, child);
        halves[k] = 2 * talus_index_at(blocks->levels[level].shift, child) + (uint32_t)k / 2;
    }
    for (int k = 0; k < TALUS_CHILDREN && blocks->directory.keys; k++)
        entries[k] = talus_directory_entry(&blocks->directory, level,
                                           talus_child_centre(&blocks->levels[level], centre, k));
    for (int k = 0; k < TALUS_CHILDREN && !block->interior; k++)
        if (!talus_diamond_is_valid(&blocks->tree->shape, level,
                                    talus_child_centre(&blocks->levels[level], centre, k)))
            entries[k] = NO_CHILD;
    /* Prefetch for the children to the north and south. The other two are beside them in memory. */
    for (int k = 1; k < TALUS_CHILDREN && block->interior; k += 2)
        __builtin_prefetch(&blocks->directory.ids[entries[k]]);
}

/* Adding one block can move the others in the directory, so this looks for the child's again. */
static talus_block_id find_or_add_child(talus_blocks *blocks, talus_diamond_id parent, int k,
                                        talus_error *error)
{
    const int level = talus_block_of(blocks, parent)->level + 1;
    const talus_point child =
        talus_child_centre(&blocks->levels[level], talus_centre_of(blocks, parent), k);
    const talus_block_id id = talus_directory_find(&blocks->directory, level, child);
    return id ? id : talus_blocks_add(blocks, level, child, error);
}

/* Short loops, each of which prefetches what the next reads, so that the cache misses overlap: find
 * the directory's entries, then the blocks, then toggle the bits. */
static bool propagate(talus_persistent_mesh *mesh, const talus_diamond_id *ids, size_t count,
                      talus_error *error)
{
    talus_blocks *const blocks = &mesh->blocks;
    uint32_t entries[TALUS_CHILDREN * PROPAGATED_AT_ONCE];
    talus_half_id halves[TALUS_CHILDREN * PROPAGATED_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        locate_children(mesh, ids[i], entries + TALUS_CHILDREN * i, halves + TALUS_CHILDREN * i);
    talus_block_id block_ids[TALUS_CHILDREN * PROPAGATED_AT_ONCE];
    for (size_t i = 0; i < TALUS_CHILDREN * count; i++)
        block_ids[i] = entries[i] == NO_CHILD ? 0 : blocks->directory.ids[entries[i]];
    size_t found = 0;
    for (size_t i = 0; i < TALUS_CHILDREN * count; i++) {
        if (entries[i] == NO_CHILD)
            continue;
        const talus_block_id block_id = block_ids[i]
                                            ? block_ids[i]
                                            : find_or_add_child(blocks, ids[i / TALUS_CHILDREN],
                                                                (int)(i % TALUS_CHILDREN), error);
        if (!block_id)
            return false;
        halves[found++] = halves[i] + 2 * block_id * TALUS_BLOCK_DIAMONDS;
        __builtin_prefetch(&blocks->all[block_id]);
    }
    for (size_t i = 0; i < found; i++) {
        talus_block *const block = talus_block_of(blocks, halves[i] / 2);
        block->parent_split[halves[i] % 2] ^= talus_bit_of(halves[i] / 2);
        talus_draw_list_touch_if(&mesh->list, halves[i], block->visible & ~block->split);
        if (!(block->parent_split[0] | block->parent_split[1]))
            talus_id_list_push(&mesh->maybe_unused, halves[i] / 2 / TALUS_BLOCK_DIAMONDS);
    }
    return true;
}

bool talus_persistent_propagate(talus_persistent_mesh *mesh, talus_error *error)
{
    talus_id_list *const unpropagated = &mesh->unpropagated;
    for (size_t first = 0; first < unpropagated->count; first += PROPAGATED_AT_ONCE) {
        const size_t left = unpropagated->count - first;
        const size_t count = left < PROPAGATED_AT_ONCE ? left : PROPAGATED_AT_ONCE;
        if (!talus_id_list_reserve(&mesh->list.touched, TALUS_CHILDREN * count, error) ||
            !talus_id_list_reserve(&mesh->maybe_unused, TALUS_CHILDREN * count, error) ||
            !propagate(mesh, unpropagated->ids + first, count, error))
            return false;
    }
    unpropagated->count = 0;
    return true;
}

bool talus_persistent_set_visible(talus_persistent_mesh *mesh, talus_block_id id,
                                  talus_mask visible, talus_error *error)
{
    talus_block *const block = &mesh->blocks.all[id];
    if (!talus_id_list_reserve(&mesh->list.touched, 2 * (size_t)TALUS_BLOCK_DIAMONDS, error) ||
        ((block->visible ^ visible) & block->split && !note_changed(mesh, id, error)))
        return false;
    const talus_mask changed = (block->visible ^ visible) & ~block->split;
    block->visible = visible;
    talus_block_mark_changed(&mesh->blocks, block);
    for (uint32_t half = 0; half < 2; half++)
        for (talus_mask mask = changed & block->parent_split[half]; mask;)
            talus_id_list_push(&mesh->list.touched, 2 * talus_take_diamond(id, &mask) + half);
    return true;
}

int talus_persistent_children(const talus_persistent_mesh *mesh, talus_diamond_id id,
                              talus_diamond_id children[TALUS_CHILDREN])
{
    uint32_t entries[TALUS_CHILDREN];
    talus_half_id halves[TALUS_CHILDREN];
    locate_children(mesh, id, entries, halves);
    int count = 0;
    for (int k = 0; k < TALUS_CHILDREN; k++)
        if (entries[k] != NO_CHILD)
            children[count++] =
                mesh->blocks.directory.ids[entries[k]] * TALUS_BLOCK_DIAMONDS + halves[k] / 2;
    return count;
}

bool talus_persistent_end(talus_persistent_mesh *mesh, talus_error *error)
{
    if (!talus_persistent_propagate(mesh, error) ||
        !talus_draw_list_patch(&mesh->list, &mesh->blocks, error))
        return false;
    while (mesh->maybe_unused.count) {
        const talus_block_id id = mesh->maybe_unused.ids[--mesh->maybe_unused.count];
        const talus_block *const block = &mesh->blocks.all[id];
        if (!(block->parent_split[0] | block->parent_split[1]) && !block->is_free)
            talus_blocks_remove(&mesh->blocks, id);
    }
    return true;
}

talus_mesh_info talus_persistent_describe(const talus_persistent_mesh *mesh)
{
    const talus_draw_list *const list = &mesh->list;
    return (talus_mesh_info){
        .triangles = mesh->count,
        .drawn = list->owners.count,
        .splits = mesh->splits,
        .merges = mesh->merges,
        .corners = (const uint32_t *)list->drawn,
        .changed = list->all_changed ? NULL : list->changed.ids,
        .changed_count = list->all_changed ? 0 : list->changed.count,
    };
}

void talus_persistent_prioritise(const talus_persistent_mesh *mesh,
                                 const talus_split_criterion *criterion,
                                 const talus_diamond_id *ids, int count, talus_batch *batch)
{
    batch->count = count;
    for (int i = 0; i < count; i++) {
        const talus_block *const block = talus_block_of(&mesh->blocks, ids[i]);
        const talus_block_data *const data = &mesh->blocks.data[ids[i] / TALUS_BLOCK_DIAMONDS];
        const uint32_t index = talus_index_of(ids[i]);
        talus_batch_set(batch, i, criterion, block->level, talus_centre_of(&mesh->blocks, ids[i]),
                        (talus_bounds){data->errors[index], data->lows[index], data->highs[index]});
    }
    talus_batch_prioritise(criterion, batch);
}

void talus_persistent_release(talus_persistent_mesh *mesh)
{
    talus_blocks_release(&mesh->blocks);
    talus_draw_list_release(&mesh->list);
    free(mesh->unpropagated.ids);
    free(mesh->changed_blocks.ids);
    free(mesh->maybe_unused.ids);
    *mesh = (talus_persistent_mesh){0};
}
