/* Images as files, written through util/output.h. */
#ifndef TALUS_UTIL_IMAGE_FILE_H
#define TALUS_UTIL_IMAGE_FILE_H

#include "talus/sources.h"

#include <stdio.h>

typedef struct talus_png_desc {
    bool alpha;        /* keep it; otherwise the file is opaque */
    int deflate_level; /* up to 9; 0: the quickest */
    talus_progress progress;
} talus_png_desc;

/* Whether any pixel is less than opaque. */
bool talus_image_has_alpha(const talus_image *image);

/* A failed write shows in the stream's error flag. */
bool talus_png_put(FILE *stream, const talus_image *image, talus_png_desc desc, talus_error *error);

bool talus_png_write(const char *path, const talus_image *image, talus_png_desc desc,
                     const talus_sources *sources, talus_error *error);

/* A grey Portable Float Map, from values that have the top row first. */
bool talus_pfm_write(const char *path, const float *values, int width, int height,
                     const talus_sources *sources, talus_error *error);

#endif
