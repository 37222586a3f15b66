/* Where the voxel pass puts the ground. */
#include "scene.h"

#include "graphics/voxel/tilemap.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "util/memory.h"

#include <string.h>

static const talus_cast_settings DEFAULTS = {0};
static const double PITCHES[] = {90, 70, 30, 10, 1e-7, 0, -1e-7, -10, -45, -60, -72, -89.99, -90};

static float slope(int column, int row)
{
    return 2.0F * (float)column - (float)row;
}

/* It repeats every 32 cells. */
static float egg_box(int column, int row)
{
    return (float)(30 * sin(column % 32 * M_PI / 16) + 20 * cos(row % 32 * M_PI / 8));
}

/* Oblique waves, with a ripple from each sample to the next. */
static float rough_hills(int column, int row)
{
    return (float)(80 * sin(column * 0.07 + 1) * cos(row * 0.05) +
                   24 * sin(column * 0.19 + row * 0.23) + (column * 7 + row * 13) % 5 * 0.5);
}

/* Steeper, and each sample is up to 12 m off, so that every edge of a cell is a crease. */
static float crags(int column, int row)
{
    talus_random random = {(uint64_t)(row * 1000 + column)};
    return 1.5F * rough_hills(column, row) + (float)talus_random_real(&random, 0, 12);
}

static void check_depths_at_every_pitch(float (*shape)(int column, int row))
{
    static const struct {
        double x, y, altitude, heading, fov, exaggeration;
    } VIEWS[] = {{-310, -220, 6, 40, 60, 0.5},
                 {420, 130, 25, 255, 95, 0.9},
                 {33, 470, 90, 170, 35, 1.3},
                 {-880, 60, 400, 100, 70, 1.7},
                 {-600, -400, 5, 50, 60, 1.5}};
    scene world = scene_of(shaped_terrain(161, 120, shape), 0);
    for (size_t v = 0; v < TALUS_COUNT(VIEWS); v++) {
        assert_true(talus_terrain_exaggerate(world.terrain, VIEWS[v].exaggeration, NULL));
        talus_surface_sync(world.surface);
        assert_true(talus_voxels_sync(world.voxels, (talus_look){0}, NULL));
        const double x = VIEWS[v].x, y = VIEWS[v].y;
        const double z = talus_terrain_height(world.terrain, x, y) + VIEWS[v].altitude;
        for (size_t i = 0; i < TALUS_COUNT(PITCHES); i++) {
            const double fov = PITCHES[i] > 20 ? 165 : VIEWS[v].fov; /* to keep ground in view */
            const talus_camera camera = {{x, y, z}, VIEWS[v].heading, PITCHES[i], fov, 320, 200};
            const double agreement = depth_agreement(draw(&world, camera, DEFAULTS),
                                                     exact_depths(world.terrain, camera), 0.02);
            require(agreement >= 0.98, "%.3f at pitch %g in view %zu", agreement, camera.pitch, v);
        }
    }
    scene_release(&world);
}

static void depths_match_a_ray_cast_at_every_pitch(void **state)
{
    (void)state;
    check_depths_at_every_pitch(rough_hills);
    check_depths_at_every_pitch(crags);
}

/* A flat terrain with the ground and the water where `radius` would draw them for an eye. */
static talus_terrain *lowered_terrain(const talus_terrain *terrain, talus_vec3 eye, double radius,
                                      float water)
{
    const talus_terrain_info info = talus_terrain_describe(terrain);
    float *const heights =
        talus_allocate((size_t)info.width * (size_t)info.height, sizeof *heights, NULL);
    assert_non_null(heights);
    for (int row = 0; row < info.height; row++)
        for (int column = 0; column < info.width; column++) {
            const double x = 10 * column - 5 * (info.width - 1),
                         y = 5 * (info.height - 1) - 10 * row;
            const double z =
                talus_max(talus_terrain_height(terrain, x, y), water * info.exaggeration);
            heights[row * info.width + column] =
                (float)(z - (pow(x - eye.x, 2) + pow(y - eye.y, 2)) / (2 * radius));
        }
    talus_terrain *const lowered =
        talus_terrain_create(&(talus_terrain_desc){info.width, info.height, heights, 10, 10}, NULL);
    free(heights);
    assert_non_null(lowered);
    return lowered;
}

