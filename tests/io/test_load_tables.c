/* Tables of heights, as text and as NumPy arrays, and how they are told from points. */
#include "io/fixtures.h"

enum { WIDTH = 12, HEIGHT = 9, BASE = 500 };

/* How a program writes a table. A label's format takes its number, from `first` in steps of `step`.
 */
typedef struct style {
    const char *top;                       /* all that comes before the first column's name */
    const char *column_label, *row_label;  /* NULL for none */
    const char *cell, *separator, *ending; /* `cell` takes the height */
    int first, step;
} style;

static void write_table(const char *path, style way)
{
    remove(path);
    FILE *const stream = fopen(path, "wb");
    require(stream, "cannot write %s", path);
    fputs(way.top, stream);
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-nonliteral"
    for (int column = 0; way.column_label && column < WIDTH; column++) {
        fprintf(stream, way.column_label, way.first + column * way.step);
        fputs(column + 1 < WIDTH ? way.separator : way.ending, stream);
    }
    for (int row = 0; row < HEIGHT; row++) {
        if (way.row_label)
            fprintf(stream, way.row_label, way.first + row * way.step);
        for (int column = 0; column < WIDTH; column++) {
            fprintf(stream, way.cell, (double)BASE + asymmetric(column, row));
            fputs(column + 1 < WIDTH ? way.separator : way.ending, stream);
        }
    }
#pragma GCC diagnostic pop
    fclose(stream);
}

static void every_program_s_table_gives_the_same_terrain(void **state)
{
    (void)state;
    static const style STYLES[] = {
        {"", NULL, NULL, "%g", ",", "\n", 0, 1},
        {"# made by numpy.savetxt\n", NULL, NULL, "%.18e", " ", "\n", 0, 1},
        {",", "%d", "%d,", "%.1f", ",", "\n", 0, 1},                /* pandas */
        {"", "%d", NULL, "%g", ",", "\n", 0, 1},                    /* with index=False */
        {"", NULL, "%d,", "%g", ",", "\n", 0, 1},                   /* with header=False */
        {",", "%d", "%d,", "%g", ",", "\n", 40, 1},                 /* of a slice */
        {"   ", "%5d", "%-3d", "%5g", " ", "\n", 0, 1},             /* to_string */
        {"\"\",", "\"V%d\"", "\"%d\",", "%g", ",", "\n", 1, 1},     /* R's write.csv */
        {"", "\"V%d\"", "\"%d\" ", "%g", " ", "\n", 1, 1},          /* write.table */
        {"\"\";", "\"X%d\"", "\"%d\";", "%g,0", ";", "\r\n", 1, 1}, /* write.csv2 */
        {"\xef\xbb\xbfSurvey;;;\r\n;;;\r\nrow;", "c%d", "r%d;", "%g", ";", ";;\r\n", 1, 1},
        {"\t", "%c", "%d\t", "%g", "\t", "\r", 'A', 1},
        {"", "Column%d", NULL, "\"%g\"", ",", ",\n", 1, 1},
    };
    for (size_t i = 0; i < TALUS_COUNT(STYLES); i++) {
        write_table("a.csv", STYLES[i]);
        messages said;
        talus_terrain *const terrain = load(OPTIONS("a.csv"), &said);
        require(terrain->width == WIDTH && terrain->height == HEIGHT && !said.warnings[0],
                "style %zu: %s%s", i, said.notes, said.warnings);
        assert_says(said.notes, "a table of heights");
        assert_asymmetric(terrain, WIDTH, HEIGHT, 1, BASE);
    }
    assert_refused(OPTIONS("a.csv", .units = TALUS_UNITS_METRES), TALUS_ERROR_ARGUMENT, "a table");
    assert_cancellable(OPTIONS("a.csv"), 4);
}

static void labels_that_are_coordinates_place_the_table(void **state)
{
    (void)state;
    const char *const corners[] = {",", "y,", "y\\x,", "0,"};
    for (size_t i = 0; i < TALUS_COUNT(corners); i++) {
        write_table("a.csv", (style){corners[i], "%d", "%d,", "%g", ",", "\n", 70000, 30});
        talus_terrain *const terrain = load(OPTIONS("a.csv"), NULL);
        assert_true(terrain->width == WIDTH && terrain->cell_x == 30 && terrain->cell_y == 30);
        assert_near(talus_sample(terrain, 3, 0), BASE + asymmetric(3, HEIGHT - 1), 0);
        talus_terrain_destroy(terrain);
    }
    write_table("a.csv", (style){"easting,", "%d", "%d,", "%g", ",", "\n", 70000, 30});
    talus_terrain *const terrain = load(OPTIONS("a.csv"), NULL);
    assert_int_equal(terrain->width, HEIGHT);
    assert_near(talus_sample(terrain, 3, 0), BASE + asymmetric(WIDTH - 1, 3), 0);
    talus_terrain_destroy(terrain);
}

