/* Points in text files: their spellings, their faults, and lattices. */
#include "io/fixtures.h"

#include "terrain/io/text.h"

typedef struct lattice_desc {
    int width, height, decimals;
    double west, north, step;
    const char *header;
} lattice_desc;

/* Writes the asymmetric heights, in order if `random` is NULL. */
static void write_lattice(const char *path, lattice_desc desc, talus_random *random)
{
    int order[144] = {0};
    for (int i = 0; i < desc.width * desc.height; i++) {
        const int other = random ? talus_random_int(random, 0, i) : i;
        order[i] = order[other];
        order[other] = i;
    }
    remove(path);
    FILE *const stream = fopen(path, "w");
    require(stream, "cannot write %s", path);
    fputs(desc.header ? desc.header : "", stream);
    for (int i = 0; i < desc.width * desc.height; i++) {
        const int column = order[i] % desc.width, row = order[i] / desc.width;
        fprintf(stream, "%.*f\t%.*f\t%d\n", desc.decimals,
                remainder(desc.west + column * desc.step, desc.west < 180 ? 360 : 1e99),
                desc.decimals, desc.north - row * desc.step, asymmetric(column, row));
    }
    fclose(stream);
}

static void every_spelling_gives_the_same_terrain(void **state)
{
    (void)state;
    static const char *const FILES[] = {
        "0\t2\t1.5\n3\t2\t-2\n0\t0\t30\n3\t0\t4\n",
        "  3  0  4\r  0  0  30\r  3  2  -2\r  0  2  1.5",
        "\xef\xbb\xbf"
        "0, 2, 1.5\r\n3, 2, -2\r\n\r\n0, 0, 30\r\n3, 0, 4\r\n\x1a",
        "sep=;\nX;Y;Z\n0;2;1,5\n3;2;-2,0\n;;\n0;0;30\n3;0;4;\n",
        "0 2 1,5\n3 2 -2\n0 0 30\n3 0 4\n",
        "\"0\",\"2\",\"1,5\"\n\"3\",\"2\",\"-2\"\n\"0\",\"0\",\"30\"\n\"3\",\"0\",\"4\"\n",
        "Hill survey 2024\n4\n# a comment\n0 2 1.5 # top\n% more\n3 2 -2\n> next\n0 0 3e1\n+3 0. "
        ".4D+1\n",
        "Grid 2 2\nname,Z,id,Y,X\n,m,,m,m\n\"a, "
        "\"\"b\"\"\",1.5,1,2,0\nc,-2,2,2,3\n,30,3,0,0\nd,4,4,0,3\n",
        "Northing (m)  Easting (m)  Height (m)\n2 0 1.5\n2 3 \xe2\x88\x92"
        "2\n0 0 30\n0 3 4\n",
        "//nx,POINT_Y,POINT_X,Z_m\n9,2,0,1.5\n9,2,3,-2\n9,0,0,30\n9,0,3,4\n",
        "# columns: y, x, elevation\n2 0 1.5\n2 3 -2\n0 0 30\n0 3 4\n",
        "topo|y|x\n1.5|2|0\n-2|2|3\ntopo|y|x\n30|0|0\n4|0|3\n",
        "x\ty\tz\n0\t2\t1.5\n3\t\t2\t\t-2\n0 0\t30\n3 0 4\n",
        "Point No  Easting  Northing  Elevation  Code\n1 0 2 1.5 7\n2 3 2 -2 7\n3 0 0 30 8\n4 3 0 "
        "4 9\n",
        "# columns: x y z i\n0 2 1.5 7\n3 2 -2 7\n0 0 30 8\n3 0 4 9\n",
        "id East m North m Height in m\n1 0 2 1.5\n2 3 2 -2\n3 0 0 30\n4 3 0 4\n",
        "id code x y z remark\n1 7 0 2 1.5\n2 7 3 2 -2 top\n3 8 0 0 30\n4 9 3 0 4\n",
        "0 2 1.5 255 0 0\n3 2 -2 0 9 0\n0 0 20 1 1 1\n0 0 40 1 1 1\n3 0 4 7 7 7\n",
    };
    for (size_t i = 0; i < TALUS_COUNT(FILES); i++) {
        write_text("a.csv", FILES[i]);
        messages said;
        talus_error error;
        talus_terrain *const terrain = try_load(OPTIONS("a.csv"), &said, &error);
        require(terrain, "%s\n%s", error.message, FILES[i]);
        const float *const z = terrain->heights;
        require(terrain->cell_x == 3 && terrain->cell_y == 2 && z[0] == 1.5F && z[1] == -2 &&
                    z[2] == 30 && z[3] == 4,
                "misread:\n%s", FILES[i]);
        talus_terrain_destroy(terrain);
        for (size_t length = 0; length < strlen(FILES[i]); length++) {
            remove("cut.csv");
            write_file("cut.csv", FILES[i], length);
            talus_terrain *const cut = try_load(OPTIONS("cut.csv", .grid = 3), NULL, &error);
            assert_true(cut || strstr(error.message, "cut.csv: "));
            talus_terrain_destroy(cut);
        }
    }
}

