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

/* The outer edges of the samples that a source touches; NaN, for all, if it does not say. `xml` is
 * a line of the band's metadata, such as "source_0=<SimpleSource>...". */
static talus_box place_of(const talus_gdal *gdal, const char *xml)
{
    CPLXMLNode *const source = gdal->api.CPLParseXMLString(xml + strcspn(xml, "<"));
    const double column = number_in(gdal, source, "DstRect.xOff");
    const double row = number_in(gdal, source, "DstRect.yOff");
    const double rounding = 0.01;
    const talus_box touched = {floor(column + rounding),
                               ceil(column + number_in(gdal, source, "DstRect.xSize") - rounding),
                               floor(row + rounding),
                               ceil(row + number_in(gdal, source, "DstRect.ySize") - rounding)};
    gdal->api.CPLDestroyXMLNode(source);
    return touched;
}

static bool find_sources(talus_gdal *gdal, GDALRasterBandH band)
{
    CSLConstList sources = gdal->api.GDALGetMetadata(band, "vrt_sources");
    size_t count = 0;
    while (sources && sources[count])
        count++;
    gdal->vrt_sources = talus_allocate(count, sizeof *gdal->vrt_sources, gdal->loader->error);
    for (size_t i = 0; gdal->vrt_sources && i < count; i++)
        gdal->vrt_sources[gdal->vrt_source_count++] = place_of(gdal, sources[i]);
    return gdal->vrt_sources != NULL;
}

/* Sets the bits of the window's samples that a source touches. */
static void mark_source(const talus_terrain *terrain, talus_box source, talus_region window,
                        uint8_t *bits)
{
    if (source.east <= window.column || source.north <= window.row ||
        source.west >= window.column + terrain->width ||
        source.south >= window.row + terrain->height)
        return;
    const talus_box touched =
        talus_box_meet((talus_box){0, terrain->width, 0, terrain->height},
                       (talus_box){source.west - window.column, source.east - window.column,
                                   source.south - window.row, source.north - window.row});
    for (int j = (int)touched.south; !talus_box_is_empty(touched) && j < (int)touched.north; j++)
        talus_bits_set(bits, talus_sample_number(terrain, (int)touched.west, j),
                       talus_sample_number(terrain, (int)touched.east, j));
}

bool talus_gdal_mark_vrt_gaps(talus_gdal *gdal, talus_region window)
{
    const talus_gdal_api *const api = &gdal->api;
    const talus_terrain *const terrain = gdal->loader->terrain;
    GDALRasterBandH band = api->GDALGetRasterBand(gdal->dataset, 1);
    if (strcmp(api->GDALGetDescription(api->GDALGetDatasetDriver(gdal->dataset)), "VRT") != 0 ||
        !(api->GDALGetMaskFlags(band) & GMF_ALL_VALID))
        return true;
    if (!gdal->vrt_sources && !find_sources(gdal, band))
        return false;
    if (gdal->vrt_source_count == 0)
        return true;
    const size_t count = talus_sample_count(terrain);
    uint8_t *const bits = talus_allocate(talus_bytes_for_bits(count), 1, gdal->loader->error);
    if (!bits)
        return false;
    for (size_t i = 0; i < gdal->vrt_source_count; i++)
        mark_source(terrain, gdal->vrt_sources[i], window, bits);
    for (size_t first = 0; first < count; first += 32)
        for (uint32_t gaps = ~(uint32_t)talus_bits_from(bits, count, first); gaps; gaps &= gaps - 1)
            if (first + (size_t)__builtin_ctz(gaps) < count)
                terrain->heights[first + (size_t)__builtin_ctz(gaps)] = NAN;
    free(bits);
    return true;
}
