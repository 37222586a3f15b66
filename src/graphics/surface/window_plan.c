#include "graphics/surface/window_plan.h"

#include "math/affine.h"
#include "math/vector.h"

enum { RAYS = 5 /* a side */, POSITIONS = 8 /* that a window can take within its own side */ };

/* A level is needed where a cell of the next would span more pixels than this. */
static const double LARGEST_CELL = 1.4, KEPT_FURTHER = 1.3;

/* As fractions of a window's side: how far its centre may be from that of the nearest ground in
 * view, and from any of that ground, which must stay clear of the border. */
static const double MOST_SHIFT = 0.25, CLEAR_OF_BORDER = 0.375;

/* In the world. `nearest` is where the rays that are the first to do so come among the heights. */
typedef struct seen_ground {
    talus_box box, nearest;
} seen_ground;

static double highest_near_eye(const talus_window_planner *planner, double reach)
{
    const talus_terrain *const ground = planner->ground;
    const double x = planner->view.eye.x - planner->ground_centre.x;
    const double y = planner->view.eye.y - planner->ground_centre.y;
    const int west = (int)talus_clamp(talus_column_at(ground, x - reach), 0, ground->width);
    const int east = (int)talus_clamp(talus_column_at(ground, x + reach), 0, ground->width);
    const int north = (int)talus_clamp(talus_row_at(ground, y + reach), 0, ground->height);
    const int south = (int)talus_clamp(talus_row_at(ground, y - reach), 0, ground->height);
    const talus_range range = talus_terrain_bounds(
        ground, (talus_region){west, north, east - west + 2, south - north + 2});
    return talus_max(range.high, talus_water_level(ground)) * ground->exaggeration;
}

/* The part of the frustum, no deeper than `reach`, that lies between the lowest and the highest
 * ground. */
static seen_ground ground_in_view(const talus_window_planner *planner, double reach)
{
    const talus_view *const view = &planner->view;
    const double above_top = view->eye.z - highest_near_eye(planner, reach);
    const double above_floor = view->eye.z - planner->floor_z;
    seen_ground seen = {TALUS_EMPTY_BOX, TALUS_EMPTY_BOX};
    double least = INFINITY;
    for (int k = 0; k < RAYS * RAYS; k++) {
        const int column = k % RAYS, row = k / RAYS;
        const talus_vec3 ray = talus_view_ray(view, view->width * column / (RAYS - 1.0),
                                              view->height * row / (RAYS - 1.0));
        const double enter = above_top <= 0 ? 0 : ray.z < 0 ? above_top / -ray.z : INFINITY;
        const double leave = ray.z < 0 && above_floor > 0 ? above_floor / -ray.z : INFINITY;
        if (enter > reach)
            continue;
        const talus_vec3 from = talus_vec3_along(view->eye, ray, enter);
        const talus_vec3 to = talus_vec3_along(view->eye, ray, talus_min(leave, reach));
        seen.box = talus_box_join(seen.box, (talus_box){from.x, from.x, from.y, from.y});
        seen.box = talus_box_join(seen.box, (talus_box){to.x, to.x, to.y, to.y});
        if (enter < 0.99 * least)
            seen.nearest = TALUS_EMPTY_BOX;
        least = talus_min(least, enter);
        if (enter <= 1.01 * least)
            seen.nearest =
                talus_box_join(seen.nearest, (talus_box){from.x, from.x, from.y, from.y});
    }
    return seen;
}

typedef struct interval {
    double low, high;
} interval;

/* One axis of a window, in its level's samples. */
typedef struct axis_plan {
    interval seen, nearest;
    int parent_first, parent_last, last;
} axis_plan;

