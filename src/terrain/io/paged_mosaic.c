/* A region is pasted together from the tiles under it, as mosaic.c does for the whole. GDAL's warp
 * depends a little on the rectangle that it is asked for, so layers are warped in fixed blocks. */
#include "terrain/io/paged_mosaic.h"

#include "terrain/io/load.h"
#include "terrain/io/open_tiles.h"
#include "terrain/io/raster.h"
#include "terrain/paging/patch.h"
#include "terrain/sources.h"
#include "util/memory.h"

#include <stdlib.h>

enum { WARP_SHIFT = 9, MOST_PREVIEWED = 1024 /* tiles */ };

typedef struct paged_mosaic {
    talus_tiles tiles;
    talus_mosaic_layout layout;
    talus_load_desc desc;
    talus_loader whole; /* what the readers are to know of the load */
    char *crs;
    talus_open_tiles open;
    uint64_t cache_bytes;
} paged_mosaic;

static talus_box box_of(talus_region region)
{
    return (talus_box){region.column, region.column + region.width - 1, region.row,
                       region.row + region.height - 1};
}

static bool overlap(talus_box a, talus_box b)
{
    return a.west <= b.east && a.east >= b.west && a.south <= b.north && a.north >= b.south;
}

static void fill_with_nan(float *values, talus_region region)
{
    memset(values, UINT8_MAX, talus_region_size(region) * sizeof *values);
}

static talus_open_tile take_tile(paged_mosaic *mosaic, const talus_mosaic_tile *tile)
{
    talus_open_tile open =
        talus_open_tiles_take(&mosaic->open, (size_t)(tile - mosaic->tiles.items));
    open.file.cache_bytes = mosaic->cache_bytes;
    return open;
}

static void destroy_window(talus_terrain *window, const talus_kept_file *file)
{
    if (window && window->heights == file->destination)
        window->heights = NULL;
    talus_terrain_destroy(window);
}

static talus_terrain *read_window(const paged_mosaic *mosaic, const talus_mosaic_tile *tile,
                                  talus_region window, talus_kept_file *file, talus_error *error)
{
    talus_tile_load load;
    talus_loader *const loader = &load.loader;
    const bool is_open = file->gdal != NULL;
    bool read = true;
    if (is_open)
        talus_tile_load_prepare(&load, tile, &mosaic->whole, 0, 0);
    else
        read = talus_tile_load_begin(&load, tile, &mosaic->whole, 0, 0);
    loader->window = tile->windowed ? window : (talus_region){0};
    loader->kept = tile->windowed ? file : NULL;
    read = is_open ? talus_raster_read(loader)
                   : talus_tile_load_end(&load, read && talus_load_read_file(loader));
    if (read &&
        (loader->terrain->width != window.width || loader->terrain->height != window.height))
        read = talus_fail(&load.error, TALUS_ERROR_FILE, "has changed since it was loaded");
    if (read) {
        talus_tile_mark_voids(loader->terrain, loader);
        return loader->terrain;
    }
    destroy_window(loader->terrain, file);
    talus_tile_load_fail(&load, tile, &(talus_loader){.error = error});
    return NULL;
}

/* `values` hold the layer's `wanted` samples, of which `part` are the placement's. */
static bool paste_tile(paged_mosaic *mosaic, const talus_placement *placement, talus_box part,
                       talus_box wanted, const talus_values *out, talus_error *error)
{
    if (part.east - part.west >= TALUS_MAX_SIDE) { /* it is read as a resident terrain */
        talus_box west = part, east = part;
        west.east = floor((part.west + part.east) / 2);
        east.west = west.east + 1;
        return paste_tile(mosaic, placement, west, wanted, out, error) &&
               paste_tile(mosaic, placement, east, wanted, out, error);
    }
    const talus_mosaic_tile *const tile = placement->tile;
    const talus_region from = talus_box_region(part, placement->samples);
    const talus_region to = talus_box_region(part, wanted), window = talus_tile_window(tile, from);
    talus_open_tile open = take_tile(mosaic, tile);
    talus_terrain *const terrain =
        open.terrain ? open.terrain : read_window(mosaic, tile, window, &open.file, error);
    for (int row = 0; terrain && row < to.height; row++)
        talus_tile_paste(tile, &mosaic->whole,
                         terrain->heights + talus_region_index(window, from.column, from.row + row),
                         out->values + (size_t)(to.row + row) * out->stride + (size_t)to.column,
                         to.width);
    const bool pasted = terrain != NULL;
    if (tile->windowed)
        talus_terrain_destroy(terrain);
    else
        open.terrain = terrain;
    talus_open_tiles_give(&mosaic->open, open);
    return pasted;
}

