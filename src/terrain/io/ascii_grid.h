/* Esri's and GRASS's ASCII grids: lines of a key and a value, and then the heights, north row
 * first.
 */
#ifndef TALUS_TERRAIN_IO_ASCII_GRID_H
#define TALUS_TERRAIN_IO_ASCII_GRID_H

#include "terrain/io/text.h"

typedef struct talus_grid_header {
    int64_t width, height;
    talus_affine transform;
    talus_units units; /* if the way it writes its edges says */
    double multiplier;
    float nodata;         /* or NaN */
    char nodata_word[32]; /* as it is written */
} talus_grid_header;

/* Whether the start of a file is such a header. */
bool talus_is_ascii_grid(const char *head);

/* Leaves the first line of heights in `*line`. */
bool talus_grid_header_read(talus_lines *lines, talus_grid_header *header, const char **line);

/* Fills the loader's terrain, and leaves it to the caller to place and scale it. */
bool talus_ascii_grid_read(talus_loader *loader, talus_grid_header *header);

/* Holds a grid that GDAL is to read, as floats or as integers, to the same rules. It also fails on
 * a void that GDAL would take for a height. */
bool talus_ascii_grid_check(char *text, size_t size, bool as_floats, talus_error *error);

#endif
