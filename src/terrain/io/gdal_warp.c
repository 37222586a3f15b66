/* Coordinate systems given as text, and grids warped from one to another. */
#include "terrain/io/gdal.h"

#include "terrain/io/raster.h"

#include <ctype.h>
#include <string.h>

static const double WARP_ERROR = 0.01; /* in samples, by which GDAL may approximate a projection */

/* GDAL, entered with no file. */
typedef struct session {
    talus_gdal gdal;
    talus_loader loader;
    talus_load_desc desc;
} session;

static bool enter(session *s, talus_error *error)
{
    s->desc = (talus_load_desc){0};
    s->loader = (talus_loader){.desc = &s->desc, .error = error};
    return talus_gdal_enter(&s->gdal, &s->loader);
}

/* Such as "EPSG:32612" or "EPSG:26912+5703". GDAL would also take a file's name or a URL. */
static bool is_code(const char *text)
{
    const char *at = text;
    while (isalnum((unsigned char)*at) || *at == '_')
        at++;
    return at > text && *at == ':' && at[1] && !at[1 + strspn(at + 1, "0123456789+")];
}

/* From a code or WKT; an empty text is WGS 84. For the caller to destroy. */
static OGRSpatialReferenceH parse_crs(const talus_gdal *gdal, const char *text)
{
    const talus_gdal_api *const api = &gdal->api;
    const bool wkt = strchr(text, '[');
    OGRSpatialReferenceH crs = api->OSRNewSpatialReference(wkt ? text : NULL);
    if (crs && !wkt &&
        !((!*text || is_code(text)) &&
          api->OSRSetFromUserInput(crs, *text ? text : "EPSG:4326") == OGRERR_NONE)) {
        api->OSRDestroySpatialReference(crs);
        return NULL;
    }
    if (crs)
        api->OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
    return crs;
}

/* Heights are never converted, so the vertical part is left out. */
static OGRSpatialReferenceH parse_horizontal_crs(const talus_gdal *gdal, const char *text)
{
    OGRSpatialReferenceH crs = parse_crs(gdal, text);
    if (crs && gdal->api.OSRGetAxis(crs, "VERT_CS", 0, NULL))
        gdal->api.OSRDemoteTo2D(crs, NULL);
    return crs;
}

static void destroy(const talus_gdal *gdal, OGRSpatialReferenceH crs)
{
    if (crs)
        gdal->api.OSRDestroySpatialReference(crs);
}

bool talus_raster_describe_crs(const char *text, talus_georeference *georeference,
                               talus_error *error)
{
    session s;
    if (!enter(&s, error))
        return false;
    const talus_gdal *const gdal = &s.gdal;
    OGRSpatialReferenceH crs = *text ? parse_horizontal_crs(gdal, text) : NULL;
    const bool geographic = crs && gdal->api.OSRIsGeographic(crs);
    const bool known = geographic || (crs && gdal->api.OSRIsProjected(crs));
    if (known) {
        talus_gdal_name_crs(gdal, crs, georeference);
        georeference->degrees_per_unit = geographic ? talus_gdal_degrees_per_unit(gdal, crs) : 0;
        georeference->period = talus_gdal_period(gdal, crs);
    }
    destroy(gdal, crs);
    talus_gdal_close(&s.gdal);
    if (!known && gdal->lacks_proj_data)
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "PROJ cannot find its proj.db; set PROJ_DATA to its folder");
    return known || talus_fail(error, TALUS_ERROR_ARGUMENT,
                               "'%.60s' is no geographic or projected coordinate system that GDAL "
                               "knows; crs= takes a code such as EPSG:32612",
                               text);
}

bool talus_raster_same_crs(const char *a, const char *b)
{
    session s;
    if (!enter(&s, NULL))
        return false;
    OGRSpatialReferenceH first = parse_crs(&s.gdal, a), second = parse_crs(&s.gdal, b);
    const bool same =
        first && second &&
        s.gdal.api.OSRIsSameEx(first, second,
                               (const char *[]){"IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", NULL});
    destroy(&s.gdal, first);
    destroy(&s.gdal, second);
    talus_gdal_close(&s.gdal);
    return same;
}

