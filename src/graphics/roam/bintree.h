/* The bounds of every diamond, and where they are stored. nested_bounds.c computes them.
 *
 * Invariant: the bounds are nested. A diamond's error is at least each child's, and its range of
 * heights contains each child's. */
#ifndef TALUS_GRAPHICS_ROAM_BINTREE_H
#define TALUS_GRAPHICS_ROAM_BINTREE_H

#include "graphics/roam/diamond.h"
#include "platform/simd.h"
#include "talus/mesh.h"
#include "terrain/paging/pages.h"
#include "terrain/terrain.h"

#include <string.h>

/* No error is this low, except that of a diamond which is unavailable (paged_bounds.h). */
#define TALUS_BELOW_ANY_ERROR (-1e-20F)

typedef struct talus_bounds {
    /* The furthest that a sample lies off its triangles or any descendant's. It is negated for a
     * diamond that is unavailable, so that it passes no limit. */
    float error;
    float low, high; /* of the heights under it and all its descendants */
} talus_bounds;

/* Bounds as they are stored: height = base + step * n, rounded outwards. */
typedef struct talus_packed_bounds {
    float error;
    uint16_t low, high;
} talus_packed_bounds;

/* Where a level's diamonds are in `packed`, row by row. A diamond's column and row there are its
 * centre's, shifted right. An odd level has twice the rows, as its two lattices interleave. */
typedef struct talus_level_layout {
    size_t first; /* the index of its first diamond in the whole tree */
    int columns, rows;
    int column_shift, row_shift;
} talus_level_layout;

struct talus_bintree {
    struct talus_paged *paged;    /* NULL if the terrain is resident */
    const talus_terrain *terrain; /* if it is paged, this has no heights, and nor has `heights` */
    talus_height_view heights;    /* of the whole terrain, so an index is a sample's number */
    talus_compute compute;
    talus_shape shape;
    talus_level_layout levels[TALUS_MAX_LEVELS];
    size_t diamond_count;
    /* Of every level but the finest. That has half of all diamonds, and the bounds of each are
     * quickly found from its five samples. */
    talus_packed_bounds *packed;
    float base, step;  /* of the packed heights */
    float water_level; /* no range of heights ends below it: see talus_up_to_water */
    float flood;       /* talus_paged_flood, when last measured */
    double default_variance;
    uint64_t revision; /* the terrain's, when last measured */
};

static inline float talus_unavailable(float error)
{
    return talus_minf(-error, TALUS_BELOW_ANY_ERROR);
}

/* The nearest float that is no smaller, for a value that is not negative. */
static inline float talus_round_up(double value)
{
    float rounded = (float)value;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits += rounded < value;
    memcpy(&rounded, &bits, sizeof bits);
    return rounded;
}

static inline size_t talus_packed_index(const talus_level_layout *level, talus_point centre)
{
    return level->first + (size_t)(centre.y >> level->row_shift) * (size_t)level->columns +
           (size_t)(centre.x >> level->column_shift);
}

static inline double talus_midpoint_error(float from, float middle, float to)
{
    return fabs(middle - ((double)from + to) / 2);
}

static inline talus_bounds talus_unpack_bounds(const talus_bintree *tree,
                                               talus_packed_bounds packed)
{
    return (talus_bounds){packed.error, tree->base + tree->step * (float)packed.low,
                          tree->base + tree->step * (float)packed.high};
}

/* The bounds of an interior diamond of the finest level. `along` and `across` are the offsets in
 * memory from its centre's height to an end of its hypotenuse, and to an apex. */
static TALUS_INLINE talus_bounds talus_finest_bounds(const float *centre, ptrdiff_t along,
                                                     ptrdiff_t across)
{
    const float a = centre[-along], b = centre[along], c = centre[-across], d = centre[across];
    return (talus_bounds){
        talus_round_up(talus_midpoint_error(a, *centre, b)),
        talus_minf(talus_minf(talus_minf(a, b), talus_minf(c, d)), *centre),
        talus_maxf(talus_maxf(talus_maxf(a, b), talus_maxf(c, d)), *centre),
    };
}

/* Ground under water is drawn at the water's level, and must not be culled while that is in view.
 */
static TALUS_INLINE talus_bounds talus_up_to_water(talus_bounds bounds, float water_level)
{
    return (talus_bounds){bounds.error, bounds.low, talus_maxf(bounds.high, water_level)};
}

/* Those two together for any valid diamond of the finest level, clamped if need be. */
talus_bounds talus_finest_bounds_anywhere(const talus_bintree *tree, talus_point centre);

talus_bounds talus_paged_diamond_bounds(const talus_bintree *tree, int level, talus_point centre);

/* The bounds of any valid diamond. */
static inline talus_bounds talus_diamond_bounds(const talus_bintree *tree, int level,
                                                talus_point centre)
{
    if (tree->paged)
        return talus_paged_diamond_bounds(tree, level, centre);
    if (level == tree->shape.levels - 1)
        return talus_finest_bounds_anywhere(tree, centre);
    return talus_unpack_bounds(tree,
                               tree->packed[talus_packed_index(&tree->levels[level], centre)]);
}

/* The height of a vertex, which must be on the terrain. */
static TALUS_INLINE float talus_bintree_height(const talus_bintree *tree, talus_point at)
{
    return tree->paged ? talus_pages_height(tree->paged, at.x, at.y)
                       : talus_height_at(&tree->heights, at.x, at.y);
}

/* Whether talus_bintree_sync has work to do. */
bool talus_bintree_is_behind(const talus_bintree *tree);

/* Fills in `shape`, `levels` and `diamond_count` from the size of the terrain. */
void talus_bintree_lay_out(talus_bintree *tree);

#endif
