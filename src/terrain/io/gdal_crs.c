/* A terrain's coordinate reference system, and conversions between it and degrees. */
#include "terrain/io/gdal.h"

#include "math/scalar.h"
#include "terrain/io/raster.h"
#include "util/memory.h"

#include <string.h>

enum { NODES = TALUS_NORMAL_NODES };

bool talus_gdal_convert(const talus_gdal *gdal, OGRSpatialReferenceH from, OGRSpatialReferenceH to,
                        talus_vec2 *points, size_t count)
{
    OGRCoordinateTransformationH transformation =
        gdal->api.OCTNewCoordinateTransformation(from, to);
    if (!transformation)
        return false;
    for (size_t i = 0; i < count; i++) {
        int converted = 0;
        if (isfinite(points[i].x + points[i].y))
            gdal->api.OCTTransformEx(transformation, 1, &points[i].x, &points[i].y, NULL,
                                     &converted);
        if (!converted)
            points[i] = (talus_vec2){NAN, NAN};
    }
    gdal->api.OCTDestroyCoordinateTransformation(transformation);
    return true;
}

talus_ellipsoid talus_gdal_ellipsoid(const talus_gdal *gdal, OGRSpatialReferenceH crs)
{
    const double inverse = gdal->api.OSRGetInvFlattening(crs, NULL);
    return (talus_ellipsoid){gdal->api.OSRGetSemiMajor(crs, NULL), inverse > 0 ? 1 / inverse : 0};
}

/* The CRS of the library's latitudes and longitudes, for the caller to destroy. */
static OGRSpatialReferenceH geographic_crs(const talus_gdal *gdal, OGRSpatialReferenceH crs,
                                           bool on_earth)
{
    OGRSpatialReferenceH geographic =
        on_earth ? gdal->api.OSRNewSpatialReference(NULL) : gdal->api.OSRCloneGeogCS(crs);
    if (geographic && on_earth)
        gdal->api.OSRSetWellKnownGeogCS(geographic, "WGS84");
    if (geographic)
        gdal->api.OSRSetAxisMappingStrategy(geographic, OAMS_TRADITIONAL_GIS_ORDER);
    return geographic;
}

static void scale(talus_vec2 *points, size_t count, double factor)
{
    for (size_t i = 0; i < count; i++)
        points[i] = (talus_vec2){points[i].x * factor, points[i].y * factor};
}

static bool convert(const talus_gdal *gdal, OGRSpatialReferenceH crs, bool on_earth,
                    talus_conversion conversion, talus_vec2 *points, size_t count)
{
    OGRSpatialReferenceH geographic = geographic_crs(gdal, crs, on_earth);
    if (!geographic)
        return false;
    const double degrees_per_unit = talus_gdal_degrees_per_unit(gdal, geographic);
    bool converted;
    if (conversion == TALUS_MAP_TO_DEGREES) {
        converted = talus_gdal_convert(gdal, crs, geographic, points, count);
        scale(points, count, degrees_per_unit);
    } else {
        scale(points, count, 1 / degrees_per_unit);
        converted = talus_gdal_convert(gdal, geographic, crs, points, count);
    }
    gdal->api.OSRDestroySpatialReference(geographic);
    return converted;
}

bool talus_raster_convert(const talus_georeference *georeference, talus_conversion conversion,
                          talus_vec2 *points, size_t count, talus_error *error)
{
    talus_gdal gdal;
    talus_loader loader = {.desc = &(talus_load_desc){0}, .error = error};
    if (!talus_gdal_enter(&gdal, &loader))
        return false;
    OGRSpatialReferenceH crs = gdal.api.OSRNewSpatialReference(georeference->crs);
    bool converted = false;
    if (crs) {
        gdal.api.OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
        converted = convert(&gdal, crs, talus_is_on_earth(georeference), conversion, points, count);
        gdal.api.OSRDestroySpatialReference(crs);
    }
    if (!converted)
        talus_error_set(error, TALUS_ERROR_UNSUPPORTED,
                        "the terrain's coordinates cannot be converted to degrees: %s",
                        gdal.failure);
    talus_gdal_close(&gdal);
    return converted;
}

