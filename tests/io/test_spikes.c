#include "io/fixtures.h"

enum { SIDE = 48 };

typedef struct grid {
    float at[SIDE][SIDE];
} grid;

/* From 500 to 641. */
static grid slope(void)
{
    grid ground;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            ground.at[row][column] = (float)(500 + column + 2 * row);
    return ground;
}

static messages said_of(const grid *ground, talus_load_desc desc)
{
    write_file(desc.path, ground, sizeof *ground);
    messages said;
    talus_terrain_destroy(load(desc, &said));
    return said;
}

static void a_spike_is_named_with_the_key_that_removes_it(void **state)
{
    (void)state;
    const float values[] = {32767, 0, -1234.5677F, 900};
    const int places[][2] = {{20, 12}, {0, 0}, {SIDE - 1, 5}, {SIDE - 1, SIDE - 1}};
    for (size_t i = 0; i < TALUS_COUNT(values); i++)
        for (size_t k = 0; k < TALUS_COUNT(places); k++) {
            grid ground = slope();
            ground.at[places[k][1]][places[k][0]] = values[i];
            ground.at[11][20] = NAN;
            const messages said = said_of(&ground, OPTIONS("a.r32", .z_scale = 0.3, .z_offset = 9));
            char words[64];
            snprintf(words, sizeof words, "column %d, row %d is a %s", places[k][0], places[k][1],
                     values[i] > 500 ? "spike" : "pit");
            assert_says(said.warnings, words);
            const char *const key = strstr(said.warnings, "nodata=");
            require(key, "%s", said.warnings);
            talus_terrain *const mended =
                load(OPTIONS("a.r32", .has_nodata = true, .nodata = strtod(key + 7, NULL)), NULL);
            assert_int_equal(mended->void_count, 2);
            talus_terrain_destroy(mended);
        }
}

static void several_spikes_and_a_patch_of_nodata_are_noticed(void **state)
{
    (void)state;
    grid ground = slope();
    ground.at[5][5] = 3000;
    ground.at[30][7] = ground.at[30][8] = 4000;
    messages said = said_of(&ground, OPTIONS("a.r32"));
    assert_says(said.warnings, "(3 samples stand out so): nodata=4000");
    for (int i = 0; i < 100; i++)
        ground.at[10 + i / 10][20 + i % 10] = 65535;
    said = said_of(&ground, OPTIONS("a.r32"));
    assert_says(said.warnings, "nodata=65535");
}

static void a_spike_among_points_does_not_blame_the_units(void **state)
{
    (void)state;
    FILE *const stream = fopen("a.xyz", "w");
    require(stream, "cannot write");
    for (int i = 0; i < 100; i++)
        fprintf(stream, "%d %d %d\n", 1000 + i % 10 * 30, 1000 - i / 10 * 30, i == 43 ? 32767 : i);
    fclose(stream);
    messages said;
    talus_terrain_destroy(load(OPTIONS("a.xyz"), &said));
    assert_says(said.warnings, "column 3, row 4 is a spike of 32767");
    assert_null(strstr(said.warnings, "unit"));
}

static void cliffs_walls_peaks_and_noise_are_no_spikes(void **state)
{
    (void)state;
    talus_random random = {12};
    for (int shape = 0; shape < 5; shape++) {
        grid ground;
        for (int row = 0; row < SIDE; row++)
            for (int column = 0; column < SIDE; column++) {
                const float distance = hypotf((float)column - 20, (float)row - 20);
                const float shapes[] = {column > 9 && row > 9 ? 65535 : 0,
                                        column == row && row > 9 ? 100 : 0, 100 / (1 + distance),
                                        (float)talus_random_real(&random, 0, 1),
                                        distance == 0 ? 1 : 0};
                ground.at[row][column] = shapes[shape];
            }
        const messages said = said_of(&ground, OPTIONS("a.r32"));
        require(!strstr(said.warnings, "nodata="), "shape %d: %s", shape, said.warnings);
    }
}

/* 300 points on a slope from 100 to 150, and one in the middle, on line 78, `error` off it. */
static void write_survey(double error, bool with_stray)
{
    FILE *const file = fopen("a.xyz", "w");
    talus_random random = {1};
    for (int line = 1; line <= 301; line++) {
        const double x = line == 78 ? 500 : talus_random_real(&random, 0, 1000);
        const double y = line == 78 ? 500 : talus_random_real(&random, 0, 1000);
        fprintf(file, "%.2f %.2f %.2f\n", line == 1 && with_stray ? 1e6 : x, y,
                100 + x / 20 + (line == 78 ? error : 0));
    }
    fclose(file);
}

static void a_lone_height_among_scattered_points_is_named_and_can_be_dropped(void **state)
{
    (void)state;
    messages said;
    write_survey(0, false);
    talus_terrain_destroy(load(OPTIONS("a.xyz"), NULL));
    const double errors[] = {-125, 70};
    for (size_t i = 0; i < TALUS_COUNT(errors); i++) {
        write_survey(errors[i], false);
        talus_terrain_destroy(load(OPTIONS("a.xyz"), &said));
        assert_says(said.warnings, "line 78 (500 500 ");
        assert_says(said.warnings, "strays=drop");
        write_survey(errors[i], true);
        talus_terrain *const terrain =
            try_load_with(OPTIONS("a.xyz"), MORE(.strays = TALUS_STRAYS_DROP), &said, NULL);
        assert_says(said.notes, "left out the point on line 78");
        assert_float_equal(talus_terrain_height(terrain, 0, 0), 125, 1);
        talus_terrain_destroy(terrain);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_spike_is_named_with_the_key_that_removes_it),
        cmocka_unit_test(several_spikes_and_a_patch_of_nodata_are_noticed),
        cmocka_unit_test(a_spike_among_points_does_not_blame_the_units),
        cmocka_unit_test(a_lone_height_among_scattered_points_is_named_and_can_be_dropped),
        cmocka_unit_test(cliffs_walls_peaks_and_noise_are_no_spikes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
