/* Files that GDAL reads. In a build without it, these fail and say so. */
#ifndef TALUS_TERRAIN_IO_RASTER_H
#define TALUS_TERRAIN_IO_RASTER_H

#include "terrain/io/formats.h"
#include "terrain/io/sidecars.h"

/* Whether GDAL is there, and reads images of this format, or its sidecars. */
bool talus_raster_supports(talus_format format);

bool talus_raster_read(talus_loader *loader);

/* Gives the loader's terrain, whose first row is north, what the sidecars say of it. */
bool talus_raster_place(talus_loader *loader, talus_affine transform,
                        const talus_sidecars *sidecars);

/* Positions the image by its coordinates, if both it and `terrain`, which may be NULL, have them.
 * `max_side` is as in talus_drape_desc. */
bool talus_raster_drape(talus_loader *loader, const talus_terrain *terrain, int max_side,
                        talus_drape *drape);

typedef enum talus_conversion { TALUS_MAP_TO_DEGREES, TALUS_DEGREES_TO_MAP } talus_conversion;

/* Converts points in place, with x the longitude, and leaves NaN in those that it cannot. */
bool talus_raster_convert(const talus_georeference *georeference, talus_conversion conversion,
                          talus_vec2 *points, size_t count, talus_error *error);

#endif
