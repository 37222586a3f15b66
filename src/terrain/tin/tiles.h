/* A finished triangulation as vertex and index arrays, one set for each tile. */
#ifndef TALUS_TERRAIN_TIN_TILES_H
#define TALUS_TERRAIN_TIN_TILES_H

#include "terrain/geometry.h"
#include "terrain/tin/stages.h"
#include "terrain/tin/triangulation.h"

/* `tiles` starts as zeros, north row first. Release each of them, also after a failure. */
bool talus_tin_cut_tiles(const talus_triangulation *mesh, const talus_tin_domain *domain,
                         talus_tin_stage stage, talus_geometry *tiles, talus_error *error);

#endif
