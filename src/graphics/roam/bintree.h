/* The error and the range of heights of every diamond, each covering all its descendants. */
#ifndef TALUS_GRAPHICS_ROAM_BINTREE_H
#define TALUS_GRAPHICS_ROAM_BINTREE_H

#include "graphics/roam/diamond.h"
#include "platform/simd.h"
#include "talus/mesh.h"
#include "terrain/terrain.h"

#include <string.h>

typedef struct talus_bounds {
    float error, low, high;
} talus_bounds;

/* Bounds as they are stored: the heights in steps above a base, rounded outwards. */
typedef struct talus_record {
    float error;
    uint16_t low, high;
} talus_record;

/* A level's live diamonds, as a dense array. */
typedef struct talus_level {
    size_t first; /* the index of its first diamond in the whole tree */
    int columns, rows;
    int column_shift, row_shift;
} talus_level;

struct talus_bintree {
    const talus_terrain *terrain;
    talus_compute compute;
    talus_shape shape;
    talus_level levels[TALUS_MAX_LEVELS];
    size_t diamond_count;
    /* The finest level, half of all diamonds, has no records: five samples tell as much. */
    talus_record *records;
    float base, step;
    double suited_variance;
    uint64_t revision; /* the terrain's, when last measured */
};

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

static inline size_t talus_diamond_index(const talus_level *level, talus_point centre)
{
    return level->first + (size_t)(centre.y >> level->row_shift) * (size_t)level->columns +
           (size_t)(centre.x >> level->column_shift);
}

static inline double talus_midpoint_error(float from, float middle, float to)
{
    return fabs(middle - ((double)from + to) / 2);
}

static inline talus_bounds talus_record_bounds(const talus_bintree *tree, talus_record record)
{
    return (talus_bounds){record.error, tree->base + tree->step * (float)record.low,
                          tree->base + tree->step * (float)record.high};
}

/* The bounds of a finest diamond, given the steps from its centre's height to its corners'. */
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

talus_bounds talus_finest_bounds_anywhere(const talus_bintree *tree, talus_point centre);

/* The bounds of any live diamond. */
static inline talus_bounds talus_diamond_bounds(const talus_bintree *tree, int level,
                                                talus_point centre)
{
    if (level == tree->shape.levels - 1)
        return talus_finest_bounds_anywhere(tree, centre);
    return talus_record_bounds(tree,
                               tree->records[talus_diamond_index(&tree->levels[level], centre)]);
}

/* Measures the diamonds whose records depend on any sample of the region. */
void talus_bintree_measure(talus_bintree *tree, talus_region region);

#endif
