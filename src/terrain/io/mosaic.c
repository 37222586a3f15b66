/* Tiles are read several at a time, and copied into their layer in order, so that the last to have
 * data for a sample gives it. A layer that is not on the terrain's grid is then warped. */
#include "terrain/io/mosaic.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "terrain/io/mosaic_layout.h"
#include "terrain/io/raster.h"
#include "terrain/io/units.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* A batch has a tile for each thread, or as many more as make up BATCH_SAMPLES. */
enum { BATCH_TILES = 64, BATCH_SAMPLES = 1 << 20, LARGEST_BATCH = 1 << 27, MOST_WARNINGS = 5 };

/* The part of a tile that a layer wants. */
typedef struct piece {
    const talus_placement *placement;
    talus_box samples;   /* of the layer */
    talus_region window; /* of the tile, that `terrain` holds */
    talus_tile_load load;
    talus_terrain *terrain;
    bool read;
} piece;

typedef struct mosaic {
    talus_loader *loader;
    talus_reader *read;
    talus_mosaic_layout layout;
    size_t tile_count;
    piece *batch;
    int batch_size;
    size_t pieces, pieces_done, warnings;
} mosaic;

static talus_box wanted_of(const talus_placement *placement, const talus_mosaic_layer *layer)
{
    return placement->layer == layer->order ? talus_box_meet(placement->samples, layer->wanted)
                                            : TALUS_EMPTY_BOX;
}

static double fraction_at(const mosaic *job, size_t pieces)
{
    return (double)pieces / (double)job->pieces;
}

static void read_piece(const mosaic *job, piece *part)
{
    const talus_mosaic_tile *const tile = part->placement->tile;
    talus_tile_load *const load = &part->load;
    const bool alone = job->batch_size == 1; /* and so on the thread that may report */
    const double from = fraction_at(job, job->pieces_done);
    part->read = talus_tile_load_begin(load, tile, job->loader, from,
                                       alone ? fraction_at(job, job->pieces_done + 1) : from);
    load->desc.compute.threads = alone ? load->desc.compute.threads : 1;
    load->loader.window = tile->windowed ? part->window : (talus_region){0};
    part->read =
        talus_tile_load_end(load, part->read && (tile->terrain || job->read(&load->loader)));
    talus_terrain *const terrain = part->terrain =
        tile->terrain ? tile->terrain : load->loader.terrain;
    if (part->read &&
        (terrain->width != part->window.width || terrain->height != part->window.height))
        part->read = talus_fail(&load->error, TALUS_ERROR_FILE, "changed while it was being read");
    if (part->read && !tile->terrain)
        talus_tile_mark_voids(part->terrain, &part->load.loader);
}

static void read_pieces(const void *context, talus_chunk chunk)
{
    const mosaic *const job = context;
    for (int i = chunk.begin; i < chunk.end; i++)
        read_piece(job, &job->batch[i]);
}

/* The first tile's notes stand for all. */
static void relay(mosaic *job, const talus_mosaic_tile *tile, const char *notes)
{
    for (const char *line = notes; line && *line; line = strchr(line, '\n') + 1) {
        const int length = (int)strcspn(line, "\n") - 1;
        char name[300];
        if (*line != '!' && job->pieces_done == 0)
            talus_loader_note(job->loader, "%.*s", length, line + 1);
        else if (*line == '!' && job->warnings++ < MOST_WARNINGS)
            talus_loader_warn(job->loader, "%s%s%.*s",
                              job->tile_count > 1 ? talus_tile_name(tile, name, sizeof name) : "",
                              job->tile_count > 1 ? ": " : "", length, line + 1);
    }
}

static void paste(const mosaic *job, const piece *part, const talus_mosaic_layer *layer,
                  const talus_values *out)
{
    const talus_mosaic_tile *const tile = part->placement->tile;
    const talus_region from = talus_box_region(part->samples, part->placement->samples);
    const talus_region to = talus_box_region(part->samples, layer->wanted);
    const talus_image colours = layer->warped ? (talus_image){0} : job->loader->terrain->colours;
    for (int row = 0; row < to.height; row++) {
        const size_t first = talus_sample_number(part->terrain, from.column - part->window.column,
                                                 from.row - part->window.row + row);
        const size_t place = (size_t)(to.row + row) * out->stride + (size_t)to.column;
        talus_tile_paste(tile, job->loader, part->terrain->heights + first, out->values + place,
                         to.width);
        if (colours.pixels && part->terrain->colours.pixels)
            memcpy(colours.pixels + place, part->terrain->colours.pixels + first,
                   (size_t)to.width * sizeof *colours.pixels);
    }
}

