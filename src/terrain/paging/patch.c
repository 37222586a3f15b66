#include "terrain/paging/patch.h"

#include "util/memory.h"

#include <stdlib.h>

talus_patch talus_patch_over(talus_last_sample last, int level, talus_region area)
{
    area = talus_region_meet(area, talus_level_area(last, level));
    const talus_region corners = {2 * area.column, 2 * area.row, 2 * area.width + 1,
                                  2 * area.height + 1};
    return (talus_patch){last, level, area,
                         .samples = talus_region_meet(corners, talus_level_samples(last, level))};
}

bool talus_patch_allocate(talus_patch *patch, bool with_squares, talus_error *error)
{
    patch->heights = talus_allocate(talus_region_size(patch->samples), sizeof(float), error);
    if (with_squares)
        patch->squares =
            talus_allocate(talus_region_size(patch->area), sizeof(talus_square), error);
    return patch->heights && (patch->squares || !with_squares);
}

void talus_patch_release(talus_patch *patch)
{
    free(patch->heights);
    free(patch->voids);
    free(patch->squares);
    *patch = (talus_patch){0};
}

void talus_region_copy(void *to, talus_region to_region, const void *from, talus_region from_region,
                       size_t item_size)
{
    const talus_region both = talus_region_meet(to_region, from_region);
    for (int row = both.row; both.width > 0 && row < both.row + both.height; row++)
        memcpy((char *)to + talus_region_index(to_region, both.column, row) * item_size,
               (const char *)from + talus_region_index(from_region, both.column, row) * item_size,
               (size_t)both.width * item_size);
}

/* The finer patch must be made of whole squares of the coarser level, or end with the terrain. */
static void subsample(talus_patch *to, const talus_patch *from)
{
    const int steps = to->level - from->level;
    const talus_region covered =
        talus_patch_over(to->last, to->level, talus_area_coarser(from->area, steps)).samples;
    const talus_region both = talus_region_meet(to->samples, covered);
    const int last_column = from->samples.column + from->samples.width - 1;
    const int last_row = from->samples.row + from->samples.height - 1;
    for (int row = both.row; row < both.row + both.height; row++)
        for (int column = both.column; column < both.column + both.width; column++) {
            const size_t target = talus_region_index(to->samples, column, row);
            const size_t source =
                talus_region_index(from->samples, talus_level_position(last_column, steps, column),
                                   talus_level_position(last_row, steps, row));
            to->heights[target] = from->heights[source];
            if (from->voids)
                to->voids[target] = from->voids[source];
        }
}

bool talus_patch_copy(talus_patch *to, const talus_patch *from, talus_error *error)
{
    if (from->voids && !to->voids &&
        !(to->voids = talus_allocate(talus_region_size(to->samples), 1, error)))
        return false;
    if (to->level > from->level) {
        subsample(to, from);
        return true;
    }
    talus_region_copy(to->heights, to->samples, from->heights, from->samples, sizeof(float));
    if (from->voids)
        talus_region_copy(to->voids, to->samples, from->voids, from->samples, 1);
    if (to->squares)
        talus_region_copy(to->squares, to->area, from->squares, from->area, sizeof(talus_square));
    return true;
}
