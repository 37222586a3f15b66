/* Finding the raster in a file, which may be an archive or hold several. */
#include "terrain/io/gdal.h"

#include "terrain/io/raster.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = TALUS_GDAL_NAME_SIZE, MAX_CANDIDATES = 256, PCRASTER_HEADER = 256 };

typedef struct choice {
    int rasters;
    double score;
    char label[200];
    talus_error failure; /* of the first candidate that a driver knew, and could not open */
} choice;

/* Any raster deeper than 8 bits, which probably holds heights, beats one of bytes. Then the larger
 * wins. */
static double score_of(const talus_gdal_api *api, GDALDatasetH dataset)
{
    if (api->GDALGetRasterCount(dataset) == 0)
        return 0;
    const GDALDataType type = api->GDALGetRasterDataType(api->GDALGetRasterBand(dataset, 1));
    const bool bytes = api->GDALGetDataTypeSizeBytes(type) == 1;
    return (double)api->GDALGetRasterXSize(dataset) * api->GDALGetRasterYSize(dataset) *
           (bytes ? 1 : 1e6);
}

static GDALDatasetH open_raster(talus_gdal *gdal, const char *name)
{
    GDALDatasetH dataset = NULL;
    talus_gdal_forget_failure(gdal);
    return talus_gdal_open_srtm(gdal, name, &dataset) ? dataset : talus_gdal_open_name(gdal, name);
}

static void consider(talus_gdal *gdal, const char *name, const char *label, choice *best)
{
    GDALDatasetH dataset = open_raster(gdal, name);
    if (!dataset && gdal->failure[0] && !best->failure.code)
        talus_error_set(&best->failure, TALUS_ERROR_FORMAT, "%s: %s", label, gdal->failure);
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
    if (gdal->cancelled)
        return talus_gdal_check(gdal);
    if (!gdal->dataset)
        return talus_fail(gdal->loader->error, TALUS_ERROR_FORMAT, "%s",
                          best->failure.code ? best->failure.message
                                             : "holds no raster that Talus reads");
    talus_gdal_forget_failure(gdal); /* the other candidates may have failed */
    if (best->rasters > 1)
        talus_loader_note(gdal->loader, "it holds %d rasters: took %s", best->rasters, best->label);
    return true;
}

/* The file system that GDAL reads it through, or NULL if it is no archive. */
static const char *archive_prefix(const char *path)
{
    if (talus_path_ends_with(path, ".zip"))
        return "/vsizip/";
    const bool tar = talus_path_ends_with(path, ".tar") || talus_path_ends_with(path, ".tar.gz") ||
                     talus_path_ends_with(path, ".tgz");
    return tar ? "/vsitar/" : NULL;
}

/* Returns its length. An archive within another goes between braces. */
static size_t archive_name(const char *path, char name[NAME_SIZE])
{
    const bool nested = strncmp(path, "/vsi", 4) == 0;
    snprintf(name, NAME_SIZE, "%s%s%.8000s%s", archive_prefix(path), nested ? "{" : "", path,
             nested ? "}" : "");
    return strlen(name);
}

/* Spelt so, no name is taken for a URL, a /vsi path or a driver's prefix. */
static void local_name(const char *path, char name[NAME_SIZE])
{
    const char *const prefix = !talus_path_is_absolute(path)   ? "./"
                               : strncmp(path, "/vsi", 4) == 0 ? "/."
                                                               : "";
    snprintf(name, NAME_SIZE, "%s%s", prefix, path);
}

static bool open_in_archive(talus_gdal *gdal, const char *path)
{
    char name[NAME_SIZE];
    const size_t length = archive_name(path, name);
    char **const members = gdal->api.VSIReadDirRecursive(name);
    if (!members)
        return talus_fail(gdal->loader->error, TALUS_ERROR_FORMAT,
                          "has no list of files: it is empty, cut off, or no archive");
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

/* GDAL opens these formats by their data file, but people pick the header as often. */
static void open_by_header(talus_gdal *gdal, const char *path)
{
    static const char *const ENDINGS[] = {"",     ".bil", ".flt", ".dat", ".img", ".raw",  ".bin",
                                          ".bsq", ".dem", ".BIL", ".FLT", ".DEM", ".sdat", ".rst"};
    for (size_t i = 0; !gdal->dataset && i < TALUS_COUNT(ENDINGS); i++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%.*s%s", (int)(strrchr(path, '.') - path), path, ENDINGS[i]);
        if (talus_path_exists(name))
            gdal->dataset = open_raster(gdal, name);
    }
}

static bool open_file(talus_gdal *gdal, const char *path)
{
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%.8000s", talus_path_ends_with(path, ".gz") ? "/vsigzip/" : "",
             path);
    if (talus_path_ends_with(path, ".hdr") || talus_path_ends_with(path, ".sgrd") ||
        talus_path_ends_with(path, ".rdc"))
        open_by_header(gdal, path);
    else
        gdal->dataset = open_raster(gdal, name);
    if (gdal->dataset)
        return true;
    if (!talus_gdal_check(gdal))
        return false;
    return talus_fail(gdal->loader->error, TALUS_ERROR_FORMAT,
                      "is in no format that Talus reads; gdal_translate may make a GeoTIFF of it%s",
                      gdal->loader->image_only ? "" : ", and if it is RAW, give its size or bits=");
}

