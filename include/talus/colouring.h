/* Colours that show a measurement, in place of the invented land cover, and their scale. */
#ifndef TALUS_COLOURING_H
#define TALUS_COLOURING_H

#include "talus/surface.h"

/* Under any but the first, the light is white, level ground in the sun has just the colour of the
 * scale, and there is no fog or detail texture. Equal steps of a value are equal steps of colour in
 * Oklab. */
typedef enum talus_colouring {
    TALUS_COLOUR_NATURAL, /* the default: land cover, or a draped image */
    TALUS_COLOUR_HEIGHT,  /* before exaggeration; under water, that of the floor */
    TALUS_COLOUR_SLOPE,   /* in degrees, as talus_terrain_probe gives it */
    TALUS_COLOUR_SHADE    /* one grey, so that only the light shows */
} talus_colouring;

/* Bakes the colours anew. They follow edits, and talus_surface_colours gives them. A draped image
 * is kept, and shows under TALUS_COLOUR_NATURAL alone.
 * Fails with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY, changing nothing. */
TALUS_API bool talus_surface_set_colouring(talus_surface *surface, talus_colouring colouring,
                                           talus_error *error);

/* What a legend needs. A surface chooses it from its terrain, at every talus_surface_sync. */
typedef struct talus_colour_scale {
    talus_colouring colouring;
    /* Round values, beyond which the colour stays the same. Both are 0 unless the colours go by
     * height or slope. */
    double low, high;
    /* -INFINITY if there is no sea. Heights up to it have a blue ramp of their own. By slope or
     * shade, water that is drawn level is `water`. */
    double sea_level;
    talus_rgba water;   /* transparent if no ground has this colour in place of the scale's */
    talus_rgba no_data; /* likewise, for the large voids of TALUS_VOIDS_FILL */
} talus_colour_scale;

TALUS_API talus_colour_scale talus_surface_colour_scale(const talus_surface *surface);

/* The unlit colour of a height or slope. Transparent under TALUS_COLOUR_NATURAL. */
TALUS_API talus_rgba talus_surface_colour_for(const talus_surface *surface, double value);

#endif