static bool take_piece(mosaic *job, piece *part, const talus_mosaic_layer *layer,
                       const talus_values *out)
{
    talus_loader *const loader = job->loader;
    const talus_mosaic_tile *const tile = part->placement->tile;
    if (!part->read)
        return talus_tile_load_fail(&part->load, tile, loader);
    if (job->pieces_done == 0) {
        loader->scale = tile->scale;
        loader->offset = tile->offset;
    }
    if (job->pieces == 1 && !layer->warped && part->terrain->colours.pixels &&
        !talus_image_allocate(&loader->terrain->colours, job->layout.width, job->layout.height,
                              loader->error))
        return false;
    if (tile->terrain) /* which two pieces may share, so no thread has done this */
        talus_tile_mark_voids(part->terrain, &part->load.loader);
    relay(job, tile, tile->notes);
    relay(job, tile, part->load.notes);
    paste(job, part, layer, out);
    return talus_loader_report(loader, fraction_at(job, ++job->pieces_done));
}

static bool run_batch(mosaic *job, const talus_mosaic_layer *layer, const talus_values *out)
{
    talus_parallel_for(job->loader->desc->compute, 0, job->batch_size, 1, read_pieces, job);
    bool taken = true;
    for (int i = 0; i < job->batch_size; i++) {
        piece *const part = &job->batch[i];
        taken = taken && take_piece(job, part, layer, out);
        if (part->terrain != part->placement->tile->terrain)
            talus_terrain_destroy(part->terrain);
    }
    job->batch_size = 0;
    return taken;
}

static bool read_layer(mosaic *job, const talus_mosaic_layer *layer, const talus_values *out)
{
    const int threads = talus_thread_count(job->loader->desc->compute);
    double samples = 0;
    for (size_t i = 0; i < job->layout.placement_count; i++) {
        const talus_placement *const placement = &job->layout.placements[i];
        const talus_box wanted = wanted_of(placement, layer);
        if (talus_box_is_empty(wanted))
            continue;
        piece *const part = &job->batch[job->batch_size++];
        part->placement = placement;
        part->samples = wanted;
        part->window =
            talus_tile_window(placement->tile, talus_box_region(wanted, placement->samples));
        samples += (double)part->window.width * part->window.height;
        if (job->batch_size < BATCH_TILES && samples < LARGEST_BATCH &&
            (job->batch_size < threads || samples < BATCH_SAMPLES))
            continue;
        if (!run_batch(job, layer, out))
            return false;
        samples = 0;
    }
    return run_batch(job, layer, out);
}

static void fill_with_nan(float *values, size_t count)
{
    memset(values, UINT8_MAX, count * sizeof *values);
}

static bool report_warp(void *user, double fraction)
{
    const mosaic *const job = user;
    (void)fraction;
    return talus_loader_report(job->loader, fraction_at(job, job->pieces_done));
}

static bool add_layer(mosaic *job, const talus_mosaic_layer *layer)
{
    const talus_mosaic_layout *const layout = &job->layout;
    talus_error *const error = job->loader->error;
    const talus_region to = talus_box_region(layer->target, (talus_box){0});
    talus_values out = {job->loader->terrain->heights +
                            talus_sample_number(job->loader->terrain, to.column, to.row),
                        to.width,
                        to.height,
                        (size_t)layout->width,
                        layout->transform,
                        layout->system->georeference.crs};
    if (!layer->warped)
        return read_layer(job, layer, &out);
    out.transform.origin = talus_affine_at(&layout->transform, to.column, to.row);
    const double count = (layer->wanted.east - layer->wanted.west + 1) *
                         (layer->wanted.north - layer->wanted.south + 1);
    if (count > TALUS_MAX_SAMPLES)
        return talus_fail(error, TALUS_ERROR_LIMIT,
                          "has more than %d samples to warp; bbox= or window= takes a part of it",
                          TALUS_MAX_SAMPLES);
    const talus_region size = talus_box_region(layer->wanted, layer->wanted);
    talus_values in = {NULL,
                       size.width,
                       size.height,
                       (size_t)size.width,
                       layer->transform,
                       layer->system->georeference.crs};
    in.transform.origin =
        talus_affine_at(&layer->transform, layer->wanted.west, layer->wanted.south);
    if (!talus_memory_suffices(count * sizeof(float), error) ||
        !(in.values = talus_allocate((size_t)count, sizeof(float), error)))
        return false;
    fill_with_nan(in.values, (size_t)count);
    if (layer->system == layout->system)
        in.crs = out.crs = NULL;
    const bool added = read_layer(job, layer, &in) &&
                       talus_raster_warp(&in, &out, (talus_progress){report_warp, job}, error);
    free(in.values);
    return added;
}

