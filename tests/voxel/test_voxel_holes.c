/* Holes and level water in the voxel renderer. */
#include "scene.h"

#include "math/vector.h"
#include "support/with_voids.h"

static float waves(int column, int row)
{
    return (float)(60 * sin(column * 0.1) * cos(row * 0.08) + column);
}

static scene scene_with_holes(void)
{
    const talus_region voids[] = {
        {0, 0, 20, 30}, {30, 20, 25, 30}, {12, 45, 9, 9}, {70, 10, 1, 1}, {60, 60, 36, 5}};
    talus_terrain *const terrain = with_voids(shaped_terrain(97, 81, waves), voids, 5);
    assert_true(talus_terrain_set_voids(terrain, TALUS_VOIDS_HOLE, NULL));
    return scene_of(terrain, 0);
}

/* Over a hole or beside the terrain, it may be lower than the ground. */
static talus_camera any_camera(talus_random *random, const talus_terrain *terrain, int trial)
{
    talus_camera camera = random_camera(random, terrain);
    if (trial % 2 &&
        isinf(talus_voxel_world_height(terrain, NULL, camera.position.x, camera.position.y)))
        camera.position.z = talus_random_real(random, -100, 50);
    return camera;
}

static void depths_are_those_of_rays_that_pass_through_holes(void **state)
{
    (void)state;
    scene world = scene_with_holes();
    talus_random random = {1};
    int judged = 0, agreed = 0;
    for (int trial = 0; trial < 40; trial++) {
        rendering drawn =
            draw(&world, any_camera(&random, world.terrain, trial), (talus_cast_settings){0});
        for (int pixel = trial; pixel < drawn.count; pixel += 37) {
            const int x = pixel % drawn.view.width, y = pixel / drawn.view.width;
            const talus_vec3 look = talus_view_ray(&drawn.view, x + 0.5, y + 0.5);
            talus_vec3 hit;
            if (!talus_terrain_ray(world.terrain, drawn.view.eye, look, &hit)) {
                judged += isfinite(drawn.depths[pixel]) != 0;
                continue;
            }
            const double depth =
                talus_vec3_dot(talus_vec3_sub(hit, drawn.view.eye), drawn.view.forward);
            judged++;
            agreed += fabs(drawn.depths[pixel] / depth - 1) < 0.03;
        }
        rendering_release(&drawn);
    }
    require(judged > 10000 && agreed > 0.99 * judged, "%d of %d agree", agreed, judged);
    scene_release(&world);
}

static void a_wrapped_world_repeats_its_holes(void **state)
{
    (void)state;
    scene world = scene_with_holes();
    for (int filter = 0; filter < 2; filter++) {
        const talus_cast_settings settings = {.no_filter = !filter, .wrap = true};
        for (int column = 10; column <= 40; column += 15) {
            talus_camera camera = {.width = 41, .height = 41, .pitch = -60};
            const talus_vec3 target =
                talus_terrain_to_world(world.terrain, (talus_vec3){column, 40, waves(column, 40)});
            camera.position = talus_vec3_along(target, talus_view_of(&camera).forward, -200);
            camera.position.x += 960;
            rendering drawn = draw(&world, camera, settings);
            const bool in_hole = column > 30;
            assert_int_equal(isinf(drawn.depths[drawn.count / 2]) != 0, in_hole);
            rendering_release(&drawn);
        }
    }
    scene_release(&world);
}

static float western_plateau(int column, int row)
{
    (void)row;
    return (float)(column < 10 ? 500 : 0);
}

static void no_cliff_rises_from_a_seam_to_a_hole(void **state)
{
    (void)state;
    /* The void is filled at 500. Across the seam west of it, the ground is at 0. */
    scene world = scene_of(
        with_voids(shaped_terrain(65, 65, western_plateau), &(talus_region){0, 0, 5, 65}, 1), 0);
    const talus_camera camera = {
        .position = {-100, 0, 50}, .heading = 90, .width = 64, .height = 64};
    rendering drawn = draw(&world, camera, (talus_cast_settings){.wrap = true});
    for (int pixel = 0; pixel < drawn.count; pixel++)
        assert_true(pixel >= drawn.count / 2 || drawn.depths[pixel] > 450);
    rendering_release(&drawn);
    scene_release(&world);
}

static void water_is_level_and_holes_stay_in_it(void **state)
{
    (void)state;
    scene world = scene_with_holes();
    assert_true(talus_terrain_set_sea(world.terrain, (talus_sea){TALUS_SEA_LEVEL, 500}, NULL));
    talus_surface_sync(world.surface);
    assert_true(talus_voxels_sync(world.voxels, (talus_look){0}, NULL));
    const talus_camera camera = {.position = {0, 0, 900}, .pitch = -90, .width = 120, .height = 90};
    rendering drawn = draw(&world, camera, (talus_cast_settings){0});
    int wet = 0;
    for (int pixel = 0; pixel < drawn.count; pixel++) {
        wet += isfinite(drawn.depths[pixel]) != 0;
        assert_true(isinf(drawn.depths[pixel]) || fabsf(drawn.depths[pixel] - 400) < 1);
    }
    assert_in_range(wet, drawn.count / 2, drawn.count * 9 / 10);
    assert_near(talus_voxel_world_height(world.terrain, NULL, 300, 0), 500, 0);
    assert_true(isinf(talus_voxel_world_height(world.terrain, NULL, -50, 0)));
    rendering_release(&drawn);
    scene_release(&world);
}

static void vectors_and_threads_change_no_bit(void **state)
{
    (void)state;
    scene world = scene_with_holes();
    talus_random random = {2};
    for (int trial = 0; trial < 24; trial++) {
        const talus_sea sea = {trial < 12 ? TALUS_SEA_AUTO : TALUS_SEA_LEVEL, 40};
        assert_true(talus_terrain_set_sea(world.terrain, sea, NULL));
        talus_surface_sync(world.surface);
        assert_true(talus_voxels_sync(world.voxels, (talus_look){0}, NULL));
        const talus_camera camera = any_camera(&random, world.terrain, trial);
        const talus_cast_settings fast = {.no_filter = trial % 3 == 0,
                                          .wrap = trial % 5 == 0,
                                          .columns = (talus_columns)(trial / 4 % 3)};
        talus_cast_settings plain = fast;
        plain.compute = (talus_compute){1, true};
        assert_true(same_renderings(draw(&world, camera, fast), draw(&world, camera, plain)));
    }
    scene_release(&world);
    skip_without_avx2();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depths_are_those_of_rays_that_pass_through_holes),
        cmocka_unit_test(a_wrapped_world_repeats_its_holes),
        cmocka_unit_test(no_cliff_rises_from_a_seam_to_a_hole),
        cmocka_unit_test(water_is_level_and_holes_stay_in_it),
        cmocka_unit_test(vectors_and_threads_change_no_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
