#include "graphics/roam/paged_bounds.h"

talus_page_view talus_page_view_of(const talus_bintree *tree, talus_page_key key)
{
    const talus_page *page = talus_pages_find(tree->paged, key);
    if (page)
        return (talus_page_view){page->bounds, -1};
    /* The coarsest pages are always in memory. */
    for (talus_page_key above;; key = above) {
        above = (talus_page_key){key.level + 1, key.i / 2, key.j / 2};
        if ((page = talus_pages_find(tree->paged, above)))
            return (talus_page_view){&page->children[key.i % 2 + key.j % 2 * 2], 0};
    }
}

talus_bounds talus_paged_diamond_bounds(const talus_bintree *tree, int level, talus_point centre)
{
    talus_page_bounds bounds;
    if (talus_pages_bounds(tree->paged, centre.x, centre.y, &bounds))
        return talus_bounds_from_page(bounds, true, tree->water_level);
    const int page_level = talus_page_level(&tree->shape, level);
    const int shift = page_level + TALUS_PAGE_SHIFT;
    const talus_page_key key = {page_level, talus_mini(centre.x, tree->shape.last.x - 1) >> shift,
                                talus_mini(centre.y, tree->shape.last.y - 1) >> shift};
    bounds = *talus_page_view_at(
        talus_page_view_of(tree, key),
        talus_page_bounds_index((centre.x >> page_level) - key.i * TALUS_PAGE_CELLS,
                                (centre.y >> page_level) - key.j * TALUS_PAGE_CELLS));
    return talus_bounds_from_page(bounds, false, tree->water_level);
}
