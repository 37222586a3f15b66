#ifndef TALUS_TERRAIN_EXPORT_TEXTURE_H
#define TALUS_TERRAIN_EXPORT_TEXTURE_H

#include "talus/base.h"

#include <stdio.h>

/* Writes an image as a PNG without alpha. A failed write shows in the stream's error flag. */
bool talus_write_texture(FILE *stream, const talus_image *image, talus_progress progress,
                         talus_error *error);

#endif
