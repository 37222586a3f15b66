#include "terrain/io/gdal.h"

#include "util/bits.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static double number_in(const talus_gdal *gdal, const CPLXMLNode *source, const char *path)
{
    const char *const text = gdal->api.CPLGetXMLValue(source, path, NULL);
    return text ? gdal->api.CPLAtof(text) : NAN;
}

/* Sets the bits of the samples that a source touches. One that does not say where it goes touches
 * all. `xml` is a line of the band's metadata, such as "source_0=<SimpleSource>...". */
static void mark_source(const talus_gdal *gdal, const char *xml, talus_region window, uint8_t *bits)
{
    const talus_terrain *const terrain = gdal->loader->terrain;
    CPLXMLNode *const source = gdal->api.CPLParseXMLString(xml + strcspn(xml, "<"));
    const double column = number_in(gdal, source, "DstRect.xOff") - window.column;
    const double row = number_in(gdal, source, "DstRect.yOff") - window.row;
    const double rounding = 0.01;
    const talus_box touched = talus_box_meet(
        (talus_box){0, terrain->width, 0, terrain->height},
        (talus_box){floor(column + rounding),
                    ceil(column + number_in(gdal, source, "DstRect.xSize") - rounding),
                    floor(row + rounding),
                    ceil(row + number_in(gdal, source, "DstRect.ySize") - rounding)});
    gdal->api.CPLDestroyXMLNode(source);
    if (talus_box_is_empty(touched))
        return;
    for (int j = (int)touched.south; j < (int)touched.north; j++)
        talus_bits_set(bits, talus_sample_number(terrain, (int)touched.west, j),
                       talus_sample_number(terrain, (int)touched.east, j));
}

bool talus_gdal_mark_vrt_gaps(const talus_gdal *gdal, talus_region window)
{
    const talus_gdal_api *const api = &gdal->api;
    const talus_terrain *const terrain = gdal->loader->terrain;
    GDALRasterBandH band = api->GDALGetRasterBand(gdal->dataset, 1);
    if (strcmp(api->GDALGetDescription(api->GDALGetDatasetDriver(gdal->dataset)), "VRT") != 0 ||
        !(api->GDALGetMaskFlags(band) & GMF_ALL_VALID))
        return true;
    CSLConstList sources = api->GDALGetMetadata(band, "vrt_sources");
    if (!sources)
        return true;
    const size_t count = talus_sample_count(terrain);
    uint8_t *const bits = talus_allocate(talus_bytes_for_bits(count), 1, gdal->loader->error);
    if (!bits)
        return false;
    for (; *sources; sources++)
        mark_source(gdal, *sources, window, bits);
    for (size_t i = 0; i < count; i++)
        if (!(bits[i / 8] >> (i % 8) & 1))
            terrain->heights[i] = NAN;
    free(bits);
    return true;
}
