#include "graphics/voxel/ray_segments.h"

#include "math/scalar.h"
#include "terrain/terrain.h"

static const double OPAQUE_FOG_OPTICAL_DEPTH = 5.6; /* exp(-5.6) < 1 / 256 */

static bool ends_in_fog(const talus_frame *frame)
{
    return frame->settings.wrap && frame->settings.range == 0 && frame->fog_density > 0;
}

static void choose_range(talus_frame *frame)
{
    const talus_terrain *const terrain = frame->voxels->surface->terrain;
    const double diagonal =
        hypot(frame->x.cells * terrain->cell_x, frame->y.cells * terrain->cell_y);
    double limit = hypot(talus_max(-frame->x.world_low, frame->x.world_high),
                         talus_max(-frame->y.world_low, frame->y.world_high));
    double wanted = frame->settings.range > 0 ? frame->settings.range : INFINITY;
    if (frame->settings.wrap) {
        limit = TALUS_MAX_WRAPPED_RANGE * talus_min(terrain->cell_x, terrain->cell_y);
        if (ends_in_fog(frame))
            wanted = OPAQUE_FOG_OPTICAL_DEPTH / frame->fog_density;
    }
    frame->range = talus_min(wanted, limit);
    frame->short_range = frame->distance_to_world + talus_min(frame->range, diagonal) / 6;
}

/* Rays that end only where the fog is opaque would take most of their steps in thick fog. There
 * they grow as the contrast falls, so that what a step cuts off shows no more than in thin fog. */
static double fog_step_scale(const talus_frame *frame, double distance)
{
    return ends_in_fog(frame) ? talus_clamp(0.6 * exp(frame->fog_density * distance), 1, 8) : 1;
}

/* The further a camera looks up, the more of the ground in view is far peaks, which coarse mip
 * levels would lower. And the less there is to shade. */
static double pixels_a_step(const talus_frame *frame)
{
    return frame->settings.no_filter ? 2 : 2 / talus_clamp(1 + 5 * frame->view.forward.z, 1, 3);
}

/* step = max(min(cell, (distance + 2 * cell) / 64), the width of some pixels at that distance).
 * The pixel's angle is clamped, so that no size of image makes the steps too many or too coarse.
 * Steps of less than a cell near the eye keep ridges from wobbling as it moves. */
static double step_length(const talus_frame *frame, double distance, double cell_size)
{
    const double pixel_size = talus_clamp(frame->pixel_size, 1.0 / 4000, 1.0 / 600);
    double near_step = talus_min(cell_size, (distance + 2 * cell_size) / 64);
    /* Unfiltered voxels have sharp edges, which look jagged if one step covers many scanlines.
     * On level ground a scanline covers about pixel_size * distance^2 / altitude: aim for 3. */
    if (frame->settings.no_filter && frame->altitude > 0) {
        const double slant = talus_max(distance, frame->altitude);
        near_step =
            talus_clamp(3 * pixel_size * slant * slant / frame->altitude, near_step / 4, near_step);
    }
    const double step = talus_max(near_step, pixels_a_step(frame) * pixel_size * distance) *
                        fog_step_scale(frame, distance);
    return frame->settings.step > 0 ? step * frame->settings.step : step;
}

/* floor(log2(texels)), within the levels that exist. */
static int level_for(double texels)
{
    return ilogb(talus_clamp(texels, 1, 1 << (TALUS_MIP_LEVELS - 1)));
}

/* Whether a segment has room for a step to each edge of a cell that it may cross. */
static bool can_follow_grid(const talus_terrain *terrain, double length)
{
    const double crossings = hypot(length / terrain->cell_x, length / terrain->cell_y) + 2;
    return crossings + TALUS_SEGMENT_STEPS < TALUS_MAX_SEGMENT_STEPS;
}

static double cell_size_of(const talus_frame *source)
{
    const talus_terrain *const terrain = source->voxels->surface->terrain;
    const double longer_side = talus_max(terrain->cell_x, terrain->cell_y);
    return talus_max(talus_min(terrain->cell_x, terrain->cell_y), longer_side / 4);
}

talus_ray_segment talus_ray_segment_in(const talus_frame *source, double start, double end)
{
    const double step = (end - start) / TALUS_SEGMENT_STEPS;
    const double two_pixels = talus_max(start, source->clearance) * source->pixel_size * 2;
    return (talus_ray_segment){
        .start = (float)start,
        .end = (float)end,
        .follows_grid = can_follow_grid(source->voxels->surface->terrain, end - start),
        .height_level = level_for(step / cell_size_of(source)),
        .colour_level = level_for(two_pixels * source->colour_texels_per_unit)};
}

void talus_ray_segments_plan(talus_frame *frame, talus_ray_segment segments[TALUS_MAX_RAY_SEGMENTS])
{
    choose_range(frame);
    double cell_size = cell_size_of(frame);
    for (int i = 0; i < frame->window_count; i++)
        if (frame->windows[i].marched)
            cell_size = talus_min(cell_size, cell_size_of(&frame->windows[i]));
    double start = frame->distance_to_world;
    int count = 0;
    do {
        const double distance = talus_max(start, frame->clearance);
        /* However fine the steps that were asked for, the segments must reach the range. This is
         * the length with which those that are left would do so, growing geometrically. */
        const double log_growth = log((frame->range + cell_size) / (start + cell_size));
        const double min_length =
            (start + cell_size) * expm1(log_growth / (TALUS_MAX_RAY_SEGMENTS - count));
        const double length =
            talus_max(step_length(frame, distance, cell_size) * TALUS_SEGMENT_STEPS, min_length);
        segments[count++] = talus_ray_segment_in(frame, start, start + length);
        start += length;
    } while (start < frame->range && count < TALUS_MAX_RAY_SEGMENTS);
    frame->segments = segments;
    frame->segment_count = count;
}
