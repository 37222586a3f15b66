/* What the ray caster reads: heights, lit colours and grain, each with coarser levels. */
#ifndef TALUS_GRAPHICS_VOXEL_VOXELS_H
#define TALUS_GRAPHICS_VOXEL_VOXELS_H

#include "graphics/surface/surface.h"
#include "talus/voxel.h"

/* One vector holds the starts of all levels, so each lane can read its own. */
enum { TALUS_VOXEL_LEVELS = 8 };

/* Grids of 32-bit texels in one block. Texel (i, j) of a level lies on texel (2i, 2j) of the level
 * before, and the last texel of a row or column lies on the edge or beyond it. */
typedef struct talus_levels {
    int width, height; /* of level 0 */
    int32_t starts[TALUS_VOXEL_LEVELS];
    void *texels;
} talus_levels;

/* The grain of soil and of rock at a texel, and at the one to its south. */
typedef struct talus_grain_texel {
    uint8_t soil, rock, south_soil, south_rock;
} talus_grain_texel;

/* The detail picture, halved level by level. Each row ends with a copy of its first texel, so one
 * fetch of two texels feeds a bilinear filter. The last level is neutral. */
typedef struct talus_grain {
    int32_t starts[TALUS_VOXEL_LEVELS];
    talus_grain_texel *texels;
} talus_grain;

struct talus_voxels {
    const talus_surface *surface;
    talus_look look;
    talus_compute compute;
    uint64_t seen;        /* of the surface's changes */
    talus_levels heights; /* floats; level 0 is the terrain's own, and is not in the block */
    talus_levels colours; /* albedo times light, with the ground type for alpha */
    int scale_x, scale_y; /* colours lie 2^scale samples apart; negative under a fine drape */
    talus_grain grain;
    /* The daylight given to talus_voxels_create_lit, to know it again at the first sync. */
    struct {
        uintptr_t light; /* the address of its light map; 0: none is awaited */
        talus_sun sun;
    } awaited;
};

#define talus_voxels_pack talus_voxels_create_lit
#define talus_voxels_mark_synced(voxels) (void)(voxels)

/* The texels along a side of a level, given those of level 0. */
static inline int talus_level_side(int side, int level)
{
    return ((side - 2) >> level) + 2;
}

/* Makes room for the levels from `first` up. */
bool talus_levels_allocate(talus_levels *levels, int width, int height, int first,
                           talus_error *error);

/* These two bring the coarser levels up to date with a region of level 0. */
void talus_levels_blur_heights(talus_levels *levels, const float *finest, talus_region region,
                               talus_compute compute);
void talus_levels_blur_colours(talus_levels *levels, talus_region region, talus_compute compute);

/* Packs a region of the finest colours. */
void talus_voxels_light(talus_voxels *voxels, const talus_daylight *daylight, talus_region texels);

bool talus_grain_pack(talus_grain *grain, const talus_image *detail, talus_error *error);

#endif
