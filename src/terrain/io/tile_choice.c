/* Which of the files that were found make up the terrain. A download also holds previews, masks,
 * and second copies. */
#include "terrain/io/tiles.h"

#include "math/affine.h"
#include "terrain/io/raster.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Tiles that had to be read whole are kept up to so many samples; the rest are read again. */
enum { KEPT_SAMPLES = 1 << 27, NAME_SIZE = 300 };

static const double MOST_OVERLAP = 0.25; /* of the smaller of two adjacent tiles */

typedef struct choice {
    talus_tiles *tiles;
    talus_loader *loader;
    talus_reader *read;
    size_t kept_samples;
} choice;

static talus_raster_header grid_of(const talus_terrain *terrain)
{
    const talus_georeference *const place = &terrain->georeference;
    const talus_affine t = place->transform;
    talus_raster_header grid = {terrain->width, terrain->height, .narrow = !place->has_transform};
    if (!place->has_transform)
        return grid;
    grid.has_transform = true;
    grid.transform = t;
    grid.crs = place->crs[0] ? strdup(place->crs) : NULL;
    grid.in_degrees = place->degrees_per_unit > 0;
    grid.metres_per_unit = (talus_vec2){terrain->cell_x / hypot(t.column.x, t.column.y),
                                        terrain->cell_y / hypot(t.row.x, t.row.y)};
    return grid;
}

static bool read_header(choice *job, talus_mosaic_tile *tile, talus_tile_load *load, double from,
                        double to)
{
    talus_loader *const loader = &load->loader;
    bool read = talus_tile_load_begin(load, tile, job->loader, from, to);
    loader->header = &tile->grid;
    read = talus_tile_load_end(load, read && job->read(loader));
    tile->scale = loader->scale;
    tile->offset = loader->offset;
    tile->windowed = !loader->terrain;
    if (read && loader->terrain) {
        tile->grid = grid_of(loader->terrain);
        job->kept_samples += loader->header_only ? 0 : talus_sample_count(loader->terrain);
        if (!loader->header_only && (job->kept_samples <= KEPT_SAMPLES || job->tiles->count == 1))
            tile->terrain = loader->terrain;
    }
    /* A tile that is read whole again says it all again. */
    tile->notes = tile->windowed || tile->terrain ? strdup(load->notes) : NULL;
    if (!tile->terrain)
        talus_terrain_destroy(loader->terrain);
    if (!read)
        tile->grid.width = 0;
    return read;
}

bool talus_tile_read_header(talus_tiles *lone, talus_loader *loader, talus_reader *read)
{
    talus_tile_load load;
    return read_header(&(choice){lone, loader, read, 0}, &lone->items[0], &load, 0, 0) ||
           talus_tile_load_fail(&load, &lone->items[0], loader);
}

static bool has_readable_twin(const talus_tiles *tiles, const talus_mosaic_tile *tile)
{
    const char *const ending = strrchr(tile->member ? tile->member : tile->path, '.');
    for (size_t i = 0; ending && i < tiles->count; i++) {
        const talus_mosaic_tile *const other = &tiles->items[i];
        const char *const own = strrchr(other->member ? other->member : other->path, '.');
        if (other->grid.width > 0 && own && strcasecmp(own, ending) == 0)
            return true;
    }
    return false;
}

/* Leaves out the tiles whose width has been set to 0. */
static void compact(talus_tiles *tiles)
{
    size_t kept = 0;
    for (size_t i = 0; i < tiles->count; i++)
        if (tiles->items[i].grid.width > 0)
            tiles->items[kept++] = tiles->items[i];
        else
            talus_tile_release(&tiles->items[i]);
    tiles->count = kept;
}

/* The files that are left out for one reason, of which the first is named. */
typedef struct omission {
    size_t count;
    char first[NAME_SIZE];
    bool listed;
} omission;

static void omit(omission *omitted, talus_mosaic_tile *tile)
{
    if (omitted->count++ == 0)
        talus_tile_name(tile, omitted->first, sizeof omitted->first);
    omitted->listed |= tile->listed;
    tile->grid.width = 0;
}

