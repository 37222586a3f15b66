/* Degrees, measuring, the sun and the camera presets, on terrain that needs no GDAL. */
#include "support/support.h"

#include "math/camera.h"
#include "math/scalar.h"
#include "talus/talus.h"
#include "util/memory.h"

enum { SIDE = 101 };

/* Level ground in degrees, with square cells of `step`, and its centre at that place. */
static talus_terrain *plain_at(talus_lat_lon centre, double step)
{
    static const float ZEROS[SIDE * SIDE];
    const talus_vec2 metres = talus_metres_per_degree(TALUS_WGS84, centre.latitude);
    talus_terrain *const terrain = talus_terrain_create(
        &(talus_terrain_desc){SIDE, SIDE, ZEROS, step * metres.x, step * metres.y}, NULL);
    const double half = step * (SIDE - 1) / 2;
    terrain->georeference = (talus_georeference){
        .has_transform = true,
        .transform = {{centre.longitude - half, centre.latitude + half}, {step, 0}, {0, -step}},
        .degrees_per_unit = 1};
    return terrain;
}

static talus_profile measure(const talus_terrain *terrain, talus_vec2 from, talus_vec2 to)
{
    talus_profile profile;
    talus_error error;
    require(talus_profile_measure(terrain,
                                  &(talus_profile_desc){sizeof(talus_profile_desc), from, to, 0},
                                  &profile, &error),
            "%s", error.message);
    return profile;
}

static void degrees_cross_the_date_line(void **state)
{
    (void)state;
    talus_terrain *const terrain = plain_at((talus_lat_lon){-16, 180}, 0.01);
    const talus_lat_lon degrees[] = {{-16.1, 179.75}, {-15.9, -179.75}, {-15.9, 180.25}, {91, 0}};
    talus_vec2 world[4];
    talus_lat_lon back[4];
    assert_true(talus_terrain_from_degrees(terrain, degrees, 4, world, NULL));
    assert_true(talus_terrain_to_degrees(terrain, world, 4, back, NULL));
    for (int i = 0; i < 3; i++) {
        assert_near(world[i].x / terrain->cell_x, i == 0 ? -25 : 25, 1e-9);
        assert_near(world[i].y / terrain->cell_y, i == 0 ? -10 : 10, 1e-9);
        assert_near(back[i].longitude, i == 0 ? 179.75 : -179.75, 1e-12);
    }
    assert_true(isnan(world[3].x) && isnan(back[3].latitude));
    talus_degree_bounds box;
    assert_true(talus_terrain_degree_bounds(terrain, &box, NULL));
    assert_near(box.west, 179.5, 1e-12);
    assert_near(box.east, -179.5, 1e-12);
    talus_terrain_destroy(terrain);
}

/* Eyes 2 m over level ground see each other up to 2 sqrt(2 R h) apart: 10,102 m along the equator,
 * and 10,068 m across it. */
static void the_curve_hides_distant_eyes(void **state)
{
    (void)state;
    talus_terrain *const terrain = plain_at((talus_lat_lon){0, 10}, 0.002);
    const talus_vec2 ends[] = {{10095, 0}, {10110, 0}, {0, 10060}, {0, 10075}};
    for (int i = 0; i < 4; i++) {
        talus_profile profile = measure(terrain, (talus_vec2){0, 0}, ends[i]);
        assert_int_equal(profile.visible, i % 2 == 0);
        assert_near(profile.distance, ends[i].x + ends[i].y, 1e-3);
        assert_near(remainder(profile.bearing, 360), i < 2 ? 90 : 0, 1e-6);
        talus_profile_release(&profile);
    }
    talus_terrain_destroy(terrain);
}

static talus_vec2 random_point(talus_random *random, const talus_terrain *terrain)
{
    const talus_vec3 extent = talus_terrain_extent(terrain);
    return (talus_vec2){extent.x * talus_random_real(random, -0.5, 0.5),
                        extent.y * talus_random_real(random, -0.5, 0.5)};
}

static void a_profile_is_the_finest_mesh_and_agrees_with_rays(void **state)
{
    (void)state;
    talus_random random = {2};
    talus_terrain *const terrain = random_terrain(&random, 60, 45);
    int visible = 0;
    for (int trial = 0; trial < 300; trial++) {
        const talus_vec2 a = random_point(&random, terrain), b = random_point(&random, terrain);
        talus_terrain_exaggerate(terrain, 7, NULL);
        talus_profile profile = measure(terrain, a, b);
        talus_terrain_exaggerate(terrain, 1, NULL);
        for (size_t i = 1; i < profile.count; i++) {
            const talus_profile_point *const p = &profile.points[i - 1], *const q = p + 1;
            assert_true(q->distance > p->distance);
            assert_near(
                talus_terrain_height(terrain, (p->at.x + q->at.x) / 2, (p->at.y + q->at.y) / 2),
                (p->height + q->height) / 2, 1e-3);
        }
        const talus_vec3 eye = {a.x, a.y, talus_terrain_height(terrain, a.x, a.y) + 2};
        const talus_vec3 ray = {b.x - a.x, b.y - a.y, profile.rise};
        assert_int_equal(
            profile.visible,
            !talus_terrain_ray_within(terrain, eye, ray, hypot(profile.distance, ray.z), NULL));
        assert_near(profile.ascent - profile.descent, profile.rise, 1e-6);
        visible += profile.visible;
        talus_profile_release(&profile);
    }
    assert_in_range(visible, 5, 295);
    talus_terrain_destroy(terrain);
}

