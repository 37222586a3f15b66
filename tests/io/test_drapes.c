/* Images that are placed on a terrain by their coordinates. */
#include "io/rasters.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "talus/clipmap.h"
#include "talus/sources.h"

#include <sys/stat.h>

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

/* The whole Earth, with a red and a green that give the place's direction from its axis. */
static const char *save_world(const char *path, double west, const char *warp)
{
    enum { COLUMNS = 720, ROWS = 360 };
    GDALDatasetH world =
        GDALCreate(GDALGetDriverByName("MEM"), "", COLUMNS, ROWS, 3, GDT_Byte, NULL);
    for (int row = 0; row < ROWS; row++) {
        double values[2][COLUMNS];
        for (int column = 0; column < COLUMNS; column++) {
            values[0][column] = 128 + 100 * cos(talus_radians(west + (column + 0.5) / 2));
            values[1][column] = 128 + 100 * sin(talus_radians(west + (column + 0.5) / 2));
        }
        assert_int_equal(GDALDatasetRasterIO(world, GF_Write, 0, row, COLUMNS, 1, values, COLUMNS,
                                             1, GDT_Float64, 2, NULL, 0, 0, 0),
                         CE_None);
    }
    GDALSetGeoTransform(world, (double[]){west, 0.5, 0, 90, 0, -0.5});
    return save(world, path, warp);
}

static void a_drape_wraps_round_the_date_line_and_the_poles(void **state)
{
    (void)state;
    const char *const worlds[] = {
        save_world("from_180.tif", -180, "-a_srs EPSG:4326"),
        save_world("from_0.tif", 0, "-a_srs EPSG:4326"),
        save_world("cylinder.tif", -180,
                   "-a_srs EPSG:4087 -a_ullr -20037508.34 10018754.17 20037508.34 -10018754.17")};
    const char *const grounds[] = {"-a_srs EPSG:4326 -a_ullr 0 90 360 -90",
                                   "-a_srs EPSG:4326 -a_ullr 170 -10 190 -20",
                                   "-a_srs EPSG:4326 -a_ullr -10 50 10 40",
                                   "-a_srs EPSG:32660 -a_ullr 500000 200000 1100000 0",
                                   "-a_srs EPSG:3031 -a_ullr -2000000 2000000 2000000 -2000000",
                                   "-a_srs EPSG:3413 -a_ullr -1000000 2100000 2000000 -900000"};
    for (size_t g = 0; g < TALUS_COUNT(grounds); g++) {
        talus_terrain *const terrain =
            load(OPTIONS(save(asymmetric_raster(40, 40), "globe.tif", grounds[g])), NULL);
        for (size_t w = 0; w < TALUS_COUNT(worlds) - (g >= 4); w++) {
            talus_drape drape;
            talus_error error;
            require(talus_drape_load(&drape, worlds[w], terrain, &error), "%s", error.message);
            for (int i = 0; i < drape.image.width * drape.image.height; i++)
                require(drape.image.pixels[i].a == 255, "%s has a gap on %s", worlds[w],
                        grounds[g]);
            for (int k = 0; k < 38 * 38; k++) {
                const talus_vec3 at =
                    talus_grid_to_world(terrain, (talus_vec3){1 + k % 38, 1 + floor(k / 38.0), 0});
                double latitude, longitude;
                talus_terrain_latitude_longitude(terrain, at.x, at.y, &latitude, &longitude);
                const talus_rgba colour = draped_at(&drape, terrain, 1 + k % 38, 1 + k / 38);
                const double shown = talus_degrees(atan2(colour.g - 128, colour.r - 128));
                require(fabs(remainder(shown - longitude, 360)) < (fabs(latitude) > 85 ? 45 : 5),
                        "%s on %s shows %g at %g, %g", worlds[w], grounds[g], shown, latitude,
                        longitude);
            }
            talus_image_release(&drape.image);
        }
        talus_terrain_destroy(terrain);
    }
}

/* Only the overview has any pixels, so the colour shows that it was read. */
static void a_huge_image_is_read_through_its_overviews(void **state)
{
    (void)state;
    char *options[] = {"SPARSE_OK=YES", "TILED=YES", NULL};
    GDALDriverH tiff = GDALGetDriverByName("GTiff");
    GDALDatasetH photo = GDALCreate(tiff, "photo.tif", 160000, 800, 1, GDT_Byte, options);
    GDALSetGeoTransform(photo, (double[]){400000, 330.0 / 160000, 0, 4000120, 0, -120.0 / 800});
    GDALClose(photo);
    GDALDatasetH overview = GDALCreate(tiff, "photo.tif.ovr", 5000, 25, 1, GDT_Byte, NULL);
    GDALFillRaster(GDALGetRasterBand(overview, 1), 77, 0);
    GDALClose(overview);
    talus_terrain *const terrain = load(OPTIONS(made("ground.tif", UTM)), NULL);
    talus_drape drape;
    talus_error error;
    require(talus_drape_load(&drape, "photo.tif", terrain, &error), "%s", error.message);
    assert_in_range(drape.image.width, 4097, 8192);
    assert_int_equal(draped_at(&drape, terrain, 4, 3).g, 77);
    talus_image_release(&drape.image);
    talus_terrain_destroy(terrain);
}

