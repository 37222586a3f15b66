/* Removing the vertices that a triangulation can do without. */
#ifndef TALUS_TERRAIN_TIN_DECIMATE_H
#define TALUS_TERRAIN_TIN_DECIMATE_H

#include "terrain/tin/stages.h"
#include "terrain/tin/triangulation.h"

/* Tries each vertex, and keeps to the criteria. It stops early if there are no more triangles than
 * `enough`. The outlines of the terrain, its tiles and its holes keep their shapes. */
bool talus_tin_decimate(talus_triangulation *mesh, const talus_tin_domain *domain,
                        talus_tin_criteria criteria, size_t enough, talus_tin_stage stage,
                        talus_error *error);

#endif
