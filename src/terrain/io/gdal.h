/* A local file opened with GDAL. The library is loaded here and not linked, because linking it
 * would slow every start. */
#ifndef TALUS_TERRAIN_IO_GDAL_H
#define TALUS_TERRAIN_IO_GDAL_H

#include "terrain/io/decoded_image.h"
#include "terrain/io/formats.h"

#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <cpl_string.h>
#include <gdal.h>
#include <gdal_frmts.h>
#include <gdalwarper.h>
#include <ogr_srs_api.h>

/* clang-format off */
#define TALUS_GDAL_FUNCTIONS(X)                                                                    \
    X(CPLAtof) X(CPLParseXMLString)                                                                \
    X(CPLDestroyXMLNode) X(CPLEscapeString) X(CPLGetErrorHandlerUserData)                          \
    X(CPLGetThreadLocalConfigOption) X(CPLGetXMLValue) X(CPLParseXMLFile) X(CPLPopErrorHandler)    \
    X(CPLPushErrorHandlerEx) X(CPLSetThreadLocalConfigOption) X(CSLDestroy) X(CSLFetchNameValue)   \
    X(CSLFindString) X(GDALAddBand) X(GDALClose) X(GDALComputeRasterMinMax) X(GDALCreate)          \
    X(GDALFlushRasterCache) X(GDALGetBlockSize) X(GDALGetColorEntry) X(GDALGetColorEntryCount)     \
    X(GDALGetDatasetDriver) X(GDALGetDataTypeSizeBytes) X(GDALGetDescription)                      \
    X(GDALGetDriverByName) X(GDALGetFileList) X(GDALGetGeoTransform) X(GDALGetMaskBand)            \
    X(GDALGetMaskFlags) X(GDALGetMetadata) X(GDALGetMetadataItem) X(GDALGetProjectionRef)          \
    X(GDALGetRasterBand) X(GDALGetRasterColorInterpretation) X(GDALGetRasterColorTable)            \
    X(GDALGetRasterCount) X(GDALGetRasterDataType) X(GDALGetRasterNoDataValue)                     \
    X(GDALGetRasterOffset) X(GDALGetRasterScale) X(GDALGetRasterUnitType) X(GDALGetRasterXSize)    \
    X(GDALGetRasterYSize) X(GDALGetSpatialRef) X(GDALIdentifyDriverEx) X(GDALOpenEx)               \
    X(GDALRasterIO) X(GDALRasterIOEx) X(GDALRegister_MEM) X(GDALReprojectImage)                    \
    X(GDALSetGeoTransform) X(GDALSetRasterNoDataValue) X(GDALSetRasterUnitType)                    \
    X(GDALSetSpatialRef) X(OCTDestroyCoordinateTransformation) X(OCTNewCoordinateTransformation)   \
    X(OCTTransformEx) X(OSRClone) X(OSRCloneGeogCS) X(OSRDemoteTo2D) X(OSRDestroySpatialReference) \
    X(OSRExportToProj4) X(OSRExportToWkt) X(OSRGetAngularUnits) X(OSRGetAuthorityCode)             \
    X(OSRGetAuthorityName) X(OSRGetAxis) X(OSRGetInvFlattening) X(OSRGetLinearUnits) X(OSRGetName) \
    X(OSRGetSemiMajor) X(OSRGetTargetLinearUnits) X(OSRIsGeographic) X(OSRIsProjected)             \
    X(OSRIsSame) X(OSRIsSameEx) X(OSRNewSpatialReference) X(OSRSetAxisMappingStrategy)             \
    X(OSRSetFromUserInput) X(OSRSetWellKnownGeogCS) X(VSIFCloseL) X(VSIFileFromMemBuffer)          \
    X(VSIFOpenL) X(VSIFReadL) X(VSIFree) X(VSIFWriteL) X(VSIGetMemFileBuffer) X(VSIReadDir)        \
    X(GDALFlushCacheBlock) X(GDALGetCacheUsed64) X(GDALGetOverviewCount)                           \
    X(VSIReadDirRecursive) X(VSIStatExL) X(VSIUnlink)
/* clang-format on */

#define TALUS_GDAL_MEMBER(name) __typeof__(name) *(name);

typedef struct talus_gdal_api {
    TALUS_GDAL_FUNCTIONS(TALUS_GDAL_MEMBER)
} talus_gdal_api;

/* The name of the CRS that an export gives to coordinates that are lengths from anywhere. Other
 * programs put a local CRS in metres on any file that has none, also on one in degrees. */
#define TALUS_LOCAL_CRS "Talus local grid"

enum { TALUS_GDAL_SETTINGS = 10, TALUS_GDAL_NAME_SIZE = 8400 };

typedef struct talus_gdal {
    talus_gdal_api api;
    talus_loader *loader;
    GDALDatasetH dataset;
    int width, height;
    talus_range stretch; /* the values that become black and white; zeros for its own range */
    char failure[400];   /* the first failure that GDAL reported, or empty */
    CPLErrorNum failure_number;
    bool refused;           /* `failure` is not GDAL's, but Talus's reason for not opening a file */
    bool cancelled;         /* while names were being checked */
    bool lacks_proj_data;   /* so that a CRS may be known only in part */
    talus_box *vrt_sources; /* where they lie, once that has been needed; or NULL */
    size_t vrt_source_count;
    bool entered;
    char *earlier_settings[TALUS_GDAL_SETTINGS];
} talus_gdal;