static void curvature_lowers_far_ground_and_water(void **state)
{
    (void)state;
    static const talus_vec3 EYES[] = {
        {-700, -500, 170}, {100, 50, 400}, {-1100, 0, 60}, {-900, 0, -300}};
    scene world = scene_of(shaped_terrain(161, 120, rough_hills), 0);
    assert_true(talus_terrain_exaggerate(world.terrain, 1.5, NULL));
    for (int round = 0; round < 16; round++) {
        const float water = round < 12 ? -INFINITY : 120;
        if (round == 12)
            assert_true(
                talus_terrain_set_sea(world.terrain, (talus_sea){TALUS_SEA_LEVEL, water}, NULL));
        talus_surface_sync(world.surface);
        assert_true(talus_voxels_sync(world.voxels, (talus_look){0}, NULL));
        const double radius = round % 3 ? 4000 : 900;
        talus_camera camera = {EYES[round % 4], 70, -5 * round, 80, 240, 160};
        camera.position.z += round < 12 ? 0 : 100;
        talus_caster_set_curvature(world.caster, radius);
        talus_terrain *const lowered =
            lowered_terrain(world.terrain, camera.position, radius, water);
        const double agreement =
            depth_agreement(draw(&world, camera, DEFAULTS), exact_depths(lowered, camera), 0.02);
        require(agreement >= 0.98, "%.3f in round %d", agreement, round);
        talus_terrain_destroy(lowered);
        /* One lane skips other segments than eight do, so a bound that is too low shows here. */
        talus_cast_settings settings = {.no_filter = round % 2, .wrap = round % 5 == 0};
        const rendering vectorised = draw(&world, camera, settings);
        settings.compute.no_simd = true;
        require(same_renderings(vectorised, draw(&world, camera, settings)), "round %d", round);
    }
    scene_release(&world);
}

static void from_beside_the_map_both_sides_of_the_ground_show(void **state)
{
    (void)state;
    scene world = scene_of(shaped_terrain(65, 65, egg_box), 0);
    for (int round = 0; round < 12; round++) {
        const double z = 20 - round * round * 4, pitch = talus_degrees(atan2(-z, 400));
        const talus_camera camera = {{-400, 50, z}, 80 + round, pitch, 80, 320, 200};
        talus_cast_settings settings = {.no_filter = round % 4 == 3};
        const double agreement =
            depth_agreement(draw(&world, camera, settings), exact_depths(world.terrain, camera),
                            settings.no_filter ? 0.1 : 0.02);
        require(agreement >= (settings.no_filter ? 0.8 : 0.98), "%.3f in round %d", agreement,
                round);
        const rendering vectorised = draw(&world, camera, settings);
        settings.compute.no_simd = true;
        assert_true(same_renderings(vectorised, draw(&world, camera, settings)));
    }
    scene_release(&world);
}

/* A plane has no silhouette to excuse a pixel, so any seam or gap shows. */
static void every_pixel_of_a_plane_is_exact(void **state)
{
    (void)state;
    talus_random random = {2};
    scene world = scene_of(shaped_terrain(301, 301, slope), 0);
    for (int round = 0; round < 60; round++) {
        const talus_camera camera = {.position = {3, 4, 200},
                                     .heading = talus_random_real(&random, 0, 360),
                                     .pitch =
                                         round % 3 ? talus_random_real(&random, -90, -60) : -90,
                                     .fov = talus_random_real(&random, 1, 50),
                                     .width = talus_random_int(&random, 100, 140),
                                     .height = talus_random_int(&random, 100, 200)};
        const talus_cast_settings settings = {.columns = round % 2 ? TALUS_COLUMNS_HALF : 0};
        rendering drawn = draw(&world, camera, settings);
        for (int y = 0; y < camera.height; y++)
            for (int x = 0; x < camera.width; x++) {
                const talus_vec3 hit =
                    talus_vec3_along(camera.position, talus_view_ray(&drawn.view, x + 0.5, y + 0.5),
                                     drawn.depths[y * camera.width + x]);
                assert_near(hit.z, 150 + 0.2 * hit.x + 0.1 * hit.y, 0.1);
            }
        rendering_release(&drawn);
    }
    scene_release(&world);
}

