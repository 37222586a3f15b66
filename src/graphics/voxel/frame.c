#include "graphics/voxel/frame.h"

#include "graphics/voxel/ray_segments.h"
#include "math/scalar.h"
#include "talus/curvature.h"
#include "talus/shading.h"
#include "terrain/terrain.h"

/* The kernel's own height lookup, so that the eye is kept over the very ground that is drawn. */
#include "graphics/voxel/kernel/lanes_plain.inc"
#include "graphics/voxel/kernel/map.inc"

static const double SUBCELLS_PER_CELL = 1 << TALUS_SUBCELL_BITS;
static const double MIN_ALTITUDE = 1.0 / 128; /* cells */
static const double MAX_CURVATURE = 1e6;      /* keeps the drop at any distance within a float */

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
    const double low = (wrap ? -TALUS_MAX_WRAPPED_RANGE - 1 : -origin) * SUBCELLS_PER_CELL;
    const double high =
        (wrap ? TALUS_MAX_WRAPPED_RANGE + 1 : cells - origin) * SUBCELLS_PER_CELL - 1;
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

/* Makes a frame that of some voxels, whose terrain has its origin at `centre`. */
static void set_source(talus_frame *frame, const talus_voxels *voxels, talus_vec2 centre)
{
    const talus_terrain *const terrain = voxels->surface->terrain;
    const talus_world_cells cells =
        talus_world_cells_of(frame->settings.tilemap, terrain->width, terrain->height);
    const talus_spacing_log2 spacing = voxels->colour_spacing_log2;
    const talus_vec3 eye = frame->view.eye;
    frame->voxels = voxels;
    frame->x = map_axis(eye.x - centre.x, terrain->cell_x, cells.x, terrain->width, spacing.x,
                        frame->settings.wrap);
    frame->y = map_axis(eye.y - centre.y, -terrain->cell_y, cells.y, terrain->height, spacing.y,
                        frame->settings.wrap);
    frame->x.light_shift = TALUS_SUBCELL_BITS + ilogb(voxels->surface->step_x);
    frame->y.light_shift = TALUS_SUBCELL_BITS + ilogb(voxels->surface->step_y);
    frame->distance_to_world = hypot(talus_clamp(0, frame->x.world_low, frame->x.world_high),
                                     talus_clamp(0, frame->y.world_low, frame->y.world_high));
    frame->holes = talus_terrain_holes(terrain, TALUS_HOLES_DRAWN);
    frame->colour_texels_per_unit =
        (float)(exp2(-(spacing.x + spacing.y) / 2.0) / sqrt(terrain->cell_x * terrain->cell_y));
}

/* A window that comes within a cell of the world's edge is the source of all that lies beyond. */
static void set_held(talus_map_axis *axis, const talus_map_axis *whole)
{
    const double cell = SUBCELLS_PER_CELL / fabsf(axis->subcells_per_unit);
    axis->held_low = axis->world_low - cell < whole->world_low ? -INFINITY : (float)axis->world_low;
    axis->held_high =
        axis->world_high + cell > whole->world_high ? INFINITY : (float)axis->world_high;
}

static talus_frame window_frame(const talus_frame *whole, const talus_voxel_window *window)
{
    talus_frame frame = *whole;
    frame.settings.wrap = false;
    set_source(&frame, window->voxels, window->centre);
    set_held(&frame.x, &whole->x);
    set_held(&frame.y, &whole->y);
    /* The other windows are there for imagery. Unfiltered, it is the march that reads colours. */
    const talus_surface_paging *const paging = &window->voxels->surface->paging;
    frame.marched = frame.settings.no_filter || (paging->paged && paging->level >= 0);
    return frame;
}

static const talus_frame *source_under_eye(const talus_frame *frame)
{
    for (int i = 0; i < frame->window_count; i++)
        if (frame->windows[i].marched && frame->windows[i].distance_to_world == 0)
            return &frame->windows[i];
    return frame;
}

