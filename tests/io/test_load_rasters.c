/* Files that GDAL reads. The test links GDAL itself, to write them. */
#include "io/fixtures.h"

#include "platform/parallel.h"

#include <cpl_string.h>
#include <gdal.h>
#include <gdal_utils.h>
#include <ogr_srs_api.h>

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

enum { WIDTH = 11, HEIGHT = 6 };

#define UTM "-a_srs EPSG:32612 -a_ullr 400000 4000120 400330 4000000"

static GDALDatasetH asymmetric_raster(int width, int height)
{
    GDALDatasetH raster =
        GDALCreate(GDALGetDriverByName("MEM"), "", width, height, 1, GDT_Float32, NULL);
    for (int row = 0; row < height; row++) {
        float values[1201];
        for (int column = 0; column < width; column++)
            values[column] = (float)asymmetric(column % 12, row % 12);
        assert_int_equal(GDALRasterIO(GDALGetRasterBand(raster, 1), GF_Write, 0, row, width, 1,
                                      values, width, 1, GDT_Float32, 0, 0),
                         CE_None);
    }
    return raster;
}

/* Writes the raster as gdal_translate would with these arguments, and closes it. */
static const char *save(GDALDatasetH raster, const char *path, const char *arguments)
{
    char **const words = CSLTokenizeString(arguments);
    GDALTranslateOptions *const options = GDALTranslateOptionsNew(words, NULL);
    CPLPushErrorHandler(CPLQuietErrorHandler);
    GDALDatasetH saved = GDALTranslate(path, raster, options, NULL);
    require(saved, "cannot write %s: %s", path, CPLGetLastErrorMsg());
    GDALClose(saved);
    CPLPopErrorHandler();
    GDALTranslateOptionsFree(options);
    CSLDestroy(words);
    GDALClose(raster);
    return path;
}

static const char *made(const char *path, const char *arguments)
{
    return save(asymmetric_raster(WIDTH, HEIGHT), path, arguments);
}

static void every_format_has_north_first_and_refuses_cuts(void **state)
{
    (void)state;
    const struct {
        const char *path, *arguments;
        size_t stride;
    } files[] = {
        {"a.tif", UTM, 1},
        {"packed.tif",
         UTM " -ot Int16 -co COMPRESS=DEFLATE -co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16",
         3},
        {"a.asc", UTM " -ot Int16", 3},
        {"grid.txt", UTM " -of AAIGrid", 29},
        {"a.bt", UTM, 13},
        {"a.bil", UTM " -of EHdr", 13},
        {"envi.dat", UTM " -of ENVI", 13},
        {"a.grd", UTM " -of GSBG", 13},
        {"a.nc", UTM, 61},
        {"two.nc", UTM " -b 1 -b 1 -co FORMAT=NC4", 997},

        {"a.img", UTM, 499},
        {"world.png", UTM " -ot UInt16 -co WORLDFILE=YES", 3},
        {"/vsizip/a.zip/folder/a.tif", UTM " -of AAIGrid", 13},
        {"/vsigzip/a.asc.gz", UTM " -of AAIGrid", 13},
    };
    remove("a.zip");
    for (size_t i = 0; i < TALUS_COUNT(files); i++) {
        const char *path = made(files[i].path, files[i].arguments);
        path = path[0] != '/' ? path : strstr(path, "gzip") ? "a.asc.gz" : "a.zip";
        talus_terrain *const terrain = load(OPTIONS(path), NULL);
        require(fabs(terrain->cell_x - 30) + fabs(terrain->cell_y - 20) < 1e-6, "%s", path);
        assert_asymmetric(terrain, WIDTH, HEIGHT, 1, 0);
        assert_cuts_are_noticed(OPTIONS(path), files[i].stride, true);
    }
    assert_cuts_are_noticed(OPTIONS(made("a.map", "-of PCRaster -a_ullr 0 600 1100 0")), 29, false);
    assert_refused(OPTIONS("a.tif", .bits = 16), TALUS_ERROR_ARGUMENT, "only for RAW");
    assert_refused(OPTIONS("a.tif", .grid = 9), TALUS_ERROR_ARGUMENT, "only for scattered");
    assert_refused(OPTIONS("a.tif", .units = TALUS_UNITS_DEGREES), TALUS_ERROR_ARGUMENT, "lengths");
}

