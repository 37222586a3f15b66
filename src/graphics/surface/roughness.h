/* How much a paged terrain's coarse levels flatten its slopes. Land cover goes by slope, so without
 * this a cliff would turn to meadow as the eye drew back from it. */
#ifndef TALUS_GRAPHICS_SURFACE_ROUGHNESS_H
#define TALUS_GRAPHICS_SURFACE_ROUGHNESS_H

#include "talus/paged.h"

enum { TALUS_MEASURED_LEVELS = 16 }; /* more than lie under any overview */

typedef struct talus_roughness {
    float slope_gain[TALUS_MEASURED_LEVELS]; /* the mean gradient of level 0, over each level's */
    bool whole_heights;                      /* most are whole numbers */
} talus_roughness;

/* Up to the overview's level, from a few small patches. Any that cannot be read are left out. */
talus_roughness talus_roughness_of(const talus_paged *paged);

/* The level that has as many samples as the overview. */
int talus_overview_level(const talus_paged *paged);

#endif
