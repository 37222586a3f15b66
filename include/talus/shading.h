/* Light and sky for a renderer of your own: a surface's textures, and the constants of its shader.
 *
 * A renderer can shade the ground at sample position (column, row) like this. Texels and colours
 * run from 0 to 1, and no texture is converted from sRGB when it is sampled.
 *
 *   A = albedo map at (column, row)
 *   L = light map at (column, row)
 *   D = detail texture at (column, row) / TALUS_DETAIL_CELLS, repeating
 *
 *   light  = sqrt(sky_light * L.b + sun_light * L.r * L.g)
 *   ground = A.rgb * 2 * mix(D.r, D.g, L.a) * light
 *   pixel  = mix(fog_colour, ground, exp(-fog_density * distance from the eye))
 *
 * The square root stands for the conversion from linear light to sRGB. A talus_look switches parts
 * off: no_lighting makes `light` 1; no_shadows makes L.g and L.b 1; no_texturing makes `ground`
 * untextured_albedo * light; no_sky makes the background fog_colour.
 *
 * Where talus_surface_info says that there is water, L.a holds its share too, and it changes the
 * textured formula. `down` is the sine of the angle at which the eye looks down on the point.
 *
 *   water   = max(1 - 2 * L.a, 0), and in place of L.a, rock = max(2 * L.a - 1, 0)
 *   A.rgb   = mix(A.rgb, water_albedo, water), only under a draped image
 *   detail  = mix(2 * mix(D.r, D.g, rock), 1, water * TALUS_WATER_SMOOTHNESS)
 *   ground  = mix(A.rgb * detail * light, fog_colour, water * TALUS_WATER_SHEEN * (1 - down)^8)
 *
 * Talus's own renderers have the same light and fog. In place of D and the sheen they have layers
 * of talus_surface_materials, and water that reflects the sky: see doc/look.md. */
#ifndef TALUS_SHADING_H
#define TALUS_SHADING_H

#include "talus/surface.h"

#define TALUS_DETAIL_SIDE 512 /* the detail texture's width and height, in texels */
#define TALUS_DETAIL_CELLS 16 /* the cells that one repeat of it covers, each way */
#define TALUS_WATER_SMOOTHNESS 0.75F
#define TALUS_WATER_SHEEN 0.5F

/* A texture that lies over the terrain once. Sample (column, row) is u = column * scale_u +
 * offset_u texels from its left edge and v = row * scale_v + offset_v from its top, so texel i has
 * its centre at u = i + 0.5. Clamp to the edge. */
typedef struct talus_surface_map {
    talus_image image;
    double scale_u, offset_u, scale_v, offset_v;
} talus_surface_map;

typedef struct talus_surface_info {
    const talus_terrain *terrain;
    talus_sun sun; /* that `light` and `sky` were baked for */
    /* The unlit colour, opaque. */
    talus_surface_map albedo;
    /* r: the cosine between the ground's normal and the sun. g: the fraction of the sun that is
     * visible. b: the fraction of the sky. a: from 0 for soil to 1 for bare rock. */
    talus_surface_map light;
    /* r: for soil. g: for rock. b and a: two smooth noises, with which a shader may displace its
     * lookup of a magnified albedo. Each channel's mean is 0.5. It is the same for every surface.
     */
    talus_image detail;
    talus_image sky; /* see talus_sky_bake */
    bool draped;     /* the albedo is an image from talus_surface_drape, which edits leave alone */
    bool water;      /* there is level water: see the formula above */
    bool plain;      /* the albedo is shown as it is: the detail texture counts as 0.5 */
    uint64_t revision; /* counts the changes to `albedo`, `light` and `sky` */
} talus_surface_info;

/* The pixels are the surface's own, and good until it next changes. */
TALUS_API talus_surface_info talus_surface_describe(const talus_surface *surface);

/* For keeping copies of the maps up to date. Gives the next region of samples over which they
 * changed after `*revision` and advances it, or returns false if it is the surface's revision.
 * The region is the whole terrain if a map's size or placement or the sun may have changed, or if
 * `*revision` is too old. */
TALUS_API bool talus_surface_next_change(const talus_surface *surface, uint64_t *revision,
                                         talus_region *samples);

#define TALUS_MATERIAL_SIDE 256 /* the texels after which a material's tile repeats */

typedef enum talus_material {
    TALUS_MATERIAL_LAND, /* knolls and gullies, for the coarsest layer */
    TALUS_MATERIAL_HEATH,
    TALUS_MATERIAL_GRASS,
    TALUS_MATERIAL_GRAVEL,
    TALUS_MATERIAL_ROCK,
    TALUS_MATERIAL_SNOW,
    TALUS_MATERIAL_RIPPLES,
    TALUS_MATERIAL_COUNT
} talus_material;

