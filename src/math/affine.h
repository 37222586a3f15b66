/* Boxes, and the affine transforms between grids and maps. */
#ifndef TALUS_MATH_AFFINE_H
#define TALUS_MATH_AFFINE_H

#include "math/points.h"
#include "talus/georeference.h"

#include <math.h>

#define TALUS_EMPTY_BOX ((talus_box){INFINITY, -INFINITY, INFINITY, -INFINITY})

/* A bound that is NaN is passed over. */
static inline talus_box talus_box_join(talus_box a, talus_box b)
{
    return (talus_box){fmin(a.west, b.west), fmax(a.east, b.east), fmin(a.south, b.south),
                       fmax(a.north, b.north)};
}

static inline talus_box talus_box_meet(talus_box a, talus_box b)
{
    return (talus_box){fmax(a.west, b.west), fmin(a.east, b.east), fmax(a.south, b.south),
                       fmin(a.north, b.north)};
}

static inline bool talus_box_is_empty(talus_box box)
{
    return !(box.west <= box.east && box.south <= box.north);
}

static inline talus_box talus_box_add(talus_box box, talus_vec2 point)
{
    return talus_box_join(box, (talus_box){point.x, point.x, point.y, point.y});
}

static inline talus_affine talus_affine_inverse(const talus_affine *t)
{
    const double determinant = t->column.x * t->row.y - t->column.y * t->row.x;
    talus_affine inverse = {.column = {t->row.y / determinant, -t->column.y / determinant},
                            .row = {-t->row.x / determinant, t->column.x / determinant}};
    inverse.origin = talus_affine_at(&inverse, -t->origin.x, -t->origin.y);
    return inverse;
}

/* The bounds of what the box becomes. In a grid, `south` is the lowest row. */
static inline talus_box talus_affine_bounds(const talus_affine *transform, talus_box box)
{
    talus_box bounds = TALUS_EMPTY_BOX;
    for (int k = 0; k < 4; k++)
        bounds = talus_box_add(bounds, talus_affine_at(transform, k % 2 ? box.east : box.west,
                                                       k / 2 ? box.north : box.south));
    return bounds;
}

/* The x, of those that are whole periods apart, that lies nearest to `near`. A period of 0 is none.
 */
static inline double talus_unwrap(double x, double near, double period)
{
    const bool far = period > 0 && fabs(x - near) > period * (0.5 + 1e-9);
    return far ? x - period * round((x - near) / period) : x;
}

#endif
