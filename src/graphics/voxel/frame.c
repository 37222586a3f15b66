#include "graphics/voxel/frame.h"

#include "math/scalar.h"
#include "talus/shading.h"
#include "terrain/terrain.h"

/* The kernel's own height lookup, so that the eye is kept over the very ground that is drawn. */
#include "graphics/voxel/kernel/lanes_plain.inc"
#include "graphics/voxel/kernel/map.inc"

static const double SUBCELLS_PER_CELL = 1 << TALUS_SUBCELL_BITS;
static const double MAX_WRAPPED_RANGE = 32000; /* cells; positions must fit in 31 bits */
static const double MIN_ALTITUDE = 1.0 / 128;  /* cells */
static const double MAX_CURVATURE = 1e6;       /* keeps the drop at any distance within a float */
static const double OPAQUE_FOG_OPTICAL_DEPTH = 5.6; /* exp(-5.6) < 1 / 256 */

/* `value` as a float, rounded towards `inside`. */
static float round_towards(double value, double inside)
{
    const float rounded = (float)value;
    return (rounded - value) * (inside - value) >= 0 ? rounded : nextafterf(rounded, (float)inside);
}

/* `eye` is a world coordinate. `cell_size` is negative for y. The world has `cells` along this
 * axis, and the terrain `samples`. */
static talus_map_axis map_axis(double eye, double cell_size, int cells, int samples,
                               int colour_spacing_log2, bool wrap)
{
    double eye_cell = eye / cell_size + cells / 2.0;
    if (wrap)
        eye_cell -= cells * floor(eye_cell / cells);
    const double origin = floor(talus_clamp(eye_cell, 0, cells - 1));
    const double low = (wrap ? -MAX_WRAPPED_RANGE - 1 : -origin) * SUBCELLS_PER_CELL;
    const double high = (wrap ? MAX_WRAPPED_RANGE + 1 : cells - origin) * SUBCELLS_PER_CELL - 1;
    const double half_width = wrap ? INFINITY : cells * fabs(cell_size) / 2;
    return (talus_map_axis){
        .origin = (int32_t)(origin * SUBCELLS_PER_CELL),
        .eye = (float)((eye_cell - origin) * SUBCELLS_PER_CELL),
        .low = round_towards(low, high),
        .high = round_towards(high, low),
        .subcells_per_unit = (float)(SUBCELLS_PER_CELL / cell_size),
        .cells = cells,
        .inverse_cells = 1 / (float)cells,
        .terrain_last = ((samples - 1) << TALUS_SUBCELL_BITS) - 1,
        .colour_shift = TALUS_SUBCELL_BITS + colour_spacing_log2,
        .world_low = -half_width - eye,
        .world_high = half_width - eye,
    };
}

static float height_under_eye(const talus_frame *frame)
{
    const mip_level heights = height_level(frame, 0);
    const bool filter = !frame->settings.no_filter;
    const map_points at = world_to_terrain(frame, offset_from_eye(frame, 0, 0), true);
    return sample_rise(&heights, at, texel_index(&heights, at, filter), 0, filter);
}

static bool is_eye_over_hole(const talus_frame *frame)
{
    const map_points at = world_to_terrain(frame, offset_from_eye(frame, 0, 0), true);
    return talus_cell_is_hole(&frame->holes, at.x >> TALUS_SUBCELL_BITS,
                              at.y >> TALUS_SUBCELL_BITS);
}

static void locate_eye(talus_frame *frame)
{
    const talus_voxels *const voxels = frame->voxels;
    const talus_terrain *const terrain = voxels->surface->terrain;
    const talus_world_cells cells =
        talus_world_cells_of(frame->settings.tilemap, terrain->width, terrain->height);
    const talus_vec3 eye = frame->view.eye;
    frame->x = map_axis(eye.x, terrain->cell_x, cells.x, terrain->width,
                        voxels->colour_spacing_log2.x, frame->settings.wrap);
    frame->y = map_axis(eye.y, -terrain->cell_y, cells.y, terrain->height,
                        voxels->colour_spacing_log2.y, frame->settings.wrap);
    frame->x.light_shift = TALUS_SUBCELL_BITS + ilogb(voxels->surface->step_x);
    frame->y.light_shift = TALUS_SUBCELL_BITS + ilogb(voxels->surface->step_y);
    frame->distance_to_world = hypot(talus_clamp(0, frame->x.world_low, frame->x.world_high),
                                     talus_clamp(0, frame->y.world_low, frame->y.world_high));
    frame->eye_height = (float)(eye.z / terrain->exaggeration);
    const float water = talus_water_level(terrain);
    const float ground = talus_maxf(height_under_eye(frame), water);
    frame->over_ground = frame->distance_to_world == 0 && !is_eye_over_hole(frame);
    if (frame->over_ground) {
        const double min_altitude = MIN_ALTITUDE * talus_min(terrain->cell_x, terrain->cell_y);
        const float lowest = ground + (float)(min_altitude / terrain->exaggeration);
        frame->eye_height = talus_maxf(frame->eye_height, nextafterf(lowest, INFINITY));
    }
    frame->altitude = (frame->eye_height - ground) * terrain->exaggeration;
    frame->min_rise = talus_maxf(terrain->min, water) - frame->eye_height;
    frame->max_rise = talus_maxf(terrain->max, water) - frame->eye_height;
    frame->water_rise = water - frame->eye_height;
}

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
        limit = MAX_WRAPPED_RANGE * talus_min(terrain->cell_x, terrain->cell_y);
        if (ends_in_fog(frame))
            wanted = OPAQUE_FOG_OPTICAL_DEPTH / frame->fog_density;
    }
    frame->range = talus_min(wanted, limit);
    frame->short_range = frame->distance_to_world + talus_min(frame->range, diagonal) / 6;
}

