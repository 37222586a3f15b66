/* The pages in memory, as the mesher sees them. They change only in an update, so none of this
 * takes a lock or waits.
 *
 * Every sample but the four corners is the centre of one diamond of the bintree. One of radius 2^k
 * is a sample of level k with an odd column or row there, and that level's page holds its bounds.
 *
 * Invariants: bounds are nested, across pages and levels too. A page is in memory only while every
 * page of the next coarser level that touches it is. So if a diamond is *available*, which means
 * that every page of its level that holds its centre is in memory, then both its parents are. */
#ifndef TALUS_TERRAIN_PAGING_PAGES_H
#define TALUS_TERRAIN_PAGING_PAGES_H

#include "talus/paged.h"
#include "terrain/paging/page.h"

/* Has the size, cells, range, georeference and settings of the whole, for talus_grid_to_world and
 * the like. It has no heights and no pyramid. */
const talus_terrain *talus_paged_frame(const talus_paged *paged);

/* talus_paged_update, which also asks for the pages that the criterion wants, from the coarsest
 * down, as many as there is room for. Others stay until their room is needed. */
void talus_pages_update(talus_paged *paged, talus_page_criterion *criterion, void *user);

/* NULL unless it is in memory. Good until the next update or talus_paged_sync. */
const talus_page *talus_pages_find(const talus_paged *paged, talus_page_key key);

/* Reads a page for the caller alone, who gives it to free(). This one waits for the source. */
talus_page *talus_pages_read(const talus_paged *paged, talus_page_key key, talus_error *error);

/* The height that voids have in the pages, or NaN if they keep their invented ones. */
float talus_paged_flood(const talus_paged *paged);

/* The bounds of the valid diamond with that centre, in samples of level 0 and not clamped. False,
 * leaving `bounds` as it was, unless the diamond is available. */
bool talus_pages_bounds(const talus_paged *paged, int column, int row, talus_page_bounds *bounds);

/* The height of a vertex, likewise not clamped. If its page is not in memory, that of the finest
 * ground that is. */
float talus_pages_height(const talus_paged *paged, int column, int row);

/* Gives the first page to have come or gone after `*revision`, which starts at 0, and advances
 * that; or returns false. A level of -1 means that anything may have changed. */
bool talus_pages_next_change(const talus_paged *paged, uint64_t *revision, talus_page_key *key);

#endif
