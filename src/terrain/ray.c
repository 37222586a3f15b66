/* The first intersection of a ray with the finest mesh. The ray traverses the min-max pyramid: it
 * steps over a block that it passes wholly above or below, descends into any other, and intersects
 * triangles only in single cells. The idea is that of Tevs, Ihrke and Seidel, "Maximum mipmaps
 * for fast, accurate, and scalable dynamic height field rendering" (2008), with minima too, for
 * rays from below.
 *
 * Invariant: the ray touches no ground before its current t. */
#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/facet.h"
#include "terrain/hole_queries.h"

/* In grid coordinates, mirrored so that it runs east and south. */
typedef struct ray {
    const talus_terrain *terrain;
    talus_vec3 origin, direction;
    double per_x, per_y; /* the t that it takes to cross a cell */
    int flip_x, flip_y;  /* all ones where mirrored: cell c is then ~c */
    double tolerance;    /* in height: what rounding may have lost */
} ray;

/* How far above the cell's ground the ray is at t. */
static double clearance(const ray *r, int column, int row, double t)
{
    const double x = r->origin.x + r->direction.x * t, y = r->origin.y + r->direction.y * t;
    const double u = (r->flip_x ? -x : x) - column, v = (r->flip_y ? -y : y) - row;
    const talus_facet facet = talus_facet_at(r->terrain, column, row, u, v);
    return r->origin.z + r->direction.z * t - (facet.base + facet.east * u + facet.south * v);
}

/* The ray's clearance is linear in t on either side of the cell's diagonal, so a hit is a change of
 * sign between entering, crossing the diagonal and leaving. */
static bool intersect_cell(const ray *r, int column, int row, double enter, double leave,
                           double *hit)
{
    double times[3] = {enter, leave, leave}, sides[2];
    for (int k = 0; k < 2; k++) {
        const talus_vec3 at = talus_vec3_along(r->origin, r->direction, times[k]);
        sides[k] = talus_facet_side(column, row, (r->flip_x ? -at.x : at.x) - column,
                                    (r->flip_y ? -at.y : at.y) - row);
    }
    const bool crosses = sides[0] * sides[1] < 0;
    if (crosses)
        times[1] = enter + (leave - enter) * sides[0] / (sides[0] - sides[1]);
    double before = clearance(r, column, row, enter);
    *hit = enter;
    for (int k = 1; fabs(before) > r->tolerance; k++) {
        if (k > 1 + crosses)
            return false;
        const double after = clearance(r, column, row, times[k]);
        *hit = times[k];
        if ((before > 0) != (after > 0)) {
            *hit = times[k - 1] + (times[k] - times[k - 1]) * before / (before - after);
            break;
        }
        before = after;
    }
    return true;
}

static bool is_in_hole(const ray *r, double t)
{
    const talus_vec3 at = talus_vec3_along(r->origin, r->direction, t);
    return talus_hole_at(r->terrain, TALUS_HOLES_CUT, r->flip_x ? -at.x : at.x,
                         r->flip_y ? -at.y : at.y);
}

/* Of the block that holds a cell. Level 0 is the cell itself. */
static talus_range range_of(const talus_terrain *terrain, int level, int column, int row)
{
    if (level > 0)
        return talus_pyramid_block(&terrain->pyramid, level, column >> level, row >> level);
    const float *const corner = terrain->heights + talus_sample_number(terrain, column, row);
    const float a = corner[0], b = corner[1], c = corner[terrain->width],
                d = corner[terrain->width + 1];
    return (talus_range){talus_minf(talus_minf(a, b), talus_minf(c, d)),
                         talus_maxf(talus_maxf(a, b), talus_maxf(c, d))};
}

/* The mirrored cell at a coordinate, kept from `first` to `last`. */
static int cell_at(double coordinate, int first, int last)
{
    return (int)(talus_clamp(coordinate, first, last) - first) + first;
}

/* From t = 0 to `end`. (x, y) is the current cell, mirrored, and `level` that of the block tried.
 */