static void odd_maps_cameras_and_images_are_drawn_whole(void **state)
{
    (void)state;
    static const int SIZES[][2] = {{2, 2}, {2, 3000}, {3000, 3}, {37, 18}};
    static const double FAR[] = {0, 0.5, 1, 30, 1e5, 1e12};
    talus_random random = {3};
    for (size_t size = 0; size < TALUS_COUNT(SIZES); size++) {
        scene world = scene_of(random_terrain(&random, SIZES[size][0], SIZES[size][1]), 0);
        const talus_vec3 extent = talus_terrain_extent(world.terrain);
        for (int round = 0; round < 150; round++) {
            talus_camera camera = random_camera(&random, world.terrain);
            camera.position.x = fmin(FAR[round % 6] * extent.x, 1e12);
            camera.position.z += fmin(FAR[talus_random_int(&random, 0, 5)] * 99, 9e11) *
                                 talus_random_int(&random, -1, 1);
            camera.pitch = PITCHES[round % (int)TALUS_COUNT(PITCHES)];
            camera.fov = round % 5 == 0 ? 179 : round % 5 == 1 ? 1 : 60;
            camera.width = talus_random_int(&random, 0, 1) ? 1 : talus_random_int(&random, 2, 150);
            camera.height = talus_random_int(&random, 0, 1) ? 1 : talus_random_int(&random, 2, 40);
            talus_cast_settings settings = {.no_filter = talus_random_int(&random, 0, 1),
                                            .step = round % 7 == 0   ? TALUS_MIN_VOXEL_STEP
                                                    : round % 7 == 1 ? TALUS_MAX_VOXEL_STEP
                                                                     : 0,
                                            .columns =
                                                (talus_columns)talus_random_int(&random, 0, 2),
                                            .wrap = round % 4 == 0};
            const rendering vectorised = draw(&world, camera, settings);
            settings.compute = (talus_compute){1, true};
            require(same_renderings(vectorised, draw(&world, camera, settings)), "round %d", round);
        }
        scene_release(&world);
    }
    skip_without_avx2();
}

static void a_buried_camera_sees_from_the_surface(void **state)
{
    (void)state;
    scene world = scene_of(shaped_terrain(65, 65, egg_box), 0);
    talus_camera camera = {.position = {0, 0, -500}, .pitch = -20, .width = 64, .height = 48};
    const rendering buried = draw(&world, camera, DEFAULTS);
    camera.position.z = 20 + 10.0 / 128;
    assert_true(depth_agreement(buried, draw(&world, camera, DEFAULTS), 0.01) > 0.99);
    scene_release(&world);
}

static void range_cuts_the_rays(void **state)
{
    (void)state;
    scene world = scene_of(shaped_terrain(301, 301, slope), 0);
    const talus_camera camera = {.position = {0, 0, 200}, .width = 200, .height = 400};
    rendering drawn = draw(&world, camera, (talus_cast_settings){.range = 700});
    double farthest = 0;
    for (int y = 0; y < camera.height; y++)
        for (int x = 0; x < camera.width; x++) {
            const talus_vec3 look = talus_view_ray(&drawn.view, x + 0.5, y + 0.5);
            const double depth = drawn.depths[y * camera.width + x];
            farthest = isfinite(depth) ? fmax(farthest, depth * hypot(look.x, look.y)) : farthest;
        }
    assert_near(farthest, 700, 2);
    rendering_release(&drawn);
    scene_release(&world);
}

static void cheaper_settings_cost_some_accuracy(void **state)
{
    (void)state;
    static const talus_cast_settings CHEAPER[] = {{.step = 6},
                                                  {.no_filter = true},
                                                  {.columns = TALUS_COLUMNS_HALF},
                                                  {.columns = TALUS_COLUMNS_INTERLEAVED}};
    scene world = scene_of(shaped_terrain(257, 257, egg_box), 0);
    const talus_camera camera = {
        .position = {-900, -800, 250}, .heading = 50, .pitch = -20, .width = 320, .height = 200};
    for (size_t i = 0; i < TALUS_COUNT(CHEAPER); i++) {
        const double rough =
            depth_agreement(draw(&world, camera, CHEAPER[i]), draw(&world, camera, DEFAULTS), 0.05);
        require(rough > 0.85 && rough < 1, "setting %zu agrees by %g", i, rough);
    }
    scene_release(&world);
}

static void wrap_is_like_a_larger_terrain(void **state)
{
    (void)state;
    talus_random random = {4};
    scene small = scene_of(shaped_terrain(97, 33, egg_box), 0);
    scene large = scene_of(shaped_terrain(481, 481, egg_box), 0);
    for (int round = 0; round < 10; round++) {
        talus_camera camera = random_camera(&random, small.terrain);
        camera.pitch = fmin(camera.pitch, 0);
        camera.position.z = 70;
        const rendering whole = draw(&large, camera, (talus_cast_settings){.range = 1500});
        camera.position.x += 960.0 * talus_random_int(&random, -99999, 99999);
        camera.position.y += 320.0 * talus_random_int(&random, -99999, 99999);
        const talus_cast_settings wrapped = {.range = 1500, .wrap = true};
        assert_true(depth_agreement(whole, draw(&small, camera, wrapped), 0.01) > 0.98);
    }
    scene_release(&small);
    scene_release(&large);
}

/* Tile n of 16 cells is flat at a height of 10 n, away from its edges. */
static float terraces(int column, int row)
{
    const int tile = column / 16 + row / 16 * 3;
    return 10 * (float)tile;
}

