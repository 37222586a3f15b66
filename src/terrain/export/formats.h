/* The formats that Talus exports, by the ending of a file's name. */
#ifndef TALUS_TERRAIN_EXPORT_FORMATS_H
#define TALUS_TERRAIN_EXPORT_FORMATS_H

#include "terrain/export/map_writers.h"
#include "terrain/export/mesh_writers.h"

typedef struct talus_export_format {
    const char *ending;
    talus_mesh_writer *write_mesh; /* a format has one of the two */
    talus_map_writer *write_map;
    const char *library; /* that a build needs to have the writer */
    bool has_texture, has_16_bits, has_colours, has_voids;
} talus_export_format;

/* Fails if the path's format is not of that kind. TALUS_EXPORT_NONE accepts either. */
const talus_export_format *talus_export_format_of(const char *path, talus_export_kind kind,
                                                  talus_error *error);

#endif
