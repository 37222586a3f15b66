/* Textures in a build without libpng. They take longer, and cannot be cancelled once begun. */
#include "terrain/export/texture.h"

#include "util/error.h"
#include "util/image_file.h"

#include <stdlib.h>

bool talus_write_texture(FILE *stream, const talus_image *image, talus_progress progress,
                         talus_error *error)
{
    size_t size;
    uint8_t *const bytes =
        talus_progress_report(progress, 0, error) ? talus_png_encode(image, &size, error) : NULL;
    if (!bytes)
        return false;
    fwrite(bytes, 1, size, stream);
    free(bytes);
    return true;
}
