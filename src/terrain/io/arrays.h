/* The formats that are plain arrays of numbers, and may be compressed: tables, ASCII grids and
 * NumPy arrays. */
#ifndef TALUS_TERRAIN_IO_ARRAYS_H
#define TALUS_TERRAIN_IO_ARRAYS_H

#include "terrain/io/formats.h"

/* Reads a file of one of those formats. For TALUS_FORMAT_RASTER, it reads an archive that holds
 * one, and leaves any other file to GDAL. */
bool talus_array_or_raster_read(talus_loader *loader, talus_format format);

#endif
