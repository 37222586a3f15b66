/* Loading GDAL, and keeping it quiet and off the network. */
#include "terrain/io/gdal.h"

#include "platform/system.h"
#include "terrain/io/raster.h"
#include "util/memory.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* Formats whose samples lie in local files; gdal_pointers.c checks those that name other files.
 * Drivers for a service, such as WMS, are neither registered nor allowed. Nor are the HDF5 drivers,
 * whose library prints its errors. */
static const char *const DRIVERS[] = {"GTiff",    "SRTMHGT",     "AAIGrid",  "GRASSASCIIGrid",
                                      "AIG",      "HFA",         "DTED",     "USGSDEM",
                                      "SDTS",     "JDEM",        "PNG",      "JPEG",
                                      "WEBP",     "JP2OpenJPEG", "netCDF",   "GPKG",
                                      "BT",       "Terragen",    "Leveller", "HF2",
                                      "GSAG",     "GSBG",        "GS7BG",    "SAGA",
                                      "RST",      "ERS",         "ZMap",     "GXF",
                                      "NWT_GRD",  "RRASTER",     "SIGDEM",   "ACE2",
                                      "BLX",      "GTX",         "ISG",      "BYN",
                                      "PCRaster", "RMF",         "PDS",      "PDS4",
                                      "ISIS2",    "ISIS3",       "VICAR",    "FITS",
                                      "XYZ",      "ENVI",        "EHdr",     "VRT",
                                      NULL};

/* For this thread only, so that a program that uses GDAL itself is not affected. The first three
 * block any URL that gdal_pointers.c has not seen. */
static const char *const SETTINGS[TALUS_GDAL_SETTINGS][2] = {
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    {"GDAL_HTTP_PROXY", "none://"},
    {"GDAL_HTTPS_PROXY", "none://"},
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "YES"},
    {"GTIFF_REPORT_COMPD_CS", "YES"}, /* for the unit of the heights */
    {"GTIFF_IGNORE_READ_ERRORS", "NO"},
    {"GDAL_NUM_THREADS", "1"},                /* other threads would not have these settings */
    {"GDAL_DISABLE_READDIR_ON_OPEN", "TRUE"}, /* or n tiles in a folder would take n * n steps */
    {"GDAL_VRT_ENABLE_PYTHON", "NO"},
};

static void register_drivers(void *library)
{
    static const char *const EXCEPTIONS[][2] = {{"AIG", "GDALRegister_AIGrid"},
                                                {"RST", "GDALRegister_IDRISI"},
                                                {"GPKG", "RegisterOGRGeoPackage"}};
    for (const char *const *driver = DRIVERS; *driver; driver++) {
        char name[64];
        snprintf(name, sizeof name, "GDALRegister_%s", *driver);
        for (size_t i = 0; i < TALUS_COUNT(EXCEPTIONS); i++)
            if (strcmp(*driver, EXCEPTIONS[i][0]) == 0)
                snprintf(name, sizeof name, "%s", EXCEPTIONS[i][1]);
        const talus_function register_driver = talus_library_function(library, name);
        if (register_driver)
            register_driver();
    }
}

/* Drivers that are plugins bring large libraries with them, so they wait until a file is unknown to
 * the others. Returns whether there are more drivers now. */
static bool register_plugins(talus_gdal *gdal)
{
    void *const library = talus_library_open(TALUS_GDAL_SONAME, &(const char *){NULL});
    CPLErr (*const register_one)(const char *) =
        (CPLErr(*)(const char *))talus_library_function(library, "GDALRegisterPlugin");
    bool added = false;
    for (const char *const *driver = DRIVERS; *driver; driver++) {
        if (gdal->api.GDALGetDriverByName(*driver))
            continue;
        if (register_one)
            register_one(*driver);
        else /* before GDAL 3.8, plugins load only all together */
            talus_library_function(library, "GDALAllRegister")();
        added |= gdal->api.GDALGetDriverByName(*driver) != NULL;
    }
    talus_gdal_forget_failure(gdal);
    return added;
}

/* GDAL gives a handler its data only through a function, which has to be looked up again. */
static void CPL_STDCALL record_failure(CPLErr severity, CPLErrorNum number, const char *message)
{
    const bool no_database =
        strstr(message, "PROJ: ") && (strstr(message, "proj.db") || strstr(message, "Open of"));
    /* For a TIFF that has lost its last tags, GDAL gives only a warning. */
    if (severity < CE_Failure && !no_database &&
        !(severity == CE_Warning && strstr(message, "IO error")))
        return;
    void *const library = talus_library_open(TALUS_GDAL_SONAME, &(const char *){NULL});
    talus_gdal *const gdal =
        ((void *(*)(void))talus_library_function(library, "CPLGetErrorHandlerUserData"))();
    gdal->lacks_proj_data |= no_database;
    if (gdal->failure[0] || (no_database && severity < CE_Failure))
        return;
    snprintf(gdal->failure, sizeof gdal->failure, "%.*s", (int)strcspn(message, "\r\n"), message);
    gdal->failure_number = number;
}

static talus_function find(void *library, const char *name, const char **missing)
{
    const talus_function function = talus_library_function(library, name);
    if (!function)
        *missing = name;
    return function;
}

