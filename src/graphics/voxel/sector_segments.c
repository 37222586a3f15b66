#include "graphics/voxel/sector_segments.h"

#include "graphics/voxel/ray_segments.h"
#include "terrain/terrain.h"

static const float CELLS_PER_SUBCELL = 1.0F / (1 << TALUS_SUBCELL_BITS);

/* Along one axis of the map. */
typedef struct interval {
    float low, high;
} interval;

/* The last segment that starts within `distance`, by binary search. */
static int segment_at(const talus_frame *frame, float distance)
{
    int found = 0;
    for (int jump = TALUS_MAX_RAY_SEGMENTS / 2; jump > 0; jump /= 2)
        if (found + jump < frame->segment_count && frame->segments[found + jump].start <= distance)
            found += jump;
    return found;
}

static interval interval_of(const float directions[TALUS_SECTOR_RAYS])
{
    interval all = {directions[0], directions[0]};
    for (int ray = 1; ray < TALUS_SECTOR_RAYS; ray++)
        all =
            (interval){talus_minf(all.low, directions[ray]), talus_maxf(all.high, directions[ray])};
    return all;
}

/* Where rays with some directions go in a segment, as offsets from the eye. */
static interval swept(interval directions, const talus_ray_segment *steps)
{
    return (interval){talus_minf(steps->start * directions.low, steps->end * directions.low),
                      talus_maxf(steps->start * directions.high, steps->end * directions.high)};
}

/* Offsets from the eye as cells from the world's edge, with room for rounding. */
static interval in_cells(const talus_map_axis *axis, interval offsets)
{
    const float a = offsets.low * axis->subcells_per_unit,
                b = offsets.high * axis->subcells_per_unit;
    const float eye = (float)axis->origin + axis->eye, slack = 1e-6F * fabsf(axis->eye);
    return (interval){(eye + talus_minf(a, b) - slack) * CELLS_PER_SUBCELL - 0.25F,
                      (eye + talus_maxf(a, b) + slack) * CELLS_PER_SUBCELL + 0.25F};
}

/* Those cells of the terrain, as the first and their number. There are none across a seam. */
static int on_terrain(const talus_map_axis *axis, interval cells, bool wrap, int *first)
{
    const float count = (float)axis->cells;
    const float shift = wrap ? floorf(cells.low * axis->inverse_cells) * count : 0;
    *first = (int)talus_clampf(cells.low - shift, 0, count - 1);
    if (wrap && cells.high - shift >= count)
        return 0;
    return (int)talus_clampf(cells.high - shift, 0, count - 1) - *first + 1;
}

/* The highest ground in and near some cells, from at most 5x5 blocks of the min-max pyramid. */
static float highest_ground(const talus_terrain *terrain, talus_region cells, int margin)
{
    const talus_region all = {0, 0, terrain->width - 1, terrain->height - 1};
    cells = talus_region_grow(cells, margin, all);
    int level = TALUS_PYRAMID_FINEST;
    while (talus_maxi(cells.width, cells.height) > 4 << level)
        level++;
    float highest = -INFINITY;
    for (int j = cells.row >> level; j <= (cells.row + cells.height - 1) >> level; j++)
        for (int i = cells.column >> level; i <= (cells.column + cells.width - 1) >> level; i++)
            highest = talus_maxf(highest, talus_pyramid_block(&terrain->pyramid, level, i, j).high);
    return highest;
}

/* The first window that holds all of some offsets, or else the whole terrain. */
static const talus_frame *source_of(const talus_frame *frame, interval x, interval y)
{
    for (int i = 0; i < frame->window_count; i++) {
        const talus_frame *const window = &frame->windows[i];
        if (window->marched && x.low >= window->x.held_low && x.high <= window->x.held_high &&
            y.low >= window->y.held_low && y.high <= window->y.held_high)
            return window;
    }
    return frame;
}

static talus_sector_segment plan_segment(const talus_frame *frame, talus_ray_segment steps,
                                         interval x, interval y)
{
    const talus_frame *const source = source_of(frame, x, y);
    if (source != frame)
        steps = talus_ray_segment_in(source, steps.start, steps.end);
    talus_sector_segment segment = {steps, source, .ceiling = source->max_rise};
    const bool wrap = source->settings.wrap;
    talus_region cells;
    cells.width = on_terrain(&source->x, in_cells(&source->x, x), wrap, &cells.column);
    cells.height = on_terrain(&source->y, in_cells(&source->y, y), wrap, &cells.row);
    if (source->settings.tilemap || cells.width == 0 || cells.height == 0)
        return segment;
    /* A mip level's texels are read up to one texel away, and each blends as far again. */
    const float highest =
        highest_ground(source->voxels->surface->terrain, cells, (2 << steps.height_level) - 2);
    segment.cells = cells;
    const float rise =
        talus_maxf(highest + fabsf(highest) * 1e-6F - source->eye_height, source->water_rise);
    /* A small angle more, for the rounding of the projection. */
    const float run = steps.end / (float)source->voxels->surface->terrain->exaggeration;
    segment.ceiling = rise + 2e-5F * (fabsf(rise) + run);
    return segment;
}

int talus_sector_segments_plan(talus_sector_segment segments[TALUS_MAX_RAY_SEGMENTS],
                               const talus_frame *frame, const talus_sector *sector)
{
    float enter = INFINITY, leave = 0;
    for (int ray = 0; ray < TALUS_SECTOR_RAYS; ray++) {
        enter = sector->leave[ray] > 0 ? talus_minf(enter, sector->enter[ray]) : enter;
        leave = talus_maxf(leave, sector->leave[ray]);
    }
    if (leave == 0)
        return 0;
    const interval x = interval_of(sector->x), y = interval_of(sector->y);
    const int first = segment_at(frame, enter), count = segment_at(frame, leave) + 1 - first;
    for (int i = 0; i < count; i++) {
        const talus_ray_segment *const steps = &frame->segments[first + i];
        segments[i] = plan_segment(frame, *steps, swept(x, steps), swept(y, steps));
    }
    return count;
}
