/* Connected-component labelling, by union-find over the runs of voids in each row. Voids that touch
 * diagonally are connected. */
#include "terrain/large_voids.h"

#include "math/scalar.h"
#include "util/bits.h"
#include "util/memory.h"

#include <stdlib.h>

/* An area is large if it has more samples than a hundredth of the terrain, kept between these. */
enum { ALWAYS_SMALL = 16, ALWAYS_LARGE = 1024 };

/* Voids side by side in a row, from `first` up to `end`. */
typedef struct run {
    uint16_t row, first, end;
    uint16_t size;   /* for a root: its area's samples, counted no further than ALWAYS_LARGE + 1 */
    uint32_t parent; /* itself for a root */
} run;

typedef struct run_list {
    run *runs;
    size_t count, capacity;
} run_list;

static uint32_t root_of(run *runs, uint32_t index)
{
    while (runs[index].parent != index)
        index = runs[index].parent = runs[runs[index].parent].parent;
    return index;
}

static void join(run *runs, uint32_t older, uint32_t newer)
{
    const uint32_t root = root_of(runs, older), other = root_of(runs, newer);
    if (root == other)
        return;
    runs[other].parent = root;
    runs[root].size = (uint16_t)talus_mini(runs[root].size + runs[other].size, ALWAYS_LARGE + 1);
}

/* The first column from `column` on whose void bit is `wanted`, or else the row's length. */
static int find_in_row(const talus_height_view *view, int row, int column, bool wanted)
{
    const size_t count = view->stride * (size_t)view->region.height;
    for (; column < view->region.width; column += 32) {
        const uint64_t bits =
            talus_bits_from(view->voids, count, talus_height_index(view, column, row));
        const uint32_t found = (uint32_t)(wanted ? bits : ~bits);
        if (found)
            return talus_mini(column + __builtin_ctz(found), view->region.width);
    }
    return view->region.width;
}

/* Adds a row's runs, and joins them to those of the row before, which start at `above`. */
static bool add_row(run_list *list, const talus_height_view *view, int row, size_t above,
                    talus_region whole, talus_error *error)
{
    const size_t above_end = list->count;
    const int width = view->region.width;
    for (int first, end = 0; (first = find_in_row(view, row, end, true)) < width;) {
        end = find_in_row(view, row, first, false);
        if (!talus_reserve(&list->runs, &list->capacity, list->count + 1, sizeof(run), error))
            return false;
        const bool on_edge = row == whole.row || row == whole.row + whole.height - 1 ||
                             first == whole.column || end == whole.column + whole.width;
        const int size = talus_mini(on_edge ? INT32_MAX : end - first, ALWAYS_LARGE + 1);
        const uint32_t index = (uint32_t)list->count++;
        list->runs[index] =
            (run){(uint16_t)row, (uint16_t)first, (uint16_t)end, (uint16_t)size, index};
        while (above < above_end && list->runs[above].end < first)
            above++;
        for (size_t i = above; i < above_end && list->runs[i].first <= end; i++)
            join(list->runs, (uint32_t)i, index);
    }
    return true;
}

uint8_t *talus_large_voids_find(const talus_height_view *view, talus_region whole, int level,
                                talus_error *error)
{
    run_list list = {0};
    bool listed = true;
    size_t above = 0;
    for (int row = 0; listed && row < view->region.height; row++) {
        const size_t start = list.count;
        listed = add_row(&list, view, row, above, whole, error);
        above = start;
    }
    const size_t count = view->stride * (size_t)view->region.height;
    const double covered = ldexp(1, 2 * level); /* by each sample */
    const double hundredth = covered * whole.width * whole.height / 100;
    const int most_if_small = (int)(talus_clamp(hundredth, ALWAYS_SMALL, ALWAYS_LARGE) / covered);
    uint8_t *const large = listed ? talus_allocate(talus_bytes_for_bits(count), 1, error) : NULL;
    for (uint32_t i = 0; large && i < list.count; i++) {
        const run voids = list.runs[i];
        if (list.runs[root_of(list.runs, i)].size > most_if_small)
            talus_bits_set(large, talus_height_index(view, voids.first, voids.row),
                           talus_height_index(view, voids.end, voids.row));
    }
    free(list.runs);
    return large;
}
