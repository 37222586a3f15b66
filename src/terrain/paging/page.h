/* A square of one level's samples, with the bounds of the diamonds that are centred on them. */
#ifndef TALUS_TERRAIN_PAGING_PAGE_H
#define TALUS_TERRAIN_PAGING_PAGE_H

#include "terrain/paging/patch.h"

enum { TALUS_PAGE_SHIFT = 7, TALUS_PAGE_CELLS = 1 << TALUS_PAGE_SHIFT, TALUS_PAGED_LEVELS = 20 };

/* Page (i, j) has its level's samples from (128 i, 128 j) to (128 i + 128, 128 j + 128), both
 * included, or as far as the level goes. */
typedef struct talus_page_key {
    int level, i, j;
} talus_page_key;

typedef struct talus_page_bounds {
    float error;     /* no sample of level 0 lies further off its triangles or any descendant's */
    float low, high; /* of the heights under it and all its descendants */
} talus_page_bounds;

/* The diamonds of a page make three lattices: on the squares' north edges, on their west edges and
 * in their middles. A mesher reads one at a time, so they are stored apart. */
enum {
    TALUS_LATTICE_SIDE = TALUS_PAGE_CELLS / 2 + 1,
    TALUS_PAGE_DIAMONDS = 3 * TALUS_LATTICE_SIDE * TALUS_LATTICE_SIDE
};

/* For a column and row counted from the page's own first, of which one or both are odd. */
static inline int talus_page_bounds_index(int column, int row)
{
    const int lattice = (column & 1) + 2 * (row & 1) - 1;
    return (lattice * TALUS_LATTICE_SIDE + (row >> 1)) * TALUS_LATTICE_SIDE + (column >> 1);
}

typedef struct talus_page {
    talus_page_key key;
    talus_height_view heights;       /* in the level's columns and rows */
    const talus_page_bounds *bounds; /* see talus_page_bounds_index */
    /* Over all the diamonds of each of the four finer pages: north-west, north-east, and so on. */
    talus_page_bounds children[4];
    size_t bytes;
} talus_page;

/* How much a page is wanted: 0 for not at all, and else any priority that is higher for a more
 * urgent one. `bounds` cover all its diamonds. */
typedef double talus_page_criterion(void *user, talus_page_key key, talus_page_bounds bounds);

/* The columns and rows of pages that a level has. */
static inline talus_region talus_level_pages(talus_last_sample last, int level)
{
    return talus_area_coarser(talus_level_area(last, level), TALUS_PAGE_SHIFT - 1);
}

/* The squares that a page is made from: its own, and one more all round. */
talus_region talus_page_area(talus_page_key key);

/* From a patch over that area. The page is one block, to be given to free(). */
talus_page *talus_page_create(talus_page_key key, const talus_patch *patch, talus_error *error);

#endif