static void empty_cells_are_voids(void **state)
{
    (void)state;
    write_text("a.csv", ",,13,14,15\n,,,,\n31,NA,33,34,\n,42,#N/A,44,45\n");
    messages said;
    talus_terrain *const terrain =
        try_load_with(OPTIONS("a.csv"), MORE(.layout = TALUS_LAYOUT_GRID), &said, NULL);
    assert_true(terrain && terrain->width == 5 && terrain->height == 4);
    assert_int_equal(terrain->void_count, 11);
    assert_true(talus_sample(terrain, 2, 0) == 13 && talus_sample(terrain, 0, 2) == 31);
    talus_terrain_destroy(terrain);
}

static void a_bad_table_is_refused_with_its_line(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"1,2,3,4\n5,6,7\n9,10,11,12\n", "line 3 has 4 fields, but line 2 has 3"},
        {"1 2 3 4\n5 6 7 8\n9 10 11", "line 3 has 3 fields, but line 2 has 4, so the file may be"},
        {"1,2,3,4\n5,6,x7,8\n", "line 2: field 3: a height is not a number: x7"},
        {"1,2,3,4\n5,6,7,8\n#REF!,1,1,1\n", "line 3: field 1"},
        {"1,2,3,4O,5\n5,6,7,8,9\n5,6,7,8,9\n", "line 1: field 4"},
        {"1.5;2;3\n1,5;2;3\n", "both '.' and ','"},
        {"a,1,2\nb,3,4\nTotal,4,6\n", "line 3: field 1: totals"},
        {"1 2 3\n", "fewer than two rows"},
    };
    for (size_t i = 0; i < TALUS_COUNT(CASES); i++) {
        write_text("a.txt", CASES[i][0]);
        talus_error error;
        assert_null(
            try_load_with(OPTIONS("a.txt"), MORE(.layout = TALUS_LAYOUT_GRID), NULL, &error));
        assert_says(error.message, CASES[i][1]);
    }
}

static void layout_settles_what_is_ambiguous(void **state)
{
    (void)state;
    write_text("a.csv", "1,8,3,6,2\n9,2,7,1,8\n4,9,1,8,3\n7,3,9,2,6\n");
    assert_refused(OPTIONS("a.csv"), TALUS_ERROR_FORMAT, "layout=points or layout=grid");
    talus_terrain *terrain =
        try_load_with(OPTIONS("a.csv"), MORE(.layout = TALUS_LAYOUT_GRID), NULL, NULL);
    assert_true(terrain && terrain->width == 5 && talus_sample(terrain, 1, 2) == 9);
    talus_terrain_destroy(terrain);
    terrain = try_load_with(OPTIONS("a.csv"), MORE(.layout = TALUS_LAYOUT_POINTS), NULL, NULL);
    assert_true(terrain && terrain->width == 257 && terrain->max == 9);
    talus_terrain_destroy(terrain);
}

static void a_list_whose_columns_are_alike_is_points_with_a_warning(void **state)
{
    (void)state;
    FILE *const file = fopen("a.txt", "w");
    for (int i = 0; i < 100; i++) {
        const int at = i * 37 % 100, height = 1000 + at * 7 % 20;
        fprintf(file, "%d %d %d %d\n", 1000 + at % 10 * 20, 1000 + at / 10 * 20, height,
                height + 1);
    }
    fclose(file);
    messages said;
    talus_terrain *const terrain = load(OPTIONS("a.txt"), &said);
    assert_true(terrain->width == 10 && terrain->height == 10 && terrain->max == 1019);
    assert_says(said.warnings, "layout=grid");
    talus_terrain_destroy(terrain);
}

