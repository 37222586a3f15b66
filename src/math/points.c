#include "math/points.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "util/memory.h"

#include <stdlib.h>

bool talus_points_allocate(talus_points *points, size_t capacity, talus_error *error)
{
    *points = (talus_points){.x = talus_allocate(capacity, sizeof *points->x, error),
                             .y = talus_allocate(capacity, sizeof *points->y, error),
                             .z = talus_allocate(capacity, sizeof *points->z, error)};
    return points->x && points->y && points->z;
}

void talus_points_release(talus_points *points)
{
    free(points->x);
    free(points->y);
    free(points->z);
    *points = (talus_points){0};
}

talus_box talus_points_bounds(const talus_points *points)
{
    talus_box box = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (size_t i = 0; i < points->count; i++)
        box = (talus_box){talus_min(box.west, points->x[i]), talus_max(box.east, points->x[i]),
                          talus_min(box.south, points->y[i]), talus_max(box.north, points->y[i])};
    return box;
}

static talus_vec3 point_at(const talus_points *points, size_t i)
{
    return (talus_vec3){points->x[i], points->y[i], points->z[i]};
}

double talus_plane_breadth(const talus_plane *plane)
{
    const double determinant = plane->xx * plane->yy - plane->xy * plane->xy;
    return determinant > 0 ? sqrt(determinant) / (plane->xx + plane->yy) : 0;
}

talus_plane talus_plane_fit(const talus_points *points)
{
    if (points->count == 0)
        return (talus_plane){0};
    /* Sums are taken from the first point, as map coordinates may be huge beside their spread. */
    const double weight = 1 / (double)points->count;
    const talus_vec3 first = point_at(points, 0);
    talus_vec3 mean = {0}, by_x = {0}, by_y = {0};
    double zz = 0;
    for (size_t i = 0; i < points->count; i++) {
        const talus_vec3 at = talus_vec3_sub(point_at(points, i), first);
        mean = talus_vec3_along(mean, at, weight);
        by_x = talus_vec3_along(by_x, at, at.x * weight);
        by_y = talus_vec3_along(by_y, at, at.y * weight);
        zz += at.z * at.z * weight;
    }
    by_x = talus_vec3_along(by_x, mean, -mean.x);
    by_y = talus_vec3_along(by_y, mean, -mean.y);
    talus_plane plane = {
        .centre = talus_vec3_add(first, mean), .xx = by_x.x, .xy = by_x.y, .yy = by_y.y};
    if (talus_plane_breadth(&plane) > 1e-5) {
        const double determinant = plane.xx * plane.yy - plane.xy * plane.xy;
        plane.slope_x = (by_x.z * plane.yy - by_y.z * plane.xy) / determinant;
        plane.slope_y = (by_y.z * plane.xx - by_x.z * plane.xy) / determinant;
    }
    const double explained = plane.slope_x * by_x.z + plane.slope_y * by_y.z;
    plane.residual = sqrt(talus_max(zz - mean.z * mean.z - explained, 0));
    return plane;
}
