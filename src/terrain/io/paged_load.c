/* A load that looks at the files' headers first, and pages them if they are too large. */
#include "talus/paged.h"

#include "terrain/io/formats.h"
#include "terrain/io/load.h"
#include "terrain/io/mosaic.h"
#include "terrain/io/paged_mosaic.h"
#include "terrain/io/raster.h"
#include "terrain/paging/paged.h"
#include "terrain/sources.h"
#include "util/hash.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MEGABYTE = 1 << 20, PATH_SIZE = 4200 };

typedef struct paged_load {
    talus_loader loader;
    talus_paging paging;
    talus_tiles tiles;
    talus_mosaic_layout layout;
    talus_paged *paged;
} paged_load;

static bool refuse_format(const talus_loader *loader)
{
    return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                      "cannot be paged, as its format is only read whole; gdal_translate makes a "
                      "tiled GeoTIFF, which can");
}

/* A talus_reader that reads no samples. */
static bool read_header_only(talus_loader *loader)
{
    const talus_format format = loader->size > 0 ? talus_format_of(loader) : TALUS_FORMAT_TABLE;
    if (format == TALUS_FORMAT_RAW)
        return talus_raw_read(loader);
    return format == TALUS_FORMAT_RASTER ? talus_raster_read(loader) : refuse_format(loader);
}

static double resident_limit(const paged_load *job)
{
    return job->paging.memory ? (double)job->paging.memory : talus_memory_limit() / 2;
}

/* Lays the tiles out. False if they cannot be paged. */
static bool lay_out(paged_load *job, talus_loader *loader)
{
    const bool is_lone = job->tiles.count == 1;
    if (is_lone && !talus_loader_reshapes(loader) &&
        !talus_tile_read_header(&job->tiles, loader, read_header_only))
        return false;
    return (!is_lone || job->tiles.items[0].windowed || refuse_format(loader)) &&
           talus_mosaic_lay_out(&job->layout, &job->tiles, loader, talus_paged_size_fits);
}

/* If not, the resident load goes on as if this had not been asked, and says what is wrong. */
static bool is_too_large(paged_load *job)
{
    talus_load_desc silent = *job->loader.desc;
    silent.notes = (talus_notes){0};
    talus_error ignored;
    talus_loader trial = job->loader;
    trial.desc = &silent;
    trial.error = &ignored;
    const talus_mosaic_layout *const layout = &job->layout;
    return lay_out(job, &trial) &&
           (!talus_terrain_size_fits(layout->width, layout->height, NULL) ||
            talus_resident_bytes(layout->width, layout->height) > resident_limit(job));
}

static uint64_t hash_numbers(uint64_t hash, const double *numbers, size_t count)
{
    return talus_hash(hash, numbers, count * sizeof *numbers);
}

static uint64_t hash_path(uint64_t hash, const char *path)
{
    char *const resolved = talus_path_resolve(path);
    hash = talus_hash_text(hash, resolved ? resolved : path);
    free(resolved);
    return hash;
}

/* Of what was asked for: the paths, and the options that change any height. */
static uint64_t hash_request(const paged_load *job)
{
    const talus_load_desc *const desc = job->loader.desc;
    const talus_load_options *const options = &job->loader.options;
    const double numbers[] = {desc->width,
                              desc->height,
                              desc->bits,
                              desc->endian,
                              desc->z_scale,
                              desc->z_offset,
                              desc->grid,
                              desc->has_nodata ? desc->nodata : INFINITY,
                              desc->encoding,
                              desc->units,
                              options->layout,
                              options->strays,
                              options->bbox.west,
                              options->bbox.south,
                              options->bbox.east,
                              options->bbox.north,
                              options->window.row,
                              options->window.column,
                              options->window.width,
                              options->window.height};
    uint64_t hash = hash_numbers(0, numbers, sizeof numbers / sizeof *numbers);
    hash = hash_path(talus_hash_text(hash, options->crs), desc->path);
    for (size_t i = 0; i < options->more_path_count; i++)
        hash = hash_path(hash, options->more_paths[i]);
    /* A pattern may be relative to any folder. */
    return hash_path(hash, job->tiles.items[0].path);
}

/* A file, and those beside it that may say where its voids or its samples are. */
static void hash_file(void *user, const char *path)
{
    static const char *const ADDED[] = {"", ".aux.xml", ".msk", ".hdr"};
    enum { ADDED_COUNT = sizeof ADDED / sizeof *ADDED };
    uint64_t *const hash = user;
    const char *const ending = strrchr(path, '.');
    *hash = talus_hash_text(*hash, path);
    for (int k = 0; k <= ADDED_COUNT; k++) {
        char name[PATH_SIZE];
        const size_t kept = k == ADDED_COUNT && ending ? (size_t)(ending - path) : strlen(path);
        snprintf(name, sizeof name, "%.*s%s", (int)kept, path,
                 ADDED[talus_mini(k, ADDED_COUNT - 1)]);
        talus_file_status status;
        if (talus_path_status(name, &status))
            *hash = talus_hash_word(talus_hash_word(*hash, status.size), status.modified_ns);
    }
}

/* Of what was found: every file, and where its samples go. */
static uint64_t hash_contents(const paged_load *job, uint64_t hash)
{
    talus_sources_visit(job->loader.parts, hash_file, &hash);
    for (size_t i = 0; i < job->layout.placement_count; i++) {
        const talus_mosaic_tile *const tile = job->layout.placements[i].tile;
        hash = talus_hash(hash, &tile->grid.transform, sizeof tile->grid.transform);
        hash = hash_numbers(hash, (double[]){tile->scale, tile->offset}, 2);
        hash = talus_hash_text(hash, tile->grid.crs);
    }
    return hash;
}

