/* The surface's detail texture as a mipmap, each level the 2x2 mean of the one before. It repeats,
 * and its values are factors in 128ths: one for soil, and one for rock.
 *
 * A level has two images, one after the other: its own, and the mean of that and the next level. So
 * the nearest half level takes the place of a trilinear filter's two fetches.
 *
 * Invariant: two neighbouring texels hold all four corners for a bilinear filter, so it needs one
 * fetch. For that a texel repeats the values to its south, and a row is followed by a copy of its
 * first texel. The last level is all 128, so the detail fades out with distance. */
#ifndef TALUS_GRAPHICS_VOXEL_DETAIL_TEXTURE_H
#define TALUS_GRAPHICS_VOXEL_DETAIL_TEXTURE_H

#include "graphics/voxel/mipmap.h"

/* Texels after each row. They are a cache line, so that rows do not compete for the same sets. */
enum { TALUS_DETAIL_PADDING = 16 };

typedef struct talus_detail_texel {
    uint8_t soil, rock, south_soil, south_rock;
} talus_detail_texel;

typedef struct talus_detail_texture {
    int32_t starts[TALUS_MIP_LEVELS]; /* of each level in `texels` */
    talus_detail_texel *texels;
} talus_detail_texture;

bool talus_detail_texture_pack(talus_detail_texture *texture, const talus_image *image,
                               talus_error *error);

#endif
