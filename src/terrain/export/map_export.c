/* A map's way to its files: sized, cut into tiles, resampled, and written. */
#include "terrain/export/file_set.h"
#include "terrain/export/formats.h"
#include "terrain/export/paged_tiles.h"
#include "terrain/paging/paged_ground.h"
#include "terrain/paging/pages.h"
#include "util/description.h"
#include "util/progress_part.h"

static const double RANGE_FRACTION =
    0.2; /* of the progress, for finding the range of the heights */

typedef struct map_export {
    talus_map_export_desc desc; /* with a paged terrain's frame in place of its overview */
    const talus_paged *paged;   /* NULL for a resident terrain */
    const talus_export_format *format;
    talus_map map;
    talus_file_set set;
    double z_scale, z_offset;
    bool has_voids;
} map_export;

static bool choose_source(map_export *e, talus_error *error)
{
    const talus_terrain *const terrain = e->desc.terrain;
    talus_drape colours;
    if (e->desc.kind != TALUS_MAP_HEIGHT && !e->format->has_colours)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "a colour or normal map must be a .png");
    switch (e->desc.kind) {
    case TALUS_MAP_HEIGHT:
        e->has_voids =
            e->format->has_voids &&
            (terrain->void_count > 0 || talus_paged_describe(e->paged).has_voids) &&
            (terrain->void_mode == TALUS_VOIDS_AUTO || terrain->void_mode == TALUS_VOIDS_HOLE);
        e->map.source = talus_elevation_source(terrain, e->has_voids);
        e->map.source.paged = e->paged;
        return true;
    case TALUS_MAP_COLOUR:
        if (!talus_drape_place(&colours, e->desc.colours, terrain, error))
            return false;
        e->map.source = talus_colour_source(terrain, &colours);
        return true;
    case TALUS_MAP_NORMAL:
        e->map.source = talus_normal_source(terrain);
        e->map.source.paged = e->paged;
        return true;
    }
    return talus_fail(error, TALUS_ERROR_ARGUMENT, "there is no such kind of map");
}

static bool choose_size(map_export *e, talus_error *error)
{
    const talus_map_export_desc *const desc = &e->desc;
    int64_t width = desc->terrain->width, height = desc->terrain->height;
    if (desc->width != 0 || desc->height != 0) {
        if (desc->width < 2 || desc->height < 2)
            return talus_fail(error, TALUS_ERROR_ARGUMENT, "a map needs 2 or more pixels a side");
        width = (desc->width - INT64_C(1)) * talus_maxi(desc->tile_columns, 1) + 1;
        height = (desc->height - INT64_C(1)) * talus_maxi(desc->tile_rows, 1) + 1;
    }
    if (e->paged && !talus_paged_size_fits(width, height, error))
        return false;
    if (!e->paged &&
        (width > TALUS_MAX_SIDE || height > TALUS_MAX_SIDE || width * height > TALUS_MAX_SAMPLES))
        return talus_fail(error, TALUS_ERROR_LIMIT,
                          "a map of %.0fx%.0f is past the limit of %d a side and %d in all",
                          (double)width, (double)height, TALUS_MAX_SIDE, TALUS_MAX_SAMPLES);
    e->map.width = (int)width;
    e->map.height = (int)height;
    /* Some writers hold a whole file. */
    return !e->paged ||
           talus_paged_tiles_fit(e->paged, e->map.width - 1, e->map.height - 1, desc->tile_columns,
                                 desc->tile_rows, sizeof(float), error);
}

static bool read_desc(map_export *e, const talus_map_export_desc *given, talus_error *error)
{
    *e = (map_export){0};
    const talus_map_export_desc *const desc = &e->desc;
    if (!talus_description_copy(&e->desc, sizeof e->desc, given, error))
        return false;
    if (!desc->path || !desc->terrain)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "an export needs a path and a terrain");
    e->paged = talus_paged_of(desc->terrain);
    if (e->paged)
        e->desc.terrain = talus_paged_frame(e->paged);
    e->map.compute = desc->compute;
    e->format = talus_export_format_of(desc->path, TALUS_EXPORT_MAP, error);
    return e->format &&
           talus_tiles_check(desc->terrain, desc->tile_columns, desc->tile_rows, error) &&
           choose_size(e, error) && choose_source(e, error);
}

