/* Figures about each shown triangle, for people who study the algorithm. */
#ifndef TALUS_GRAPHICS_ROAM_STUDY_H
#define TALUS_GRAPHICS_ROAM_STUDY_H

#include "graphics/roam/morph.h"

#define TALUS_CHANGE_SECONDS 1.5

typedef enum talus_tint {
    TALUS_TINT_OFF,
    TALUS_TINT_LEVEL, /* from 0 at the root to 1 at the cells */
    TALUS_TINT_ERROR, /* from 0 at 1/8 pixel to 1 at 8 pixels, by octaves */
    TALUS_TINT_CHANGE /* 1 if just split and 0 if just merged, fading to a half */
} talus_tint;

/* Writes a byte for each drawn triangle, with 255 for 1, unless the tint is off. Returns the bound
 * on the largest error in pixels. */
double talus_study(const talus_morph *morph, const talus_rule *rule, talus_tint tint,
                   uint8_t *values);

#endif