static void say_what_was_done(const mosaic *job, size_t tiles, size_t warped)
{
    const talus_mosaic_layout *const layout = &job->layout;
    const talus_georeference *const target = &layout->system->georeference;
    const char *const code = target->crs_code[0] ? target->crs_code : "one coordinate system";
    bool reprojected = false;
    for (size_t i = 0; i < layout->layer_count; i++)
        reprojected |= layout->layers[i].system != layout->system;
    if (job->warnings > MOST_WARNINGS)
        talus_loader_warn(job->loader, "the tiles have %zu more warnings",
                          job->warnings - MOST_WARNINGS);
    if (job->tile_count > 1)
        talus_loader_note(job->loader, "joined %zu tile%s%s", tiles, tiles == 1 ? "" : "s",
                          warped ? "" : ", sample for sample");
    if (warped > 0 && layout->layer_count == 1)
        talus_loader_note(job->loader, "reprojected it: GDAL warped it to %s", code);
    else if (warped > 0)
        talus_loader_note(job->loader, "the tiles differ in %s: GDAL warped %zu of them to %s",
                          reprojected ? "coordinate system" : "resolution or alignment", warped,
                          reprojected ? code : "the finest grid");
}

bool talus_mosaic_georeference(talus_loader *loader, const talus_mosaic_layout *layout,
                               const talus_raster_header *first)
{
    const talus_system *const system = layout->system;
    if (!first->has_transform)
        return true;
    if (system->text) {
        if (!talus_raster_georeference(loader, layout->transform, system->text))
            return false;
        const double unit = loader->terrain->cell_x / fabs(layout->transform.column.x);
        if (!first->crs && !first->in_degrees && fabs(unit - 0.3048) < 1e-3 && loader->scale == 1 &&
            loader->desc->z_scale == 0)
            talus_loader_note(loader, "if its heights are in feet too, add zscale=%.7g", unit);
        return true;
    }
    const talus_vec2 centre =
        talus_affine_at(&layout->transform, (layout->width - 1) / 2.0, (layout->height - 1) / 2.0);
    talus_loader_set_transform(loader, layout->transform,
                               system->in_degrees
                                   ? talus_units_metres(TALUS_UNITS_DEGREES, centre.y)
                                   : first->metres_per_unit);
    loader->terrain->georeference.degrees_per_unit = system->in_degrees ? 1 : 0;
    return true;
}

static bool join(mosaic *job, const talus_tiles *tiles)
{
    talus_loader *const loader = job->loader;
    const talus_mosaic_layout *const layout = &job->layout;
    if (!talus_mosaic_lay_out(&job->layout, tiles, loader, talus_terrain_size_fits) ||
        !(job->batch = talus_allocate(BATCH_TILES, sizeof *job->batch, loader->error)) ||
        !talus_loader_begin_terrain(loader, layout->width, layout->height))
        return false;
    size_t warped = 0;
    for (size_t k = 0; k < layout->layer_count; k++)
        for (size_t i = 0; i < layout->placement_count; i++)
            if (!talus_box_is_empty(wanted_of(&layout->placements[i], &layout->layers[k]))) {
                job->pieces++;
                warped += layout->layers[k].warped;
            }
    fill_with_nan(loader->terrain->heights, talus_sample_count(loader->terrain));
    talus_loader_begin_stage(loader, 0.8);
    for (size_t k = 0; k < layout->layer_count; k++)
        if (!talus_box_is_empty(layout->layers[k].wanted) && !add_layer(job, &layout->layers[k]))
            return false;
    say_what_was_done(job, job->pieces < tiles->count ? job->pieces : tiles->count, warped);
    return talus_mosaic_georeference(loader, layout, &tiles->items[0].grid);
}

bool talus_mosaic_read_tiles(talus_loader *loader, const talus_tiles *tiles, talus_reader *read)
{
    if (tiles->count == 1 && !talus_loader_reshapes(loader))
        return talus_tile_read_alone(&tiles->items[0], loader, read);
    mosaic job = {.loader = loader, .read = read, .tile_count = tiles->count};
    const bool joined = join(&job, tiles);
    talus_mosaic_layout_release(&job.layout);
    free(job.batch);
    return joined;
}

bool talus_mosaic_read(talus_loader *loader, talus_reader *read)
{
    talus_tiles tiles;
    const bool done = talus_tiles_search(&tiles, loader) &&
                      talus_tiles_choose(&tiles, loader, read) &&
                      talus_mosaic_read_tiles(loader, &tiles, read);
    talus_tiles_release(&tiles);
    return done;
}
