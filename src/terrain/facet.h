/* The two triangles that the finest mesh lays in a cell. */
#ifndef TALUS_TERRAIN_FACET_H
#define TALUS_TERRAIN_FACET_H

#include "terrain/fine_ground.h"

/* A triangle's plane: height = base + east * u + south * v, at (u, v) from the cell's north-west
 * corner. */
typedef struct talus_facet {
    double base, east, south;
} talus_facet;

/* Which side of the cell's diagonal (u, v) lies on: positive for the triangle on the north edge.
 * Diagonals alternate like a chequerboard, as the bintree leaves them. */
static inline double talus_facet_side(int column, int row, double u, double v)
{
    return (column + row) % 2 == 0 ? u - v : 1 - u - v;
}

/* The triangle that holds (u, v), in the cell whose north-west height is at `corner`. */
static inline talus_facet talus_facet_in(const float *corner, size_t stride, int column, int row,
                                         double u, double v)
{
    const bool northern = talus_facet_side(column, row, u, v) >= 0;
    const double nw = corner[0], ne = corner[1];
    const double sw = corner[stride], se = corner[stride + 1];
    if ((column + row) % 2 == 0)
        return northern ? (talus_facet){nw, ne - nw, se - ne} : (talus_facet){nw, se - sw, sw - nw};
    return northern ? (talus_facet){nw, ne - nw, sw - nw}
                    : (talus_facet){sw - (se - ne), se - sw, se - ne};
}

static inline talus_facet talus_facet_at(const talus_terrain *terrain, int column, int row,
                                         double u, double v)
{
    return talus_facet_in(terrain->heights + talus_sample_number(terrain, column, row),
                          (size_t)terrain->width, column, row, u, v);
}

static inline double talus_facet_height(const talus_height_view *view, talus_cell_point at)
{
    const talus_facet facet = talus_facet_in(talus_heights_from(view, at.column, at.row),
                                             view->stride, at.column, at.row, at.u, at.v);
    return facet.base + facet.east * at.u + facet.south * at.v;
}

#endif
