#include "support/support.h"

#include "math/scalar.h"
#include "talus/load.h"

#include <string.h>

static void the_first_row_is_north(void **state)
{
    (void)state;
    const float heights[] = {1, 2, 3, 4, 5, 9};
    talus_terrain *const terrain = talus_terrain_create(
        &(talus_terrain_desc){.width = 3, .height = 2, .heights = heights, .cell_x = 10}, NULL);
    assert_near(talus_terrain_height(terrain, -10, 5), 1, 0);
    assert_near(talus_terrain_height(terrain, 10, -5), 9, 0);
    /* The second cell's diagonal runs from 3 to 5, and not from 2 to 9. */
    assert_near(talus_terrain_height(terrain, 5, 0), 4, 1e-12);
    const talus_vec3 normal = talus_terrain_normal(terrain, -4, 3);
    assert_near(normal.x / normal.z, -0.1, 1e-12);
    assert_near(normal.y / normal.z, 0.3, 1e-12);
    assert_true(talus_terrain_exaggerate(terrain, 2, NULL));
    assert_near(talus_terrain_height(terrain, 99, -99), 18, 0);
    assert_true(talus_terrain_contains(terrain, 10, -5));
    assert_false(talus_terrain_contains(terrain, 10.01, 0));
    talus_terrain_destroy(terrain);
}

static void bad_descriptions_are_refused(void **state)
{
    (void)state;
    const float heights[] = {0, 0, 0, 0, 0, INFINITY};
    const struct {
        talus_terrain_desc desc;
        talus_status code;
        const char *words;
    } cases[] = {
        {{.width = 2, .height = 2}, TALUS_ERROR_ARGUMENT, "needs heights"},
        {{1, 4, heights, 0, 0}, TALUS_ERROR_ARGUMENT, "1x4"},
        {{70000, 2, heights, 0, 0}, TALUS_ERROR_LIMIT, "65535"},
        {{40000, 40000, heights, 0, 0}, TALUS_ERROR_LIMIT, "1073741824"},
        {{2, 2, heights, -1, 0}, TALUS_ERROR_ARGUMENT, "cells"},
        {{3, 2, heights, 0, 0}, TALUS_ERROR_ARGUMENT, "column 2, row 1"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        talus_error error;
        assert_null(talus_terrain_create(&cases[i].desc, &error));
        assert_int_equal(error.code, cases[i].code);
        require(strstr(error.message, cases[i].words), "%s", error.message);
    }
}

static void check_block(const talus_terrain *terrain, int level, int i, int j)
{
    float low = INFINITY, high = -INFINITY;
    for (int y = j << level; y <= talus_mini((j + 1) << level, terrain->height - 1); y++)
        for (int x = i << level; x <= talus_mini((i + 1) << level, terrain->width - 1); x++) {
            low = fminf(low, talus_sample(terrain, x, y));
            high = fmaxf(high, talus_sample(terrain, x, y));
        }
    const talus_range range = talus_pyramid_block(&terrain->pyramid, level, i, j);
    assert_true(range.low == low && range.high == high);
}

static void the_pyramid_follows_edits(void **state)
{
    (void)state;
    talus_random random = {1};
    for (int trial = 0; trial < 40; trial++) {
        const int width = talus_random_int(&random, 2, 300);
        const int height = talus_random_int(&random, 2, 40);
        talus_terrain *const terrain = random_terrain(&random, width, height);
        talus_region region = {.width = 2, .height = 1};
        region.column = talus_random_int(&random, 0, width - 2);
        region.row = talus_random_int(&random, 0, height - 1);
        assert_true(talus_terrain_edit(terrain, region, (float[]){-9000, 9000}, NULL));
        assert_false(talus_terrain_edit(terrain, region, (float[]){0, NAN}, NULL));
        assert_true(terrain->min == -9000 && terrain->max == 9000);
        for (int level = TALUS_PYRAMID_FINEST; level <= terrain->pyramid.top; level++)
            for (int j = 0; j < terrain->pyramid.levels[level].rows; j++)
                for (int i = 0; i < terrain->pyramid.levels[level].columns; i++)
                    check_block(terrain, level, i, j);
        talus_terrain_destroy(terrain);
    }
}

static void an_edit_clears_the_void_marks_under_it(void **state)
{
    (void)state;
    enum { SIDE = 21, COUNT = SIDE * SIDE };
    float heights[COUNT];
    for (int i = 0; i < COUNT; i++)
        heights[i] = i < SIDE ? 7 : NAN;
    write_file("voids.r32", heights, sizeof heights);
    talus_terrain *const terrain =
        talus_terrain_load(&(talus_load_desc){.path = "voids.r32", .cell_x = 1}, NULL);
    const talus_height_view view = talus_terrain_heights(terrain);
    assert_int_equal(talus_terrain_describe(terrain).voids, COUNT - SIDE);
    assert_false(talus_terrain_edit(terrain, (talus_region){0, 1, SIDE, 2}, heights, NULL));
    /* Twice, with the heights that are there already, and partly over data. */
    for (int i = 0; i < 2; i++)
        assert_true(talus_terrain_edit(terrain, (talus_region){1, 0, 3, 3}, heights, NULL));
    assert_true(talus_terrain_crater(terrain, 0, 0, 4.5, 10, NULL));
    size_t marked = 0;
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++) {
            const bool data = row == 0 || (row < 3 && column >= 1 && column < 4) ||
                              hypot(column - 10, row - 10) < 4.5;
            assert_int_equal(talus_height_is_void(&view, column, row), !data);
            marked += !data;
        }
    assert_int_equal(talus_terrain_describe(terrain).voids, marked);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_edit_clears_the_void_marks_under_it),
        cmocka_unit_test(the_first_row_is_north),
        cmocka_unit_test(bad_descriptions_are_refused),
        cmocka_unit_test(the_pyramid_follows_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
