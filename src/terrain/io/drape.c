/* Loading an image for its colours: by itself, or to be draped over a terrain. */
#include "talus/load.h"

#include "terrain/io/foreign.h"
#include "terrain/io/image_decode.h"
#include "terrain/io/raster.h"
#include "terrain/sources.h"
#include "util/file.h"

#include <stdlib.h>

static bool read_drape(talus_loader *loader, const talus_terrain *terrain, talus_drape *drape)
{
    const char *const path = loader->desc->path;
    const talus_format format = talus_format_of(loader);
    const bool georeferenced = terrain && terrain->georeference.has_transform &&
                               (talus_has_world_file(path) || talus_has_aux_xml(path));
    if (format == TALUS_FORMAT_RASTER || (georeferenced && talus_raster_supports(format)))
        return talus_raster_drape(loader, terrain, 0, drape);
    talus_decoded_image image = {0};
    const bool read = talus_image_decode(loader, format, &image) &&
                      talus_decoded_to_rgba(&image, &drape->image, loader->error);
    free(image.samples);
    return read;
}

bool talus_drape_load(talus_drape *drape, const char *path, const talus_terrain *terrain,
                      talus_error *error)
{
    if (!talus_given(drape, error))
        return false;
    *drape = (talus_drape){0};
    if (!path)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "loading needs a path");
    const talus_load_desc desc = {.path = path,
                                  .compute = terrain ? terrain->compute : (talus_compute){0}};
    talus_loader loader = {.desc = &desc, .error = error, .image_only = true};
    loader.stream = talus_file_open(path, &loader.size, error);
    if (!loader.stream)
        return false;
    const bool loaded =
        read_drape(&loader, terrain, drape) &&
        (!terrain || talus_sources_add_with(terrain->sources, path, loader.parts, error));
    talus_sources_destroy(loader.parts);
    if (!loaded)
        talus_explain_foreign(&loader);
    fclose(loader.stream);
    if (!loaded) {
        talus_image_release(&drape->image);
        talus_error_prefix(error, path);
    }
    return loaded;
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
