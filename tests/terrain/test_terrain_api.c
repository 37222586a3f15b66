/* What a game asks of a terrain, through the public headers. */
#include "support/support.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "talus/talus.h"

#include <limits.h>
#include <string.h>

#define assert_same_vec3(a, b, tolerance)                                                          \
    assert_near(talus_vec3_length(talus_vec3_sub(a, b)), 0, tolerance)

static talus_region random_region(talus_random *random, int width, int height)
{
    const int column = talus_random_int(random, 0, width - 1);
    const int row = talus_random_int(random, 0, height - 1);
    return (talus_region){column, row, talus_random_int(random, 1, width - column),
                          talus_random_int(random, 1, height - row)};
}

static void the_grid_and_the_world_convert(void **state)
{
    (void)state;
    const float heights[] = {1, 2, 3, 4, 5, 9};
    talus_terrain *const terrain =
        talus_terrain_create(&(talus_terrain_desc){3, 2, heights, 10, 4}, NULL);
    assert_true(talus_terrain_exaggerate(terrain, 2, NULL));
    const talus_vec3 grid = {2, 1, 9}, world = {10, -2, 18}, extent = {20, 4, 16};
    assert_same_vec3(talus_terrain_to_world(terrain, grid), world, 0);
    assert_same_vec3(talus_terrain_to_grid(terrain, world), grid, 0);
    assert_same_vec3(talus_terrain_extent(terrain), extent, 0);
    assert_near(talus_terrain_elevation(terrain, 10, 0), 6, 0);
    assert_near(talus_terrain_height(terrain, 10, 0), 12, 0);
    assert_false(talus_terrain_transform(terrain, &(talus_affine){0}));
    assert_null(talus_terrain_crs(terrain));
    assert_false(talus_terrain_latitude_longitude(terrain, 0, 0, NULL, NULL));
    assert_null(talus_terrain_heights(terrain).voids);
    talus_terrain_destroy(terrain);
}

static void the_view_marks_exactly_the_voids(void **state)
{
    (void)state;
    enum { WIDTH = 37, HEIGHT = 5 };
    float values[WIDTH * HEIGHT];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        values[i] = i % 7 == 0 || (i > 60 && i < 90) ? NAN : (float)i;
    write_file("voids.r32", values, sizeof values);
    talus_terrain *const terrain = talus_terrain_load(
        &(talus_load_desc){.path = "voids.r32", .width = WIDTH, .height = HEIGHT}, NULL);
    const talus_height_view view = talus_terrain_heights(terrain);
    assert_memory_equal(&view.region, (&(talus_region){0, 0, WIDTH, HEIGHT}), sizeof view.region);
    size_t voids = 0;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const bool is_void = talus_height_is_void(&view, i % WIDTH, i / WIDTH);
        const float height = talus_height_at(&view, i % WIDTH, i / WIDTH);
        assert_true(is_void ? isnan(values[i]) && isfinite(height) : height == values[i]);
        voids += is_void;
    }
    assert_int_equal(voids, talus_terrain_describe(terrain).voids);
    talus_terrain_destroy(terrain);
}

static talus_range exact_range(const talus_height_view *view, talus_region region, int margin)
{
    talus_range range = {INFINITY, -INFINITY};
    region = talus_region_grow(region, margin, view->region);
    for (int row = region.row; row < region.row + region.height; row++)
        for (int column = region.column; column < region.column + region.width; column++) {
            range.low = talus_minf(range.low, talus_height_at(view, column, row));
            range.high = talus_maxf(range.high, talus_height_at(view, column, row));
        }
    return range;
}

static void bounds_hold_a_region_and_little_more(void **state)
{
    (void)state;
    talus_random random = {1};
    for (int trial = 0; trial < 60; trial++) {
        const int width = talus_random_int(&random, 2, 130);
        const int height = talus_random_int(&random, 2, 70);
        talus_terrain *const terrain = random_terrain(&random, width, height);
        const talus_height_view view = talus_terrain_heights(terrain);
        for (int i = 0; i < 40; i++) {
            const talus_region region = random_region(&random, width, height);
            const talus_range bounds = talus_terrain_bounds(terrain, region);
            const talus_range inner = exact_range(&view, region, 0);
            const talus_range outer =
                exact_range(&view, region, 4 + 2 * talus_maxi(region.width, region.height));
            assert_true(outer.low <= bounds.low && bounds.low <= inner.low);
            assert_true(outer.high >= bounds.high && bounds.high >= inner.high);
        }
        const talus_range all =
            talus_terrain_bounds(terrain, (talus_region){-9, -9, INT_MAX, INT_MAX});
        const talus_terrain_info info = talus_terrain_describe(terrain);
        assert_true(all.low == info.min && all.high == info.max);
        talus_terrain_destroy(terrain);
    }
}

