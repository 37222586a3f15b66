/* The inside of a morph. morph.c has the method. */
#ifndef TALUS_GRAPHICS_ROAM_MORPH_H
#define TALUS_GRAPHICS_ROAM_MORPH_H

#include "graphics/roam/mesh.h"
#include "talus/morph.h"

/* What a morph adds to each block of its mesh. */
typedef struct talus_morph_block {
    talus_mask target_split; /* split in the target */
    talus_mask sliding;      /* split, with a weight that is still moving; other splits have 1 */
    talus_mask instant; /* it, or the ancestor just split, was out of view, so it need not slide */
    float weight[TALUS_BLOCK_DIAMONDS];
    /* For TALUS_TINT_CHANGE: when its triangles appeared, and whether by its own merge, and not by
     * a parent's split. */
    double changed_at[TALUS_BLOCK_DIAMONDS];
    talus_mask merged;
} talus_morph_block;

struct talus_morph {
    const talus_mesh *target;
    uint64_t target_revision;
    talus_mask *target_masks;     /* its split diamonds, for each entry of the blocks' directory */
    talus_id_list target_entries; /* those whose masks are not empty */

    talus_persistent_mesh mesh;
    uint64_t revision;         /* as in talus_mesh_info */
    talus_morph_block *states; /* by block id */
    size_t state_capacity;
    double now;
    bool at_rest; /* no vertex is sliding */

    /* First the true heights of the `restored_count` vertices that slid in the update before, and
     * then the heights of those that slide now. */
    talus_height_change *changes;
    size_t change_count, restored_count, change_capacity;
    talus_number_map change_of_sample; /* where each sliding vertex is in `changes` */
};

/* A vertex's height, which may be sliding. The morph must have triangles. */
static inline float talus_morph_vertex_height(const talus_morph *morph, talus_point at)
{
    const talus_bintree *const tree = morph->mesh.blocks.tree;
    const uint32_t sample = talus_point_number(&tree->shape, at);
    const talus_number_entry *const entry = talus_number_map_find(&morph->change_of_sample, sample);
    return entry->key == sample ? morph->changes[entry->value].height
                                : talus_height_at(&tree->heights, at.x, at.y);
}

#endif
