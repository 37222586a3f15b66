/* What happens to every file: it is read, its voids are filled, and it gets its scale. */
#include "terrain/io/load.h"

#include "math/scalar.h"
#include "terrain/io/arrays.h"
#include "terrain/io/foreign.h"
#include "terrain/io/image_decode.h"
#include "terrain/io/mosaic.h"
#include "terrain/io/raster.h"
#include "terrain/io/spikes.h"
#include "terrain/sources.h"
#include "terrain/voids.h"
#include "util/description.h"
#include "util/file.h"

#include <stdlib.h>

/* The relief of a landscape, as a fraction of its side. */
static const double TYPICAL_RELIEF = 0.1;

static bool is_cell_or_default(double size)
{
    return size == 0 || (size >= TALUS_MIN_CELL && size <= TALUS_MAX_CELL);
}

static bool check_options(const talus_load_desc *desc, talus_error *error)
{
    if (desc->width < 0 || desc->height < 0 || (desc->height != 0 && desc->width == 0))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "%dx%d is not a size", desc->width,
                          desc->height);
    if (desc->bits != 0 && desc->bits != 8 && desc->bits != 16 && desc->bits != 32)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "bits= must be 8, 16 or 32");
    if (!is_cell_or_default(desc->cell_x) || !is_cell_or_default(desc->cell_y) ||
        (desc->cell_x == 0 && desc->cell_y != 0))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "cell= must be from %g to %g",
                          TALUS_MIN_CELL, TALUS_MAX_CELL);
    if (!isfinite(desc->z_scale) || !isfinite(desc->z_offset))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "zscale= and zoffset= must be numbers");
    if (desc->grid != 0 && (desc->grid < 2 || desc->grid > TALUS_MAX_SIDE))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "grid= must be from 2 to %d",
                          TALUS_MAX_SIDE);
    if ((unsigned)desc->endian > TALUS_ENDIAN_BIG || (unsigned)desc->units > TALUS_UNITS_METRES ||
        (unsigned)desc->encoding > TALUS_ENCODING_TERRARIUM)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "unknown endian, encoding or units");
    return true;
}

static bool check_crop(const talus_loader *loader)
{
    const talus_degree_bounds bbox = loader->options.bbox;
    const talus_region window = loader->options.window;
    const bool has_window = window.column || window.row || window.width || window.height;
    if (has_window && talus_loader_has_bbox(loader))
        return talus_fail(loader->error, TALUS_ERROR_ARGUMENT, "give bbox= or window=, not both");
    if (has_window &&
        (window.column < 0 || window.row < 0 || window.width < 2 || window.height < 2))
        return talus_fail(loader->error, TALUS_ERROR_ARGUMENT,
                          "window= needs a column and row from 0, and a width and height from 2");
    if (talus_loader_has_bbox(loader) &&
        !(bbox.south >= -90 && bbox.south < bbox.north && bbox.north <= 90 &&
          fabs(bbox.west) <= 360 && fabs(bbox.east) <= 360 && bbox.west != bbox.east &&
          fabs(bbox.east - bbox.west) <= 360))
        return talus_fail(
            loader->error, TALUS_ERROR_ARGUMENT,
            "bbox= is west, south, east and north in degrees, with south below north");
    return true;
}

static bool take_options(talus_loader *loader, const talus_load_options *given)
{
    talus_load_options *const options = &loader->options;
    if (!talus_description_copy(options, sizeof *options, given, loader->error))
        return false;
    if ((unsigned)options->layout > TALUS_LAYOUT_GRID ||
        (unsigned)options->strays > TALUS_STRAYS_DROP)
        return talus_fail(loader->error, TALUS_ERROR_ARGUMENT, "unknown layout or strays");
    return check_crop(loader);
}

static bool read_image(talus_loader *loader, talus_format format)
{
    talus_decoded_image image = {0};
    talus_loader_begin_stage(loader, 0.7);
    const bool read = talus_loader_allow_options(loader, TALUS_KEY_ENCODING, "a picture") &&
                      talus_image_decode(loader, format, &image) &&
                      talus_decoded_to_terrain(&image, loader);
    free(image.samples);
    return read;
}

bool talus_load_read_file(talus_loader *loader)
{
    if (loader->size == 0)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT, "is empty");
    const talus_format format = talus_format_of(loader);
    if (format == TALUS_FORMAT_RAW)
        return talus_raw_read(loader);
    if (format == TALUS_FORMAT_RASTER || talus_format_is_array(format))
        return talus_array_or_raster_read(loader, format);
    const bool has_world_file = talus_has_world_file(loader->desc->path);
    const bool needs_aux_xml = format == TALUS_FORMAT_PNG && talus_png_needs_aux_xml(loader);
    if ((has_world_file || needs_aux_xml) && talus_raster_supports(format))
        return talus_raster_read(loader);
    if (has_world_file)
        talus_loader_warn(loader, "its world file is not used: that takes GDAL, and a PNG or JPEG");
    return read_image(loader, format);
}

static bool fill_voids(talus_loader *loader)
{
    talus_terrain *const terrain = loader->terrain;
    const size_t count = talus_sample_count(terrain);
    const talus_progress progress = talus_loader_begin_stage(loader, 0.98);
    if (!loader->voids_filled)
        talus_loader_mark_nodata(loader, terrain->heights, count);
    loader->has_spikes = loader->has_spikes || talus_warn_of_spikes(loader);
    if (!loader->voids_filled &&
        !(talus_loader_report(loader, 0) &&
          talus_voids_fill(terrain, loader->desc->compute, progress, loader->error)))
        return false;
    if (terrain->void_count > 0)
        talus_loader_note(loader, "filled %zu of %zu samples, which had no data",
                          terrain->void_count, count);
    return talus_loader_report(loader, 1);
}

