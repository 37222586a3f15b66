/* Georeferenced images over a georeferenced terrain. Only the part that falls on the terrain is
 * read, and no finer than it will be used. One image whose grid is parallel to the terrain's keeps
 * its pixels; anything else is resampled. */
#include "terrain/io/gdal.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "terrain/io/raster.h"
#include "terrain/io/resample_image.h"
#include "terrain/io/warp_grid.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    CELLS = TALUS_WARP_CELLS,
    NODES = TALUS_WARP_NODES,
    MARGIN = 2,
    SMALLEST_RESAMPLED = 64,
    USUAL_SIDE = 8192,
    TURNS = 3 /* an image also lies one period to the west and to the east */
};

static const double PARALLEL_WITHIN = 0.05; /* of a pixel */

typedef struct draping {
    const talus_terrain *terrain;
    int max_side; /* or 0 */
    talus_drape *drape;
    talus_warp_grid *grid;
    char *crs;           /* of the grid, as WKT; NULL until there is one */
    talus_region window; /* for talus_raster_read_pixels */
    talus_image_survey survey;
    talus_box covers; /* of the image that was last measured, as in talus_mosaic_tile */
} draping;

/* An image on the terrain. */
typedef struct placement {
    talus_affine to_pixels; /* from map coordinates, to pixels from the image's corner */
    talus_region window;    /* the pixels that the terrain needs; none if they do not overlap */
    talus_region cells;     /* of the warp grid, that need them */
} placement;

static bool to_image_crs(const talus_gdal *gdal, const talus_georeference *georeference,
                         talus_warp_grid *grid)
{
    const talus_gdal_api *const api = &gdal->api;
    const double degrees = georeference->degrees_per_unit;
    OGRSpatialReferenceH image_crs = api->GDALGetSpatialRef(gdal->dataset);
    grid->period = degrees > 0 ? 360 / degrees : georeference->period;
    grid->may_be_polar = false;
    if (!image_crs || !(api->OSRIsGeographic(image_crs) || api->OSRIsProjected(image_crs)) ||
        (!georeference->crs[0] && degrees == 0))
        return true;
    OGRSpatialReferenceH terrain_crs = api->OSRNewSpatialReference(georeference->crs);
    if (!terrain_crs)
        return false;
    if (!georeference->crs[0])
        api->OSRSetWellKnownGeogCS(terrain_crs, "WGS84");
    api->OSRSetAxisMappingStrategy(terrain_crs, OAMS_TRADITIONAL_GIS_ORDER);
    const bool converted =
        api->OSRIsSame(terrain_crs, image_crs) ||
        talus_gdal_convert(gdal, terrain_crs, image_crs, grid->nodes, TALUS_COUNT(grid->nodes));
    api->OSRDestroySpatialReference(terrain_crs);
    grid->may_be_polar = grid->period == 0 && api->OSRIsGeographic(image_crs);
    grid->period = talus_gdal_period(gdal, image_crs);
    return converted;
}

/* Makes the warp grid that of the open image's CRS. */
static bool prepare_grid(draping *job, talus_gdal *gdal)
{
    const talus_terrain *const terrain = job->terrain;
    const char *const crs = gdal->api.GDALGetProjectionRef(gdal->dataset);
    if (job->crs && strcmp(job->crs, crs) == 0)
        return true;
    free(job->crs);
    job->crs = strdup(crs);
    if (!job->grid && !(job->grid = talus_allocate(1, sizeof *job->grid, gdal->loader->error)))
        return false;
    for (int j = 0; j < NODES; j++)
        for (int i = 0; i < NODES; i++)
            job->grid->nodes[j * NODES + i] = talus_affine_at(&terrain->georeference.transform,
                                                              (terrain->width - 1.0) * i / CELLS,
                                                              (terrain->height - 1.0) * j / CELLS);
    if (!to_image_crs(gdal, &terrain->georeference, job->grid))
        return talus_fail(gdal->loader->error, TALUS_ERROR_FORMAT,
                          "its coordinates cannot be converted to the terrain's");
    talus_warp_grid_finish(job->grid);
    return true;
}

