/* The passes that fill a surface's maps. Regions here are of texels, not samples. */
#ifndef TALUS_GRAPHICS_SURFACE_BAKE_H
#define TALUS_GRAPHICS_SURFACE_BAKE_H

#include "graphics/surface/surface.h"
#include "terrain/generate/noise.h"

/* How many texels away a height can still change the occlusion or the colour. */
enum { TALUS_BAKE_REACH = 24 };

/* Bakes the tiles that a region touches: all of the light but its shadows, and the albedo.
 * Either may be NULL. */
void talus_bake_ground(const talus_surface *surface, talus_daylight *daylight, talus_image *albedo,
                       talus_region region);

/* Bakes the shadows along every ray of the sun that passes over a region. Returns the region,
 * grown to hold all the texels that changed. */
talus_region talus_bake_shadows(const talus_surface *surface, talus_daylight *daylight,
                                talus_region region);

/* A row of a tile, as the colours see it. Gradients are not exaggerated. */
typedef struct talus_landform {
    float height[TALUS_TILE];
    float east[TALUS_TILE], north[TALUS_TILE]; /* the gradient */
    float gully[TALUS_TILE];  /* the gradient up to the ground close by: negative on a crest */
    float valley[TALUS_TILE]; /* the same, farther out */
    float patches[TALUS_TILE], tint[TALUS_TILE], speckle[TALUS_TILE]; /* noises */
} talus_landform;

/* What grows or lies on the ground: its colour, with the ground type in place of alpha. */
void talus_cover_row(talus_rgba cover[TALUS_TILE], const talus_landform *land,
                     const talus_climate *climate, talus_compute compute);

/* The detail texture of talus_surface_info. */
bool talus_detail_bake(talus_image *detail, talus_error *error);

/* Replaces the albedo and its placement with a picture's, or fails and changes nothing. */
bool talus_lay_drape(talus_surface *surface, const talus_drape *drape, talus_error *error);

#endif
