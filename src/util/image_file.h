/* Images as files, written through util/output.h. */
#ifndef TALUS_UTIL_IMAGE_FILE_H
#define TALUS_UTIL_IMAGE_FILE_H

#include "talus/sources.h"

/* A PNG file's bytes, without alpha, to be given to free(). */
uint8_t *talus_png_encode(const talus_image *image, size_t *size, talus_error *error);

bool talus_png_write(const char *path, const talus_image *image, const talus_sources *sources,
                     talus_error *error);

/* A grey Portable Float Map, from values that have the top row first. */
bool talus_pfm_write(const char *path, const float *values, int width, int height,
                     const talus_sources *sources, talus_error *error);

#endif
