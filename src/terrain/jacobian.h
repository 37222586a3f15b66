/* How the world lies on the body at a point, which makes slopes, lengths and north true. */
#ifndef TALUS_TERRAIN_JACOBIAN_H
#define TALUS_TERRAIN_JACOBIAN_H

#include "talus/georeference.h"

/* The metres east and north in a unit of x, and of y. It is the identity without degrees. */
typedef struct talus_jacobian {
    talus_lat_lon degrees;
    talus_vec2 x, y;
} talus_jacobian;

/* From talus_terrain_latitude_longitude, and so in microseconds. */
talus_jacobian talus_jacobian_estimate(const talus_terrain *terrain, double x, double y);

static inline double talus_jacobian_determinant(const talus_jacobian *j)
{
    return j->x.x * j->y.y - j->x.y * j->y.x;
}

/* From a gradient along x and y to one east and north: by the inverse of the transpose. */
static inline talus_vec2 talus_true_gradient(const talus_jacobian *j, talus_vec2 gradient)
{
    const double determinant = talus_jacobian_determinant(j);
    return (talus_vec2){(gradient.x * j->y.y - gradient.y * j->x.y) / determinant,
                        (gradient.y * j->x.x - gradient.x * j->y.x) / determinant};
}

#endif