typedef struct talus_materials {
    /* A tile for each talus_material, from the top down, and the same for every surface. Each has a
     * last row and column that repeat its first, so it is TALUS_MATERIAL_SIDE + 1 texels a side.
     * A channel's byte is 128 + 127.5 * its value. r: the albedo's relative change. g and b: the
     * slope to the right and down. a: smooth noise, the same in every tile. Each has a mean of
     * about 0. */
    talus_image tiles;
    double texel; /* its side in the coarsest layer, in world units; a quarter in each next one */
    int layers;   /* at least 3 */
    double map_texel; /* the shorter side of a texel of the light map, in world units */
    bool water;       /* there is level water, or the albedo may show a sea or rivers */
} talus_materials;

/* The pixels are the surface's own, and good for as long as it lives. */
TALUS_API talus_materials talus_surface_materials(const talus_surface *surface);

/* The constants of the formula above. */
typedef struct talus_shading_constants {
    float to_sun[3];                  /* a unit vector */
    float sun_light[3], sky_light[3]; /* linear RGB */
    float fog_colour[3];              /* sRGB; also the sky's colour at and below the horizon */
    float untextured_albedo[3];       /* sRGB */
    float water_albedo[3];            /* sRGB */
    float fog_density;                /* for each world unit */
} talus_shading_constants;

/* Cheap enough for every frame. Only fog_density depends on the terrain, the look and the eye's z:
 * it falls as the eye rises over the highest ground, and is 0 with no_fog or a NULL terrain. */
TALUS_API talus_shading_constants talus_shading_at(const talus_terrain *terrain, talus_sun sun,
                                                   talus_look look, double eye_z);

/* The same for a surface, under its sun and as its talus_colouring has it. */
TALUS_API talus_shading_constants talus_surface_shading(const talus_surface *surface,
                                                        talus_look look, double eye_z);

/* Makes the image of the sky that a surface would have under this sun. It holds the upper
 * hemisphere in stereographic projection: the unit direction d is at
 *
 *   u = 0.5 + 0.5 * d.x / (1 + d.z),   v = 0.5 - 0.5 * d.y / (1 + d.z)
 *
 * as fractions of its width and height. `compute` may be NULL. Release `sky` afterwards.
 * Fails with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY. */
TALUS_API bool talus_sky_bake(talus_image *sky, talus_sun sun, const talus_compute *compute,
                              talus_error *error);

/* talus_surface_create with a sky that was baked beforehand, such as while the terrain was read.
 * `sky` is from talus_sky_bake for the description's sun. It is taken over and left empty, also
 * when this fails. If it is NULL or empty, one is baked. */
TALUS_API talus_surface *talus_surface_create_with_sky(const talus_terrain *terrain,
                                                       const talus_surface_desc *desc,
                                                       talus_image *sky, talus_error *error);

/* A light map and a sky that a surface does not show yet. talus_surface_move_sun is
 * talus_lighting_bake and then talus_surface_set_lighting. */
typedef struct talus_lighting talus_lighting;

/* Only reads the surface and its terrain, so it can run on one thread while others draw them.
 * Fails with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY. */
TALUS_API talus_lighting *talus_lighting_bake(const talus_surface *surface, talus_sun sun,
                                              talus_error *error);

TALUS_API void talus_lighting_destroy(talus_lighting *lighting);

/* Swaps the lighting in, copying no pixels, and destroys the handle, also when it fails.
 * Fails with TALUS_ERROR_ARGUMENT, changing nothing, if it was baked for another surface, or if
 * the terrain or the colouring has changed or the surface has caught up with an edit since. */
TALUS_API bool talus_surface_set_lighting(talus_surface *surface, talus_lighting *lighting,
                                          talus_error *error);

typedef enum talus_cover {
    TALUS_COVER_NONE, /* a void, a hole, or beyond the terrain */
    TALUS_COVER_WATER,
    TALUS_COVER_BARE, /* rock, sand or snow */
    TALUS_COVER_VEGETATION
} talus_cover;

/* What covers the ground at a point of the world, for placing trees and the like. It goes by the
 * albedo's hue, so it follows a draped image too. Under a colour ramp, all land is vegetation. */
TALUS_API talus_cover talus_surface_cover(const talus_surface *surface, double x, double y);

/* Makes the image of a spruce for billboards. Its foot is the middle of the bottom edge. Release
 * `tree` afterwards. Fails with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY. */
TALUS_API bool talus_tree_bake(talus_image *tree, talus_error *error);

typedef enum talus_tree_species { TALUS_TREE_SPRUCE, TALUS_TREE_BEECH } talus_tree_species;

/* The same for any species. The images differ in width. */
TALUS_API bool talus_tree_bake_species(talus_image *tree, talus_tree_species species,
                                       talus_error *error);

#endif
