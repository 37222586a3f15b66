/* A mesh cut along the rims of the terrain's holes, for export. */
#ifndef TALUS_GRAPHICS_ROAM_CUT_H
#define TALUS_GRAPHICS_ROAM_CUT_H

#include "graphics/roam/fifo.h"

/* Start it as all zeros. */
typedef struct talus_cut {
    const talus_bintree *tree;
    talus_hole_view holes;
    uint8_t *split; /* a bit for each diamond */
    talus_triangles triangles;
    size_t split_count;
} talus_cut;

/* Starts anew, with the splits that the rims need. */
bool talus_cut_begin(talus_cut *cut, const talus_bintree *tree, talus_error *error);

/* Splits a diamond of the talus_cut `user`, and its ancestors. */
void talus_cut_split(void *user, talus_point centre);

/* Fills `triangles` with those of the mesh that are not in a hole. */
bool talus_cut_finish(talus_cut *cut, talus_error *error);

void talus_cut_release(talus_cut *cut);

#endif