/* Rounded, to be easy to type again. */
static double two_digits(double number)
{
    const double unit = pow(10, floor(log10(number)) - 1);
    return round(number / unit) * unit;
}

static void pick_cells(const talus_loader *loader)
{
    talus_terrain *const terrain = loader->terrain;
    const double side = sqrt((double)(terrain->width - 1) * (terrain->height - 1));
    const double relief = (double)terrain->max - terrain->min;
    const double ideal = relief > 0 ? relief / (TYPICAL_RELIEF * side) : 1;
    terrain->cell_x = terrain->cell_y =
        talus_clamp(two_digits(ideal), TALUS_MIN_CELL, TALUS_MAX_CELL);
    terrain->unitless = true;
    talus_loader_note(loader, "the file gives no cell size: picked cell=%g to suit the relief",
                      terrain->cell_x);
}

static void warn_of_units(const talus_loader *loader)
{
    const talus_vec3 extent = talus_terrain_extent(loader->terrain);
    const double steepness = extent.z / talus_max(extent.x, extent.y);
    if (steepness > 3)
        talus_loader_warn(loader,
                          "it is %.0f times as tall as it is wide: if x, y and z differ in unit, "
                          "set cell=, units=, or a zscale= such as %.1g",
                          steepness, TYPICAL_RELIEF / steepness);
}

/* Relief is compared with the width of a close view, as a large map is flat as a whole. */
static void note_flatness(const talus_loader *loader)
{
    enum { CELLS_IN_VIEW = 300 };
    const talus_terrain *const terrain = loader->terrain;
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const double steepness =
        extent.z / talus_min(talus_max(extent.x, extent.y),
                             CELLS_IN_VIEW * talus_max(terrain->cell_x, terrain->cell_y));
    if (steepness > 0 && steepness < 0.02)
        talus_loader_note(loader,
                          "its relief is hard to see: exaggerate it, or if z is not in the "
                          "unit of x and y, set a zscale= such as %.0f",
                          two_digits(TYPICAL_RELIEF / 2 / steepness));
}

void talus_load_take_cells(const talus_loader *loader)
{
    const talus_load_desc *const desc = loader->desc;
    if (desc->cell_x != 0) {
        loader->terrain->cell_x = desc->cell_x;
        loader->terrain->cell_y = desc->cell_y != 0 ? desc->cell_y : desc->cell_x;
    }
}

void talus_load_review_relief(const talus_loader *loader)
{
    const talus_load_desc *const desc = loader->desc;
    if (desc->cell_x == 0 && !loader->has_cells)
        pick_cells(loader);
    else if (desc->cell_x == 0 && desc->z_scale == 0 && !loader->has_spikes)
        warn_of_units(loader);
    if (desc->z_scale == 0)
        note_flatness(loader);
}

bool talus_load_begin(talus_loader *loader, const talus_load_options *options)
{
    loader->scale = 1;
    loader->parts = talus_sources_create(loader->error);
    return loader->parts && check_options(loader->desc, loader->error) &&
           take_options(loader, options) && talus_loader_report(loader, 0);
}

bool talus_load_complete(talus_loader *loader)
{
    const talus_load_desc *const desc = loader->desc;
    talus_terrain *const terrain = loader->terrain;
    talus_load_take_cells(loader);
    if (!fill_voids(loader))
        return false;
    talus_loader_scale(loader, terrain->heights, talus_sample_count(terrain));
    if (!talus_terrain_finish(terrain, desc->compute, loader->error))
        return false;
    talus_load_review_relief(loader);
    return talus_progress_report(desc->progress, 1, loader->error) &&
           talus_sources_add_with(terrain->sources, desc->path, loader->parts, loader->error);
}

talus_terrain *talus_load_end(talus_loader *loader, bool succeeded)
{
    talus_sources_destroy(loader->parts);
    if (succeeded)
        return loader->terrain;
    if (loader->stream && !loader->terrain)
        talus_explain_foreign(loader);
    talus_terrain_destroy(loader->terrain);
    talus_loader_name_error(loader);
    return NULL;
}

talus_terrain *talus_terrain_read(const talus_load_desc *desc, const talus_load_options *options,
                                  FILE *stream, size_t size, talus_error *error)
{
    talus_loader loader = {.desc = desc, .stream = stream, .size = size, .error = error};
    const bool read = talus_load_begin(&loader, options) &&
                      (stream ? talus_load_read_file(&loader)
                              : talus_mosaic_read(&loader, talus_load_read_file)) &&
                      talus_load_complete(&loader);
    return talus_load_end(&loader, read);
}

talus_terrain *talus_terrain_load_with(const talus_load_desc *desc,
                                       const talus_load_options *options, talus_error *error)
{
    if (!desc || !desc->path) {
        talus_error_set(error, TALUS_ERROR_ARGUMENT, "loading needs a path");
        return NULL;
    }
    return talus_terrain_read(desc, options, NULL, 0, error);
}

talus_terrain *talus_terrain_load(const talus_load_desc *desc, talus_error *error)
{
    return talus_terrain_load_with(desc, NULL, error);
}
