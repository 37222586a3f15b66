/* The geometry of the bintree (Duchaineau and others, "ROAMing Terrain", 1997).
 *
 * A diamond is the two right triangles that share a hypotenuse. They are split together, at its
 * centre, into a ring of four triangles, each of which is half of a child diamond. Even levels hold
 * upright squares, with a diagonal hypotenuse; odd levels hold squares that stand on a corner. All
 * follows from the centre's column and row, so nothing here needs a pointer.
 *
 * The tree covers a square of 2^order cells. Corners beyond the data are clamped to its edge, and
 * triangles that are left with no area are dropped. */
#ifndef TALUS_GRAPHICS_ROAM_DIAMOND_H
#define TALUS_GRAPHICS_ROAM_DIAMOND_H

#include "math/scalar.h"
#include "talus/base.h"

enum { TALUS_MAX_LEVELS = 32, TALUS_RING = 4 };

typedef struct talus_point {
    int32_t x, y; /* column and row */
} talus_point;

typedef struct talus_shape {
    talus_point last; /* the data's last column and row */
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

/* Also turns an offset between two points into the offset between their numbers. */
static inline uint32_t talus_point_number(const talus_shape *shape, talus_point p)
{
    return (uint32_t)p.y * (uint32_t)(shape->last.x + 1) + (uint32_t)p.x;
}

static inline bool talus_level_is_upright(int level)
{
    return level % 2 == 0;
}

/* From a diamond's centre to its corners, along either axis. */
static inline int talus_level_half(const talus_shape *shape, int level)
{
    return (1 << shape->order) >> (level / 2 + 1);
}

/* From a diamond's centre to the furthest corner of any descendant, along either axis. */
static inline int talus_level_reach(const talus_shape *shape, int level)
{
    return (talus_level_is_upright(level) ? 3 : 2) * talus_level_half(shape, level) - 1;
}

/* From the centre of any diamond of a level to its corners, counter-clockwise. */
static inline void talus_level_ring(const talus_shape *shape, int level,
                                    talus_point ring[TALUS_RING])
{
    const int half = talus_level_half(shape, level);
    ring[0] = (talus_point){half, talus_level_is_upright(level) ? half : 0};
    for (int k = 1; k < TALUS_RING; k++)
        ring[k] = talus_point_turn(ring[k - 1]);
}

/* From a diamond's centre to that of the child between `corner` and the next one. */
static inline talus_point talus_child_offset(talus_point corner)
{
    const talus_point sum = talus_point_add(corner, talus_point_turn(corner));
    return (talus_point){sum.x / 2, sum.y / 2};
}

static inline talus_point talus_root(const talus_shape *shape)
{
    return (talus_point){talus_level_half(shape, 0), talus_level_half(shape, 0)};
}

static inline int talus_diamond_level(const talus_shape *shape, talus_point centre)
{
    const int shift = __builtin_ctz((unsigned)(centre.x | centre.y));
    const bool upright = (centre.x & centre.y) >> shift & 1;
    return 2 * (shape->order - 1 - shift) + !upright;
}

/* From the centre to one end of the hypotenuse. */
static inline talus_point talus_diamond_arm(const talus_shape *shape, int level, talus_point centre)
{
    const int half = talus_level_half(shape, level);
    if (talus_level_is_upright(level))
        return (talus_point){half, (centre.x ^ centre.y) & (2 * half) ? -half : half};
    return centre.x & half ? (talus_point){half, 0} : (talus_point){0, half};
}

/* Whether any of it lies over the data. The others have no area, and are never split. */
static inline bool talus_diamond_is_live(const talus_shape *shape, int level, talus_point centre)
{
    const int half = talus_level_half(shape, level);
    return centre.x >= 0 && centre.y >= 0 && centre.x - half < shape->last.x &&
           centre.y - half < shape->last.y;
}

/* Whether everything within `margin` of the centre lies over the data. */
static inline bool talus_is_inland(const talus_shape *shape, talus_point centre, int margin)
{
    return (centre.x >= margin) & (centre.y >= margin) & (centre.x + margin <= shape->last.x) &
           (centre.y + margin <= shape->last.y);
}

/* Clamps a triangle to the data. False if that leaves it no area. */
bool talus_triangle_clamp(const talus_shape *shape, talus_point a, talus_point b, talus_point apex,
                          talus_triangle *triangle);

/* The diamond's own triangle on the left of `arm`. */
bool talus_diamond_half(const talus_shape *shape, talus_point centre, talus_point arm,
                        talus_triangle *triangle);

/* The triangle of the split diamond's ring that lies between `corner` and the next one. */
bool talus_diamond_quarter(const talus_shape *shape, talus_point centre, talus_point corner,
                           talus_triangle *triangle);

/* How many triangles a split adds: 2, except along the edges. */
int talus_diamond_gain(const talus_shape *shape, int level, talus_point centre);

#endif
