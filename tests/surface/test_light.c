#include "surface/fixtures.h"

#include "math/scalar.h"
#include "util/memory.h"

static double slope(double x, double y)
{
    return 500.3 + 0.21 * x - 0.13 * y;
}

static double tower(double x, double y)
{
    return hypot(x, y) < 80 ? 200.5 : 0.5;
}

static double well(double x, double y)
{
    return 300 - tower(x, y);
}

static double terraces(double x, double y)
{
    (void)y;
    return round(500 + x / 40);
}

static double extremes(double x, double y)
{
    return fmod(fabs(x + y), 20) < 10 ? TALUS_MAX_HEIGHT : -TALUS_MAX_HEIGHT;
}

static void a_plane_is_lit_evenly_up_to_its_edges(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(150, 70, slope);
    assert_true(talus_terrain_exaggerate(terrain, 2, NULL));
    const talus_vec3 normal = talus_terrain_normal(terrain, 0, 0);
    for (int azimuth = 0; azimuth < 360; azimuth += 50) {
        const talus_sun sun = {azimuth, 50};
        talus_surface *const surface = surface_of(terrain, (talus_surface_desc){.sun = &sun});
        const talus_shading_constants shading = talus_shading_at(terrain, sun, (talus_look){0}, 0);
        const double cosine = normal.x * shading.to_sun[0] + normal.y * shading.to_sun[1] +
                              normal.z * shading.to_sun[2];
        const talus_rgba *const light = light_of(surface).pixels;
        for (size_t k = 0; k < talus_sample_count(terrain); k++) {
            assert_near(light[k].r, 255 * cosine, 0.6);
            assert_int_equal(light[k].g, 255);
            assert_near(light[k].b, light[0].b, 1);
        }
        talus_surface_destroy(surface);
    }
    talus_terrain_destroy(terrain);
}

static void a_shadow_has_the_right_direction_and_length(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(161, 141, tower);
    const double tip = 80 + 200 / tan(talus_radians(25));
    for (int azimuth = -30; azimuth < 360; azimuth += 15) {
        const talus_surface_desc desc = {.sun = &(talus_sun){azimuth, 25},
                                         .max_side = azimuth % 2 ? 81 : 0};
        talus_surface *const surface = surface_of(terrain, desc);
        const double x = -sin(talus_radians(azimuth)), y = -cos(talus_radians(azimuth));
        assert_int_equal(light_at(surface, x * (tip - 100), y * (tip - 100)).g, 0);
        assert_in_range(light_at(surface, x * (tip - 10), y * (tip - 10)).g, 20, 235);
        assert_int_equal(light_at(surface, x * (tip + 80), y * (tip + 80)).g, 255);
        assert_int_equal(light_at(surface, x * 300 + y * 150, y * 300 - x * 150).g, 255);
        assert_int_equal(light_at(surface, -x * 150, -y * 150).g, 255);
        talus_surface_destroy(surface);
    }
    talus_terrain_destroy(terrain);
}

static void a_well_sees_little_of_the_sky(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(101, 101, well);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    assert_in_range(light_at(surface, 0, 0).b, 1, 100);
    assert_int_equal(light_at(surface, 150, 0).b, 255);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

static void rounded_heights_show_no_terraces(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(100, 20, terraces);
    talus_surface *const surface =
        surface_of(terrain, (talus_surface_desc){.sun = &(talus_sun){270, 20}});
    /* Central differences would swing by 12. */
    for (int x = -400; x < 400; x += 10)
        assert_near(light_at(surface, x, 0).r, 255 * sin(talus_radians(20) + atan(1 / 40.0)), 4);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

static void any_sun_suits_any_terrain(void **state)
{
    (void)state;
    const int sizes[][4] = {{2, 2, 2, 2}, {32769, 2, 8193, 2}, {3, 8200, 3, 4101}};
    const talus_sun suns[] = {{1e300, 90}, {45, 0}, {-90, -90}};
    for (size_t k = 0; k < TALUS_COUNT(sizes); k++) {
        talus_terrain *const terrain = shaped_terrain(sizes[k][0], sizes[k][1], extremes);
        terrain->cell_x = k % 2 ? TALUS_MIN_CELL : TALUS_MAX_CELL;
        assert_true(talus_terrain_exaggerate(terrain, TALUS_MAX_EXAGGERATION, NULL));
        talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
        for (size_t s = 0; s < TALUS_COUNT(suns); s++)
            assert_true(talus_surface_move_sun(surface, suns[s], NULL));
        assert_int_equal(light_of(surface).width, sizes[k][2]);
        assert_int_equal(light_of(surface).height, sizes[k][3]);
        assert_int_equal(light_at(surface, 0, 0).r, 0);
        talus_surface_destroy(surface);
        talus_terrain_destroy(terrain);
    }
}

static void bad_arguments_change_nothing(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(9, 9, slope);
    talus_surface *const surface = talus_surface_create(terrain, NULL, NULL);
    require(surface, "no surface");
    talus_error error;
    const talus_sun suns[] = {{NAN, 10}, {INFINITY, 10}, {0, 90.5}, {0, NAN}};
    for (size_t k = 0; k < TALUS_COUNT(suns); k++) {
        assert_false(talus_surface_move_sun(surface, suns[k], &error));
        assert_int_equal(error.code, TALUS_ERROR_ARGUMENT);
        assert_null(talus_surface_create(terrain, &(talus_surface_desc){.sun = &suns[k]}, NULL));
    }
    assert_near(talus_surface_describe(surface).sun.elevation, TALUS_DEFAULT_SUN_ELEVATION, 0);
    assert_int_equal(revision_of(surface), 0);
    assert_null(talus_surface_create(NULL, NULL, NULL));
    assert_null(talus_surface_create(terrain, &(talus_surface_desc){.max_side = -1}, NULL));
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plane_is_lit_evenly_up_to_its_edges),
        cmocka_unit_test(a_shadow_has_the_right_direction_and_length),
        cmocka_unit_test(a_well_sees_little_of_the_sky),
        cmocka_unit_test(rounded_heights_show_no_terraces),
        cmocka_unit_test(any_sun_suits_any_terrain),
        cmocka_unit_test(bad_arguments_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
