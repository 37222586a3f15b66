/* The bounds of a paged terrain's diamonds, which lie in its pages (terrain/paging/pages.h).
 *
 * A diamond is unavailable until every page that holds its centre is in memory, and is not split
 * until then. Its parents are available whenever it is, so that test is nested like the others, and
 * no order of pages can crack the mesh. An unavailable leaf must still be culled and measured: it
 * takes the bounds of its whole page, which a coarser page has. */
#ifndef TALUS_GRAPHICS_ROAM_PAGED_BOUNDS_H
#define TALUS_GRAPHICS_ROAM_PAGED_BOUNDS_H

#include "graphics/roam/bintree.h"

/* The level of the pages that hold a level of the bintree. */
static inline int talus_page_level(const talus_shape *shape, int level)
{
    return talus_level_shift(shape, level) - 1;
}

/* The bounds of one page's diamonds, whether it is in memory or not. */
typedef struct talus_page_view {
    const talus_page_bounds *bounds;
    int32_t in_memory; /* all ones; or 0, and then there is one item for all */
} talus_page_view;

talus_page_view talus_page_view_of(const talus_bintree *tree, talus_page_key key);

/* For a talus_page_bounds_index. */
static TALUS_INLINE const talus_page_bounds *talus_page_view_at(talus_page_view view, int index)
{
    return view.bounds + (index & view.in_memory);
}

static TALUS_INLINE talus_bounds talus_bounds_from_page(talus_page_bounds bounds, bool available,
                                                        float water_level)
{
    const float error = available ? bounds.error : talus_unavailable(bounds.error);
    return talus_up_to_water((talus_bounds){error, bounds.low, bounds.high}, water_level);
}

#endif
