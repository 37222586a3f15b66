/* The outline of the drawn ground, from the runs of cells in each row. */
#include "terrain/sides.h"

#include "math/scalar.h"
#include "talus/figure.h"
#include "talus/voids.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

enum { NORMAL_RADIUS = 6 }; /* in cells */

typedef struct outline {
    const talus_terrain *terrain;
    talus_hole_view holes;
    talus_sides found;
    size_t side_capacity, floor_capacity;
} outline;

double talus_floor_z(const talus_terrain *terrain)
{
    const talus_vec3 extent = talus_terrain_extent(terrain);
    return terrain->min * terrain->exaggeration - talus_max(extent.x, extent.y) / 40;
}

static bool is_on_terrain(const outline *o, int column, int row)
{
    return column >= 0 && row >= 0 && column < o->terrain->width - 1 &&
           row < o->terrain->height - 1;
}

static bool is_ground(const outline *o, int column, int row)
{
    return is_on_terrain(o, column, row) && !talus_cell_is_hole(&o->holes, column, row);
}

/* The first cell of a row from `column` on that is, or is not, a hole; or the row's end. */
static int find_cell(const outline *o, int column, int row, bool hole)
{
    const int end = o->terrain->width - 1;
    if (!o->holes.words)
        return hole ? end : column;
    for (; column < end; column += 32 - column % 32) {
        const uint32_t word = o->holes.words[(size_t)row * o->holes.stride + (size_t)column / 32];
        const uint32_t matches = (hole ? word : ~word) >> column % 32;
        if (matches)
            return talus_mini(column + __builtin_ctz(matches), end);
    }
    return end;
}

/* Away from the centroid of the ground round a sample, unless that would turn `exact` too far. */
static talus_vec2 smooth_normal(const outline *o, int column, int row, talus_vec2 exact)
{
    talus_vec2 sum = {0};
    for (int j = -NORMAL_RADIUS; j < NORMAL_RADIUS; j++)
        for (int i = -NORMAL_RADIUS; i < NORMAL_RADIUS; i++) {
            const double x = i + 0.5, y = j + 0.5;
            const double weight = NORMAL_RADIUS * NORMAL_RADIUS - x * x - y * y;
            if (weight > 0 && is_ground(o, column + i, row + j))
                sum = (talus_vec2){sum.x - weight * x / o->terrain->cell_x,
                                   sum.y + weight * y / o->terrain->cell_y};
        }
    const double length = hypot(sum.x, sum.y);
    return sum.x * exact.x + sum.y * exact.y > -0.5 * length
               ? (talus_vec2){sum.x / length, sum.y / length}
               : exact;
}

static talus_vec3 sample_in_world(const talus_terrain *terrain, int column, int row)
{
    return talus_grid_to_world(terrain,
                               (talus_vec3){column, row, talus_sample(terrain, column, row)});
}

/* The side that a cell of ground turns to the cell `east` and `south` of it, unless that is ground
 * too. */
static bool add_side(outline *o, int column, int row, int east, int south, talus_error *error)
{
    if (is_ground(o, column + east, row + south))
        return true;
    talus_sides *const found = &o->found;
    if (!talus_reserve(&found->sides, &o->side_capacity, found->side_count + 1,
                       sizeof *found->sides, error))
        return false;
    /* Anticlockwise round the cell, as seen from above. */
    const int from_column = column + (east - south > 0), from_row = row + (east + south > 0);
    const talus_vec2 exact = {east, -south};
    found->sides[found->side_count++] =
        (talus_side){sample_in_world(o->terrain, from_column, from_row),
                     sample_in_world(o->terrain, from_column + south, from_row - east),
                     is_on_terrain(o, column + east, row + south)
                         ? smooth_normal(o, from_column, from_row, exact)
                         : exact};
    return true;
}

/* The northern or southern sides of the cells from `west` up to `east`. */
static bool add_sides_along(outline *o, int west, int east, int row, int south, talus_error *error)
{
    const bool on_edge = !is_on_terrain(o, west, row + south);
    for (int column = west; column < east; column++) {
        if (!on_edge)
            column = find_cell(o, column, row + south, true);
        if (column < east && !add_side(o, column, row, 0, south, error))
            return false;
    }
    return true;
}

static bool add_floor(outline *o, int west, int east, int row, talus_error *error)
{
    const talus_vec3 from = talus_grid_to_world(o->terrain, (talus_vec3){west, row + 1, 0});
    const talus_vec3 to = talus_grid_to_world(o->terrain, (talus_vec3){east, row, 0});
    talus_sides *const found = &o->found;
    talus_floor_piece *const last =
        found->floor_count ? &found->floor[found->floor_count - 1] : NULL;
    if (last && last->west == from.x && last->east == to.x && last->south == to.y) {
        last->south = from.y;
        return true;
    }
    if (!talus_reserve(&found->floor, &o->floor_capacity, found->floor_count + 1,
                       sizeof *found->floor, error))
        return false;
    found->floor[found->floor_count++] = (talus_floor_piece){from.x, from.y, to.x, to.y};
    return true;
}

static bool add_row(outline *o, int row, talus_error *error)
{
    for (int west = find_cell(o, 0, row, false); west < o->terrain->width - 1;) {
        const int east = find_cell(o, west, row, true);
        if (!add_side(o, west, row, -1, 0, error) || !add_side(o, east - 1, row, 1, 0, error) ||
            !add_sides_along(o, west, east, row, -1, error) ||
            !add_sides_along(o, west, east, row, 1, error) || !add_floor(o, west, east, row, error))
            return false;
        west = find_cell(o, east, row, false);
    }
    return true;
}

bool talus_sides_find(talus_sides *sides, const talus_terrain *terrain, talus_error *error)
{
    if (!talus_given(sides, error))
        return false;
    *sides = (talus_sides){0};
    if (!talus_given(terrain, error))
        return false;
    outline o = {terrain, talus_terrain_holes(terrain, TALUS_HOLES_DRAWN),
                 .found.floor_z = talus_floor_z(terrain)};
    for (int row = 0; row < terrain->height - 1; row++)
        if (!add_row(&o, row, error)) {
            talus_sides_release(&o.found);
            return false;
        }
    *sides = o.found;
    return true;
}

void talus_sides_release(talus_sides *sides)
{
    if (!sides)
        return;
    free(sides->sides);
    free(sides->floor);
    *sides = (talus_sides){0};
}
