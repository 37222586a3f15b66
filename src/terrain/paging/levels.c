#include "terrain/paging/levels.h"

#include "terrain/paging/squares.h"
#include "util/error.h"

/* The source is read in strips of about so many samples, which stay in the processor's cache. */
enum { STRIP_SAMPLES = 1 << 19, LEAST_STRIP_ROWS = 64 };

/* Measures the levels above a base in turn, and copies the last into the patch. */
static bool measure_up(const talus_patch *base, talus_patch *patch, talus_error *error)
{
    talus_patch made[TALUS_BASE_STEP] = {0};
    const talus_patch *finer = base;
    bool measured = true;
    for (int k = 0; measured && finer->level < patch->level; finer = &made[k++])
        measured = talus_measure_next(base, finer, &made[k], error);
    measured = measured && talus_patch_copy(patch, finer, error);
    for (int k = 0; k < TALUS_BASE_STEP; k++)
        talus_patch_release(&made[k]);
    return measured;
}

static bool read_strip(talus_levels *levels, talus_region area, talus_patch *patch,
                       talus_error *error)
{
    talus_patch finest = talus_patch_over(patch->last, 0, talus_area_finer(area, patch->level));
    talus_patch third = {0};
    bool read = talus_filled_read(&levels->source, &finest, error);
    if (!patch->squares)
        read = read && talus_patch_copy(patch, &finest, error);
    else if (patch->level == TALUS_FIRST_INDEXED)
        read = read && talus_measure_third(&finest, levels->compute, &third, error) &&
               talus_patch_copy(patch, &third, error);
    else
        read = read && talus_measure_finest(&finest, error) && measure_up(&finest, patch, error);
    talus_patch_release(&finest);
    talus_patch_release(&third);
    return read;
}

/* Fills in a patch that has its memory, without the index's tiles of its level. */
static bool derive(talus_levels *levels, talus_patch *patch, talus_error *error)
{
    const int shift = patch->level + 1;
    bool read = true;
    if (patch->level <= TALUS_FIRST_INDEXED) {
        talus_region strip = patch->area;
        strip.height =
            talus_maxi(STRIP_SAMPLES / (strip.width << shift), LEAST_STRIP_ROWS) >> shift;
        for (; read && strip.row < patch->area.row + patch->area.height; strip.row += strip.height)
            read = read_strip(levels, talus_region_meet(strip, patch->area), patch, error);
        return read;
    }
    const int steps = (patch->level - 1) % TALUS_BASE_STEP + 1;
    talus_patch base;
    read = talus_levels_read(levels, patch->level - steps, talus_area_finer(patch->area, steps),
                             TALUS_WITH_SQUARES, &base, error) &&
           measure_up(&base, patch, error);
    talus_patch_release(&base);
    return read;
}

bool talus_levels_measure(talus_levels *levels, int level, talus_region area, talus_patch *patch,
                          talus_error *error)
{
    *patch = talus_patch_over(levels->index.last, level, area);
    return talus_patch_allocate(patch, true, error) && derive(levels, patch, error);
}

static bool read_tile(talus_levels *levels, talus_patch *tile, talus_error *error)
{
    talus_error cause;
    if (talus_index_read(&levels->index, tile, &cause))
        return true;
    if (cause.code == TALUS_ERROR_FORMAT)
        atomic_store(&levels->found_damage, true);
    if (cause.code != TALUS_ERROR_FORMAT || !levels->mends)
        return talus_fail(error, cause.code, "%s", cause.message);
    if (!talus_levels_measure(levels, tile->level, tile->area, tile, error))
        return false;
    talus_index_write(&levels->index, tile, NULL); /* if that fails, it is measured each time */
    return true;
}

bool talus_levels_read(talus_levels *levels, int level, talus_region area, talus_patch_parts parts,
                       talus_patch *patch, talus_error *error)
{
    const talus_index *const index = &levels->index;
    *patch = talus_patch_over(index->last, level, area);
    if (!talus_patch_allocate(patch, parts == TALUS_WITH_SQUARES, error))
        return false;
    if (level < index->first && level <= TALUS_FIRST_INDEXED)
        return derive(levels, patch, error);
    /* A tile at a time, which also bounds the memory of those that have to be measured. */
    const talus_region tiles = talus_area_coarser(patch->area, TALUS_TILE_SHIFT);
    bool read = true;
    for (int k = 0; read && k < tiles.width * tiles.height; k++) {
        talus_patch tile = talus_index_tile(index, level, tiles.column + k % tiles.width,
                                            tiles.row + k / tiles.width);
        const talus_region needed = talus_region_meet(tile.area, patch->area);
        read = (level < index->first ? talus_levels_measure(levels, level, needed, &tile, error)
                                     : read_tile(levels, &tile, error)) &&
               talus_patch_copy(patch, &tile, error);
        talus_patch_release(&tile);
    }
    return read;
}