static void a_bad_line_is_reported_with_its_number(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"0 0 1\r\n\r\n1 0 12x\r\n0 1 3\r\n", "line 3: the height is not a number: 1 0 12x"},
        {"0 0 oops\n1 0 2\n0 1 3\n1 1 4\n", "line 1: the height is not"},
        {"x,y,z\nnan,0,1\n1,0,2\n0,1,3\n", "line 2: x is not"},
        {"0,0,1\n#DIV/0!,0,2\n0,1,3\n", "line 2: x is not"},
        {"0 0 1\n1 0\n0 1 3\n", "line 2: it has too few"},
        {"0 0 1\n1 0 2\n0 1", "line 3: it has too few fields, so the file may be cut off"},
        {"x,y,z\n0,0,1\n1,0,2,5\n", "line 3: it has more numbers"},
        {"x y z\n\"1\" 0 0 5\n\"2\" 1 0 6\n", "line 2: it has more numbers"},
        {"0.5;0;1\n1;0;1,234\n", "line 2: both '.' and ','"},
        {"0;0;1.234,5\n", "line 1: a number is malformed; leave out thousands"},
        {"0 0 1\n1e300 0 2\n", "line 2: x or y is beyond"},
        {"id,x,y,z\na,0,0,1\nb,1,0,1\nc,0,1,1\nTotal,1,1,3\n", "line 5: a row of totals"},
        {"x,y,red,green\n0,0,1,2\n", "line 1: no column is named z"},
        {"1 5 5 9\n2 7 3 9\n3 2 8 9\n", "numbers the points"},
        {"Point No Easting Northing Elevation Code\n1 0 0 1 7\n2 9 0 2 7\n3 0 9 3 8\n",
         "line 1: the header has 6 names, but the rows have 5 fields"},
        {"nothing here\n", "has no points"},
        {"0 0 1\n1 1 2\n", "has 2 points"},
        {"0 0 1\n0 1 2\n0 2 3\n", "on one line"},
        {"0 0 1\n1 0.333333 2\n2 0.666667 3\n7 2.333333 1\n", "on one line"},
        {"", "is empty"},
    };
    for (size_t i = 0; i < TALUS_COUNT(CASES); i++) {
        write_text("a.xyz", CASES[i][0]);
        assert_refused(OPTIONS("a.xyz"), TALUS_ERROR_FORMAT, CASES[i][1]);
    }
    write_file("a.txt",
               "\xff\xfe"
               "1\0\t\0",
               6);
    assert_refused(OPTIONS("a.txt"), TALUS_ERROR_FORMAT, "UTF-16");
}

static void doubtful_files_get_a_warning(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"0;0;1,234\n900;0;987\n0;900;1,002\n900;900;950\n", "thousands"},
        {"x y depth\n0 0 1\n9 0 2\n0 9 3\n9 9 4\n", "zscale=-1"},
        {"36.1 -112.1 1\n36.2 -112.1 2\n36.1 -112.2 3\n36.2 -112.2 4\n", "lat lon z"},
        {"id,x,y,z,code\n0,0,1,7\n9,0,2,7\n0,9,3,8\n9,7,7,8\n", "the rows have 4 fields"},
        {"x y z code\n0 0 1 7\n9 2 7\n0 9 3 8\n9 9 4 8\n", "line 3 has fewer numbers"},
        {"Heights in feet\n0 0 1\n9 0 2\n0 9 3\n9 9 4\n", "line 1 speaks of feet"},
        {"x_ft y_ft z\n0 0 1\n9 0 2\n0 9 3\n9 9 4\n", "add zscale=0.3048"},
        {"0 0 100\n1 0 900\n0 1 300\n1 1 400\n", "zscale="},
        {"0 0 100\n9 0 101\n0 9 102\n9 9 1", "cut off"},
    };
    for (size_t i = 0; i < TALUS_COUNT(CASES); i++) {
        write_text("a.xyz", CASES[i][0]);
        messages said;
        talus_terrain_destroy(load(OPTIONS("a.xyz"), &said));
        assert_says(said.warnings, CASES[i][1]);
    }
}

