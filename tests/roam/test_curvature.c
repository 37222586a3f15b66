#include "roam/mesh_checks.h"

#include "talus/camera.h"

static void curve(scene *s, talus_mesh *other, double radius)
{
    s->radius = radius;
    talus_mesh_set_curvature(s->mesh, radius);
    talus_mesh_set_curvature(other, radius);
}

static double random_radius(talus_random *random, const scene *s)
{
    const talus_vec3 extent = talus_terrain_extent(s->terrain);
    return (extent.x + extent.y) * exp(talus_random_real(random, -3, 4));
}

static void the_limits_hold_for_the_ground_as_it_is_drawn(void **state)
{
    (void)state;
    talus_random random = {1};
    for (int trial = 0; trial < 300; trial++) {
        scene s = random_scene(&random, 100);
        curve(&s, NULL, random_radius(&random, &s));
        update_mesh(s.mesh, &s.camera, &s.limits);
        assert_limits_hold(&s, set_of_mesh(s.mesh, true), set_of_mesh(s.mesh, false));
        release_scene(&s);
    }
}

static void both_queues_give_the_same_mesh(void **state)
{
    (void)state;
    talus_random random = {2};
    for (int trial = 0; trial < 40; trial++) {
        scene s = random_scene(&random, trial % 4 ? 60 : 200);
        talus_mesh *const persistent = talus_mesh_create(s.tree, NULL);
        for (int frame = 0; frame < 12; frame++, random_move(&random, &s)) {
            if (frame % 4 == 0)
                curve(&s, persistent, frame == 4 ? 0 : random_radius(&random, &s));
            talus_limits by_priority = s.limits;
            by_priority.queue = TALUS_QUEUE_PRIORITY;
            update_mesh(s.mesh, &s.camera, &s.limits);
            update_mesh(persistent, &s.camera, &by_priority);
            assert_same_triangles(set_of_mesh(s.mesh, frame % 2),
                                  set_of_mesh(persistent, frame % 2));
        }
        talus_mesh_destroy(persistent);
        release_scene(&s);
    }
}

/* On the map, from the origin to the furthest drawn triangle's nearest corner. */
static double furthest_drawn(const scene *s)
{
    talus_arrays arrays;
    require(talus_mesh_arrays(s->mesh, false, &arrays, NULL), "no arrays");
    double furthest = 0;
    for (size_t i = 0; i < arrays.triangle_count; i++) {
        double nearest = INFINITY;
        for (size_t k = 0; k < 3; k++) {
            const float *const at = &arrays.positions[3 * (size_t)arrays.indices[3 * i + k]];
            nearest = fmin(nearest, hypotf(at[0], at[1]));
        }
        furthest = fmax(furthest, nearest);
    }
    return furthest;
}

static void a_plain_is_refined_to_its_curve_and_ends_at_the_horizon(void **state)
{
    (void)state;
    scene s = load_scene(&(stored_scene){.width = 257,
                                         .height = 257,
                                         .cell_x = 1000,
                                         .cell_y = 1000,
                                         .camera = {.position = {0, 0, 100}},
                                         .limits = {.variance = 0.05, .distance = TALUS_OFF}});
    update_mesh(s.mesh, &s.camera, &s.limits);
    assert_int_equal(talus_mesh_describe(s.mesh).triangles, 2);
    curve(&s, NULL, 6371000);
    update_mesh(s.mesh, &s.camera, &s.limits);
    assert_near(furthest_drawn(&s) / sqrt(2 * s.radius * 100), 1.15, 0.2); /* the edge is at 3.6 */
    assert_limits_hold(&s, set_of_mesh(s.mesh, true), set_of_mesh(s.mesh, false));
    release_scene(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_limits_hold_for_the_ground_as_it_is_drawn),
        cmocka_unit_test(both_queues_give_the_same_mesh),
        cmocka_unit_test(a_plain_is_refined_to_its_curve_and_ends_at_the_horizon),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
