/* Tiles joined into one terrain, and parts of it. Every file holds the same sloping plane, so the
 * right height is known wherever a sample falls. */
#include "io/rasters.h"

#include "talus/sources.h"

#include <sys/stat.h>
#include <unistd.h>

#define WITH(...) (&(talus_load_options){sizeof(talus_load_options), __VA_ARGS__})

/* Cells of 0.01 degrees, counted from this sample. */
static const double CELL = 0.01, WEST = 11, NORTH = 47;

static double plane(double longitude, double latitude)
{
    return 2000 + 300 * remainder(longitude - WEST, 360) - 700 * (latitude - NORTH);
}

/* `step` is its cell, in cells. */
static GDALDatasetH tile_at(double column, double row, int width, int height, double step)
{
    GDALDatasetH raster =
        GDALCreate(GDALGetDriverByName("MEM"), "", width, height, 1, GDT_Float32, NULL);
    const double west = remainder(WEST + column * CELL, 360), north = NORTH - row * CELL;
    const double cell = step * CELL;
    for (int j = 0; j < height; j++)
        for (int i = 0; i < width; i++) {
            float value = (float)plane(west + i * cell, north - j * cell);
            value = fabsf(value - roundf(value)) < 0.01F ? roundf(value) : value;
            assert_int_equal(GDALRasterIO(GDALGetRasterBand(raster, 1), GF_Write, i, j, 1, 1,
                                          &value, 1, 1, GDT_Float32, 0, 0),
                             CE_None);
        }
    GDALSetGeoTransform(raster, (double[]){west - cell / 2, cell, 0, north + cell / 2, 0, -cell});
    GDALSetProjection(raster, SRS_WKT_WGS84_LAT_LONG);
    return raster;
}

/* GDAL cannot write a TIFF straight into an archive. */
static void save_anywhere(GDALDatasetH raster, const char *path, const char *arguments)
{
    if (strstr(path, ".zip/") && strstr(path, ".tif"))
        assert_int_equal(CPLCopyFile(path, save(raster, "member.tif", arguments)), 0);
    else
        save(raster, path, arguments);
}

/* Five tiles of a block of 3x2, 10 by 8 apart. The south-east one is missing. */
static void save_block(const char *format, int first_column, int overlap, const char *arguments)
{
    for (int k = 0; k < 5; k++) {
        char path[64];
        snprintf(path, sizeof path, "%.*s%d%s", (int)strcspn(format, "#"), format, k,
                 strchr(format, '#') + 1);
        save_anywhere(
            tile_at(first_column + k % 3 * 10, (int)(k / 3) * 8, 10 + overlap, 8 + overlap, 1),
            path, arguments);
    }
}

static void new_folder(const char *name)
{
    VSIRmdirRecursive(name);
    assert_int_equal(mkdir(name, 0777), 0);
}

static talus_terrain *load_with(const char *path, const talus_load_options *options, messages *said)
{
    talus_error error;
    talus_terrain *const terrain = try_load_with(OPTIONS(path), options, said, &error);
    require(terrain, "%s", error.message);
    return terrain;
}

static void assert_fails(const char *path, const talus_load_options *options, const char *words)
{
    talus_error error;
    assert_null(try_load_with(OPTIONS(path), options, NULL, &error));
    assert_says(error.message, words);
}

/* Checks every sample that is no void, and destroys the terrain. */
static void assert_on_plane(talus_terrain *terrain, double tolerance)
{
    const talus_height_view view = talus_terrain_heights(terrain);
    for (int row = 0; row < terrain->height; row++)
        for (int column = 0; column < terrain->width; column++) {
            const talus_vec3 at = talus_grid_to_world(terrain, (talus_vec3){column, row, 0});
            double latitude, longitude;
            assert_true(
                talus_terrain_latitude_longitude(terrain, at.x, at.y, &latitude, &longitude));
            if (!talus_height_is_void(&view, column, row))
                assert_near(talus_sample(terrain, column, row), plane(longitude, latitude),
                            tolerance);
        }
    talus_terrain_destroy(terrain);
}

static void assert_joined(talus_terrain *terrain, int width, int height, size_t voids)
{
    assert_int_equal(terrain->width, width);
    assert_int_equal(terrain->height, height);
    assert_int_equal(terrain->void_count, voids);
    assert_on_plane(terrain, 0.01);
}