static void units_in_a_header_count(void **state)
{
    (void)state;
    const double foot = 0.3048, survey_foot = 1200.0 / 3937;
    const struct {
        const char *header;
        double z_scale, across, up;
    } cases[] = {
        {"x\ty\televation (ft)\n", 0, 1, foot},
        {"X_FT\tY_FT\tZ_FT\n", 0, foot, foot},
        {"E (US survey feet) N (US survey feet) H (m)\n", 0, survey_foot, 1},
        {"Easting ftUS Northing ftUS Elev ftUS\n", 0, survey_foot, survey_foot},
        {"x [km]\ty [km]\theightCm\n", 0, 1000, 0.01},
        {"x\ty\tz\nft\tft\tfathoms\n", 0, foot, 6 * foot},
        {"x\ty\ttopo_feet\n", 2, 1, 2 * foot},
        {"x\ty\tz (ft)\n", foot, 1, foot},
        {"x\ty\tz (ft)\n", -foot, 1, -foot},
        {"x\ty\tz_footprint\n", 0, 1, 1},
    };
    for (size_t i = 0; i < TALUS_COUNT(cases); i++) {
        write_lattice("a.txt", (lattice_desc){4, 3, 0, 5000, 9000, 100, cases[i].header}, NULL);
        talus_terrain *const terrain = load(OPTIONS("a.txt", .z_scale = cases[i].z_scale), NULL);
        assert_near(terrain->cell_x, 100 * cases[i].across, 1e-9);
        assert_near(terrain->cell_y, 100 * cases[i].across, 1e-9);
        assert_asymmetric(terrain, 4, 3, cases[i].up, 0);
    }
}

static void numbers_agree_with_the_c_library(void **state)
{
    (void)state;
    talus_random random = {1};
    for (int trial = 0; trial < 20000; trial++) {
        char text[80];
        const double value =
            talus_random_real(&random, -1, 1) * pow(10, talus_random_int(&random, -12, 25));
        snprintf(text, sizeof text, trial % 2 ? "%.*f" : "%.*e", talus_random_int(&random, 0, 24),
                 value);
        talus_number number;
        assert_true(talus_field_number((talus_field){text, strlen(text)}, &number));
        assert_near(number.value, strtod(text, NULL), fabs(value) * 5e-16);
    }
    const char *const others[] = {"",     "-",   ".",   "1e",  "1e+",     "e5",     "1.2.3",
                                  "0x10", "inf", "1 2", "1e#", "1.#QNAN", "-1.#IND"};
    for (size_t i = 0; i < TALUS_COUNT(others); i++)
        require(
            !talus_field_number((talus_field){others[i], strlen(others[i])}, &(talus_number){0}),
            "took %s", others[i]);
}

static void lattices_land_exactly_in_any_order(void **state)
{
    (void)state;
    talus_random random = {2};
    const lattice_desc kinds[] = {
        {.decimals = 15, .west = -112.245, .north = 36.23, .step = 1 / 3600.0},
        {.decimals = 4, .west = 8.00004, .north = -46.5, .step = 1 / 3600.0},
        {.decimals = 2, .west = 4512345.25, .north = 9876543.75, .step = 0.05},
        {.decimals = 0, .west = 0, .north = 500, .step = 10},
    };
    for (int trial = 0; trial < 200; trial++) {
        lattice_desc desc = kinds[trial % 4];
        desc.width = talus_random_int(&random, 2, 12);
        desc.height = talus_random_int(&random, 2, 12);
        write_lattice("a.txt", desc, &random);
        messages said;
        assert_asymmetric(load(OPTIONS("a.txt"), &said), desc.width, desc.height, 1, 0);
        assert_says(said.notes, trial % 4 < 2 ? "as degrees" : "as lengths");
    }
    assert_refused(OPTIONS("a.txt", .grid = 50), TALUS_ERROR_ARGUMENT, "this is a full lattice");
    assert_refused(OPTIONS("a.txt", .units = TALUS_UNITS_DEGREES), TALUS_ERROR_ARGUMENT, "y from");
    assert_refused(OPTIONS("a.txt", .bits = 8), TALUS_ERROR_ARGUMENT, "only for RAW");
}

