#include "graphics/voxel/sector.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/terrain.h"

typedef struct interval {
    double low, high;
} interval;

/* Keeps the x for which slope * x + base >= 0. */
static void clip(interval *range, double slope, double base)
{
    if (slope > 0)
        range->low = talus_max(range->low, -base / slope);
    else if (slope < 0)
        range->high = talus_min(range->high, -base / slope);
    else if (base < 0)
        range->high = -INFINITY;
}

/* Keeps the scanlines on which the sector's first ray is not past the end, and its last ray not
 * before the start, with a margin of 2 pixels. */
static void find_scanlines(talus_sector *sector, const talus_fan *fan)
{
    /* The slopes of those two rays, in pixels per scanline. */
    const double width = (TALUS_SECTOR_RAYS - 1) * fan->spacing;
    const double first = (fan->first_offset + sector->number * width) * fan->spread_per_scanline;
    const double last = first + width * fan->spread_per_scanline;
    interval scanlines = {fan->first_scanline, fan->end_scanline};
    clip(&scanlines, -first,
         fan->scanline_length + 1 - fan->vanishing_pixel + first * fan->vanishing_scanline);
    clip(&scanlines, last, 2 + fan->vanishing_pixel - last * fan->vanishing_scanline);
    sector->first_scanline = talus_ceil_within(scanlines.low, fan->end_scanline);
    sector->end_scanline = talus_ceil_within(scanlines.high, fan->end_scanline);
}

/* The distances r at which a ray is over the world, and ground could reach the first scanline. */
static interval visible_distances(const talus_frame *frame, const talus_fan *fan,
                                  int first_scanline, talus_vec3 direction, double range)
{
    interval r = {0, range};
    if (!frame->settings.wrap) {
        clip(&r, direction.x, -frame->x.world_low);
        clip(&r, -direction.x, frame->x.world_high);
        clip(&r, direction.y, -frame->y.world_low);
        clip(&r, -direction.y, frame->y.world_high);
    }
    /* The plane through the eye and the scanline before the first. Ground at z above the eye is on
     * its visible side if r * per_unit + z * normal.z >= 0. */
    const talus_vec3 normal =
        talus_vec3_along(fan->to_scanline, frame->view.forward, 1 - first_scanline);
    const double per_unit = talus_vec3_dot(normal, direction);
    if (normal.z > 0) {
        /* Everywhere z <= max_z, and as far as r = clearance, z <= -clearance. */
        const double max_z = frame->max_rise * frame->voxels->surface->terrain->exaggeration;
        clip(&r, per_unit, normal.z * max_z);
        r.low = talus_max(r.low, frame->clearance * normal.z / talus_max(per_unit, normal.z));
    }
    return r.low < r.high ? r : (interval){0, 0};
}

void talus_sector_plan(talus_sector *sector, const talus_frame *frame, const talus_fan *fan,
                       int number)
{
    sector->number = number;
    if (fan->only_sky) {
        sector->first_scanline = number * TALUS_SKY_BAND_ROWS;
        sector->end_scanline = talus_mini((number + 1) * TALUS_SKY_BAND_ROWS, fan->end_scanline);
        return;
    }
    find_scanlines(sector, fan);
    /* A ray's direction on the map is that of any pixel on it. Take the one where the spread is 1,
     * since the vanishing point may be so far off that its coordinates have no precision left. */
    const double furthest_scanline = fan->vanishing_scanline + 1 / fan->spread_per_scanline;
    const talus_vec3 at_offset_0 =
        talus_vec3_along(talus_vec3_along(fan->corner, fan->per_scanline, furthest_scanline),
                         fan->per_pixel, fan->vanishing_pixel);
    const bool interleaved = frame->settings.columns == TALUS_COLUMNS_INTERLEAVED;
    for (int i = 0; i < TALUS_SECTOR_RAYS; i++) {
        const bool is_short = interleaved && i >= TALUS_SECTOR_RAYS / 2;
        const int ray = interleaved ? 2 * i % TALUS_SECTOR_RAYS + is_short : i;
        const double offset =
            fan->first_offset + (number * (TALUS_SECTOR_RAYS - 1) + ray) * fan->spacing;
        const talus_vec3 through_pixel = talus_vec3_along(at_offset_0, fan->per_pixel, offset);
        const talus_vec3 direction =
            talus_vec3_unit((talus_vec3){through_pixel.x, through_pixel.y, 0});
        const double range = is_short ? talus_min(frame->short_range, frame->range) : frame->range;
        const interval r = visible_distances(frame, fan, sector->first_scanline, direction, range);
        sector->x[i] = (float)direction.x;
        sector->y[i] = (float)direction.y;
        sector->depth_per_unit[i] = (float)talus_vec3_dot(direction, frame->view.forward);
        sector->scanline_per_unit[i] = (float)talus_vec3_dot(direction, fan->to_scanline);
        sector->leave[i] = (float)r.high;
        sector->enter[i] =
            talus_minf(talus_maxf((float)r.low, frame->segments[0].start), sector->leave[i]);
    }
}
