#include "terrain/stepping_ray.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/terrain.h"

/* Möller and Trumbore's test. */
static double intersect_triangle(talus_vec3 origin, talus_vec3 direction, talus_vec3 a,
                                 talus_vec3 b, talus_vec3 c)
{
    const talus_vec3 ab = talus_vec3_sub(b, a), ac = talus_vec3_sub(c, a),
                     from = talus_vec3_sub(origin, a);
    const talus_vec3 p = talus_vec3_cross(direction, ac), q = talus_vec3_cross(from, ab);
    const double scale = 1 / talus_vec3_dot(ab, p);
    const double u = talus_vec3_dot(from, p) * scale, v = talus_vec3_dot(direction, q) * scale;
    const double t = talus_vec3_dot(ac, q) * scale;
    return u >= -1e-9 && v >= -1e-9 && u + v <= 1 + 1e-9 && t >= 0 ? t : INFINITY;
}

static double intersect_cell(const talus_terrain *terrain, int x, int y, talus_vec3 origin,
                             talus_vec3 direction, double lowest)
{
    const talus_vec3 nw = {x, y, talus_sample(terrain, x, y)},
                     ne = {x + 1, y, talus_sample(terrain, x + 1, y)};
    const talus_vec3 sw = {x, y + 1, talus_sample(terrain, x, y + 1)};
    const talus_vec3 se = {x + 1, y + 1, talus_sample(terrain, x + 1, y + 1)};
    if (lowest > talus_max(talus_max(nw.z, ne.z), talus_max(sw.z, se.z)))
        return INFINITY;
    const bool falling = (x + y) % 2 == 0;
    return talus_min(intersect_triangle(origin, direction, nw, ne, falling ? se : sw),
                     intersect_triangle(origin, direction, sw, se, falling ? nw : ne));
}

double stepping_ray(const talus_terrain *terrain, talus_vec3 origin, talus_vec3 direction,
                    bool early_out)
{
    origin = talus_world_to_grid(terrain, origin);
    direction = (talus_vec3){direction.x / terrain->cell_x, -direction.y / terrain->cell_y,
                             direction.z / terrain->exaggeration};
    const double starts[] = {origin.x, origin.y, origin.z},
                 steps[] = {direction.x, direction.y, direction.z};
    const double lows[] = {0, 0, terrain->min - 1};
    const double highs[] = {terrain->width - 1, terrain->height - 1, terrain->max + 1};
    double t = 0, end = INFINITY;
    for (int k = 0; k < 3; k++) {
        const double a = (lows[k] - starts[k]) / steps[k], b = (highs[k] - starts[k]) / steps[k];
        t = fmax(t, fmin(a, b));
        end = fmin(end, fmax(a, b));
    }
    if (!(t <= end))
        return INFINITY;
    int x = (int)talus_clamp(origin.x + direction.x * t, 0, terrain->width - 2);
    int y = (int)talus_clamp(origin.y + direction.y * t, 0, terrain->height - 2);
    const double each_x = fabs(1 / direction.x), each_y = fabs(1 / direction.y);
    double next_x = fabs(x + (direction.x > 0) - origin.x) * each_x;
    double next_y = fabs(y + (direction.y > 0) - origin.y) * each_y;
    while (t <= end && x >= 0 && y >= 0 && x < terrain->width - 1 && y < terrain->height - 1) {
        const double leave = talus_min(next_x, next_y);
        const double lowest = origin.z + direction.z * (direction.z < 0 ? leave : t);
        const double hit =
            intersect_cell(terrain, x, y, origin, direction, early_out ? lowest : -INFINITY);
        if (hit < INFINITY)
            return hit;
        t = leave;
        if (next_x < next_y) {
            x += direction.x > 0 ? 1 : -1;
            next_x += each_x;
        } else {
            y += direction.y > 0 ? 1 : -1;
            next_y += each_y;
        }
    }
    return INFINITY;
}
