/* The whole mesher: refinement and then decimation, to an error or to a number of triangles. */
#ifndef TALUS_TERRAIN_TIN_BUDGET_H
#define TALUS_TERRAIN_TIN_BUDGET_H

#include "terrain/tin/stages.h"
#include "terrain/tin/triangulation.h"

/* Meets the criteria if that takes no more than `budget` triangles. If it takes more, it raises the
 * tolerance as little as it can. A budget of 0 is no limit. */
bool talus_tin_build(talus_triangulation *mesh, const talus_tin_domain *domain,
                     talus_tin_criteria criteria, size_t budget, talus_tin_stage stage,
                     talus_error *error);

#endif
