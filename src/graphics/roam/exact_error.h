/* How far the samples under a triangle lie from it. The sums are exact in doubles. */
#ifndef TALUS_GRAPHICS_ROAM_EXACT_ERROR_H
#define TALUS_GRAPHICS_ROAM_EXACT_ERROR_H

#include "graphics/roam/diamond.h"
#include "terrain/terrain.h"

/* The error of any triangle with its corners on samples, or `at_least` if that is more. Ground
 * that cannot beat `at_least` is skipped, so a good guess makes a large triangle cheap. */
double talus_triangle_error(const talus_terrain *terrain, talus_triangle triangle, double at_least,
                            bool avx2);

/* The error of a whole diamond that lies over the data, leaving out its rim, which its children
 * have measured against the same edges. */
double talus_diamond_error(const talus_terrain *terrain, talus_point centre, talus_point arm,
                           bool avx2);

#endif
