/* Planning a picture: where the eye is on the map, how far rays go, and in what steps. */
#include "graphics/voxel/frame.h"

#include "graphics/surface/shading.h"
#include "math/scalar.h"
#include "terrain/terrain.h"

static const double PLACES_A_CELL = 1 << TALUS_CELL_BITS;
static const double MOST_WRAPPED_CELLS = 32000;  /* so that a place stays within 31 bits */
static const double LEAST_CLEARANCE = 1.0 / 128; /* of the eye over the ground, in cells */
static const double FOG_HIDES_ALL = 5.6;         /* exp(-5.6) is under 1/256 */

/* The float next to `value` on the side of `inside`. */
static float round_towards(double value, double inside)
{
    const float rounded = (float)value;
    return (rounded - value) * (inside - value) >= 0 ? rounded : nextafterf(rounded, (float)inside);
}

/* `cell` is negative for the axis that runs against the world's. */
static talus_map_axis map_axis(double eye, double cell, int cells, int samples, int scale,
                               bool wrap)
{
    double at = eye / cell + cells / 2.0;
    if (wrap)
        at -= cells * floor(at / cells);
    const double origin = floor(talus_clamp(at, 0, cells - 1));
    const double low = (wrap ? -MOST_WRAPPED_CELLS - 1 : -origin) * PLACES_A_CELL;
    const double high = (wrap ? MOST_WRAPPED_CELLS + 1 : cells - origin) * PLACES_A_CELL - 1;
    const double half = wrap ? INFINITY : cells * fabs(cell) / 2;
    return (talus_map_axis){
        .origin = (int32_t)(origin * PLACES_A_CELL),
        .eye = (float)((at - origin) * PLACES_A_CELL),
        .low = round_towards(low, high),
        .high = round_towards(high, low),
        .places_a_unit = (float)(PLACES_A_CELL / cell),
        .cells = cells,
        .per_cells = 1 / (float)cells,
        .terrain_last = ((samples - 1) << TALUS_CELL_BITS) - 1,
        .colour_bits = TALUS_CELL_BITS + scale,
        .before = -half - eye,
        .beyond = half - eye,
    };
}

static void place_eye(talus_frame *frame)
{
    const talus_voxels *const voxels = frame->voxels;
    const talus_terrain *const terrain = voxels->surface->terrain;
    const talus_tilemap *const tilemap = frame->settings.tilemap;
    const int across = tilemap ? tilemap->columns * tilemap->tile_size : terrain->width - 1;
    const int down = tilemap ? tilemap->rows * tilemap->tile_size : terrain->height - 1;
    const talus_vec3 eye = frame->view.eye;
    frame->x = map_axis(eye.x, terrain->cell_x, across, terrain->width, voxels->scale_x,
                        frame->settings.wrap);
    frame->y = map_axis(eye.y, -terrain->cell_y, down, terrain->height, voxels->scale_y,
                        frame->settings.wrap);
    frame->to_world = hypot(talus_clamp(0, frame->x.before, frame->x.beyond),
                            talus_clamp(0, frame->y.before, frame->y.beyond));
    frame->eye_height = (float)(eye.z / terrain->exaggeration);
    const float ground = talus_frame_ground(frame);
    if (frame->to_world == 0) {
        const double clearance = LEAST_CLEARANCE * talus_min(terrain->cell_x, terrain->cell_y);
        const float least = ground + (float)(clearance / terrain->exaggeration);
        frame->eye_height = talus_maxf(frame->eye_height, nextafterf(least, INFINITY));
    }
    frame->altitude = (frame->eye_height - ground) * terrain->exaggeration;
    frame->ceiling = terrain->max - frame->eye_height;
}

static void choose_range(talus_frame *frame)
{
    const talus_terrain *const terrain = frame->voxels->surface->terrain;
    const double diagonal =
        hypot(frame->x.cells * terrain->cell_x, frame->y.cells * terrain->cell_y);
    double most = hypot(talus_max(-frame->x.before, frame->x.beyond),
                        talus_max(-frame->y.before, frame->y.beyond));
    double wanted = frame->settings.range > 0 ? frame->settings.range : INFINITY;
    if (frame->settings.wrap) {
        most = MOST_WRAPPED_CELLS * talus_min(terrain->cell_x, terrain->cell_y);
        if (frame->settings.range == 0 && frame->fog_density > 0)
            wanted = FOG_HIDES_ALL / frame->fog_density;
    }
    frame->range = talus_min(wanted, most);
    frame->short_range = frame->to_world + talus_min(frame->range, diagonal) / 6;
}

static int level_for(double texels_a_step)
{
    return ilogb(talus_clamp(texels_a_step, 1, 1 << (TALUS_VOXEL_LEVELS - 1)));
}

