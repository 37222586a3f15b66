/* Loading GDAL, and keeping it quiet and off the network. */
#include "terrain/io/gdal.h"

#include "platform/system.h"
#include "terrain/io/raster.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* Formats that hold their own samples. Those that describe a service or may point anywhere, such as
 * WMS and VRT, are neither registered nor allowed. Nor are the HDF5 drivers, whose library prints
 * its errors. */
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
                                      "XYZ",      "ENVI",        "EHdr",     NULL};

/* For this thread only, so that a program that uses GDAL itself is not affected. If that program
 * has registered every driver, a sidecar file can still name a URL: the first three settings block
 * it.
 */
static const char *const SETTINGS[TALUS_GDAL_SETTINGS][2] = {
    {"CPL_VSIL_CURL_ALLOWED_FILENAME", "none"},
    {"GDAL_HTTP_PROXY", "none://"},
    {"GDAL_HTTPS_PROXY", "none://"},
    {"CPL_VSIL_GZIP_WRITE_PROPERTIES", "NO"},
    {"GDAL_ERROR_ON_LIBJPEG_WARNING", "YES"},
    {"GTIFF_REPORT_COMPD_CS", "YES"}, /* for the unit of the heights */
    {"GTIFF_IGNORE_READ_ERRORS", "NO"},
    {"GDAL_NUM_THREADS", "1"}, /* other threads would not have these settings */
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

/* GDAL gives a handler its data only through a function, which has to be looked up again. */
static void CPL_STDCALL record_failure(CPLErr severity, CPLErrorNum number, const char *message)
{
    (void)number;
    /* For a TIFF that has lost its last tags, GDAL gives only a warning. */
    if (severity < CE_Failure && !(severity == CE_Warning && strstr(message, "IO error")))
        return;
    void *const library = talus_library_open(TALUS_GDAL_SONAME, &(const char *){NULL});
    talus_gdal *const gdal =
        ((void *(*)(void))talus_library_function(library, "CPLGetErrorHandlerUserData"))();
    if (!gdal->failure[0])
        snprintf(gdal->failure, sizeof gdal->failure, "%.*s", (int)strcspn(message, "\r\n"),
                 message);
}

static talus_function find(void *library, const char *name, const char **missing)
{
    const talus_function function = talus_library_function(library, name);
    if (!function)
        *missing = name;
    return function;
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
    gdal->entered = true;
    api->CPLPushErrorHandlerEx(record_failure, gdal);
    for (int i = 0; i < TALUS_GDAL_SETTINGS; i++) {
        const char *const earlier = api->CPLGetThreadLocalConfigOption(SETTINGS[i][0], NULL);
        gdal->earlier_settings[i] = earlier ? strdup(earlier) : NULL;
        api->CPLSetThreadLocalConfigOption(SETTINGS[i][0], SETTINGS[i][1]);
    }
    register_drivers(library);
    return true;
}

GDALDatasetH talus_gdal_open_name(const talus_gdal *gdal, const char *name)
{
    return gdal->api.GDALOpenEx(name, GDAL_OF_RASTER | GDAL_OF_READONLY, DRIVERS, NULL, NULL);
}

void talus_gdal_close(talus_gdal *gdal)
{
    if (!gdal->entered)
        return;
    if (gdal->dataset)
        gdal->api.GDALClose(gdal->dataset);
    for (int i = 0; i < TALUS_GDAL_SETTINGS; i++) {
        gdal->api.CPLSetThreadLocalConfigOption(SETTINGS[i][0], gdal->earlier_settings[i]);
        free(gdal->earlier_settings[i]);
    }
    gdal->api.CPLPopErrorHandler();
}

bool talus_gdal_check(const talus_gdal *gdal)
{
    return !gdal->failure[0] || talus_fail(gdal->loader->error, TALUS_ERROR_FORMAT,
                                           "is damaged or cut off: %s", gdal->failure);
}

bool talus_raster_supports(talus_format format)
{
    return (format == TALUS_FORMAT_PNG || format == TALUS_FORMAT_JPEG) &&
           talus_library_open(TALUS_GDAL_SONAME, &(const char *){NULL}) != NULL;
}
