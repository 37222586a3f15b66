/* What becomes of rasters in a build without GDAL. */
#include "terrain/io/raster.h"

static bool refuse(const talus_reading *reading)
{
    return talus_fail(reading->error, TALUS_ERROR_UNSUPPORTED,
                      "needs GDAL, which this build lacks: install libgdal-dev and build again%s",
                      reading->for_colours ? "" : " (or, if it is RAW, give its size or bits=)");
}

bool talus_raster_takes(talus_format format)
{
    (void)format;
    return false;
}

bool talus_raster_read(talus_reading *reading)
{
    return refuse(reading);
}

bool talus_raster_drape(talus_reading *reading, const talus_terrain *terrain, talus_drape *drape)
{
    (void)terrain;
    (void)drape;
    return refuse(reading);
}
