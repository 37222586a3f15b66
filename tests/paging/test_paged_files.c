/* Files give the same terrain whether they are paged or not. */
#include "io/rasters.h"

#include "talus/paged.h"
#include "talus/sources.h"

static const talus_paging PAGED = {sizeof PAGED, TALUS_PAGING_ON, .index_folder = "index"};

static talus_loaded load_as(talus_load_desc desc, const talus_load_options *options,
                            talus_paging paging)
{
    talus_loaded loaded;
    talus_error error;
    require(talus_load_or_page(&desc, options, &paging, &loaded, &error), "%s", error.message);
    assert_true(!loaded.paged != !loaded.resident);
    return loaded;
}

static const char *tile(const char *path, int west, int north, const char *arguments)
{
    char all[300];
    snprintf(all, sizeof all, "-a_srs EPSG:32612 -a_ullr %d %d %d %d %s", 400000 + 10 * west,
             4000000 - 10 * north, 401500 + 10 * west, 3998600 - 10 * north, arguments);
    return save(asymmetric_raster(150, 140), path, all);
}

static void assert_same_as_resident(talus_load_desc desc, const talus_load_options *options,
                                    double tolerance)
{
    talus_terrain *const resident = try_load_with(desc, options, &(messages){0}, NULL);
    talus_paged *const paged = load_as(desc, options, PAGED).paged;
    talus_terrain *const whole =
        talus_paged_read(paged, 0, talus_paged_level(paged, 0), NULL, NULL);
    require(resident && whole->width == resident->width && whole->height == resident->height,
            "%s has another size", desc.path);
    assert_near(whole->cell_x, resident->cell_x, 1e-9);
    assert_near(whole->cell_y, resident->cell_y, 1e-9);
    assert_string_equal(whole->georeference.crs_code, resident->georeference.crs_code);
    assert_near(whole->georeference.transform.origin.x, resident->georeference.transform.origin.x,
                1e-6);
    assert_near(whole->georeference.transform.origin.y, resident->georeference.transform.origin.y,
                1e-6);
    const talus_height_view a = talus_terrain_heights(whole), b = talus_terrain_heights(resident);
    size_t disputed = 0;
    for (int row = 0; row < whole->height; row++)
        for (int column = 0; column < whole->width; column++)
            if (talus_height_is_void(&a, column, row) != talus_height_is_void(&b, column, row))
                disputed++;
            else if (!talus_height_is_void(&a, column, row))
                assert_near(talus_height_at(&a, column, row), talus_height_at(&b, column, row),
                            tolerance);
    require(disputed <= (tolerance > 0 ? 20 : 0), "%s differs in %zu voids", desc.path, disputed);
    talus_probe expected, probe;
    assert_true(talus_terrain_probe(resident, 11, -7, &expected, NULL));
    assert_true(talus_paged_probe(paged, 11, -7, &probe, NULL));
    if (talus_terrain_has_degrees(resident))
        assert_near(probe.degrees.latitude, expected.degrees.latitude, 1e-9);
    talus_terrain_destroy(whole);
    talus_terrain_destroy(resident);
    talus_paged_destroy(paged);
}

static void single_files(void **state)
{
    (void)state;
    assert_same_as_resident(OPTIONS(tile("a.tif", 0, 0, "-a_nodata 0 -a_scale 0.5 -ot Int16"),
                                    .z_scale = 3, .z_offset = -20),
                            NULL, 0);
    assert_same_as_resident(OPTIONS("a.tif", .cell_x = 2), MORE(.window = {7, 9, 131, 60}), 0);
    assert_same_as_resident(OPTIONS("a.tif"), MORE(.bbox = {-112.11, 36.13, -112.1, 36.137}), 0);
    assert_same_as_resident(OPTIONS(save(asymmetric_raster(140, 90), "south_up.tif",
                                         "-a_srs EPSG:4326 -a_ullr 10 45 10.14 45.09")),
                            NULL, 0);
    uint16_t samples[200 * 150];
    for (size_t i = 0; i < TALUS_COUNT(samples); i++)
        samples[i] = (uint16_t)(i % 200 + i / 200 * 3);
    write_file("a.r16", samples, sizeof samples);
    assert_same_as_resident(OPTIONS("a.r16", .width = 200, .height = 150), NULL, 0);
}

