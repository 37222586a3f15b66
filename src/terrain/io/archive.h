/* Tables, ASCII grids and NumPy arrays in a .gz, .zip or .npz. GDAL unpacks other rasters itself.
 */
#ifndef TALUS_TERRAIN_IO_ARCHIVE_H
#define TALUS_TERRAIN_IO_ARCHIVE_H

#include "terrain/io/formats.h"
#include "terrain/io/sidecars.h"

typedef struct talus_unpacked {
    talus_format format; /* TALUS_FORMAT_RASTER if there is no such file in it */
    char *bytes;         /* to be given to free(), also after a failure */
    size_t size, capacity;
} talus_unpacked;

/* Unpacks the loader's file into memory, if it is an archive that holds one of those. An ASCII grid
 * in a zip file brings its sidecars. */
bool talus_archive_unpack(talus_loader *loader, talus_unpacked *unpacked, talus_sidecars *sidecars);

#endif
