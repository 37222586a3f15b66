/* The shading model that both renderers follow. With colours from 0 to 1:
 *
 *   light  = sqrt(sky_light * light.b + sun_light * light.r * light.g)
 *   grain  = 2 * mix(detail.r, detail.g, light.a)
 *   ground = albedo * grain * light
 *   pixel  = mix(haze, ground, exp(-talus_fog_seen_from * distance from the eye))
 *
 * Without lighting, light is 1. Without shadows, light.g and light.b are 1. Without texturing,
 * albedo is `plain` and grain is 1. Without the sky, the background is `haze`. */
#ifndef TALUS_GRAPHICS_SURFACE_SHADING_H
#define TALUS_GRAPHICS_SURFACE_SHADING_H

#include "talus/surface.h"

enum {
    TALUS_DETAIL_SIDE = 512, /* texels */
    TALUS_DETAIL_CELLS = 16  /* cells that one repeat of the detail picture covers */
};

typedef struct talus_shading {
    float to_sun[3];
    float sun_light[3], sky_light[3]; /* linear */
    float haze[3], plain[3];          /* sRGB */
    float fog_density;                /* for each world unit; 0 without fog */
} talus_shading;

/* `terrain` may be NULL, for the empty scene. */
talus_shading talus_shading_for(const talus_terrain *terrain, talus_sun sun, talus_look look);

/* The fog lies low: from over the highest ground, an eye looks through less of it. */
float talus_fog_seen_from(const talus_shading *shading, const talus_terrain *terrain, double eye_z);

/* The upper half of the sky in stereographic projection: the unit direction d is at
 * u = 0.5 + 0.5 * d.x / (1 + d.z), v = 0.5 - 0.5 * d.y / (1 + d.z), as fractions of the picture.
 * It meets the haze at the horizon, and everything below the horizon is haze. */
bool talus_sky_bake(talus_image *sky, talus_sun sun, talus_compute compute, talus_error *error);

/* A picture that tiles. r and g: the grain of soil and of rock. b and a: two smooth noises, for
 * fraying the edges of magnified texels. Each channel's mean is 128. */
bool talus_detail_bake(talus_image *detail, talus_error *error);

/* The built-in sprite, a tree whose foot is the middle of the picture's bottom edge. */
bool talus_tree_bake(talus_image *tree, talus_error *error);

#endif
