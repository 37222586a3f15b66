#include "support/support.h"
#include "terrain/stepping_ray.h"

#include "math/camera.h"
#include "math/vector.h"

static void assert_hits(const talus_terrain *terrain, talus_vec3 origin, talus_vec3 direction,
                        talus_vec3 expected)
{
    talus_vec3 hit;
    require(talus_terrain_ray(terrain, origin, direction, &hit), "missed %g %g %g", expected.x,
            expected.y, expected.z);
    assert_near(talus_vec3_length(talus_vec3_sub(hit, expected)), 0, 1e-4);
}

static void it_agrees_with_stepping_through_every_cell(void **state)
{
    (void)state;
    talus_random random = {1};
    int hits = 0;
    for (int trial = 0; trial < 150; trial++) {
        const int width = talus_random_int(&random, 2, trial % 3 ? 200 : 6);
        talus_terrain *const terrain =
            random_terrain(&random, width, talus_random_int(&random, 2, 150));
        assert_true(talus_terrain_exaggerate(terrain, talus_random_real(&random, 0.5, 2), NULL));
        for (int i = 0; i < 300; i++) {
            talus_camera camera = random_camera(&random, terrain);
            camera.position.z -= i % 10 ? 0 : 200;
            camera.pitch = i % 2 ? camera.pitch : talus_random_real(&random, -8, 8);
            const talus_vec3 direction = talus_view_of(&camera).forward;
            const double t = stepping_ray(terrain, camera.position, direction, false);
            if (isinf(t))
                assert_false(talus_terrain_ray(terrain, camera.position, direction, NULL));
            else
                assert_hits(terrain, camera.position, direction,
                            talus_vec3_along(camera.position, direction, t));
            hits += !isinf(t);
        }
        talus_terrain_destroy(terrain);
    }
    assert_true(hits > 10000);
}

static void vertices_and_edges_are_hit_from_any_distance(void **state)
{
    (void)state;
    talus_random random = {2};
    talus_terrain *const terrain = random_terrain(&random, 19, 10);
    for (int y = 0; y <= 18; y++)
        for (int x = 0; x <= 36; x++) {
            talus_vec3 at = talus_grid_to_world(terrain, (talus_vec3){x / 2.0, y / 2.0, 0});
            at.z = talus_terrain_height(terrain, at.x, at.y);
            assert_hits(terrain, (talus_vec3){at.x, at.y, 1e12}, (talus_vec3){0, 0, -1e-9}, at);
            assert_hits(terrain, (talus_vec3){at.x, at.y, -1e9}, (talus_vec3){0, 0, 5}, at);
            assert_hits(terrain, at, (talus_vec3){1, 2, 30}, at);
            const talus_vec3 steep = {0, y < 9 ? 1 : -1, -40};
            assert_hits(terrain, talus_vec3_along(at, steep, -50), steep, at);
        }
    talus_terrain_destroy(terrain);
}

static void a_ray_that_grazes_a_peak_touches_it(void **state)
{
    (void)state;
    float heights[9 * 9] = {0};
    heights[4 * 9 + 4] = 7;
    talus_terrain *const terrain =
        talus_terrain_create(&(talus_terrain_desc){9, 9, heights, 0, 0}, NULL);
    assert_hits(terrain, (talus_vec3){-1e6, 0, 7}, (talus_vec3){1, 0, 0}, (talus_vec3){0, 0, 7});
    assert_hits(terrain, (talus_vec3){30, 30, 7}, (talus_vec3){-1, -1, 0}, (talus_vec3){0, 0, 7});
    assert_false(
        talus_terrain_ray(terrain, (talus_vec3){-9, 0, 7.0001}, (talus_vec3){1, 0, 0}, NULL));
    assert_false(talus_terrain_ray(terrain, (talus_vec3){0, 0, 9}, (talus_vec3){0, 0, 0}, NULL));
    assert_false(talus_terrain_ray(terrain, (talus_vec3){NAN, 0, 9}, (talus_vec3){0, 0, -1}, NULL));

    assert_true(talus_terrain_crater(terrain, 2, -1, 2, 3, NULL));
    assert_hits(terrain, (talus_vec3){2, -1, 50}, (talus_vec3){0, 0, -1}, (talus_vec3){2, -1, -3});
    assert_near(talus_terrain_height(terrain, 4, -1), 0, 0);
    assert_false(talus_terrain_crater(terrain, 20, 0, 2, 3, NULL));
    talus_terrain_destroy(terrain);
}

static void a_longest_length_only_cuts_off_farther_hits(void **state)
{
    (void)state;
    talus_random random = {3};
    talus_terrain *const terrain = random_terrain(&random, 150, 90);
    assert_true(talus_terrain_exaggerate(terrain, 3, NULL));
    int hits = 0;
    for (int trial = 0; trial < 3000; trial++) {
        const talus_camera camera = random_camera(&random, terrain);
        const talus_vec3 origin = camera.position;
        const talus_vec3 direction = talus_vec3_scale(
            talus_view_of(&camera).forward, pow(10, talus_random_real(&random, -200, 200)));
        talus_vec3 hit, again;
        if (!talus_terrain_ray(terrain, origin, direction, &hit)) {
            assert_false(talus_terrain_ray_within(terrain, origin, direction, 1e9, NULL));
            continue;
        }
        hits++;
        const double length = talus_vec3_length(talus_vec3_sub(hit, origin));
        assert_true(talus_terrain_ray_within(terrain, origin, direction, length + 1e-3, &again));
        assert_near(talus_vec3_length(talus_vec3_sub(hit, again)), 0, 1e-6);
        assert_false(talus_terrain_ray_within(terrain, origin, direction, length - 1e-3, NULL));
        assert_false(talus_terrain_ray_within(terrain, origin, direction, NAN, NULL));
    }
    assert_true(hits > 500);
    const talus_vec3 on_ground = {0, 0, talus_terrain_height(terrain, 0, 0)}, up = {0, 0, 1};
    assert_true(talus_terrain_ray_within(terrain, on_ground, up, 0, NULL));
    assert_false(talus_terrain_ray_within(terrain, on_ground, up, -1, NULL));
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_agrees_with_stepping_through_every_cell),
        cmocka_unit_test(vertices_and_edges_are_hit_from_any_distance),
        cmocka_unit_test(a_ray_that_grazes_a_peak_touches_it),
        cmocka_unit_test(a_longest_length_only_cuts_off_farther_hits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