static void points_with_more_columns_stay_points(void **state)
{
    (void)state;
    const talus_vec2 origins[] = {{0, 0}, {500000, 4000000}, {1000, 1000}};
    const int extras[] = {1, 3, 7, 30};
    talus_random random = {6};
    for (int trial = 0; trial < 48; trial++) {
        const talus_vec2 origin = origins[trial % 3];
        const int side = trial < 24 ? 4 : 12;
        char text[32768] = "", *end = text;
        for (int i = 0; i < side * side; i++) {
            const int column = i % side, row = i / side;
            end += sprintf(end, "%.1f %.1f %d", origin.x + 100 * column, origin.y - 100 * row,
                           asymmetric(column, row));
            for (int extra = 0; extra < extras[trial % 4]; extra++)
                end += sprintf(end, " %d", talus_random_int(&random, 0, trial % 4 == 3 ? 1 : 255));
            end += sprintf(end, "\n");
        }
        write_text("a.xyz", text);
        assert_asymmetric(load(OPTIONS("a.xyz"), NULL), side, side, 1, 0);
    }
}

static void options_of_any_version_are_taken(void **state)
{
    (void)state;
    write_table("a.csv", (style){"", NULL, NULL, "%g", ",", "\n", 0, 1});
    struct {
        talus_load_options known;
        double later;
    } newer = {.known.size = sizeof newer};
    talus_error error;
    assert_asymmetric(try_load_with(OPTIONS("a.csv"), &newer.known, NULL, NULL), WIDTH, HEIGHT, 1,
                      BASE);
    newer.later = 1;
    assert_null(try_load_with(OPTIONS("a.csv"), &newer.known, NULL, &error));
    assert_int_equal(error.code, TALUS_ERROR_UNSUPPORTED);
    const talus_load_options older = {.size = sizeof older.size, .layout = TALUS_LAYOUT_POINTS};
    assert_asymmetric(try_load_with(OPTIONS("a.csv"), &older, NULL, NULL), WIDTH, HEIGHT, 1, BASE);
    assert_null(try_load_with(OPTIONS("a.csv"), &(talus_load_options){0}, NULL, &error));
    assert_int_equal(error.code, TALUS_ERROR_ARGUMENT);
}

typedef struct npy_desc {
    const char *type, *shape;
    bool by_columns;
    int version;
} npy_desc;

static void write_npy(npy_desc desc, const void *values, size_t size)
{
    char file[8192] = "\x93NUMPY";
    const size_t start = desc.version == 1 ? 10 : 12;
    const int length = sprintf(file + start, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }\n",
                               desc.type, desc.by_columns ? "True" : "False", desc.shape);
    file[6] = (char)desc.version;
    file[8] = (char)length;
    memcpy(file + start + length, values, size);
    remove("a.npy");
    write_file("a.npy", file, start + (size_t)length + size);
}

/* The bits of a whole number from -1024 to 1024, as a value of that kind and size. */
static uint64_t bits_of(int value, char kind, int size)
{
    if (kind != 'f' || value == 0)
        return (uint64_t)(int64_t)value;
    const int fraction_bits = size == 2 ? 10 : size == 4 ? 23 : 52;
    const int bias = (1 << (8 * size - 2 - fraction_bits)) - 1, exponent = ilogb(value);
    const double fraction = ldexp(abs(value), fraction_bits - exponent) - ldexp(1, fraction_bits);
    return (uint64_t)(value < 0) << (8 * size - 1) | (uint64_t)(bias + exponent) << fraction_bits |
           (uint64_t)fraction;
}

static void every_type_and_order_of_array_loads(void **state)
{
    (void)state;
    static const char *const TYPES[] = {"i1", "u1", "i2", "u2", "i4", "u4",
                                        "i8", "u8", "f2", "f4", "f8"};
    for (size_t i = 0; i < 4 * TALUS_COUNT(TYPES); i++) {
        const char *const name = TYPES[i / 4];
        const int size = name[1] - '0', offset = *name == 'u' ? 50 : -100;
        const bool big = i % 2, by_columns = i / 2 % 2;
        uint8_t bytes[8 * WIDTH * HEIGHT];
        for (int k = 0; k < WIDTH * HEIGHT; k++) {
            const int height =
                by_columns ? asymmetric(k / HEIGHT, k % HEIGHT) : asymmetric(k % WIDTH, k / WIDTH);
            for (int byte = 0; byte < size; byte++)
                bytes[k * size + (big ? size - 1 - byte : byte)] =
                    (uint8_t)(bits_of(height + offset, *name, size) >> 8 * byte);
        }
        char type[16];
        snprintf(type, sizeof type, "'%c%s'", big ? '>' : '<', name);
        write_npy((npy_desc){type, i % 3 ? "(9, 12)" : "(1, 9L, 12L)", by_columns, 1 + (int)i % 3},
                  bytes, (size_t)size * WIDTH * HEIGHT);
        assert_asymmetric(load(OPTIONS("a.npy"), NULL), WIDTH, HEIGHT, 1, offset);
    }
    assert_cuts_are_noticed(OPTIONS("a.npy"), 7, false);
    assert_cancellable(OPTIONS("a.npy"), 3);
}

