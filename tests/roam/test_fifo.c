#include "roam/mesh_checks.h"
#include "roam/pointer_bintree.h"

#include "math/camera.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "talus/camera.h"

static void the_mesh_has_no_cracks_and_keeps_every_limit(void **state)
{
    (void)state;
    talus_random random = {1};
    for (int trial = 0; trial < 400; trial++) {
        scene s = random_scene(&random, 110);
        update_mesh(s.mesh, &s.camera, &s.limits);
        assert_limits_hold(&s, set_of_mesh(s.mesh, true), set_of_mesh(s.mesh, false));
        release_scene(&s);
    }
}

static void no_budget_is_passed_or_leaves_a_crack(void **state)
{
    (void)state;
    talus_random random = {2};
    int limited = 0;
    for (int trial = 0; trial < 500; trial++) {
        scene s = random_scene(&random, 90);
        update_mesh(s.mesh, &s.camera, &s.limits);
        const size_t wanted = talus_mesh_describe(s.mesh).triangles;
        s.limits.max_count = (size_t)talus_random_int(&random, 2, trial % 4 ? (int)wanted + 1 : 12);
        update_mesh(s.mesh, &s.camera, &s.limits);
        const talus_mesh_info info = talus_mesh_describe(s.mesh);
        assert_int_equal(info.limited, wanted > s.limits.max_count);
        assert_true(info.triangles <= s.limits.max_count);
        assert_true(!info.limited || info.triangles + 4 >= s.limits.max_count);
        limited += info.limited;
        const triangle_set whole = set_of_mesh(s.mesh, true);
        assert_crack_free(s.terrain, whole);
        free(whole.corners);
        release_scene(&s);
    }
    assert_true(limited > 200);
}

static void it_is_the_pointer_bintrees_mesh_or_finer(void **state)
{
    (void)state;
    talus_random random = {3};
    for (int trial = 0; trial < 300; trial++) {
        scene s = random_scene(&random, trial % 20 ? 80 : 300);
        s.limits.pixel_error = s.limits.min_size = TALUS_OFF;
        const bool same = trial % 2 == 0;
        s.limits.no_cull |= same;
        s.limits.distance = same ? TALUS_OFF : s.limits.distance;
        pointer_bintree *const reference = pointer_bintree_create(s.terrain);
        const pointer_mesh expected = pointer_bintree_mesh(reference, &s.camera, &s.limits, true);
        update_mesh(s.mesh, &s.camera, &s.limits);
        const triangle_set whole = set_of_mesh(s.mesh, true);
        bool *const used = vertices_of(s.terrain, whole.corners, whole.count);
        for (size_t i = 0; i < 3 * expected.drawn; i++)
            require(used[expected.corners[i]], "coarser than the pointer bintree");
        if (same)
            assert_same_triangles(whole, set_of_corners(expected.corners, expected.triangles));
        else
            free(whole.corners);
        free(used);
        pointer_bintree_destroy(reference);
        release_scene(&s);
    }
}

static void nested_bounds_cost_under_a_fifth_more_triangles(void **state)
{
    (void)state;
    talus_random random = {4};
    scene s = {.terrain = random_terrain(&random, 513, 513)};
    s.tree = talus_bintree_create(s.terrain, NULL, NULL);
    s.mesh = talus_mesh_create(s.tree, NULL);
    s.limits = (talus_limits){.variance = 6, .distance = 40 * s.terrain->cell_x};
    pointer_bintree *const reference = pointer_bintree_create(s.terrain);
    for (int frame = 0; frame < TALUS_LAP_FRAMES; frame += 50) {
        talus_camera_lap(&s.camera, s.terrain, frame);
        update_mesh(s.mesh, &s.camera, &s.limits);
        const size_t least = pointer_bintree_mesh(reference, &s.camera, &s.limits, true).triangles;
        assert_in_range(talus_mesh_describe(s.mesh).triangles, least, least + least / 5);
    }
    pointer_bintree_destroy(reference);
    release_scene(&s);
}

static void min_size_stops_the_splitting(void **state)
{
    (void)state;
    talus_random random = {5};
    scene s = {.terrain = random_terrain(&random, 65, 65)};
    s.terrain->cell_x = s.terrain->cell_y = 10;
    s.tree = talus_bintree_create(s.terrain, NULL, NULL);
    s.mesh = talus_mesh_create(s.tree, NULL);
    /* Hypotenuses of 80 make 256 triangles, and those of 113 half as many. */
    update_mesh(s.mesh, NULL, &(talus_limits){.max_size = 1, .min_size = 80});
    assert_int_equal(talus_mesh_describe(s.mesh).triangles, 256);
    update_mesh(s.mesh, NULL, &(talus_limits){.max_size = 1, .min_size = 80.1});
    assert_int_equal(talus_mesh_describe(s.mesh).triangles, 128);
    release_scene(&s);
}

