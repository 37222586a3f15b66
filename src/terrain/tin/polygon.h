/* Filling the polygon that is left when a vertex is removed. */
#ifndef TALUS_TERRAIN_TIN_POLYGON_H
#define TALUS_TERRAIN_TIN_POLYGON_H

#include "terrain/tin/domain.h"

enum { TALUS_TIN_MAX_RING = 16 };

typedef struct talus_tin_polygon {
    int count;
    talus_tin_point corners[TALUS_TIN_MAX_RING]; /* anticlockwise */
    /* The result: for i < j, the edge from corner j to corner i has the triangle (i, apex[i][j], j)
     * on its left. It starts with the edge from the last corner to the first. */
    uint8_t apex[TALUS_TIN_MAX_RING][TALUS_TIN_MAX_RING];
} talus_tin_polygon;

/* Finds a triangulation that meets the criteria, if there is one. */
bool talus_tin_fill(talus_tin_polygon *polygon, talus_tin_point removed,
                    const talus_tin_domain *domain, talus_tin_criteria criteria);

#endif