/* Opens the loader's file, or the best raster inside it. Until it is closed, which it must be also
 * after a failure, GDAL is silent and off the network on this thread. */
bool talus_gdal_open(talus_gdal *gdal, talus_loader *loader);
void talus_gdal_close(talus_gdal *gdal);

/* The same two, but if the loader has a `kept`, the dataset waits there between them. */
bool talus_gdal_open_kept(talus_gdal *gdal, talus_loader *loader);
void talus_gdal_close_kept(talus_gdal *gdal, bool is_sound);

/* The first half of talus_gdal_open. */
bool talus_gdal_enter(talus_gdal *gdal, talus_loader *loader);

/* The same with functions that have been found before, which is much quicker. */
void talus_gdal_enter_again(talus_gdal *gdal, talus_loader *loader, const talus_gdal_api *api);

/* Opens a raster with the drivers that Talus allows, whatever the file may point to. */
GDALDatasetH talus_gdal_open_unchecked(talus_gdal *gdal, const char *name,
                                       const char *const *siblings);

/* Of a file or folder, which may be in an archive; -1 if there is none. */
int64_t talus_gdal_file_size(const talus_gdal *gdal, const char *name);

/* Whether Talus allows the driver. */
bool talus_gdal_allows(const talus_gdal *gdal, GDALDriverH driver);

/* Opens a raster if all that it points to is allowed. NULL with no `failure` means that no driver
 * knows the file. */
GDALDatasetH talus_gdal_open_name(talus_gdal *gdal, const char *name);

/* GDAL takes a bad cell of an ASCII grid for 0, and does not count the cells. This refuses such a
 * grid, and passes any other dataset. */
bool talus_gdal_check_ascii_grid(talus_gdal *gdal, GDALDatasetH dataset);

/* Opens an SRTM tile under any name that holds its position. Returns false for other files. */
bool talus_gdal_open_srtm(talus_gdal *gdal, const char *name, GDALDatasetH *dataset);

/* Records why a file is not opened, and returns false. */
bool talus_gdal_refuse(talus_gdal *gdal, const char *format, ...) TALUS_PRINTF(2);

static inline void talus_gdal_forget_failure(talus_gdal *gdal)
{
    gdal->failure[0] = '\0';
    gdal->refused = false;
}

/* Fails with GDAL's message, if it has reported a failure. */
bool talus_gdal_check(const talus_gdal *gdal);

/* Fills the loader's terrain from a part of the first band, with NaN wherever it is masked. */
bool talus_gdal_read_values(talus_gdal *gdal, talus_region window);

/* A VRT with no nodata value gives 0 between its sources. This makes those samples NaN. */
bool talus_gdal_mark_vrt_gaps(talus_gdal *gdal, talus_region window);

/* A part of the raster as an image of 8 bits a channel, with a pixel for each square of `reduction`
 * a side, which comes from an overview if there is one. Other depths are stretched to fit. */
bool talus_gdal_read_image(talus_gdal *gdal, talus_region window, int reduction,
                           talus_decoded_image *image);

/* The lowest and highest of an image's values, roughly; 0 and 255 for one of bytes. */
talus_range talus_gdal_image_range(const talus_gdal *gdal);

bool talus_gdal_is_rgb(const talus_gdal *gdal);

/* From a pixel's centre to the file's coordinates. Returns false if it has none. */
bool talus_gdal_transform(const talus_gdal *gdal, talus_affine *transform);

/* Converts coordinates in place, east before north, and leaves NaN in those that it cannot.
 * Returns false if there is no transformation between the two CRSs. */
bool talus_gdal_convert(const talus_gdal *gdal, OGRSpatialReferenceH from, OGRSpatialReferenceH to,
                        talus_vec2 *points, size_t count);

talus_ellipsoid talus_gdal_ellipsoid(const talus_gdal *gdal, OGRSpatialReferenceH crs);

/* Of a geographic CRS, whose unit may be the grad. */
double talus_gdal_degrees_per_unit(const talus_gdal *gdal, OGRSpatialReferenceH crs);

/* The x that goes once round the body, in degrees or a cylindrical projection; else 0. */
double talus_gdal_period(const talus_gdal *gdal, OGRSpatialReferenceH crs);

/* Fills in a georeference's `crs`, `crs_code` and `body`. */
void talus_gdal_name_crs(const talus_gdal *gdal, OGRSpatialReferenceH crs,
                         talus_georeference *georeference);

/* Gives a geographic or projected CRS to a terrain that has its transform and `degrees_per_unit`.
 */
void talus_gdal_set_crs(const talus_gdal *gdal, OGRSpatialReferenceH crs, talus_terrain *terrain);

/* Sets the loader's scale and offset from those of the first band, and from its unit. */
void talus_gdal_read_scale(const talus_gdal *gdal);

/* Turns the loader's terrain north up, and gives it its cell sizes and its georeference. */
bool talus_gdal_georeference(talus_gdal *gdal);

/* The second half of that. `crs` may be NULL. */
bool talus_gdal_place(const talus_gdal *gdal, talus_affine transform, OGRSpatialReferenceH crs);

/* Fills in the loader's `header`. */
bool talus_gdal_read_header(const talus_gdal *gdal);

/* Where the loader's `window`, which counts from the north-west, lies in the file. */
talus_region talus_gdal_file_window(const talus_gdal *gdal);

/* Turns the loader's terrain, which holds that window, north up. */
void talus_gdal_turn_window(const talus_gdal *gdal);

#endif