static void an_srtm_tile_loads_and_can_be_cancelled(void **state)
{
    (void)state;
    save(asymmetric_raster(1201, 1201), "N42E001.hgt",
         "-ot Int16 -a_srs EPSG:4326 -a_ullr 0.99958333333 43.00041666667 2.00041666667 "
         "41.99958333333");
    talus_terrain *const terrain = load(OPTIONS("N42E001.hgt"), NULL);
    assert_near(talus_sample(terrain, 1199, 2), asymmetric(11, 2), 0);
    assert_near(terrain->cell_x, 68.50, 0.005);
    assert_near(terrain->cell_y, 92.57, 0.005);
    talus_terrain_destroy(terrain);
    assert_cancellable(OPTIONS("N42E001.hgt"), 4);
    assert_int_equal(truncate("N42E001.hgt", 2000000), 0);
    assert_refused(OPTIONS("N42E001.hgt"), TALUS_ERROR_FORMAT, "cut off");
}

static void cells_are_in_metres_and_positions_in_degrees(void **state)
{
    (void)state;
    const struct {
        const char *arguments;
        double cell_x, cell_y, latitude, longitude;
    } cases[] = {
        {"-a_srs EPSG:4326 -a_ullr 9.945 60.06 10.055 59.94", 558.00, 2228.25, 60, 10},
        {"-a_ullr 349.945 -59.97 350.055 -60.03", 558.00, 1114.12, -60, -10},
        {"-a_srs EPSG:3857 -a_ullr -550 8400037.89 550 8399437.89", 50.126, 50.042, 60, 0},
        {"-a_srs EPSG:2263 -a_ullr 983700 300 984800 -300", 30.480, 30.480, 40.166667, -74},
        {"-a_srs EPSG:32601 -a_ullr 445000 30000 555000 -30000", 10000, 10000, 0, -177},
        {"-a_srs \"+proj=longlat +R=3396190\" -a_ullr -0.55 0.3 0.55 -0.3", 5927.47, 5927.47, 0, 0},
    };
    for (size_t i = 0; i < TALUS_COUNT(cases); i++) {
        talus_terrain *const terrain = load(OPTIONS(made("b.tif", cases[i].arguments)), NULL);
        assert_near(terrain->cell_x, cases[i].cell_x, 0.01);
        assert_near(terrain->cell_y, cases[i].cell_y, 0.01);
        const char *const crs = talus_terrain_crs(terrain);
        assert_int_equal(crs != NULL, strstr(cases[i].arguments, "-a_srs") != NULL);
        assert_true(!crs || strstr(crs, "GEOGCS["));
        double latitude, longitude, further_north, further_east;
        assert_true(talus_terrain_latitude_longitude(terrain, 0, 0, &latitude, &longitude));
        assert_near(latitude, cases[i].latitude, 1e-6);
        assert_near(longitude, cases[i].longitude, 1e-6);
        talus_terrain_latitude_longitude(terrain, 1000, 1000, &further_north, &further_east);
        assert_near(further_north - latitude, i == 5 ? 0.01687 : 0.009, 5e-5);
        assert_true(further_east > longitude);
        talus_terrain_destroy(terrain);
    }
}

static void scale_offset_and_unit_are_honoured(void **state)
{
    (void)state;
    GDALDatasetH raster = asymmetric_raster(WIDTH, HEIGHT);
    GDALSetRasterUnitType(GDALGetRasterBand(raster, 1), "ft");
    GDALSetRasterScale(GDALGetRasterBand(raster, 1), 0.5);
    GDALSetRasterOffset(GDALGetRasterBand(raster, 1), 100);
    save(raster, "c.tif", UTM);
    assert_asymmetric(load(OPTIONS("c.tif", .z_scale = 2, .z_offset = 1), NULL), WIDTH, HEIGHT,
                      0.3048, 200 * 0.3048 + 1);
    made("c.tif", "-a_srs EPSG:26912+6360 -a_ullr 400000 4000120 400330 4000000");
    assert_asymmetric(load(OPTIONS("c.tif"), NULL), WIDTH, HEIGHT, 1200.0 / 3937, 0);
}