bool talus_raster_convert_between(const char *from, const char *to, talus_vec2 *points,
                                  size_t count, talus_error *error)
{
    session s;
    if (!enter(&s, error))
        return false;
    OGRSpatialReferenceH source = parse_crs(&s.gdal, from), target = parse_crs(&s.gdal, to);
    const bool converted =
        (source && target && talus_gdal_convert(&s.gdal, source, target, points, count)) ||
        talus_fail(error, TALUS_ERROR_ARGUMENT, "its coordinates cannot be converted: %s",
                   s.gdal.failure);
    destroy(&s.gdal, source);
    destroy(&s.gdal, target);
    talus_gdal_close(&s.gdal);
    return converted;
}

bool talus_raster_georeference(talus_loader *loader, talus_affine transform, const char *text)
{
    talus_gdal gdal;
    if (!talus_gdal_enter(&gdal, loader))
        return false;
    OGRSpatialReferenceH crs = parse_crs(&gdal, text);
    const bool placed = talus_gdal_place(&gdal, transform, crs);
    destroy(&gdal, crs);
    talus_gdal_close(&gdal);
    return placed;
}

/* A dataset that has the values as its band, without a copy. */
static GDALDatasetH wrap(const talus_gdal *gdal, const talus_values *grid)
{
    const talus_gdal_api *const api = &gdal->api;
    api->GDALRegister_MEM();
    GDALDatasetH dataset = api->GDALCreate(api->GDALGetDriverByName("MEM"), "", grid->width,
                                           grid->height, 0, GDT_Float32, NULL);
    if (!dataset)
        return NULL;
    char pointer[64], stride[64];
    snprintf(pointer, sizeof pointer, "DATAPOINTER=0x%jx", (uintmax_t)(uintptr_t)grid->values);
    snprintf(stride, sizeof stride, "LINEOFFSET=%zu", grid->stride * sizeof(float));
    api->GDALAddBand(dataset, GDT_Float32, (char *[]){pointer, stride, NULL});
    api->GDALSetRasterNoDataValue(api->GDALGetRasterBand(dataset, 1), NAN);
    const talus_affine t = grid->transform;
    const talus_vec2 corner = talus_affine_at(&t, -0.5, -0.5);
    api->GDALSetGeoTransform(
        dataset, (double[]){corner.x, t.column.x, t.row.x, corner.y, t.column.y, t.row.y});
    OGRSpatialReferenceH crs = grid->crs ? parse_crs(gdal, grid->crs) : NULL;
    if (crs)
        api->GDALSetSpatialRef(dataset, crs);
    destroy(gdal, crs);
    return dataset;
}

typedef struct warp_progress {
    talus_progress progress;
    talus_error *error;
    bool cancelled;
} warp_progress;

static int CPL_STDCALL report(double fraction, const char *message, void *user)
{
    warp_progress *const state = user;
    (void)message;
    state->cancelled |= !talus_progress_report(state->progress, fraction, state->error);
    return !state->cancelled;
}

bool talus_raster_warp(const talus_values *from, const talus_values *to, talus_progress progress,
                       talus_error *error)
{
    session s;
    if (!enter(&s, error))
        return false;
    const talus_gdal_api *const api = &s.gdal.api;
    GDALDatasetH source = wrap(&s.gdal, from), target = wrap(&s.gdal, to);
    warp_progress state = {progress, error, false};
    /* The target is about as fine as the source, so GDAL need not widen its kernel to average. */
    GDALWarpOptions options = {.papszWarpOptions = (char *[]){"XSCALE=1", "YSCALE=1", NULL}};
    const bool warped = source && target &&
                        api->GDALReprojectImage(source, NULL, target, NULL, GRA_Bilinear, 0,
                                                WARP_ERROR, report, &state, &options) == CE_None;
    if (!warped && !state.cancelled)
        talus_error_set(error, TALUS_ERROR_FORMAT, "GDAL cannot warp it: %s", s.gdal.failure);
    if (source)
        api->GDALClose(source);
    if (target)
        api->GDALClose(target);
    talus_gdal_close(&s.gdal);
    return warped && !state.cancelled;
}
