/* Resamples a region of a map, a band of rows at a time, so that no map is ever held whole. */
#ifndef TALUS_TERRAIN_EXPORT_MAP_ROWS_H
#define TALUS_TERRAIN_EXPORT_MAP_ROWS_H

#include "terrain/export/map_source.h"

enum { TALUS_BAND_ROWS = 64 };

/* All the tiles together. A pixel's value does not depend on the region that it is read in. */
typedef struct talus_map {
    talus_map_source source;
    int width, height;
    talus_compute compute;
} talus_map;

typedef struct talus_map_rows talus_map_rows;

/* The map must outlive the result. */
talus_map_rows *talus_map_rows_create(const talus_map *map, talus_region region,
                                      talus_progress progress, talus_error *error);

void talus_map_rows_destroy(talus_map_rows *rows);

/* The pixels of a row of the region, counted from its top. The rows up to the next multiple of
 * TALUS_BAND_ROWS follow it in memory. They are good until the next call. NULL if that is
 * cancelled, or a read fails. */
float *talus_map_row(talus_map_rows *rows, int row, talus_error *error);

#endif
