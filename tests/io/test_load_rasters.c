/* Files that GDAL reads. */
#include "io/rasters.h"

#include <unistd.h>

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

static void an_srtm_tile_is_placed_under_any_name_that_holds_its_position(void **state)
{
    (void)state;
    const char *const names[] = {"S07W071 (1).hgt",  "Copy of s07w071.HGT", "S07W071.hgt.1",
                                 "srtm_S7_W71.hgt",  "S07W071 - Copy.hgt",  "S07W071.hgt (2)",
                                 "<a&b> S07W071.hgt"};
    const char *path = save(asymmetric_raster(1201, 1201), "S07W071.hgt",
                            "-ot Int16 -a_srs EPSG:4326 -a_ullr -71.00041666667 -5.99958333333 "
                            "-69.99958333333 -7.00041666667");
    for (size_t i = 0; i < TALUS_COUNT(names); path = names[i++]) {
        assert_int_equal(rename(path, names[i]), 0);
        talus_terrain *const terrain = load(OPTIONS(names[i]), NULL);
        assert_near(terrain->georeference.transform.origin.x, -71, 1e-9);
        assert_near(terrain->georeference.transform.origin.y, -6, 1e-9);
        assert_near(talus_sample(terrain, 1199, 2), asymmetric(11, 2), 0);
        talus_terrain_destroy(terrain);
    }
    const char *const unplaced[] = {"snowfield_a.hgt", "S07W071 or N01E001.hgt"};
    for (size_t i = 0; i < TALUS_COUNT(unplaced); path = unplaced[i++]) {
        assert_int_equal(rename(path, unplaced[i]), 0);
        assert_refused(OPTIONS(unplaced[i]), TALUS_ERROR_FORMAT, "one position in its name");
    }
}

static void a_sidecar_header_is_obeyed_unless_raw_keys_are_given(void **state)
{
    (void)state;
    const char *const files[][2] = {{"g.raw", "-of ENVI"},
                                    {"h.dat", "-of ENVI -co SUFFIX=ADD"},
                                    {"i.r16", "-of ENVI -ot Int32"},
                                    {"j.raw", "-of EHdr -ot Int16"}};
    for (size_t i = 0; i < TALUS_COUNT(files); i++) {
        save(asymmetric_raster(8, 8), files[i][0], files[i][1]);
        assert_asymmetric(load(OPTIONS(files[i][0]), NULL), 8, 8, 1, 0);
        assert_cuts_are_noticed(OPTIONS(files[i][0]), 37, false);
    }
    assert_asymmetric(load(OPTIONS("g.hdr"), NULL), 8, 8, 1, 0);
    talus_terrain *const bytes = load(OPTIONS("g.raw", .bits = 8), &(messages){0});
    assert_int_equal(bytes->width, 16);
    talus_terrain_destroy(bytes);
    write_text("j.hdr", "#?RADIANCE\n");
    assert_asymmetric(load(OPTIONS("j.raw"), NULL), 8, 8, 1, 0);

    /* With no zero among its first bytes it could be text. */
    write_file("k.dat", "....\x81\x01\x82\x01\x83\x01\x84\x01", 12);
    write_text("k.hdr", "ENVI\nsamples = 2\nlines = 2\nbands = 1\nheader offset = 4\n"
                        "data type = 2\nbyte order = 1\n");
    talus_terrain *const words = load(OPTIONS("k.dat"), NULL);
    assert_near(words->min, 0x8101 - 0x10000, 0);
    talus_terrain_destroy(words);
    assert_cuts_are_noticed(OPTIONS("k.dat"), 1, false);
}

static void signed_bytes_keep_their_sign(void **state)
{
    (void)state;
    int8_t values[] = {-128, -60, 0, 66};
    const GDALDataType int8 = GDALGetDataTypeByName("Int8");
    GDALDatasetH raster =
        GDALCreate(GDALGetDriverByName("GTiff"), "l.tif", 2, 2, 1, int8 ? int8 : GDT_Byte,
                   (char *[]){int8 ? NULL : "PIXELTYPE=SIGNEDBYTE", NULL});
    GDALRasterBandH band = GDALGetRasterBand(raster, 1);
    GDALSetRasterNoDataValue(band, -128);
    assert_int_equal(
        GDALRasterIO(band, GF_Write, 0, 0, 2, 2, values, 2, 2, GDALGetRasterDataType(band), 0, 0),
        CE_None);
    GDALClose(raster);
    talus_terrain *const terrain = load(OPTIONS("l.tif"), NULL);
    assert_near(terrain->min, -60, 0);
    assert_near(terrain->max, 66, 0);
    assert_int_equal(terrain->void_count, 1);
    talus_terrain_destroy(terrain);
}

