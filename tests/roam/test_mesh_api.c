/* talus/mesh.h and talus/morph.h as a game sees them: this uses no private header of the mesher. */
#include "roam/mesh_checks.h"

#include "talus/morph.h"

#include <string.h>

enum { SIDE = 65, SAMPLES = SIDE * SIDE };

static scene overhead_scene(talus_queue queue)
{
    return load_scene(&(stored_scene){.width = SIDE,
                                      .height = SIDE,
                                      .cell_x = 20,
                                      .relief = 1,
                                      .camera = {.position = {0, 0, 9000}, .pitch = -90},
                                      .limits = {.variance = 30, .queue = queue}});
}

#define assert_refused(call)                                                                       \
    do {                                                                                           \
        error.code = TALUS_OK;                                                                     \
        assert_false(call);                                                                        \
        assert_int_equal(error.code, TALUS_ERROR_ARGUMENT);                                        \
    } while (0)

static void a_call_that_can_fail_refuses_a_null_handle(void **state)
{
    (void)state;
    talus_error error;
    talus_arrays arrays;
    assert_refused(talus_bintree_create(NULL, NULL, &error));
    assert_refused(talus_mesh_create(NULL, &error));
    assert_refused(talus_mesh_update(NULL, NULL, NULL, &error));
    assert_refused(talus_mesh_arrays(NULL, true, &arrays, &error));
    assert_refused(talus_morph_create(NULL, &error));
    assert_refused(talus_morph_update(NULL, 0, true, &error));
}

static void any_other_call_does_nothing_with_a_null_handle(void **state)
{
    (void)state;
    talus_bintree_sync(NULL);
    talus_bintree_destroy(NULL);
    talus_mesh_reorder(NULL);
    talus_mesh_destroy(NULL);
    talus_morph_reset(NULL);
    talus_morph_reorder(NULL);
    talus_morph_destroy(NULL);
    assert_int_equal(talus_bintree_levels(NULL), 0);
    assert_int_equal(talus_limits_resolve(NULL, NULL).max_count, 0);
    assert_int_equal(talus_mesh_limits(NULL).max_count, 0);
    assert_null(talus_mesh_describe(NULL).corners);
    assert_null(talus_morph_describe(NULL).corners);
    assert_int_equal(talus_morph_heights(NULL).count, 0);
    assert_near(talus_mesh_error(NULL), 0, 0);
    assert_near(talus_arrays_error(&(talus_arrays){0}, NULL), 0, 0);
    assert_near(talus_morph_measure(NULL, TALUS_TINT_LEVEL, NULL), 0, 0);
}

static void a_mesh_that_was_never_updated_is_empty(void **state)
{
    (void)state;
    scene s = overhead_scene(TALUS_QUEUE_FIFO);
    talus_morph *const morph = talus_morph_create(s.mesh, NULL);
    assert_true(talus_morph_update(morph, 1, true, NULL));
    talus_morph_reorder(morph);
    talus_mesh_reorder(s.mesh);
    assert_int_equal(talus_morph_describe(morph).triangles, 0);
    assert_near(talus_morph_measure(morph, TALUS_TINT_OFF, NULL), 0, 0);
    assert_near(talus_mesh_error(s.mesh), 0, 0);
    assert_int_equal(talus_mesh_limits(s.mesh).max_count, 0);
    talus_morph_destroy(morph);
    release_scene(&s);
}

static void a_mesh_tells_its_levels_and_resolved_limits(void **state)
{
    (void)state;
    scene s = overhead_scene(TALUS_QUEUE_FIFO);
    update_mesh(s.mesh, &s.camera, &s.limits);
    assert_int_equal(talus_bintree_levels(s.tree), 12);
    const talus_limits limits = talus_mesh_limits(s.mesh);
    assert_near(limits.variance, 30, 0);
    assert_near(limits.pixel_error, TALUS_OFF, 0);
    assert_int_equal(limits.max_count, TALUS_DEFAULT_MAX_COUNT);
    release_scene(&s);
}

static void reordering_keeps_the_triangles_and_is_a_revision(void **state)
{
    (void)state;
    static index_buffer indices;
    scene s = overhead_scene(TALUS_QUEUE_PRIORITY);
    int reordered = 0;
    for (int frame = 0; frame < 25; frame++) {
        s.limits.variance -= 1;
        update_mesh(s.mesh, &s.camera, &s.limits);
        const talus_mesh_info before = talus_mesh_describe(s.mesh);
        patch_and_compare(&indices, before);
        const triangle_set triangles = set_of_corners(before.corners, before.drawn);
        talus_mesh_reorder(s.mesh);
        const talus_mesh_info after = talus_mesh_describe(s.mesh);
        patch_and_compare(&indices, after);
        assert_same_triangles(triangles, set_of_corners(after.corners, after.drawn));
        reordered += after.revision != before.revision;
    }
    assert_in_range(reordered, 2, 15);
    release_scene(&s);
}

static void apply_changes(float heights[SAMPLES], const talus_morph *morph)
{
    const talus_height_changes changes = talus_morph_heights(morph);
    for (size_t i = 0; i < changes.count; i++)
        heights[changes.items[i].sample] = changes.items[i].height;
}

