/* Terrain from GeoTIFF, SRTM, Esri grids and the other rasters. */
#include "terrain/io/gdal.h"

#include "terrain/io/raster.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const double FOOT = 0.3048, SURVEY_FOOT = 1200.0 / 3937;

/* A band's unit is free text. Returns 0 for one that is not known here. */
static double metres_in(const char *unit)
{
    const struct {
        const char *start;
        double metres;
    } units[] = {{"us survey f", SURVEY_FOOT},
                 {"us-ft", SURVEY_FOOT},
                 {"ftus", SURVEY_FOOT},
                 {"foot_us", SURVEY_FOOT},
                 {"us_survey_f", SURVEY_FOOT},
                 {"ft", FOOT},
                 {"foot", FOOT},
                 {"feet", FOOT},
                 {"international f", FOOT},
                 {"fathom", 6 * FOOT},
                 {"km", 1000},
                 {"kilomet", 1000},
                 {"dm", 0.1},
                 {"decimet", 0.1},
                 {"cm", 0.01},
                 {"centimet", 0.01},
                 {"mm", 0.001},
                 {"millimet", 0.001},
                 {"met", 1}};
    for (size_t i = 0; i < TALUS_COUNT(units); i++)
        if (strncasecmp(unit, units[i].start, strlen(units[i].start)) == 0)
            return units[i].metres;
    return strcasecmp(unit, "m") == 0 ? 1 : 0;
}

static void take_scale(const talus_gdal *gdal, GDALRasterBandH band)
{
    talus_reading *const reading = gdal->reading;
    const double scale = gdal->api.GDALGetRasterScale(band, NULL);
    reading->scale = scale != 0 ? scale : 1;
    reading->offset = gdal->api.GDALGetRasterOffset(band, NULL);
    if (reading->scale != 1 || reading->offset != 0)
        talus_reading_note(reading, "applied its scale of %g and offset of %g", reading->scale,
                           reading->offset);
    const char *const unit = gdal->api.GDALGetRasterUnitType(band);
    const double metres = metres_in(unit);
    if (metres > 0 && metres != 1) {
        reading->scale *= metres;
        reading->offset *= metres;
        talus_reading_note(reading, "turned the heights from %.40s into metres", unit);
    }
    OGRSpatialReferenceH system = gdal->api.GDALGetSpatialRef(gdal->dataset);
    const double across = system ? gdal->api.OSRGetLinearUnits(system, NULL) : 1;
    if (metres == 0 && across != 1 && reading->desc->z_scale == 0)
        talus_reading_note(reading,
                           "its heights name no unit: if they are in that of x and y, add "
                           "zscale=%.7g",
                           across);
}

static bool read_samples(talus_gdal *gdal)
{
    talus_reading *const reading = gdal->reading;
    GDALRasterBandH band = gdal->api.GDALGetRasterBand(gdal->dataset, 1);
    if (!talus_terrain_size_fits(gdal->width, gdal->height, reading->error))
        return false;
    if (gdal->api.GDALGetRasterDataType(band) == GDT_Byte &&
        (talus_gdal_is_rgb(gdal) || gdal->api.GDALGetRasterColorTable(band))) {
        talus_picture picture = {0};
        talus_reading_stage(reading, 0.7);
        const bool read =
            talus_reading_accept(reading, TALUS_KEY_UNITS | TALUS_KEY_ENCODING, "a picture") &&
            talus_gdal_read_picture(gdal, (talus_region){0, 0, gdal->width, gdal->height},
                                    &picture) &&
            talus_picture_to_terrain(&picture, reading);
        free(picture.samples);
        return read;
    }
    const bool grey = reading->desc->encoding == TALUS_ENCODING_GREY;
    if (!talus_reading_accept(reading, TALUS_KEY_UNITS | (grey ? TALUS_KEY_ENCODING : 0),
                              "a raster of heights"))
        return false;
    const int bands = gdal->api.GDALGetRasterCount(gdal->dataset);
    if (bands > 1)
        talus_reading_note(reading, "it has %d bands: took the first", bands);
    talus_reading_stage(reading, 0.8);
    return talus_reading_begin(reading, gdal->width, gdal->height) &&
           talus_gdal_read_values(gdal, reading->terrain->heights);
}

bool talus_raster_read(talus_reading *reading)
{
    talus_gdal gdal;
    const bool read =
        talus_gdal_open(&gdal, reading) && read_samples(&gdal) && talus_gdal_georeference(&gdal);
    if (read)
        take_scale(&gdal, gdal.api.GDALGetRasterBand(gdal.dataset, 1));
    talus_gdal_close(&gdal);
    return read;
}
