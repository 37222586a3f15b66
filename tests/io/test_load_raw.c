/* RAW files, and the options that every format shares. */
#include "io/fixtures.h"

#include "platform/system.h"

enum { SIDE = 128, SAMPLES = SIDE * SIDE };

/* With zeros, which take no room on most file systems. */
static void lengthen(const char *path, int64_t size)
{
    FILE *const stream = fopen(path, "r+b");
    require(stream && talus_stream_seek(stream, size - 1, SEEK_SET), "cannot open %s", path);
    assert_true(fputc(0, stream) == 0 && fclose(stream) == 0);
}

static void write_raw(const char *path, const float *values, size_t count, int bits, bool big)
{
    FILE *const stream = fopen(path, "wb");
    require(stream, "cannot write %s", path);
    for (size_t i = 0; i < count; i++) {
        uint32_t word;
        memcpy(&word, &values[i], sizeof word);
        word = bits == 32 ? word : (uint32_t)(int32_t)values[i];
        for (int shift = 0; shift < bits; shift += 8)
            fputc((int)(word >> (big ? bits - 8 - shift : shift) & 0xff), stream);
    }
    fclose(stream);
}

static void write_asymmetric(const char *path, int width, int height, int bits, bool big,
                             float scale)
{
    float values[144];
    for (int i = 0; i < width * height; i++)
        values[i] = scale * (float)asymmetric(i % width, i / width);
    write_raw(path, values, (size_t)width * (size_t)height, bits, big);
}

static void write_hills(const char *path, int bits, bool big, double middle, double relief)
{
    static float values[SAMPLES];
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            values[row * SIDE + column] =
                (float)(middle + relief * sin(column * 0.11) * cos(row * 0.07));
    write_raw(path, values, SAMPLES, bits, big);
}

static void every_depth_and_order_keeps_its_bits(void **state)
{
    (void)state;
    write_asymmetric("8.raw", 7, 7, 8, false, 1);
    assert_asymmetric(load(OPTIONS("8.raw"), NULL), 7, 7, 1, 0);
    write_asymmetric("16.RAW", 7, 7, 16, false, 601);
    assert_asymmetric(load(OPTIONS("16.RAW"), NULL), 7, 7, 601, 0);
    write_asymmetric("a.r16", 8, 4, 16, true, 601);
    assert_asymmetric(load(OPTIONS("a.r16", 8, 4, .endian = TALUS_ENDIAN_BIG), NULL), 8, 4, 601, 0);
    write_asymmetric("a.r32", 2, 2, 32, false, -320.574F);
    assert_asymmetric(load(OPTIONS("a.r32"), NULL), 2, 2, -320.574F, 0);
    write_asymmetric("a.bin", 3, 11, 32, true, 0.25F);
    assert_asymmetric(load(OPTIONS("a.bin", 3, 11, 32, TALUS_ENDIAN_BIG), NULL), 3, 11, 0.25, 0);
}

static void options_are_real_numbers(void **state)
{
    (void)state;
    write_asymmetric("a.raw", 5, 5, 8, false, 1);
    talus_terrain *const terrain = load(
        OPTIONS("a.raw", 5, .cell_x = 24.9, .cell_y = 30.8, .z_scale = -320.574, .z_offset = 0.125),
        NULL);
    assert_near(terrain->cell_x, 24.9, 0);
    assert_near(terrain->cell_y, 30.8, 0);
    assert_asymmetric(terrain, 5, 5, -320.574, 0.125);
}

static void a_cell_size_is_picked_and_told(void **state)
{
    (void)state;
    write_hills("a.raw", 16, false, 30000, 20000);
    messages said;
    talus_terrain *const terrain = load(OPTIONS("a.raw"), &said);
    const talus_vec3 extent = talus_terrain_extent(terrain);
    assert_near(extent.z / extent.x, 0.1, 0.01);
    assert_says(said.notes, "cell=3100");
    assert_says(said.notes, "128x128 samples of 16 bits");
    assert_string_equal(said.warnings, "");
    talus_terrain_destroy(terrain);
}

static void a_wrong_reading_gets_a_warning(void **state)
{
    (void)state;
    const struct {
        int bits;
        bool big;
        double middle;
        talus_load_desc desc;
        const char *advice;
    } cases[] = {
        {16, true, 3000, {.path = "a.raw"}, "endian=big"},
        {16, false, 3000, {.path = "a.raw", .endian = TALUS_ENDIAN_BIG}, "endian=little"},
        {32, true, 3000, {.path = "a.r32"}, "endian=big"},
        {32, false, 3000, {.path = "a.raw"}, "bits=32"},
        {16, false, 3000, {.path = "a.raw", 2 * SIDE, SIDE}, "bits=16"},
        {16, false, 100, {.path = "a.raw"}, "nodata=-32768"},
    };
    for (size_t i = 0; i < TALUS_COUNT(cases); i++) {
        write_hills(cases[i].desc.path, cases[i].bits, cases[i].big, cases[i].middle, 1900.3);
        messages said;
        talus_terrain_destroy(try_load(cases[i].desc, &said, NULL));
        assert_says(said.warnings, cases[i].advice);
    }
}

