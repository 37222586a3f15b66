/* A raster's georeference: its orientation, its cell sizes in metres, and its CRS. */
#include "terrain/io/gdal.h"

#include "math/scalar.h"
#include "terrain/io/units.h"

#include <string.h>

bool talus_gdal_transform(const talus_gdal *gdal, talus_affine *transform)
{
    double t[6];
    if (gdal->api.GDALGetGeoTransform(gdal->dataset, t) != CE_None)
        return false;
    *transform = (talus_affine){
        {t[0] + (t[1] + t[2]) / 2, t[3] + (t[4] + t[5]) / 2}, {t[1], t[4]}, {t[2], t[5]}};
    /* Some drivers answer with the identity when they mean none. */
    const bool identity = t[0] == 0 && t[1] == 1 && t[3] == 0 && t[5] == 1;
    return isnormal(t[1] * t[5] - t[2] * t[4]) && isfinite(t[0] + t[3]) &&
           !(identity && !gdal->api.GDALGetSpatialRef(gdal->dataset));
}

/* Heights and colours both have four bytes a sample. */
static void mirror(void *samples, const talus_terrain *terrain, bool columns, bool rows)
{
    enum { SIZE = sizeof(float) };
    uint8_t *const bytes = samples;
    for (int row = 0; row < (rows ? (terrain->height + 1) / 2 : terrain->height); row++) {
        const int other_row = rows ? terrain->height - 1 - row : row;
        for (int column = 0; column < terrain->width / (row == other_row ? 2 : 1); column++) {
            const int other_column = columns ? terrain->width - 1 - column : column;
            uint8_t *const a = bytes + SIZE * talus_sample_number(terrain, column, row);
            uint8_t *const b = bytes + SIZE * talus_sample_number(terrain, other_column, other_row);
            uint8_t held[SIZE];
            memcpy(held, a, SIZE);
            memmove(a, b, SIZE);
            memcpy(b, held, SIZE);
        }
    }
}

static void turn_north_up(const talus_loader *loader, talus_affine *transform)
{
    talus_terrain *const terrain = loader->terrain;
    const bool columns = transform->column.x < 0;
    /* Whatever its rotation, the result must not be a mirror image. */
    const bool mirrored =
        transform->column.x * transform->row.y > transform->column.y * transform->row.x;
    const bool rows = mirrored != columns;
    if (columns || rows) {
        mirror(terrain->heights, terrain, columns, rows);
        if (terrain->colours.pixels)
            mirror(terrain->colours.pixels, terrain, columns, rows);
        transform->origin = talus_affine_at(transform, columns ? terrain->width - 1 : 0,
                                            rows ? terrain->height - 1 : 0);
    }
    if (columns)
        transform->column = (talus_vec2){-transform->column.x, -transform->column.y};
    if (rows)
        transform->row = (talus_vec2){-transform->row.x, -transform->row.y};
    const double turn = talus_degrees(atan2(transform->column.y, transform->column.x));
    if (fabs(turn) > 0.05)
        talus_loader_note(loader, "the grid is rotated: north is at heading %.1f",
                          fmod(360 + turn, 360));
}

/* It has many names and EPSG codes, but always comes down to Mercator on this sphere. */
static bool is_web_mercator(const talus_gdal *gdal, OGRSpatialReferenceH crs)
{
    char *text = NULL;
    gdal->api.OSRExportToProj4(crs, &text);
    const bool web = text && (strstr(text, "+proj=webmerc ") ||
                              (strstr(text, "+proj=merc ") &&
                               (strstr(text, "+b=6378137 ") || strstr(text, "+R=6378137 "))));
    gdal->api.VSIFree(text);
    return web;
}

