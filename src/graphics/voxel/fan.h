/* How a picture is shared out among rays.
 *
 * A ray is a vertical plane through the eye. On the picture it is a line through the point straight
 * below or above the eye, so rays fan out from there. Up to four fans cover the picture: ahead,
 * behind, and to either side. A fan's *lines* are the rows or the columns of pixels that its rays
 * cross most squarely, numbered so that higher ground falls on later lines. */
#ifndef TALUS_GRAPHICS_VOXEL_FAN_H
#define TALUS_GRAPHICS_VOXEL_FAN_H

#include "graphics/voxel/frame.h"
#include "math/scalar.h"

enum {
    TALUS_MAX_FANS = 4,
    TALUS_BUNDLE_RAYS = 64 /* the last ray of a bundle is also the first of the next */
};

typedef struct talus_fan {
    bool sideways; /* its lines are columns */
    int first_line, end_line;
    int length;                                /* of a line, in pixels */
    ptrdiff_t origin, line_pitch, pixel_pitch; /* where its pixels are in the picture */
    /* A pixel looks along corner + line * per_line + pixel * per_pixel. */
    talus_vec3 corner, per_line, per_pixel;
    /* What lies at an offset from the eye falls on line (offset . to_line) / depth. */
    talus_vec3 to_line;
    /* Ray k crosses a line at pixel
     * centre + (first_offset + k * spacing) * (line - centre_line) * per_reach. */
    double centre, centre_line, per_reach, first_offset, spacing;
    int bundle_count;
} talus_fan;

/* Neighbouring rays, side by side for vector code. What lies at a distance r along a ray and z
 * above the eye has a depth of r * depth_a_unit + z * forward.z, and likewise for its line. */
typedef struct talus_bundle {
    float x[TALUS_BUNDLE_RAYS], y[TALUS_BUNDLE_RAYS]; /* places a world unit */
    float depth_a_unit[TALUS_BUNDLE_RAYS], line_a_unit[TALUS_BUNDLE_RAYS];
    float enter[TALUS_BUNDLE_RAYS], leave[TALUS_BUNDLE_RAYS]; /* between which it may see ground */
    int number;
    int first_line, end_line; /* that it crosses inside the picture */
} talus_bundle;

/* The pixels of one line that lie between a bundle's first and last ray. */
typedef struct talus_span {
    int first, end;
    int32_t first_ray, rays_a_pixel; /* the ray through `first`, and on; in 65536ths */
} talus_span;

/* Returns how many there are. The sideways fans come first. They overlap the others along the
 * diagonals, and must be drawn before them. */
int talus_fans_plan(talus_fan fans[TALUS_MAX_FANS], const talus_frame *frame);

/* With interleaved columns, the even rays come first and then the odd ones. */
void talus_bundle_aim(talus_bundle *bundle, const talus_frame *frame, const talus_fan *fan,
                      int number);

static inline int talus_pixel_from(double position, int length)
{
    const double inside = talus_clamp(position, 0, length);
    return length - (int)(length - inside);
}

static inline talus_span talus_bundle_span(const talus_fan *fan, int number, int line)
{
    const double spread = (line - fan->centre_line) * fan->per_reach;
    const double width = (TALUS_BUNDLE_RAYS - 1) * fan->spacing;
    const double from = fan->centre + (fan->first_offset + number * width) * spread;
    const double to = fan->centre + (fan->first_offset + (number + 1) * width) * spread;
    const double rays_a_pixel = 0x10000 / talus_max(fan->spacing * spread, 1.0 / 1024);
    /* A pixel on the border between two fans must not be lost to rounding. */
    const double before = number == 0 ? 1e-4 : 0,
                 beyond = number == fan->bundle_count - 1 ? 1e-4 : 0;
    talus_span span = {.first = talus_pixel_from(from - before, fan->length),
                       .end = talus_pixel_from(to + beyond, fan->length),
                       .rays_a_pixel = (int32_t)rays_a_pixel};
    span.first_ray =
        (int32_t)talus_clamp((span.first - from) * rays_a_pixel, 0, TALUS_BUNDLE_RAYS << 16);
    return span;
}

#endif
