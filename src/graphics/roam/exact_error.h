/* The exact error of a triangle: the largest vertical distance from it to a sample under it.
 *
 * Small triangles are scanned sample by sample. Large ones are searched by branch and bound, down
 * the terrain's min-max pyramid: a square is skipped if no height in its range could exceed the
 * largest error found so far. */
#ifndef TALUS_GRAPHICS_ROAM_EXACT_ERROR_H
#define TALUS_GRAPHICS_ROAM_EXACT_ERROR_H

#include "graphics/roam/diamond.h"
#include "platform/simd.h"
#include "terrain/terrain.h"

/* What is read, and how. */
typedef struct talus_error_scan {
    talus_height_view heights; /* of the whole terrain */
    const talus_pyramid *pyramid;
    bool avx2;
} talus_error_scan;

static inline talus_error_scan talus_error_scan_of(const talus_terrain *terrain,
                                                   talus_compute compute)
{
    return (talus_error_scan){talus_terrain_heights(terrain), &terrain->pyramid,
                              talus_use_avx2(compute)};
}

/* The error of any triangle with its corners on samples, or `at_least` if that is more. Ground
 * that cannot beat `at_least` is skipped, so a good guess makes a large triangle cheap. */
double talus_triangle_error(const talus_error_scan *scan, talus_triangle triangle, double at_least);

/* The error of an interior diamond's two triangles. Samples on its four outer edges are left out:
 * those edges are its children's hypotenuses, so its children's errors cover them. */
double talus_diamond_error(const talus_error_scan *scan, talus_point centre, talus_point to_end);

#endif
