/* The index holds only what lies inside each square. Here that becomes nested bounds:
 *
 *     a diamond on an edge = its two quarters, and all that is finer in the 2x3 squares round it
 *     a square's diamond   = its halves, and the diamonds on its four edges
 *
 * The children of a diamond on an edge are squares of the finer level. Each takes in the 3x3 finer
 * squares round it, and those lie within the 2x3. */
#include "terrain/paging/page.h"

#include "util/bits.h"
#include "util/memory.h"

enum { PAGE_SQUARES = TALUS_PAGE_CELLS / 2 };

static talus_region own_area(talus_page_key key)
{
    return talus_area_finer((talus_region){key.i, key.j, 1, 1}, TALUS_PAGE_SHIFT - 1);
}

talus_region talus_page_area(talus_page_key key)
{
    return talus_region_grown(own_area(key), 1);
}

static talus_page_bounds unite(talus_page_bounds a, talus_page_bounds b)
{
    return (talus_page_bounds){talus_maxf(a.error, b.error), talus_minf(a.low, b.low),
                               talus_maxf(a.high, b.high)};
}

/* Of everything finer than this level, in those of the squares that the patch has. */
static talus_page_bounds finer_in(const talus_patch *patch, talus_region area)
{
    area = talus_region_meet(area, patch->area);
    talus_page_bounds all = {0, INFINITY, -INFINITY};
    for (int j = area.row; j < area.row + area.height; j++)
        for (int i = area.column; i < area.column + area.width; i++) {
            const talus_square *const square = talus_patch_square(patch, i, j);
            all = unite(all, (talus_page_bounds){talus_widen_error(square->finer), square->low,
                                                 square->high});
        }
    return all;
}

static float quarter_error(const talus_patch *patch, int i, int j, int side)
{
    const talus_region area = patch->area;
    const bool inside = i >= area.column && i < area.column + area.width && j >= area.row &&
                        j < area.row + area.height;
    return inside ? talus_widen_error(talus_patch_square(patch, i, j)->quarters[side]) : 0;
}

static talus_page_bounds edge_bounds(const talus_patch *patch, int column, int row)
{
    const int i = column / 2, j = row / 2;
    const bool along_row = column % 2;
    talus_page_bounds bounds =
        finer_in(patch, (talus_region){i - 1, j - 1, along_row ? 3 : 2, along_row ? 2 : 3});
    const float own = along_row ? talus_maxf(quarter_error(patch, i, j - 1, TALUS_SOUTH),
                                             quarter_error(patch, i, j, TALUS_NORTH))
                                : talus_maxf(quarter_error(patch, i - 1, j, TALUS_EAST),
                                             quarter_error(patch, i, j, TALUS_WEST));
    bounds.error = talus_maxf(bounds.error, own);
    return bounds;
}

static void nest(const talus_patch *patch, talus_region samples, talus_page_bounds *bounds)
{
    for (int y = 0; y < samples.height; y++)
        for (int x = !(y % 2); x < samples.width; x += 2)
            bounds[talus_page_bounds_index(x, y)] =
                edge_bounds(patch, samples.column + x, samples.row + y);
    for (int y = 1; y < samples.height; y += 2)
        for (int x = 1; x < samples.width; x += 2) {
            talus_page_bounds all = unite(bounds[talus_page_bounds_index(x - 1, y)],
                                          bounds[talus_page_bounds_index(x, y - 1)]);
            if (x + 1 < samples.width)
                all = unite(all, bounds[talus_page_bounds_index(x + 1, y)]);
            if (y + 1 < samples.height)
                all = unite(all, bounds[talus_page_bounds_index(x, y + 1)]);
            const talus_square *const square =
                talus_patch_square(patch, (samples.column + x) / 2, (samples.row + y) / 2);
            all.error = talus_maxf(all.error, talus_widen_error(square->halves));
            bounds[talus_page_bounds_index(x, y)] = all;
        }
}

talus_page *talus_page_create(talus_page_key key, const talus_patch *patch, talus_error *error)
{
    const talus_region own = own_area(key);
    const talus_region samples = talus_patch_over(patch->last, key.level, own).samples;
    const size_t count = talus_region_size(samples);
    const size_t bytes = sizeof(talus_page) + TALUS_PAGE_DIAMONDS * sizeof(talus_page_bounds) +
                         count * sizeof(float) + talus_bytes_for_bits(count);
    talus_page *const page = talus_allocate(bytes, 1, error);
    if (!page)
        return NULL;
    talus_page_bounds *const bounds = (talus_page_bounds *)(page + 1);
    float *const heights = (float *)(bounds + TALUS_PAGE_DIAMONDS);
    *page =
        (talus_page){key, {samples, (size_t)samples.width, heights, NULL}, bounds, .bytes = bytes};
    talus_region_copy(heights, samples, patch->heights, patch->samples, sizeof(float));
    if (patch->voids) {
        uint8_t marks[(TALUS_PAGE_CELLS + 1) * (TALUS_PAGE_CELLS + 1)] = {0};
        uint8_t *const bits = (uint8_t *)(heights + count);
        talus_region_copy(marks, samples, patch->voids, patch->samples, 1);
        talus_bits_pack(bits, marks, count);
        page->heights.voids = bits;
    }
    nest(patch, samples, bounds);
    for (int k = 0; k < 4; k++) {
        const int side = PAGE_SQUARES / 2;
        const talus_region child = {own.column + k % 2 * side, own.row + k / 2 * side, side, side};
        page->children[k] = finer_in(patch, talus_region_grown(child, 1));
    }
    return page;
}
