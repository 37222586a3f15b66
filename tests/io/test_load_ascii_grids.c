/* Esri's and GRASS's ASCII grids. */
#include "io/fixtures.h"

#define CORNER "xllcorner 500000\nyllcorner 4000000\n"
#define ESRI "ncols 3\nnrows 2\n" CORNER "cellsize 10\n"
#define GRASS "north: 4000020\nsouth: 4000000\neast: 500030\nwest: 500000\nrows: 2\ncols: 3\n"

static void every_spelling_gives_the_same_terrain(void **state)
{
    (void)state;
    static const char *const FILES[] = {
        ESRI "NODATA_value -9999\n-9999.0 2.5 3\n4 5 6\n",
        ESRI "NODATA_value nan\nnan 2.5 3\n4 5 6\n",
        ESRI "NA 2,5 3\n4 5 6\n",
        ESRI "null 2.5 3 4 5 6\n",
        ESRI "-1.#IND 2.5\n3\n\n4 5\n6\n\x1a\n",
        ESRI "nodata_value -3.4028234663852886e+38\nbyteorder lsb\n-3.40282e38 2.5 3\n4 5 6\n",
        "\xef\xbb\xbf# Hill\r\n  NROWS\t2\r\n  NCOLS\t3\r\nXLLCENTER 500005\r\nYLLCENTER "
        "4000005\r\n"
        "dx 10\r\ndy 10\r\n#N/A\t2.5\t3\r\n4\t5\t6\r\n",
        GRASS "* 2.5 3\n4 5 6\n",
        GRASS "null: x\ntype: float\nmultiplier: 0.5\nx 5 6\n8 10 12\n",
    };
    for (size_t i = 0; i < TALUS_COUNT(FILES); i++) {
        const char *const path = i % 2 ? "a.asc" : "a.grd";
        write_text(path, FILES[i]);
        talus_terrain *const terrain = load(OPTIONS(path), NULL);
        const talus_vec2 origin = terrain->georeference.transform.origin;
        const float *const z = terrain->heights;
        require(terrain->width == 3 && terrain->cell_x == 10 && terrain->cell_y == 10 &&
                    origin.x == 500005 && origin.y == 4000015 && terrain->void_count == 1 &&
                    z[1] == 2.5F && z[2] == 3 && z[3] == 4 && z[5] == 6,
                "misread:\n%s", FILES[i]);
        talus_terrain_destroy(terrain);
        assert_cuts_are_noticed(OPTIONS(path), 1, true);
    }
}

static void zeros_may_pad_a_grid_that_is_whole(void **state)
{
    (void)state;
    static const char WHOLE[256] = ESRI "1 2 3\n4 5 6\n", CUT[256] = ESRI "1 2 3\n4 5";
    write_file("a.asc", WHOLE, sizeof WHOLE);
    talus_terrain *const terrain = load(OPTIONS("a.asc"), NULL);
    assert_true(terrain->max == 6);
    talus_terrain_destroy(terrain);
    write_file("a.asc", CUT, sizeof CUT);
    assert_refused(OPTIONS("a.asc"), TALUS_ERROR_FORMAT, "has 5 values");
}