static talus_vec2 in_pixels(const placement *place, talus_vec2 at)
{
    return talus_affine_at(&place->to_pixels, at.x, at.y);
}

/* `turn` counts periods east from where the image is nearest to the terrain. */
static placement place_image(const talus_gdal *gdal, const talus_warp_grid *grid, int turn)
{
    talus_affine transform;
    talus_gdal_transform(gdal, &transform);
    transform.origin = talus_affine_at(&transform, -0.5, -0.5);
    const double apart = (grid->bounds.west + grid->bounds.east) / 2 -
                         talus_affine_at(&transform, gdal->width / 2.0, gdal->height / 2.0).x;
    if (grid->period > 0)
        transform.origin.x += grid->period * (round(apart / grid->period) + turn);
    placement place = {.to_pixels = talus_affine_inverse(&transform)};
    const talus_box image =
        talus_affine_bounds(&transform, (talus_box){0, gdal->width, 0, gdal->height});
    if ((turn != 0 && grid->period == 0) || !talus_box_overlaps(image, grid->bounds))
        return place;
    talus_box needed = TALUS_EMPTY_BOX, cells = TALUS_EMPTY_BOX;
    for (int j = 0; j < CELLS; j++)
        for (int i = 0; i < CELLS; i++) {
            const talus_box bounds = grid->cells[j * CELLS + i].bounds;
            if (!talus_box_overlaps(image, bounds))
                continue;
            needed = talus_box_join(needed, talus_affine_bounds(&place.to_pixels, bounds));
            cells = talus_box_join(cells, (talus_box){i, i + 1, j, j + 1});
        }
    const double rounding = 1e-6;
    if (!talus_box_overlaps(needed, (talus_box){rounding, gdal->width - rounding, rounding,
                                                gdal->height - rounding}))
        return place;
    const int column = (int)talus_max(needed.west - MARGIN, 0);
    const int row = (int)talus_max(needed.south - MARGIN, 0);
    place.window =
        (talus_region){column, row, (int)talus_min(needed.east + MARGIN + 1, gdal->width) - column,
                       (int)talus_min(needed.north + MARGIN + 1, gdal->height) - row};
    place.cells = (talus_region){(int)cells.west, (int)cells.south, (int)(cells.east - cells.west),
                                 (int)(cells.north - cells.south)};
    return place;
}

static bool is_parallel(const talus_warp_grid *grid, const placement *place)
{
    const talus_vec2 first = in_pixels(place, grid->nodes[0]);
    const talus_vec2 last = in_pixels(place, grid->nodes[NODES * NODES - 1]);
    bool parallel = last.x > first.x && last.y > first.y;
    for (int j = 0; parallel && j < NODES; j++)
        for (int i = 0; i < NODES; i++) {
            const talus_vec2 at = in_pixels(place, grid->nodes[j * NODES + i]);
            parallel &= hypot(first.x + (last.x - first.x) * i / CELLS - at.x,
                              first.y + (last.y - first.y) * j / CELLS - at.y) < PARALLEL_WITHIN;
        }
    return parallel;
}

/* The pixels across the whole terrain at the image's own detail, from the least of nine cells
 * round its middle. */
static talus_vec2 natural_size(const talus_warp_grid *grid, const placement *place)
{
    const talus_region cells = place->cells;
    talus_vec2 size = {INFINITY, INFINITY};
    for (int k = 0; k < 3 * 3; k++) {
        const talus_warp_cell *const cell =
            &grid->cells[(cells.row + cells.height * (2 + k / 3) / 6) * CELLS + cells.column +
                         cells.width * (2 + k % 3) / 6];
        if (cell->bounds.west > cell->bounds.east)
            continue;
        const talus_vec2 at = in_pixels(place, cell->corners[0]);
        const talus_vec2 east = in_pixels(place, cell->corners[1]);
        const talus_vec2 south = in_pixels(place, cell->corners[2]);
        /* Near a pole, pixels of longitude are narrow and add no detail. */
        const double across = cell->polar ? hypot(cell->normals[0].x, cell->normals[0].y) : 1;
        const talus_vec2 here = {CELLS * hypot(across * (east.x - at.x), east.y - at.y),
                                 CELLS * hypot(across * (south.x - at.x), south.y - at.y)};
        size = here.x + here.y < size.x + size.y ? here : size;
    }
    return isfinite(size.x) ? size : (talus_vec2){place->window.width, place->window.height};
}