static talus_vec2 metres_per_projected_unit(const talus_gdal *gdal, OGRSpatialReferenceH crs,
                                            talus_vec2 centre)
{
    char *name = NULL;
    const double unit = gdal->api.OSRGetLinearUnits(crs, &name);
    if (unit != 1)
        talus_loader_note(gdal->loader, "turned x and y from %s into metres", name);
    if (!is_web_mercator(gdal, crs))
        return (talus_vec2){unit, unit};
    const double latitude = atan(sinh(centre.y * unit / TALUS_WGS84.radius));
    const talus_vec2 ground = talus_metres_per_degree(TALUS_WGS84, talus_degrees(latitude));
    const double degrees = talus_degrees(unit / TALUS_WGS84.radius);
    talus_loader_note(gdal->loader, "turned Web Mercator into metres at latitude %.2f",
                      talus_degrees(latitude));
    return (talus_vec2){ground.x * degrees, ground.y * degrees * cos(latitude)};
}

static talus_vec2 metres_per_angular_unit(const talus_gdal *gdal, OGRSpatialReferenceH crs,
                                          talus_vec2 centre)
{
    const double degrees = talus_gdal_degrees_per_unit(gdal, crs);
    const talus_vec2 ground =
        talus_metres_per_degree(talus_gdal_ellipsoid(gdal, crs), centre.y * degrees);
    gdal->loader->terrain->georeference.degrees_per_unit = degrees;
    talus_loader_note(gdal->loader, "turned degrees into metres at latitude %.2f",
                      centre.y * degrees);
    return (talus_vec2){ground.x * degrees, ground.y * degrees};
}

/* The heights become metres upwards, so a vertical CRS that says otherwise is left out. */
static void set_horizontal_crs(const talus_gdal *gdal, OGRSpatialReferenceH crs)
{
    const talus_gdal_api *const api = &gdal->api;
    OGRAxisOrientation axis = OAO_Up;
    const bool outdated =
        api->OSRGetAxis(crs, "VERT_CS", 0, &axis) &&
        (axis == OAO_Down || api->OSRGetTargetLinearUnits(crs, "VERT_CS", NULL) != 1);
    OGRSpatialReferenceH horizontal = outdated ? api->OSRClone(crs) : NULL;
    if (horizontal)
        api->OSRDemoteTo2D(horizontal, NULL);
    talus_gdal_set_crs(gdal, horizontal ? horizontal : crs, gdal->loader->terrain);
    if (horizontal)
        api->OSRDestroySpatialReference(horizontal);
}

bool talus_gdal_georeference(talus_gdal *gdal)
{
    talus_loader *const loader = gdal->loader;
    talus_terrain *const terrain = loader->terrain;
    talus_affine transform;
    if (!talus_gdal_transform(gdal, &transform))
        return talus_loader_allow_options(loader, TALUS_KEY_ENCODING, "a raster with none");
    turn_north_up(loader, &transform);
    const talus_vec2 centre =
        talus_affine_at(&transform, (terrain->width - 1) / 2.0, (terrain->height - 1) / 2.0);
    OGRSpatialReferenceH crs = gdal->api.GDALGetSpatialRef(gdal->dataset);
    const bool geographic = crs && gdal->api.OSRIsGeographic(crs);
    const bool projected = crs && gdal->api.OSRIsProjected(crs);
    if (!geographic && !projected && (!crs || gdal->api.OSRGetLinearUnits(crs, NULL) == 1))
        return talus_loader_place_without_crs(loader, transform, TALUS_UNITS_AUTO);
    if (loader->desc->units == (geographic ? TALUS_UNITS_METRES : TALUS_UNITS_DEGREES))
        return talus_fail(loader->error, TALUS_ERROR_ARGUMENT,
                          "units= is only for files that do not say, and this one is in %s; cell= "
                          "sets its cells",
                          geographic ? "degrees" : "lengths");
    talus_loader_set_transform(
        loader, transform,
        (geographic ? metres_per_angular_unit : metres_per_projected_unit)(gdal, crs, centre));
    if (geographic || projected)
        set_horizontal_crs(gdal, crs);
    return true;
}
