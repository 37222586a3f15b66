#include "terrain/export/paged_tiles.h"

#include "terrain/paging/pages.h"
#include "terrain/tin/domain.h"
#include "terrain/tin/part.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

static double tile_side(int cells, int tiles)
{
    return ceil((double)cells / talus_maxi(tiles, 1)) + 1;
}

bool talus_paged_tiles_fit(const talus_paged *paged, int cells_across, int cells_down, int columns,
                           int rows, double bytes_a_sample, talus_error *error)
{
    const double memory = (double)talus_paged_describe(paged).memory;
    const double most = talus_min(memory / bytes_a_sample, TALUS_MAX_SAMPLES);
    const double width = tile_side(cells_across, columns), height = tile_side(cells_down, rows);
    const double longest = TALUS_MAX_SIDE - 2; /* with a sample more on each side */
    if (width * height <= most && talus_max(width, height) <= longest)
        return true;
    const double cells = floor(talus_min(sqrt(most), longest)) - 1;
    char limit[60];
    if (width * height > most)
        snprintf(limit, sizeof limit, "the memory limit of %.0f MB", memory / (1 << 20));
    else
        snprintf(limit, sizeof limit, "the limit of %.0f a side", longest);
    return talus_fail(error, TALUS_ERROR_LIMIT,
                      "a file of %.0fx%.0f samples is too large for %s; tiles=%.0fx%.0f would do",
                      width, height, limit, ceil(cells_across / cells), ceil(cells_down / cells));
}

static talus_terrain *read_with_whole_range(const talus_paged *paged, talus_region region,
                                            talus_error *error)
{
    talus_terrain *const terrain = talus_paged_read(paged, 0, region, NULL, error);
    if (terrain) {
        terrain->min = talus_paged_frame(paged)->min;
        terrain->max = talus_paged_frame(paged)->max;
    }
    return terrain;
}

bool talus_surrounded_read(talus_surrounded *samples, const talus_paged *paged, talus_region region,
                           talus_error *error)
{
    samples->region = talus_region_grow(region, 1, talus_paged_level(paged, 0));
    samples->terrain = read_with_whole_range(paged, samples->region, error);
    return samples->terrain != NULL;
}

/* From the columns and rows of the whole, so that neighbours agree bit for bit. */
static bool place_in_whole(talus_meshed_tile *tile, const talus_terrain *whole, talus_region region,
                           talus_error *error)
{
    talus_arrays *const arrays = &tile->arrays;
    *arrays = talus_tin_tile_at(tile->tin, 0, 0).arrays;
    tile->positions = talus_allocate(arrays->vertex_count + 1, 3 * sizeof(float), error);
    tile->numbers = talus_allocate(arrays->vertex_count + 1, sizeof(uint32_t), error);
    if (!tile->positions || !tile->numbers)
        return false;
    for (size_t i = 0; i < arrays->vertex_count; i++) {
        const int column = region.column + (int)arrays->samples[i] % region.width;
        const int row = region.row + (int)arrays->samples[i] / region.width;
        const talus_vec3 at = talus_grid_to_world(whole, (talus_vec3){column, row, 0});
        tile->numbers[i] = (uint32_t)talus_region_index(tile->samples.region, column, row);
        tile->positions[3 * i] = (float)at.x;
        tile->positions[3 * i + 1] = (float)at.y;
        tile->positions[3 * i + 2] = arrays->positions[3 * i + 2];
    }
    arrays->positions = tile->positions;
    arrays->samples = tile->numbers;
    return true;
}

bool talus_meshed_tile_make(talus_meshed_tile *tile, const talus_paged *paged,
                            const talus_tin_desc *desc, int column, int row, talus_error *error)
{
    *tile = (talus_meshed_tile){0};
    const talus_terrain *const whole = talus_paged_frame(paged);
    const talus_tin_axis x = {whole->width - 1, talus_maxi(desc->tile_columns, 1)};
    const talus_tin_axis y = {whole->height - 1, talus_maxi(desc->tile_rows, 1)};
    const int west = talus_tin_tile_start(x, column), north = talus_tin_tile_start(y, row);
    const talus_region region = {west, north, talus_tin_tile_start(x, column + 1) - west + 1,
                                 talus_tin_tile_start(y, row + 1) - north + 1};
    if (!talus_surrounded_read(&tile->samples, paged, region, error))
        return false;
    talus_tin_desc alone = *desc;
    alone.tile_columns = alone.tile_rows = 1;
    talus_terrain *const part = read_with_whole_range(paged, region, error);
    if (part)
        tile->tin =
            talus_tin_create_part(part, tile->samples.terrain, west - tile->samples.region.column,
                                  north - tile->samples.region.row, &alone, error);
    talus_terrain_destroy(part);
    return tile->tin && place_in_whole(tile, whole, region, error);
}

void talus_meshed_tile_release(talus_meshed_tile *tile)
{
    talus_terrain_destroy(tile->samples.terrain);
    talus_tin_destroy(tile->tin);
    free(tile->positions);
    free(tile->numbers);
}
