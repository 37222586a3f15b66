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

typedef struct talus_page {
    talus_page_key key;
    talus_height_view heights; /* in the level's columns and rows */
    /* Indexed like the heights. Where both column and row are even, there are zeros. */
    const talus_page_bounds *bounds;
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
