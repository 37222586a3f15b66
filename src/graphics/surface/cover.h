/* Procedural land cover: the albedo of a terrain that has no image draped over it. */
#ifndef TALUS_GRAPHICS_SURFACE_COVER_H
#define TALUS_GRAPHICS_SURFACE_COVER_H

#include "graphics/surface/climate.h"
#include "terrain/generate/noise.h"

/* What the cover depends on, for one row of a tile. Nothing here is exaggerated. */
typedef struct talus_cover_inputs {
    float height[TALUS_TILE];
    float east[TALUS_TILE], north[TALUS_TILE]; /* the gradient */
    /* The mean gradient up to a ring of points 3 and 14 texels away: negative on a crest. */
    float near_concavity[TALUS_TILE], far_concavity[TALUS_TILE];
    /* Two fractal noises, mainly for the outlines of regions and for the shades within them. */
    float patch_noise[TALUS_TILE], shade_noise[TALUS_TILE];
    float white_noise[TALUS_TILE];
} talus_cover_inputs;

/* Gives each texel's colour. In place of alpha is the light map's a: 0 for soil, 255 for rock. */
void talus_cover_row(talus_rgba cover[TALUS_TILE], const talus_cover_inputs *inputs,
                     const talus_climate *climate, talus_compute compute);

#endif
