/* A mesh that is kept from frame to frame, and changed by splits and merges: ROAM's use of frame
 * coherence. The priority queue and geomorphing each drive one. It decides nothing itself.
 *
 * A split or merge toggles one bit, and looks at no neighbour. Propagating then updates the
 * children's parent_split bits, and adds their blocks. The end of the update patches the draw list,
 * and frees the blocks that are no longer used.
 *
 * Invariant, which the caller must restore by the end of an update: both parents of every split
 * diamond are split. Until then diamonds may be split and merged in any order. */
#ifndef TALUS_GRAPHICS_ROAM_PERSISTENT_MESH_H
#define TALUS_GRAPHICS_ROAM_PERSISTENT_MESH_H

#include "graphics/roam/draw_list.h"
#include "graphics/roam/split_criterion.h"

/* All zeros is a mesh that has not been begun. */
typedef struct talus_persistent_mesh {
    talus_blocks blocks;
    uint64_t tree_revision;
    talus_draw_list list;
    talus_id_list unpropagated; /* diamonds split or merged since the last propagation */
    /* Blocks with a split or merge, or in which a split diamond came into view or left it. One may
     * come more than once, or be free by now. The caller empties the list. */
    talus_id_list changed_blocks;
    talus_id_list maybe_unused; /* blocks that at some time in this update had no split parent */

    size_t count;          /* of the whole mesh's triangles */
    size_t split_count;    /* of its split diamonds */
    size_t splits, merges; /* in this update */
} talus_persistent_mesh;

/* An update's changes go between these two. On a new mesh, `begin` adds the root, with its visible
 * bit clear. After any failure the mesh can only be released. */
bool talus_persistent_begin(talus_persistent_mesh *mesh, const talus_split_criterion *criterion,
                            talus_error *error);
bool talus_persistent_end(talus_persistent_mesh *mesh, talus_error *error);
void talus_persistent_release(talus_persistent_mesh *mesh);

/* Splits a leaf, or merges a split diamond. */
bool talus_split_or_merge(talus_persistent_mesh *mesh, talus_diamond_id id, talus_error *error);

/* Updates the children of the diamonds that were split or merged since the last call, and adds the
 * blocks that they lack. */
bool talus_persistent_propagate(talus_persistent_mesh *mesh, talus_error *error);

/* Sets a block's `visible` mask. */
bool talus_persistent_set_visible(talus_persistent_mesh *mesh, talus_block_id id,
                                  talus_mask visible, talus_error *error);

/* Lists the valid children of a diamond whose split has been propagated, and returns how many. */
int talus_persistent_children(const talus_persistent_mesh *mesh, talus_diamond_id id,
                              talus_diamond_id children[TALUS_CHILDREN]);

/* Leaves `limited` and `revision` to the caller. */
talus_mesh_info talus_persistent_describe(const talus_persistent_mesh *mesh);

/* Puts the priorities and flags of at most TALUS_BATCH diamonds, none of them a cell, into `batch`.
 */
void talus_persistent_prioritise(const talus_persistent_mesh *mesh,
                                 const talus_split_criterion *criterion,
                                 const talus_diamond_id *ids, int count, talus_batch *batch);

/* How many triangles splitting a diamond adds. */
static inline size_t talus_persistent_split_cost(const talus_persistent_mesh *mesh,
                                                 talus_diamond_id id)
{
    const talus_block *const block = talus_block_of(&mesh->blocks, id);
    return block->interior
               ? 2
               : (size_t)talus_diamond_split_cost(&mesh->blocks.tree->shape, block->level,
                                                  talus_centre_of(&mesh->blocks, id));
}

static inline bool talus_split_fits_budget(const talus_persistent_mesh *mesh,
                                           const talus_split_criterion *criterion,
                                           talus_diamond_id id)
{
    return mesh->count + talus_persistent_split_cost(mesh, id) <= criterion->max_count;
}

#endif
