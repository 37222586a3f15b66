/* Points with heights, in no order. */
#ifndef TALUS_MATH_POINTS_H
#define TALUS_MATH_POINTS_H

#include "talus/base.h"

typedef struct talus_points {
    size_t count;
    double *x, *y;
    float *z;
} talus_points;

typedef struct talus_box {
    double west, east, south, north;
} talus_box;

/* The plane that fits points best by least squares, and how they are spread about its centre. */
typedef struct talus_plane {
    talus_vec3 centre;
    double slope_x, slope_y; /* 0 if the points lie on a line */
    double xx, xy, yy;       /* the covariance of x and y */
    double residual;         /* the root mean square of the heights' distances from it */
} talus_plane;

/* Makes room for `capacity` points, and leaves none. Release them also after a failure. */
bool talus_points_allocate(talus_points *points, size_t capacity, talus_error *error);
void talus_points_release(talus_points *points);

talus_box talus_points_bounds(const talus_points *points);

talus_plane talus_plane_fit(const talus_points *points);

/* The points' spread across their longest direction over that along it, roughly: 0 for a line. */
double talus_plane_breadth(const talus_plane *plane);

/* The plane's height above that of its centre. */
static inline double talus_plane_rise(const talus_plane *plane, double x, double y)
{
    return plane->slope_x * (x - plane->centre.x) + plane->slope_y * (y - plane->centre.y);
}

#endif
