/* The statistics of a terrain that choose and scale its land cover, estimated from a sparse grid of
 * samples. Each is rounded coarsely, so that an edit seldom changes one, and the colours far from
 * the edit stay as they are. */
#ifndef TALUS_GRAPHICS_SURFACE_CLIMATE_H
#define TALUS_GRAPHICS_SURFACE_CLIMATE_H

#include "talus/terrain.h"

typedef struct talus_climate {
    float low, relief;   /* the land's 2nd percentile of height, and from there to its 99th */
    float rock_gradient; /* at which soil gives way to rock */
    float alpine;        /* from 0 for lowland to 1 for peaks above the snow line */
    float arid;          /* from 0 to 1 for a plateau cut by canyons */
    float sea_depth;     /* how far the sea goes below height 0; negative if there is no sea */
    float quantization;  /* the step that heights were rounded to: 1 if most are whole, else 0 */
    float slope_gain;    /* from these samples' gradients to the ground's: see roughness.h */
} talus_climate;

talus_climate talus_climate_of(const talus_terrain *terrain, float slope_gain);

bool talus_climate_equal(const talus_climate *a, const talus_climate *b);

#endif