static void finish_omission(const choice *job, const omission *omitted, bool warn, const char *why)
{
    compact(job->tiles);
    char others[48] = "";
    if (omitted->count > 1)
        snprintf(others, sizeof others, " and %zu more", omitted->count - 1);
    if (omitted->count > 0 && (warn || omitted->listed))
        talus_loader_warn(job->loader, "left out %s%s: %s", omitted->first, others, why);
    else if (omitted->count > 0)
        talus_loader_note(job->loader, "left out %s%s: %s", omitted->first, others, why);
}

/* `fault` gets the error of the first tile that should have been readable. With `hurry`, that ends
 * the reading of headers. */
static bool read_headers(choice *job, bool hurry, talus_error *fault)
{
    talus_tiles *const tiles = job->tiles;
    const double share = 1 / (double)tiles->count;
    talus_tile_load load;
    talus_loader_begin_stage(job->loader, 0.3);
    for (size_t i = 0; i < tiles->count && !(hurry && fault->code); i++) {
        talus_mosaic_tile *const tile = &tiles->items[i];
        if (!talus_loader_report(job->loader, (double)i * share))
            return false;
        if (read_header(job, tile, &load, (double)i * share, (double)(i + 1) * share))
            continue;
        if (load.error.code == TALUS_ERROR_CANCELLED)
            return talus_tile_load_fail(&load, tile, job->loader);
        talus_tile_load_fail(&load, tile, &(talus_loader){.error = &load.error});
        free(tile->notes);
        tile->notes = strdup(load.error.message);
        if (!fault->code && (tile->raster || tile->listed))
            *fault = load.error;
    }
    for (size_t i = 0; !fault->code && i < tiles->count; i++) {
        const talus_mosaic_tile *const tile = &tiles->items[i];
        if (tile->grid.width == 0 && has_readable_twin(tiles, tile))
            talus_error_set(fault, TALUS_ERROR_FORMAT, "%s",
                            tile->notes ? tile->notes : tile->path);
    }
    return true;
}

/* Heights have more than 8 bits where there is a choice, and images have 8. */
static void omit_other_depths(const choice *job)
{
    const talus_tiles *const tiles = job->tiles;
    const bool narrow = job->loader->image_only;
    bool any = false;
    for (size_t i = 0; i < tiles->count; i++)
        any |= tiles->items[i].grid.narrow == narrow && tiles->items[i].grid.has_transform;
    omission omitted = {0};
    for (size_t i = 0; any && i < tiles->count; i++) {
        talus_mosaic_tile *const tile = &tiles->items[i];
        if (tile->grid.narrow != narrow && (tile->grid.has_transform || !tile->listed))
            omit(&omitted, tile);
    }
    finish_omission(job, &omitted, false,
                    narrow ? "not a picture of 8 bits, as the others are"
                           : "a picture or a mask, where the others are heights");
}

static bool omit_unplaced(const choice *job)
{
    const talus_tiles *const tiles = job->tiles;
    bool any = false;
    for (size_t i = 0; i < tiles->count; i++)
        any |= tiles->items[i].grid.has_transform;
    omission omitted = {0};
    for (size_t i = 0; tiles->count > 1 && i < tiles->count; i++) {
        talus_mosaic_tile *const tile = &tiles->items[i];
        if (tile->grid.has_transform)
            continue;
        if (!any || (tile->listed && !tile->grid.narrow))
            return talus_fail(job->loader->error, TALUS_ERROR_FORMAT,
                              "has no coordinates, so it cannot be joined to other files") ||
                   talus_tile_blame(tile, job->loader);
        omit(&omitted, tile);
    }
    finish_omission(job, &omitted, false, "it has no coordinates");
    return true;
}

static bool has_same_ground(const talus_raster_header *a, const talus_raster_header *b)
{
    const talus_affine s = a->transform, t = b->transform;
    const double near = 0.01 * (fabs(s.column.x) + fabs(s.column.y));
    return a->width == b->width && a->height == b->height && fabs(s.origin.x - t.origin.x) < near &&
           fabs(s.origin.y - t.origin.y) < near &&
           fabs(s.column.x - t.column.x) * a->width < near &&
           (!a->crs || !b->crs || strcmp(a->crs, b->crs) == 0);
}

