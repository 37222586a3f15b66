/* A sector: TALUS_SECTOR_RAYS neighbouring rays of a fan, and the pixels between the first and the
 * last. One thread takes it from the march to finished pixels, so its buffers stay in the cache.
 *
 * Invariant: neighbouring sectors share a ray, so on each scanline their spans meet with no gap and
 * no overlap. */
#ifndef TALUS_GRAPHICS_VOXEL_SECTOR_H
#define TALUS_GRAPHICS_VOXEL_SECTOR_H

#include "graphics/voxel/fan.h"

/* Each array has an element for each ray, so that vector code loads neighbours together. With
 * interleaved columns the even rays come first, and then the odd ones, which are short.
 *
 * A point at a distance r along a ray, measured on the map, and z above the eye has
 *
 *   depth            = r * depth_per_unit    + z * view.forward.z
 *   scanline * depth = r * scanline_per_unit + z * fan.to_scanline.z */
typedef struct talus_sector {
    float x[TALUS_SECTOR_RAYS], y[TALUS_SECTOR_RAYS]; /* the unit direction, east and north */
    float depth_per_unit[TALUS_SECTOR_RAYS], scanline_per_unit[TALUS_SECTOR_RAYS];
    /* For each ray, the distances between which it may see ground. Both are 0 if it can see none.
     */
    float enter[TALUS_SECTOR_RAYS], leave[TALUS_SECTOR_RAYS];
    int number;                       /* in its fan */
    int first_scanline, end_scanline; /* on which it is inside the image */
} talus_sector;

/* A sector's pixels on one scanline. */
typedef struct talus_span {
    int first, end;
    /* Pixel first + i lies at ray first_ray + i * rays_per_pixel, in 16.16 fixed point. */
    int32_t first_ray, rays_per_pixel;
} talus_span;

void talus_sector_plan(talus_sector *sector, const talus_frame *frame, const talus_fan *fan,
                       int number);

static inline talus_span talus_sector_span(const talus_fan *fan, int number, int scanline)
{
    const double spread = (scanline - fan->vanishing_scanline) * fan->spread_per_scanline;
    const double width = (TALUS_SECTOR_RAYS - 1) * fan->spacing;
    const double from = fan->vanishing_pixel + (fan->first_offset + number * width) * spread;
    const double to = fan->vanishing_pixel + (fan->first_offset + (number + 1) * width) * spread;
    const double rays_per_pixel = 0x10000 / talus_max(fan->spacing * spread, 1.0 / 1024);
    /* A pixel on the border between two fans must not be lost to rounding. */
    const double from_margin = number == 0 ? 1e-4 : 0;
    const double to_margin = number == fan->sector_count - 1 ? 1e-4 : 0;
    talus_span span = {.first = talus_ceil_within(from - from_margin, fan->scanline_length),
                       .end = talus_ceil_within(to + to_margin, fan->scanline_length),
                       .rays_per_pixel = (int32_t)rays_per_pixel};
    span.first_ray =
        (int32_t)talus_clamp((span.first - from) * rays_per_pixel, 0, TALUS_SECTOR_RAYS << 16);
    return span;
}

#endif
