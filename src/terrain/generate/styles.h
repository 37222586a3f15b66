/* Each style fills in the heights of a terrain whose cells are set and whose heights are 0. */
#ifndef TALUS_TERRAIN_GENERATE_STYLES_H
#define TALUS_TERRAIN_GENERATE_STYLES_H

#include "talus/generate.h"

bool talus_make_mountains(talus_terrain *terrain, const talus_generate_desc *desc,
                          talus_error *error);

bool talus_make_plasma(talus_terrain *terrain, const talus_generate_desc *desc, talus_error *error);

#endif
