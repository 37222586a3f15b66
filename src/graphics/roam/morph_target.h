/* The split diamonds of the mesh that a morph follows, as a mask for each block, whichever queue
 * made them. */
#ifndef TALUS_GRAPHICS_ROAM_MORPH_TARGET_H
#define TALUS_GRAPHICS_ROAM_MORPH_TARGET_H

#include "graphics/roam/mesh.h"

typedef struct talus_morph_target {
    const talus_mesh *mesh;
    uint64_t revision;        /* the mesh's, when it was last read */
    talus_split_masks splits; /* of the FIFO queue */
    /* The mesh's own ids of the blocks whose splits may have changed, or NULL if all may. */
    const talus_id_list *changed_blocks;
} talus_morph_target;

/* Catches up with the mesh. */
static inline bool talus_morph_target_read(talus_morph_target *target, talus_error *error)
{
    const talus_mesh *const mesh = target->mesh;
    const bool changed = target->revision != mesh->revision;
    static const talus_id_list NO_BLOCKS = {0};
    const bool follows_on = mesh->by_priority && mesh->revision == target->revision + 1 &&
                            !mesh->priority.mesh.list.all_changed;
    target->changed_blocks = !changed     ? &NO_BLOCKS
                             : follows_on ? &mesh->priority.mesh.changed_blocks
                                          : NULL;
    target->revision = mesh->revision;
    return !changed || mesh->by_priority ||
           talus_split_masks_copy(&target->splits, mesh->tree, &mesh->fifo, error);
}

/* Where the mesh keeps its split diamonds for one of the morph's blocks. */
static inline const talus_mask *talus_morph_target_splits(const talus_morph_target *target,
                                                          const talus_block *block)
{
    static const talus_mask NONE = 0;
    if (block->level == target->mesh->tree->shape.levels)
        return &NONE;
    const talus_split_masks *const copied = &target->splits;
    if (!target->mesh->by_priority)
        return &copied
                    ->masks[talus_directory_find(&copied->directory, block->level, block->origin)];
    const talus_blocks *const theirs = &target->mesh->priority.mesh.blocks;
    const talus_block_id id = talus_directory_find(&theirs->directory, block->level, block->origin);
    return id ? &theirs->all[id].split : &NONE;
}

#endif
