/* Meshing a terrain that is too large for memory, one part at a time. */
#ifndef TALUS_TERRAIN_TIN_PART_H
#define TALUS_TERRAIN_TIN_PART_H

#include "talus/tin.h"

/* talus_tin_create for a part, whose first sample is (x, y) of `surround`. That has a cell more on
 * each side where the whole does. Neighbouring parts with the same error and range of heights get
 * the same vertices on their shared edge, where a triangle may be past the limit on shape. */
talus_tin *talus_tin_create_part(const talus_terrain *part, const talus_terrain *surround, int x,
                                 int y, const talus_tin_desc *desc, talus_error *error);

#endif
