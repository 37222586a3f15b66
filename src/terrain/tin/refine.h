/* Adding vertices to a Delaunay triangulation until its triangles meet the criteria. */
#ifndef TALUS_TERRAIN_TIN_REFINE_H
#define TALUS_TERRAIN_TIN_REFINE_H

#include "terrain/tin/triangulation.h"

/* If the mesh is one block of several, `block` is its box, and otherwise NULL. A block's border
 * gets no new vertices: the triangles that need one there are left untested. */
bool talus_tin_refine(talus_triangulation *mesh, const talus_tin_domain *domain,
                      talus_tin_criteria criteria, const talus_tin_box *block, talus_error *error);

#endif
