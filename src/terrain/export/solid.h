#ifndef TALUS_TERRAIN_EXPORT_SOLID_H
#define TALUS_TERRAIN_EXPORT_SOLID_H

#include "terrain/geometry.h"

/* Copies `top` into `solid`, with a floor at `floor_z` and walls down to it from every rim. `top`
 * is any crack-free mesh of a height field, in any units, that lies wholly above the floor. It may
 * have holes and separate parts. The floor's vertices have TALUS_NO_NUMBER for their sample. */
bool talus_solid_build(talus_geometry *solid, const talus_arrays *top, float floor_z,
                       talus_error *error);

#endif
