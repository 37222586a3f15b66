/* Pictures as pictures: by themselves, or laid over a terrain. */
#include "talus/load.h"

#include "terrain/io/picture.h"
#include "terrain/io/raster.h"
#include "util/file.h"

#include <stdlib.h>

static bool read_drape(talus_reading *reading, const talus_terrain *terrain, talus_drape *drape)
{
    const char *const path = reading->desc->path;
    const talus_format format = talus_format_of(reading);
    const bool placed = terrain && terrain->georeference.has_transform &&
                        (talus_has_world_file(path) || talus_has_gdal_notes(path));
    if (format == TALUS_FORMAT_RASTER || (placed && talus_raster_takes(format)))
        return talus_raster_drape(reading, terrain, drape);
    talus_picture picture = {0};
    const bool read = talus_picture_decode(reading, format, &picture) &&
                      talus_picture_to_image(&picture, &drape->image, reading->error);
    free(picture.samples);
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
    talus_reading reading = {.desc = &desc, .error = error, .for_colours = true};
    reading.stream = talus_file_open(path, &reading.size, error);
    if (!reading.stream)
        return false;
    const bool loaded = read_drape(&reading, terrain, drape);
    fclose(reading.stream);
    if (!loaded) {
        talus_image_release(&drape->image);
        talus_error_prefix(error, path);
    }
    return loaded;
}

void talus_image_release(talus_image *image)
{
    if (!image)
        return;
    free(image->pixels);
    *image = (talus_image){0};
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
