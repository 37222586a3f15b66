/* ROAM as the paper and most programs have it: triangles with child and neighbour pointers, a FIFO
 * queue of triangles, and forced splits. It shares no code with the engine's mesher, and is both
 * the reference for its results and the baseline for its speed. */
#ifndef TALUS_TESTS_POINTER_BINTREE_H
#define TALUS_TESTS_POINTER_BINTREE_H

#include "talus/mesh.h"

typedef struct pointer_bintree pointer_bintree;

typedef struct pointer_mesh {
    const uint32_t *corners; /* the triangles in view first */
    size_t drawn, triangles;
} pointer_mesh;

pointer_bintree *pointer_bintree_create(const talus_terrain *terrain);
void pointer_bintree_destroy(pointer_bintree *tree);

/* Follows `variance`, `distance`, `max_size` and `no_cull`, which must be resolved. */
pointer_mesh pointer_bintree_mesh(pointer_bintree *tree, const talus_camera *camera,
                                  const talus_limits *limits, bool with_culled);

#endif
