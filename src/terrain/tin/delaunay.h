/* A Delaunay triangulation of samples, constrained by the cuts between tiles. Each triangle that is
 * made or changed becomes untested. These fail only for want of memory. */
#ifndef TALUS_TERRAIN_TIN_DELAUNAY_H
#define TALUS_TERRAIN_TIN_DELAUNAY_H

#include "terrain/tin/triangulation.h"

/* Starts anew, with two triangles. */
bool talus_tin_begin(talus_triangulation *mesh, talus_tin_box box, talus_error *error);

/* Adds a vertex, unless it is one. The search for it starts at the triangle `*near`, which must be
 * in the same tile, and leaves that at one of the vertex's triangles. */
bool talus_tin_insert(talus_triangulation *mesh, const talus_tin_domain *domain,
                      talus_tin_point point, uint32_t *near, talus_error *error);

/* Makes the mesh Delaunay, given the edges that may not be. It empties their list. */
bool talus_tin_restore_delaunay(talus_triangulation *mesh, const talus_tin_domain *domain,
                                talus_id_list *edges, talus_error *error);

#endif
