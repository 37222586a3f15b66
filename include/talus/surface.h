/* How the ground and the sky look: colours, sunlight, cast shadows and ambient occlusion, baked
 * once for every renderer. talus/shading.h hands them to a renderer of your own. */
#ifndef TALUS_SURFACE_H
#define TALUS_SURFACE_H

#include "talus/load.h"

typedef struct talus_surface talus_surface;

/* In degrees: clockwise from north, and above the horizon. */
typedef struct talus_sun {
    double azimuth, elevation;
} talus_sun;

#define TALUS_DEFAULT_SUN_AZIMUTH 240.0
#define TALUS_DEFAULT_SUN_ELEVATION 25.0

typedef struct talus_surface_desc {
    const talus_sun *sun; /* NULL: the default */
    int max_side;         /* the most texels a side in the baked maps; 0: 8193 */
    talus_compute compute;
} talus_surface_desc;

/* The parts of the shading that can be switched off without baking anything again. */
typedef struct talus_look {
    bool no_lighting, no_texturing, no_shadows, no_fog, no_sky;
} talus_look;

/* The terrain must outlive the surface. `desc` may be NULL.
 * Fails with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY. */
TALUS_API talus_surface *talus_surface_create(const talus_terrain *terrain,
                                              const talus_surface_desc *desc, talus_error *error);

TALUS_API void talus_surface_destroy(talus_surface *surface);

/* Catches up with the terrain's edits and exaggeration, baking only what they touch. */
TALUS_API void talus_surface_sync(talus_surface *surface);

/* Colours the ground with a copy of an image or, given NULL, by height and slope again.
 * Fails with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY, changing nothing. */
TALUS_API bool talus_surface_drape(talus_surface *surface, const talus_drape *drape,
                                   talus_error *error);

/* The ground's unlit colours and where they lie, for an export or another renderer. The pixels are
 * the surface's own, and good until it next changes. */
TALUS_API talus_drape talus_surface_colours(const talus_surface *surface);

/* Bakes the light and the sky anew.
 * Fails with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY, changing nothing. */
TALUS_API bool talus_surface_move_sun(talus_surface *surface, talus_sun sun, talus_error *error);

#endif