/* Overviews are made by halving, so powers of two are the quickest to read. */
static int reduction_to_fit(talus_region window, int side)
{
    int reduction = 1;
    while ((talus_maxi(window.width, window.height) - 1) / reduction >= side)
        reduction *= 2;
    return reduction;
}

static int reduction_for(const draping *job, talus_region window)
{
    if (job->max_side > 0)
        return reduction_to_fit(window, job->max_side);
    const bool fits =
        talus_terrain_size_fits(talus_maxi(window.width, 2), talus_maxi(window.height, 2), NULL);
    return fits || !job->terrain ? 1 : reduction_to_fit(window, USUAL_SIDE);
}

static bool read_image(talus_gdal *gdal, talus_region window, int reduction, talus_image *image)
{
    talus_decoded_image decoded = {0};
    const bool read = talus_gdal_read_image(gdal, window, reduction, &decoded) &&
                      talus_decoded_to_rgba(&decoded, image, gdal->loader->error);
    free(decoded.samples);
    return read;
}

static bool keep_pixels(const draping *job, talus_gdal *gdal, const placement *place)
{
    const talus_region window = place->window;
    const talus_vec2 first = in_pixels(place, job->grid->nodes[0]);
    const talus_vec2 last = in_pixels(place, job->grid->nodes[NODES * NODES - 1]);
    const talus_vec3 extent = talus_terrain_extent(job->terrain);
    const talus_vec2 pixel = {extent.x / (last.x - first.x), extent.y / (last.y - first.y)};
    talus_drape *const drape = job->drape;
    drape->west = -extent.x / 2 - (first.x - window.column) * pixel.x;
    drape->north = extent.y / 2 + (first.y - window.row) * pixel.y;
    drape->east = drape->west + window.width * pixel.x;
    drape->south = drape->north - window.height * pixel.y;
    return read_image(gdal, window, reduction_for(job, window), &drape->image);
}

typedef struct resampling {
    const talus_warp_grid *grid;
    const placement *place;
    talus_image in, out;
} resampling;

/* The first of `pixels` whose centre is in or after the cell. */
static int first_pixel(int cell, int pixels)
{
    return (int)ceil((double)cell * pixels / CELLS - 0.5);
}

static void resample_rows(const void *context, talus_chunk rows)
{
    const resampling *const job = context;
    const talus_image in = job->in, out = job->out;
    const talus_region window = job->place->window, cells = job->place->cells;
    const talus_vec2 scale = {(double)in.width / window.width, (double)in.height / window.height};
    const int end = first_pixel(cells.column + cells.width, out.width);
    for (int row = rows.begin; row < rows.end; row++) {
        const double v = (row + 0.5) * CELLS / out.height;
        for (int column = first_pixel(cells.column, out.width); column < end; column++) {
            const double u = (column + 0.5) * CELLS / out.width;
            const talus_warp_cell *const cell = &job->grid->cells[(int)v * CELLS + (int)u];
            if (cell->bounds.west > cell->bounds.east)
                continue;
            const talus_vec2 at =
                in_pixels(job->place, talus_warp_cell_at(job->grid, cell, u - (int)u, v - (int)v));
            const talus_rgba colour = talus_image_colour_at(
                &in, (talus_vec2){(at.x - window.column) * scale.x, (at.y - window.row) * scale.y});
            talus_rgba *const pixel = &out.pixels[(size_t)row * (size_t)out.width + (size_t)column];
            *pixel = colour.a >= pixel->a ? colour : *pixel;
        }
    }
}

