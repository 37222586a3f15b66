/* Files that GDAL reads. In a build without it, these fail and say so. */
#ifndef TALUS_TERRAIN_IO_RASTER_H
#define TALUS_TERRAIN_IO_RASTER_H

#include "terrain/io/formats.h"

/* Whether GDAL is there, and reads pictures of this format. */
bool talus_raster_takes(talus_format format);

bool talus_raster_read(talus_reading *reading);

/* Places the picture by its coordinates, if it has any and so has `terrain`, which may be NULL. */
bool talus_raster_drape(talus_reading *reading, const talus_terrain *terrain, talus_drape *drape);

#endif