static bool paste_layer(paged_mosaic *mosaic, const talus_mosaic_layer *layer, talus_box wanted,
                        const talus_values *out, talus_error *error)
{
    for (size_t i = 0; i < mosaic->layout.placement_count; i++) {
        const talus_placement *const placement = &mosaic->layout.placements[i];
        const talus_box tile = placement->samples;
        if (placement->layer == layer->order && overlap(tile, wanted) &&
            !paste_tile(mosaic, placement, talus_box_meet(tile, wanted), wanted, out, error))
            return false;
    }
    return true;
}

/* `target` is the part of the terrain that `out` holds. */
static bool warp_layer(paged_mosaic *mosaic, const talus_mosaic_layer *layer, talus_box target,
                       talus_values out, talus_error *error)
{
    const talus_mosaic_layout *const layout = &mosaic->layout;
    talus_box needed;
    if (!talus_layer_needed_for(layout, layer, target, &needed, error))
        return false;
    needed = talus_box_meet(needed, layer->wanted);
    if (talus_box_is_empty(needed))
        return true;
    const talus_region size = talus_box_region(needed, needed);
    if (!talus_memory_suffices((double)size.width * size.height * sizeof(float), error))
        return false;
    talus_values in = {talus_allocate(talus_region_size(size), sizeof(float), error), size.width,
                       size.height, (size_t)size.width, .transform = layer->transform};
    if (!in.values)
        return false;
    fill_with_nan(in.values, size);
    in.transform.origin = talus_affine_at(&layer->transform, needed.west, needed.south);
    out.transform = layout->transform;
    out.transform.origin = talus_affine_at(&layout->transform, target.west, target.south);
    if (layer->system != layout->system) {
        in.crs = layer->system->georeference.crs;
        out.crs = layout->system->georeference.crs;
    }
    const bool warped = paste_layer(mosaic, layer, needed, &in, error) &&
                        talus_raster_warp(&in, &out, (talus_progress){0}, error);
    free(in.values);
    return warped;
}

/* The layers that are warped, or the one that is not. */
static bool add_layers(paged_mosaic *mosaic, bool warped, talus_region region, float *values,
                       talus_error *error)
{
    for (size_t k = 0; k < mosaic->layout.layer_count; k++) {
        const talus_mosaic_layer *const layer = &mosaic->layout.layers[k];
        const talus_box target = talus_box_meet(layer->target, box_of(region));
        if (layer->warped != warped || talus_box_is_empty(target) ||
            talus_box_is_empty(layer->wanted))
            continue;
        talus_region part = talus_box_region(target, (talus_box){0});
        talus_values out = {.width = part.width, .height = part.height, (size_t)region.width};
        out.values = values + talus_region_index(region, part.column, part.row);
        part.column += (int)(layer->wanted.west - layer->target.west);
        part.row += (int)(layer->wanted.south - layer->target.south);
        if (!(warped ? warp_layer(mosaic, layer, target, out, error)
                     : paste_layer(mosaic, layer, box_of(part), &out, error)))
            return false;
    }
    return true;
}

static bool copy_warped(paged_mosaic *mosaic, int i, int j, talus_region region, float *values,
                        talus_error *error)
{
    const talus_region block = talus_area_finer((talus_region){i, j, 1, 1}, WARP_SHIFT);
    const size_t across = ((size_t)mosaic->layout.width >> WARP_SHIFT) + 1;
    talus_open_tile open =
        talus_open_tiles_take(&mosaic->open, mosaic->tiles.count + (size_t)j * across + (size_t)i);
    if (!open.terrain) {
        if (!(open.terrain = talus_terrain_begin(block.width, block.height, error)))
            return false;
        fill_with_nan(open.terrain->heights, block);
        if (!add_layers(mosaic, true, block, open.terrain->heights, error)) {
            talus_terrain_destroy(open.terrain);
            return false;
        }
    }
    talus_region_copy(values, region, open.terrain->heights, block, sizeof *values);
    talus_open_tiles_give(&mosaic->open, open);
    return true;
}

