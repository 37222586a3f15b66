/* Terrain from GeoTIFF, SRTM, Esri grids and the other rasters. */
#include "terrain/io/gdal.h"

#include "terrain/io/raster.h"
#include "terrain/io/units.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* By the CRS's vertical axis, or by netCDF's CF conventions. */
static bool holds_depths(const talus_gdal *gdal, GDALRasterBandH band)
{
    OGRSpatialReferenceH crs = gdal->api.GDALGetSpatialRef(gdal->dataset);
    OGRAxisOrientation axis = OAO_Other;
    if (crs)
        gdal->api.OSRGetAxis(crs, "VERT_CS", 0, &axis);
    const char *const positive = gdal->api.GDALGetMetadataItem(band, "positive", NULL);
    const char *const name = gdal->api.GDALGetMetadataItem(band, "standard_name", NULL);
    if (positive)
        return strcasecmp(positive, "down") == 0;
    return axis == OAO_Down || (name && strstr(name, "sea_floor_depth") == name);
}

/* A negative zscale= is the user's own way to turn them over, which must not be undone. */
static void turn_depths_over(talus_loader *loader)
{
    if (loader->desc->z_scale < 0)
        return;
    loader->scale = -loader->scale;
    loader->offset = -loader->offset;
    talus_loader_note(loader, "its vertical axis points down: turned its depths into heights");
}

void talus_gdal_read_scale(const talus_gdal *gdal)
{
    GDALRasterBandH band = gdal->api.GDALGetRasterBand(gdal->dataset, 1);
    talus_loader *const loader = gdal->loader;
    const double scale = gdal->api.GDALGetRasterScale(band, NULL);
    loader->scale = scale != 0 ? scale : 1;
    loader->offset = gdal->api.GDALGetRasterOffset(band, NULL);
    if (loader->scale != 1 || loader->offset != 0)
        talus_loader_note(loader, "applied its scale of %g and offset of %g", loader->scale,
                          loader->offset);
    if (holds_depths(gdal, band))
        turn_depths_over(loader);
    OGRSpatialReferenceH crs = gdal->api.GDALGetSpatialRef(gdal->dataset);
    const char *unit = gdal->api.GDALGetRasterUnitType(band);
    double metres = talus_metres_in(unit, strlen(unit));
    if (metres == 0 && crs && gdal->api.OSRGetAxis(crs, "VERT_CS", 0, NULL)) {
        char *name = NULL;
        metres = gdal->api.OSRGetTargetLinearUnits(crs, "VERT_CS", &name);
        unit = name;
    }
    if (metres > 0 && metres != 1) {
        loader->scale *= metres;
        loader->offset *= metres;
        talus_loader_note(loader, "turned the heights from %.40s into metres", unit);
    }
    const double horizontal_unit = crs ? gdal->api.OSRGetLinearUnits(crs, NULL) : 1;
    if (metres == 0 && horizontal_unit != 1 && loader->desc->z_scale == 0)
        talus_loader_note(loader,
                          "its heights name no unit: if they are in that of x and y, add "
                          "zscale=%.7g",
                          horizontal_unit);
}

/* An Esri header with no PIXELTYPE means unsigned samples, but is often written for signed ones. */
static void warn_of_sign(const talus_gdal *gdal, GDALRasterBandH band)
{
    const talus_terrain *const terrain = gdal->loader->terrain;
    if (gdal->api.GDALGetRasterDataType(band) == GDT_UInt16 &&
        strcmp(gdal->api.GDALGetDescription(gdal->api.GDALGetDatasetDriver(gdal->dataset)),
               "EHdr") == 0 &&
        talus_values_look_signed(terrain->heights, talus_sample_count(terrain)))
        talus_loader_warn(
            gdal->loader,
            "its samples look signed; the line PIXELTYPE SIGNEDINT in its .hdr reads them so");
}

static bool begin_terrain(talus_loader *loader, talus_region size)
{
    if (!loader->kept || !loader->kept->destination)
        return talus_loader_begin_terrain(loader, size.width, size.height);
    loader->terrain = talus_allocate(1, sizeof *loader->terrain, loader->error);
    if (loader->terrain)
        *loader->terrain =
            (talus_terrain){size.width, size.height, .heights = loader->kept->destination};
    return loader->terrain != NULL;
}

static bool read_samples(talus_gdal *gdal, talus_region window)
{
    talus_loader *const loader = gdal->loader;
    GDALRasterBandH band = gdal->api.GDALGetRasterBand(gdal->dataset, 1);
    /* A tile of one row or column is read twice over, as the loader's window has at least two. */
    const talus_region size = loader->window.width > 0 ? loader->window : window;
    talus_error cause;
    if (!talus_terrain_size_fits(size.width, size.height, &cause))
        return talus_fail(
            loader->error, cause.code, "%.800s%s", cause.message,
            cause.code == TALUS_ERROR_ARGUMENT ? "" : "; bbox= or window= takes a part of it");
    if (gdal->api.GDALGetRasterDataType(band) == GDT_Byte &&
        (talus_gdal_is_rgb(gdal) || gdal->api.GDALGetRasterColorTable(band))) {
        if (loader->kept && loader->desc->encoding == TALUS_ENCODING_AUTO)
            return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                              "is a picture, which is paged only if encoding= says what it holds");
        talus_decoded_image image = {0};
        talus_loader_begin_stage(loader, 0.7);
        const bool read =
            talus_loader_allow_options(loader, TALUS_KEY_UNITS | TALUS_KEY_ENCODING, "a picture") &&
            talus_gdal_read_image(gdal, window, 1, &image) &&
            talus_decoded_to_terrain(&image, loader);
        free(image.samples);
        return read;
    }
    const bool grey = loader->desc->encoding == TALUS_ENCODING_GREY;
    if (!talus_loader_allow_options(loader, TALUS_KEY_UNITS | (grey ? TALUS_KEY_ENCODING : 0),
                                    "a raster of heights"))
        return false;
    const int bands = gdal->api.GDALGetRasterCount(gdal->dataset);
    if (bands > 1)
        talus_loader_note(loader, "it has %d bands: took the first", bands);
    talus_loader_begin_stage(loader, 0.8);
    if (!begin_terrain(loader, size) || !talus_gdal_read_values(gdal, window))
        return false;
    if (!loader->kept)
        warn_of_sign(gdal, band);
    return talus_gdal_mark_vrt_gaps(gdal, window);
}

static bool read_opened(talus_gdal *gdal)
{
    const talus_loader *const loader = gdal->loader;
    if (loader->window.width > 0) {
        if (!read_samples(gdal, talus_gdal_file_window(gdal)))
            return false;
        talus_gdal_turn_window(gdal);
        return true;
    }
    if (loader->header ? !talus_gdal_read_header(gdal)
                       : !read_samples(gdal, (talus_region){0, 0, gdal->width, gdal->height}) ||
                             !talus_gdal_georeference(gdal))
        return false;
    if (!loader->image_only)
        talus_gdal_read_scale(gdal);
    return true;
}

bool talus_raster_read(talus_loader *loader)
{
    talus_gdal gdal;
    const bool read = talus_gdal_open_kept(&gdal, loader) && read_opened(&gdal);
    if (read && gdal.lacks_proj_data)
        talus_loader_warn(loader, "PROJ cannot find its proj.db, so the coordinate system and the "
                                  "heights' unit may be wrong; set PROJ_DATA to its folder");
    talus_gdal_close_kept(&gdal, read);
    return read;
}
