/* What is to be meshed: the samples, the shape of their cells, the holes and the tiles. */
#ifndef TALUS_TERRAIN_TIN_DOMAIN_H
#define TALUS_TERRAIN_TIN_DOMAIN_H

#include "math/scalar.h"
#include "talus/voids.h"
#include "terrain/terrain.h"

/* A sample's column and row. */
typedef struct talus_tin_point {
    uint16_t x, y;
} talus_tin_point;

/* The samples from one corner to the other, both included. */
typedef struct talus_tin_box {
    int west, north, east, south;
} talus_tin_box;

/* A side of the terrain, cut into tiles as evenly as whole cells allow. */
typedef struct talus_tin_axis {
    int cells, tiles;
} talus_tin_axis;

/* A terrain that holds the domain's samples from (x, y) on, and perhaps a cell more on each side.
 */
typedef struct talus_tin_surround {
    const talus_terrain *terrain;
    talus_hole_view holes;
    int x, y;
} talus_tin_surround;

typedef struct talus_tin_domain {
    const talus_terrain *terrain;
    talus_tin_surround surround;
    /* The border keeps the vertices that its blocks gave it, which depend on no sample further in.
     */
    bool has_fixed_border;
    talus_tin_axis x, y;
    /* A cell's width over its height, and the inverse. A squared length is
     * x_weight * dx^2 + y_weight * dy^2, in units that give a cell an area of 1. */
    double x_weight, y_weight;
    bool avx2;
} talus_tin_domain;

/* What every triangle has to meet. */
typedef struct talus_tin_criteria {
    double tolerance;  /* the most that a sample may lie above or below it */
    double max_aspect; /* its longest edge over its height on that edge */
} talus_tin_criteria;

talus_tin_domain talus_tin_domain_of(const talus_terrain *terrain, int tile_columns, int tile_rows,
                                     talus_compute compute);

/* Whether the sample is a corner of both a hole's cell and a cell of ground. */
bool talus_tin_on_outline(const talus_tin_domain *domain, int x, int y);

/* Whether any sample of the box is. */
bool talus_tin_has_outline(const talus_tin_domain *domain, talus_tin_box box);

/* For a triangle that no outline crosses. */
bool talus_tin_in_hole(const talus_tin_domain *domain, const talus_tin_point corners[3]);

static inline talus_tin_point talus_tin_point_at(int x, int y)
{
    return (talus_tin_point){(uint16_t)x, (uint16_t)y};
}

static inline float talus_tin_height(const talus_tin_domain *domain, talus_tin_point p)
{
    return talus_sample(domain->terrain, p.x, p.y);
}

/* Twice the triangle's area in cells, positive if it is anticlockwise from above. Each product is
 * at most the terrain's cell count, and so is the result. */
static inline int talus_tin_area(talus_tin_point a, talus_tin_point b, talus_tin_point c)
{
    return (b.y - a.y) * (c.x - a.x) - (b.x - a.x) * (c.y - a.y);
}

static inline double talus_tin_squared_length(const talus_tin_domain *domain, talus_tin_point a,
                                              talus_tin_point b)
{
    const double dx = b.x - a.x, dy = b.y - a.y;
    return domain->x_weight * dx * dx + domain->y_weight * dy * dy;
}

/* Clockwise and empty triangles count as slivers too. */
static inline bool talus_tin_is_sliver(const talus_tin_domain *domain, const talus_tin_point p[3],
                                       double max_aspect)
{
    const double longest = talus_max(talus_tin_squared_length(domain, p[0], p[1]),
                                     talus_max(talus_tin_squared_length(domain, p[1], p[2]),
                                               talus_tin_squared_length(domain, p[2], p[0])));
    return longest > max_aspect * talus_tin_area(p[0], p[1], p[2]);
}

static inline talus_tin_box talus_tin_bounds(const talus_tin_point p[3])
{
    return (talus_tin_box){talus_mini(p[0].x, talus_mini(p[1].x, p[2].x)),
                           talus_mini(p[0].y, talus_mini(p[1].y, p[2].y)),
                           talus_maxi(p[0].x, talus_maxi(p[1].x, p[2].x)),
                           talus_maxi(p[0].y, talus_maxi(p[1].y, p[2].y))};
}

static inline bool talus_tin_is_fixed(const talus_tin_domain *domain, talus_tin_point p)
{
    return domain->has_fixed_border &&
           (p.x == 0 || p.y == 0 || p.x == domain->x.cells || p.y == domain->y.cells);
}

static inline int talus_tin_tile_start(talus_tin_axis axis, int tile)
{
    return (int)((int64_t)tile * axis.cells / axis.tiles);
}

static inline int talus_tin_tile_of_cell(talus_tin_axis axis, int cell)
{
    return axis.tiles == 1 ? 0 : (int)(((cell + INT64_C(1)) * axis.tiles - 1) / axis.cells);
}

static inline talus_tin_box talus_tin_tile_box(const talus_tin_domain *domain, int column, int row)
{
    return (talus_tin_box){
        talus_tin_tile_start(domain->x, column), talus_tin_tile_start(domain->y, row),
        talus_tin_tile_start(domain->x, column + 1), talus_tin_tile_start(domain->y, row + 1)};
}

/* Whether that column or row of samples is shared by two tiles. */
static inline bool talus_tin_is_cut(talus_tin_axis axis, int at)
{
    return axis.tiles > 1 && at > 0 && at < axis.cells &&
           talus_tin_tile_of_cell(axis, at - 1) != talus_tin_tile_of_cell(axis, at);
}

static inline bool talus_tin_along_cut(const talus_tin_domain *domain, talus_tin_point a,
                                       talus_tin_point b)
{
    return (talus_tin_is_cut(domain->x, a.x) && a.x == b.x) ||
           (talus_tin_is_cut(domain->y, a.y) && a.y == b.y);
}

#endif