static void the_finest_mesh_is_the_ground_of_the_queries(void **state)
{
    (void)state;
    talus_random random = {6};
    for (int trial = 0; trial < 30; trial++) {
        scene s = random_scene(&random, 40);
        update_mesh(s.mesh, NULL, &(talus_limits){.max_size = 1e-3});
        talus_arrays arrays;
        assert_true(talus_mesh_arrays(s.mesh, true, &arrays, NULL));
        assert_int_equal(arrays.vertex_count, talus_sample_count(s.terrain));
        for (size_t i = 0; i < 3 * arrays.triangle_count; i += 3) {
            talus_vec3 centre = {0};
            for (size_t k = 0; k < 3; k++) {
                const float *const at = arrays.positions + 3 * (size_t)arrays.indices[i + k];
                centre = talus_vec3_along(centre, (talus_vec3){at[0], at[1], at[2]}, 1.0 / 3);
            }
            assert_near(talus_terrain_height(s.terrain, centre.x, centre.y), centre.z, 1e-3);
        }
        release_scene(&s);
    }
}

static void the_reported_error_is_the_true_one(void **state)
{
    (void)state;
    talus_random random = {7};
    for (int trial = 0; trial < 60; trial++) {
        scene s = random_scene(&random, 200);
        s.limits.queue = trial % 2 ? TALUS_QUEUE_PRIORITY : TALUS_QUEUE_FIFO;
        update_mesh(s.mesh, trial % 3 ? NULL : &s.camera, &s.limits);
        const triangle_set whole = set_of_mesh(s.mesh, true);
        double *const heights = heights_under(s.terrain, whole);
        double largest = 0;
        for (size_t i = 0; i < talus_sample_count(s.terrain); i++)
            largest =
                talus_max(largest, fabs(heights[i] - talus_terrain_heights(s.terrain).samples[i]));
        talus_arrays arrays;
        assert_true(talus_mesh_arrays(s.mesh, true, &arrays, NULL));
        assert_near(talus_arrays_error(&arrays, s.terrain), largest, 1e-9);
        assert_near(talus_mesh_error(s.mesh), largest, 1e-9);
        free(heights);
        free(whole.corners);
        release_scene(&s);
    }
}

static void nothing_is_done_unless_something_changed(void **state)
{
    (void)state;
    talus_random random = {8};
    scene s = random_scene(&random, 60);
    update_mesh(s.mesh, &s.camera, &s.limits);
    update_mesh(s.mesh, &s.camera, &s.limits);
    assert_int_equal(talus_mesh_describe(s.mesh).revision, 1);
    assert_false(talus_mesh_update(s.mesh, &s.camera, &(talus_limits){.variance = NAN}, NULL));
    assert_false(talus_mesh_update(s.mesh, &s.camera, &(talus_limits){.max_count = 1}, NULL));
    assert_false(talus_mesh_update(s.mesh, &(talus_camera){.pitch = 91}, NULL, NULL));
    assert_int_equal(talus_mesh_describe(s.mesh).revision, 1);
    assert_true(talus_terrain_exaggerate(s.terrain, 3, NULL));
    update_mesh(s.mesh, &s.camera, &s.limits);
    assert_int_equal(talus_mesh_describe(s.mesh).revision, 2);
    release_scene(&s);
}

static void the_longest_strip_has_no_cracks_from_its_far_end(void **state)
{
    (void)state;
    talus_random random = {9};
    scene s = {.terrain = random_terrain(&random, TALUS_MAX_SIDE, 4)};
    s.tree = talus_bintree_create(s.terrain, NULL, NULL);
    s.mesh = talus_mesh_create(s.tree, NULL);
    s.camera.position = talus_grid_to_world(s.terrain, (talus_vec3){65530.3, 1.7, s.terrain->max});
    s.camera.heading = 272;
    update_mesh(s.mesh, &s.camera, &(talus_limits){.variance = TALUS_OFF, .pixel_error = 1});
    const triangle_set whole = set_of_mesh(s.mesh, true);
    assert_true(whole.count > 1000);
    assert_crack_free(s.terrain, whole);
    free(whole.corners);
    release_scene(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_mesh_has_no_cracks_and_keeps_every_limit),
        cmocka_unit_test(no_budget_is_passed_or_leaves_a_crack),
        cmocka_unit_test(it_is_the_pointer_bintrees_mesh_or_finer),
        cmocka_unit_test(nested_bounds_cost_under_a_fifth_more_triangles),
        cmocka_unit_test(min_size_stops_the_splitting),
        cmocka_unit_test(the_finest_mesh_is_the_ground_of_the_queries),
        cmocka_unit_test(the_reported_error_is_the_true_one),
        cmocka_unit_test(nothing_is_done_unless_something_changed),
        cmocka_unit_test(the_longest_strip_has_no_cracks_from_its_far_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
