/* Filling the polygon that is left when a vertex is removed. */
#ifndef TALUS_TERRAIN_TIN_POLYGON_H
#define TALUS_TERRAIN_TIN_POLYGON_H

#include "terrain/tin/cavity.h"

/* The most corners. Allowing 8 saves 3% of the triangles, for about 12% more time. */
enum { TALUS_TIN_MAX_FILLING = 6 };

/* For corners i < j, the edge from j to i has the triangle (i, apex[i][j], j) on its left. It all
 * starts with the edge from the last corner to the first. */
typedef struct talus_tin_filling {
    uint8_t apex[TALUS_TIN_MAX_FILLING][TALUS_TIN_MAX_FILLING];
    float error[TALUS_TIN_MAX_FILLING][TALUS_TIN_MAX_FILLING];
} talus_tin_filling;

/* Finds a triangulation that meets the criteria, if there is one. */
bool talus_tin_find_filling(talus_tin_filling *filling, const talus_tin_cavity *cavity,
                            talus_tin_point removed, const talus_tin_domain *domain,
                            talus_tin_criteria criteria);

/* Replaces the cavity's triangles. Returns the new edge from the last corner to the first. */
talus_tin_edge talus_tin_fill(talus_triangulation *mesh, talus_tin_cavity *cavity,
                              const talus_tin_filling *filling);

#endif
