/* Loading an image for its colours: by itself, or to be draped over a terrain. */
#include "talus/load.h"

#include "terrain/io/image_decode.h"
#include "terrain/io/raster.h"
#include "terrain/sources.h"
#include "terrain/terrain.h"
#include "util/description.h"

#include <stdlib.h>

/* A loader first, so that a reader can find the rest. */
typedef struct drape_load {
    talus_loader loader;
    const talus_terrain *terrain;
    int max_side;
    talus_drape *drape;
    talus_image_survey survey;
} drape_load;

static bool read_alone(talus_loader *loader)
{
    drape_load *const job = (drape_load *)loader;
    const char *const path = loader->desc->path;
    const talus_format format = talus_format_of(loader);
    const bool georeferenced = job->terrain && job->terrain->georeference.has_transform &&
                               (talus_has_world_file(path) || talus_has_aux_xml(path));
    talus_loader_begin_stage(loader, 1);
    if (format == TALUS_FORMAT_RASTER || format == TALUS_FORMAT_ASCII_GRID ||
        (georeferenced && talus_raster_supports(format)))
        return talus_raster_drape(loader, job->terrain, job->max_side, job->drape, &job->survey);
    talus_decoded_image image = {0};
    const bool read = talus_image_decode(loader, format, &image) &&
                      talus_decoded_to_rgba(&image, &job->drape->image, loader->error);
    free(image.samples);
    return read;
}

static bool read_tiles(drape_load *job, talus_tiles *tiles)
{
    talus_loader *const loader = &job->loader;
    if (tiles->count == 1) {
        tiles->items[0].covers = (talus_box){-INFINITY, INFINITY, -INFINITY, INFINITY};
        return talus_tile_read_alone(&tiles->items[0], loader, read_alone);
    }
    if (!job->terrain || !job->terrain->georeference.has_transform)
        return talus_fail(loader->error, TALUS_ERROR_ARGUMENT,
                          "several images are placed by their coordinates, and need a terrain that "
                          "has some");
    talus_loader_note(loader, "joined %zu images", tiles->count);
    return talus_raster_drape_tiles(loader, tiles, job->terrain, job->max_side, job->drape,
                                    &job->survey);
}

/* Here a `max_side` of 0 is as for talus_raster_drape. `source` may be NULL. */
static bool load(talus_drape *drape, talus_image_source *source, const talus_drape_desc *given,
                 talus_error *error)
{
    if (!given->paths || given->path_count == 0 || !given->paths[0])
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "loading needs a path");
    const talus_terrain *const terrain = given->terrain;
    const talus_load_desc desc = {.path = given->paths[0],
                                  .compute = terrain ? terrain->compute : (talus_compute){0},
                                  .progress = given->progress,
                                  .notes = given->notes};
    drape_load job = {
        {.desc = &desc,
         .options = {.more_paths = given->paths + 1, .more_path_count = given->path_count - 1},
         .error = error,
         .parts = talus_sources_create(error),
         .image_only = true},
        terrain,
        given->max_side,
        .drape = drape};
    talus_loader *const loader = &job.loader;
    talus_tiles tiles = {0};
    const bool loaded =
        loader->parts && talus_tiles_search(&tiles, loader) &&
        talus_tiles_choose(&tiles, loader, talus_raster_read) && read_tiles(&job, &tiles) &&
        talus_progress_report(desc.progress, 1, error) &&
        (!terrain || talus_sources_add_with(terrain->sources, desc.path, loader->parts, error)) &&
        (!source || talus_imagery_open(source, drape, &tiles, &job.survey, given, error));
    talus_tiles_release(&tiles);
    talus_sources_destroy(loader->parts);
    if (!loaded) {
        talus_image_release(&drape->image);
        talus_loader_name_error(loader);
    }
    return loaded;
}

static bool check_and_load(talus_drape *drape, talus_image_source *source,
                           const talus_drape_desc *desc, talus_error *error)
{
    if (!talus_given(drape, error))
        return false;
    *drape = (talus_drape){0};
    talus_drape_desc copy;
    if (!talus_description_copy(&copy, sizeof copy, desc, error))
        return false;
    if (copy.max_side < 0)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "max_side cannot be negative");
    copy.max_side = copy.max_side ? copy.max_side : TALUS_DEFAULT_MAP_SIDE;
    if (source && !copy.terrain)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "imagery that is read by parts needs a terrain");
    return load(drape, source, &copy, error);
}

bool talus_drape_load_with(talus_drape *drape, const talus_drape_desc *desc, talus_error *error)
{
    return check_and_load(drape, NULL, desc, error);
}

bool talus_drape_open(talus_drape *drape, talus_image_source *source, const talus_drape_desc *desc,
                      talus_error *error)
{
    if (!talus_given(source, error))
        return false;
    *source = (talus_image_source){0};
    return check_and_load(drape, source, desc, error);
}

bool talus_drape_load(talus_drape *drape, const char *path, const talus_terrain *terrain,
                      talus_error *error)
{
    if (!talus_given(drape, error))
        return false;
    *drape = (talus_drape){0};
    return load(drape, NULL,
                &(talus_drape_desc){.paths = &path, .path_count = 1, .terrain = terrain}, error);
}

bool talus_image_load(talus_image *image, const char *path, talus_error *error)
{
    if (!talus_given(image, error))
        return false;
    talus_drape drape;
    const bool loaded = talus_drape_load(&drape, path, NULL, error);
    *image = drape.image;
    return loaded;
}