static void a_size_that_does_not_fit_is_explained(void **state)
{
    (void)state;
    write_asymmetric("a.raw", 12, 5, 8, false, 1);
    assert_refused(OPTIONS("a.raw"), TALUS_ERROR_FORMAT, "has 60 bytes");
    assert_refused(OPTIONS("a.raw"), TALUS_ERROR_FORMAT, "10x6 bits=8, or 6x5 bits=16, or 5x3");
    assert_refused(OPTIONS("a.raw", 8), TALUS_ERROR_FORMAT, "8x8 at 8 bits needs 64");
    assert_cuts_are_noticed(OPTIONS("a.raw", 12, 5, 8), 1, false);
}

static void nodata_never_becomes_a_height(void **state)
{
    (void)state;
    const float words[] = {-5, 10, 20, -32768}, floats[] = {NAN, 1, 2, 3, -3.4e38F, INFINITY};
    const float untagged[] = {7, -9999, 8, 9}, trench[] = {-9998, -9999, -9990, -9000};
    write_raw("words.r16", words, 4, 16, false);
    write_raw("floats.r32", floats, 6, 32, false);
    write_raw("untagged.r32", untagged, 4, 32, false);
    write_raw("trench.r32", trench, 4, 32, false);
    const struct {
        talus_load_desc desc;
        size_t voids;
        double min, max;
    } cases[] = {
        {{.path = "words.r16", .z_scale = 2, .has_nodata = true, .nodata = -32768}, 1, -10, 40},
        {{.path = "floats.r32", 3, 2}, 3, 1, 3},
        {{.path = "untagged.r32"}, 1, 7, 9},
        {{.path = "untagged.r32", .has_nodata = true, .nodata = 9}, 1, -9999, 8},
        {{.path = "trench.r32"}, 0, -9999, -9000},
    };
    for (size_t i = 0; i < TALUS_COUNT(cases); i++) {
        messages said;
        talus_terrain *const terrain = load(cases[i].desc, &said);
        assert_int_equal(terrain->void_count, cases[i].voids);
        assert_near(terrain->min, cases[i].min, 0);
        assert_near(terrain->max, cases[i].max, 0);
        talus_terrain_destroy(terrain);
    }
    write_file("zeros.raw", "\0\0\0", 4);
    assert_refused(OPTIONS("zeros.raw", .has_nodata = true), TALUS_ERROR_FORMAT, "every sample");
}

static void bad_options_and_files_are_refused(void **state)
{
    (void)state;
    write_asymmetric("a.raw", 4, 4, 8, false, 1);
    const talus_status bad = TALUS_ERROR_ARGUMENT;
    assert_refused(OPTIONS("a.raw", .grid = 9), bad, "grid= is only for scattered points");
    assert_refused(OPTIONS("a.raw", .units = TALUS_UNITS_METRES), bad, "units=");
    assert_refused(OPTIONS("a.raw", .encoding = TALUS_ENCODING_GREY), bad, "encoding=");
    assert_refused(OPTIONS("a.raw", .bits = 12), bad, "bits=");
    assert_refused(OPTIONS("a.raw", .cell_x = NAN), bad, "cell=");
    assert_refused(OPTIONS("a.raw", .z_scale = 1e99), bad, "heights lie within");
    assert_refused(OPTIONS("a.raw", -4), bad, "not a size");
    assert_refused(OPTIONS("a.raw", 16, 1), bad, "2x2");
    assert_refused(OPTIONS("a.raw", 40000), TALUS_ERROR_LIMIT, "limit");
    assert_refused(OPTIONS("missing.raw"), TALUS_ERROR_FILE, "No such file");
    talus_folder_create("empty");
    assert_refused(OPTIONS("empty"), TALUS_ERROR_FILE, "folder");
    lengthen("a.raw", INT64_C(50000) * 50000);
    assert_refused(OPTIONS("a.raw"), TALUS_ERROR_LIMIT, "limit");
    remove("a.raw");
    assert_null(talus_terrain_load(NULL, NULL));
}

static void a_long_strip_loads_and_can_be_cancelled(void **state)
{
    (void)state;
    write_text("strip.raw", "\1\2\3");
    lengthen("strip.raw", INT64_C(32769) * 33);
    assert_cancellable(OPTIONS("strip.raw", 32769, 33), 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_depth_and_order_keeps_its_bits),
        cmocka_unit_test(options_are_real_numbers),
        cmocka_unit_test(a_cell_size_is_picked_and_told),
        cmocka_unit_test(a_wrong_reading_gets_a_warning),
        cmocka_unit_test(a_size_that_does_not_fit_is_explained),
        cmocka_unit_test(nodata_never_becomes_a_height),
        cmocka_unit_test(bad_options_and_files_are_refused),
        cmocka_unit_test(a_long_strip_loads_and_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
