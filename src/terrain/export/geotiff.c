/* GeoTIFF, through GDAL: deflated floats, with NaN for a void. GDAL writes only to a name, so the
 * file is made in its memory and then copied to the stream. */
#include "terrain/export/map_writers.h"
#include "terrain/io/gdal.h"

/* From the terrain's samples to its file's coordinates or, if it had none, to the world's. */
static talus_affine terrain_transform(const talus_terrain *terrain)
{
    const talus_vec3 corner = talus_grid_to_world(terrain, (talus_vec3){0, 0, 0});
    talus_affine transform = {{corner.x, corner.y}, {terrain->cell_x, 0}, {0, -terrain->cell_y}};
    talus_terrain_transform(terrain, &transform);
    return transform;
}

/* GDAL's transform starts at the outer corner of the first pixel. */
static void set_transform(const talus_gdal *gdal, const talus_map_tile *tile)
{
    const talus_terrain *const terrain = tile->map->source.terrain;
    const talus_affine t = terrain_transform(terrain);
    const double across = (terrain->width - 1.0) / (tile->map->width - 1);
    const double down = (terrain->height - 1.0) / (tile->map->height - 1);
    const talus_vec2 corner =
        talus_affine_at(&t, (tile->region.column - 0.5) * across, (tile->region.row - 0.5) * down);
    gdal->api.GDALSetGeoTransform(gdal->dataset,
                                  (double[]){corner.x, t.column.x * across, t.row.x * down,
                                             corner.y, t.column.y * across, t.row.y * down});
}

/* Without a CRS, degrees are those of WGS 84, as everywhere in Talus. Lengths get a local CRS, or a
 * small terrain would be read as degrees. */
static OGRSpatialReferenceH make_crs(const talus_gdal_api *api, const talus_terrain *terrain)
{
    if (talus_terrain_crs(terrain))
        return api->OSRNewSpatialReference(talus_terrain_crs(terrain));
    if (talus_terrain_has_degrees(terrain))
        return api->OSRNewSpatialReference(SRS_WKT_WGS84_LAT_LONG);
    const talus_vec2 step = terrain_transform(terrain).column;
    const double metres = terrain->cell_x / hypot(step.x, step.y);
    char wkt[128];
    talus_plain_print(wkt, sizeof wkt, "LOCAL_CS[\"" TALUS_LOCAL_CRS "\",UNIT[\"%s\",%.15g]]",
                      fabs(metres - 1) < 1e-12 ? "metre" : "grid unit", metres);
    return api->OSRNewSpatialReference(wkt);
}

static void set_crs(const talus_gdal *gdal, const talus_terrain *terrain, GDALRasterBandH band)
{
    const talus_gdal_api *const api = &gdal->api;
    OGRSpatialReferenceH crs = make_crs(api, terrain);
    if (!crs)
        return;
    api->OSRSetAxisMappingStrategy(crs, OAMS_TRADITIONAL_GIS_ORDER);
    api->GDALSetSpatialRef(gdal->dataset, crs);
    api->OSRDestroySpatialReference(crs);
    /* Or a reader might take the heights to be in the unit of a CRS in feet. */
    api->GDALSetRasterUnitType(band, "metre");
}

static bool fill_dataset(const talus_gdal *gdal, const talus_map_tile *tile, talus_error *error)
{
    const talus_gdal_api *const api = &gdal->api;
    const int width = tile->region.width, height = tile->region.height;
    GDALRasterBandH band = api->GDALGetRasterBand(gdal->dataset, 1);
    set_transform(gdal, tile);
    set_crs(gdal, tile->map->source.terrain, band);
    if (tile->has_voids)
        api->GDALSetRasterNoDataValue(band, NAN);
    for (int row = 0; row < height && !gdal->failure[0]; row += TALUS_BAND_ROWS) {
        float *const heights = talus_map_row(tile->rows, row, error);
        if (!heights)
            return false;
        const int rows = talus_mini(TALUS_BAND_ROWS, height - row);
        /* Flushing compresses the rows now, between two chances to cancel. */
        if (api->GDALRasterIO(band, GF_Write, 0, row, width, rows, heights, width, rows,
                              GDT_Float32, 0, 0) == CE_None)
            api->GDALFlushRasterCache(band);
    }
    return true;
}

static bool make_file(talus_gdal *gdal, const char *name, const talus_map_tile *tile,
                      talus_error *error)
{
    const talus_gdal_api *const api = &gdal->api;
    char level[16];
    snprintf(level, sizeof level, "ZLEVEL=%d", TALUS_DEFLATE_LEVEL);
    /* A strip divides a band, so that none is written twice. */
    char *options[] = {(char[]){"COMPRESS=DEFLATE"}, (char[]){"PREDICTOR=3"},      level,
                       (char[]){"BLOCKYSIZE=16"},    (char[]){"BIGTIFF=IF_SAFER"}, NULL};
    gdal->dataset = api->GDALCreate(api->GDALGetDriverByName("GTiff"), name, tile->region.width,
                                    tile->region.height, 1, GDT_Float32, options);
    const bool created = gdal->dataset != NULL;
    const bool cancelled = created && !fill_dataset(gdal, tile, error);
    if (created)
        api->GDALClose(gdal->dataset);
    gdal->dataset = NULL;
    if (cancelled)
        return false;
    return (created && !gdal->failure[0]) ||
           talus_fail(error, TALUS_ERROR_FILE, "GDAL cannot write it: %s", gdal->failure);
}

bool talus_write_geotiff(FILE *stream, const talus_map_tile *tile, talus_error *error)
{
    talus_gdal gdal;
    talus_loader loader = {.desc = &(talus_load_desc){0}, .error = error};
    if (!talus_gdal_enter(&gdal, &loader))
        return false;
    char name[64], sidecar[80];
    snprintf(name, sizeof name, "/vsimem/talus-%p.tif", (const void *)tile);
    snprintf(sidecar, sizeof sidecar, "%s.aux.xml", name);
    bool written = make_file(&gdal, name, tile, error);
    /* GDAL puts a CRS that GeoTIFF's keys cannot express into a second file. */
    if (gdal.api.VSIUnlink(sidecar) == 0 && written)
        written = talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                             "a GeoTIFF cannot hold this terrain's coordinate system");
    vsi_l_offset size = 0;
    const GByte *const bytes = gdal.api.VSIGetMemFileBuffer(name, &size, FALSE);
    if (written)
        fwrite(bytes, 1, size, stream);
    gdal.api.VSIUnlink(name);
    talus_gdal_close(&gdal);
    return written;
}