static bool resample(const draping *job, talus_gdal *gdal, const placement *place)
{
    const talus_image out = job->drape->image;
    const talus_vec2 natural = natural_size(job->grid, place);
    int reduction = reduction_to_fit(place->window, 2 * talus_maxi(job->max_side, USUAL_SIDE));
    while (2 * reduction <= talus_min(natural.x / out.width, natural.y / out.height) * 1.001)
        reduction *= 2;
    resampling rows = {job->grid, place, .out = out};
    const bool read = read_image(gdal, place->window, reduction, &rows.in);
    if (read)
        talus_parallel_for(gdal->loader->desc->compute, first_pixel(place->cells.row, out.height),
                           first_pixel(place->cells.row + place->cells.height, out.height),
                           talus_rows_a_chunk(out.width), resample_rows, &rows);
    talus_image_release(&rows.in);
    return read;
}

/* Lets the open image count towards the size of the result. Returns how often it lies on the
 * terrain, and the last such place. */
static int measure(draping *job, const talus_gdal *gdal, placement *last)
{
    const talus_vec2 cell = {(job->terrain->width - 1.0) / CELLS,
                             (job->terrain->height - 1.0) / CELLS};
    job->covers = TALUS_EMPTY_BOX;
    int count = 0;
    for (int turn = -TURNS / 2; turn <= TURNS / 2; turn++) {
        const placement place = place_image(gdal, job->grid, turn);
        if (place.window.width == 0)
            continue;
        const talus_vec2 size = natural_size(job->grid, &place);
        job->survey.size = (talus_vec2){talus_max(job->survey.size.x, size.x),
                                        talus_max(job->survey.size.y, size.y)};
        const talus_region cells = place.cells;
        job->covers = talus_box_join(
            job->covers, (talus_box){cells.column * cell.x, (cells.column + cells.width) * cell.x,
                                     cells.row * cell.y, (cells.row + cells.height) * cell.y});
        *last = place;
        count++;
    }
    return count;
}

static bool allocate_result(const draping *job, talus_error *error)
{
    if (job->survey.size.x == 0)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "by its coordinates, no part of it lies on this terrain");
    const double most = job->max_side > 0 ? job->max_side : USUAL_SIDE;
    const double least = talus_min(SMALLEST_RESAMPLED, most);
    return talus_image_allocate(
        &job->drape->image, (int)talus_clamp(ceil(job->survey.size.x - 1e-6), least, most),
        (int)talus_clamp(ceil(job->survey.size.y - 1e-6), least, most), error);
}

static bool paint(const draping *job, talus_gdal *gdal)
{
    for (int turn = -TURNS / 2; turn <= TURNS / 2; turn++) {
        const placement place = place_image(gdal, job->grid, turn);
        if (place.window.width > 0 && !resample(job, gdal, &place))
            return false;
    }
    return true;
}

static bool stretch(draping *job, talus_gdal *gdal)
{
    job->survey = (talus_image_survey){.size = {gdal->width, gdal->height}};
    const talus_region whole = {0, 0, gdal->width, gdal->height};
    return read_image(gdal, whole, reduction_for(job, whole), &job->drape->image);
}

static bool drape_one(draping *job, talus_gdal *gdal)
{
    const talus_georeference *const ground = job->terrain ? &job->terrain->georeference : NULL;
    talus_affine transform;
    if (!ground || !ground->has_transform || !talus_gdal_transform(gdal, &transform))
        return stretch(job, gdal);
    if (!prepare_grid(job, gdal))
        return false;
    placement place = {0};
    const int places = measure(job, gdal, &place);
    /* Without a CRS the two may have different origins. */
    if (places == 0 && !ground->crs[0] && ground->degrees_per_unit == 0)
        return stretch(job, gdal);
    job->survey.by_coordinates = true;
    if (places == 1 && is_parallel(job->grid, &place))
        return keep_pixels(job, gdal, &place);
    return allocate_result(job, gdal->loader->error) && paint(job, gdal);
}

