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

/* Which ways a file's samples are reversed to put the north-west first. */
typedef struct flips {
    bool columns, rows;
} flips;

static flips flips_of(const talus_gdal *gdal)
{
    talus_affine t;
    if (!talus_gdal_transform(gdal, &t))
        return (flips){false, false};
    /* Whatever its rotation, the result must not be a mirror image. */
    const bool mirrored = t.column.x * t.row.y > t.column.y * t.row.x;
    return (flips){t.column.x < 0, mirrored != (t.column.x < 0)};
}

static talus_affine flipped(talus_affine t, flips flip, int width, int height)
{
    return (talus_affine){
        talus_affine_at(&t, flip.columns ? width - 1 : 0, flip.rows ? height - 1 : 0),
        flip.columns ? (talus_vec2){-t.column.x, -t.column.y} : t.column,
        flip.rows ? (talus_vec2){-t.row.x, -t.row.y} : t.row};
}

talus_region talus_gdal_file_window(const talus_gdal *gdal)
{
    const flips flip = flips_of(gdal);
    talus_region window = gdal->loader->window;
    window.width = talus_mini(window.width, gdal->width);
    window.height = talus_mini(window.height, gdal->height);
    window.column = flip.columns ? gdal->width - window.column - window.width : window.column;
    window.row = flip.rows ? gdal->height - window.row - window.height : window.row;
    return window;
}

void talus_gdal_turn_window(const talus_gdal *gdal)
{
    const flips flip = flips_of(gdal);
    const talus_terrain *const terrain = gdal->loader->terrain;
    if (!flip.columns && !flip.rows)
        return;
    mirror(terrain->heights, terrain, flip.columns, flip.rows);
    if (terrain->colours.pixels)
        mirror(terrain->colours.pixels, terrain, flip.columns, flip.rows);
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
    const talus_vec2 scale = talus_web_mercator_scale(gdal->loader, centre.y * unit);
    return (talus_vec2){scale.x * unit, scale.y * unit};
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

typedef enum crs_kind { NO_CRS, GEOGRAPHIC, PROJECTED, LOCAL /* only a unit of length */ } crs_kind;

static crs_kind kind_of(const talus_gdal *gdal, OGRSpatialReferenceH crs)
{
    if (crs && gdal->api.OSRIsGeographic(crs))
        return GEOGRAPHIC;
    if (crs && gdal->api.OSRIsProjected(crs))
        return PROJECTED;
    const char *const name = crs ? gdal->api.OSRGetName(crs) : NULL;
    if (name && strcmp(name, TALUS_LOCAL_CRS) == 0)
        return LOCAL;
    return crs && gdal->api.OSRGetLinearUnits(crs, NULL) != 1 ? LOCAL : NO_CRS;
}

/* A tile needs only what tells it from the others. The mosaic gets the rest. */
static void place_tile(const talus_gdal *gdal, talus_affine transform, OGRSpatialReferenceH crs)
{
    talus_georeference *const georeference = &gdal->loader->terrain->georeference;
    const double unit = gdal->api.OSRGetLinearUnits(crs, NULL);
    talus_loader_set_transform(gdal->loader, transform, (talus_vec2){unit, unit});
    georeference->degrees_per_unit = kind_of(gdal, crs) == GEOGRAPHIC ? 1 : 0;
    talus_gdal_name_crs(gdal, crs, georeference);
}

bool talus_gdal_place(const talus_gdal *gdal, talus_affine transform, OGRSpatialReferenceH crs)
{
    talus_loader *const loader = gdal->loader;
    const talus_terrain *const terrain = loader->terrain;
    const double turn = talus_degrees(atan2(transform.column.y, transform.column.x));
    if (fabs(turn) > 0.05)
        talus_loader_note(loader, "the grid is rotated: north is at heading %.1f",
                          fmod(360 + turn, 360));
    const crs_kind kind = kind_of(gdal, crs);
    if (kind == NO_CRS)
        return talus_loader_place_without_crs(loader, transform, TALUS_UNITS_AUTO);
    if (loader->is_tile && kind != LOCAL) {
        place_tile(gdal, transform, crs);
        return true;
    }
    const talus_vec2 centre =
        talus_affine_at(&transform, (terrain->width - 1) / 2.0, (terrain->height - 1) / 2.0);
    talus_loader_set_transform(loader, transform,
                               kind == GEOGRAPHIC ? metres_per_angular_unit(gdal, crs, centre)
                                                  : metres_per_projected_unit(gdal, crs, centre));
    if (kind != LOCAL)
        set_horizontal_crs(gdal, crs);
    return true;
}

bool talus_gdal_georeference(talus_gdal *gdal)
{
    const talus_terrain *const terrain = gdal->loader->terrain;
    talus_affine transform;
    if (!talus_gdal_transform(gdal, &transform))
        return talus_loader_allow_options(gdal->loader, TALUS_KEY_ENCODING, "a raster with none");
    talus_gdal_turn_window(gdal);
    OGRSpatialReferenceH crs = gdal->api.GDALGetSpatialRef(gdal->dataset);
    const crs_kind kind = kind_of(gdal, crs);
    return (kind == NO_CRS || talus_loader_check_units(gdal->loader, kind == GEOGRAPHIC)) &&
           talus_gdal_place(
               gdal, flipped(transform, flips_of(gdal), terrain->width, terrain->height), crs);
}

bool talus_gdal_read_header(const talus_gdal *gdal)
{
    const talus_gdal_api *const api = &gdal->api;
    const talus_loader *const loader = gdal->loader;
    talus_raster_header *const grid = loader->header;
    GDALRasterBandH band = api->GDALGetRasterBand(gdal->dataset, 1);
    const GDALDataType type = api->GDALGetRasterDataType(band);
    *grid = (talus_raster_header){gdal->width, gdal->height,
                                  .narrow = api->GDALGetDataTypeSizeBytes(type) == 1};
    api->GDALGetBlockSize(band, &grid->block_width, &(int){0});
    grid->has_transform = talus_gdal_transform(gdal, &grid->transform);
    if (!grid->has_transform)
        return true;
    grid->transform = flipped(grid->transform, flips_of(gdal), grid->width, grid->height);
    OGRSpatialReferenceH crs = api->GDALGetSpatialRef(gdal->dataset);
    const crs_kind kind = kind_of(gdal, crs);
    const double unit = kind == NO_CRS ? 1 : api->OSRGetLinearUnits(crs, NULL);
    grid->metres_per_unit = (talus_vec2){unit, unit};
    grid->in_degrees = kind == GEOGRAPHIC;
    if (kind == GEOGRAPHIC || kind == PROJECTED)
        grid->crs = strdup(api->GDALGetProjectionRef(gdal->dataset));
    if (kind != NO_CRS)
        return talus_loader_check_units(loader, kind == GEOGRAPHIC);
    const talus_affine t = grid->transform;
    const talus_box centres =
        talus_affine_bounds(&t, (talus_box){0, grid->width - 1, 0, grid->height - 1});
    talus_units units;
    if (!talus_units_decide(loader, centres, fabs(t.column.x * t.row.y - t.column.y * t.row.x),
                            TALUS_UNITS_AUTO, &units))
        return false;
    grid->in_degrees = units == TALUS_UNITS_DEGREES;
    return true;
}
