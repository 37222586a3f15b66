#ifndef TALUS_TERRAIN_EXPORT_SOLID_H
#define TALUS_TERRAIN_EXPORT_SOLID_H

#include "talus/export.h"
#include "terrain/geometry.h"

/* Copies the description's mesh into `solid`, with walls down from its boundary and a floor. The
 * floor's vertices have TALUS_NO_NUMBER for their sample. */
bool talus_solid_build(talus_geometry *solid, const talus_export_desc *desc, talus_error *error);

#endif
