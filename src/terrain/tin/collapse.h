/* Replacing the two ends of an edge with one vertex between them. */
#ifndef TALUS_TERRAIN_TIN_COLLAPSE_H
#define TALUS_TERRAIN_TIN_COLLAPSE_H

#include "terrain/tin/cavity.h"

/* Replaces the triangles of the edge's cavity, if it finds a vertex that meets the criteria. */
bool talus_tin_collapse(talus_triangulation *mesh, talus_tin_cavity *cavity, talus_tin_point from,
                        talus_tin_point to, const talus_tin_domain *domain,
                        talus_tin_criteria criteria);

#endif
