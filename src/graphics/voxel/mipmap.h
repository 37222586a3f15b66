/* Mipmaps of heights or colours. Each level is the one before, filtered with weights of 1, 2, 1
 * along both axes and then halved.
 *
 * Invariant: texel (i, j) of a level lies exactly on texel (2i, 2j) of the level before, so one
 * shift takes a position to any level. The last texel of a row or column lies on the edge or beyond
 * it, so a bilinear filter always has four texels. */
#ifndef TALUS_GRAPHICS_VOXEL_MIPMAP_H
#define TALUS_GRAPHICS_VOXEL_MIPMAP_H

#include "talus/terrain.h"

/* The starts of all levels fit in one vector, so each lane can read a different level. */
enum { TALUS_MIP_LEVELS = 8 };

typedef struct talus_mipmap {
    int width, height;                /* of level 0 */
    int32_t starts[TALUS_MIP_LEVELS]; /* of each level in `texels` */
    void *texels;                     /* 32 bits each, north row first */
} talus_mipmap;

/* The texels along a side of a level, given those of level 0. */
static inline int talus_mip_side(int side, int level)
{
    return ((side - 2) >> level) + 2;
}

/* From one row of a level to the next, in texels. Without the padding, the rows of a terrain with
 * 2^n + 1 samples a side would compete for the same few sets of the cache. */
static inline int talus_mip_stride(int width, int level)
{
    const int side = talus_mip_side(width, level);
    return side + (side >> 6);
}

static inline uint64_t talus_mipmap_bytes(const talus_mipmap *mipmap)
{
    enum { LAST = TALUS_MIP_LEVELS - 1 };
    const int texels = mipmap->starts[LAST] +
                       talus_mip_stride(mipmap->width, LAST) * talus_mip_side(mipmap->height, LAST);
    return sizeof(uint32_t) * (uint64_t)texels;
}

/* Makes room for the levels from `first_level` up. On failure it leaves the mipmap as it was. */
bool talus_mipmap_allocate(talus_mipmap *mipmap, int width, int height, int first_level,
                           talus_error *error);

/* These bring the coarser levels up to date with a region of level 0. For heights, that level is
 * `finest`, a view of the whole terrain. */
void talus_mipmap_update_heights(talus_mipmap *mipmap, const talus_height_view *finest,
                                 talus_region region, talus_compute compute);
void talus_mipmap_update_colours(talus_mipmap *mipmap, talus_region region, talus_compute compute);

#endif
