/* The values that a map is resampled from: heights, colours or normals, a row at a time. */
#ifndef TALUS_TERRAIN_EXPORT_MAP_SOURCE_H
#define TALUS_TERRAIN_EXPORT_MAP_SOURCE_H

#include "talus/paged.h"

/* Along one axis, the source has `count` values, and the terrain's two edges lie at `from` and
 * `to`, where value i lies at i. */
typedef struct talus_source_axis {
    int count;
    double from, to;
} talus_source_axis;

typedef struct talus_map_source talus_map_source;

struct talus_map_source {
    const talus_terrain *terrain;
    /* What `add` reads, and the terrain's column and row that it starts at. For a paged terrain,
     * these are set for each few rows. */
    const talus_terrain *samples;
    int first_column, first_row;
    const talus_paged *paged;
    talus_image image;
    talus_source_axis x, y;
    int channels;       /* of a value */
    int pixel_channels; /* of the pixel that is made from a weighted mean of values */
    /* Adds `weight` times each of `count` values, from that one eastwards, to `sums`. */
    void (*add)(const talus_map_source *source, int column, int row, int count, double weight,
                double *sums);
    /* A height, or NaN for a void; or red, green and blue from 0 to 255. */
    void (*to_pixel)(const double *mean, float *pixel);
};

enum { TALUS_MAX_SOURCE_CHANNELS = 3 };

talus_map_source talus_elevation_source(const talus_terrain *terrain, bool with_voids);
talus_map_source talus_normal_source(const talus_terrain *terrain);

/* For a drape that has its edges. */
talus_map_source talus_colour_source(const talus_terrain *terrain, const talus_drape *drape);

#endif