/* And takes it off the network, on this thread. */
static void silence(talus_gdal *gdal)
{
    const talus_gdal_api *const api = &gdal->api;
    gdal->entered = true;
    api->CPLPushErrorHandlerEx(record_failure, gdal);
    for (int i = 0; i < TALUS_GDAL_SETTINGS; i++) {
        const char *const earlier = api->CPLGetThreadLocalConfigOption(SETTINGS[i][0], NULL);
        gdal->earlier_settings[i] = earlier ? strdup(earlier) : NULL;
        api->CPLSetThreadLocalConfigOption(SETTINGS[i][0], SETTINGS[i][1]);
    }
}

bool talus_gdal_enter(talus_gdal *gdal, talus_loader *loader)
{
    *gdal = (talus_gdal){.loader = loader};
    const char *cause = NULL;
    void *const library = talus_library_open(TALUS_GDAL_SONAME, &cause);
    if (!library)
        return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                          "needs GDAL, which is not installed or would not load: %s", cause);
    talus_gdal_api *const api = &gdal->api;
    const char *missing = NULL;
#define BIND(name) api->name = (__typeof__(name) *)find(library, #name, &missing);
    TALUS_GDAL_FUNCTIONS(BIND)
#undef BIND
    if (missing)
        return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                          "needs GDAL 3, and " TALUS_GDAL_SONAME " has no %s", missing);
    silence(gdal);
    register_drivers(library);
    return true;
}

void talus_gdal_enter_again(talus_gdal *gdal, talus_loader *loader, const talus_gdal_api *api)
{
    *gdal = (talus_gdal){.api = *api, .loader = loader};
    silence(gdal);
}

GDALDatasetH talus_gdal_open_unchecked(talus_gdal *gdal, const char *name,
                                       const char *const *siblings)
{
    const unsigned flags = GDAL_OF_RASTER | GDAL_OF_READONLY;
    GDALDatasetH dataset = gdal->api.GDALOpenEx(name, flags, DRIVERS, NULL, siblings);
    if (!dataset && !gdal->failure[0] && register_plugins(gdal))
        dataset = gdal->api.GDALOpenEx(name, flags, DRIVERS, NULL, siblings);
    return dataset;
}

bool talus_gdal_allows(const talus_gdal *gdal, GDALDriverH driver)
{
    const char *const *allowed = DRIVERS;
    while (*allowed && strcmp(*allowed, gdal->api.GDALGetDescription(driver)) != 0)
        allowed++;
    return *allowed != NULL;
}

int64_t talus_gdal_file_size(const talus_gdal *gdal, const char *name)
{
    VSIStatBufL status;
    const bool found = gdal->api.VSIStatExL(name, &status, 0) == 0 &&
                       (VSI_ISREG(status.st_mode) || VSI_ISDIR(status.st_mode));
    return found ? status.st_size : -1;
}

void talus_gdal_close(talus_gdal *gdal)
{
    if (!gdal->entered)
        return;
    if (gdal->dataset)
        gdal->api.GDALClose(gdal->dataset);
    free(gdal->vrt_sources);
    for (int i = 0; i < TALUS_GDAL_SETTINGS; i++) {
        gdal->api.CPLSetThreadLocalConfigOption(SETTINGS[i][0], gdal->earlier_settings[i]);
        free(gdal->earlier_settings[i]);
    }
    gdal->api.CPLPopErrorHandler();
}

bool talus_gdal_refuse(talus_gdal *gdal, const char *format, ...)
{
    char reason[sizeof gdal->failure]; /* an argument may be `failure` itself */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    memcpy(gdal->failure, reason, sizeof reason);
    gdal->refused = true;
    return false;
}

/* Drivers report what they lack with any error number, so their words count too. */
static bool is_unsupported(const talus_gdal *gdal)
{
    static const char *const WORDS[] = {
        "codec",           "not configured",          "not supported", "nsupported",
        "not implemented", "not currently supported", "not support ",  "ncrypted"};
    bool found = gdal->failure_number == CPLE_NotSupported;
    for (size_t i = 0; i < TALUS_COUNT(WORDS); i++)
        found |= strstr(gdal->failure, WORDS[i]) != NULL;
    return found;
}

bool talus_gdal_check(const talus_gdal *gdal)
{
    talus_error *const error = gdal->loader->error;
    if (gdal->cancelled)
        return talus_fail(error, TALUS_ERROR_CANCELLED, "cancelled");
    if (!gdal->failure[0])
        return true;
    if (gdal->refused)
        return talus_fail(error, TALUS_ERROR_FORMAT, "%s", gdal->failure);
    if (gdal->failure_number == CPLE_OutOfMemory)
        return talus_fail(error, TALUS_ERROR_MEMORY, "needs more memory: %s", gdal->failure);
    if (is_unsupported(gdal))
        return talus_fail(error, TALUS_ERROR_FORMAT,
                          "is in a form that this GDAL does not read: %s", gdal->failure);
    /* A file that fails to open may only lack its header or its data file. */
    return talus_fail(error, TALUS_ERROR_FORMAT, "%s: %s",
                      gdal->dataset ? "is damaged or cut off" : "GDAL cannot open it",
                      gdal->failure);
}

bool talus_raster_supports(talus_format format)
{
    return (format == TALUS_FORMAT_PNG || format == TALUS_FORMAT_JPEG ||
            format == TALUS_FORMAT_ASCII_GRID) &&
           talus_library_open(TALUS_GDAL_SONAME, &(const char *){NULL}) != NULL;
}