static void a_copy_follows_edits_however_far_behind(void **state)
{
    (void)state;
    enum { SIDE = 20 };
    talus_random random = {2};
    talus_terrain *const terrain = random_terrain(&random, SIDE, SIDE);
    const talus_height_view view = talus_terrain_heights(terrain);
    float copy[SIDE * SIDE], edit[SIDE * SIDE];
    memcpy(copy, view.samples, sizeof copy);
    uint64_t revision = talus_terrain_revision(terrain);
    for (int behind = 0; behind < 40; behind++) {
        for (int i = 0; i < behind; i++) {
            for (int k = 0; k < SIDE * SIDE; k++)
                edit[k] = (float)talus_random_real(&random, 0, 99);
            assert_true(
                talus_terrain_edit(terrain, random_region(&random, SIDE, SIDE), edit, NULL));
        }
        assert_int_equal(talus_terrain_revision(terrain), revision + (uint64_t)behind);
        int regions = 0;
        for (talus_region at; talus_terrain_next_edit(terrain, &revision, &at); regions++)
            for (int row = at.row; row < at.row + at.height; row++)
                memcpy(copy + talus_height_index(&view, at.column, row),
                       talus_heights_from(&view, at.column, row), (size_t)at.width * sizeof *copy);
        assert_true(regions == behind || (regions == 1 && behind > 8));
        assert_int_equal(revision, talus_terrain_revision(terrain));
        assert_memory_equal(copy, view.samples, sizeof copy);
    }
    talus_terrain_destroy(terrain);
}

/* Central differences are exact for z = x^2 / 50 - y / 4. */
static void the_smooth_normal_is_that_of_the_true_surface(void **state)
{
    (void)state;
    float heights[9 * 5];
    for (int row = 0; row < 5; row++)
        for (int column = 0; column < 9; column++)
            heights[9 * row + column] = (float)(pow(5 * (column - 4), 2) / 50 - (2 - row) * 0.5);
    talus_terrain *const terrain =
        talus_terrain_create(&(talus_terrain_desc){9, 5, heights, 5, 2}, NULL);
    assert_true(talus_terrain_exaggerate(terrain, 1.5, NULL));
    for (int x = -15; x <= 15; x++) {
        const talus_vec3 truth = talus_vec3_unit((talus_vec3){-1.5 * x / 25, 1.5 / 4, 1});
        assert_same_vec3(talus_terrain_smooth_normal(terrain, x, 0.1 * x), truth,
                         x % 5 == 0 ? 1e-12 : 0.01);
    }
    assert_same_vec3(talus_terrain_smooth_normal(terrain, 999, -999),
                     talus_terrain_smooth_normal(terrain, 20, -4), 0);
    talus_terrain_destroy(terrain);
}

static void the_smooth_normal_does_not_jump_at_an_edge(void **state)
{
    (void)state;
    talus_random random = {3};
    talus_terrain *const terrain = random_terrain(&random, 12, 9);
    for (int y = 0; y <= 16; y++)
        for (int x = 0; x <= 22; x++) {
            const talus_vec3 at = talus_terrain_to_world(terrain, (talus_vec3){x / 2., y / 2., 0});
            const talus_vec3 normal =
                talus_terrain_smooth_normal(terrain, at.x - 1e-7, at.y - 2e-7);
            assert_same_vec3(talus_terrain_smooth_normal(terrain, at.x + 1e-7, at.y + 2e-7), normal,
                             1e-6);
            assert_near(talus_vec3_length(normal), 1, 1e-12);
        }
    talus_terrain_destroy(terrain);
}

static void the_presets_are_above_the_ground(void **state)
{
    (void)state;
    talus_random random = {4};
    talus_terrain *const terrain = random_terrain(&random, 200, 150);
    talus_camera camera = {.fov = 45, .width = 64};
    talus_camera_first_view(&camera, terrain);
    assert_true(camera.position.z >
                talus_terrain_height(terrain, camera.position.x, camera.position.y));
    talus_camera_lap(&camera, terrain, TALUS_LAP_FRAMES / 4.0);
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const double side = talus_min(extent.x, extent.y);
    const talus_vec3 north = {0, 0.3 * side, talus_terrain_describe(terrain).max + 0.01 * side};
    assert_same_vec3(camera.position, north, 1e-9);
    assert_true(camera.heading == 270 && camera.fov == 45 && camera.width == 64);
    talus_terrain_destroy(terrain);
}