static void tiles_on_one_grid_are_joined_sample_for_sample(void **state)
{
    (void)state;
    const char *const kinds[][2] = {{"block/#.tif", "-ot Int16"},
                                    {"block/#.asc", ""},
                                    {"block/#.nc", ""},
                                    {"block/#.xyz", ""},
                                    {"block/#.png", "-ot UInt16 -co WORLDFILE=YES"},
                                    {"/vsizip/block/#.zip/a.tif", ""}};
    for (size_t i = 0; i < TALUS_COUNT(kinds); i++)
        for (int overlap = 0; overlap < 2; overlap++) {
            new_folder("block");
            save_block(kinds[i][0], 0, overlap, kinds[i][1]);
            messages said;
            assert_joined(load(OPTIONS("block"), &said), 30 + overlap, 16 + overlap, 80);
            assert_says(said.notes, "joined 5 tiles, sample for sample");
            assert_string_equal(said.warnings, "");
        }
    assert_cancellable(OPTIONS("block"), 8);
}

static void every_way_to_name_tiles_gives_the_same_terrain(void **state)
{
    (void)state;
    new_folder("block");
    save_block("block/#.tif", 0, 1, "");
    const char *names[] = {"block/4.tif", "block/3.tif", "block/2.tif", "block/1.tif",
                           "block/0.tif"};
    assert_joined(load(OPTIONS("block/*.tif"), NULL), 31, 17, 80);
    assert_joined(load_with(names[0], WITH(.more_paths = names + 1, .more_path_count = 4), NULL),
                  31, 17, 80);
    GDALClose(GDALBuildVRT("block.vrt", 5, NULL, names, NULL, NULL));
    assert_cancellable(OPTIONS("block.vrt"), 6);
    assert_joined(load_with("block.vrt", WITH(.window = {19, 7, 4, 4}), NULL), 4, 4, 4);
    const char *const forms[] = {"block", "block.vrt"};
    for (size_t i = 0; i < TALUS_COUNT(forms); i++) {
        talus_terrain *const terrain = load(OPTIONS(forms[i], .compute = {.threads = 3}), NULL);
        assert_false(talus_sources_check(terrain->sources, "block/2.tif", NULL));
        assert_joined(terrain, 31, 17, 80);
    }
    for (int text = 0; text < 2; text++) {
        const char *const archive = text ? "grids.zip" : "tiffs.zip";
        remove(archive);
        save_block(text ? "/vsizip/grids.zip/in/#.asc" : "/vsizip/tiffs.zip/#.tif", 0, 1, "");
        assert_joined(load(OPTIONS(archive), NULL), 31, 17, 80);
    }
    assert_refused(OPTIONS("block/*.hgt"), TALUS_ERROR_FILE, "none that matches");
}

/* Cutting 2049 samples into tiles of 256 leaves such strips. */
static void a_tile_may_be_one_sample_wide(void **state)
{
    (void)state;
    new_folder("block");
    for (int k = 0; k < 4; k++) {
        char path[32];
        snprintf(path, sizeof path, "block/%d.%s", k, k == 1 ? "img" : "tif");
        save(tile_at(k % 2 * 8, k < 2 ? 0 : 6, k % 2 ? 1 : 8, k < 2 ? 6 : 1, 1), path, "");
    }
    assert_joined(load(OPTIONS("block"), NULL), 9, 7, 0);
}

static void an_archive_of_other_rasters_gives_its_largest(void **state)
{
    (void)state;
    for (int apart = 0; apart < 2; apart++) {
        char archive[32], path[64];
        snprintf(archive, sizeof archive, "two_%d.zip", apart);
        remove(archive);
        snprintf(path, sizeof path, "/vsizip/%s/small.tif", archive);
        save_anywhere(tile_at(apart ? 50 : 2, 0, 5, 5, 1), path, "");
        snprintf(path, sizeof path, "/vsizip/%s/large.tif", archive);
        save_anywhere(tile_at(0, 0, 12, 9, 1), path, "");
        messages said;
        assert_joined(load(OPTIONS(archive), &said), 12, 9, 0);
        assert_says(said.notes, "took large.tif");
    }
}