static bool finish(draping *job, bool succeeded)
{
    free(job->grid);
    free(job->crs);
    return succeeded;
}

bool talus_raster_drape(talus_loader *loader, const talus_terrain *terrain, int max_side,
                        talus_drape *drape, talus_image_survey *survey)
{
    draping job = {.terrain = terrain, .max_side = max_side, .drape = drape};
    talus_gdal gdal;
    const bool read = talus_gdal_open(&gdal, loader) && drape_one(&job, &gdal);
    talus_gdal_close(&gdal);
    *survey = job.survey;
    return finish(&job, read);
}

static bool measure_tile(draping *job, talus_gdal *gdal)
{
    if (!prepare_grid(job, gdal))
        return false;
    if (measure(job, gdal, &(placement){0}) > 0) {
        const talus_range own = talus_gdal_image_range(gdal);
        job->survey.stretch = (talus_range){fminf(job->survey.stretch.low, own.low),
                                            fmaxf(job->survey.stretch.high, own.high)};
    }
    return true;
}

static bool paint_tile(draping *job, talus_gdal *gdal)
{
    gdal->stretch = job->survey.stretch;
    return prepare_grid(job, gdal) && paint(job, gdal);
}

/* `from` and `to` are the tile's part of the progress. */
static bool visit_tile(draping *job, talus_loader *loader, const talus_mosaic_tile *tile,
                       double from, double to, bool (*visit)(draping *job, talus_gdal *gdal))
{
    talus_tile_load load;
    talus_gdal gdal = {0};
    const bool visited = talus_tile_load_begin(&load, tile, loader, from, to) &&
                         talus_gdal_open(&gdal, &load.loader) && visit(job, &gdal);
    talus_gdal_close(&gdal);
    return talus_tile_load_end(&load, visited) || talus_tile_load_fail(&load, tile, loader);
}

bool talus_raster_drape_tiles(talus_loader *loader, talus_tiles *tiles,
                              const talus_terrain *terrain, int max_side, talus_drape *drape,
                              talus_image_survey *survey)
{
    draping job = {terrain, max_side, drape,
                   .survey = {.stretch = {INFINITY, -INFINITY}, .by_coordinates = true}};
    const double share = 1 / (double)tiles->count;
    bool read = true;
    talus_loader_begin_stage(loader, 0.35);
    for (size_t i = 0; read && i < tiles->count; i++) {
        read = visit_tile(&job, loader, &tiles->items[i], (double)i * share,
                          (double)(i + 1) * share, measure_tile);
        tiles->items[i].covers = job.covers;
    }
    read = read && allocate_result(&job, loader->error);
    talus_loader_begin_stage(loader, 1);
    for (size_t i = 0; read && i < tiles->count; i++)
        read = visit_tile(&job, loader, &tiles->items[i], (double)i * share,
                          (double)(i + 1) * share, paint_tile);
    *survey = job.survey;
    return finish(&job, read);
}

bool talus_raster_paint(talus_loader *loader, const talus_mosaic_tile *tile,
                        const talus_terrain *terrain, talus_range stretch, talus_image image)
{
    draping job = {terrain, .drape = &(talus_drape){.image = image}, .survey.stretch = stretch};
    return finish(&job, visit_tile(&job, loader, tile, 0, 0, paint_tile));
}

static bool read_window(draping *job, talus_gdal *gdal)
{
    return read_image(gdal, job->window, reduction_for(job, job->window), &job->drape->image);
}

bool talus_raster_read_pixels(talus_loader *loader, const talus_mosaic_tile *tile,
                              talus_region window, int max_side, talus_image *image)
{
    talus_drape drape = {0};
    const bool read =
        visit_tile(&(draping){.max_side = max_side, .drape = &drape, .window = window}, loader,
                   tile, 0, 0, read_window);
    *image = drape.image;
    return read;
}
