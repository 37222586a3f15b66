/* A linear quadtree (Gargantini, "An effective way to represent quadtrees", 1982), for merging
 * close points and finding the nearest. Invariant: the leaves are sorted by Morton code, so every
 * node is a run of them and none needs to be stored. */
#ifndef TALUS_MATH_QUADTREE_H
#define TALUS_MATH_QUADTREE_H

#include "math/points.h"

enum { TALUS_QUADTREE_MAX_NEIGHBOURS = 16 };

typedef struct talus_quadtree {
    talus_box bounds;
    double leaf_size;
    int depth;
    talus_points leaves; /* for each leaf that has points, their mean */
    uint32_t *keys;      /* each leaf's Morton code */
} talus_quadtree;

/* Leaves are `leaf_size` a side, or as much more as keeps them to 65536 across. There must be at
 * least one point. Release the tree also after a failure. */
bool talus_quadtree_build(talus_quadtree *tree, const talus_points *points, double leaf_size,
                          talus_progress progress, talus_error *error);

void talus_quadtree_release(talus_quadtree *tree);

/* Finds up to `wanted` leaves, the nearest first, and returns how many there were. */
size_t talus_quadtree_nearest(const talus_quadtree *tree, double x, double y, size_t wanted,
                              size_t *leaves);

#endif
