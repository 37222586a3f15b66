/* A mesh that lasts from frame to frame. Diamonds are split and merged one at a time and in any
 * order, so long as each split one has split parents by the end of the frame. Only then is the list
 * of triangles patched. */
#ifndef TALUS_GRAPHICS_ROAM_LASTING_H
#define TALUS_GRAPHICS_ROAM_LASTING_H

#include "talus/graphics/roam/board.h"
#include "talus/graphics/roam/rule.h"

typedef uint32_t talus_half_id; /* diamond * 2 + side */

/* A half of a diamond, from its centre. The apex is the centre of the parent on that side. */
typedef struct talus_half_shape {
    talus_point corners[3];
    talus_triangle steps; /* the same, in sample numbers */
} talus_half_shape;

/* All zeros is a mesh that has not been begun. */
typedef struct talus_lasting {
    talus_boards boards;
    uint64_t tree_revision;
    /* For each level, by quarter turns: side 0 of both kinds of diamond, and then side 1. */
    talus_half_shape halves[TALUS_MAX_LEVELS + 1][TALUS_RING];

    talus_triangle *drawn;
    size_t drawn_capacity;
    talus_id_list owners;  /* the half in each slot of `drawn` */
    talus_id_list touched; /* halves that may have come or gone in this frame */
    talus_id_list changed; /* slots */

    size_t count;          /* of the whole mesh's triangles */
    size_t split_count;    /* of its split diamonds */
    size_t splits, merges; /* in this frame */
} talus_lasting;

/* A frame's changes go between these two. The first frame starts from the root, not yet visible.
 * After any failure the mesh can only be released. */
bool talus_lasting_begin(talus_lasting *mesh, const talus_rule *rule, talus_error *error);
bool talus_lasting_end(talus_lasting *mesh, talus_error *error);
void talus_lasting_release(talus_lasting *mesh);

/* May add boards to the next tier. */
bool talus_lasting_split(talus_lasting *mesh, talus_diamond_id id, talus_error *error);
bool talus_lasting_merge(talus_lasting *mesh, talus_diamond_id id, talus_error *error);

/* Says which of a board's diamonds are to be drawn while they are whole. */
bool talus_lasting_show(talus_lasting *mesh, talus_board_id id, talus_mask visible,
                        talus_error *error);

/* Lists the live children of a split diamond, and returns how many. */
int talus_lasting_children(const talus_lasting *mesh, talus_diamond_id id,
                           talus_diamond_id children[TALUS_RING]);

/* Leaves `limited` and `revision` to the caller. */
talus_mesh_info talus_lasting_describe(const talus_lasting *mesh);

/* Writes the triangles that are not drawn. */
void talus_lasting_culled(const talus_lasting *mesh, talus_triangle *culled);

/* Ranks the diamonds, at most TALUS_BATCH and no cells, into the batch's lanes. */
void talus_lasting_rank(const talus_lasting *mesh, const talus_rule *rule,
                        const talus_diamond_id *ids, int count, talus_batch *batch);

/* Where a half is in the list of drawn triangles, or TALUS_NO_SLOT. */
static inline uint32_t *talus_lasting_slot(const talus_lasting *mesh, talus_half_id id)
{
    return &talus_board_of(&mesh->boards, id / 2)->slots[id % (2 * TALUS_BOARD_LANES)];
}

/* How many triangles splitting a diamond adds. */
static inline size_t talus_lasting_gain(const talus_lasting *mesh, talus_diamond_id id)
{
    const talus_board *const board = talus_board_of(&mesh->boards, id);
    return board->inland ? 2
                         : (size_t)talus_diamond_gain(&mesh->boards.tree->shape, board->level,
                                                      talus_centre_of(&mesh->boards, id));
}

#endif
