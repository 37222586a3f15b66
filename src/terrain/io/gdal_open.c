/* Finding the raster in a file, which may be an archive or hold several. */
#include "terrain/io/gdal.h"

#include "util/file.h"

#include <string.h>

enum { NAME_SIZE = 8400, MAX_CANDIDATES = 256, PCRASTER_HEADER = 256 };

typedef struct choice {
    int rasters;
    double score;
    char label[200];
} choice;

/* Any raster deeper than 8 bits, which probably holds heights, beats one of bytes. Then the larger
 * wins. */
static double score_of(const talus_gdal_api *api, GDALDatasetH dataset)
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
    const double score = dataset ? score_of(&gdal->api, dataset) : 0;
    best->rasters += score > 0;
    if (score > best->score) {
        GDALDatasetH beaten = gdal->dataset;
        gdal->dataset = dataset;
        dataset = beaten;
        best->score = score;
        snprintf(best->label, sizeof best->label, "%s", label);
    }
    if (dataset)
        gdal->api.GDALClose(dataset);
}

static bool finish_choice(talus_gdal *gdal, const choice *best)
{
    if (!gdal->dataset)
        return talus_gdal_check(gdal) &&
               talus_fail(
                   gdal->loader->error, TALUS_ERROR_FORMAT,
                   "is cut off, or holds no raster; unpack any RAW file or scattered points in it");
    gdal->failure[0] = '\0'; /* the other candidates may have failed */
    if (best->rasters > 1)
        talus_loader_note(gdal->loader, "it holds %d rasters: took %s", best->rasters, best->label);
    return true;
}

static bool open_in_zip(talus_gdal *gdal, const char *path)
{
    char name[NAME_SIZE];
    const size_t length = (size_t)snprintf(name, sizeof name, "/vsizip/%s", path);
    char **const members = gdal->api.VSIReadDirRecursive(name);
    choice best = {0};
    for (int i = 0; members && members[i] && i < MAX_CANDIDATES; i++) {
        snprintf(name + length, sizeof name - length, "/%s", members[i]);
        if (!talus_path_ends_with(name, ".ovr") && !talus_path_ends_with(name, ".msk"))
            consider(gdal, name, members[i], &best);
    }
    gdal->api.CSLDestroy(members);
    return finish_choice(gdal, &best);
}

static bool open_subdataset(talus_gdal *gdal)
{
    GDALDatasetH container = gdal->dataset;
    gdal->dataset = NULL;
    choice best = {0};
    for (int i = 1; i <= MAX_CANDIDATES; i++) {
        char key[32];
        snprintf(key, sizeof key, "SUBDATASET_%d_NAME", i);
        const char *const name =
            gdal->api.CSLFetchNameValue(gdal->api.GDALGetMetadata(container, "SUBDATASETS"), key);
        if (name && !strstr(name, "://"))
            consider(gdal, name, strrchr(name, ':') ? strrchr(name, ':') + 1 : name, &best);
    }
    gdal->api.GDALClose(container);
    return finish_choice(gdal, &best);
}

static bool open_file(talus_gdal *gdal, const char *path)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", talus_path_ends_with(path, ".gz") ? "/vsigzip/" : "", path);
    gdal->dataset = talus_gdal_open_name(gdal, name);
    if (gdal->dataset)
        return true;
    if (!talus_gdal_check(gdal))
        return false;
    const char *advice = gdal->loader->image_only ? "try PNG, JPEG or GeoTIFF"
                                                  : "if it is RAW, give its size or bits=";
    if (talus_path_ends_with(path, ".hgt"))
        advice = "an SRTM tile needs its own name, such as N42E001.hgt, and its full size";
    else if (talus_path_ends_with(path, ".vrt") || talus_path_ends_with(path, ".xml"))
        advice = "files that point to other data are not followed; gdal_translate makes a GeoTIFF";
    return talus_fail(gdal->loader->error, TALUS_ERROR_FORMAT,
                      "is cut off, or in no format that Talus reads; %s", advice);
}

/* In a few formats, GDAL makes up whatever is missing. */
static bool is_whole(const talus_gdal *gdal, const char *path)
{
    const talus_gdal_api *const api = &gdal->api;
    const talus_loader *const loader = gdal->loader;
    if (talus_netcdf_is_cut_off(loader))
        return talus_loader_fail_cut_off(loader);
    if (strcmp(api->GDALGetDescription(gdal->dataset), path) != 0)
        return true; /* an archive has its own checks */
    const char *const driver = api->GDALGetDescription(api->GDALGetDatasetDriver(gdal->dataset));
    const GDALDataType type = api->GDALGetRasterDataType(api->GDALGetRasterBand(gdal->dataset, 1));
    const double unpacked =
        (double)gdal->width * gdal->height * api->GDALGetDataTypeSizeBytes(type);
    const bool pcraster = strcmp(driver, "PCRaster") == 0;
    if ((pcraster || strcmp(driver, "ENVI") == 0) &&
        (double)loader->size < unpacked + (pcraster ? PCRASTER_HEADER : 0))
        return talus_loader_fail_cut_off(loader);
    const bool text = strcmp(driver, "AAIGrid") == 0 || strcmp(driver, "GRASSASCIIGrid") == 0;
    if (text && !talus_loader_ends_with_line_end(loader))
        talus_loader_warn(loader, "its last line has no line end: is the file cut off?");
    return true;
}

bool talus_gdal_open(talus_gdal *gdal, talus_loader *loader)
{
    if (!talus_gdal_enter(gdal, loader))
        return false;
    /* Spelt so, no name is taken for a URL, a /vsi path or a driver's prefix. */
    const char *const given = loader->desc->path;
    char path[4200];
    snprintf(path, sizeof path, "%s%s",
             given[0] != '/'                  ? "./"
             : strncmp(given, "/vsi", 4) == 0 ? "/."
                                              : "",
             given);
    if (strstr(path, "://"))
        return talus_fail(loader->error, TALUS_ERROR_FILE, "looks like a URL; only files are read");
    const talus_gdal_api *const api = &gdal->api;
    if (!(talus_path_ends_with(path, ".zip") ? open_in_zip(gdal, path) : open_file(gdal, path)) ||
        (api->GDALGetRasterCount(gdal->dataset) == 0 && !open_subdataset(gdal)))
        return false;
    /* When GDAL looks for a mask, it opens the overview file with any driver. */
    const char *const overview =
        api->GDALGetMetadataItem(gdal->dataset, "OVERVIEW_FILE", "OVERVIEWS");
    if (overview && strstr(overview, "://"))
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "points to a URL; only files are read");
    gdal->width = api->GDALGetRasterXSize(gdal->dataset);
    gdal->height = api->GDALGetRasterYSize(gdal->dataset);
    return talus_gdal_check(gdal) && is_whole(gdal, path);
}