static void depths_become_heights(void **state)
{
    (void)state;
    messages said;
    made("m.tif", "-a_srs EPSG:32631+5715 -a_ullr 400000 4000120 400330 4000000");
    talus_terrain *const terrain = load(OPTIONS("m.tif", .z_offset = 2), &said);
    assert_says(said.notes, "points down");
    assert_null(strstr(talus_terrain_crs(terrain), "VERT_CS"));
    assert_asymmetric(terrain, WIDTH, HEIGHT, -1, 2);
    assert_asymmetric(load(OPTIONS("m.tif", .z_scale = -1), NULL), WIDTH, HEIGHT, -1, 0);
    GDALDatasetH raster = asymmetric_raster(WIDTH, HEIGHT);
    GDALSetMetadataItem(GDALGetRasterBand(raster, 1), "positive", "down", NULL);
    assert_asymmetric(load(OPTIONS(save(raster, "m.nc", UTM)), NULL), WIDTH, HEIGHT, -1, 0);
}

static void an_intact_file_is_not_called_damaged(void **state)
{
    (void)state;
    made("n.tif", UTM);
    write_text("n.tif.aux.xml", "<PAMDataset><Meta");
    assert_asymmetric(load(OPTIONS("n.tif"), &(messages){0}), WIDTH, HEIGHT, 1, 0);
    remove("n.tif.aux.xml");
    assert_asymmetric(
        load(OPTIONS(made("n.jp2", UTM " -ot UInt16 -co REVERSIBLE=YES -co QUALITY=100")), NULL),
        WIDTH, HEIGHT, 1, 0);

    /* A TIFF whose compression this GDAL has no codec for. */
    size_t size;
    char *const bytes = talus_file_read("n.tif", 1 << 20, &size, NULL);
    require(bytes, "cannot read n.tif");
    for (size_t i = 0; i + 10 < size; i++)
        if (memcmp(bytes + i, "\x03\x01\x03\0\x01\0\0\0\x01\0", 10) == 0)
            memcpy(bytes + i + 8, "\x99\x99", 2);
    write_file("codec.tif", bytes, size);
    free(bytes);
    remove("words.zip");
    VSILFILE *const member = VSIFOpenL("/vsizip/words.zip/a.doc", "wb");
    VSIFWriteL("words", 1, 5, member);
    VSIFCloseL(member);
    const char *const unread[] = {"codec.tif", "words.zip", made("n.pix", UTM)};
    for (size_t i = 0; i < TALUS_COUNT(unread); i++) {
        talus_error error;
        assert_null(try_load(OPTIONS(unread[i]), NULL, &error));
        require(!strstr(error.message, "cut off") && !strstr(error.message, "damaged"), "%s",
                error.message);
    }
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

static void a_geopackage_of_vectors_is_named(void **state)
{
    (void)state;
    GDALDatasetH package =
        GDALCreate(GDALGetDriverByName("GPKG"), "contours.gpkg", 0, 0, 0, GDT_Unknown, NULL);
    require(package && GDALDatasetCreateLayer(package, "contours", NULL, wkbLineString, NULL),
            "no layer");
    GDALClose(package);
    assert_refused(OPTIONS("contours.gpkg"), TALUS_ERROR_FORMAT, "a GeoPackage of vectors");
    assert_refused(OPTIONS(made("heights.gpkg", UTM " -a_nodata -1"), .grid = 9),
                   TALUS_ERROR_ARGUMENT, "grid=");
}

static void an_ascii_grid_is_read_strictly_through_a_vrt_too(void **state)
{
    (void)state;
    const struct {
        const char *cells, *refusal;
    } grids[] = {{"1 2\n3 4", NULL},
                 {"1 2.5\nnan 4", NULL},
                 {"1 2\nnan 4", "line 7: GDAL would misread this void"},
                 {"1 2.5\n3 NA", "line 7: GDAL would misread this void"},
                 {"1 2x\n3 4", "line 6: a height is not a number"},
                 {"1 2\n3 4 5", "has 5 values"}};
    write_text(
        "grid.vrt",
        "<VRTDataset rasterXSize='2' rasterYSize='2'><VRTRasterBand dataType='Float32' band='1'>"
        "<SimpleSource><SourceFilename>cells.grd</SourceFilename></SimpleSource></VRTRasterBand></"
        "VRTDataset>");
    for (size_t i = 0; i < TALUS_COUNT(grids); i++) {
        write_formatted("cells.grd",
                        "ncols 2\nnrows 2\nxllcorner 5000\nyllcorner 0\ncellsize 10\n%s\n",
                        grids[i].cells);
        if (grids[i].refusal) {
            assert_refused(OPTIONS("grid.vrt"), TALUS_ERROR_FORMAT, grids[i].refusal);
            continue;
        }
        talus_terrain *const terrain = load(OPTIONS("grid.vrt"), NULL);
        assert_true(terrain->min == 1 && terrain->max == 4);
        talus_terrain_destroy(terrain);
    }
}

static void only_a_large_png_takes_its_place_and_nodata_from_an_aux_xml(void **state)
{
    (void)state;
    enum { COLUMNS = 8192, MOST_ROWS = 4096 };
    for (int large = 0; large < 2; large++) {
        GDALDatasetH raster = GDALCreate(GDALGetDriverByName("MEM"), "", COLUMNS,
                                         large ? MOST_ROWS + 1 : 9, 1, GDT_Byte, NULL);
        uint8_t marked = 7;
        assert_int_equal(GDALRasterIO(GDALGetRasterBand(raster, 1), GF_Write, 1, 1, 1, 1, &marked,
                                      1, 1, GDT_Byte, 0, 0),
                         CE_None);
        save(raster, "wide.png", "-co ZLEVEL=1");
        write_text(
            "wide.png.aux.xml",
            "<PAMDataset><GeoTransform>5000,3,0,0,0,-3</GeoTransform><PAMRasterBand band='1'>"
            "<NoDataValue>7</NoDataValue></PAMRasterBand></PAMDataset>");
        /* A window spares the test a terrain of that size. */
        talus_terrain *const terrain =
            try_load_with(OPTIONS("wide.png"), MORE(.window = {0, 0, 4, 4}), NULL, NULL);
        require(terrain, "not loaded");
        assert_int_equal(terrain->void_count, large);
        assert_int_equal(terrain->cell_x == 3, large);
        talus_terrain_destroy(terrain);
    }
}

static void signed_samples_under_a_header_that_does_not_say_so_get_a_warning(void **state)
{
    (void)state;
    const uint8_t samples[] = {0, 5, 0, 2, 0xff, 0xfe, 0xff, 0xfb};
    write_file("coast.bil", samples, sizeof samples);
    write_text("coast.hdr", "BYTEORDER M\nNROWS 2\nNCOLS 2\nNBITS 16\n");
    messages said;
    talus_terrain_destroy(load(OPTIONS("coast.bil"), &said));
    assert_says(said.warnings, "PIXELTYPE SIGNEDINT");
    write_text("coast.hdr", "BYTEORDER M\nNROWS 2\nNCOLS 2\nNBITS 16\nPIXELTYPE SIGNEDINT\n");
    talus_terrain *const terrain = load(OPTIONS("coast.bil"), NULL);
    assert_true(terrain->min == -5 && terrain->max == 5);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    GDALAllRegister();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ascii_grid_is_read_strictly_through_a_vrt_too),
        cmocka_unit_test(only_a_large_png_takes_its_place_and_nodata_from_an_aux_xml),
        cmocka_unit_test(signed_samples_under_a_header_that_does_not_say_so_get_a_warning),
        cmocka_unit_test(a_geopackage_of_vectors_is_named),
        cmocka_unit_test(every_format_has_north_first_and_refuses_cuts),
        cmocka_unit_test(an_srtm_tile_loads_and_can_be_cancelled),
        cmocka_unit_test(cells_are_in_metres_and_positions_in_degrees),
        cmocka_unit_test(scale_offset_and_unit_are_honoured),
        cmocka_unit_test(south_up_and_east_first_rasters_are_turned),
        cmocka_unit_test(every_kind_of_nodata_is_kept_out),
        cmocka_unit_test(an_srtm_tile_is_placed_under_any_name_that_holds_its_position),
        cmocka_unit_test(a_sidecar_header_is_obeyed_unless_raw_keys_are_given),
        cmocka_unit_test(signed_bytes_keep_their_sign),
        cmocka_unit_test(depths_become_heights),
        cmocka_unit_test(an_intact_file_is_not_called_damaged),
        cmocka_unit_test(gdal_says_nothing_and_limits_hold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