static bool traverse(const ray *r, double end, double *hit)
{
    const talus_terrain *const terrain = r->terrain;
    const int last_x = r->flip_x ? -1 : terrain->width - 2;
    const int last_y = r->flip_y ? -1 : terrain->height - 2;
    int x = cell_at(r->origin.x, last_x + 2 - terrain->width, last_x);
    int y = cell_at(r->origin.y, last_y + 2 - terrain->height, last_y);
    int level = talus_mini(terrain->pyramid.top, 6);
    for (double t = 0;;) {
        const int mask = (1 << level) - 1, next_x = (x | mask) + 1, next_y = (y | mask) + 1;
        /* The terrain's far edges are left to `end`, so that a ray may run along one. */
        const double to_x = next_x > last_x ? INFINITY : (next_x - r->origin.x) * r->per_x;
        const double to_y = next_y > last_y ? INFINITY : (next_y - r->origin.y) * r->per_y;
        const double leave = talus_clamp(talus_min(to_x, to_y), t, end);
        const double z0 = r->origin.z + r->direction.z * t,
                     z1 = r->origin.z + r->direction.z * leave;
        const talus_range range = range_of(terrain, level, x ^ r->flip_x, y ^ r->flip_y);
        if (talus_min(z0, z1) <= range.high + r->tolerance &&
            talus_max(z0, z1) >= range.low - r->tolerance) {
            if (level > 0) {
                level = level > TALUS_PYRAMID_FINEST ? level - 1 : 0;
                /* Nothing can be hit before the ray comes down to the block's top. */
                if (z0 > range.high + r->tolerance) {
                    t = talus_max(t, (range.high + r->tolerance - r->origin.z) / r->direction.z);
                    x = cell_at(r->origin.x + r->direction.x * t, x,
                                talus_mini(next_x - 1, last_x));
                    y = cell_at(r->origin.y + r->direction.y * t, y,
                                talus_mini(next_y - 1, last_y));
                }
                continue;
            }
            if (intersect_cell(r, x ^ r->flip_x, y ^ r->flip_y, t, leave, hit) &&
                !is_in_hole(r, *hit))
                return true;
        }
        if (leave >= end)
            return false;
        t = leave;
        const bool east = to_x < to_y;
        x = east ? next_x
                 : cell_at(r->origin.x + r->direction.x * t, x, talus_mini(next_x - 1, last_x));
        y = east ? cell_at(r->origin.y + r->direction.y * t, y, talus_mini(next_y - 1, last_y))
                 : next_y;

        /* On entering a larger block, try all of it. */
        const int larger = talus_maxi(level + 1, TALUS_PYRAMID_FINEST);
        if (larger <= terrain->pyramid.top && ((east ? x : y) & ((1 << larger) - 1)) == 0)
            level = larger;
    }
}

bool talus_terrain_ray(const talus_terrain *terrain, talus_vec3 origin, talus_vec3 direction,
                       talus_vec3 *hit)
{
    return talus_terrain_ray_within(terrain, origin, direction, INFINITY, hit);
}

bool talus_terrain_ray_within(const talus_terrain *terrain, talus_vec3 origin, talus_vec3 direction,
                              double max_length, talus_vec3 *hit)
{
    const double longest =
        talus_max(fabs(direction.x), talus_max(fabs(direction.y), fabs(direction.z)));
    if (!terrain || !(max_length >= 0) || !(longest > 0) ||
        !isfinite(direction.x + direction.y + direction.z) ||
        !isfinite(origin.x + origin.y + origin.z))
        return false;
    if (terrain->fine)
        return terrain->fine->ray(terrain->fine->user, origin, direction, max_length, hit);
    const talus_vec3 start = talus_world_to_grid(terrain, origin);
    /* Scaled first, so that no length of direction overflows or underflows. */
    const talus_vec3 scaled = {direction.x / longest, direction.y / longest, direction.z / longest};
    const talus_vec3 step = {scaled.x / terrain->cell_x, -scaled.y / terrain->cell_y,
                             scaled.z / terrain->exaggeration};
    const double relief = (double)terrain->max - terrain->min;
    const double tolerance = 1e-11 * (1 + relief + fabsf(terrain->max));
    const double edge_margin = 1e-9, z_margin = 1e-3 * (1 + relief + fabsf(terrain->max));
    double enter = 0, leave = max_length / talus_vec3_length(scaled);
    talus_ray_clip(start.x, step.x, -edge_margin, terrain->width - 1 + edge_margin, &enter, &leave);
    talus_ray_clip(start.y, step.y, -edge_margin, terrain->height - 1 + edge_margin, &enter,
                   &leave);
    talus_ray_clip(start.z, step.z, terrain->min - z_margin, terrain->max + z_margin, &enter,
                   &leave);
    if (!(enter <= leave))
        return false;

    /* Start at the terrain's box, so that a far origin costs no precision from here on. */
    const talus_vec3 entry = talus_vec3_along(start, step, enter);
    const ray r = {
        .terrain = terrain,
        .origin = {step.x < 0 ? -entry.x : entry.x, step.y < 0 ? -entry.y : entry.y, entry.z},
        .direction = {fabs(step.x), fabs(step.y), step.z},
        .per_x = 1 / talus_max(fabs(step.x), 1e-200),
        .per_y = 1 / talus_max(fabs(step.y), 1e-200),
        .flip_x = step.x < 0 ? ~0 : 0,
        .flip_y = step.y < 0 ? ~0 : 0,
        .tolerance = tolerance,
    };
    double t;
    if (!traverse(&r, leave - enter, &t))
        return false;
    if (hit)
        *hit = talus_grid_to_world(terrain, talus_vec3_along(entry, step, t));
    return true;
}
