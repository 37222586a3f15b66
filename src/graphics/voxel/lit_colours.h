/* Level 0 of the voxels' colours: the albedo times the light, by the surface's shading model. The
 * layers of detail and the fog are left for each frame.
 *
 * Invariant: a texel depends only on the maps' texels round it, so a region can be redone alone. */
#ifndef TALUS_GRAPHICS_VOXEL_LIT_COLOURS_H
#define TALUS_GRAPHICS_VOXEL_LIT_COLOURS_H

#include "graphics/surface/surface.h"
#include "graphics/voxel/mipmap.h"

/* A texel's alpha runs from 0 for water to this for none, and on from here with the roughness of
 * ground.glsl: 0 for snow, 0.4 for soil and 1 for rock. */
enum { TALUS_DRY_ALPHA = 224 };

/* Colour texels lie 2^x samples apart from west to east, and 2^y from north to south. These are
 * negative under a drape that is finer than the terrain. */
typedef struct talus_spacing_log2 {
    int x, y;
} talus_spacing_log2;

typedef struct talus_lit_colours_source {
    const talus_surface *surface;
    const talus_lighting *lighting; /* the surface's, or one that is yet to be swapped in */
    talus_look look;
    talus_spacing_log2 spacing_log2;
} talus_lit_colours_source;

void talus_lit_colours_fill(talus_mipmap *colours, const talus_lit_colours_source *source,
                            talus_region texels, talus_compute compute);

#endif