static void tiles_of_an_image_are_joined(void **state)
{
    (void)state;
    talus_terrain *const terrain = load(OPTIONS(made("ground.tif", UTM)), NULL);
    mkdir("photos", 0777);
    /* They have 16 bits, so they match only if all are stretched alike. */
    for (int k = 0; k < 4; k++) {
        char path[32], arguments[96];
        snprintf(path, sizeof path, "photos/%d.tif", k);
        snprintf(arguments, sizeof arguments,
                 "-srcwin %d %d %d 3 -outsize 2000%% 2000%% -ot UInt16", k % 2 * 5, k / 2 * 3,
                 5 + k % 2);
        save(GDALOpen("ground.tif", GA_ReadOnly), path, arguments);
    }
    write_text("photos/README.txt", "Four photographs\n");
    const char *const forms[][2] = {{"photos"}, {"photos/[01].tif", "photos/[23].tif"}};
    for (size_t i = 0; i < TALUS_COUNT(forms); i++) {
        const talus_drape_desc desc = {sizeof desc, forms[i], i + 1, terrain, .max_side = 150};
        talus_drape drape;
        talus_error error;
        require(talus_drape_load_with(&drape, &desc, &error), "%s", error.message);
        assert_int_equal(drape.image.width, 150);
        for (int k = 0; k < drape.image.width * drape.image.height; k++)
            assert_int_equal(drape.image.pixels[k].a, 255);
        for (int k = 0; k < 9 * 4; k++) {
            const int column = 1 + k % 9, row = 1 + k / 9;
            assert_near(draped_at(&drape, terrain, column, row).g,
                        255 * (asymmetric(column, row) - (double)terrain->min) /
                            (terrain->max - terrain->min),
                        0.6);
        }
        talus_image_release(&drape.image);
        assert_false(talus_sources_check(terrain->sources, "photos/3.tif", NULL));
        talus_sources_remove(terrain->sources, forms[i][0]);
        assert_true(talus_sources_check(terrain->sources, "photos/3.tif", NULL));
    }
    talus_terrain_destroy(terrain);
}

/* Each image is the terrain's heights, 20 pixels to a cell. A part of 2x2 cells is read from it. */
static void imagery_is_read_by_parts(void **state)
{
    (void)state;
    talus_terrain *const terrain = load(OPTIONS(made("ground.tif", UTM)), NULL);
    const char *const enlarged = "-outsize 2000% 2000% -ot Byte";
    save(GDALOpen("ground.tif", GA_ReadOnly), "placed.tif", enlarged);
    save(GDALOpen("placed.tif", GA_ReadOnly), "west.tif", "-srcwin 0 0 100 120");
    save(GDALOpen("placed.tif", GA_ReadOnly), "east.tif", "-srcwin 100 0 120 120");
    /* With no coordinates, an image reaches only to the outer samples. */
    const char *const inner = "-srcwin 10 10 200 100 -co PROFILE=BASELINE";
    save(GDALOpen("placed.tif", GA_ReadOnly), "bare.tif", inner);
    save(GDALOpen("placed.tif", GA_ReadOnly), "bare.png", "-srcwin 10 10 200 100");
    remove("bare.tif.aux.xml");
    remove("bare.png.aux.xml");
    const char *const forms[][2] = {
        {"placed.tif"}, {"west.tif", "east.tif"}, {"bare.tif"}, {"bare.png"}};
    for (size_t i = 0; i < TALUS_COUNT(forms); i++) {
        talus_drape_desc desc = {sizeof desc, forms[i], forms[i][1] ? 2 : 1, .terrain = terrain};
        talus_drape drape;
        talus_image_source source;
        talus_error error;
        require(talus_drape_open(&drape, &source, &desc, &error), "%s", error.message);
        assert_null(source.read);
        talus_image_release(&drape.image);
        desc.max_side = 16;
        require(talus_drape_open(&drape, &source, &desc, &error), "%s", error.message);
        assert_in_range(drape.image.width, 8, 16);
        talus_image_release(&drape.image);
        assert_near(source.pixel, sqrt(terrain->cell_x * terrain->cell_y) / 20, 1e-3);

        talus_rgba pixels[40 * 40] = {0};
        const talus_vec3 first = talus_grid_to_world(terrain, (talus_vec3){3.5, 1.5, 0});
        const talus_drape part = {{40, 40, pixels},
                                  first.x,
                                  first.x + 2 * terrain->cell_x,
                                  first.y - 2 * terrain->cell_y,
                                  first.y};
        require(source.read(source.user, &part, &error), "%s", error.message);
        for (int k = 0; k < 40 * 40; k++)
            assert_int_equal(pixels[k].g, asymmetric(4 + k % 40 / 20, 2 + k / 40 / 20));
        source.release(source.user);
    }
    talus_terrain_destroy(terrain);
}

int main(void)
{
    GDALAllRegister();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_is_placed_by_its_coordinates),
        cmocka_unit_test(draping_obeys_the_terrains_thread_limit),
        cmocka_unit_test(a_drape_wraps_round_the_date_line_and_the_poles),
        cmocka_unit_test(a_huge_image_is_read_through_its_overviews),
        cmocka_unit_test(tiles_of_an_image_are_joined),
        cmocka_unit_test(imagery_is_read_by_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
