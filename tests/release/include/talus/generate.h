/* Terrain made from a seed. */
#ifndef TALUS_GENERATE_H
#define TALUS_GENERATE_H

#include "talus/terrain.h"

typedef enum talus_style {
    TALUS_STYLE_MOUNTAINS, /* ridges and river valleys, carved by erosion */
    TALUS_STYLE_PLASMA,    /* midpoint displacement */
    TALUS_STYLE_HILLS      /* smoothed random heights */
} talus_style;

typedef struct talus_generate_desc {
    int width, height; /* in samples; 0: 1025 for the width, and the width for the height */
    uint32_t seed;
    talus_style style;
    talus_compute compute;
    talus_progress progress;
} talus_generate_desc;

/* The same size, seed and style give the same terrain, in metres. Fails with
 * TALUS_ERROR_ARGUMENT, TALUS_ERROR_LIMIT, TALUS_ERROR_MEMORY or TALUS_ERROR_CANCELLED. */
TALUS_API talus_terrain *talus_terrain_generate(const talus_generate_desc *desc,
                                                talus_error *error);

#endif