static void what_else_a_download_holds_is_left_out_but_a_bad_tile_is_named(void **state)
{
    (void)state;
    new_folder("block");
    save_block("block/#.tif", 0, 0, "-co TFW=YES");
    write_text("block/README.txt", "1 2 3\n");
    write_text("block/index.csv", "x,y,z\n0,0,1\n0,1,2\n1,0,3\n");
    write_text("block/._0.tif", "a resource fork");
    save(tile_at(0, 0, 30, 16, 1), "block/shaded.tif", "-ot Byte");
    save(asymmetric_raster(4, 4), "block/preview.png", "-ot Byte");
    save(tile_at(0, 0, 10, 8, 1), "block/0_count.tif", "-scale 0 1 7 7");
    messages said;
    assert_joined(load(OPTIONS("block/"), &said), 30, 16, 80);
    assert_says(said.notes, "left out block/shaded.tif");
    assert_says(said.warnings, "block/0_count.tif: it covers the same ground as block/0.tif");
    write_text("block/5.tif", "");
    assert_refused(OPTIONS("block"), TALUS_ERROR_FORMAT, "block/5.tif: is empty");
    remove("block/5.tif");
    save(tile_at(10, 8, 10, 8, 1), "block/4.tif", "-of COG -co COMPRESS=NONE");
    assert_int_equal(truncate("block/4.tif", 5000), 0);
    assert_refused(OPTIONS("block"), TALUS_ERROR_FORMAT, "block/4.tif: is damaged or cut off");
}

static void each_tile_has_its_own_scale_and_nodata_and_the_last_wins(void **state)
{
    (void)state;
    save(tile_at(0, 0, 10, 8, 1), "first.tif", "-scale 0 1 0 4 -a_scale 0.25");
    save(tile_at(8, 0, 10, 8, 1), "second.tif", "-scale 0 1 -9 -8 -a_offset 9 -a_nodata 2015");
    const char *more = "second.tif";
    assert_joined(load_with("first.tif", WITH(.more_paths = &more, .more_path_count = 1), NULL), 18,
                  8, 0);
    more = save(tile_at(8, 0, 10, 8, 1), "second.tif", "-scale 0 1 5 5");
    talus_terrain *const terrain =
        load_with("first.tif", WITH(.more_paths = &more, .more_path_count = 1), NULL);
    assert_near(talus_sample(terrain, 8, 3), 5, 0);
    talus_terrain_destroy(terrain);
}

static void tiles_and_boxes_cross_the_date_line(void **state)
{
    (void)state;
    new_folder("block");
    save_block("block/#.tif", 16881, 1, "");
    assert_joined(load(OPTIONS("block"), NULL), 31, 17, 80);
    assert_joined(load_with("block", WITH(.bbox = {179.95, 46.95, -179.95, 47}), NULL), 11, 6, 0);
    assert_on_plane(load_with("block", WITH(.crs = "EPSG:32601"), NULL), 5.1);

    save(asymmetric_raster(36, 18), "world.tif", "-a_srs EPSG:4326 -a_ullr -180 90 180 -90");
    talus_terrain *const terrain = load_with("world.tif", WITH(.bbox = {160, 0, -150, 30}), NULL);
    assert_int_equal(terrain->width, 5);
    for (int i = 0; i < 5; i++)
        assert_near(talus_sample(terrain, i, 0), asymmetric((34 + i) % 12, 6), 0);
    talus_terrain_destroy(terrain);
}

static void other_grids_are_warped_and_the_finest_is_kept(void **state)
{
    (void)state;
    new_folder("block");
    save(tile_at(0, 0, 21, 21, 1), "block/fine.tif", "");
    save(tile_at(20, 0, 11, 11, 2), "block/coarse.tif", "");
    messages said;
    talus_terrain *terrain = load(OPTIONS("block"), &said);
    assert_says(said.notes, "differ in resolution or alignment: GDAL warped 1");
    assert_int_equal(terrain->width, 41);
    assert_int_equal(terrain->void_count, 0);
    assert_on_plane(terrain, 0.01);
    assert_joined(load_with("block", WITH(.window = {2, 3, 9, 7}), NULL), 9, 7, 0);

    GDALDatasetH coarse = tile_at(16, -4, 15, 15, 2);
    char **const words = CSLTokenizeString("-of MEM -r bilinear -t_srs EPSG:32632 -dstnodata -1");
    GDALWarpAppOptions *const options = GDALWarpAppOptionsNew(words, NULL);
    save(GDALWarp("", NULL, 1, &coarse, options, NULL), "block/coarse.tif", "");
    GDALWarpAppOptionsFree(options);
    CSLDestroy(words);
    GDALClose(coarse);
    terrain = load_with("block", WITH(.bbox = {11.05, 46.82, 11.38, 46.98}), &said);
    assert_says(said.notes, "differ in coordinate system: GDAL warped 1 of them to EPSG:4326");
    assert_int_equal(terrain->width, 34);
    assert_int_equal(terrain->void_count, 0);
    assert_on_plane(terrain, 0.5);
    assert_cancellable(OPTIONS("block"), 5);
}

