/* talus/shading.h as a renderer of someone else's uses it. */
#include "surface/fixtures.h"

#include "util/job.h"

static const talus_sun LOW_SUN = {100, 8};

static void assert_bad_argument(bool succeeded, talus_error *error)
{
    assert_false(succeeded);
    assert_int_equal(error->code, TALUS_ERROR_ARGUMENT);
    *error = (talus_error){0};
}

static void a_surface_describes_its_maps(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(101, 41, peak);
    talus_surface *const surface =
        surface_of(terrain, (talus_surface_desc){.sun = &LOW_SUN, .max_side = 64});
    const talus_surface_info info = talus_surface_describe(surface);
    assert_ptr_equal(info.terrain, terrain);
    assert_near(info.sun.azimuth, LOW_SUN.azimuth, 0);
    assert_false(info.draped);
    const talus_surface_map maps[] = {info.albedo, info.light};
    for (int k = 0; k < 2; k++) {
        assert_int_equal(maps[k].image.width, 51);
        assert_int_equal(maps[k].image.height, 41);
        /* The last sample is at the centre of the last texel. */
        assert_near(100 * maps[k].scale_u + maps[k].offset_u, 50.5, 0);
        assert_near(40 * maps[k].scale_v + maps[k].offset_v, 40.5, 0);
    }
    assert_int_equal(info.detail.width, TALUS_DETAIL_SIDE);
    talus_image sky;
    assert_true(talus_sky_bake(&sky, LOW_SUN, &(talus_compute){1, true}, NULL));
    assert_same_image(sky, info.sky);
    talus_image_release(&sky);

    talus_rgba pixel = {1, 2, 3, 255};
    assert_true(talus_surface_drape(surface, &(talus_drape){.image = {1, 1, &pixel}}, NULL));
    assert_true(talus_surface_describe(surface).draped);
    uint64_t revision = info.revision;
    talus_region changed;
    assert_true(talus_surface_next_change(surface, &revision, &changed));
    assert_memory_equal(&changed, &((talus_region){0, 0, 101, 41}), sizeof changed);
    assert_int_equal(revision, revision_of(surface));
    assert_false(talus_surface_next_change(surface, &revision, &changed));
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

typedef struct lighting_job {
    const talus_surface *surface;
    talus_lighting *lighting;
} lighting_job;

static void bake_low_sun(void *user)
{
    lighting_job *const job = user;
    job->lighting = talus_lighting_bake(job->surface, LOW_SUN, NULL);
}

static void another_thread_bakes_the_next_sun(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(200, 150, peak);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    lighting_job next = {.surface = surface};
    talus_job *const job = talus_job_start(bake_low_sun, &next, NULL);
    talus_surface *const before = surface_of(terrain, (talus_surface_desc){0});
    talus_job_join(job);
    assert_int_equal(revision_of(surface), 0);
    assert_same_image(light_of(surface), light_of(before));

    assert_true(talus_surface_set_lighting(surface, next.lighting, NULL));
    talus_surface *const after = surface_of(terrain, (talus_surface_desc){.sun = &LOW_SUN});
    assert_int_equal(revision_of(surface), 1);
    assert_near(talus_surface_describe(surface).sun.elevation, LOW_SUN.elevation, 0);
    assert_same_image(light_of(surface), light_of(after));
    assert_same_image(talus_surface_describe(surface).sky, talus_surface_describe(after).sky);
    talus_surface_destroy(after);
    talus_surface_destroy(before);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

static void outdated_lighting_is_refused(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(20, 20, peak);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    talus_surface *const other = surface_of(terrain, (talus_surface_desc){0});
    talus_error error;
    talus_lighting *lighting = talus_lighting_bake(other, LOW_SUN, NULL);
    assert_bad_argument(talus_surface_set_lighting(surface, lighting, &error), &error);

    lighting = talus_lighting_bake(surface, LOW_SUN, NULL);
    assert_true(talus_terrain_edit(terrain, (talus_region){3, 3, 1, 1}, &(float){7}, NULL));
    assert_bad_argument(talus_surface_set_lighting(surface, lighting, &error), &error);

    lighting = talus_lighting_bake(surface, LOW_SUN, NULL);
    talus_surface_sync(surface);
    assert_bad_argument(talus_surface_set_lighting(surface, lighting, &error), &error);

    lighting = talus_lighting_bake(surface, LOW_SUN, NULL);
    assert_true(talus_terrain_exaggerate(terrain, 2, NULL));
    assert_bad_argument(talus_surface_set_lighting(surface, lighting, &error), &error);

    assert_near(talus_surface_describe(surface).sun.elevation, TALUS_DEFAULT_SUN_ELEVATION, 0);
    talus_surface_destroy(other);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

static double island(double x, double y)
{
    return x < -700 ? -400 : peak(x, y);
}

static void the_cover_tells_water_vegetation_and_snow_apart(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(201, 201, island);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    assert_int_equal(talus_surface_cover(surface, -900, 0), TALUS_COVER_WATER);
    assert_int_equal(talus_surface_cover(surface, 1000, -1200), TALUS_COVER_VEGETATION);
    assert_int_equal(talus_surface_cover(surface, 0, 0), TALUS_COVER_BARE);
    assert_int_equal(talus_surface_cover(surface, 1001, 0), TALUS_COVER_NONE);
    assert_int_equal(talus_surface_cover(surface, NAN, 0), TALUS_COVER_NONE);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

static void a_surface_takes_over_a_sky_that_was_baked_beforehand(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(9, 9, peak);
    const talus_surface_desc desc = {.sun = &LOW_SUN};
    talus_surface *const usual = surface_of(terrain, desc);
    talus_image sky;
    assert_true(talus_sky_bake(&sky, LOW_SUN, NULL, NULL));
    const talus_rgba *const pixels = sky.pixels;
    talus_surface *const surface = talus_surface_create_with_sky(terrain, &desc, &sky, NULL);
    assert_null(sky.pixels);
    assert_ptr_equal(talus_surface_describe(surface).sky.pixels, pixels);
    assert_same_image(talus_surface_describe(surface).sky, talus_surface_describe(usual).sky);
    assert_same_image(light_of(surface), light_of(usual));

    /* A failure takes it too. */
    talus_error error;
    const talus_surface_desc no_sun = {.sun = &(talus_sun){NAN, 0}};
    for (int with_terrain = 0; with_terrain < 2; with_terrain++) {
        assert_true(talus_sky_bake(&sky, LOW_SUN, NULL, NULL));
        assert_bad_argument(
            talus_surface_create_with_sky(with_terrain ? terrain : NULL, &no_sun, &sky, &error),
            &error);
        assert_null(sky.pixels);
    }
    talus_surface_destroy(surface);
    talus_surface_destroy(usual);
    talus_terrain_destroy(terrain);
}

static void a_null_handle_is_safe_to_pass_on(void **state)
{
    (void)state;
    talus_error error = {0};
    assert_bad_argument(talus_surface_create(NULL, NULL, &error), &error);
    assert_bad_argument(talus_surface_drape(NULL, NULL, &error), &error);
    assert_bad_argument(talus_surface_move_sun(NULL, LOW_SUN, &error), &error);
    assert_bad_argument(talus_lighting_bake(NULL, LOW_SUN, &error), &error);
    assert_bad_argument(talus_sky_bake(NULL, LOW_SUN, NULL, &error), &error);
    assert_bad_argument(talus_tree_bake(NULL, &error), &error);
    talus_surface_sync(NULL);
    talus_surface_destroy(NULL);
    talus_lighting_destroy(NULL);
    assert_null(talus_surface_colours(NULL).image.pixels);
    assert_null(light_of(NULL).pixels);
    assert_false(talus_surface_next_change(NULL, &(uint64_t){1}, &(talus_region){0}));
    assert_int_equal(talus_surface_cover(NULL, 0, 0), TALUS_COVER_NONE);
    assert_near(talus_shading_at(NULL, LOW_SUN, (talus_look){0}, 0).fog_density, 0, 0);

    talus_terrain *const terrain = shaped_terrain(2, 2, peak);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    assert_bad_argument(talus_surface_set_lighting(surface, NULL, &error), &error);
    talus_lighting *const lighting = talus_lighting_bake(surface, LOW_SUN, NULL);
    assert_bad_argument(talus_surface_set_lighting(NULL, lighting, &error), &error);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_surface_describes_its_maps),
        cmocka_unit_test(another_thread_bakes_the_next_sun),
        cmocka_unit_test(outdated_lighting_is_refused),
        cmocka_unit_test(the_cover_tells_water_vegetation_and_snow_apart),
        cmocka_unit_test(a_surface_takes_over_a_sky_that_was_baked_beforehand),
        cmocka_unit_test(a_null_handle_is_safe_to_pass_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
