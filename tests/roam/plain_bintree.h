/* ROAM as the paper and most programs have it: triangles with child and neighbour pointers, a FIFO
 * queue of triangles, and forced splits. It shares no code with the engine's mesher, and is both
 * the reference for its results and the baseline for its speed. */
#ifndef TALUS_TESTS_PLAIN_BINTREE_H
#define TALUS_TESTS_PLAIN_BINTREE_H

#include "talus/mesh.h"

typedef struct plain_bintree plain_bintree;

typedef struct plain_mesh {
    const uint32_t *corners; /* the triangles in view first */
    size_t drawn, triangles;
} plain_mesh;

plain_bintree *plain_bintree_create(const talus_terrain *terrain);
void plain_bintree_destroy(plain_bintree *tree);

/* Follows `variance`, `distance`, `max_size` and `no_cull`, which must be resolved. */
plain_mesh plain_bintree_mesh(plain_bintree *tree, const talus_camera *camera,
                              const talus_limits *limits, bool with_culled);

#endif
