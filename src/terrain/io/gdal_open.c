/* Finding the raster in a file, which may be an archive or hold several. */
#include "terrain/io/gdal.h"

#include "util/file.h"

#include <string.h>

enum { NAME_SIZE = 8400, MOST_CANDIDATES = 256, PCRASTER_HEADER = 256 };

typedef struct choice {
    int rasters;
    double merit;
    char label[200];
} choice;

/* Heights before pictures, and then the largest. */
static double merit_of(const talus_gdal_api *api, GDALDatasetH dataset)
{
    if (api->GDALGetRasterCount(dataset) == 0)
        return 0;
    const bool bytes = api->GDALGetRasterDataType(api->GDALGetRasterBand(dataset, 1)) == GDT_Byte;
    return (double)api->GDALGetRasterXSize(dataset) * api->GDALGetRasterYSize(dataset) *
           (bytes ? 1 : 1e6);
}

static void consider(talus_gdal *gdal, const char *name, const char *label, choice *best)
{
    GDALDatasetH dataset = talus_gdal_open_name(gdal, name);
    const double merit = dataset ? merit_of(&gdal->api, dataset) : 0;
    best->rasters += merit > 0;
    if (merit > best->merit) {
        GDALDatasetH beaten = gdal->dataset;
        gdal->dataset = dataset;
        dataset = beaten;
        best->merit = merit;
        snprintf(best->label, sizeof best->label, "%s", label);
    }
    if (dataset)
        gdal->api.GDALClose(dataset);
}

static bool settle(talus_gdal *gdal, const choice *best)
{
    if (!gdal->dataset)
        return talus_gdal_is_content(gdal) &&
               talus_fail(
                   gdal->reading->error, TALUS_ERROR_FORMAT,
                   "is cut off, or holds no raster; unpack any RAW file or scattered points in it");
    gdal->complaint[0] = '\0'; /* about the others */
    if (best->rasters > 1)
        talus_reading_note(gdal->reading, "it holds %d rasters: took %s", best->rasters,
                           best->label);
    return true;
}

static bool open_in_zip(talus_gdal *gdal, const char *path)
{
    char name[NAME_SIZE];
    const size_t length = (size_t)snprintf(name, sizeof name, "/vsizip/%s", path);
    char **const members = gdal->api.VSIReadDirRecursive(name);
    choice best = {0};
    for (int i = 0; members && members[i] && i < MOST_CANDIDATES; i++) {
        snprintf(name + length, sizeof name - length, "/%s", members[i]);
        if (!talus_path_ends_with(name, ".ovr") && !talus_path_ends_with(name, ".msk"))
            consider(gdal, name, members[i], &best);
    }
    gdal->api.CSLDestroy(members);
    return settle(gdal, &best);
}

static bool open_subdataset(talus_gdal *gdal)
{
    GDALDatasetH container = gdal->dataset;
    gdal->dataset = NULL;
    choice best = {0};
    for (int i = 1; i <= MOST_CANDIDATES; i++) {
        char key[32];
        snprintf(key, sizeof key, "SUBDATASET_%d_NAME", i);
        const char *const name =
            gdal->api.CSLFetchNameValue(gdal->api.GDALGetMetadata(container, "SUBDATASETS"), key);
        if (name && !strstr(name, "://"))
            consider(gdal, name, strrchr(name, ':') ? strrchr(name, ':') + 1 : name, &best);
    }
    gdal->api.GDALClose(container);
    return settle(gdal, &best);
}

static bool open_file(talus_gdal *gdal, const char *path)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", talus_path_ends_with(path, ".gz") ? "/vsigzip/" : "", path);
    gdal->dataset = talus_gdal_open_name(gdal, name);
    if (gdal->dataset)
        return true;
    if (!talus_gdal_is_content(gdal))
        return false;
    const char *advice = gdal->reading->for_colours ? "try PNG, JPEG or GeoTIFF"
                                                    : "if it is RAW, give its size or bits=";
    if (talus_path_ends_with(path, ".hgt"))
        advice = "an SRTM tile needs its own name, such as N42E001.hgt, and its full size";
    else if (talus_path_ends_with(path, ".vrt") || talus_path_ends_with(path, ".xml"))
        advice = "files that point to other data are not followed; gdal_translate makes a GeoTIFF";
    return talus_fail(gdal->reading->error, TALUS_ERROR_FORMAT,
                      "is cut off, or in no format that Talus reads; %s", advice);
}

/* In a few formats, GDAL makes up whatever is missing. */
static bool is_whole(const talus_gdal *gdal, const char *path)
{
    const talus_gdal_api *const api = &gdal->api;
    const talus_reading *const reading = gdal->reading;
    if (talus_netcdf_is_cut_off(reading))
        return talus_reading_cut_off(reading);
    if (strcmp(api->GDALGetDescription(gdal->dataset), path) != 0)
        return true; /* an archive has its own checks */
    const char *const driver = api->GDALGetDescription(api->GDALGetDatasetDriver(gdal->dataset));
    const GDALDataType type = api->GDALGetRasterDataType(api->GDALGetRasterBand(gdal->dataset, 1));
    const double unpacked =
        (double)gdal->width * gdal->height * api->GDALGetDataTypeSizeBytes(type);
    const bool pcraster = strcmp(driver, "PCRaster") == 0;
    if ((pcraster || strcmp(driver, "ENVI") == 0) &&
        (double)reading->size < unpacked + (pcraster ? PCRASTER_HEADER : 0))
        return talus_reading_cut_off(reading);
    const bool text = strcmp(driver, "AAIGrid") == 0 || strcmp(driver, "GRASSASCIIGrid") == 0;
    if (text && !talus_reading_ends_with_line_end(reading))
        talus_reading_warn(reading, "its last line has no line end: is the file cut off?");
    return true;
}

bool talus_gdal_open(talus_gdal *gdal, talus_reading *reading)
{
    if (!talus_gdal_enter(gdal, reading))
        return false;
    /* Spelt so, no name is taken for a URL, a /vsi path or a driver's prefix. */
    const char *const given = reading->desc->path;
    char path[4200];
    snprintf(path, sizeof path, "%s%s",
             given[0] != '/'                  ? "./"
             : strncmp(given, "/vsi", 4) == 0 ? "/."
                                              : "",
             given);
    if (strstr(path, "://"))
        return talus_fail(reading->error, TALUS_ERROR_FILE,
                          "looks like a URL; only files are read");
    const talus_gdal_api *const api = &gdal->api;
    if (!(talus_path_ends_with(path, ".zip") ? open_in_zip(gdal, path) : open_file(gdal, path)) ||
        (api->GDALGetRasterCount(gdal->dataset) == 0 && !open_subdataset(gdal)))
        return false;
    /* Looking for a mask would open this, with any driver. */
    const char *const overview =
        api->GDALGetMetadataItem(gdal->dataset, "OVERVIEW_FILE", "OVERVIEWS");
    if (overview && strstr(overview, "://"))
        return talus_fail(reading->error, TALUS_ERROR_FORMAT,
                          "points to a URL; only files are read");
    gdal->width = api->GDALGetRasterXSize(gdal->dataset);
    gdal->height = api->GDALGetRasterYSize(gdal->dataset);
    return talus_gdal_is_content(gdal) && is_whole(gdal, path);
}