static void a_tilemap_lays_out_its_tiles(void **state)
{
    (void)state;
    static const char TEXT[] = "16\n5 0 3 1\n2 2 4 0\n";
    static const int TILES[2][4] = {{5, 0, 3, 1}, {2, 2, 4, 0}};
    scene world = scene_of(shaped_terrain(48, 32, terraces), 0);
    talus_tilemap *const tilemap = talus_tilemap_parse(TEXT, strlen(TEXT), 48, 32, NULL);
    assert_non_null(tilemap);
    for (int variant = 0; variant < 8; variant++)
        for (int row = -2; row < 4; row++)
            for (int column = -4; column < 6; column++) {
                const talus_cast_settings settings = {.no_filter = variant & 1,
                                                      .wrap = variant & 2,
                                                      .tilemap = tilemap,
                                                      .compute = {1, variant & 4}};
                const talus_camera camera = {{160 * column - 240, 80 - 160 * row, 100},
                                             .pitch = -90,
                                             .width = 1,
                                             .height = 1};
                rendering drawn = draw(&world, camera, settings);
                const double ground = talus_voxel_world_height(
                    world.terrain, &settings, camera.position.x, camera.position.y);
                if (settings.wrap || (row >= 0 && row < 2 && column >= 0 && column < 4)) {
                    assert_near(ground, 10 * TILES[row & 1][column & 3], 1e-9);
                    assert_near(drawn.depths[0], 100 - ground, 0.01);
                } else {
                    assert_true(ground == -INFINITY && isinf(drawn.depths[0]));
                }
                rendering_release(&drawn);
            }
    talus_tilemap_destroy(tilemap);
    scene_release(&world);
}

static void the_world_has_a_height_only_where_it_has_ground(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(65, 33, egg_box);
    talus_tilemap *const foreign = talus_tilemap_parse("4\n0", 3, 64, 64, NULL);
    const talus_cast_settings wrapped = {.wrap = true}, unsuited = {.tilemap = foreign};
    const double height = talus_terrain_height(terrain, 33, -71);
    assert_near(talus_voxel_world_height(terrain, NULL, 33, -71), height, 1e-9);
    assert_near(talus_voxel_world_height(terrain, &wrapped, 33 - 7 * 640, -71 + 320), height, 1e-9);
    assert_true(talus_voxel_world_height(terrain, NULL, 321, 0) == -INFINITY);
    assert_true(talus_voxel_world_height(terrain, &unsuited, 0, 0) == -INFINITY);
    assert_true(talus_voxel_world_height(terrain, &wrapped, NAN, 0) == -INFINITY);
    assert_true(talus_voxel_world_height(terrain, &wrapped, 0, INFINITY) == -INFINITY);
    talus_tilemap_destroy(foreign);
    talus_terrain_destroy(terrain);
}

/* The ground repeats, so the same view from near the origin is the right answer. */
static void the_far_end_of_a_long_map_is_as_steady_as_the_near(void **state)
{
    (void)state;
    scene world = scene_of(shaped_terrain(65505, 5, egg_box), 0);
    for (int round = 0; round < 8; round++) {
        talus_camera camera = {.heading = 80, .pitch = -30, .width = 160, .height = 100};
        camera.position.x = -327520 + 203 + round * 0.003;
        camera.position.z = talus_terrain_height(world.terrain, camera.position.x, 0) + 1;
        const talus_cast_settings settings = {.range = 100};
        const rendering near = draw(&world, camera, settings);
        camera.position.x += 2045 * 320;
        assert_true(depth_agreement(near, draw(&world, camera, settings), 1e-4) > 0.999);
    }
    scene_release(&world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depths_match_a_ray_cast_at_every_pitch),
        cmocka_unit_test(curvature_lowers_far_ground_and_water),
        cmocka_unit_test(from_beside_the_map_both_sides_of_the_ground_show),
        cmocka_unit_test(every_pixel_of_a_plane_is_exact),
        cmocka_unit_test(odd_maps_cameras_and_images_are_drawn_whole),
        cmocka_unit_test(a_buried_camera_sees_from_the_surface),
        cmocka_unit_test(range_cuts_the_rays),
        cmocka_unit_test(cheaper_settings_cost_some_accuracy),
        cmocka_unit_test(wrap_is_like_a_larger_terrain),
        cmocka_unit_test(a_tilemap_lays_out_its_tiles),
        cmocka_unit_test(the_world_has_a_height_only_where_it_has_ground),
        cmocka_unit_test(the_far_end_of_a_long_map_is_as_steady_as_the_near),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
