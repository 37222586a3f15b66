#include "graphics/roam/fifo_pages.h"

enum { IN_PAGE = TALUS_PAGE_CELLS - 1, IN_KNOWN = TALUS_KNOWN_PAGES_SIDE - 1 };

/* `at` is a column and row of the page level. */
static TALUS_INLINE talus_page_view find_page(talus_page_gather *gather, talus_point at)
{
    const int i = at.x >> TALUS_PAGE_SHIFT, j = at.y >> TALUS_PAGE_SHIFT;
    talus_known_page *const known = &gather->known[j & IN_KNOWN][i & IN_KNOWN];
    if (known->i != i || known->j != j || !known->view.bounds)
        *known = (talus_known_page){
            i, j, talus_page_view_of(gather->tree, (talus_page_key){gather->level, i, j})};
    return known->view;
}

/* A child on the edge of a page is in two. */
static void locate_child(talus_page_gather *gather, talus_point at, int i)
{
    const talus_page_view page = find_page(gather, at);
    const talus_page_view other = find_page(gather, (talus_point){at.x - 1, at.y - 1});
    gather->bounds[i] =
        talus_page_view_at(page, talus_page_bounds_index(at.x & IN_PAGE, at.y & IN_PAGE));
    gather->available[i] = page.in_memory & other.in_memory;
}

static TALUS_INLINE int square_of(talus_point at)
{
    return ((at.y & IN_PAGE) >> 1) * TALUS_LATTICE_SIDE + ((at.x & IN_PAGE) >> 1);
}

static TALUS_INLINE bool is_near_page_edge(int position)
{
    return ((position + 1) & IN_PAGE) <= 2;
}

static void locate_batch(talus_page_gather *gather)
{
    const int level = gather->level;
    const talus_point *parent = gather->next;
    for (int i = 0; i < TALUS_BATCH && parent < gather->end; i += TALUS_CHILDREN, parent++) {
        const talus_point at = {parent->x >> level, parent->y >> level};
        if (is_near_page_edge(at.x) || is_near_page_edge(at.y)) {
            for (int k = 0; k < TALUS_CHILDREN; k++)
                locate_child(gather, talus_point_add(at, gather->offsets[k]), i + k);
        } else {
            const talus_page_view page = find_page(gather, at);
#pragma GCC unroll 4
            for (int k = 0; k < TALUS_CHILDREN; k++) {
                gather->bounds[i + k] = talus_page_view_at(page, square_of(at) + gather->steps[k]);
                gather->available[i + k] = page.in_memory;
            }
        }
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_CHILDREN; k++)
            __builtin_prefetch(&gather->bounds[i + k]->low);
    }
    gather->next = parent;
}

void talus_page_gather_begin(talus_page_gather *gather, const talus_bintree *tree,
                             const talus_fifo_queue *queue, const talus_fifo_run *run)
{
    const int level = talus_page_level(&tree->shape, run->level + 1);
    *gather = (talus_page_gather){.tree = tree,
                                  .next = queue->centres + run->begin,
                                  .end = queue->centres + run->end,
                                  .level = level};
    /* The steps are the same for all diamonds of the level, so any will do to measure them. */
    const int position = talus_level_is_axis_aligned(run->level) ? 3 : 2;
    for (int k = 0; k < TALUS_CHILDREN; k++) {
        const talus_point to = talus_child_offset(talus_fifo_corner(&tree->shape, run->level, k));
        const talus_point offset = gather->offsets[k] = (talus_point){to.x >> level, to.y >> level};
        gather->steps[k] = talus_page_bounds_index(position + offset.x, position + offset.y) -
                           square_of((talus_point){position, position});
    }
    locate_batch(gather);
}

void talus_page_gather_next(talus_page_gather *restrict gather, talus_batch *restrict batch)
{
    const float water_level = gather->tree->water_level;
    const size_t count = (size_t)batch->count;
    for (size_t i = 0; i < count; i++) {
        const talus_page_bounds bounds = *gather->bounds[i];
        talus_batch_set_bounds(batch, i, (talus_bounds){bounds.error, bounds.low, bounds.high});
    }
    /* Apart from the copying, so that it is done a vector at a time. */
    for (size_t i = 0; i < count; i++) {
        const talus_page_bounds bounds = {batch->error[i], batch->low[i], batch->high[i]};
        talus_batch_set_bounds(batch, i,
                               talus_bounds_from_page(bounds, gather->available[i], water_level));
    }
    locate_batch(gather);
}
