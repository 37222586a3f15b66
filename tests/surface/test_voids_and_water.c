/* The colours and light of voids and of water. */
#include "fixtures.h"

#include "graphics/surface/rgb.h"
#include "support/with_voids.h"

static double plain(double x, double y)
{
    return 20 + 0.001 * (x + y);
}

static bool is_green(talus_rgba colour)
{
    return colour.g > colour.r && colour.g > colour.b + 20;
}

static bool is_blue(talus_rgba colour)
{
    return colour.b > colour.r + 30;
}

static void set_voids(talus_terrain *terrain, talus_surface *surface, talus_void_mode mode)
{
    assert_true(talus_terrain_set_voids(terrain, mode, NULL));
    talus_surface_sync(surface);
}

static void large_voids_are_grey_only_where_they_are_shown(void **state)
{
    (void)state;
    const talus_region voids[] = {{0, 0, 30, 80}, {60, 40, 2, 2}, {70, 0, 1, 80}};
    talus_terrain *const terrain = with_voids(shaped_terrain(80, 80, plain), voids, 3);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    for (int column = 0; column < 80; column++) {
        const talus_rgba exported = pixel_of(talus_surface_colours(surface).image, column, 40);
        assert_true(column < 30 ? code_of(exported) == TALUS_NEUTRAL_GROUND : is_green(exported));
        assert_true(is_green(pixel_of(albedo_of(surface), column, 40)));
    }
    assert_int_equal(talus_surface_cover(surface, -300, 0), TALUS_COVER_NONE);

    talus_surface *const filled = surface_of(terrain, (talus_surface_desc){0});
    set_voids(terrain, filled, TALUS_VOIDS_FILL);
    assert_same_image(albedo_of(filled), talus_surface_colours(surface).image);
    assert_same_image(albedo_of(filled), talus_surface_colours(filled).image);
    set_voids(terrain, filled, TALUS_VOIDS_SEA);
    assert_true(is_blue(pixel_of(albedo_of(filled), 20, 40)));
    assert_true(is_green(pixel_of(albedo_of(filled), 40, 40)));
    talus_surface_destroy(filled);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

/* Along the northern edge, so that the void south of it is filled with a high slope. */
static double northern_ridge(double x, double y)
{
    return fabs(x) < 200 && y > 460 ? 900 : 0;
}

static void ground_in_a_hole_casts_no_shadow(void **state)
{
    (void)state;
    const talus_region lake = {19, 2, 42, 70};
    talus_terrain *const terrain = with_voids(shaped_terrain(80, 80, northern_ridge), &lake, 1);
    talus_surface *const surface =
        surface_of(terrain, (talus_surface_desc){.sun = &(talus_sun){270, 8}});
    const talus_rgba beside_hole = light_at(surface, 260, 100);
    set_voids(terrain, surface, TALUS_VOIDS_FILL);
    const talus_rgba beside_fill = light_at(surface, 260, 100);
    assert_true(beside_fill.g == 0 && beside_fill.b < 245);
    assert_true(beside_hole.g == 255 && beside_hole.b == 255);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

static double beach(double x, double y)
{
    return 100 + 0.2 * x + 0.01 * y;
}

static void water_is_level_and_ends_at_the_shore(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(81, 81, beach);
    assert_true(talus_terrain_set_sea(terrain, (talus_sea){TALUS_SEA_LEVEL, 100.6}, NULL));
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    assert_true(talus_surface_describe(surface).water);
    assert_true(is_blue(albedo_at(surface, -20, 0)) && !is_blue(albedo_at(surface, 20, 0)));
    assert_true(albedo_at(surface, -300, 0).g < albedo_at(surface, -20, 0).g);
    assert_near(light_at(surface, -200, 0).r, 255 * sin(talus_radians(TALUS_DEFAULT_SUN_ELEVATION)),
                1);
    /* The share of water passes a half at x = 3. */
    assert_near(0.7 * light_at(surface, 0, 0).a + 0.3 * light_at(surface, 10, 0).a, 64, 2);
    assert_int_equal(talus_surface_cover(surface, 2, 0), TALUS_COVER_WATER);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

static double sea_floor(double x, double y)
{
    return x + 0.1 * y;
}

static void sea_off_leaves_a_sea_floor_dry(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(81, 81, sea_floor);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    assert_true(is_blue(albedo_at(surface, -200, 0)));
    assert_true(talus_terrain_set_sea(terrain, (talus_sea){.mode = TALUS_SEA_OFF}, NULL));
    talus_surface_sync(surface);
    assert_false(is_blue(albedo_at(surface, -200, 0)));
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

static void a_surface_follows_modes_and_edits_as_if_made_afresh(void **state)
{
    (void)state;
    talus_random random = {1};
    talus_terrain *const terrain = random_terrain_with_voids(&random, 200, 150);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    const double middle = (terrain->min + terrain->max) / 2;
    for (int i = 0; i < 12; i++) {
        assert_true(
            talus_terrain_set_sea(terrain, (talus_sea){(talus_sea_mode)(i % 3), middle}, NULL));
        set_voids(terrain, surface, (talus_void_mode)(i % 4));
        const talus_vec3 at = talus_terrain_to_world(terrain, (talus_vec3){20 + 14 * i, 70, 0});
        assert_true(talus_terrain_crater(terrain, at.x, at.y, 8 * terrain->cell_x, 60, NULL));
        talus_surface_sync(surface);
        talus_surface *const fresh =
            surface_of(terrain, (talus_surface_desc){.compute = {1, true}});
        assert_same_image(albedo_of(surface), albedo_of(fresh));
        assert_same_image(light_of(surface), light_of(fresh));
        talus_surface_destroy(fresh);
    }
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(large_voids_are_grey_only_where_they_are_shown),
        cmocka_unit_test(ground_in_a_hole_casts_no_shadow),
        cmocka_unit_test(water_is_level_and_ends_at_the_shore),
        cmocka_unit_test(sea_off_leaves_a_sea_floor_dry),
        cmocka_unit_test(a_surface_follows_modes_and_edits_as_if_made_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
