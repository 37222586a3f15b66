/* A persistent mesh's array of drawn triangles. It is patched and not rebuilt, so that an update
 * costs, and a renderer is sent, only what changed.
 *
 * While the mesh changes, each triangle that may have come or gone is noted as touched. A patch
 * then
 *
 * 1. frees the slots of touched triangles that are no longer drawn, which leaves holes;
 * 2. puts the new triangles into those holes, and any more at the end;
 * 3. fills the holes that are left with triangles from the end.
 *
 * Invariant: after a patch, a list that does more than count holds with no gaps exactly the halves
 * that have an area and whose bit is set in parent_split & ~split & visible; and
 * owners.ids[*talus_slot_of(half)] == half. */
#ifndef TALUS_GRAPHICS_ROAM_DRAW_LIST_H
#define TALUS_GRAPHICS_ROAM_DRAW_LIST_H

#include "graphics/roam/block.h"
#include "util/id_list.h"

typedef enum talus_list_kind {
    TALUS_LIST_SAMPLES,   /* a corner is a sample's number */
    TALUS_LIST_VERTICES,  /* a corner is a talus_vertex_id */
    TALUS_LIST_COUNT_ONLY /* there are no slots, and only `owners.count` is kept */
} talus_list_kind;

typedef struct talus_draw_list {
    talus_list_kind kind;
    talus_triangle *drawn;
    talus_id_list owners;        /* the half in each slot of `drawn`; its count is the list's */
    talus_id_list touched;       /* halves that may have come or gone since the last patch */
    talus_id_list changed;       /* the slots that the last patch wrote */
    bool all_changed;            /* any slot may differ, whatever `changed` says */
    size_t writes_since_reorder; /* slots patched since the list was last in order */
    talus_triangle *spare;       /* changes places with `drawn` at each reorder */
    size_t drawn_capacity, spare_capacity;
} talus_draw_list;

/* Makes room for so many triangles, in a list that is all zeros but for its `kind`. */
bool talus_draw_list_open(talus_draw_list *list, size_t capacity, talus_error *error);
void talus_draw_list_release(talus_draw_list *list);

bool talus_draw_list_patch(talus_draw_list *list, const talus_blocks *blocks, talus_error *error);

/* Patching scatters neighbours through the list. If over a quarter of it has been patched, this
 * rewrites it block by block, memory permitting, and returns true. It goes after a patch. */
bool talus_draw_list_reorder(talus_draw_list *list, const talus_blocks *blocks);

/* Writes the mesh's triangles that are `drawn`, or those that are culled, block by block. */
void talus_blocks_triangles(const talus_blocks *blocks, bool drawn, talus_triangle *triangles);

/* Writes those of some diamonds of one block, and returns how many: at most two for each. */
size_t talus_block_triangles(const talus_blocks *blocks, talus_block_id id, talus_mask diamonds,
                             talus_triangle *triangles);

/* Which child of its parent a half's diamond is. That goes by the direction of its hypotenuse,
 * which on even levels alternates from each diamond to the next. */
static TALUS_INLINE uint32_t talus_child_number(const talus_block *block, talus_half_id id)
{
    const uint32_t index = talus_index_of(id / 2);
    return id % 2 * 2 +
           (block->level % 2 ? block->lattice : (index ^ index / TALUS_BLOCK_SIDE) % 2);
}

/* From the centre of a half's diamond to its three corners, the apex last. */
static TALUS_INLINE const talus_point *talus_half_corners(const talus_blocks *blocks,
                                                          talus_half_id id)
{
    const talus_block *const block = talus_block_of(blocks, id / 2);
    return blocks->levels[block->level].children.corners[talus_child_number(block, id)];
}

/* Notes a half as touched if its diamond's bit is set in `mask`, with no branch. There must be
 * room. */
static TALUS_INLINE void talus_draw_list_touch_if(talus_draw_list *list, talus_half_id id,
                                                  talus_mask mask)
{
    list->touched.ids[list->touched.count] = id;
    list->touched.count += mask >> talus_index_of(id / 2) & 1;
}

#endif
