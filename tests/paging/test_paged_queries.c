/* Paged and resident terrain give the same answers. */
#include "paging/with_gaps.h"

#include "math/vector.h"
#include "support/test_source.h"

static talus_vec2 random_point(talus_random *random, const talus_terrain *terrain, double reach)
{
    const talus_vec3 extent = talus_terrain_extent(terrain);
    return (talus_vec2){extent.x * reach * (talus_random_real(random, 0, 1) - 0.5),
                        extent.y * reach * (talus_random_real(random, 0, 1) - 0.5)};
}

static void compare_rays(talus_random *random, const talus_terrain *terrain,
                         const talus_paged *paged)
{
    int hits = 0;
    for (int k = 0; k < 150; k++) {
        const talus_vec2 from = random_point(random, terrain, 1.3);
        const talus_vec2 to = random_point(random, terrain, 1.1);
        const double relief = talus_terrain_extent(terrain).z;
        const talus_vec3 origin = {from.x, from.y,
                                   talus_terrain_height(terrain, from.x, from.y) +
                                       relief * (talus_random_real(random, 0, 1) - 0.2)};
        const talus_vec3 direction =
            k % 10 ? (talus_vec3){to.x - from.x, to.y - from.y,
                                  talus_terrain_height(terrain, to.x, to.y) - origin.z}
                   : (talus_vec3){0, 0, -1};
        const double length = k % 3 ? INFINITY : talus_vec3_length(direction) / 2;
        talus_vec3 expected, exact, known;
        const bool hit = talus_terrain_ray_within(terrain, origin, direction, length, &expected);
        assert_true(talus_paged_ray(paged, origin, direction, length, &exact, NULL));
        assert_int_equal(!isnan(exact.x), hit);
        assert_int_equal(talus_terrain_ray_within(talus_paged_overview(paged), origin, direction,
                                                  length, &known),
                         hit);
        if (!hit)
            continue;
        assert_near(hypot(exact.x - expected.x, exact.y - expected.y), 0, 1e-4);
        assert_near(hypot(known.x - expected.x, known.y - expected.y), 0, 1e-4);
        assert_near(exact.z, expected.z, 1e-4);
        hits++;
    }
    assert_true(hits > 40);
}

static void compare_points(talus_random *random, const talus_terrain *terrain,
                           const talus_paged *paged)
{
    for (int k = 0; k < 200; k++) {
        const talus_vec2 at = random_point(random, terrain, 1.1);
        double z;
        assert_true(talus_paged_height(paged, at.x, at.y, &z, NULL));
        assert_near(z, talus_terrain_height(terrain, at.x, at.y), 1e-7);
        assert_near(talus_terrain_height(talus_paged_overview(paged), at.x, at.y), z, 1e-7);
        talus_probe expected, probe;
        const bool inside = talus_terrain_probe(terrain, at.x, at.y, &expected, NULL);
        assert_int_equal(talus_paged_probe(paged, at.x, at.y, &probe, NULL), inside);
        if (!inside)
            continue;
        assert_near(probe.height, expected.height, 1e-7);
        assert_near(probe.slope, expected.slope, 1e-7);
        assert_int_equal(probe.invented, expected.invented);
    }
}

static void compare_profiles(talus_random *random, const talus_terrain *terrain,
                             const talus_paged *paged)
{
    for (int k = 0; k < 10; k++) {
        const talus_profile_desc desc = {sizeof desc, random_point(random, terrain, 1),
                                         random_point(random, terrain, 1), 1 + k * k * 20};
        talus_profile expected, profile;
        assert_true(talus_profile_measure(terrain, &desc, &expected, NULL));
        assert_true(talus_paged_profile(paged, &desc, &profile, NULL));
        assert_int_equal(profile.count, expected.count);
        assert_near(profile.ground_distance, expected.ground_distance, 1e-6);
        assert_int_equal(profile.visible, expected.visible);
        assert_int_equal(profile.invented, expected.invented);
        talus_profile_release(&expected);
        talus_profile_release(&profile);
    }
}

