/* The rays of a frame, and where each lies on the image.
 *
 * As in all voxel space, a *ray* leaves the eye in one direction on the map, and finds all the
 * ground in the vertical plane through it. Under a level camera that plane is a column of pixels.
 * At any other pitch it is a straight line through the *vanishing point* of vertical lines: the
 * image of the nadir if the camera looks down, or of the zenith if it looks up. So rays fan out
 * from that point, as in K. Silverman's Voxlap.
 *
 * The two diagonals through the vanishing point cut the image into up to four *fans*. A fan's
 * *scanlines* are the rows of pixels or, in the two sideways fans, the columns. Usually the point
 * is far below the image, and there is one fan, whose scanline 0 is the bottom row.
 *
 * Under an eye that is over all the ground, the rows above the horizon need no rays. They are a fan
 * that is `only_sky`, whose sectors are bands of whole rows.
 *
 * Invariants: higher ground falls on later scanlines, so the march is the same in every fan. Every
 * other pixel lies between two neighbouring rays of some fan, which are at most `spacing` apart. */
#ifndef TALUS_GRAPHICS_VOXEL_FAN_H
#define TALUS_GRAPHICS_VOXEL_FAN_H

#include "graphics/voxel/frame.h"
#include "math/scalar.h"

enum {
    TALUS_MAX_FANS = 5,
    TALUS_SKY_BAND_ROWS = 32,
    TALUS_SECTOR_RAYS = 64 /* the last ray of a sector is also the first of the next */
};

/* A point of the image is given by its scanline, and by its pixel along that scanline. Pixels have
 * their centres at whole numbers. */
typedef struct talus_fan {
    bool sideways; /* its scanlines are columns */
    bool only_sky;
    int first_scanline, end_scanline;
    int scanline_length; /* in pixels */

    /* A pixel's index in the image = origin + scanline * scanline_stride + pixel * pixel_stride. */
    ptrdiff_t origin, scanline_stride, pixel_stride;

    /* A pixel's view direction = corner + scanline * per_scanline + pixel * per_pixel. */
    talus_vec3 corner, per_scanline, per_pixel;

    /* The reverse: a point at v from the eye is on scanline dot(v, to_scanline) / dot(v, forward).
     */
    talus_vec3 to_scanline;

    /* Ray k crosses a scanline at
     *
     *   pixel  = vanishing_pixel + (first_offset + k * spacing) * spread
     *   spread = (scanline - vanishing_scanline) * spread_per_scanline
     *
     * The spread is 0 at the vanishing point, and 1 on the scanline that is furthest from it. */
    double vanishing_pixel, vanishing_scanline, spread_per_scanline, first_offset, spacing;
    int sector_count;
} talus_fan;

/* Returns how many fans touch the image. The sideways ones come first. */
int talus_fans_plan(talus_fan fans[TALUS_MAX_FANS], const talus_frame *frame);

/* ceil(position), clamped to the range from 0 to `limit`. */
static inline int talus_ceil_within(double position, int limit)
{
    const double inside = talus_clamp(position, 0, limit);
    return limit - (int)(limit - inside);
}

#endif