/* In a cylindrical projection, x is longitude times a constant. */
double talus_gdal_period(const talus_gdal *gdal, OGRSpatialReferenceH crs)
{
    if (gdal->api.OSRIsGeographic(crs))
        return 360 / talus_gdal_degrees_per_unit(gdal, crs);
    OGRSpatialReferenceH geographic = gdal->api.OSRCloneGeogCS(crs);
    if (!geographic)
        return 0;
    gdal->api.OSRSetAxisMappingStrategy(geographic, OAMS_TRADITIONAL_GIS_ORDER);
    talus_vec2 at[] = {{10.25, 0}, {10.75, 0}, {10.75, 45}};
    const double turn = 360 / talus_gdal_degrees_per_unit(gdal, geographic);
    const bool converted = talus_gdal_convert(gdal, geographic, crs, at, TALUS_COUNT(at));
    gdal->api.OSRDestroySpatialReference(geographic);
    const double step = at[1].x - at[0].x;
    return converted && fabs(at[2].x - at[1].x) < 1e-9 * step ? 2 * turn * step : 0;
}

static bool tabulate(const talus_gdal *gdal, OGRSpatialReferenceH crs, talus_terrain *terrain)
{
    talus_georeference *const georeference = &terrain->georeference;
    talus_vec2 nodes[NODES * NODES];
    for (int j = 0; j < NODES; j++)
        for (int i = 0; i < NODES; i++)
            nodes[j * NODES + i] =
                talus_affine_at(&georeference->transform, (terrain->width - 1.0) * i / (NODES - 1),
                                (terrain->height - 1.0) * j / (NODES - 1));
    if (!convert(gdal, crs, talus_is_on_earth(georeference), TALUS_MAP_TO_DEGREES, nodes,
                 TALUS_COUNT(nodes)))
        return false;
    for (int k = 0; k < NODES * NODES; k++)
        georeference->normals[k / NODES][k % NODES] =
            talus_ellipsoid_normal(nodes[k].y, nodes[k].x);
    georeference->period = talus_gdal_period(gdal, crs);
    return true;
}

double talus_gdal_degrees_per_unit(const talus_gdal *gdal, OGRSpatialReferenceH crs)
{
    /* WKT gives a degree in radians to 15 digits only. */
    const double degrees = talus_degrees(gdal->api.OSRGetAngularUnits(crs, NULL));
    return fabs(degrees - 1) < 1e-12 ? 1 : degrees;
}

void talus_gdal_name_crs(const talus_gdal *gdal, OGRSpatialReferenceH crs,
                         talus_georeference *georeference)
{
    const talus_gdal_api *const api = &gdal->api;
    char *text = NULL;
    api->OSRExportToWkt(crs, &text);
    if (text && strlen(text) < sizeof georeference->crs)
        memcpy(georeference->crs, text, strlen(text) + 1);
    api->VSIFree(text);
    const char *const authority = api->OSRGetAuthorityName(crs, NULL);
    const char *const code = api->OSRGetAuthorityCode(crs, NULL);
    if (authority && code)
        snprintf(georeference->crs_code, sizeof georeference->crs_code, "%s:%s", authority, code);

    /* PROJ too knows the Earth by its radius, to within half a percent. */
    const talus_ellipsoid ellipsoid = talus_gdal_ellipsoid(gdal, crs);
    if (fabs(ellipsoid.radius / TALUS_WGS84.radius - 1) > 0.005)
        georeference->body = ellipsoid;
}

void talus_gdal_set_crs(const talus_gdal *gdal, OGRSpatialReferenceH crs, talus_terrain *terrain)
{
    talus_georeference *const georeference = &terrain->georeference;
    talus_gdal_name_crs(gdal, crs, georeference);
    const bool direct =
        georeference->degrees_per_unit > 0 &&
        (!talus_is_on_earth(georeference) || strcmp(georeference->crs_code, "EPSG:4326") == 0);
    georeference->needs_gdal = !direct && georeference->crs[0] && tabulate(gdal, crs, terrain);
}