static void omit_repeats(const choice *job)
{
    const talus_tiles *const tiles = job->tiles;
    omission omitted = {0};
    char why[2 * NAME_SIZE] = "", name[NAME_SIZE];
    for (size_t i = 0; i < tiles->count; i++)
        for (size_t k = 0; k < i && !tiles->items[i].listed; k++)
            if (has_same_ground(&tiles->items[k].grid, &tiles->items[i].grid)) {
                if (omitted.count == 0)
                    snprintf(why, sizeof why, "it covers the same ground as %s",
                             talus_tile_name(&tiles->items[k], name, sizeof name));
                omit(&omitted, &tiles->items[i]);
                break;
            }
    finish_omission(job, &omitted, true, why);
}

static double area_of(talus_box box)
{
    return (box.east - box.west) * (box.north - box.south);
}

/* Whether some of the deepest rasters touch, and none lies over another. */
static bool are_adjacent(const talus_tiles *tiles, bool narrow)
{
    bool touch = false;
    for (size_t i = 0; i < tiles->count; i++) {
        const talus_raster_header *const a = &tiles->items[i].grid;
        if (!a->has_transform || a->width == 0 || a->narrow != narrow)
            continue;
        const talus_box first = talus_grid_bounds(a);
        const double slack = 0.1 * hypot(a->transform.column.x, a->transform.column.y);
        for (size_t k = 0; k < i; k++) {
            const talus_raster_header *const b = &tiles->items[k].grid;
            if (!b->has_transform || b->width == 0 || b->narrow != narrow || has_same_ground(a, b))
                continue;
            talus_box second = talus_grid_bounds(b);
            const double shift =
                talus_unwrap(second.west, first.west, a->in_degrees ? 360 : 0) - second.west;
            second =
                (talus_box){second.west + shift, second.east + shift, second.south, second.north};
            const talus_box shared = talus_box_meet(first, second);
            if (shared.west > shared.east + slack || shared.south > shared.north + slack)
                continue;
            if (area_of(shared) > MOST_OVERLAP * fmin(area_of(first), area_of(second)))
                return false;
            touch = true;
        }
    }
    return touch;
}

static bool is_mosaic(const choice *job)
{
    const bool narrow = job->loader->image_only;
    bool any = false;
    for (size_t i = 0; i < job->tiles->count; i++)
        any |= job->tiles->items[i].grid.width > 0 && job->tiles->items[i].grid.narrow == narrow;
    return are_adjacent(job->tiles, any ? narrow : !narrow);
}

/* Replaces an archive's members by the archive, whose reader takes the largest. */
static void take_whole_archive(talus_tiles *tiles)
{
    const talus_mosaic_tile archive = {.path = tiles->items[0].path, .listed = true};
    tiles->items[0].path = NULL;
    while (tiles->count > 0)
        talus_tile_release(&tiles->items[--tiles->count]);
    tiles->items[tiles->count++] = archive;
}

bool talus_tiles_choose(talus_tiles *tiles, talus_loader *loader, talus_reader *read)
{
    choice job = {tiles, loader, read, 0};
    talus_error fault = {0};
    bool has_headers = false;
    if (tiles->count > 1 && loader->options.more_path_count == 0 &&
        strcmp(tiles->items[0].path, loader->desc->path) == 0) {
        if (!read_headers(&job, false, &fault))
            return false;
        has_headers = is_mosaic(&job);
        if (!has_headers && fault.code && !talus_loader_reshapes(loader))
            talus_loader_warn(loader, "%s", fault.message);
        if (!has_headers) {
            take_whole_archive(tiles);
            fault.code = TALUS_OK;
        }
    }
    if (tiles->count == 1 && !talus_loader_reshapes(loader))
        return true;
    if (!has_headers && !read_headers(&job, true, &fault))
        return false;
    if (fault.code) {
        loader->error_has_name = true;
        return talus_fail(loader->error, fault.code, "%s", fault.message);
    }
    omission unread = {0};
    for (size_t i = 0; i < tiles->count; i++)
        if (tiles->items[i].grid.width == 0)
            omit(&unread, &tiles->items[i]);
    if (unread.count == tiles->count) {
        loader->error_has_name = true;
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "%s",
                          tiles->items[0].notes ? tiles->items[0].notes : unread.first);
    }
    finish_omission(&job, &unread, false, "not a file of this kind that Talus reads");
    omit_other_depths(&job);
    if (!omit_unplaced(&job))
        return false;
    omit_repeats(&job);
    return true;
}