/* The tile that alone gives all of a region, with its values as they are; or NULL. `window` gets
 * which of its samples those are. */
static const talus_mosaic_tile *sole_tile(const paged_mosaic *mosaic, talus_region region,
                                          talus_region *window)
{
    const talus_mosaic_layout *const layout = &mosaic->layout;
    const talus_mosaic_layer *const layer = layout->layers;
    if (layout->layer_count != 1 || layer->warped || region.width < 2 || region.height < 2 ||
        region.width > TALUS_MAX_SIDE)
        return NULL;
    region.column += (int)(layer->wanted.west - layer->target.west);
    region.row += (int)(layer->wanted.south - layer->target.south);
    const talus_placement *found = NULL;
    for (size_t i = 0; i < layout->placement_count; i++)
        if (overlap(layout->placements[i].samples, box_of(region))) {
            if (found)
                return NULL;
            found = &layout->placements[i];
        }
    if (!found)
        return NULL;
    const talus_box part =
        talus_box_meet(talus_box_meet(found->samples, layer->wanted), box_of(region));
    *window = talus_box_region(part, found->samples);
    const talus_mosaic_tile *const tile = found->tile;
    return window->width == region.width && window->height == region.height && tile->windowed &&
                   tile->scale == mosaic->whole.scale && tile->offset == mosaic->whole.offset
               ? tile
               : NULL;
}

/* With no clearing and no pasting, which would be a fifth of the time that an index takes. */
static bool read_in_place(paged_mosaic *mosaic, const talus_mosaic_tile *tile, talus_region window,
                          float *heights, talus_error *error)
{
    talus_open_tile open = take_tile(mosaic, tile);
    open.file.destination = heights;
    talus_terrain *const terrain = read_window(mosaic, tile, window, &open.file, error);
    const bool read = terrain != NULL;
    if (read && terrain->heights != heights)
        memcpy(heights, terrain->heights, talus_region_size(window) * sizeof *heights);
    destroy_window(terrain, &open.file);
    open.file.destination = NULL;
    talus_open_tiles_give(&mosaic->open, open);
    return read;
}

static bool paste_region(paged_mosaic *mosaic, talus_region region, float *heights,
                         talus_error *error)
{
    fill_with_nan(heights, region);
    const talus_region blocks = talus_area_coarser(region, WARP_SHIFT);
    for (int k = 0; mosaic->layout.layers[0].warped && k < blocks.width * blocks.height; k++)
        if (!copy_warped(mosaic, blocks.column + k % blocks.width, blocks.row + k / blocks.width,
                         region, heights, error))
            return false;
    return add_layers(mosaic, false, region, heights, error);
}

static bool read_region(void *user, talus_region region, float *heights, talus_error *error)
{
    paged_mosaic *const mosaic = user;
    talus_region window;
    const talus_mosaic_tile *const tile = sole_tile(mosaic, region, &window);
    if (!(tile ? read_in_place(mosaic, tile, window, heights, error)
               : paste_region(mosaic, region, heights, error)))
        return false;
    talus_loader_scale(&mosaic->whole, heights, talus_region_size(region));
    return true;
}