static void degrees_become_metres_also_across_the_date_line(void **state)
{
    (void)state;
    write_lattice("a.txt", (lattice_desc){9, 5, 3, 179.97, 60.02, 0.01, NULL}, NULL);
    talus_terrain *terrain = load(OPTIONS("a.txt"), NULL);
    assert_near(terrain->cell_x, 558.00, 0.01);
    assert_near(terrain->cell_y, 1114.12, 0.01);
    double latitude, longitude;
    assert_true(talus_terrain_latitude_longitude(terrain, 0, 1114.12, &latitude, &longitude));
    assert_near(latitude, 60.01, 1e-6);
    assert_near(longitude, -179.99, 1e-6);
    assert_asymmetric(terrain, 9, 5, 1, 0);

    write_lattice("a.txt", (lattice_desc){3, 3, 2, 1, 1, 0.01, NULL}, NULL);
    terrain = load(OPTIONS("a.txt", .z_scale = 1, .units = TALUS_UNITS_METRES), NULL);
    assert_near(terrain->cell_x, 0.01, 1e-12);
    assert_false(talus_terrain_latitude_longitude(terrain, 0, 0, &latitude, &longitude));
    talus_terrain_destroy(terrain);

    write_lattice("a.txt", (lattice_desc){3, 3, 0, 10, 1, 1, "lon\tlat\tz\n"}, NULL);
    terrain = load(OPTIONS("a.txt"), NULL);
    assert_near(terrain->cell_x, 111319.5, 0.1);
    talus_terrain_destroy(terrain);
}

static void gaps_in_a_lattice_are_voids(void **state)
{
    (void)state;
    write_text("a.csv", "0,20,1\n10,20,2\n20,20,NaN\n40,20,5\n0,10,6\n20,10,8\n40,10,\n"
                        "0,0,-32768\n10,0,12\n20,0,13\n40,0,15\n10,10,7\n");
    messages said;
    talus_terrain *const terrain = load(OPTIONS("a.csv"), &said);
    assert_says(said.warnings, "took -32768 for nodata");
    const float expected[] = {1, 2, NAN, NAN, 5, 6, 7, 8, NAN, NAN, NAN, 12, 13, NAN, 15};
    assert_int_equal(talus_sample_count(terrain), TALUS_COUNT(expected));
    const talus_height_view view = talus_terrain_heights(terrain);
    for (int i = 0; i < (int)TALUS_COUNT(expected); i++)
        assert_true(isnan(expected[i]) ? talus_height_is_void(&view, i % 5, i / 5)
                                       : view.samples[i] == expected[i]);
    assert_int_equal(terrain->void_count, 6);
    assert_near(terrain->min, 1, 0);
    talus_terrain_destroy(terrain);
}

static void a_lattice_cut_within_a_row_is_not_padded(void **state)
{
    (void)state;
    write_text("a.xyz", "0 90 10\n90 90 20\n180 90 30\n0 0 40\n90 0 50");
    assert_refused(OPTIONS("a.xyz"), TALUS_ERROR_FORMAT, "cut off");
    write_text("a.xyz", "0 90 10\n90 90 20\n180 90 30\n0 0 40\n90 0 50\n");
    messages said;
    talus_terrain_destroy(load(OPTIONS("a.xyz"), &said));
    assert_says(said.warnings, "stops short");
}

static void points_cut_within_a_height_are_refused(void **state)
{
    (void)state;
    char text[2048] = "";
    for (int i = 0; i < 80; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%d %d %.2f\n", i * 37 % 101,
                 i * i % 97, i + 0.25);
    text[strlen(text) - 1] = '\0';
    write_text("a.xyz", text);
    talus_terrain_destroy(load(OPTIONS("a.xyz", .grid = 9), NULL));
    for (int lost = 1; lost <= 7; lost++) {
        text[strlen(text) - 1] = '\0';
        write_text("a.xyz", text);
        assert_refused(OPTIONS("a.xyz"), TALUS_ERROR_FORMAT, "cut off");
    }
}

static void long_files_are_counted_right(void **state)
{
    (void)state;
    FILE *stream = fopen("long.xyz", "wb");
    require(stream, "cannot write");
    for (int i = 0; i < 2 * 70000; i++)
        fprintf(stream, "%d %d 1\r\n", i / 2, i % 2);
    fflush(stream);
    assert_refused(OPTIONS("long.xyz"), TALUS_ERROR_LIMIT, "70000x2");
    fputs("the end\r\n", stream);
    fclose(stream);
    assert_refused(OPTIONS("long.xyz"), TALUS_ERROR_FORMAT, "line 140001:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_gives_the_same_terrain),
        cmocka_unit_test(a_bad_line_is_reported_with_its_number),
        cmocka_unit_test(doubtful_files_get_a_warning),
        cmocka_unit_test(units_in_a_header_count),
        cmocka_unit_test(numbers_agree_with_the_c_library),
        cmocka_unit_test(lattices_land_exactly_in_any_order),
        cmocka_unit_test(degrees_become_metres_also_across_the_date_line),
        cmocka_unit_test(gaps_in_a_lattice_are_voids),
        cmocka_unit_test(a_lattice_cut_within_a_row_is_not_padded),
        cmocka_unit_test(points_cut_within_a_height_are_refused),
        cmocka_unit_test(long_files_are_counted_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
