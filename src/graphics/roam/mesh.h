/* The inside of a mesh: the queue that made it, and what it was made for. */
#ifndef TALUS_GRAPHICS_ROAM_MESH_H
#define TALUS_GRAPHICS_ROAM_MESH_H

#include "graphics/roam/fifo.h"
#include "graphics/roam/priority.h"
#include "terrain/geometry.h"

struct talus_mesh {
    const talus_bintree *tree;
    bool built, by_priority;
    uint64_t revision;

    talus_rule rule;
    talus_camera camera;
    talus_limits limits;
    uint64_t tree_revision;

    talus_fifo fifo;
    talus_priority priority;
    talus_geometry geometry;
};

/* talus_arrays_error for triangles known to be within `bound`. It stops on finding one that reaches
 * the bound, which with whole-number heights is soon. */
double talus_arrays_error_within(const talus_arrays *arrays, const talus_terrain *terrain,
                                 double bound);

size_t talus_mesh_split_count(const talus_mesh *mesh);

/* Calls `visit` with the centre of every split diamond. */
void talus_mesh_visit_splits(const talus_mesh *mesh, void (*visit)(void *user, talus_point centre),
                             void *user);

#endif
