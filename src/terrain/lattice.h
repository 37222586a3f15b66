/* Points that are the samples of a grid already. */
#ifndef TALUS_TERRAIN_LATTICE_H
#define TALUS_TERRAIN_LATTICE_H

#include "math/points.h"
#include "terrain/terrain.h"

typedef struct talus_lattice {
    talus_box bounds; /* of the points */
    int width, height;
    size_t taken; /* how many of its nodes have a point */
} talus_lattice;

/* The bounds must have an area. Leaves a width of 0 if the points are scattered. */
bool talus_lattice_find(talus_lattice *lattice, const talus_points *points, talus_box bounds,
                        talus_error *error);

/* Gives each sample the mean of its points' heights, or NaN if it has none. */
bool talus_lattice_fill(const talus_lattice *lattice, const talus_points *points,
                        talus_terrain *terrain, talus_error *error);

#endif
