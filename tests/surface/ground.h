/* Terrains of known shape, and ways to read a surface's maps. */
#ifndef TALUS_TESTS_SURFACE_GROUND_H
#define TALUS_TESTS_SURFACE_GROUND_H

#include "support/support.h"

#include "graphics/surface/surface.h"

/* With cells of 10 by 12, and heights given by x and y in the world. */
talus_terrain *shaped_terrain(int width, int height, double (*shape)(double x, double y));

talus_surface *surface_of(const talus_terrain *terrain, talus_surface_desc desc);

talus_rgba pixel_of(talus_image image, int column, int row);

/* The texels nearest to a place in the world. */
talus_rgba light_at(const talus_surface *surface, double x, double y);
talus_rgba albedo_at(const talus_surface *surface, double x, double y);

/* As 0xRRGGBB. */
int code_of(talus_rgba colour);

#endif