/* Where the window would start, but for the positions that it can take. */
static double ideal_start(const axis_plan *axis, int side)
{
    const double low = talus_max(axis->seen.low, 0), high = talus_min(axis->seen.high, axis->last);
    const interval nearest = {talus_clamp(axis->nearest.low, low, high),
                              talus_clamp(axis->nearest.high, low, high)};
    const double middle = (nearest.low + nearest.high) / 2;
    const double shift =
        talus_clamp(CLEAR_OF_BORDER * side - (nearest.high - middle), 0, MOST_SHIFT * side);
    const double start = talus_clamp((low + high) / 2, middle - shift, middle + shift) - side / 2.0;
    const int grain = side / POSITIONS;
    const int latest = (axis->parent_last - side + grain - 1) / grain * grain;
    return talus_max(talus_min(start, latest), axis->parent_first);
}

static axis_plan plan_axis(interval seen, interval nearest, int samples, int level,
                           int parent_first, int parent_samples)
{
    const double per_cell = ldexp(1, -level);
    const int last = (int)ceil((samples - 1) * per_cell);
    return (axis_plan){{seen.low * per_cell, seen.high * per_cell},
                       {nearest.low * per_cell, nearest.high * per_cell},
                       2 * parent_first,
                       parent_samples ? talus_mini(2 * (parent_first + parent_samples - 1), last)
                                      : last,
                       last};
}

static interval columns_of(const talus_terrain *whole, talus_box box)
{
    return (interval){talus_column_at(whole, box.west), talus_column_at(whole, box.east)};
}

static interval rows_of(const talus_terrain *whole, talus_box box)
{
    return (interval){talus_row_at(whole, box.north), talus_row_at(whole, box.south)};
}

static talus_window_place place_at(int level, int column, int row, const axis_plan axes[2],
                                   int side)
{
    const double step = ldexp(1, level);
    return (talus_window_place){level,
                                {column, row, talus_mini(side, axes[0].last - column) + 1,
                                 talus_mini(side, axes[1].last - row) + 1},
                                {column * step, row * step},
                                {step, step}};
}

talus_window_place talus_window_plan(const talus_window_planner *planner, int level,
                                     const talus_window_place *present)
{
    const talus_terrain *const whole = planner->whole;
    const double pixel = 2 * planner->view.tan_y / planner->view.height; /* at a depth of 1 */
    const double reach =
        ldexp(sqrt(whole->cell_x * whole->cell_y), level + 1) / (LARGEST_CELL * pixel);
    const seen_ground seen = ground_in_view(planner, reach);
    if (present && seen.box.west > seen.box.east)
        return ground_in_view(planner, KEPT_FURTHER * reach).box.west < INFINITY
                   ? *present
                   : (talus_window_place){0};
    const talus_region parent = planner->parent.samples;
    const axis_plan axes[] = {plan_axis(columns_of(whole, seen.box),
                                        columns_of(whole, seen.nearest), whole->width, level,
                                        parent.column, parent.width),
                              plan_axis(rows_of(whole, seen.box), rows_of(whole, seen.nearest),
                                        whole->height, level, parent.row, parent.height)};
    for (int k = 0; k < 2; k++)
        if (!(axes[k].seen.low <= axes[k].last && axes[k].seen.high >= 0))
            return (talus_window_place){0};
    const int side = planner->side, grain = side / POSITIONS;
    const talus_vec2 ideal = {ideal_start(&axes[0], side), ideal_start(&axes[1], side)};
    if (present && fabs(ideal.x - present->samples.column) <= grain &&
        fabs(ideal.y - present->samples.row) <= grain)
        return place_at(level, present->samples.column, present->samples.row, axes, side);
    return place_at(level, (int)lround(ideal.x / grain) * grain,
                    (int)lround(ideal.y / grain) * grain, axes, side);
}

static talus_vec2 far_corner(const talus_window_place *place, const talus_terrain *whole)
{
    return (talus_vec2){
        talus_min(place->first.x + place->step.x * (place->samples.width - 1), whole->width - 1),
        talus_min(place->first.y + place->step.y * (place->samples.height - 1), whole->height - 1)};
}

bool talus_window_within(const talus_window_place *inner, const talus_window_place *outer,
                         const talus_terrain *whole)
{
    const talus_vec2 in = far_corner(inner, whole), out = far_corner(outer, whole);
    return inner->first.x >= outer->first.x && inner->first.y >= outer->first.y && in.x <= out.x &&
           in.y <= out.y;
}