/* `step` is from one of the preview's samples to the next, in the layer's. */
static bool paste_overview(paged_mosaic *mosaic, const talus_placement *placement, talus_vec2 step,
                           talus_region preview, float *heights)
{
    const talus_box wanted = mosaic->layout.layers[0].wanted;
    const talus_box part = talus_box_meet(placement->samples, wanted);
    const talus_box covered = {ceil((part.west - 0.5 - wanted.west) / step.x),
                               floor((part.east + 0.5 - wanted.west) / step.x),
                               ceil((part.south - 0.5 - wanted.south) / step.y),
                               floor((part.north + 0.5 - wanted.south) / step.y)};
    if (talus_box_is_empty(part) || talus_box_is_empty(covered))
        return true;
    const talus_region to = talus_region_meet(talus_box_region(covered, (talus_box){0}), preview);
    talus_tile_load load;
    talus_loader *const loader = &load.loader;
    talus_open_tile open = take_tile(mosaic, placement->tile);
    bool read =
        talus_tile_load_begin(&load, placement->tile, &mosaic->whole, 0, 0) &&
        talus_loader_begin_terrain(loader, talus_maxi(to.width, 2), talus_maxi(to.height, 2));
    loader->window = talus_box_region(part, placement->samples);
    loader->kept = &open.file;
    read = talus_tile_load_end(&load, read && talus_raster_read_overview(loader));
    if (read)
        talus_tile_mark_voids(loader->terrain, loader);
    for (int row = 0; read && row < to.height; row++)
        talus_tile_paste(placement->tile, &mosaic->whole,
                         loader->terrain->heights + talus_sample_number(loader->terrain, 0, row),
                         heights + talus_region_index(preview, to.column, to.row + row), to.width);
    talus_terrain_destroy(loader->terrain);
    talus_open_tiles_give(&mosaic->open, open);
    return read;
}

static bool read_preview(void *user, int width, int height, float *heights)
{
    paged_mosaic *const mosaic = user;
    const talus_mosaic_layout *const layout = &mosaic->layout;
    const talus_region preview = {0, 0, width, height};
    const talus_vec2 step = {(layout->width - 1.0) / (width - 1),
                             (layout->height - 1.0) / (height - 1)};
    bool read = !layout->layers[0].warped && layout->placement_count <= MOST_PREVIEWED;
    fill_with_nan(heights, preview);
    for (size_t i = 0; read && i < layout->placement_count; i++)
        read = layout->placements[i].layer != layout->layers[0].order ||
               (layout->placements[i].tile->windowed &&
                paste_overview(mosaic, &layout->placements[i], step, preview, heights));
    talus_loader_scale(&mosaic->whole, heights, talus_region_size(preview));
    return read;
}

static void release(void *user)
{
    paged_mosaic *const mosaic = user;
    talus_open_tiles_release(&mosaic->open);
    talus_mosaic_layout_release(&mosaic->layout);
    talus_tiles_release(&mosaic->tiles);
    free(mosaic->crs);
    free(mosaic);
}

/* Nothing of the caller's is kept, and the readers say nothing. */
static void copy_load(paged_mosaic *mosaic, const talus_loader *loader)
{
    mosaic->desc = *loader->desc;
    mosaic->desc.path = NULL;
    mosaic->desc.progress = (talus_progress){0};
    mosaic->desc.notes = (talus_notes){0};
    mosaic->desc.compute.threads = 1;
    mosaic->whole = (talus_loader){&mosaic->desc, loader->options, .scale = loader->scale,
                                   .offset = loader->offset};
    mosaic->whole.options.more_paths = NULL;
    mosaic->whole.options.more_path_count = 0;
    mosaic->whole.options.crs = mosaic->crs =
        loader->options.crs ? strdup(loader->options.crs) : NULL;
}

bool talus_paged_mosaic_open(talus_height_source *source, talus_tiles *tiles,
                             talus_mosaic_layout *layout, const talus_loader *loader,
                             uint64_t memory)
{
    paged_mosaic *const mosaic = talus_allocate(1, sizeof *mosaic, loader->error);
    if (!mosaic)
        return false;
    *mosaic = (paged_mosaic){*tiles, *layout, .cache_bytes = memory / 3 * 2,
                             .open = {talus_mutex_create(), .most_bytes = memory / 3}};
    *tiles = (talus_tiles){0};
    *layout = (talus_mosaic_layout){0};
    copy_load(mosaic, loader);
    *source = (talus_height_source){
        sizeof *source,      mosaic->layout.width,         mosaic->layout.height,
        .read = read_region, .read_preview = read_preview, .release = release,
        .user = mosaic};
    for (size_t i = 0; i < mosaic->tiles.count; i++) {
        talus_mosaic_tile *const tile = &mosaic->tiles.items[i];
        source->block_width = talus_maxi(source->block_width, tile->grid.block_width);
        talus_terrain_destroy(tile->terrain);
        tile->terrain = NULL;
    }
    if (mosaic->open.mutex && !mosaic->crs == !loader->options.crs)
        return true;
    release(mosaic);
    return talus_fail(loader->error, TALUS_ERROR_MEMORY, "out of memory");
}
