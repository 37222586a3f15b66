/* Without zlib and minizip, an archive is left to GDAL. */
#include "terrain/io/archive.h"

bool talus_archive_unpack(talus_loader *loader, talus_unpacked *unpacked, talus_sidecars *sidecars)
{
    (void)loader;
    (void)sidecars;
    *unpacked = (talus_unpacked){.format = TALUS_FORMAT_RASTER};
    return true;
}
