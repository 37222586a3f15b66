/* The points are sorted into square bins, which keep only their extremes. A point's neighbours are
 * the others in the 3x3 bins round it. */
#include "terrain/lone_heights.h"

#include "math/scalar.h"
#include "terrain/voids.h"
#include "util/memory.h"

#include <stdlib.h>

enum { POINTS_PER_BIN = 3, FEWEST_NEIGHBOURS = 8 };

/* A lone height clears its neighbours by so much of the whole relief, and so many times theirs. */
static const float OF_WHOLE_RELIEF = 0.25F, OF_LOCAL_RELIEF = 3;

typedef struct bin {
    talus_range all;
    talus_range inner; /* the second lowest and the second highest */
    uint32_t count;
} bin;

typedef struct bins {
    talus_box bounds;
    int columns, rows;
    bin *at;
} bins;

static int column_of(const bins *grid, double x)
{
    const talus_box box = grid->bounds;
    return (int)talus_clamp((x - box.west) / (box.east - box.west) * grid->columns, 0,
                            grid->columns - 1);
}

static int row_of(const bins *grid, double y)
{
    const talus_box box = grid->bounds;
    return (int)talus_clamp((y - box.south) / (box.north - box.south) * grid->rows, 0,
                            grid->rows - 1);
}

static bin *bin_at(const bins *grid, int column, int row)
{
    return &grid->at[(size_t)row * (size_t)grid->columns + (size_t)column];
}

static void add(bin *to, float z)
{
    if (to->count++ == 0)
        to->all = to->inner = (talus_range){INFINITY, -INFINITY};
    to->inner = (talus_range){talus_minf(to->inner.low, talus_maxf(to->all.low, z)),
                              talus_maxf(to->inner.high, talus_minf(to->all.high, z))};
    to->all = (talus_range){talus_minf(to->all.low, z), talus_maxf(to->all.high, z)};
}

static bool is_lone(const bins *grid, int column, int row, float z, float least_clearance)
{
    const bin *const own = bin_at(grid, column, row);
    talus_range others = {z == own->all.low ? own->inner.low : own->all.low,
                          z == own->all.high ? own->inner.high : own->all.high};
    if (z - others.high <= least_clearance && others.low - z <= least_clearance)
        return false;
    uint32_t count = own->count - 1;
    for (int y = talus_maxi(row - 1, 0); y <= row + 1 && y < grid->rows; y++)
        for (int x = talus_maxi(column - 1, 0); x <= column + 1 && x < grid->columns; x++) {
            const bin *const near = bin_at(grid, x, y);
            if (near == own || near->count == 0)
                continue;
            count += near->count;
            others = (talus_range){talus_minf(others.low, near->all.low),
                                   talus_maxf(others.high, near->all.high)};
        }
    const float clearance = talus_maxf(z - others.high, others.low - z);
    /* One or two levels are only the rounding of ground that is nearly flat. */
    return count >= FEWEST_NEIGHBOURS && clearance != 1 && clearance != 2 &&
           clearance > talus_maxf(least_clearance, OF_LOCAL_RELIEF * (others.high - others.low));
}

bool talus_lone_heights_find(const talus_points *points, talus_box bounds,
                             void (*visit)(void *user, size_t point), void *user,
                             talus_error *error)
{
    const double wanted = ceil((double)points->count / POINTS_PER_BIN);
    const double aspect = (bounds.east - bounds.west) / (bounds.north - bounds.south);
    bins grid = {bounds, .columns = (int)talus_clamp(sqrt(wanted * aspect), 1, wanted)};
    grid.rows = (int)(wanted / grid.columns);
    grid.at = talus_allocate((size_t)grid.columns * (size_t)grid.rows, sizeof *grid.at, error);
    if (!grid.at)
        return false;
    const double *const x = points->x, *const y = points->y;
    const float *const z = points->z;
    for (size_t i = 0; i < points->count; i++)
        if (!isnan(z[i]))
            add(bin_at(&grid, column_of(&grid, x[i]), row_of(&grid, y[i])), z[i]);
    const talus_range whole = talus_range_of(z, points->count);
    const float least_clearance = OF_WHOLE_RELIEF * (whole.high - whole.low);
    for (size_t i = 0; i < points->count; i++)
        if (!isnan(z[i]) &&
            is_lone(&grid, column_of(&grid, x[i]), row_of(&grid, y[i]), z[i], least_clearance))
            visit(user, i);
    free(grid.at);
    return true;
}