static void south_up_and_east_first_rasters_are_turned(void **state)
{
    (void)state;
    for (int flips = 1; flips < 4; flips++) {
        const bool south = flips & 1, east = flips & 2;
        GDALDatasetH raster = asymmetric_raster(WIDTH, 5);
        GDALSetGeoTransform(raster, (double[]){east ? 10.11 : 10, east ? -0.01 : 0.01, 0,
                                               south ? 50 : 50.05, 0, south ? 0.01 : -0.01});
        talus_terrain *const terrain = load(OPTIONS(save(raster, "d.tif", "")), NULL);
        for (int i = 0; i < WIDTH * 5; i++)
            assert_near(terrain->heights[i],
                        asymmetric(east ? WIDTH - 1 - i % WIDTH : i % WIDTH,
                                   south ? 4 - i / WIDTH : i / WIDTH),
                        0);
        talus_affine transform;
        assert_true(talus_terrain_transform(terrain, &transform));
        assert_near(transform.origin.x, 10.005, 1e-9);
        assert_near(transform.origin.y, 50.045, 1e-9);
        assert_near(talus_affine_at(&transform, 10, 4).x, 10.105, 1e-9);
        assert_near(talus_affine_at(&transform, 10, 4).y, 50.005, 1e-9);
        talus_terrain_destroy(terrain);
    }
}

static void every_kind_of_nodata_is_kept_out(void **state)
{
    (void)state;
    const struct {
        float value;
        const char *arguments;
    } kinds[] = {{-32768, UTM " -ot Int16 -a_nodata -32768"},
                 {NAN, UTM},
                 {5000, UTM " -a_nodata 5000"},
                 {0, UTM " -ot Byte -mask 1"},
                 {7777, UTM}};
    for (size_t i = 0; i < TALUS_COUNT(kinds); i++) {
        GDALDatasetH raster = asymmetric_raster(WIDTH, HEIGHT);
        float value = kinds[i].value;
        assert_int_equal(GDALRasterIO(GDALGetRasterBand(raster, 1), GF_Write, 0, 0, 2, 1, &value, 1,
                                      1, GDT_Float32, 0, 0),
                         CE_None);
        save(raster, "e.tif", kinds[i].arguments);
        talus_terrain *const terrain =
            load(OPTIONS("e.tif", .has_nodata = value == 7777, .nodata = 7777), NULL);
        assert_int_equal(terrain->void_count, 2);
        assert_near(terrain->min, asymmetric(2, 0), 0);
        assert_near(terrain->max, asymmetric(WIDTH - 1, HEIGHT - 1), 0);
        talus_terrain_destroy(terrain);
    }
}

static talus_rgba draped_at(const talus_drape *drape, const talus_terrain *terrain, int column,
                            int row)
{
    const talus_vec3 at = talus_grid_to_world(terrain, (talus_vec3){column, row, 0});
    const talus_vec3 corner = talus_grid_to_world(terrain, (talus_vec3){0});
    const bool has_edges = drape->east > drape->west;
    const double u =
        has_edges ? (at.x - drape->west) / (drape->east - drape->west) : 0.5 - at.x / corner.x / 2;
    const double v = has_edges ? (drape->north - at.y) / (drape->north - drape->south)
                               : 0.5 - at.y / corner.y / 2;
    if (u < 0 || u >= 1 || v < 0 || v >= 1)
        return (talus_rgba){0};
    return drape->image.pixels[(int)(v * drape->image.height) * drape->image.width +
                               (int)(u * drape->image.width)];
}