static void a_bad_grid_is_refused(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {ESRI "1 2 3 4\n5 6 7 8\n9 10 11 12\n", "has 12 values, but its header calls for 6"},
        {ESRI "1 2 3\n4 5\n", "has 5 values, but its header calls for 6 (3x2); line 7 has 2"},
        {ESRI "1 2 3 4\n5 6\n", "should have 3 values each; line 6 has 4"},
        {ESRI "1 2 3\n4 5x 6\n", "line 7: a height is not a number: 5x"},
        {ESRI "oops 2 3\n4 5 6\n", "line 6: a height is not a number: oops"},
        {ESRI "1 2 3\n4 #REF! 6\n", "line 7: a height is not a number"},
        {ESRI "1.5 2 3\n4 1,234 6\n", "line 7: both '.' and ','"},
        {ESRI "cellsize 20\n1 2 3\n4 5 6\n", "line 6: the header has this key twice"},
        {"ncols 3\nnrows 2\n" CORNER "1 2 3\n4 5 6\n", "no cellsize"},
        {"ncols 3\nnrows two\n", "line 2: the value is not a number"},
        {"ncols 3\nnrows 2.5\n", "line 2: the value is not a count"},
        {"ncols 3\nnrows 2\ncellsize -1\n", "line 3: a cell's size"},
        {"ncols 9000\nnrows 9000\ncellsize 1\n1 2\n", "has 2 values"},
    };
    for (size_t i = 0; i < TALUS_COUNT(CASES); i++) {
        write_text("a.asc", CASES[i][0]);
        assert_refused(OPTIONS("a.asc"), TALUS_ERROR_FORMAT, CASES[i][1]);
    }
    write_text("a.asc", "ncols 70000\nnrows 2\ncellsize 1\n1\n");
    assert_refused(OPTIONS("a.asc"), TALUS_ERROR_LIMIT, "70000x2");
    write_text("a.asc", ESRI "1 2\n3 4\n5 6\n");
    messages said;
    talus_terrain_destroy(load(OPTIONS("a.asc"), &said));
    assert_says(said.warnings, "swapped");
}

static void grass_writes_degrees_with_minutes(void **state)
{
    (void)state;
    write_text("a.txt",
               "north: 0:30N\nsouth: 0:30:00S\neast: 179W\nwest: 179:30E\nrows: 2\ncols: 3\n"
               "1 2 3\n4 5 6\n");
    talus_terrain *const terrain = load(OPTIONS("a.txt"), NULL);
    assert_near(terrain->cell_x, 111319.5 / 2, 0.1);
    assert_near(terrain->georeference.transform.origin.y, 0.25, 1e-12);
    talus_terrain_destroy(terrain);
}

static void all_the_heights_may_stand_on_one_line(void **state)
{
    (void)state;
    enum { SIDE = 500 };
    FILE *const stream = fopen("long.asc", "w");
    require(stream, "cannot write");
    fprintf(stream, "ncols %d\nnrows %d\ncellsize 1000\n", SIDE, SIDE);
    for (int i = 0; i < SIDE * SIDE; i++)
        fprintf(stream, "%d.000000000000 ", i);
    fputs("\n", stream);
    fclose(stream);
    talus_terrain *const terrain = load(OPTIONS("long.asc"), NULL);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_near(terrain->heights[i], i, 0);
    talus_terrain_destroy(terrain);
}

static void sidecars_give_the_coordinate_system_and_scale(void **state)
{
    (void)state;
    write_text("b.asc",
               "ncols 3\nnrows 2\nxllcorner 7\nyllcorner -1\ndx 2\ndy 1\nnan 2 3\n4 5 6\n");
    write_text("b.PRJ",
               "GEOGCS[\"GCS_WGS_1984\",DATUM[\"D_WGS_1984\",SPHEROID[\"WGS_1984\",6378137,"
               "298.257223563]],PRIMEM[\"Greenwich\",0],UNIT[\"Degree\",0.0174532925199433]]");
    write_text("b.asc.aux.xml", "<PAMDataset><PAMRasterBand band=\"1\"><Offset>10</Offset><Scale>2"
                                "</Scale></PAMRasterBand></PAMDataset>");
    messages said;
    talus_terrain *const terrain = load(OPTIONS("b.asc"), &said);
    if (GDAL_SONAME[0]) {
        assert_near(terrain->cell_x, 2 * 111319.5, 0.1);
        assert_near(terrain->georeference.transform.origin.x, 8, 0);
        assert_near(terrain->georeference.transform.origin.y, 0.5, 0);
        assert_says(terrain->georeference.crs, "WGS");
        assert_near(terrain->max, 22, 0);
        write_text("b.PRJ", "unknown");
        talus_terrain_destroy(load(OPTIONS("b.asc"), &said));
    }
    assert_says(said.warnings, ".prj");
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_terrain),
        cmocka_unit_test(zeros_may_pad_a_grid_that_is_whole),
        cmocka_unit_test(a_bad_grid_is_refused),
        cmocka_unit_test(grass_writes_degrees_with_minutes),
        cmocka_unit_test(all_the_heights_may_stand_on_one_line),
        cmocka_unit_test(sidecars_give_the_coordinate_system_and_scale),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
