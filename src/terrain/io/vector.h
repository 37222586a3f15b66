/* The vector formats, which OGR reads. */
#ifndef TALUS_TERRAIN_IO_VECTOR_H
#define TALUS_TERRAIN_IO_VECTOR_H

#include "terrain/features.h"
#include "terrain/io/loader.h"

typedef enum talus_vector_format {
    TALUS_VECTOR_NONE,
    TALUS_VECTOR_GPX,
    TALUS_VECTOR_KML,
    TALUS_VECTOR_GEOJSON,
    TALUS_VECTOR_ZIP /* such as KMZ */
} talus_vector_format;

/* From a file's first bytes, which a zero must follow. `*start` gets the length of any byte order
 * mark and white space. */
talus_vector_format talus_vector_format_of(const char *bytes, size_t *start);

/* Appends the features in the loader's file, whose bytes are given, with a zero after them. */
bool talus_vector_read(talus_loader *loader, char *bytes, talus_features *features);

#endif