/* The worked example in Reda and Andreas, "Solar Position Algorithm for Solar Radiation
 * Applications" (NREL/TP-560-34302): 2003-10-17 at 12:30:30, seven hours behind UTC. */
static void the_sun_is_where_nrel_has_it(void **state)
{
    (void)state;
    const double time = 1066419030;
    talus_terrain *const terrain = plain_at((talus_lat_lon){39.742476, -105.1786}, 0.001);
    talus_sun sun;
    assert_true(talus_terrain_sun(terrain, time, &sun, NULL));
    print_message("azimuth %.5f, elevation %.5f\n", sun.azimuth, sun.elevation);
    assert_near(sun.azimuth, 194.34024, 0.01);
    assert_near(sun.elevation, 90 - 50.11162, 0.01);
    terrain->georeference.body = (talus_ellipsoid){3396190, 0};
    talus_error error;
    assert_false(talus_terrain_sun(terrain, time, &sun, &error));
    assert_int_equal(error.code, TALUS_ERROR_UNSUPPORTED);
    talus_terrain_destroy(terrain);
}

static void framing_shows_every_sample_and_little_else(void **state)
{
    (void)state;
    talus_random random = {3};
    talus_terrain *const terrain = random_terrain(&random, 130, 90);
    for (int trial = 0; trial < 30; trial++) {
        talus_camera camera = random_camera(&random, terrain);
        talus_camera_frame(&camera, terrain);
        const talus_view view = talus_view_of(&camera);
        double reach = 0;
        for (int row = 0; row < terrain->height; row++)
            for (int column = 0; column < terrain->width; column++) {
                const talus_vec3 grid = {column, row, talus_sample(terrain, column, row)};
                const talus_vec3 pixel =
                    talus_view_project(&view, talus_grid_to_world(terrain, grid));
                assert_true(pixel.z > 0);
                reach = talus_max(reach, talus_max(fabs(2 * pixel.x / view.width - 1),
                                                   fabs(2 * pixel.y / view.height - 1)));
            }
        require(reach > 0.75 && reach < 1, "the ground reaches %g of the way to the edge", reach);
    }
    talus_terrain_destroy(terrain);
}

static void a_place_looked_at_is_in_the_centre_and_in_sight(void **state)
{
    (void)state;
    talus_random random = {4};
    talus_terrain *const terrain = random_terrain(&random, 130, 90);
    for (int trial = 0; trial < 200; trial++) {
        talus_terrain_exaggerate(terrain, 1 + trial % 20, NULL);
        talus_camera camera = random_camera(&random, terrain);
        const talus_vec2 at = random_point(&random, terrain);
        talus_camera_look_at(&camera, terrain, at.x, at.y);
        talus_vec3 hit;
        assert_true(
            talus_terrain_ray(terrain, camera.position, talus_view_of(&camera).forward, &hit));
        assert_near(hypot(hit.x - at.x, hit.y - at.y), 0, 1e-3);
    }
    talus_terrain_destroy(terrain);
}

static void nothing_is_measured_without_ground(void **state)
{
    (void)state;
    talus_error error;
    talus_profile profile;
    const talus_profile_desc desc = {.size = sizeof desc, .to = {1e9, 0}};
    talus_terrain *const terrain = plain_at((talus_lat_lon){0, 0}, 0.01);
    for (int given = 0; given < 2; given++) {
        const talus_terrain *const ground = given ? terrain : NULL;
        assert_false(talus_terrain_probe(ground, 1e9, 0, &(talus_probe){0}, &error));
        assert_false(talus_terrain_heading(ground, NAN, 0, 0, &(double){0}, &error));
        assert_false(talus_terrain_sun(ground, NAN, &(talus_sun){0}, &error));
        assert_false(talus_terrain_degree_bounds(ground, NULL, &error));
        assert_false(talus_profile_measure(ground, &desc, &profile, &error));
        assert_false(talus_profile_write(&profile, ground, "none.csv", &error));
        assert_int_equal(error.code, TALUS_ERROR_ARGUMENT);
        talus_camera_frame(NULL, ground);
        talus_camera_look_at(NULL, ground, 0, 0);
    }
    talus_profile_release(NULL);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(degrees_cross_the_date_line),
        cmocka_unit_test(the_curve_hides_distant_eyes),
        cmocka_unit_test(a_profile_is_the_finest_mesh_and_agrees_with_rays),
        cmocka_unit_test(the_sun_is_where_nrel_has_it),
        cmocka_unit_test(framing_shows_every_sample_and_little_else),
        cmocka_unit_test(a_place_looked_at_is_in_the_centre_and_in_sight),
        cmocka_unit_test(nothing_is_measured_without_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
