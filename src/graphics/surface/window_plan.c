#include "graphics/surface/window_plan.h"

#include "math/affine.h"
#include "math/vector.h"

enum { RAYS = 5 /* a side */, POSITIONS = 8 /* that a window can take within its own side */ };

/* A level is needed where a cell of the next would span more pixels than this. */
static const double LARGEST_CELL = 1.4, KEPT_FURTHER = 1.3;

/* As fractions of a window's side: how far its centre may be from the nearest ground in view. */
static const double MOST_SHIFT = 0.25;

/* In the world. */
typedef struct seen_ground {
    talus_box box;
    talus_vec2 nearest;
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
    seen_ground seen = {.box = TALUS_EMPTY_BOX};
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
        if (enter * talus_vec3_length(ray) < least) {
            least = enter * talus_vec3_length(ray);
            seen.nearest = (talus_vec2){from.x, from.y};
        }
    }
    return seen;
}

/* One axis of a window, in its level's samples. */
typedef struct axis_plan {
    double low, high, nearest; /* of the ground in view */
    int parent_first, parent_last, last;
} axis_plan;

/* Where the window would start, but for the positions that it can take. */
static double ideal_start(const axis_plan *axis, int side)
{
    const double low = talus_max(axis->low, 0), high = talus_min(axis->high, axis->last);
    const double nearest = talus_clamp(axis->nearest, low, high), shift = MOST_SHIFT * side;
    const double start =
        talus_clamp((low + high) / 2, nearest - shift, nearest + shift) - side / 2.0;
    const int grain = side / POSITIONS;
    const int latest = (axis->parent_last - side + grain - 1) / grain * grain;
    return talus_max(talus_min(start, latest), axis->parent_first);
}

static axis_plan plan_axis(double low, double high, double nearest, int samples, int level,
                           int parent_first, int parent_samples)
{
    const double per_cell = ldexp(1, -level);
    const int last = (int)ceil((samples - 1) * per_cell);
    return (axis_plan){low * per_cell,
                       high * per_cell,
                       nearest * per_cell,
                       2 * parent_first,
                       parent_samples ? talus_mini(2 * (parent_first + parent_samples - 1), last)
                                      : last,
                       last};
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
    seen_ground seen = ground_in_view(planner, reach);
    if (present && seen.box.west > seen.box.east)
        return ground_in_view(planner, KEPT_FURTHER * reach).box.west < INFINITY
                   ? *present
                   : (talus_window_place){0};
    const talus_region parent = planner->parent.samples;
    const axis_plan axes[] = {
        plan_axis(talus_column_at(whole, seen.box.west), talus_column_at(whole, seen.box.east),
                  talus_column_at(whole, seen.nearest.x), whole->width, level, parent.column,
                  parent.width),
        plan_axis(talus_row_at(whole, seen.box.north), talus_row_at(whole, seen.box.south),
                  talus_row_at(whole, seen.nearest.y), whole->height, level, parent.row,
                  parent.height)};
    for (int k = 0; k < 2; k++)
        if (!(axes[k].low <= axes[k].last && axes[k].high >= 0))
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