/* The image is the terrain's own heights over part of it, so each should lie on its sample. */
static void an_image_is_placed_by_its_coordinates(void **state)
{
    (void)state;
    talus_terrain *const terrain = load(OPTIONS(made("ground.tif", UTM)), NULL);
    const char *const part = "-srcwin 3 1 10 4 -outsize 200 80 -ot Byte -b 1 -b 1 -b 1";
    save(GDALOpen("ground.tif", GA_ReadOnly), "same.tif", part);
    save(GDALOpen("same.tif", GA_ReadOnly), "same.png", "");
    GDALDatasetH same = GDALOpen("same.tif", GA_ReadOnly);
    OGRSpatialReferenceH polar = OSRNewSpatialReference(NULL);
    OSRImportFromEPSG(polar, 3413);
    char *text;
    OSRExportToWkt(polar, &text);
    char **const words = CSLAddString(CSLTokenizeString("-of MEM -dstalpha -t_srs"), text);
    GDALWarpAppOptions *const options = GDALWarpAppOptionsNew(words, NULL);
    save(GDALWarp("", NULL, 1, &same, options, NULL), "turned.tif", "");
    GDALWarpAppOptionsFree(options);
    CSLDestroy(words);
    VSIFree(text);
    OSRRelease(polar);
    GDALClose(same);
    const char *const paths[] = {"same.tif", "same.png", "turned.tif"};
    talus_drape drape;
    talus_error error;
    for (size_t i = 0; i < TALUS_COUNT(paths); i++) {
        require(talus_drape_load(&drape, paths[i], terrain, &error), "%s", error.message);
        assert_int_equal(draped_at(&drape, terrain, 1, 2).a, 0);
        for (int k = 0; k < 7 * 4; k++)
            assert_int_equal(draped_at(&drape, terrain, 3 + k % 7, 1 + k / 7).g,
                             asymmetric(3 + k % 7, 1 + k / 7));
        talus_image_release(&drape.image);
    }
    made("elsewhere.tif", "-a_srs EPSG:4326 -a_ullr 10 51 11 50");
    assert_false(talus_drape_load(&drape, "elsewhere.tif", terrain, &error));
    assert_says(error.message, "elsewhere.tif: by its coordinates");
    talus_terrain_destroy(terrain);
}

/* A rotated image is resampled. Worker threads outlive the loop, so they can be counted. */
static void draping_obeys_the_terrains_thread_limit(void **state)
{
    (void)state;
    const talus_compute more = {.threads = count_threads() + 3};
    if (count_threads() == 0 || talus_thread_count(more) < more.threads)
        skip();
    talus_terrain *const terrain = load(OPTIONS(made("ground.tif", UTM)), NULL);
    GDALDatasetH raster = asymmetric_raster(600, 600);
    GDALSetGeoTransform(raster, (double[]){399990, 0.6, 0.1, 4000150, 0.1, -0.6});
    save(raster, "rotated.tif", "-ot Byte");
    const int before = count_threads();
    talus_terrain_set_compute(terrain, more);
    talus_drape drape;
    assert_true(talus_drape_load(&drape, "rotated.tif", terrain, NULL));
    assert_in_range(count_threads(), more.threads, before + more.threads - 1);
    talus_image_release(&drape.image);
    talus_terrain_destroy(terrain);
}

static void write_with_url(const char *path, const char *before, const char *url, const char *after)
{
    char text[2048];
    snprintf(text, sizeof text, "%s%s%s", before, url, after);
    write_text(path, text);
}

