#include "net/shared_world.h"

#include "math/scalar.h"

#include <stdlib.h>

talus_shared_world talus_shared_world_of(const talus_terrain *terrain)
{
    const talus_terrain_info info = talus_terrain_describe(terrain);
    talus_vec3 extent = talus_terrain_extent(terrain);
    extent.z = info.max - info.min;
    const double side = talus_max(extent.x, extent.y);
    /* Elevations are sent as floats, whose spacing must stay far smaller than the beacon. */
    const double least_vertical_side = 1e-3 * talus_max(fabs(info.min), fabs(info.max));
    return (talus_shared_world){
        .terrain = terrain,
        .columns = info.width,
        .rows = info.height,
        .cell_x = info.cell_x,
        .cell_y = info.cell_y,
        .extent = extent,
        .side = side,
        .vertical_side = talus_max(side, talus_max(extent.z, least_vertical_side)),
    };
}

talus_vec3 talus_position_to_cells(const talus_shared_world *world, talus_vec3 position)
{
    return (talus_vec3){position.x / world->cell_x, position.y / world->cell_y, position.z};
}

talus_vec3 talus_position_from_cells(const talus_shared_world *world, talus_vec3 cells)
{
    return (talus_vec3){cells.x * world->cell_x, cells.y * world->cell_y, cells.z};
}

/* Along an axis of that many samples, the cell nearest to a point `offset` cells from the middle.
 */
static int cell_at(double offset, int samples)
{
    return (int)talus_clamp(offset + (samples - 1) / 2.0, 0, samples - 2);
}

double talus_ground_upper_bound(const talus_shared_world *world, talus_vec3 from, talus_vec3 to)
{
    const talus_vec3 a = talus_position_to_cells(world, from);
    const talus_vec3 b = talus_position_to_cells(world, to);
    const int columns[] = {cell_at(a.x, world->columns), cell_at(b.x, world->columns)};
    const int rows[] = {cell_at(-a.y, world->rows), cell_at(-b.y, world->rows)};
    const talus_region samples = {talus_mini(columns[0], columns[1]), talus_mini(rows[0], rows[1]),
                                  abs(columns[0] - columns[1]) + 2, abs(rows[0] - rows[1]) + 2};
    return talus_terrain_bounds(world->terrain, samples).high;
}
