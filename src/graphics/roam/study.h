/* Figures about each shown triangle, for people who study the algorithm. */
#ifndef TALUS_GRAPHICS_ROAM_STUDY_H
#define TALUS_GRAPHICS_ROAM_STUDY_H

#include "graphics/roam/morph.h"

/* Writes a byte for each drawn triangle, with 255 for 1, unless the tint is off. Returns the bound
 * on the largest error in pixels. */
double talus_study(const talus_morph *morph, const talus_rule *rule, talus_tint tint,
                   uint8_t *values);

#endif