static void a_reset_in_mid_slide_puts_the_heights_back(void **state)
{
    (void)state;
    static float heights[SAMPLES];
    scene s = overhead_scene(TALUS_QUEUE_FIFO);
    const float *const ground = talus_terrain_heights(s.terrain).samples;
    memcpy(heights, ground, sizeof heights);
    talus_morph *const morph = talus_morph_create(s.mesh, NULL);
    for (int frame = 0; frame < 3; frame++, s.limits.variance /= 3) {
        update_mesh(s.mesh, &s.camera, &s.limits);
        assert_true(talus_morph_update(morph, TALUS_MORPH_SECONDS / 4, true, NULL));
        apply_changes(heights, morph);
    }
    assert_memory_not_equal(heights, ground, sizeof heights);
    talus_error error;
    assert_refused(talus_morph_update(morph, -1, true, &error));
    assert_refused(talus_morph_update(morph, NAN, true, &error));

    const uint64_t revision = talus_morph_describe(morph).revision;
    talus_morph_reset(morph);
    apply_changes(heights, morph);
    assert_memory_equal(heights, ground, sizeof heights);
    assert_int_equal(talus_morph_describe(morph).drawn, 0);
    assert_int_equal(talus_morph_describe(morph).revision, revision + 1);

    assert_true(talus_morph_update(morph, 0, true, NULL));
    assert_int_equal(talus_morph_heights(morph).count, 0);
    const talus_mesh_info info = talus_morph_describe(morph);
    assert_same_triangles(set_of_corners(info.corners, info.drawn), set_of_mesh(s.mesh, false));
    talus_morph_destroy(morph);
    release_scene(&s);
}

static void the_measured_bound_is_the_least_pixel_error_that_the_mesh_meets(void **state)
{
    (void)state;
    scene s = overhead_scene(TALUS_QUEUE_PRIORITY);
    s.camera.pitch = -85;
    s.limits.variance = TALUS_OFF;
    s.limits.pixel_error = 0.2;
    update_mesh(s.mesh, &s.camera, &s.limits);
    talus_morph *const morph = talus_morph_create(s.mesh, NULL);
    assert_true(talus_morph_update(morph, 0, false, NULL));
    const double bound = talus_morph_measure(morph, TALUS_TINT_ERROR, NULL);
    assert_true(bound <= s.limits.pixel_error);
    const size_t triangles = talus_mesh_describe(s.mesh).triangles;
    s.limits.pixel_error = 1.001 * bound;
    update_mesh(s.mesh, &s.camera, &s.limits);
    assert_int_equal(talus_mesh_describe(s.mesh).triangles, triangles);
    s.limits.pixel_error = 0.999 * bound;
    update_mesh(s.mesh, &s.camera, &s.limits);
    assert_true(talus_mesh_describe(s.mesh).triangles > triangles);
    talus_morph_destroy(morph);
    release_scene(&s);
}

static void an_unlisted_mesh_is_the_same_but_for_its_corners(void **state)
{
    (void)state;
    assert_null(talus_mesh_create_unlisted(NULL, NULL));
    talus_random random = {12};
    for (int trial = 0; trial < 60; trial++) {
        scene s = random_scene(&random, 90);
        talus_mesh *const unlisted = talus_mesh_create_unlisted(s.tree, NULL);
        talus_mesh_set_curvature(unlisted, s.radius);
        for (int frame = 0; frame < 12; frame++) {
            random_move(&random, &s);
            s.limits.queue = frame % 5 == 3 ? TALUS_QUEUE_FIFO : TALUS_QUEUE_PRIORITY;
            update_mesh(s.mesh, &s.camera, &s.limits);
            update_mesh(unlisted, &s.camera, &s.limits);
            talus_mesh_reorder(unlisted);
            const talus_mesh_info info = talus_mesh_describe(unlisted);
            assert_true(!info.corners && !info.changed && info.changed_count == 0);
            assert_int_equal(info.drawn, talus_mesh_describe(s.mesh).drawn);
            assert_same_triangles(set_of_mesh(unlisted, frame % 2), set_of_mesh(s.mesh, frame % 2));
        }
        assert_near(talus_mesh_error(unlisted), talus_mesh_error(s.mesh), 0);
        talus_mesh_destroy(unlisted);
        release_scene(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_call_that_can_fail_refuses_a_null_handle),
        cmocka_unit_test(any_other_call_does_nothing_with_a_null_handle),
        cmocka_unit_test(a_mesh_that_was_never_updated_is_empty),
        cmocka_unit_test(a_mesh_tells_its_levels_and_resolved_limits),
        cmocka_unit_test(reordering_keeps_the_triangles_and_is_a_revision),
        cmocka_unit_test(an_unlisted_mesh_is_the_same_but_for_its_corners),
        cmocka_unit_test(a_reset_in_mid_slide_puts_the_heights_back),
        cmocka_unit_test(the_measured_bound_is_the_least_pixel_error_that_the_mesh_meets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