/* The bytes that a format needs, if it is one in which GDAL makes up whatever is missing. */
static double least_size(const talus_gdal *gdal, const char *driver)
{
    const talus_gdal_api *const api = &gdal->api;
    GDALRasterBandH band = api->GDALGetRasterBand(gdal->dataset, 1);
    const GDALDataType type = api->GDALGetRasterDataType(band);
    const double samples = (double)gdal->width * gdal->height *
                           api->GDALGetDataTypeSizeBytes(type) *
                           api->GDALGetRasterCount(gdal->dataset);
    if (strcmp(driver, "PCRaster") == 0)
        return PCRASTER_HEADER + samples;
    if (strcmp(driver, "EHdr") == 0) /* with NBITS, a byte holds several samples */
        return api->GDALGetMetadataItem(band, "NBITS", "IMAGE_STRUCTURE") ? 0 : samples;
    if (strcmp(driver, "ENVI") != 0)
        return 0;
    const char *const offset = api->GDALGetMetadataItem(gdal->dataset, "header_offset", "ENVI");
    const char *const packed = api->GDALGetMetadataItem(gdal->dataset, "file_compression", "ENVI");
    if (packed && strtol(packed, NULL, 10) != 0)
        return 0;
    return samples + (offset ? (double)strtoll(offset, NULL, 10) : 0);
}

static bool is_whole(talus_gdal *gdal)
{
    const talus_gdal_api *const api = &gdal->api;
    const talus_loader *const loader = gdal->loader;
    if (talus_netcdf_is_cut_off(loader))
        return talus_loader_fail_cut_off(loader);
    const char *const name = api->GDALGetDescription(gdal->dataset);
    const char *const driver = api->GDALGetDescription(api->GDALGetDatasetDriver(gdal->dataset));
    const double needed = least_size(gdal, driver);
    const double size = needed > 0 ? (double)talus_gdal_file_size(gdal, name) : 0;
    if (size < needed)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "is cut off: it has %.0f bytes, and its header calls for %.0f", size,
                          needed);
    return talus_gdal_check_ascii_grid(gdal, gdal->dataset) || talus_gdal_check(gdal);
}

/* A raster that has opened is sound, whatever GDAL said of its sidecar files or its CRS, unless a
 * part of it could not be read. */
static bool accept_failure(talus_gdal *gdal)
{
    if (gdal->failure_number == CPLE_FileIO || strstr(gdal->failure, "IO error") ||
        strstr(gdal->failure, "TIFF") || strstr(gdal->failure, "libjpeg"))
        return talus_gdal_check(gdal);
    if (gdal->failure[0])
        talus_loader_warn(gdal->loader, "GDAL says: %s", gdal->failure);
    talus_gdal_forget_failure(gdal);
    return true;
}

bool talus_gdal_open(talus_gdal *gdal, talus_loader *loader)
{
    if (!talus_gdal_enter(gdal, loader))
        return false;
    char path[NAME_SIZE];
    local_name(loader->desc->path, path);
    if (loader->member) {
        char archive[NAME_SIZE];
        archive_name(path, archive);
        snprintf(path, sizeof path, "%.4200s/%.4000s", archive, loader->member);
    }
    if (strstr(path, "://"))
        return talus_fail(loader->error, TALUS_ERROR_FILE, "looks like a URL; only files are read");
    const talus_gdal_api *const api = &gdal->api;
    if (!(archive_prefix(path) ? open_in_archive(gdal, path) : open_file(gdal, path)) ||
        (api->GDALGetRasterCount(gdal->dataset) == 0 && !open_subdataset(gdal)))
        return false;
    gdal->width = api->GDALGetRasterXSize(gdal->dataset);
    gdal->height = api->GDALGetRasterYSize(gdal->dataset);
    return accept_failure(gdal) && is_whole(gdal) &&
           talus_loader_add_part(loader, api->GDALGetDescription(gdal->dataset));
}

bool talus_raster_list_archive(const char *path, void (*visit)(void *user, const char *member),
                               void *user)
{
    talus_gdal gdal;
    talus_loader loader = {.desc = &(talus_load_desc){0}};
    if (!archive_prefix(path) || !talus_path_exists(path) || !talus_gdal_enter(&gdal, &loader))
        return false;
    char local[NAME_SIZE], name[NAME_SIZE];
    local_name(path, local);
    archive_name(local, name);
    char **const members = gdal.api.VSIReadDirRecursive(name);
    for (char **member = members; member && *member; member++)
        visit(user, *member);
    const bool listed = members != NULL;
    gdal.api.CSLDestroy(members);
    talus_gdal_close(&gdal);
    return listed;
}
