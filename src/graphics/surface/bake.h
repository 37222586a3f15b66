/* The passes that fill a surface's maps. Regions here are of texels, not samples. */
#ifndef TALUS_GRAPHICS_SURFACE_BAKE_H
#define TALUS_GRAPHICS_SURFACE_BAKE_H

#include "graphics/surface/surface.h"

/* How many texels away a height can still change what talus_bake_tiles writes. */
enum { TALUS_BAKE_RADIUS = 24 };

/* Bakes the tiles that a region touches: the light map's r, b and a, and the albedo.
 * `lighting` may be NULL, to leave it out. */
void talus_bake_tiles(const talus_surface *surface, talus_lighting *lighting, bool albedo,
                      talus_region region);

/* Bakes the light map's g along every ray of the sun that passes over a region. Returns the region,
 * grown to hold all the texels that changed. */
talus_region talus_bake_shadows(const talus_surface *surface, talus_lighting *lighting,
                                talus_region region);

bool talus_sun_check(talus_sun sun, talus_error *error);

/* Takes over `sky`, or bakes one if that is NULL or empty, and allocates a light map for the two
 * passes above to fill. */
bool talus_lighting_begin(talus_lighting *lighting, const talus_surface *surface, talus_sun sun,
                          talus_image *sky, talus_error *error);

/* Frees the images, but not the struct. */
void talus_lighting_release(talus_lighting *lighting);

/* The detail texture of talus_surface_info. */
bool talus_bake_detail(talus_image *detail, talus_error *error);

/* The tiles of talus_surface_materials. */
bool talus_bake_materials(talus_image *tiles, talus_compute compute, talus_error *error);

/* Makes an albedo for the surface from an image. */
bool talus_bake_drape(talus_surface_map *map, const talus_surface *surface,
                      const talus_drape *drape, talus_error *error);

#endif
