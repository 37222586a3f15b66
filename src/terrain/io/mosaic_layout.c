#include "terrain/io/mosaic_layout.h"

#include "terrain/io/units.h"
#include "util/memory.h"

#include <stdlib.h>

/* In samples: how far a tile may lie off a grid, as its header's digits run out; how far a sample
 * may lie outside a box; and how far past its edge a warp reads. */
static const double OFF_GRID = 0.05, ROUNDING = 1e-3, WARP_MARGIN = 2;

static const talus_affine BY_SAMPLES = {.column = {1, 0}, .row = {0, -1}};

/* A tile's place on the circle of longitudes, in turns. */
typedef struct arc {
    double west, east;
} arc;

static int by_west(const void *a, const void *b)
{
    const double west = ((const arc *)a)->west, other = ((const arc *)b)->west;
    return (west > other) - (west < other);
}

/* The turn at which the mosaic begins: east of the widest gap between its tiles. NaN if the tiles
 * are best left where they are. */
static double find_west_edge(arc *arcs, size_t count)
{
    arc all = {INFINITY, -INFINITY};
    double reach = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        all = (arc){fmin(all.west, arcs[i].west), fmax(all.east, arcs[i].east)};
        const double turns = floor(arcs[i].west);
        arcs[i] = (arc){arcs[i].west - turns, arcs[i].east - turns};
        reach = fmax(reach, arcs[i].east - 1);
    }
    qsort(arcs, count, sizeof *arcs, by_west);
    double widest = fmax(1 - (all.east - all.west), 0) + 1e-6, edge = NAN;
    for (size_t i = 0; i < count; i++) {
        if (arcs[i].west - reach > widest) {
            widest = arcs[i].west - reach;
            edge = arcs[i].west;
        }
        reach = fmax(reach, arcs[i].east);
    }
    return edge > 0.5 ? edge - 1 : edge;
}

static talus_box samples_of(int width, int height)
{
    return (talus_box){0, width - 1, 0, height - 1};
}

/* Whether the corners of a grid fall on samples of the layer, and on which. */
static bool lies_on(const talus_mosaic_layer *layer, talus_affine transform,
                    const talus_raster_header *grid, talus_box *samples)
{
    const talus_affine to_samples = talus_affine_inverse(&layer->transform);
    const talus_vec2 first = talus_affine_at(&to_samples, transform.origin.x, transform.origin.y);
    *samples = (talus_box){round(first.x), round(first.x) + grid->width - 1, round(first.y),
                           round(first.y) + grid->height - 1};
    bool on_grid = true;
    for (int k = 0; k < 4; k++) {
        const double column = k % 2 ? grid->width : 0, row = k / 2 ? grid->height : 0;
        const talus_vec2 corner = talus_affine_at(&transform, column, row);
        const talus_vec2 at = talus_affine_at(&to_samples, corner.x, corner.y);
        on_grid &= hypot(at.x - samples->west - column, at.y - samples->south - row) < OFF_GRID;
    }
    return on_grid;
}

static double cell_area(const talus_system *system, talus_affine t, const talus_raster_header *grid)
{
    const double degrees = system->georeference.degrees_per_unit;
    const double latitude = talus_affine_at(&t, grid->width / 2.0, grid->height / 2.0).y * degrees;
    const talus_vec2 metres = talus_units_metres(TALUS_UNITS_DEGREES, latitude);
    return fabs(t.column.x * t.row.y - t.column.y * t.row.x) *
           (degrees > 0 ? metres.x * metres.y * degrees * degrees
                        : grid->metres_per_unit.x * grid->metres_per_unit.y);
}

/* Puts the tile, moved east by `shift`, in the layer of its grid. */
static bool place(talus_mosaic_layout *layout, talus_mosaic_tile *tile, const talus_system *system,
                  double shift, talus_error *error)
{
    const talus_raster_header *const grid = &tile->grid;
    talus_affine transform = grid->has_transform ? grid->transform : BY_SAMPLES;
    transform.origin.x += shift;
    talus_placement placement = {.tile = tile};
    while (placement.layer < layout->layer_count &&
           !(layout->layers[placement.layer].system == system &&
             lies_on(&layout->layers[placement.layer], transform, grid, &placement.samples)))
        placement.layer++;
    if (!talus_reserve(&layout->layers, &layout->layer_capacity, placement.layer + 1,
                       sizeof *layout->layers, error) ||
        !talus_reserve(&layout->placements, &layout->placement_capacity,
                       layout->placement_count + 1, sizeof placement, error))
        return false;
    talus_mosaic_layer *const layer = &layout->layers[placement.layer];
    if (placement.layer == layout->layer_count) {
        placement.samples = samples_of(grid->width, grid->height);
        *layer = (talus_mosaic_layer){system, transform, placement.samples,
                                      .cell_area = cell_area(system, transform, grid),
                                      .order = layout->layer_count++};
    }
    layer->extent = talus_box_join(layer->extent, placement.samples);
    layout->placements[layout->placement_count++] = placement;
    return true;
}