/* The highest ground in the 3x3 blocks round the eye, on one level of the terrain's min-max
 * pyramid. They hold all the ground within one block's width of the eye. */
static float highest_nearby(const talus_frame *frame, int level)
{
    const talus_pyramid *const pyramid = &frame->voxels->surface->terrain->pyramid;
    const int column = frame->x.origin >> TALUS_SUBCELL_BITS >> level;
    const int row = frame->y.origin >> TALUS_SUBCELL_BITS >> level;
    const talus_region all = {0, 0, pyramid->levels[level].columns, pyramid->levels[level].rows};
    const talus_region near = talus_region_grow((talus_region){column, row, 1, 1}, 1, all);
    float highest = talus_water_level(frame->voxels->surface->terrain);
    for (int j = near.row; j < near.row + near.height; j++)
        for (int i = near.column; i < near.column + near.width; i++)
            highest = talus_maxf(highest, talus_pyramid_block(pyramid, level, i, j).high);
    return highest;
}

static double distance_to_seam(const talus_map_axis *axis)
{
    const double eye = (double)axis->origin + axis->eye;
    return talus_min(eye, axis->cells * SUBCELLS_PER_CELL - eye) / fabsf(axis->subcells_per_unit);
}

/* No ground is nearer to the eye than the clearance, so rays can start late and step coarsely. */
static double find_clearance(const talus_frame *frame)
{
    const talus_terrain *const terrain = frame->voxels->surface->terrain;
    double clearance = talus_max(-frame->max_rise * terrain->exaggeration, 0);
    if (frame->settings.tilemap) /* the pyramid describes the terrain, and not this world */
        return clearance;
    const double known = frame->settings.wrap
                             ? talus_min(distance_to_seam(&frame->x), distance_to_seam(&frame->y))
                             : INFINITY;
    for (int level = TALUS_PYRAMID_FINEST; level < terrain->pyramid.top; level++) {
        const double drop = frame->eye_height - highest_nearby(frame, level);
        const double block_width = ldexp(talus_min(terrain->cell_x, terrain->cell_y), level);
        clearance = talus_max(
            clearance, talus_min(drop * terrain->exaggeration, talus_min(block_width, known)));
    }
    return clearance;
}

/* Rays that end only where the fog is opaque would take most of their steps in thick fog. There
 * they grow as the contrast falls, so that what a step cuts off shows no more than in thin fog. */
static double fog_step_scale(const talus_frame *frame, double distance)
{
    return ends_in_fog(frame) ? talus_clamp(0.6 * exp(frame->fog_density * distance), 1, 8) : 1;
}

/* step = max(min(cell, (distance + 2 * cell) / 64), the width of 2 pixels at that distance).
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
    const double step =
        talus_max(near_step, 2 * pixel_size * distance) * fog_step_scale(frame, distance);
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

static void plan_segments(talus_frame *frame, talus_ray_segment *segments)
{
    const talus_terrain *const terrain = frame->voxels->surface->terrain;
    const double longer_side = talus_max(terrain->cell_x, terrain->cell_y);
    const double cell_size =
        talus_max(talus_min(terrain->cell_x, terrain->cell_y), longer_side / 4);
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
        segments[count++] =
            (talus_ray_segment){.start = (float)start,
                                .end = (float)(start + length),
                                .follows_grid = can_follow_grid(terrain, length),
                                .height_level = level_for(length / TALUS_SEGMENT_STEPS / cell_size),
                                .colour_level = level_for(distance * frame->pixel_size * 2 *
                                                          frame->colour_texels_per_unit)};
        start += length;
    } while (start < frame->range && count < TALUS_MAX_RAY_SEGMENTS);
    frame->segments = segments;
    frame->segment_count = count;
}

void talus_frame_plan(talus_frame *frame, const talus_voxels *voxels, const talus_camera *camera,
                      const talus_cast_settings *settings, double radius,
                      talus_ray_segment segments[TALUS_MAX_RAY_SEGMENTS])
{
    const talus_surface *const surface = voxels->surface;
    const talus_terrain *const terrain = surface->terrain;
    const talus_shading_constants shading =
        talus_surface_shading(surface, voxels->look, camera->position.z);
    const talus_view view = talus_view_of(camera);
    const double spacing_log2 =
        (voxels->colour_spacing_log2.x + voxels->colour_spacing_log2.y) / 2.0;
    *frame = (talus_frame){
        .voxels = voxels,
        .settings = *settings,
        .view = view,
        .curvature = radius > 0
                         ? (float)talus_min(0.5 / (radius * terrain->exaggeration), MAX_CURVATURE)
                         : 0,
        .holes = talus_terrain_holes(terrain, TALUS_HOLES_DRAWN),
        .pixel_size = (float)(2 * view.tan_y / view.height),
        .colour_texels_per_unit =
            (float)(exp2(-spacing_log2) / sqrt(terrain->cell_x * terrain->cell_y)),
        .fog_density = shading.fog_density,
        .fog_colour = 0xff000000,
        .sky = voxels->look.no_sky ? NULL : &surface->lighting.sky,
    };
    for (int channel = 0; channel < 3; channel++)
        frame->fog_colour |= (uint32_t)lrintf(talus_clampf(shading.fog_colour[channel], 0, 1) * 255)
                             << 8 * channel;
    frame->ground =
        talus_ground_shading_plan(surface, voxels->look, &shading, view.eye, frame->pixel_size);
    locate_eye(frame);
    frame->clearance = find_clearance(frame);
    choose_range(frame);
    plan_segments(frame, segments);
}
