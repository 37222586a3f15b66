/* Files that GDAL reads. In a build without it, these fail and say so. */
#ifndef TALUS_TERRAIN_IO_RASTER_H
#define TALUS_TERRAIN_IO_RASTER_H

#include "terrain/io/formats.h"

/* Whether GDAL is there, and reads images of this format. */
bool talus_raster_supports(talus_format format);

bool talus_raster_read(talus_loader *loader);

/* Positions the image by its coordinates, if both it and `terrain`, which may be NULL, have them.
 */
bool talus_raster_drape(talus_loader *loader, const talus_terrain *terrain, talus_drape *drape);

#endif
