/* A mesh that lasts from frame to frame: diamonds are split and merged one at a time, and the list
 * of triangles is patched in place. There is a node for each diamond with a split parent. */
#ifndef TALUS_GRAPHICS_ROAM_LASTING_H
#define TALUS_GRAPHICS_ROAM_LASTING_H

#include "talus/graphics/roam/rule.h"

typedef uint32_t talus_node_id; /* 0 is no node */

enum { TALUS_ROOT_NODE = 1 };
#define TALUS_NO_SLOT UINT32_MAX

enum talus_node_state { TALUS_NODE_FREE, TALUS_NODE_LEAF, TALUS_NODE_SPLIT };

/* Side 0 is the triangle on the left of the arm, and side 1 the other. Child k lies between the arm
 * turned k times and the next corner, so on side k / 2. */
typedef struct talus_node {
    _Alignas(64) talus_point centre;
    talus_point arm;
    talus_bounds bounds;
    talus_node_id parents[2];
    /* A split diamond's children; or, for a leaf and for the finest level, its triangles' slots. */
    uint32_t links[TALUS_RING];
    uint8_t places[2]; /* which child it is of each parent */
    uint8_t level, state;
    uint8_t missing_parents, split_children;
    bool visible, inland;
} talus_node;

/* All zeros is a mesh that has not been begun. */
typedef struct talus_lasting {
    const talus_bintree *tree;
    talus_node *nodes;
    size_t node_count, capacity;
    /* Nodes freed in this frame wait for the next, so that an id in a queue stays unambiguous. */
    talus_node_id first_free, first_dying, last_dying;

    talus_triangle *drawn;
    uint32_t *owners; /* for each slot, node * 4 + link; 0 for a hole */
    uint32_t *holes, *changed;
    size_t slot_count, hole_count, changed_count;
    bool all_changed;

    size_t count;          /* of the whole mesh's triangles */
    size_t split_count;    /* of its split diamonds */
    size_t splits, merges; /* in this frame */
} talus_lasting;

/* Back to the root alone, not yet visible. The terrain must have more than one cell. */
bool talus_lasting_reset(talus_lasting *mesh, const talus_rule *rule, talus_error *error);
void talus_lasting_release(talus_lasting *mesh);

/* A frame's changes go between these two. */
void talus_lasting_begin(talus_lasting *mesh);
void talus_lasting_end(talus_lasting *mesh);

/* Makes room for that many splits. Node pointers do not survive it. */
bool talus_lasting_reserve(talus_lasting *mesh, size_t splits, talus_error *error);

/* Starts to fetch the memory that splitting or merging these nodes will touch. */
void talus_lasting_foresee(const talus_lasting *mesh, const talus_node_id *ids, int count);

/* New children are not visible until they are shown. */
void talus_lasting_split(talus_lasting *mesh, talus_node_id id);
void talus_lasting_merge(talus_lasting *mesh, talus_node_id id);

/* Puts a leaf's triangles on the drawn list, or takes them off. */
void talus_lasting_show(talus_lasting *mesh, talus_node_id id, bool visible);

/* All but `limited` and `revision`. */
talus_mesh_info talus_lasting_describe(const talus_lasting *mesh);

/* Writes the triangles that are not drawn. */
void talus_lasting_culled(const talus_lasting *mesh, talus_triangle *culled);

/* Ranks the nodes, at most TALUS_BATCH, into the batch's lanes. */
void talus_lasting_rank(const talus_lasting *mesh, const talus_rule *rule, talus_band band,
                        const talus_node_id *ids, int count, talus_batch *batch);

static inline bool talus_node_can_split(const talus_node *node)
{
    return node->state == TALUS_NODE_LEAF && node->missing_parents == 0;
}

static inline bool talus_node_can_merge(const talus_node *node)
{
    return node->state == TALUS_NODE_SPLIT && node->split_children == 0;
}

static inline bool talus_lasting_has_children(const talus_lasting *mesh, const talus_node *node)
{
    return node->state == TALUS_NODE_SPLIT && node->level < mesh->tree->shape.levels - 1;
}

static inline size_t talus_lasting_gain(const talus_lasting *mesh, const talus_node *node)
{
    return node->inland ? 2
                        : (size_t)talus_diamond_gain(&mesh->tree->shape, node->level, node->centre);
}

#endif
