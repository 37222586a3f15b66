#include "support/with_voids.h"

#include "math/camera.h"
#include "math/vector.h"
#include "talus/navigation.h"
#include "talus/voids.h"

enum { WORLDS = 16 };

typedef struct world {
    talus_terrain *terrain;
    talus_tilemap *tilemap;
    talus_cast_settings layout;
} world;

/* The bits of `kind` give it holes, water, wrapping and a tile map. */
static world make_world(talus_random *random, int kind)
{
    world w = {.terrain = kind & 1 ? random_terrain_with_voids(random, 65, 49)
                                   : random_terrain(random, 65, 49)};
    assert_true(talus_terrain_set_voids(w.terrain,
                                        kind % 4 == 1 ? TALUS_VOIDS_HOLE : TALUS_VOIDS_AUTO, NULL));
    assert_true(talus_terrain_exaggerate(w.terrain, talus_random_real(random, 0.5, 4), NULL));
    if (kind & 2)
        assert_true(talus_terrain_set_sea(
            w.terrain, (talus_sea){TALUS_SEA_LEVEL, 0.6 * w.terrain->min + 0.4 * w.terrain->max},
            NULL));
    if (kind & 8) {
        static const char TILES[] = "16\n1 5 0 11 2\n7 7 3 9 4\n10 6 8 0 1\n";
        write_file("navigation_tiles.txt", TILES, sizeof TILES - 1);
        w.tilemap = talus_tilemap_load("navigation_tiles.txt", w.terrain, NULL);
        assert_non_null(w.tilemap);
    }
    w.layout = (talus_cast_settings){.wrap = kind & 4, .tilemap = w.tilemap};
    return w;
}

static void release(const world *w)
{
    talus_tilemap_destroy(w->tilemap);
    talus_terrain_destroy(w->terrain);
}

/* Infinite where nothing is drawn. */
static double altitude(const world *w, talus_vec3 at)
{
    return at.z - talus_voxel_world_height(w->terrain, &w->layout, at.x, at.y);
}

static talus_camera camera_in(talus_random *random, const world *w)
{
    talus_camera camera = random_camera(random, w->terrain);
    if (altitude(w, camera.position) < 5)
        camera.position.z += 5 - altitude(w, camera.position);
    return camera;
}

static talus_vec2 random_pixel(talus_random *random)
{
    const double x = talus_random_real(random, 0, 320);
    return (talus_vec2){x, talus_random_real(random, 0, 200)};
}

static double pixels_off(const talus_camera *camera, const talus_grab *grab)
{
    const talus_view view = talus_view_of(camera);
    const talus_vec3 seen = talus_view_project(&view, grab->point);
    return hypot(seen.x - grab->pixel.x, seen.y - grab->pixel.y);
}

static void a_grab_finds_the_first_surface_that_is_drawn(void **state)
{
    (void)state;
    talus_random random = {1};
    int hits = 0;
    for (int kind = 0; kind < WORLDS; kind++) {
        const world w = make_world(&random, kind);
        for (int trial = 0; trial < 40; trial++) {
            const talus_camera camera = camera_in(&random, &w);
            const talus_grab grab =
                talus_camera_grab(&camera, w.terrain, &w.layout, random_pixel(&random));
            assert_near(pixels_off(&camera, &grab), 0, 1e-6);
            /* Without a rim to pass under, the ray is over the ground up to the point. */
            const bool closed = !(kind & 1) && isfinite(altitude(&w, camera.position));
            for (int i = 0; closed && i < 200; i++)
                assert_true(altitude(&w, talus_vec3_mix(camera.position, grab.point, i / 200.0)) >
                            -1e-6);
            if (!grab.on_ground)
                continue;
            hits++;
            const double above = altitude(&w, grab.point);
            assert_true(above < 1e-6 && (kind & 12 || above > -1e-6)); /* or it is a tile's wall */
            assert_near(talus_voxel_world_height(w.terrain, NULL, grab.source.x, grab.source.y),
                        grab.point.z - above, 1e-6);
        }
        release(&w);
    }
    assert_true(hits > 300);
}

static void the_grabbed_point_follows_a_pan_and_stays_in_an_orbit_and_a_zoom(void **state)
{
    (void)state;
    talus_random random = {2};
    for (int kind = 0; kind < WORLDS; kind++) {
        const world w = make_world(&random, kind);
        talus_camera camera = {
            {0, 0, w.terrain->max * w.terrain->exaggeration + 3000}, 70, -65, 40, 320, 200};
        talus_grab grab = talus_camera_grab(&camera, w.terrain, &w.layout, random_pixel(&random));
        const double z = camera.position.z;
        talus_camera_pan(&camera, w.terrain, &w.layout, &grab, (talus_vec2){30, 170});
        assert_true(grab.pixel.x == 30 && camera.position.z == z);
        const double distance = talus_vec3_length(talus_vec3_sub(camera.position, grab.point));
        talus_camera_orbit(&camera, w.terrain, &w.layout, &grab, -100, 10);
        talus_camera_zoom(&camera, w.terrain, &w.layout, &grab, 1.5);
        assert_near(camera.heading, 330, 1e-9);
        assert_near(camera.pitch, -55, 1e-9);
        assert_near(talus_vec3_length(talus_vec3_sub(camera.position, grab.point)), distance / 1.5,
                    1e-6);
        talus_camera_pan(&camera, w.terrain, &w.layout, &grab, random_pixel(&random));
        assert_near(pixels_off(&camera, &grab), 0, 1e-6);
        release(&w);
    }
}

