/* Encoding a PNG, by libpng or, in a build without it, by stb. The file has no gamma or colour
 * profile, which a reader might apply to heights or normals. */
#ifndef TALUS_UTIL_PNG_ENCODER_H
#define TALUS_UTIL_PNG_ENCODER_H

#include "talus/base.h"

#include <stdio.h>

/* Each value is the bytes that a pixel takes. Only libpng writes 16 bits. */
typedef enum talus_png_format {
    TALUS_PNG_GREY_16 = 2,
    TALUS_PNG_RGB = 3,
    TALUS_PNG_RGBA = 4
} talus_png_format;

typedef struct talus_png_rows {
    int width, height;
    talus_png_format format;
    int deflate_level; /* from 1, the quickest, to 9 */
    /* Gives a row in PNG's own layout. Rows are asked for from the top down. */
    bool (*pack)(const void *source, int row, uint8_t *bytes, talus_error *error);
    const void *source;
} talus_png_rows;

/* A failed write shows in the stream's error flag. */
bool talus_png_encode(FILE *stream, const talus_png_rows *rows, talus_error *error);

#endif
