/* A mesh that lasts from frame to frame. Diamonds are split and merged one at a time and in any
 * order, so long as each split one has split parents by the end of the frame. Only then is the list
 * of triangles patched. */
#ifndef TALUS_GRAPHICS_ROAM_LASTING_H
#define TALUS_GRAPHICS_ROAM_LASTING_H

#include "graphics/roam/draw_list.h"
#include "graphics/roam/rule.h"

/* All zeros is a mesh that has not been begun. */
typedef struct talus_lasting {
    talus_boards boards;
    uint64_t tree_revision;
    talus_draw_list list;
    talus_id_list flipped; /* diamonds whose children have yet to be told */
    talus_id_list orphans; /* boards that were left with no split parent in this frame */

    size_t count;          /* of the whole mesh's triangles */
    size_t split_count;    /* of its split diamonds */
    size_t splits, merges; /* in this frame */
} talus_lasting;

/* A frame's changes go between these two. The first frame starts from the root, not yet visible.
 * After any failure the mesh can only be released. */
bool talus_lasting_begin(talus_lasting *mesh, const talus_rule *rule, talus_error *error);
bool talus_lasting_end(talus_lasting *mesh, talus_error *error);
void talus_lasting_release(talus_lasting *mesh);

/* Splits a whole diamond, or merges a split one. */
bool talus_lasting_flip(talus_lasting *mesh, talus_diamond_id id, talus_error *error);

/* Tells the children of the diamonds flipped since the last call, and adds the boards they lack. */
bool talus_lasting_hand_down(talus_lasting *mesh, talus_error *error);

/* Says which of a board's diamonds are to be drawn while they are whole. */
bool talus_lasting_show(talus_lasting *mesh, talus_board_id id, talus_mask visible,
                        talus_error *error);

/* Lists the live children of a split diamond, once they have been told, and returns how many. */
int talus_lasting_children(const talus_lasting *mesh, talus_diamond_id id,
                           talus_diamond_id children[TALUS_RING]);

/* Leaves `limited` and `revision` to the caller. */
talus_mesh_info talus_lasting_describe(const talus_lasting *mesh);

/* Ranks the diamonds, at most TALUS_BATCH and no cells, into the batch's lanes. */
void talus_lasting_rank(const talus_lasting *mesh, const talus_rule *rule,
                        const talus_diamond_id *ids, int count, talus_batch *batch);

/* How many triangles splitting a diamond adds. */
static inline size_t talus_lasting_gain(const talus_lasting *mesh, talus_diamond_id id)
{
    const talus_board *const board = talus_board_of(&mesh->boards, id);
    return board->inland ? 2
                         : (size_t)talus_diamond_gain(&mesh->boards.tree->shape, board->level,
                                                      talus_centre_of(&mesh->boards, id));
}

static inline bool talus_lasting_affords(const talus_lasting *mesh, const talus_rule *rule,
                                         talus_diamond_id id)
{
    return mesh->count + talus_lasting_gain(mesh, id) <= rule->max_count;
}

#endif