static void dragging_across_the_horizon_moves_steadily_and_not_far(void **state)
{
    (void)state;
    talus_camera camera = {{0, 0, 100}, 0, 0, 60, 320, 200};
    talus_grab grab = talus_camera_grab(&camera, NULL, NULL, (talus_vec2){160, 199});
    for (int y = 198; y >= 0; y--) {
        const double before = camera.position.y;
        talus_camera_pan(&camera, NULL, NULL, &grab, (talus_vec2){160, y});
        assert_true(camera.position.y < before && camera.position.y > before - 80);
    }
    assert_true(camera.position.y > -3000);
}

static void no_gesture_goes_under_the_ground(void **state)
{
    (void)state;
    talus_random random = {3};
    int low = 0;
    for (int kind = 0; kind < WORLDS; kind++) {
        const world w = make_world(&random, kind);
        talus_camera camera = {0};
        for (int trial = 0; trial < 90; trial++) {
            if (trial % 9 == 0)
                camera = camera_in(&random, &w);
            talus_grab grab =
                talus_camera_grab(&camera, w.terrain, &w.layout, random_pixel(&random));
            const double amount = talus_random_real(&random, -1, 2);
            if (trial % 3 == 0)
                talus_camera_zoom(&camera, w.terrain, &w.layout, &grab, exp(3 * amount));
            else if (trial % 3 == 1)
                talus_camera_orbit(&camera, w.terrain, &w.layout, &grab, 20 * amount, 30 * amount);
            else
                talus_camera_pan(&camera, w.terrain, &w.layout, &grab, random_pixel(&random));
            assert_true(talus_camera_check(&camera, NULL));
            assert_true(altitude(&w, camera.position) > 0);
            low += altitude(&w, camera.position) < w.terrain->cell_x;
        }
        release(&w);
    }
    assert_true(low > 100);
}

static void one_long_step_goes_over_a_ridge_and_not_through_it(void **state)
{
    (void)state;
    float heights[2 * 101] = {[50] = 30, [101 + 50] = 30};
    talus_terrain *const terrain =
        talus_terrain_create(&(talus_terrain_desc){101, 2, heights, 1, 100}, NULL);
    talus_camera camera = {{-5, 0, 10}, 90, -90, 90, 200, 200};
    talus_grab grab = talus_camera_grab(&camera, terrain, NULL, (talus_vec2){100, 100});
    talus_camera_pan(&camera, terrain, NULL, &grab, (talus_vec2){100, 200});
    assert_near(camera.position.x, 5, 1e-9);
    assert_true(camera.position.z > 20);
    talus_terrain_destroy(terrain);
}

static void a_walker_is_always_over_ground_or_water(void **state)
{
    (void)state;
    talus_random random = {4};
    for (int kind = 0; kind < WORLDS; kind++) {
        const world w = make_world(&random, kind);
        talus_camera camera = random_camera(&random, w.terrain);
        double walked = 0;
        for (int trial = 0; trial < 50; trial++) {
            const talus_vec2 random_step = random_pixel(&random);
            const talus_vec3 before = camera.position;
            talus_camera_walk(&camera, w.terrain, kind & 12 ? &w.layout : NULL,
                              (talus_vec2){3 * random_step.x - 480, 4 * random_step.y - 400}, 1.7);
            const double height = altitude(&w, camera.position);
            assert_true(height > 1.7 - 1e-9 &&
                        (kind & 12 ? isfinite(height) : height < 1.7 + 1e-9));
            walked += hypot(camera.position.x - before.x, camera.position.y - before.y);
        }
        assert_true(walked > 1000);
        release(&w);
    }
}

static void numbers_out_of_range_move_nothing(void **state)
{
    (void)state;
    const talus_camera start = {{0, 0, 100}, 0, -30, 60, 320, 200};
    talus_camera camera = start;
    talus_grab grab = talus_camera_grab(&camera, NULL, NULL, (talus_vec2){160, 100});
    talus_camera_pan(&camera, NULL, NULL, &grab, (talus_vec2){NAN, 0});
    talus_camera_pan(&camera, NULL, NULL, NULL, (talus_vec2){0, 0});
    talus_camera_orbit(&camera, NULL, NULL, &grab, INFINITY, 0);
    talus_camera_zoom(&camera, NULL, NULL, &grab, 0);
    talus_camera_zoom(NULL, NULL, NULL, &grab, 2);
    talus_camera_walk(&camera, NULL, NULL, (talus_vec2){1, 1}, 1.7);
    assert_true(talus_camera_equal(&camera, &start));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grab_finds_the_first_surface_that_is_drawn),
        cmocka_unit_test(the_grabbed_point_follows_a_pan_and_stays_in_an_orbit_and_a_zoom),
        cmocka_unit_test(dragging_across_the_horizon_moves_steadily_and_not_far),
        cmocka_unit_test(no_gesture_goes_under_the_ground),
        cmocka_unit_test(one_long_step_goes_over_a_ridge_and_not_through_it),
        cmocka_unit_test(a_walker_is_always_over_ground_or_water),
        cmocka_unit_test(numbers_out_of_range_move_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
