#include "terrain/io/warp_grid.h"

#include "math/scalar.h"
#include "terrain/georeference.h"
#include "util/memory.h"

enum { CELLS = TALUS_WARP_CELLS, NODES = TALUS_WARP_NODES };

/* Fractions of the period that x may span in a cell before it is polar, and holds the pole. */
static const double POLAR_SPAN = 1.0 / 360, POLE_SPAN = 1.0 / 8;

static void make_polar(talus_warp_cell *cell, double period)
{
    const double degrees = 360 / period;
    cell->polar = true;
    for (int k = 0; k < 4; k++)
        cell->normals[k] =
            talus_ellipsoid_normal(cell->corners[k].y * degrees, cell->corners[k].x * degrees);
    const talus_vec2 first = cell->corners[0];
    const double pole = copysign(period / 4, first.y);
    if (cell->bounds.east - cell->bounds.west > POLE_SPAN * period)
        cell->bounds = talus_box_join(
            cell->bounds, (talus_box){first.x - period / 2, first.x + period / 2, pole, pole});
}

static talus_warp_cell cell_at(const talus_warp_grid *grid, int i, int j)
{
    talus_warp_cell cell = {.bounds = TALUS_EMPTY_BOX};
    const double first = grid->nodes[j * NODES + i].x;
    for (int k = 0; k < 4; k++) {
        talus_vec2 at = grid->nodes[(j + k / 2) * NODES + i + k % 2];
        if (!isfinite(at.x + at.y))
            return (talus_warp_cell){.bounds = TALUS_EMPTY_BOX};
        at.x = talus_unwrap(at.x, first, grid->period);
        cell.corners[k] = at;
        cell.bounds = talus_box_add(cell.bounds, at);
    }
    if (grid->may_be_polar && cell.bounds.east - cell.bounds.west > POLAR_SPAN * grid->period)
        make_polar(&cell, grid->period);
    return cell;
}

void talus_warp_grid_finish(talus_warp_grid *grid)
{
    const double middle = grid->nodes[NODES * NODES / 2].x;
    for (size_t k = 0; k < TALUS_COUNT(grid->nodes); k++)
        grid->nodes[k].x = talus_unwrap(grid->nodes[k].x, middle, grid->period);
    grid->bounds = TALUS_EMPTY_BOX;
    for (int k = 0; k < CELLS * CELLS; k++) {
        grid->cells[k] = cell_at(grid, k % CELLS, k / CELLS);
        grid->bounds = talus_box_join(grid->bounds, grid->cells[k].bounds);
    }
}

talus_vec2 talus_warp_cell_at(const talus_warp_grid *grid, const talus_warp_cell *cell, double u,
                              double v)
{
    const double weights[4] = {(1 - u) * (1 - v), u * (1 - v), (1 - u) * v, u * v};
    talus_vec3 sum = {0};
    for (int k = 0; k < 4; k++) {
        const talus_vec3 corner = cell->polar
                                      ? cell->normals[k]
                                      : (talus_vec3){cell->corners[k].x, cell->corners[k].y, 0};
        sum = (talus_vec3){sum.x + weights[k] * corner.x, sum.y + weights[k] * corner.y,
                           sum.z + weights[k] * corner.z};
    }
    if (!cell->polar)
        return (talus_vec2){sum.x, sum.y};
    const double per_radian = grid->period / talus_radians(360);
    return (talus_vec2){
        talus_unwrap(atan2(sum.y, sum.x) * per_radian, cell->corners[0].x, grid->period),
        atan2(sum.z, hypot(sum.x, sum.y)) * per_radian};
}
