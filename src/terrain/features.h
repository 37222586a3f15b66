/* The lines and points of a vector file, in degrees, before they are laid on a terrain. */
#ifndef TALUS_TERRAIN_FEATURES_H
#define TALUS_TERRAIN_FEATURES_H

#include "talus/base.h"

/* A line or, if it has one point, a mark. */
typedef struct talus_feature_part {
    size_t first, count; /* of its points */
    size_t name;         /* where that starts in `names` */
} talus_feature_part;

/* All zeros is empty. Free the three arrays when done. */
typedef struct talus_features {
    talus_vec2 *points; /* longitude and latitude */
    talus_feature_part *parts;
    char *names; /* one after another, each with its closing zero */
    size_t point_count, part_count, names_size;
    size_t unplaced; /* features that were left out for want of a position */
    size_t point_capacity, part_capacity, names_capacity;
} talus_features;

#endif
