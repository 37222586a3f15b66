/* Camera paths: through their key frames, smooth, and above the ground. */
#include "math/camera.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "support/support.h"
#include "talus/talus.h"

static talus_camera at_time(const talus_camera_path *path, double seconds)
{
    talus_camera camera = {0};
    talus_camera_path_at(path, seconds, &camera);
    return camera;
}

static double distance(talus_camera a, talus_camera b)
{
    return talus_vec3_length(talus_vec3_sub(a.position, b.position));
}

static double turn(talus_camera from, talus_camera to)
{
    return remainder(to.heading - from.heading, 360);
}

/* 2,560 units a side, and level but for a ridge along x = 0. */
static talus_terrain *ridge(double height)
{
    enum { SIDE = 257 };
    float *const heights = calloc((size_t)SIDE * SIDE, sizeof *heights);
    require(heights, "out of memory");
    for (int i = 0; i < SIDE * SIDE; i++)
        heights[i] = (float)(height * talus_max(1 - abs(i % SIDE - SIDE / 2) / 4.0, 0));
    talus_terrain *const terrain =
        talus_terrain_create(&(talus_terrain_desc){SIDE, SIDE, heights, 10, 10}, NULL);
    free(heights);
    return terrain;
}

static talus_camera_path_desc over(const talus_terrain *terrain)
{
    return (talus_camera_path_desc){.size = sizeof(talus_camera_path_desc), .terrain = terrain};
}

static void uneven_timing_passes_each_key_and_never_overshoots(void **state)
{
    (void)state;
    const talus_key_frame keys[] = {{0, {0, 0, 5}, 350, -90},
                                    {0.1, {900, 0, 400}, 10, -20},
                                    {8, {910, 0, 401}, 12, -19},
                                    {0.5, {910, 0, 401}, 12, -19},
                                    {1, {2000, 0, 900}, 100, 90}};
    talus_camera_path *const path = talus_camera_path_create(NULL, keys, 5, NULL);
    assert_near(talus_camera_path_describe(path).seconds, 9.6, 1e-12);
    assert_near(at_time(path, 0.1).position.x, 900, 1e-9);
    assert_near(at_time(path, 8.3).position.x, 910, 1e-9);
    assert_near(at_time(path, 99).pitch, 90, 0);
    double turned = 0;
    for (int i = 0; i < 9600; i++) {
        const talus_camera a = at_time(path, i / 1e3), b = at_time(path, (i + 1) / 1e3);
        require(b.position.x >= a.position.x && b.position.z >= a.position.z && b.pitch >= a.pitch,
                "it turns back at %d ms", i);
        turned += fabs(turn(a, b));
    }
    assert_near(turned, 110, 1e-6);
    talus_camera_path_destroy(path);
}

static void a_corner_is_rounded_with_no_jump_in_velocity(void **state)
{
    (void)state;
    const talus_key_frame keys[] = {
        {0, {0, 0, 0}, 0, 0}, {1, {100, 0, 0}, 0, 0}, {3, {100, 200, 0}, 0, 0}};
    talus_camera_path *const path = talus_camera_path_create(NULL, keys, 3, NULL);
    const talus_vec3 in = talus_vec3_sub(keys[1].position, at_time(path, 1 - 1e-6).position);
    const talus_vec3 out = talus_vec3_sub(at_time(path, 1 + 1e-6).position, keys[1].position);
    assert_true(talus_vec3_length(in) > 50e-6);
    assert_near(talus_vec3_length(talus_vec3_sub(in, out)), 0, 1e-9);
    talus_camera_path_destroy(path);
}

static void a_ridge_is_crossed_in_a_gentle_arc(void **state)
{
    (void)state;
    talus_terrain *const terrain = ridge(300);
    const talus_camera_path_desc desc = over(terrain);
    const talus_key_frame keys[] = {{0, {-1000, 3, 1.7}, 90, 0}, {10, {1200, 3, 50}, 90, 0}};
    talus_camera_path *const path = talus_camera_path_create(&desc, keys, 2, NULL);
    assert_near(at_time(path, 0).position.z, 1.7, 0);
    assert_near(at_time(path, 10).position.z, 50, 0);
    for (int i = 1; i < 1000; i++) {
        const talus_vec3 now = at_time(path, i / 100.0).position;
        const double acceleration = 1e4 * (at_time(path, (i - 1) / 100.0).position.z - 2 * now.z +
                                           at_time(path, (i + 1) / 100.0).position.z);
        require(now.z > talus_terrain_height(terrain, now.x, now.y) && now.z < 330 &&
                    fabs(acceleration) < 100,
                "at %d: z is %g, and accelerates by %g", i, now.z, acceleration);
    }
    talus_camera_path_destroy(path);
    talus_terrain_destroy(terrain);
}