static void lift_eye(talus_frame *frame)
{
    const talus_frame *const source = source_under_eye(frame);
    const talus_terrain *const terrain = source->voxels->surface->terrain;
    frame->eye_height = (float)(frame->view.eye.z / terrain->exaggeration);
    const float ground = talus_maxf(height_under_eye(source), talus_water_level(terrain));
    frame->over_ground = frame->distance_to_world == 0 && !is_eye_over_hole(source);
    if (frame->over_ground) {
        const double min_altitude = MIN_ALTITUDE * talus_min(terrain->cell_x, terrain->cell_y);
        const float lowest = ground + (float)(min_altitude / terrain->exaggeration);
        frame->eye_height = talus_maxf(frame->eye_height, nextafterf(lowest, INFINITY));
    }
    frame->altitude = (frame->eye_height - ground) * terrain->exaggeration;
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

/* Of one source's own ground, from the eye's height. */
static void bound_ground(talus_frame *source, float eye_height, float water)
{
    const talus_terrain *const terrain = source->voxels->surface->terrain;
    source->eye_height = eye_height;
    source->min_rise = talus_maxf(terrain->min, water) - eye_height;
    source->max_rise = talus_maxf(terrain->max, water) - eye_height;
    source->water_rise = water - eye_height;
    source->clearance = find_clearance(source);
}

/* The whole terrain's frame gets the bounds that hold in every source. */
static void bound_all_ground(talus_frame *frame, talus_frame *windows)
{
    const float water = talus_water_level(frame->voxels->surface->terrain);
    bound_ground(frame, frame->eye_height, water);
    frame->has_holes = frame->holes.words != NULL;
    for (talus_frame *window = windows; window < windows + frame->window_count; window++) {
        bound_ground(window, frame->eye_height, water);
        frame->has_holes |= window->holes.words != NULL;
        frame->min_rise = talus_minf(frame->min_rise, window->min_rise);
        frame->max_rise = talus_maxf(frame->max_rise, window->max_rise);
        frame->clearance = talus_min(frame->clearance, window->clearance);
    }
}

static talus_ground_shading ground_shading_of(const talus_frame *source,
                                              const talus_surface *finest,
                                              const talus_shading_constants *shading)
{
    return talus_ground_shading_plan(source->voxels->surface, finest, source->voxels->look, shading,
                                     source->view.eye, source->pixel_size);
}

void talus_frame_plan(talus_frame *frame, const talus_voxels *voxels, const talus_camera *camera,
                      const talus_cast_settings *settings, double radius,
                      talus_frame_storage *storage)
{
    const talus_surface *const surface = voxels->surface;
    const talus_terrain *const terrain = surface->terrain;
    const talus_shading_constants shading =
        talus_surface_shading(surface, voxels->look, camera->position.z);
    const talus_view view = talus_view_of(camera);
    const double curvature = radius > 0 ? 0.5 / (radius * terrain->exaggeration) : 0;
    *frame = (talus_frame){
        .settings = *settings,
        .view = view,
        .curvature = (float)talus_min(curvature, MAX_CURVATURE),
        .pixel_size = (float)(2 * view.tan_y / view.height),
        .fog_density = shading.fog_density,
        .fog_colour = 0xff000000,
        .horizon_dip = (float)talus_horizon_dip(terrain, view.eye.z, radius),
        .sky = voxels->look.no_sky ? NULL : &surface->lighting.sky,
        .reflected_sky = &surface->lighting.sky,
    };
    for (int channel = 0; channel < 3; channel++)
        frame->fog_colour |= (uint32_t)lrintf(talus_clampf(shading.fog_colour[channel], 0, 1) * 255)
                             << 8 * channel;
    set_source(frame, voxels, (talus_vec2){0, 0});

    const int window_count = settings->tilemap ? 0 : voxels->window_count;
    const talus_surface *const finest = window_count ? voxels->windows[0].voxels->surface : surface;
    for (int i = 0; i < window_count; i++) {
        storage->windows[i] = window_frame(frame, &voxels->windows[i]);
        storage->windows[i].ground = ground_shading_of(&storage->windows[i], finest, &shading);
    }
    frame->ground = ground_shading_of(frame, finest, &shading);
    frame->windows = storage->windows;
    frame->window_count = window_count;

    lift_eye(frame);
    bound_all_ground(frame, storage->windows);
    talus_ray_segments_plan(frame, storage->segments);
}