static bool place_round(talus_mosaic_layout *layout, talus_mosaic_tile *tile,
                        const talus_system *system, double west_edge, const talus_loader *loader)
{
    const double period = system->georeference.period;
    const talus_box bounds = talus_grid_bounds(&tile->grid), bbox = system->bbox;
    if (period == 0 || !talus_loader_has_bbox(loader)) {
        const double turns = period > 0 ? ceil(west_edge - bounds.west / period - 1e-9) : 0;
        return place(layout, tile, system, isnan(turns) ? 0 : turns * period, loader->error);
    }
    const double middle = (bounds.west + bounds.east) / 2;
    const double shift = talus_unwrap(middle, (bbox.west + bbox.east) / 2, period) - middle;
    const double half_cell = fabs(tile->grid.transform.column.x) / 2;
    const bool also_west = bounds.east + shift - period > bbox.west + half_cell;
    const bool also_east = bounds.west + shift + period < bbox.east - half_cell;
    return place(layout, tile, system, shift, loader->error) &&
           (!also_west || place(layout, tile, system, shift - period, loader->error)) &&
           (!also_east || place(layout, tile, system, shift + period, loader->error));
}

static bool place_tiles(talus_mosaic_layout *layout, const talus_tiles *tiles, talus_loader *loader)
{
    arc *const arcs = talus_allocate(tiles->count, sizeof *arcs, loader->error);
    size_t arc_count = 0;
    const talus_mosaic_tile *bare = NULL; /* with lengths from an unknown origin */
    bool placed = arcs != NULL, any_known = false;
    for (size_t i = 0; placed && i < tiles->count; i++) {
        const talus_mosaic_tile *const tile = &tiles->items[i];
        const talus_system *const system = talus_system_of(&layout->systems, &tile->grid, loader);
        placed = system || talus_tile_blame(tile, loader);
        const talus_box bounds = talus_grid_bounds(&tile->grid);
        const double period = system ? system->georeference.period : 0;
        if (period > 0)
            arcs[arc_count++] = (arc){bounds.west / period, bounds.east / period};
        if (system && (system->text || system->in_degrees))
            any_known = true;
        else
            bare = tile;
    }
    const double west_edge = arc_count > 1 ? find_west_edge(arcs, arc_count) : NAN;
    free(arcs);
    if (placed && bare && any_known)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "has no coordinate system, and other tiles have one; crs= names it") ||
               talus_tile_blame(bare, loader);
    for (size_t i = 0; placed && i < tiles->count; i++) {
        talus_mosaic_tile *const tile = &tiles->items[i];
        placed = place_round(layout, tile, talus_system_of(&layout->systems, &tile->grid, loader),
                             west_edge, loader);
    }
    return placed;
}

/* The samples of a grid that lie in a box of the map, or within `margin` samples of it. */
static talus_box samples_in(const talus_affine *transform, talus_box box, double margin)
{
    if (talus_box_is_empty(box))
        return TALUS_EMPTY_BOX;
    const talus_affine inverse = talus_affine_inverse(transform);
    const talus_box at = talus_affine_bounds(&inverse, box);
    return (talus_box){ceil(at.west - margin), floor(at.east + margin), ceil(at.south - margin),
                       floor(at.north + margin)};
}

static bool crop_to_window(talus_box *samples, const talus_loader *loader)
{
    const talus_region window = loader->options.window;
    const double width = samples->east - samples->west + 1;
    const double height = samples->north - samples->south + 1;
    if (window.width == 0)
        return true;
    if (window.column > width - 2 || window.row > height - 2)
        return talus_fail(loader->error, TALUS_ERROR_ARGUMENT,
                          "window= lies outside its %.0fx%.0f samples", width, height);
    const double west = samples->west + window.column, top = samples->south + window.row;
    const talus_box asked = {west, west + window.width - 1, top, top + window.height - 1};
    if (asked.east > samples->east || asked.north > samples->north)
        talus_loader_warn(loader,
                          "window= reaches past its %.0fx%.0f samples: took the part inside", width,
                          height);
    *samples = talus_box_meet(*samples, asked);
    return true;
}

