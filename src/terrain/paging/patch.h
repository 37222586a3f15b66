/* A rectangle of one level's samples, and what is known of the ground between them.
 *
 * A *square* is 2x2 cells of a level, and so one cell of the next. It is a diamond of the bintree,
 * and each of its quarters is half of one. What a square records depends on no sample outside it,
 * so patches can be made apart and put together. */
#ifndef TALUS_TERRAIN_PAGING_PATCH_H
#define TALUS_TERRAIN_PAGING_PATCH_H

#include "math/scalar.h"
#include "talus/heights.h"

#include <string.h>

/* The last column and row of level 0. */
typedef struct talus_last_sample {
    int column, row;
} talus_last_sample;

/* The upper half of a float that is not negative, rounded up. They compare as the floats do. */
typedef uint16_t talus_short_error;

enum { TALUS_NORTH, TALUS_EAST, TALUS_SOUTH, TALUS_WEST, TALUS_SIDES };
enum { TALUS_HAS_VOIDS = 1, TALUS_HAS_DATA = 2 };

/* Each error bounds how far the samples of level 0 lie off some triangles. Edges are included. */
typedef struct talus_square {
    float low, high;
    talus_short_error halves, quarters[TALUS_SIDES];
    talus_short_error cells; /* of the eight triangles of its cells */
    talus_short_error finer; /* of those and all smaller ones */
    uint16_t flags;
} talus_square;

typedef struct talus_patch {
    talus_last_sample last;
    int level;
    talus_region area;     /* in squares */
    talus_region samples;  /* the corners of those squares' cells */
    float *heights;        /* all finite */
    uint8_t *voids;        /* 1 or 0 for each sample; NULL if there are none */
    talus_square *squares; /* NULL if they were not asked for */
} talus_patch;

static inline talus_short_error talus_shorten_error(double error)
{
    const float rounded = (float)error;
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return (talus_short_error)((bits + (rounded < error) + UINT16_MAX) >> 16);
}

static inline float talus_widen_error(talus_short_error error)
{
    const uint32_t bits = (uint32_t)error << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* How many cells of a level it takes to reach the last column, or row. */
static inline int talus_level_cells(int last, int level)
{
    return ((last - 1) >> level) + 1;
}

/* The column, or row, of level 0 that a level's is. */
static inline int talus_level_position(int last, int level, int index)
{
    return talus_mini(index << level, last);
}

/* The cell of a level that holds a position of level 0, and how far across it that lies. */
static inline int talus_level_locate(int last, int level, double position, double *fraction)
{
    const int cell = talus_mini((int)position >> level, talus_level_cells(last, level) - 1);
    const int from = cell << level;
    *fraction = (position - from) / (talus_level_position(last, level, cell + 1) - from);
    return cell;
}

static inline talus_region talus_level_area(talus_last_sample last, int level)
{
    return (talus_region){0, 0, talus_level_cells(last.column, level + 1),
                          talus_level_cells(last.row, level + 1)};
}

static inline talus_region talus_level_samples(talus_last_sample last, int level)
{
    return (talus_region){0, 0, talus_level_cells(last.column, level) + 1,
                          talus_level_cells(last.row, level) + 1};
}

static inline size_t talus_region_size(talus_region region)
{
    return (size_t)region.width * (size_t)region.height;
}

/* Where an item is in an array that holds the region row by row. */
static inline size_t talus_region_index(talus_region region, int column, int row)
{
    return (size_t)(row - region.row) * (size_t)region.width + (size_t)(column - region.column);
}

/* Its width or height is 0 or less if they do not overlap. */
static inline talus_region talus_region_meet(talus_region a, talus_region b)
{
    const int column = talus_maxi(a.column, b.column), row = talus_maxi(a.row, b.row);
    return (talus_region){column, row, talus_mini(a.column + a.width, b.column + b.width) - column,
                          talus_mini(a.row + a.height, b.row + b.height) - row};
}

static inline talus_region talus_region_grown(talus_region region, int margin)
{
    return (talus_region){region.column - margin, region.row - margin, region.width + 2 * margin,
                          region.height + 2 * margin};
}

/* The squares, so many levels finer, that lie in an area. Some may be off the terrain. */
static inline talus_region talus_area_finer(talus_region area, int levels)
{
    return (talus_region){area.column << levels, area.row << levels, area.width << levels,
                          area.height << levels};
}

/* The squares, so many levels coarser, that touch an area. */
static inline talus_region talus_area_coarser(talus_region area, int levels)
{
    const int column = area.column >> levels, row = area.row >> levels;
    return (talus_region){column, row, ((area.column + area.width - 1) >> levels) + 1 - column,
                          ((area.row + area.height - 1) >> levels) + 1 - row};
}

static inline talus_square *talus_patch_square(const talus_patch *patch, int column, int row)
{
    return &patch->squares[talus_region_index(patch->area, column, row)];
}

/* A patch with no memory yet, over as much of the area as lies on the terrain. */
talus_patch talus_patch_over(talus_last_sample last, int level, talus_region area);

/* Release a patch also after a failure. */
bool talus_patch_allocate(talus_patch *patch, bool with_squares, talus_error *error);
void talus_patch_release(talus_patch *patch);

/* Copies the samples that the two have in common, from the same level or a finer one. From the
 * same, it also copies the squares. */
bool talus_patch_copy(talus_patch *to, const talus_patch *from, talus_error *error);

/* Copies the overlap of two arrays that each hold their region row by row. */
void talus_region_copy(void *to, talus_region to_region, const void *from, talus_region from_region,
                       size_t item_size);

#endif