static void mosaics(void **state)
{
    (void)state;
    assert_true(talus_folder_create_all("tiles"));
    tile("tiles/a.tif", 0, 0, "");
    tile("tiles/b.tif", 149, 0, "-a_scale 2 -a_offset 5");
    tile("tiles/c.asc", 0, 140, "-of AAIGrid");
    assert_same_as_resident(OPTIONS("tiles"), NULL, 0);
    write_formatted("gap.vrt", "<VRTDataset rasterXSize='400' rasterYSize='150'>"
                               "<VRTRasterBand dataType='Float32' band='1'><SimpleSource>"
                               "<SourceFilename relativeToVRT='1'>tiles/a.tif</SourceFilename>"
                               "<SrcRect xOff='0' yOff='0' xSize='150' ySize='140'/>"
                               "<DstRect xOff='131' yOff='3' xSize='150' ySize='140'/>"
                               "</SimpleSource></VRTRasterBand></VRTDataset>");
    assert_same_as_resident(OPTIONS("gap.vrt", .cell_x = 1), NULL, 0);
    /* GDAL places a sample to a hundredth of a cell, and these heights jump by up to 255. */
    assert_same_as_resident(OPTIONS("tiles/*.tif"), MORE(.crs = "EPSG:32611"), 10);
}

static bool load_builds(const char *path)
{
    talus_paged *const paged = load_as(OPTIONS(path), NULL, PAGED).paged;
    const bool built = talus_paged_describe(paged).index_was_built;
    assert_false(talus_sources_check(talus_terrain_sources(talus_paged_overview(paged)),
                                     "changing/b.tif", NULL));
    talus_paged_destroy(paged);
    return built;
}

static void a_changed_tile_is_noticed(void **state)
{
    (void)state;
    assert_true(talus_folder_create_all("changing"));
    tile("changing/a.tif", 0, 0, "");
    tile("changing/b.tif", 150, 0, "");
    GDALClose(GDALBuildVRT("changing.vrt", 2, NULL,
                           (const char *[]){"changing/a.tif", "changing/b.tif", NULL}, NULL, NULL));
    assert_true(load_builds("changing") && load_builds("changing.vrt"));
    assert_false(load_builds("changing") || load_builds("./changing.vrt"));
    tile("changing/b.tif", 150, 0, "-ot Int16");
    assert_true(load_builds("changing") && load_builds("changing.vrt"));
}

static void keep_preview(void *user, talus_terrain *terrain)
{
    *(talus_terrain **)user = terrain;
}

static void the_header_decides_and_overviews_come_first(void **state)
{
    (void)state;
    talus_terrain *preview = NULL;
    const talus_paging paging = {sizeof paging, TALUS_PAGING_AUTO, TALUS_MIN_PAGED_MEMORY,
                                 "index",       keep_preview,      (void *)&preview};
    talus_terrain *const small =
        load_as(OPTIONS(tile("small.tif", 0, 0, "")), NULL, paging).resident;
    assert_non_null(small);
    tile("large.tif", 0, 0, "-outsize 1500 1400 -r bilinear -of COG -co COMPRESS=NONE");
    talus_paged *const paged = load_as(OPTIONS("large.tif"), NULL, paging).paged;
    assert_true(paged && preview);
    const talus_terrain *const overview = talus_paged_overview(paged);
    assert_near(talus_terrain_extent(preview).x, talus_terrain_extent(overview).x, 1e-6);
    assert_near(talus_terrain_height(preview, 200, 100), talus_terrain_height(overview, 200, 100),
                20);
    talus_terrain_destroy(preview);
    talus_terrain_destroy(small);
    talus_paged_destroy(paged);
}

static void assert_not_paged(const char *path, talus_status code, const char *words)
{
    talus_loaded loaded;
    talus_error error;
    assert_false(talus_load_or_page(&OPTIONS(path), NULL, &PAGED, &loaded, &error));
    assert_says(error.message, words);
    assert_says(error.message, path);
    assert_int_equal(error.code, code);
}

static void what_cannot_be_paged_says_so(void **state)
{
    (void)state;
    write_text("points.xyz", "0 0 1\n1 0 2\n0 1 3\n1 1 4\n");
    assert_not_paged("points.xyz", TALUS_ERROR_UNSUPPORTED, "cannot be paged");
    assert_not_paged(tile("rgb.tif", 0, 0, "-ot Byte -b 1 -b 1 -b 1"), TALUS_ERROR_UNSUPPORTED,
                     "encoding=");
    write_text("wide.vrt", "<VRTDataset rasterXSize='1048578' rasterYSize='2'>"
                           "<VRTRasterBand dataType='Float32' band='1'/></VRTDataset>");
    assert_not_paged("wide.vrt", TALUS_ERROR_LIMIT, "1048577");
    assert_not_paged(tile("empty.tif", 0, 0, "-scale 0 255 7 7 -a_nodata 7"), TALUS_ERROR_FORMAT,
                     "every sample is nodata");
}

int main(void)
{
    GDALAllRegister();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(single_files),
        cmocka_unit_test(mosaics),
        cmocka_unit_test(a_changed_tile_is_noticed),
        cmocka_unit_test(the_header_decides_and_overviews_come_first),
        cmocka_unit_test(what_cannot_be_paged_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
