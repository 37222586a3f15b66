/* Pictures as pictures: by themselves, or laid over a terrain. */
#include "talus/load.h"

#include "talus/terrain/io/picture.h"
#include "talus/util/file.h"

#include <stdlib.h>

bool talus_drape_load(talus_drape *drape, const char *path, const talus_terrain *terrain,
                      talus_error *error)
{
    (void)terrain;
    *drape = (talus_drape){0};
    return talus_image_load(&drape->image, path, error);
}

bool talus_image_load(talus_image *image, const char *path, talus_error *error)
{
    *image = (talus_image){0};
    const talus_load_desc desc = {.path = path};
    talus_reading reading = {.desc = &desc, .error = error};
    reading.stream = talus_file_open(path, &reading.size, error);
    if (!reading.stream)
        return false;
    talus_picture picture = {0};
    const bool loaded = talus_picture_decode(&reading, talus_format_of(&reading), &picture) &&
                        talus_picture_to_image(&picture, image, error);
    if (!loaded)
        talus_error_prefix(error, path);
    free(picture.samples);
    fclose(reading.stream);
    return loaded;
}