/* Leaves out the layers that have no tile in the bbox. */
static bool crop_layers(talus_mosaic_layout *layout, const talus_loader *loader)
{
    for (size_t i = 0; i < layout->layer_count; i++)
        layout->layers[i].wanted =
            talus_loader_has_bbox(loader) ? TALUS_EMPTY_BOX : layout->layers[i].extent;
    for (size_t i = 0; talus_loader_has_bbox(loader) && i < layout->placement_count; i++) {
        talus_mosaic_layer *const layer = &layout->layers[layout->placements[i].layer];
        const talus_box inside = samples_in(&layer->transform, layer->system->bbox, ROUNDING);
        if (!talus_box_is_empty(talus_box_meet(inside, layout->placements[i].samples)))
            layer->wanted = talus_box_meet(inside, layer->extent);
    }
    const talus_mosaic_layer first = layout->layers[0];
    size_t kept = 0;
    for (size_t i = 0; i < layout->layer_count; i++)
        if (!talus_box_is_empty(layout->layers[i].wanted))
            layout->layers[kept++] = layout->layers[i];
    layout->layer_count = kept;
    if (kept > 0)
        return true;
    talus_box bounds;
    const talus_system degrees = {.georeference.period = 360};
    const bool direct = first.system->georeference.degrees_per_unit > 0;
    if (!talus_system_bounds(first.system, &first.transform, first.extent,
                             direct ? first.system : &degrees, NAN, &bounds, NULL))
        return talus_fail(loader->error, TALUS_ERROR_ARGUMENT, "has no samples in bbox=");
    return talus_fail(loader->error, TALUS_ERROR_ARGUMENT, "%s within %.6g,%.6g,%.6g,%.6g",
                      layout->placement_count > 1
                          ? "the tile for bbox= is missing; those that are there lie"
                          : "has no samples in bbox=; it lies",
                      bounds.west, bounds.south, bounds.east, bounds.north);
}

/* Of layers that are about as fine, the first found comes last. */
static int coarsest_first(const void *a, const void *b)
{
    const talus_mosaic_layer *const s = a, *const t = b;
    const double coarser = round(8 * log2(s->cell_area)) - round(8 * log2(t->cell_area));
    if (coarser != 0)
        return coarser > 0 ? -1 : 1;
    return s->order > t->order ? -1 : 1;
}

static talus_vec2 centre_of(const talus_mosaic_layer *layer)
{
    return talus_affine_at(&layer->transform, (layer->wanted.west + layer->wanted.east) / 2,
                           (layer->wanted.south + layer->wanted.north) / 2);
}

/* A north-up grid of squares in another system, as fine as the layer is at its centre. */
static bool reproject_grid(const talus_mosaic_layer *layer, const talus_system *system,
                           talus_affine *grid, talus_error *error)
{
    const talus_affine t = {centre_of(layer), layer->transform.column, layer->transform.row};
    talus_vec2 at[] = {t.origin, talus_affine_at(&t, 1, 0), talus_affine_at(&t, 0, 1)};
    if (!talus_system_convert(layer->system, system, at, TALUS_COUNT(at), error))
        return false;
    const double period = system->georeference.period;
    const double area =
        fabs((talus_unwrap(at[1].x, at[0].x, period) - at[0].x) * (at[2].y - at[0].y) -
             (talus_unwrap(at[2].x, at[0].x, period) - at[0].x) * (at[1].y - at[0].y));
    if (!isnormal(area))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "lies outside the map that crs= names");
    const double unit = pow(10, floor(log10(sqrt(area))) - 2); /* three digits are enough */
    const double cell = round(sqrt(area) / unit) * unit;
    *grid = (talus_affine){
        {round(at[0].x / cell) * cell, round(at[0].y / cell) * cell}, {cell, 0}, {0, -cell}};
    return true;
}

static talus_box grown(talus_box box, double margin)
{
    return (talus_box){box.west - margin, box.east + margin, box.south - margin,
                       box.north + margin};
}

