/* A frame's constants for the detail of the ground and for water: what the uniforms of
 * materials.glsl and water.glsl are to the triangles. */
#ifndef TALUS_GRAPHICS_VOXEL_GROUND_SHADING_H
#define TALUS_GRAPHICS_VOXEL_GROUND_SHADING_H

#include "talus/shading.h"

/* From subcells to 256ths of a texel of one of the surface's maps, for a bilinear filter. */
typedef struct talus_map_lookup {
    const talus_rgba *pixels;
    int width;
    float scale_x, offset_x, last_x, scale_y, offset_y, last_y;
} talus_map_lookup;

typedef struct talus_ground_shading {
    bool detailed; /* anything is added to the lit colours */
    const talus_rgba *tiles;
    int layers;
    float texel, repeats_per_unit; /* of the coarsest layer */
    float origin[3];               /* the eye, in its repeats */
    float near_depth, far_depth;   /* within which a fine layer can show, and any layer */
    float map_texel;
    float slope_x, slope_y; /* half the gradient that one unit of height across a cell makes */
    talus_map_lookup albedo, light;
    float to_sun[3], sun_light[3], sky_light[3], fog_colour[3], water_albedo[3];
    float unlit; /* 1 with no_lighting, which leaves the sun and the sky no light; else 0 */
    bool no_shadows, plain, level_water, blue_water;
} talus_ground_shading;

/* The layers are those of `finest`: the surface itself, or the finest window of its clipmap.
 * `pixel_size` is the width that a pixel covers at a depth of 1. */
talus_ground_shading talus_ground_shading_plan(const talus_surface *surface,
                                               const talus_surface *finest, talus_look look,
                                               const talus_shading_constants *shading,
                                               talus_vec3 eye, float pixel_size);

#endif