static void compare(talus_random *random, talus_terrain *terrain, talus_paged *paged,
                    talus_void_mode mode)
{
    talus_terrain *const both[] = {terrain, talus_paged_overview(paged)};
    for (int k = 0; k < 2; k++)
        assert_true(talus_terrain_exaggerate(both[k], 1.5, NULL) &&
                    talus_terrain_set_voids(both[k], mode, NULL));
    talus_paged_sync(paged);
    load_all_pages(paged);
    compare_points(random, terrain, paged);
    compare_rays(random, terrain, paged);
    compare_profiles(random, terrain, paged);
}

static void queries_are_those_of_resident_terrain(void **state)
{
    (void)state;
    talus_random random = {4};
    talus_terrain *const terrain = random_terrain(&random, 411, 290);
    test_source source = {.terrain = terrain};
    talus_paged *const paged = page_source(&source);
    compare(&random, terrain, paged, TALUS_VOIDS_AUTO);
    talus_paged_destroy(paged);
    talus_terrain_destroy(terrain);
}

static void queries_follow_the_void_mode(void **state)
{
    (void)state;
    talus_random random = {5};
    talus_terrain *const terrain = terrain_with_gaps(&random, 380, 350);
    test_source source = {.terrain = terrain};
    talus_paged *const paged = page_source(&source);
    talus_terrain *const filled =
        talus_paged_read(paged, 0, talus_paged_level(paged, 0), NULL, NULL);
    assert_int_equal(filled->void_count, terrain->void_count);
    assert_true(filled->min >= terrain->min && filled->max <= terrain->max);
    assert_memory_equal(filled->holes.words, terrain->holes.words,
                        terrain->holes.stride * 349 * sizeof(uint32_t));
    compare(&random, filled, paged, TALUS_VOIDS_HOLE);
    compare(&random, terrain, paged, TALUS_VOIDS_SEA);
    talus_terrain_destroy(filled);
    talus_paged_destroy(paged);
    talus_terrain_destroy(terrain);
}

static void every_window_of_every_level_has_the_same_samples(void **state)
{
    (void)state;
    talus_random random = {6};
    talus_terrain *const terrain = terrain_with_gaps(&random, 1300, 270);
    test_source source = {.terrain = terrain};
    talus_paged *const paged = page_source(&source);
    talus_terrain *const whole =
        talus_paged_read(paged, 0, talus_paged_level(paged, 0), NULL, NULL);
    const talus_height_view all = talus_terrain_heights(whole);
    for (int k = 0; k < 66; k++) {
        const int level = k % 11;
        talus_region region = talus_paged_level(paged, level);
        region.column = (int)(talus_random_real(&random, 0, 1) * (region.width - 1));
        region.row = (int)(talus_random_real(&random, 0, 1) * (region.height - 1));
        region = talus_region_meet(talus_paged_level(paged, level),
                                   (talus_region){region.column, region.row, 2 + k, 40});
        talus_vec2 centre;
        talus_terrain *const window = talus_paged_read(paged, level, region, &centre, NULL);
        const talus_height_view part = talus_terrain_heights(window);
        for (int i = 0; i < region.width * region.height; i++) {
            const int x = i % region.width, y = i / region.width;
            const int column = talus_mini((region.column + x) << level, 1299);
            const int row = talus_mini((region.row + y) << level, 269);
            assert_true(talus_height_at(&part, x, y) == talus_height_at(&all, column, row));
            assert_int_equal(talus_height_is_void(&part, x, y),
                             talus_height_is_void(&all, column, row));
        }
        assert_near(talus_column_at(whole, centre.x - talus_terrain_extent(window).x / 2),
                    region.column << level, 1e-6);
        talus_terrain_destroy(window);
    }
    const talus_terrain *const overview = talus_paged_overview(paged);
    assert_int_equal(overview->width, 651);
    assert_true(overview->min == terrain->min && overview->max == terrain->max);
    assert_near(talus_terrain_extent(overview).x, talus_terrain_extent(terrain).x, 1e-6);
    assert_near(talus_terrain_extent(overview).y, talus_terrain_extent(terrain).y, 1e-6);
    talus_terrain_destroy(whole);
    talus_paged_destroy(paged);
    talus_terrain_destroy(terrain);
}