/* Finds the samples of the terrain's grid that each layer covers, and returns the box round all. */
static bool cover(talus_mosaic_layout *layout, talus_box *all, const talus_loader *loader)
{
    *all = TALUS_EMPTY_BOX;
    for (size_t i = 0; i < layout->layer_count; i++) {
        talus_mosaic_layer *const layer = &layout->layers[i];
        layer->target = layer->wanted;
        talus_box bounds;
        if (layer->warped) {
            if (!talus_system_bounds(layer->system, &layer->transform, grown(layer->wanted, 0.5),
                                     layout->system, layout->transform.origin.x, &bounds,
                                     loader->error))
                return false;
            layer->target = samples_in(&layout->transform, bounds, -ROUNDING);
        }
        *all = talus_box_join(*all, layer->target);
    }
    if (!talus_loader_has_bbox(loader) || !layout->layers[0].warped)
        return true;
    talus_box bbox = layout->system->bbox;
    const double shift =
        talus_unwrap(bbox.west, layout->transform.origin.x, layout->system->georeference.period) -
        bbox.west;
    bbox = (talus_box){bbox.west + shift, bbox.east + shift, bbox.south, bbox.north};
    *all = talus_box_meet(*all, samples_in(&layout->transform, bbox, ROUNDING));
    return true;
}

bool talus_layer_needed_for(const talus_mosaic_layout *layout, const talus_mosaic_layer *layer,
                            talus_box target, talus_box *needed, talus_error *error)
{
    talus_box bounds;
    if (!talus_system_bounds(layout->system, &layout->transform, grown(target, 1), layer->system,
                             centre_of(layer).x, &bounds, error))
        return false;
    *needed = samples_in(&layer->transform, bounds, WARP_MARGIN);
    return true;
}

/* Makes `samples` the terrain, and narrows each layer to what that needs. */
static bool settle(talus_mosaic_layout *layout, talus_box samples, bool windowed,
                   const talus_loader *loader, talus_size_check *fits)
{
    const double width = fmin(samples.east - samples.west + 1, 1e12);
    const double height = fmin(samples.north - samples.south + 1, 2e6);
    if (!(width >= 2 && height >= 2))
        return talus_fail(loader->error, TALUS_ERROR_ARGUMENT,
                          "that part has fewer than the 2x2 samples that a terrain needs");
    talus_error cause;
    if (!fits((int64_t)width, (int64_t)height, &cause))
        return talus_fail(loader->error, cause.code, "%.800s; %s", cause.message,
                          loader->options.bbox.west > loader->options.bbox.east
                              ? "bbox= crosses the date line, as its W is greater than its E"
                              : "bbox= or window= takes a part of it");
    layout->width = (int)width;
    layout->height = (int)height;
    for (size_t i = 0; i < layout->layer_count; i++) {
        talus_mosaic_layer *const layer = &layout->layers[i];
        const talus_box target = talus_box_meet(layer->target, samples);
        talus_box needed;
        if (!layer->warped || talus_box_is_empty(target)) {
            layer->wanted = target;
        } else if (!windowed) {
            if (!talus_layer_needed_for(layout, layer, target, &needed, loader->error))
                return false;
            layer->wanted = talus_box_meet(
                layer->extent,
                loader->options.window.width ? needed : talus_box_join(needed, layer->wanted));
        }
        layer->target = (talus_box){target.west - samples.west, target.east - samples.west,
                                    target.south - samples.south, target.north - samples.south};
    }
    layout->transform.origin = talus_affine_at(&layout->transform, samples.west, samples.south);
    return true;
}

bool talus_mosaic_lay_out(talus_mosaic_layout *layout, const talus_tiles *tiles,
                          talus_loader *loader, talus_size_check *fits)
{
    *layout = (talus_mosaic_layout){0};
    if (!talus_systems_begin(&layout->systems, loader) || !place_tiles(layout, tiles, loader) ||
        !crop_layers(layout, loader))
        return false;
    qsort(layout->layers, layout->layer_count, sizeof *layout->layers, coarsest_first);
    talus_mosaic_layer *const finest = &layout->layers[layout->layer_count - 1];
    layout->system = layout->systems.asked ? layout->systems.asked : finest->system;
    layout->transform = finest->transform;
    for (size_t i = 0; i < layout->layer_count; i++)
        layout->layers[i].warped = &layout->layers[i] != finest || finest->system != layout->system;
    /* A window counts the files' own samples, where they have one grid. */
    const bool one_grid = layout->layer_count == 1;
    talus_box samples;
    return (!one_grid || crop_to_window(&finest->wanted, loader)) &&
           (!finest->warped ||
            reproject_grid(finest, layout->system, &layout->transform, loader->error)) &&
           cover(layout, &samples, loader) && (one_grid || crop_to_window(&samples, loader)) &&
           settle(layout, samples, one_grid && loader->options.window.width > 0, loader, fits);
}

void talus_mosaic_layout_release(talus_mosaic_layout *layout)
{
    talus_systems_release(&layout->systems);
    free(layout->layers);
    free(layout->placements);
}
