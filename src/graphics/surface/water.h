/* The colours of level water and of its shore. */
#ifndef TALUS_GRAPHICS_SURFACE_WATER_H
#define TALUS_GRAPHICS_SURFACE_WATER_H

#include "graphics/surface/cover.h"

enum { TALUS_WATER_MARGIN = 12, TALUS_WATER_PITCH = TALUS_TILE + 2 * TALUS_WATER_MARGIN };

/* The colour of open water, which is all that there is over a draped image. */
#define TALUS_OPEN_WATER 0x235680

/* A tile, with a margin. */
typedef struct talus_water_tile {
    float depth[TALUS_WATER_PITCH][TALUS_WATER_PITCH];  /* in height units; negative on land */
    float nearby[TALUS_WATER_PITCH][TALUS_WATER_PITCH]; /* the share of water round each texel */
} talus_water_tile;

/* Fills in `nearby` from `depth`. */
void talus_water_blur(talus_water_tile *tile);

/* Lays the water over row `y` of the tile's cover, and gives its fourth channel the meaning that
 * the light map's has with water. */
void talus_water_row(talus_rgba cover[TALUS_TILE], const talus_water_tile *tile, int y,
                     const talus_cover_inputs *inputs, const talus_climate *climate);

#endif
