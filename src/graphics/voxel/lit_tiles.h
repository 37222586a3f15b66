/* The material tiles of the two coarse layers, which cover most of a frame, with the sun's light
 * already in them: coarse_shade of materials.glsl.
 *
 * Invariant: two neighbouring texels hold all four corners for a bilinear filter, so that needs one
 * fetch. For that a texel repeats the value of the one in the next row, and a row is followed by a
 * copy of its first texel. */
#ifndef TALUS_GRAPHICS_VOXEL_LIT_TILES_H
#define TALUS_GRAPHICS_VOXEL_LIT_TILES_H

#include "talus/shading.h"

/* The axis that a tile is projected along. */
enum { TALUS_ALONG_Z, TALUS_ALONG_Y, TALUS_ALONG_X, TALUS_PROJECTIONS };

enum {
    TALUS_LIT_LAND = 0, /* this and the rock are one for each projection */
    TALUS_LIT_ROCK = TALUS_PROJECTIONS,
    TALUS_LIT_HEATH = 2 * TALUS_PROJECTIONS,
    TALUS_LIT_NOISE, /* not a shade, but the noise that every tile has */
    TALUS_LIT_TILES,
    /* A cache line follows each row, so that rows do not compete for the same sets. */
    TALUS_LIT_PITCH = TALUS_MATERIAL_SIDE + 32
};

typedef struct talus_lit_texel {
    uint8_t value, next_row;
} talus_lit_texel;

typedef struct talus_lit_tiles {
    _Alignas(uint32_t)
        talus_lit_texel texels[TALUS_LIT_TILES][TALUS_MATERIAL_SIDE][TALUS_LIT_PITCH];
} talus_lit_tiles;

/* With no sun, they have their tone and no relief. */
void talus_lit_tiles_fill(talus_lit_tiles *lit, const talus_image *tiles, const talus_sun *sun);

#endif
