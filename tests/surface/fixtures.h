/* Terrains of known shape, and ways to read a surface's maps, all through the public headers. */
#ifndef TALUS_TESTS_SURFACE_FIXTURES_H
#define TALUS_TESTS_SURFACE_FIXTURES_H

#include "support/support.h"

#include "talus/shading.h"

/* With cells of 10 by 12, and heights given by x and y in the world. */
talus_terrain *shaped_terrain(int width, int height, double (*shape)(double x, double y));

/* A shape: a round mountain of 900 on a plain. */
double peak(double x, double y);

talus_surface *surface_of(const talus_terrain *terrain, talus_surface_desc desc);

talus_image light_of(const talus_surface *surface);
talus_image albedo_of(const talus_surface *surface);
uint64_t revision_of(const talus_surface *surface);

/* Clamped to the edge. */
talus_rgba pixel_of(talus_image image, int column, int row);

/* The texels nearest to a point of the world. */
talus_rgba light_at(const talus_surface *surface, double x, double y);
talus_rgba albedo_at(const talus_surface *surface, double x, double y);

/* As 0xRRGGBB. */
int code_of(talus_rgba colour);

void assert_same_image(talus_image a, talus_image b);

#endif