static void no_path_enters_the_ground_or_the_water(void **state)
{
    (void)state;
    talus_random random = {16};
    for (int round = 0; round < 24; round++) {
        talus_terrain *const terrain = random_terrain(&random, 65, 49);
        const talus_terrain_info info = talus_terrain_describe(terrain);
        const double sea = (3 * info.min + info.max) / 4, factor = round % 3 ? 1 : 30;
        talus_terrain_set_sea(terrain, (talus_sea){TALUS_SEA_LEVEL, sea}, NULL);
        talus_terrain_exaggerate(terrain, factor, NULL);
        talus_key_frame keys[5];
        for (int i = 0; i < 5; i++) {
            talus_vec3 at = random_camera(&random, terrain).position;
            at.z = talus_terrain_height(terrain, at.x, at.y) + talus_random_real(&random, -1, 3);
            keys[i] = (talus_key_frame){talus_random_real(&random, 0.1, 5), at, 0, -30};
        }
        const talus_camera_path_desc desc = over(terrain);
        const talus_camera start = {.position = keys->position, .pitch = -30};
        talus_camera_path *const path = round % 2 ? talus_camera_path_create(&desc, keys, 5, NULL)
                                                  : talus_camera_path_orbit(&desc, &start, 5, NULL);
        assert_non_null(path);
        for (int i = 0; i <= 3001; i++) {
            const talus_vec3 at =
                at_time(path, talus_camera_path_describe(path).seconds * i / 3001).position;
            require(at.z > talus_voxel_world_height(terrain, NULL, at.x, at.y),
                    "round %d is under the ground at step %d", round, i);
        }
        talus_camera_path_destroy(path);
        talus_terrain_destroy(terrain);
    }
}

static void an_orbit_is_an_even_loop_that_keeps_its_point_in_view(void **state)
{
    (void)state;
    const talus_camera start = {.position = {500, -800, 200}, .pitch = -talus_degrees(atan(0.25))};
    for (int high = 0; high < 2; high++) {
        talus_terrain *const terrain = ridge(400 * high);
        const talus_camera_path_desc desc = over(terrain);
        talus_camera_path *const path = talus_camera_path_orbit(&desc, &start, 10, NULL);
        assert_true(talus_camera_path_describe(path).loops);
        assert_near(distance(at_time(path, 0), start), 0, 0);
        for (int i = -5; i < 305; i++) {
            const talus_camera a = at_time(path, i / 30.0), b = at_time(path, (i + 1) / 30.0);
            const talus_view view = talus_view_of(&a);
            const talus_vec3 pixel = talus_view_project(&view, (talus_vec3){500, 0, 0});
            assert_near(hypot(pixel.x - 640, pixel.y - 360), 0, 0.5);
            assert_near(turn(a, b), -1.2, 1e-6);
            const talus_vec3 step = talus_vec3_sub(b.position, a.position);
            assert_near(hypot(step.x, step.y), 800 * 2 * M_PI / 300, 0.05);
            assert_near(step.z, 0, high ? hypot(step.x, step.y) : 1e-9);
        }
        talus_camera_path_destroy(path);
        talus_terrain_destroy(terrain);
    }
}

