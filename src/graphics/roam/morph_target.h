/* The split diamonds of the mesh that a morph follows, as a mask for each block, whichever queue
 * made them. The priority queue has such masks. The FIFO queue's lists are copied into some. */
#ifndef TALUS_GRAPHICS_ROAM_MORPH_TARGET_H
#define TALUS_GRAPHICS_ROAM_MORPH_TARGET_H

#include "graphics/roam/mesh.h"

typedef struct talus_morph_target {
    const talus_mesh *mesh;
    uint64_t revision;     /* the mesh's, when it was last read */
    talus_mask *masks;     /* of the FIFO queue, for each entry of the blocks' directory */
    talus_id_list entries; /* those whose masks are not empty */
} talus_morph_target;

/* Catches up with the mesh. `blocks` are the morph's. */
bool talus_morph_target_read(talus_morph_target *target, const talus_blocks *blocks,
                             talus_error *error);
void talus_morph_target_release(talus_morph_target *target);

/* Where the mesh keeps its split diamonds for one of the morph's blocks. */
static inline const talus_mask *talus_morph_target_splits(const talus_morph_target *target,
                                                          const talus_blocks *blocks,
                                                          const talus_block *block)
{
    static const talus_mask NONE = 0;
    if (block->level == blocks->tree->shape.levels)
        return &NONE;
    const uint32_t entry = talus_directory_entry(blocks, block->level, block->origin);
    if (!target->mesh->by_priority)
        return &target->masks[entry];
    const talus_blocks *const theirs = &target->mesh->priority.mesh.blocks;
    const talus_block_id id = theirs->directory[entry];
    return id ? &theirs->all[id].split : &NONE;
}

#endif