#define assert_bad_argument(call)                                                                  \
    assert_true((error.code = TALUS_OK, !(call) && error.code == TALUS_ERROR_ARGUMENT))

static void what_can_fail_refuses_null(void **state)
{
    (void)state;
    talus_error error;
    float numbers[3] = {0};
    const talus_arrays arrays = {1, 1, numbers, (uint32_t[]){0}, (uint32_t[]){0, 0, 0}};
    assert_bad_argument(talus_terrain_create(NULL, &error));
    assert_bad_argument(talus_terrain_create_with(NULL, (talus_compute){0}, &error));
    assert_bad_argument(talus_terrain_load(NULL, &error));
    assert_bad_argument(talus_terrain_exaggerate(NULL, 2, &error));
    assert_bad_argument(talus_terrain_edit(NULL, (talus_region){0, 0, 1, 1}, numbers, &error));
    assert_bad_argument(talus_terrain_crater(NULL, 0, 0, 1, 1, &error));
    assert_bad_argument(talus_drape_load(NULL, "a.png", NULL, &error));
    assert_bad_argument(talus_drape_load(&(talus_drape){0}, NULL, NULL, &error));
    assert_bad_argument(talus_image_load(NULL, "a.png", &error));
    assert_bad_argument(talus_image_load(&(talus_image){0}, NULL, &error));
    assert_bad_argument(talus_arrays_normals(&arrays, NULL, numbers, &error));
    assert_bad_argument(talus_arrays_normals(NULL, NULL, numbers, &error));
    assert_bad_argument(talus_arrays_texcoords(&arrays, NULL, NULL, numbers, &error));
    assert_bad_argument(talus_arrays_texcoords(NULL, NULL, NULL, numbers, &error));
    assert_bad_argument(talus_export_kind_of(NULL, &error));
    assert_bad_argument(talus_export(NULL, NULL, &error));
    assert_bad_argument(
        talus_export(&(talus_export_desc){.path = "a.stl", .arrays = arrays}, NULL, &error));
}

static void the_rest_gives_zeros_for_null(void **state)
{
    (void)state;
    const talus_vec3 zero = {0}, some = {1, 2, -3};
    talus_terrain_destroy(NULL);
    talus_terrain_set_compute(NULL, (talus_compute){0});
    talus_image_release(NULL);
    talus_camera camera = {.heading = 7};
    talus_camera_first_view(&camera, NULL);
    talus_camera_lap(&camera, NULL, 1);
    assert_true(camera.heading == 7);
    assert_int_equal(talus_terrain_describe(NULL).width, 0);
    assert_null(talus_terrain_heights(NULL).samples);
    assert_same_vec3(talus_terrain_extent(NULL), zero, 0);
    assert_same_vec3(talus_terrain_to_grid(NULL, some), zero, 0);
    assert_same_vec3(talus_terrain_to_world(NULL, some), zero, 0);
    assert_same_vec3(talus_terrain_normal(NULL, 0, 0), zero, 0);
    assert_same_vec3(talus_terrain_smooth_normal(NULL, 0, 0), zero, 0);
    assert_true(talus_terrain_bounds(NULL, (talus_region){0, 0, 1, 1}).high == 0);
    assert_true(talus_terrain_height(NULL, 0, 0) == 0 && talus_terrain_elevation(NULL, 0, 0) == 0);
    assert_false(talus_terrain_contains(NULL, 0, 0));
    assert_false(talus_terrain_ray(NULL, zero, some, NULL));
    assert_false(talus_terrain_ray_within(NULL, zero, some, 1, NULL));
    assert_int_equal(talus_terrain_revision(NULL), 0);
    assert_false(talus_terrain_next_edit(NULL, &(uint64_t){1}, &(talus_region){0}));
    assert_false(talus_terrain_transform(NULL, &(talus_affine){0}));
    assert_null(talus_terrain_crs(NULL));
    assert_false(talus_terrain_latitude_longitude(NULL, 0, 0, &(double){0}, &(double){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grid_and_the_world_convert),
        cmocka_unit_test(the_view_marks_exactly_the_voids),
        cmocka_unit_test(bounds_hold_a_region_and_little_more),
        cmocka_unit_test(a_copy_follows_edits_however_far_behind),
        cmocka_unit_test(the_smooth_normal_is_that_of_the_true_surface),
        cmocka_unit_test(the_smooth_normal_does_not_jump_at_an_edge),
        cmocka_unit_test(the_presets_are_above_the_ground),
        cmocka_unit_test(what_can_fail_refuses_null),
        cmocka_unit_test(the_rest_gives_zeros_for_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