static void an_array_of_points_is_gridded(void **state)
{
    (void)state;
    for (int by_columns = 0; by_columns < 2; by_columns++) {
        enum { COUNT = WIDTH * HEIGHT };
        double values[3 * COUNT];
        for (int i = 0; i < COUNT; i++) {
            const int column = i % WIDTH, row = i / WIDTH;
            const double point[] = {500000.25 + 30 * column, 4e6 - 30 * row,
                                    asymmetric(column, row)};
            for (int axis = 0; axis < 3; axis++)
                values[by_columns ? axis * COUNT + i : 3 * i + axis] = point[axis];
        }
        write_npy((npy_desc){"'=f8'", "(108, 3)", by_columns, 1}, values, sizeof values);
        assert_asymmetric(load(OPTIONS("a.npy"), NULL), WIDTH, HEIGHT, 1, 0);
    }
}

static void what_may_be_misread_gets_a_warning(void **state)
{
    (void)state;
    write_text("a.tsv", "1,501\t1,502\t1,503\t1,504\n1,511\t1,512\t1,513\t1,514\n");
    messages said;
    talus_terrain_destroy(
        try_load_with(OPTIONS("a.tsv"), MORE(.layout = TALUS_LAYOUT_GRID), &said, NULL));
    assert_says(said.warnings, "if they separate thousands");

    write_text("a.csv", "X,Y,Z,elev\n0,0,0,51\n900,0,0,52\n0,900,0,53\n900,900,0,54\n");
    talus_terrain_destroy(load(OPTIONS("a.csv"), &said));
    assert_says(said.warnings, "every height is 0");

    const uint8_t rows[3][20] = {{0}};
    write_npy((npy_desc){.type = "'|u1'", .shape = "(3, 20)", .version = 1}, rows, sizeof rows);
    talus_terrain_destroy(load(OPTIONS("a.npy"), &said));
    assert_says(said.warnings, "save its transpose");
}

static void other_arrays_are_explained(void **state)
{
    (void)state;
    const float values[] = {1, 0, 2, 0, 3, 0, 4, 9};
    write_npy((npy_desc){"'=c8'", "(2, 2)", false, 1}, values, sizeof values);
    messages said;
    talus_terrain *const terrain = load(OPTIONS("a.npy"), &said);
    assert_true(terrain->min == 1 && terrain->max == 4);
    assert_says(said.warnings, "real parts");
    talus_terrain_destroy(terrain);
    static const char *const CASES[][3] = {{"'<f4'", "(2, 2, 2)", "the shape (2, 2, 2)"},
                                           {"'<f4'", "(8,)", "the shape (8,)"},
                                           {"'|O'", "(2, 2)", "objects"},
                                           {"[('z', '<f4')]", "(2, 2)", "records"},
                                           {"'<f4'", "(99999999999, 99999999999)", "cut off"}};
    for (size_t i = 0; i < TALUS_COUNT(CASES); i++) {
        write_npy((npy_desc){CASES[i][0], CASES[i][1], false, 1}, values, sizeof values);
        assert_refused(OPTIONS("a.npy"), TALUS_ERROR_FORMAT, CASES[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_program_s_table_gives_the_same_terrain),
        cmocka_unit_test(labels_that_are_coordinates_place_the_table),
        cmocka_unit_test(empty_cells_are_voids),
        cmocka_unit_test(a_bad_table_is_refused_with_its_line),
        cmocka_unit_test(layout_settles_what_is_ambiguous),
        cmocka_unit_test(a_list_whose_columns_are_alike_is_points_with_a_warning),
        cmocka_unit_test(points_with_more_columns_stay_points),
        cmocka_unit_test(options_of_any_version_are_taken),
        cmocka_unit_test(every_type_and_order_of_array_loads),
        cmocka_unit_test(an_array_of_points_is_gridded),
        cmocka_unit_test(what_may_be_misread_gets_a_warning),
        cmocka_unit_test(other_arrays_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
