/* Geomorphing: the mesh that is shown, trailing the one that either queue built. A new vertex
 * starts on the edge that it splits and slides to its height, and a vertex that is no longer wanted
 * slides back before it goes. Triangles share their vertices throughout, so nothing can crack. */
#ifndef TALUS_GRAPHICS_ROAM_MORPH_H
#define TALUS_GRAPHICS_ROAM_MORPH_H

#include "graphics/roam/mesh.h"
#include "talus/morph.h"

/* What the diamonds of a board have been through lately. */
typedef struct talus_history {
    talus_mask wanted;  /* the mesh has it split */
    talus_mask sliding; /* it is split, and its vertex is on its way in or out */
    talus_mask sudden;  /* it was out of sight, so its splits need not slide */
    talus_mask merged;  /* its last change was its own merge, and not a parent's split */
    float growth[TALUS_BOARD_LANES]; /* of a sliding vertex: 0 on the hypotenuse, 1 in place */
    double changed_at[TALUS_BOARD_LANES];
} talus_history;

/* All zeros is a morph that has not been begun. It follows one mesh only. */
struct talus_morph {
    const talus_mesh *mesh;
    talus_lasting shown;
    uint64_t revision; /* of the shown triangles, as in talus_mesh_info */
    /* Heights to be written over the terrain's, in order. They include those to be put back. */
    talus_height_change *moved;
    size_t moved_count, restored_count, moved_capacity;

    double now;
    bool settled;
    uint64_t mesh_revision;
    talus_history *histories; /* one for each board */
    size_t history_capacity;
    talus_mask *wanted; /* the mesh's split diamonds, for each entry of the boards' directory */
    talus_id_list wanted_entries; /* those that are not empty */
    talus_number_map sliding;
};

/* Lets time pass. `moved` is to be applied even after a failure. Without `slide` the shown mesh
 * becomes the mesh at once. The shown mesh keeps to the same `max_count`: new vertices wait for
 * room. */
bool talus_morph_step(talus_morph *morph, const talus_mesh *mesh, double seconds, bool slide,
                      talus_error *error);

/* Leaves in `moved` only the heights that put every vertex back. */
void talus_morph_restore(talus_morph *morph, const talus_terrain *terrain);

void talus_morph_release(talus_morph *morph);

#endif