static void a_turntable_just_keeps_every_sample_in_the_picture(void **state)
{
    (void)state;
    talus_random random = {5};
    for (int round = 0; round < 12; round++) {
        talus_terrain *const terrain = ridge(50 * round);
        const talus_camera_path_desc desc = over(terrain);
        const talus_camera start = {.heading = talus_random_real(&random, 0, 360),
                                    .pitch = round ? talus_random_real(&random, -80, -20) : -90,
                                    .fov = talus_random_real(&random, 10, 70),
                                    .width = round % 2 ? 400 : 1600,
                                    .height = 900};
        talus_camera_path *const path = talus_camera_path_turntable(&desc, &start, false, 90, NULL);
        assert_true(talus_camera_path_describe(path).loops);
        assert_near(at_time(path, 0).heading, start.heading, 0);
        double furthest = 0; /* from the picture's centre, where its edge is 1 */
        for (int second = 0; second < 90; second++) {
            talus_camera camera = start;
            talus_camera_path_at(path, second, &camera);
            const talus_view view = talus_view_of(&camera);
            for (int x = -1280; x <= 1280; x += 1280)
                for (int y = -1280; y <= 1280; y += 1280) {
                    const talus_vec3 pixel = talus_view_project(
                        &view, (talus_vec3){x, y, talus_terrain_height(terrain, x, y)});
                    furthest = talus_max(furthest, talus_max(fabs(2 * pixel.x / start.width - 1),
                                                             fabs(2 * pixel.y / start.height - 1)));
                }
        }
        assert_near(furthest, 0.95, 0.02);
        talus_camera_path_destroy(path);
        talus_terrain_destroy(terrain);
    }
}

static void a_noisy_track_with_a_pause_is_flown_straight_and_evenly(void **state)
{
    (void)state;
    enum { COUNT = 1500 };
    talus_vec2 points[COUNT];
    talus_random random = {3};
    for (int i = 0; i < COUNT; i++) {
        const int walked = i - talus_clampi(i - 400, 0, 500);
        points[i] = (talus_vec2){talus_random_real(&random, -8, 8),
                                 2 * walked - 1000 + talus_random_real(&random, -8, 8)};
    }
    talus_terrain *const terrain = ridge(0);
    const talus_camera_path_desc desc = over(terrain);
    const talus_track_line lines[] = {{"", points, 700}, {"", points + 700, COUNT - 700}};
    talus_camera_path *const path = talus_camera_path_track(&desc, lines, 2, 20, NULL);
    assert_near(talus_camera_path_describe(path).seconds, 20, 1e-9);
    for (int i = 0; i < 200; i++) {
        const talus_camera a = at_time(path, i / 10.0), b = at_time(path, (i + 1) / 10.0);
        assert_near(remainder(a.heading, 360), 0, 2);
        assert_near(turn(a, b), 0, 0.05);
        if (i > 25 && i < 175)
            assert_near(distance(a, b), 2000 / 0.9 / 200, 0.3);
    }
    for (int end = 0; end < 2; end++) {
        const talus_camera camera = at_time(path, 20 * end);
        const talus_view view = talus_view_of(&camera);
        const talus_vec3 pixel = talus_view_project(&view, (talus_vec3){0, 2000 * end - 1000, 0});
        assert_true(pixel.z > 0 && fabs(pixel.x - 640) < 60 && pixel.y > 360 && pixel.y < 700);
    }
    talus_camera_path_destroy(path);
    talus_terrain_destroy(terrain);
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    talus_error error;
    talus_key_frame keys[2] = {{0}, {.seconds = 1, .pitch = 91}};
    assert_null(talus_camera_path_create(NULL, keys, 1, &error));
    assert_null(talus_camera_path_create(NULL, keys, 2, &error));
    keys[1] = (talus_key_frame){.seconds = NAN};
    assert_null(talus_camera_path_create(NULL, keys, 2, &error));
    assert_null(talus_camera_path_orbit(NULL, &(talus_camera){0}, 0, &error));
    talus_terrain *const terrain = ridge(0);
    const talus_camera_path_desc desc = over(terrain);
    const talus_track_line still = {"", (talus_vec2[]){{1, 1}, {1, 1}}, 2};
    assert_null(talus_camera_path_track(&desc, &still, 1, 5, &error));
    assert_int_equal(error.code, TALUS_ERROR_ARGUMENT);
    talus_terrain_destroy(terrain);
    assert_near(at_time(NULL, 1).position.z + talus_camera_path_describe(NULL).seconds, 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(uneven_timing_passes_each_key_and_never_overshoots),
        cmocka_unit_test(a_corner_is_rounded_with_no_jump_in_velocity),
        cmocka_unit_test(a_ridge_is_crossed_in_a_gentle_arc),
        cmocka_unit_test(no_path_enters_the_ground_or_the_water),
        cmocka_unit_test(an_orbit_is_an_even_loop_that_keeps_its_point_in_view),
        cmocka_unit_test(a_turntable_just_keeps_every_sample_in_the_picture),
        cmocka_unit_test(a_noisy_track_with_a_pause_is_flown_straight_and_evenly),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
