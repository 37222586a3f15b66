/* The coordinate systems of a mosaic's tiles, and boxes carried from one to another. */
#ifndef TALUS_TERRAIN_IO_MOSAIC_SYSTEMS_H
#define TALUS_TERRAIN_IO_MOSAIC_SYSTEMS_H

#include "math/affine.h"
#include "terrain/io/tiles.h"

typedef struct talus_system {
    struct talus_system *next;
    const struct talus_system *same; /* the first that was found to be this system; or itself */
    char *text;                      /* as the tile or the user gave it, or NULL for none */
    bool in_degrees;                 /* of one with no text */
    talus_georeference georeference; /* with no transform, and with a period for degrees too */
    talus_box bbox;                  /* round the load's bbox, if it has one */
} talus_system;

typedef struct talus_systems {
    talus_system *first;
    const talus_system *asked; /* for by `crs`, or NULL */
} talus_systems;

/* Release the systems also after a failure. */
bool talus_systems_begin(talus_systems *systems, const talus_loader *loader);
void talus_systems_release(talus_systems *systems);

/* The same pointer for tiles that are in the same system. NULL on failure. */
const talus_system *talus_system_of(talus_systems *systems, const talus_raster_header *grid,
                                    const talus_loader *loader);

/* Converts points in place, and leaves NaN in those that it cannot. */
bool talus_system_convert(const talus_system *from, const talus_system *to, talus_vec2 *points,
                          size_t count, talus_error *error);

/* The bounds in `to` of a box of a grid's samples. Where x repeats, it is kept near to `near`,
 * which may be NaN. */
bool talus_system_bounds(const talus_system *from, const talus_affine *grid, talus_box samples,
                         const talus_system *to, double near, talus_box *bounds,
                         talus_error *error);

#endif
