/* A raster's coordinate system: which way up it is, its cells in metres, and where it lies. */
#include "terrain/io/gdal.h"

#include "math/scalar.h"
#include "terrain/io/units.h"

#include <string.h>

enum { NODES = TALUS_NORMAL_NODES };

bool talus_gdal_transform(const talus_gdal *gdal, talus_affine *frame)
{
    double t[6];
    if (gdal->api.GDALGetGeoTransform(gdal->dataset, t) != CE_None)
        return false;
    *frame = (talus_affine){
        {t[0] + (t[1] + t[2]) / 2, t[3] + (t[4] + t[5]) / 2}, {t[1], t[4]}, {t[2], t[5]}};
    /* Some drivers answer with the identity when they mean none. */
    const bool identity = t[0] == 0 && t[1] == 1 && t[3] == 0 && t[5] == 1;
    return isnormal(t[1] * t[5] - t[2] * t[4]) && isfinite(t[0] + t[3]) &&
           !(identity && !gdal->api.GDALGetSpatialRef(gdal->dataset));
}

bool talus_gdal_convert(const talus_gdal *gdal, OGRSpatialReferenceH from, OGRSpatialReferenceH to,
                        talus_vec2 *places, size_t count)
{
    OGRCoordinateTransformationH way = gdal->api.OCTNewCoordinateTransformation(from, to);
    if (!way)
        return false;
    for (size_t i = 0; i < count; i++) {
        int converted = 0;
        gdal->api.OCTTransformEx(way, 1, &places[i].x, &places[i].y, NULL, &converted);
        if (!converted)
            places[i] = (talus_vec2){NAN, NAN};
    }
    gdal->api.OCTDestroyCoordinateTransformation(way);
    return true;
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

static void turn_north_up(const talus_reading *reading, talus_affine *frame)
{
    talus_terrain *const terrain = reading->terrain;
    const bool columns = frame->column.x < 0;
    /* Whatever its rotation, the result must not be a mirror image. */
    const bool mirrored = frame->column.x * frame->row.y > frame->column.y * frame->row.x;
    const bool rows = mirrored != columns;
    if (columns || rows) {
        mirror(terrain->heights, terrain, columns, rows);
        if (terrain->colours.pixels)
            mirror(terrain->colours.pixels, terrain, columns, rows);
        frame->origin = talus_affine_at(frame, columns ? terrain->width - 1 : 0,
                                        rows ? terrain->height - 1 : 0);
    }
    if (columns)
        frame->column = (talus_vec2){-frame->column.x, -frame->column.y};
    if (rows)
        frame->row = (talus_vec2){-frame->row.x, -frame->row.y};
    const double turn = talus_degrees(atan2(frame->column.y, frame->column.x));
    if (fabs(turn) > 0.05)
        talus_reading_note(reading, "the grid is rotated: north is at heading %.1f",
                           fmod(360 + turn, 360));
}

static bool place_without_system(talus_reading *reading, talus_affine frame, talus_vec2 centre)
{
    const talus_vec2 near = frame.origin, far = {2 * centre.x - near.x, 2 * centre.y - near.y};
    const talus_box bounds = {talus_min(near.x, far.x), talus_max(near.x, far.x),
                              talus_min(near.y, far.y), talus_max(near.y, far.y)};
    const double area = fabs(frame.column.x * frame.row.y - frame.column.y * frame.row.x);
    talus_units units;
    if (!talus_units_decide(reading, bounds, area, TALUS_UNITS_AUTO, &units))
        return false;
    talus_reading_set_transform(reading, frame, talus_units_metres(units, centre.y));
    reading->terrain->georeference.degrees_per_unit = units == TALUS_UNITS_DEGREES ? 1 : 0;
    return true;
}

static void tabulate_normals(const talus_gdal *gdal, OGRSpatialReferenceH system,
                             talus_affine frame)
{
    talus_terrain *const terrain = gdal->reading->terrain;
    talus_vec2 nodes[NODES * NODES];
    for (int j = 0; j < NODES; j++)
        for (int i = 0; i < NODES; i++)
            nodes[j * NODES + i] = talus_affine_at(&frame, (terrain->width - 1.0) * i / (NODES - 1),
                                                   (terrain->height - 1.0) * j / (NODES - 1));
    OGRSpatialReferenceH globe = gdal->api.OSRCloneGeogCS(system);
    if (!globe)
        return;
    gdal->api.OSRSetAxisMappingStrategy(globe, OAMS_TRADITIONAL_GIS_ORDER);
    const double degrees = talus_degrees(gdal->api.OSRGetAngularUnits(globe, NULL));
    bool found = talus_gdal_convert(gdal, system, globe, nodes, (size_t)NODES * NODES);
    gdal->api.OSRDestroySpatialReference(globe);
    for (int k = 0; found && k < NODES * NODES; k++) {
        found = isfinite(nodes[k].x + nodes[k].y);
        terrain->georeference.normals[k / NODES][k % NODES] =
            talus_ellipsoid_normal(nodes[k].y * degrees, nodes[k].x * degrees);
    }
    terrain->georeference.has_normals = found;
}

/* It goes by many names and numbers, but always comes down to Mercator on this sphere. */
static bool is_web_mercator(const talus_gdal *gdal, OGRSpatialReferenceH system)
{
    char *text = NULL;
    gdal->api.OSRExportToProj4(system, &text);
    const bool web = text && (strstr(text, "+proj=webmerc ") ||
                              (strstr(text, "+proj=merc ") &&
                               (strstr(text, "+b=6378137 ") || strstr(text, "+R=6378137 "))));
    gdal->api.VSIFree(text);
    return web;
}

static talus_vec2 metres_a_length(const talus_gdal *gdal, OGRSpatialReferenceH system,
                                  talus_vec2 centre)
{
    char *name = NULL;
    const double unit = gdal->api.OSRGetLinearUnits(system, &name);
    if (unit != 1)
        talus_reading_note(gdal->reading, "turned x and y from %s into metres", name);
    if (!is_web_mercator(gdal, system))
        return (talus_vec2){unit, unit};
    const double latitude = atan(sinh(centre.y * unit / TALUS_WGS84.radius));
    const talus_vec2 ground = talus_metres_per_degree(TALUS_WGS84, talus_degrees(latitude));
    const double degrees = talus_degrees(unit / TALUS_WGS84.radius);
    talus_reading_note(gdal->reading, "turned Web Mercator into metres at latitude %.2f",
                       talus_degrees(latitude));
    return (talus_vec2){ground.x * degrees, ground.y * degrees * cos(latitude)};
}

static talus_vec2 metres_an_angle(const talus_gdal *gdal, OGRSpatialReferenceH system,
                                  talus_vec2 centre)
{
    const double inverse = gdal->api.OSRGetInvFlattening(system, NULL);
    const talus_ellipsoid planet = {gdal->api.OSRGetSemiMajor(system, NULL),
                                    inverse > 0 ? 1 / inverse : 0};
    const double degrees = talus_degrees(gdal->api.OSRGetAngularUnits(system, NULL));
    const talus_vec2 ground = talus_metres_per_degree(planet, centre.y * degrees);
    gdal->reading->terrain->georeference.degrees_per_unit = degrees;
    talus_reading_note(gdal->reading, "turned degrees into metres at latitude %.2f",
                       centre.y * degrees);
    return (talus_vec2){ground.x * degrees, ground.y * degrees};
}

bool talus_gdal_georeference(talus_gdal *gdal)
{
    talus_reading *const reading = gdal->reading;
    talus_terrain *const terrain = reading->terrain;
    talus_affine frame;
    if (!talus_gdal_transform(gdal, &frame))
        return talus_reading_accept(reading, TALUS_KEY_ENCODING, "a raster with none");
    turn_north_up(reading, &frame);
    const talus_vec2 centre =
        talus_affine_at(&frame, (terrain->width - 1) / 2.0, (terrain->height - 1) / 2.0);
    OGRSpatialReferenceH system = gdal->api.GDALGetSpatialRef(gdal->dataset);
    const bool angles = system && gdal->api.OSRIsGeographic(system);
    const bool projected = system && gdal->api.OSRIsProjected(system);
    if (!angles && !projected && (!system || gdal->api.OSRGetLinearUnits(system, NULL) == 1))
        return place_without_system(reading, frame, centre);
    if (reading->desc->units == (angles ? TALUS_UNITS_METRES : TALUS_UNITS_DEGREES))
        return talus_fail(reading->error, TALUS_ERROR_ARGUMENT,
                          "units= is only for files that do not say, and this one is in %s; cell= "
                          "sets its cells",
                          angles ? "degrees" : "lengths");
    talus_reading_set_transform(reading, frame,
                                (angles ? metres_an_angle : metres_a_length)(gdal, system, centre));
    if (projected)
        tabulate_normals(gdal, system, frame);
    const char *const text = gdal->api.GDALGetProjectionRef(gdal->dataset);
    if ((angles || projected) && strlen(text) < sizeof terrain->georeference.crs)
        memcpy(terrain->georeference.crs, text, strlen(text) + 1);
    return true;
}