static void crs_reprojects_or_names_the_system(void **state)
{
    (void)state;
    const char *const paths[] = {save(tile_at(0, 0, 40, 30, 1), "plane.tif", ""),
                                 save(tile_at(0, 0, 40, 30, 1), "plane.xyz", "")};
    for (size_t i = 0; i < TALUS_COUNT(paths); i++) {
        messages said;
        talus_terrain *const terrain =
            load_with(paths[i], WITH(.crs = "EPSG:32632", .bbox = {11.1, 46.8, 11.3, 46.9}), &said);
        assert_says(said.notes, "GDAL warped it to EPSG:32632");
        assert_string_equal(talus_terrain_crs_code(terrain), "EPSG:32632");
        assert_near(terrain->cell_x, 920, 2);
        assert_near(terrain->cell_y, terrain->cell_x, 0);
        assert_in_range(terrain->width, 16, 18);
        assert_int_equal(terrain->void_count, 0);
        assert_on_plane(terrain, 0.1);
        assert_joined(load_with(paths[i], WITH(.crs = "EPSG:4326"), NULL), 40, 30, 0);
    }
    talus_terrain *const stated = try_load_with(OPTIONS("plane.xyz", .units = TALUS_UNITS_DEGREES),
                                                WITH(.crs = "EPSG:32632"), NULL, NULL);
    require(stated, "units= is about the file, and not about what it is reprojected to");
    talus_terrain_destroy(stated);
    const char *const bare[] = {"bare.tif", "bare.xyz"};
    for (size_t i = 0; i < TALUS_COUNT(bare); i++) {
        made(bare[i], "-a_ullr 983700 300 984800 -300");
        talus_terrain *const terrain = load_with(bare[i], WITH(.crs = "EPSG:2263"), NULL);
        assert_near(terrain->cell_x, 30.48, 0.001);
        double longitude;
        assert_true(talus_terrain_latitude_longitude(terrain, 0, 0, NULL, &longitude));
        assert_near(longitude, -74, 1e-4);
        assert_asymmetric(terrain, WIDTH, HEIGHT, 1, 0);
        assert_fails(bare[i], WITH(.crs = "EPSG:4326"), "x runs from");
        assert_fails(bare[i], WITH(.bbox = {-75, 40, -73, 41}), "crs= names one");
    }
    assert_fails("plane.tif", WITH(.crs = "EPSG:1"), "no geographic or projected");
    write_text("system.prj", SRS_WKT_WGS84_LAT_LONG);
    assert_fails("plane.tif", WITH(.crs = "system.prj"), "no geographic or projected");
}