/* Every driver is registered here, as it may be in a program that uses GDAL itself. */
static void nothing_reaches_the_network(void **state)
{
    (void)state;
    const int listener = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    assert_int_equal(bind(listener, (struct sockaddr *)&address, size), 0);
    assert_int_equal(listen(listener, 16), 0);
    assert_int_equal(getsockname(listener, (struct sockaddr *)&address, &size), 0);
    CPLSetConfigOption("GDAL_HTTP_TIMEOUT", "1");
    char remote[64];
    snprintf(remote, sizeof remote, "/vsicurl/http://127.0.0.1:%d/a.tif", ntohs(address.sin_port));
    const char *const url = remote + strlen("/vsicurl/");
    assert_refused(OPTIONS(url), TALUS_ERROR_FILE, "No such file");
    assert_refused(OPTIONS(remote), TALUS_ERROR_FILE, "No such file");
    const char *const pointers[][3] = {
        {"<VRTDataset rasterXSize='11' rasterYSize='6'><Metadata><MDI key='INTERNAL_MASK_FLAGS_1'>2"
         "</MDI></Metadata><VRTRasterBand dataType='Byte' band='1'><SimpleSource><SourceFilename>",
         remote, "</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>"},
        {"<GDAL_WMS><Service name='TiledWMS'><TiledGroupName>a</TiledGroupName><ServerUrl>", url,
         "?</ServerUrl></Service></GDAL_WMS>"},
    };
    for (size_t i = 0; i < TALUS_COUNT(pointers); i++) {
        const char *const names[] = {"pointer.vrt", "pointer.tif"};
        for (size_t k = 0; k < TALUS_COUNT(names); k++) {
            write_with_url(names[k], pointers[i][0], pointers[i][1], pointers[i][2]);
            assert_refused(OPTIONS(names[k]), TALUS_ERROR_FORMAT, "no format that Talus reads");
        }
        made("local.tif", UTM);
        write_with_url("local.tif.msk", pointers[i][0], pointers[i][1], pointers[i][2]);
        talus_terrain_destroy(try_load(OPTIONS("local.tif"), NULL, NULL));
        remove("local.tif.msk");
    }
    write_with_url("local.tif.aux.xml",
                   "<PAMDataset><Metadata domain='OVERVIEWS'><MDI key='OVERVIEW_FILE'>", remote,
                   "</MDI></Metadata></PAMDataset>");
    assert_refused(OPTIONS("local.tif"), TALUS_ERROR_FORMAT, "URL");
    remove("local.tif.aux.xml");
    assert_int_equal(poll(&(struct pollfd){listener, POLLIN, 0}, 1, 0), 0);
    close(listener);
    assert_null(CPLGetThreadLocalConfigOption("GDAL_HTTP_PROXY", NULL));
}

static void gdal_says_nothing_and_limits_hold(void **state)
{
    (void)state;
    made("f.tif", UTM);
    assert_int_equal(truncate("f.tif", 100), 0);
    GDALClose(GDALCreate(GDALGetDriverByName("GTiff"), "huge.tif", 40000, 40000, 1, GDT_Byte,
                         (char *[]){"SPARSE_OK=YES", "TILED=YES", NULL}));
    FILE *const captured = tmpfile();
    require(captured, "no temporary file");
    const int terminal = dup(STDERR_FILENO);
    dup2(fileno(captured), STDERR_FILENO);
    talus_terrain *const terrain = try_load(OPTIONS("f.tif"), NULL, NULL);
    dup2(terminal, STDERR_FILENO);
    close(terminal);
    assert_null(terrain);
    assert_int_equal(lseek(fileno(captured), 0, SEEK_END), 0);
    fclose(captured);
    assert_refused(OPTIONS("huge.tif"), TALUS_ERROR_LIMIT, "40000x40000");
}

int main(void)
{
    GDALAllRegister();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_has_north_first_and_refuses_cuts),
        cmocka_unit_test(an_srtm_tile_loads_and_can_be_cancelled),
        cmocka_unit_test(cells_are_in_metres_and_positions_in_degrees),
        cmocka_unit_test(scale_offset_and_unit_are_honoured),
        cmocka_unit_test(south_up_and_east_first_rasters_are_turned),
        cmocka_unit_test(every_kind_of_nodata_is_kept_out),
        cmocka_unit_test(an_image_is_placed_by_its_coordinates),
        cmocka_unit_test(draping_obeys_the_terrains_thread_limit),
        cmocka_unit_test(nothing_reaches_the_network),
        cmocka_unit_test(gdal_says_nothing_and_limits_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
