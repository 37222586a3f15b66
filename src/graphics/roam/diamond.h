/* The geometry of the triangle bintree (Duchaineau and others, "ROAMing Terrain: Real-time
 * Optimally Adapting Meshes", 1997). doc/roam.md has diagrams.
 *
 * A diamond is the two right triangles that share a hypotenuse: its two halves. Splitting it adds a
 * vertex at its centre and makes four triangles, its quarters. Each quarter is one half of a child
 * diamond, so a diamond has four children and two parents. A diamond that is not split is a leaf,
 * whether or not its parents are split and put it in the mesh.
 *
 * Invariant: a mesh has no cracks if both parents of every split diamond are split.
 *
 * Even levels hold axis-aligned squares, with a diagonal hypotenuse. Odd levels hold squares turned
 * by 45 degrees, with the hypotenuse along a row or a column. A diamond's level, corners, parents
 * and children all follow from its centre, so there are no pointers.
 *
 * The tree covers a square of 2^order cells. Corners beyond the terrain are clamped to its edge,
 * and triangles that are left with no area are dropped. */
#ifndef TALUS_GRAPHICS_ROAM_DIAMOND_H
#define TALUS_GRAPHICS_ROAM_DIAMOND_H

#include "math/scalar.h"
#include "talus/base.h"

enum { TALUS_MAX_LEVELS = 40, TALUS_CORNERS = 4, TALUS_CHILDREN = 4 };

typedef struct talus_point {
    int32_t x, y; /* column and row */
} talus_point;

/* The size of a bintree. */
typedef struct talus_shape {
    talus_point last; /* the terrain's last column and row */
    int order;
    int levels; /* two for each order: none for a terrain of one cell */
} talus_shape;

typedef struct talus_triangle {
    uint32_t corners[3]; /* sample numbers: the hypotenuse's ends, and then the apex */
} talus_triangle;

static inline talus_point talus_point_add(talus_point a, talus_point b)
{
    return (talus_point){a.x + b.x, a.y + b.y};
}

static inline talus_point talus_point_sub(talus_point a, talus_point b)
{
    return (talus_point){a.x - b.x, a.y - b.y};
}

/* A quarter turn, counter-clockwise on the map, where rows run south. */
static inline talus_point talus_point_turn(talus_point p)
{
    return (talus_point){p.y, -p.x};
}

static inline talus_point talus_point_clamp(const talus_shape *shape, talus_point p)
{
    return (talus_point){talus_clampi(p.x, 0, shape->last.x), talus_clampi(p.y, 0, shape->last.y)};
}

/* A point's sample number. It is linear, so it also turns an offset between two points into the
 * offset between their numbers. */
static inline uint32_t talus_point_number(const talus_shape *shape, talus_point p)
{
    return (uint32_t)p.y * (uint32_t)(shape->last.x + 1) + (uint32_t)p.x;
}

static inline bool talus_level_is_axis_aligned(int level)
{
    return level % 2 == 0;
}

/* Cells from a diamond's centre to its corners, along either axis. 0 for level `levels`. */
static inline int talus_level_radius(const talus_shape *shape, int level)
{
    return (1 << shape->order) >> (level / 2 + 1);
}

/* Neighbouring diamonds of a level, and of one lattice, are 1 << shift cells apart. */
static inline int talus_level_shift(const talus_shape *shape, int level)
{
    return shape->order - level / 2;
}

/* Cells from a diamond's centre to the furthest corner of any descendant, along either axis. Half
 * of each child lies outside its parent, and together the descendants fill an octagon. */
static inline int talus_octagon_half_width(const talus_shape *shape, int level)
{
    return (talus_level_is_axis_aligned(level) ? 3 : 2) * talus_level_radius(shape, level) - 1;
}

/* From the centre of any diamond of a level to its corners, counter-clockwise. */
static inline void talus_level_corners(const talus_shape *shape, int level,
                                       talus_point corners[TALUS_CORNERS])
{
    const int radius = talus_level_radius(shape, level);
    corners[0] = (talus_point){radius, talus_level_is_axis_aligned(level) ? radius : 0};
    for (int k = 1; k < TALUS_CORNERS; k++)
        corners[k] = talus_point_turn(corners[k - 1]);
}

/* From a diamond's centre to that of the child between `corner` and the next one. */
static inline talus_point talus_child_offset(talus_point corner)
{
    const talus_point sum = talus_point_add(corner, talus_point_turn(corner));
    return (talus_point){sum.x / 2, sum.y / 2};
}

static inline talus_point talus_root(const talus_shape *shape)
{
    return (talus_point){talus_level_radius(shape, 0), talus_level_radius(shape, 0)};
}

static inline int talus_diamond_level(const talus_shape *shape, talus_point centre)
{
    const int shift = __builtin_ctz((unsigned)(centre.x | centre.y));
    const bool axis_aligned = (centre.x & centre.y) >> shift & 1;
    return 2 * (shape->order - 1 - shift) + !axis_aligned;
}

/* The offset from the centre to one end of the hypotenuse. */
static inline talus_point talus_hypotenuse_end(const talus_shape *shape, int level,
                                               talus_point centre)
{
    const int radius = talus_level_radius(shape, level);
    if (talus_level_is_axis_aligned(level))
        return (talus_point){radius, (centre.x ^ centre.y) & (2 * radius) ? -radius : radius};
    return centre.x & radius ? (talus_point){radius, 0} : (talus_point){0, radius};
}

/* A diamond is valid if any of it lies over the terrain. The others have no area once clamped, and
 * are neither stored nor split. */
static inline bool talus_diamond_is_valid(const talus_shape *shape, int level, talus_point centre)
{
    const int radius = talus_level_radius(shape, level);
    return centre.x >= 0 && centre.y >= 0 && centre.x - radius < shape->last.x &&
           centre.y - radius < shape->last.y;
}

/* Whether everything within `margin` cells of the centre lies over the terrain, so that nothing
 * there needs clamping. */
static inline bool talus_is_interior(const talus_shape *shape, talus_point centre, int margin)
{
    return (centre.x >= margin) & (centre.y >= margin) & (centre.x + margin <= shape->last.x) &
           (centre.y + margin <= shape->last.y);
}

/* Clamps a triangle to the terrain. False if that leaves it no area. */
bool talus_triangle_clamp(const talus_shape *shape, talus_point a, talus_point b, talus_point apex,
                          talus_triangle *triangle);

/* The half of a diamond on the left of `to_end`, clamped likewise. */
bool talus_diamond_half(const talus_shape *shape, talus_point centre, talus_point to_end,
                        talus_triangle *triangle);

/* The quarter of a split diamond between `corner` and the next one, clamped likewise. */
bool talus_diamond_quarter(const talus_shape *shape, talus_point centre, talus_point corner,
                           talus_triangle *triangle);

/* How many triangles a split adds: 2, except along the terrain's edges. */
int talus_diamond_split_cost(const talus_shape *shape, int level, talus_point centre);

#endif