static void the_focus_brings_exact_heights(void **state)
{
    (void)state;
    talus_random random = {7};
    talus_terrain *const terrain = random_terrain(&random, 600, 600);
    test_source source = {.terrain = terrain};
    talus_paged *const paged = page_source(&source);
    const talus_vec3 at = talus_terrain_to_world(terrain, (talus_vec3){301, 257, 0});
    const double exact = talus_terrain_height(terrain, at.x, at.y);
    assert_true(fabs(talus_terrain_height(talus_paged_overview(paged), at.x, at.y) - exact) > 1e-3);
    const talus_terrain *const waiting = talus_paged_exact_overview(paged);
    talus_vec3 hit;
    assert_near(talus_terrain_height(waiting, at.x, at.y), exact, 1e-7);
    assert_true(
        talus_terrain_ray(waiting, (talus_vec3){at.x, at.y, 1e5}, (talus_vec3){0, 0, -1}, &hit));
    assert_near(hit.z, exact, 1e-6);
    talus_paged_focus(paged, at.x, at.y);
    talus_paged_update(paged);
    assert_true(talus_paged_describe(paged).pending > 0);
    assert_true(talus_paged_wait(paged, (talus_progress){0}, NULL));
    talus_paged_update(paged);
    assert_int_equal(talus_paged_describe(paged).pending, 0);
    assert_near(talus_terrain_height(talus_paged_overview(paged), at.x, at.y), exact, 1e-7);

    talus_error error;
    assert_null(talus_paged_read(paged, 1, (talus_region){300, 0, 2, 2}, NULL, &error));
    assert_int_equal(error.code, TALUS_ERROR_ARGUMENT);
    source.failing = talus_terrain_whole(terrain);
    source.fails = true;
    assert_false(talus_paged_height(paged, 0, 0, &(double){0}, &error));
    assert_int_equal(error.code, TALUS_ERROR_FILE);
    assert_false(talus_paged_ray(paged, (talus_vec3){0, 0, 1e6}, (talus_vec3){0, 0, -1}, INFINITY,
                                 &(talus_vec3){0}, NULL));
    talus_paged_destroy(paged);
    talus_terrain_destroy(terrain);
}

static void null_is_safe(void **state)
{
    (void)state;
    const talus_vec3 down = {0, 0, -1};
    talus_paged_destroy(NULL);
    talus_paged_sync(NULL);
    talus_paged_focus(NULL, 0, 0);
    talus_paged_update(NULL);
    assert_null(talus_paged_create(NULL, NULL));
    assert_null(talus_paged_create(&(talus_paged_desc){.size = sizeof(talus_paged_desc)}, NULL));
    assert_null(talus_paged_overview(NULL));
    assert_null(talus_paged_read(NULL, 0, (talus_region){0, 0, 2, 2}, NULL, NULL));
    assert_int_equal(talus_paged_describe(NULL).width + talus_paged_level(NULL, 0).width, 0);
    assert_null(talus_paged_exact_overview(NULL));
    assert_false(talus_paged_ray(NULL, down, down, 1, &(talus_vec3){0}, NULL) ||
                 talus_paged_height(NULL, 0, 0, &(double){0}, NULL) ||
                 talus_paged_probe(NULL, 0, 0, &(talus_probe){0}, NULL) ||
                 talus_paged_profile(NULL, NULL, &(talus_profile){0}, NULL) ||
                 talus_paged_wait(NULL, (talus_progress){0}, NULL) ||
                 talus_paged_set_memory(NULL, 0, NULL) || talus_paged_next_failure(NULL, NULL) ||
                 talus_load_or_page(NULL, NULL, NULL, &(talus_loaded){0}, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(queries_are_those_of_resident_terrain),
        cmocka_unit_test(queries_follow_the_void_mode),
        cmocka_unit_test(every_window_of_every_level_has_the_same_samples),
        cmocka_unit_test(the_focus_brings_exact_heights),
        cmocka_unit_test(null_is_safe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