static void a_window_or_a_box_takes_a_part_of_any_file(void **state)
{
    (void)state;
    const char *const files[] = {"whole.tif", "whole.nc", "whole.asc", "whole.xyz"};
    for (size_t i = 0; i < TALUS_COUNT(files); i++) {
        const char *const path = save(tile_at(0, 0, 40, 30, 1), files[i], "");
        talus_terrain *const box = load_with(path, WITH(.bbox = {11.05, 46.9, 11.2, 46.97}), NULL);
        talus_terrain *const window = load_with(path, WITH(.window = {5, 3, 16, 8}), NULL);
        assert_true(same_heights(box, window));
        assert_joined(box, 16, 8, 0);
        assert_joined(window, 16, 8, 0);
    }
    made("south_up.tif", "-a_srs EPSG:32612 -a_ullr 400000 4000000 400330 4000120");
    const char *const plain[] = {made("plain.pgm", "-of PNM -ot Byte"),
                                 made("plain.png", "-ot UInt16"), "south_up.tif"};
    for (size_t i = 0; i < TALUS_COUNT(plain); i++) {
        talus_terrain *const terrain = load_with(plain[i], WITH(.window = {4, 1, 3, 2}), NULL);
        assert_near(talus_sample(terrain, 2, 1), asymmetric(6, i == 2 ? 3 : 2), 0);
        talus_terrain_destroy(terrain);
    }
    messages said;
    assert_joined(load_with("whole.tif", WITH(.window = {30, 20, 99, 99}), &said), 10, 10, 0);
    assert_says(said.warnings, "reaches past its 40x30");
    assert_fails("whole.tif", WITH(.window = {40, 0, 5, 5}), "outside its 40x30");
    assert_fails("whole.tif", WITH(.bbox = {46, 11, 47, 12}), "lies within 11,46.71,11.39,47");
    assert_fails("whole.tif", WITH(.bbox = {11, 47, 12, 46}), "south below north");
    assert_fails("plain.png", WITH(.bbox = {11, 46, 12, 47}), "window= crops it");
    assert_fails("plain.png", WITH(.crs = "EPSG:32632"), "from a world file");
    new_folder("block");
    save_block("block/#.tif", 0, 0, "");
    assert_fails("block", WITH(.bbox = {11.22, 46.86, 11.28, 46.9}),
                 "the tile for bbox= is missing");
    save(tile_at(0, 0, 200, 10, 0.1), "fine.tif", "");
    assert_fails("fine.tif", WITH(.bbox = {11.15, 46, 11.05, 47}), "W is greater than its E");
}

static void a_part_of_a_file_far_past_the_limit_loads(void **state)
{
    (void)state;
    GDALDatasetH huge = GDALCreate(
        GDALGetDriverByName("GTiff"), "huge.tif", 429324, 205067, 1, GDT_Int16,
        (char *[]){"SPARSE_OK=YES", "TILED=YES", "BLOCKXSIZE=1024", "BLOCKYSIZE=1024", NULL});
    GDALSetGeoTransform(huge, (double[]){0, 1e-4, 0, 50, 0, -1e-4});
    int16_t peak = 77;
    assert_int_equal(GDALRasterIO(GDALGetRasterBand(huge, 1), GF_Write, 400002, 200001, 1, 1, &peak,
                                  1, 1, GDT_Int16, 0, 0),
                     CE_None);
    GDALClose(huge);
    FILE *const raw = fopen("huge.r16", "wb");
    require(raw, "cannot write huge.r16");
    talus_stream_seek(raw, 2 * (30001 * (int64_t)70000 + 60002), SEEK_SET);
    fputc(77, raw);
    fclose(raw);
    assert_int_equal(truncate("huge.r16", 2 * (off_t)70000 * 70000), 0);
    talus_terrain *const parts[] = {
        load_with("huge.tif", WITH(.bbox = {40, 29.999, 40.001, 30}), NULL),
        load_with("huge.r16", WITH(.window = {60000, 30000, 10, 10}), NULL)};
    for (size_t i = 0; i < TALUS_COUNT(parts); i++) {
        assert_int_equal(parts[i]->width * parts[i]->height, 100);
        assert_near(talus_sample(parts[i], 2, 1), 77, 0);
        talus_terrain_destroy(parts[i]);
    }
    assert_refused(OPTIONS("huge.tif"), TALUS_ERROR_LIMIT, "bbox= or window=");
    remove("huge.tif");
    remove("huge.r16");
}

int main(void)
{
    GDALAllRegister();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiles_on_one_grid_are_joined_sample_for_sample),
        cmocka_unit_test(every_way_to_name_tiles_gives_the_same_terrain),
        cmocka_unit_test(a_tile_may_be_one_sample_wide),
        cmocka_unit_test(an_archive_of_other_rasters_gives_its_largest),
        cmocka_unit_test(what_else_a_download_holds_is_left_out_but_a_bad_tile_is_named),
        cmocka_unit_test(each_tile_has_its_own_scale_and_nodata_and_the_last_wins),
        cmocka_unit_test(tiles_and_boxes_cross_the_date_line),
        cmocka_unit_test(other_grids_are_warped_and_the_finest_is_kept),
        cmocka_unit_test(crs_reprojects_or_names_the_system),
        cmocka_unit_test(a_window_or_a_box_takes_a_part_of_any_file),
        cmocka_unit_test(a_part_of_a_file_far_past_the_limit_loads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