/* The highest ground in the 3x3 blocks round the eye, which is at least a block from the rest. */
static float highest_nearby(const talus_frame *frame, int level)
{
    const talus_pyramid *const pyramid = &frame->voxels->surface->terrain->pyramid;
    const int column = frame->x.origin >> TALUS_CELL_BITS >> level;
    const int row = frame->y.origin >> TALUS_CELL_BITS >> level;
    const talus_region all = {0, 0, pyramid->levels[level].columns, pyramid->levels[level].rows};
    const talus_region near = talus_region_grow((talus_region){column, row, 1, 1}, 1, all);
    float highest = -INFINITY;
    for (int j = near.row; j < near.row + near.height; j++)
        for (int i = near.column; i < near.column + near.width; i++)
            highest = talus_maxf(highest, talus_pyramid_block(pyramid, level, i, j).high);
    return highest;
}

static double clear_distance(const talus_frame *frame)
{
    const talus_terrain *const terrain = frame->voxels->surface->terrain;
    double clear = talus_max(-frame->ceiling * terrain->exaggeration, 0);
    if (frame->settings.wrap || frame->settings.tilemap)
        return clear;
    for (int level = TALUS_PYRAMID_FINEST; level < terrain->pyramid.top; level++) {
        const double below = frame->eye_height - highest_nearby(frame, level);
        const double block = ldexp(talus_min(terrain->cell_x, terrain->cell_y), level);
        clear = talus_max(clear, talus_min(below * terrain->exaggeration, block));
    }
    return clear;
}

/* Near the eye, a step is a small share of the distance, so that ridges hold still. It grows to one
 * cell, and stays so until two pixels cover more. */
static double step_at(const talus_frame *frame, double distance, double cell)
{
    const double pixel = talus_clamp(frame->pixel, 1.0 / 4000, 1.0 / 600);
    double near = talus_min(cell, (distance + 2 * cell) / 64);
    /* Blocks have sharp edges, which look sawn if a step over their tops covers many pixels. */
    if (frame->settings.no_filter && frame->altitude > 0) {
        const double slant = talus_max(distance, frame->altitude);
        near = talus_clamp(3 * pixel * slant * slant / frame->altitude, near / 4, near);
    }
    const double step = talus_max(near, 2 * pixel * distance);
    return frame->settings.step > 0 ? step * frame->settings.step : step;
}

static void plan_legs(talus_frame *frame, talus_leg *legs)
{
    const talus_terrain *const terrain = frame->voxels->surface->terrain;
    const double longer = talus_max(terrain->cell_x, terrain->cell_y);
    const double cell = talus_max(talus_min(terrain->cell_x, terrain->cell_y), longer / 4);
    double start = frame->to_world;
    int count = 0;
    do {
        const double distance = talus_max(start, frame->clear);
        /* However fine the steps that were asked for, the legs must last to the end. */
        const double remaining = log((frame->range + cell) / (start + cell));
        const double length =
            talus_max(step_at(frame, distance, cell) * TALUS_LEG_STEPS,
                      (start + cell) * expm1(remaining / (TALUS_MAX_LEGS - count)));
        legs[count++] = (talus_leg){(float)start, (float)(start + length),
                                    level_for(length / TALUS_LEG_STEPS / cell),
                                    level_for(distance * frame->pixel * 2 * frame->colours_a_unit)};
        start += length;
    } while (start < frame->range && count < TALUS_MAX_LEGS);
    frame->legs = legs;
    frame->leg_count = count;
}

void talus_frame_plan(talus_frame *frame, const talus_voxels *voxels, const talus_camera *camera,
                      const talus_cast_settings *settings, talus_leg legs[TALUS_MAX_LEGS])
{
    const talus_surface *const surface = voxels->surface;
    const talus_terrain *const terrain = surface->terrain;
    const talus_shading shading = talus_shading_for(terrain, surface->daylight.sun, voxels->look);
    const talus_view view = talus_view_of(camera);
    const double colour_scale = (voxels->scale_x + voxels->scale_y) / 2.0;
    *frame = (talus_frame){
        .voxels = voxels,
        .settings = *settings,
        .view = view,
        .pixel = (float)(2 * view.tan_y / view.height),
        .colours_a_unit = (float)(exp2(-colour_scale) / sqrt(terrain->cell_x * terrain->cell_y)),
        .grain_level_gap =
            (float)(colour_scale + log2(1.0 * TALUS_DETAIL_SIDE / TALUS_DETAIL_CELLS)),
        .fog_density = talus_fog_seen_from(&shading, terrain, view.eye.z),
        .haze = 0xff000000,
        .sky = voxels->look.no_sky ? NULL : &surface->daylight.sky,
    };
    for (int channel = 0; channel < 3; channel++)
        frame->haze |= (uint32_t)lrintf(talus_clampf(shading.haze[channel], 0, 1) * 255)
                       << 8 * channel;
    place_eye(frame);
    frame->clear = clear_distance(frame);
    choose_range(frame);
    plan_legs(frame, legs);
}
