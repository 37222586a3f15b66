/* Refining the whole terrain, block by block. */
#ifndef TALUS_TERRAIN_TIN_BLOCKS_H
#define TALUS_TERRAIN_TIN_BLOCKS_H

#include "terrain/tin/stages.h"
#include "terrain/tin/triangulation.h"

/* Replaces `mesh` with a Delaunay triangulation of the ground that meets the criteria. */
bool talus_tin_triangulate(talus_triangulation *mesh, const talus_tin_domain *domain,
                           talus_tin_criteria criteria, talus_tin_stage stage, talus_error *error);

/* About how many triangles that would have, from small blocks that are spread over the terrain. */
bool talus_tin_estimate(const talus_tin_domain *domain, talus_tin_criteria criteria,
                        talus_tin_stage stage, double *triangles, talus_error *error);

#endif
