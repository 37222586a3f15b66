/* Vectors in doubles, for world positions: cglm's floats would jitter far from the origin. */
#ifndef TALUS_MATH_VECTOR_H
#define TALUS_MATH_VECTOR_H

#include "math/scalar.h"
#include "talus/base.h"

#include <math.h>

static inline talus_vec3 talus_vec3_add(talus_vec3 a, talus_vec3 b)
{
    return (talus_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline talus_vec3 talus_vec3_sub(talus_vec3 a, talus_vec3 b)
{
    return (talus_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline talus_vec3 talus_vec3_scale(talus_vec3 v, double factor)
{
    return (talus_vec3){v.x * factor, v.y * factor, v.z * factor};
}

/* from + direction * distance */
static inline talus_vec3 talus_vec3_along(talus_vec3 from, talus_vec3 direction, double distance)
{
    return talus_vec3_add(from, talus_vec3_scale(direction, distance));
}

/* from + (to - from) * fraction */
static inline talus_vec3 talus_vec3_mix(talus_vec3 from, talus_vec3 to, double fraction)
{
    return talus_vec3_along(from, talus_vec3_sub(to, from), fraction);
}

static inline double talus_vec3_dot(talus_vec3 a, talus_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline talus_vec3 talus_vec3_cross(talus_vec3 a, talus_vec3 b)
{
    return (talus_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double talus_vec3_length(talus_vec3 v)
{
    return sqrt(talus_vec3_dot(v, v));
}

static inline talus_vec3 talus_vec3_unit(talus_vec3 v)
{
    return talus_vec3_scale(v, 1 / talus_vec3_length(v));
}

/* Narrows `enter` and `leave` to where one coordinate of a ray lies between `low` and `high`. */
static inline void talus_ray_clip(double origin, double direction, double low, double high,
                                  double *enter, double *leave)
{
    if (direction == 0) {
        *leave = origin >= low && origin <= high ? *leave : -1;
        return;
    }
    const double a = (low - origin) / direction, b = (high - origin) / direction;
    *enter = talus_max(*enter, talus_min(a, b));
    *leave = talus_min(*leave, talus_max(a, b));
}

#endif