/* The first tile's scale and notes stand for all. */
static void take_first_tile(paged_load *job)
{
    talus_loader *const loader = &job->loader;
    const talus_mosaic_tile *const first = &job->tiles.items[0];
    loader->scale = first->scale;
    loader->offset = first->offset;
    for (const char *line = first->notes; line && *line; line = strchr(line, '\n') + 1)
        (*line == '!' ? talus_loader_warn
                      : talus_loader_note)(loader, "%.*s", (int)strcspn(line, "\n") - 1, line + 1);
    char joined[64] = "";
    if (job->tiles.count > 1)
        snprintf(joined, sizeof joined, " of %zu tiles", job->tiles.count);
    talus_loader_note(loader, "paging the %dx%d samples%s%s", job->layout.width, job->layout.height,
                      joined, job->layout.layers[0].warped ? ", which GDAL warps to one grid" : "");
}

/* The loader's terrain has the size, cells and georeference, and no heights. */
static bool page_onto(paged_load *job)
{
    talus_loader *const loader = &job->loader;
    talus_terrain *const frame = loader->terrain;
    take_first_tile(job);
    if (!talus_mosaic_georeference(loader, &job->layout, &job->tiles.items[0].grid))
        return false;
    talus_load_take_cells(loader);
    const uint64_t request = hash_request(job), version = hash_contents(job, request);
    char name[32];
    snprintf(name, sizeof name, "files %016" PRIx64, request);
    talus_height_source source;
    if (!talus_paged_mosaic_open(&source, &job->tiles, &job->layout, loader,
                                 talus_paged_memory(job->paging.memory) / 10 * TALUS_SOURCE_TENTHS))
        return false;
    source.cell_x = frame->cell_x;
    source.cell_y = frame->cell_y;
    source.name = name;
    source.version = version;
    if (loader->desc->cell_x == 0 && !loader->has_cells) /* so its world is not known yet */
        source.read_preview = NULL;
    const talus_paged_desc desc = {sizeof desc,
                                   &source,
                                   &job->paging,
                                   loader->desc->compute,
                                   talus_loader_begin_stage(loader, 1),
                                   loader->desc->notes};
    job->paged = talus_paged_begin(&desc, &frame->georeference, loader->error);
    if (job->paged) {
        loader->terrain = &job->paged->whole;
        talus_load_review_relief(loader);
    }
    if (!job->paged || !talus_paged_finish(job->paged, loader->error)) {
        /* A tile that cannot be read has put its name first. */
        loader->error_has_name =
            loader->error && strstr(loader->error->message, loader->desc->path);
        return false;
    }
    return talus_loader_report(loader, 1) &&
           talus_sources_add_with(job->paged->overview->sources, loader->desc->path, loader->parts,
                                  loader->error);
}

static bool page(paged_load *job)
{
    talus_terrain frame = {job->layout.width, job->layout.height, 1, 1, .exaggeration = 1};
    job->loader.terrain = &frame;
    const bool paged = page_onto(job);
    job->loader.terrain = NULL;
    return paged;
}

static bool read_resident(paged_load *job)
{
    talus_loader *const loader = &job->loader;
    if (!talus_mosaic_read_tiles(loader, &job->tiles, talus_load_read_file) ||
        !talus_load_complete(loader))
        return false;
    const double bytes = talus_resident_bytes(loader->terrain->width, loader->terrain->height);
    if (job->paging.mode == TALUS_PAGING_AUTO && bytes > resident_limit(job))
        talus_loader_warn(loader,
                          "it takes %.0f MB, which is past the memory limit, but its format "
                          "cannot be paged; a GeoTIFF can",
                          bytes / MEGABYTE);
    return true;
}

static bool load(paged_load *job)
{
    talus_loader *const loader = &job->loader;
    if (!talus_tiles_search(&job->tiles, loader) ||
        !talus_tiles_choose(&job->tiles, loader, talus_load_read_file))
        return false;
    if (job->paging.mode == TALUS_PAGING_ON)
        return lay_out(job, loader) && page(job);
    if (job->paging.mode == TALUS_PAGING_OFF || !is_too_large(job))
        return read_resident(job);
    talus_mosaic_layout_release(&job->layout); /* and again, with its warnings */
    return talus_mosaic_lay_out(&job->layout, &job->tiles, loader, talus_paged_size_fits) &&
           page(job);
}

bool talus_load_or_page(const talus_load_desc *desc, const talus_load_options *options,
                        const talus_paging *paging, talus_loaded *loaded, talus_error *error)
{
    if (!talus_given(loaded, error))
        return false;
    *loaded = (talus_loaded){0};
    paged_load job = {.loader = {.desc = desc, .error = error}};
    if (!talus_given(desc, error) || !talus_given(desc->path, error) ||
        !talus_paging_take(&job.paging, paging, error))
        return false;
    const bool done = talus_load_begin(&job.loader, options) && load(&job);
    talus_mosaic_layout_release(&job.layout);
    talus_tiles_release(&job.tiles);
    loaded->resident = talus_load_end(&job.loader, done);
    if (done)
        loaded->paged = job.paged;
    else
        talus_paged_destroy(job.paged);
    return done;
}