static bool measure_range(const talus_map *map, talus_progress progress, talus_range *range,
                          talus_error *error)
{
    talus_map_rows *const rows =
        talus_map_rows_create(map, (talus_region){0, 0, map->width, map->height}, progress, error);
    bool going = rows != NULL;
    *range = (talus_range){INFINITY, -INFINITY};
    for (int row = 0; going && row < map->height; row++) {
        const float *const heights = talus_map_row(rows, row, error);
        going = heights != NULL;
        for (int i = 0; going && i < map->width; i++)
            *range = (talus_range){talus_minf(range->low, heights[i]),
                                   talus_maxf(range->high, heights[i])};
    }
    talus_map_rows_destroy(rows);
    return going;
}

/* Spreads the 16-bit levels over the map's heights, whose range resampling may have narrowed. */
static bool choose_levels(map_export *e, talus_progress progress, talus_error *error)
{
    const talus_terrain *const terrain = e->desc.terrain;
    talus_range range = {terrain->min, terrain->max};
    if (e->desc.width != 0 && !measure_range(&e->map, progress, &range, error))
        return false;
    e->z_offset = range.low;
    e->z_scale = range.high > range.low ? ((double)range.high - range.low) / UINT16_MAX : 1;
    return true;
}

/* The first pixel of a tile along one axis. It is also the last of the tile before. */
static int tile_start(int pixels, int tiles, int tile)
{
    return (int)((int64_t)tile * (pixels - 1) / tiles);
}

static talus_region tile_region(const map_export *e, int column, int row)
{
    const int west = tile_start(e->map.width, e->set.columns, column);
    const int north = tile_start(e->map.height, e->set.rows, row);
    return (talus_region){west, north,
                          tile_start(e->map.width, e->set.columns, column + 1) - west + 1,
                          tile_start(e->map.height, e->set.rows, row + 1) - north + 1};
}

static bool write_tile(void *user, int column, int row, talus_output *output,
                       talus_progress progress, talus_error *error)
{
    const map_export *const e = user;
    const talus_region region = tile_region(e, column, row);
    const talus_map_tile tile = {.map = &e->map,
                                 .region = region,
                                 .rows = talus_map_rows_create(&e->map, region, progress, error),
                                 .z_scale = e->z_scale,
                                 .z_offset = e->z_offset,
                                 .has_voids = e->has_voids};
    const bool written = tile.rows && e->format->write_map(output->stream, &tile, error);
    talus_map_rows_destroy(tile.rows);
    return written;
}

static talus_map_export_info describe(const map_export *e, size_t files)
{
    const talus_terrain *const terrain = e->desc.terrain;
    const talus_region largest = tile_region(e, e->set.columns - 1, e->set.rows - 1);
    return (talus_map_export_info){
        .files = files,
        .width = largest.width,
        .height = largest.height,
        .cell_x = terrain->cell_x * ((terrain->width - 1.0) / (e->map.width - 1)),
        .cell_y = terrain->cell_y * ((terrain->height - 1.0) / (e->map.height - 1)),
        .z_scale = e->z_scale,
        .z_offset = e->z_offset};
}

bool talus_export_map(const talus_map_export_desc *desc, talus_map_export_info *info,
                      talus_error *error)
{
    map_export e;
    if (!read_desc(&e, desc, error) ||
        !talus_file_set_begin(&e.set, e.desc.path, desc->terrain, e.desc.tile_columns,
                              e.desc.tile_rows, e.desc.notes, error))
        return false;
    const bool has_levels = e.format->has_16_bits && e.desc.kind == TALUS_MAP_HEIGHT;
    talus_progress_part ranging = {e.desc.progress, 0,
                                   has_levels && e.desc.width != 0 ? RANGE_FRACTION : 0};
    talus_progress_part writing = {e.desc.progress, ranging.length, 1 - ranging.length};
    size_t files = 0;
    const bool done =
        (!has_levels || choose_levels(&e, talus_progress_of(&ranging), error)) &&
        talus_file_set_write(&e.set, write_tile, &e, talus_progress_of(&writing), &files, error);
    if (done && info)
        *info = describe(&e, files);
    talus_file_set_release(&e.set);
    return done;
}
