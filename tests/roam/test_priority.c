#include "roam/audit.h"

#include "graphics/roam/mesh.h"
#include "graphics/roam/sieve.h"
#include "math/vector.h"
#include "terrain/vantage.h"

enum { TRIALS = 60 };

/* Now and then, changes something that a lasting mesh has to notice. */
static void meddle(talus_random *random, scene *s)
{
    const talus_vec3 extent = talus_terrain_extent(s->terrain);
    const double x = extent.x * talus_random_real(random, -0.5, 0.5);
    const double amount = talus_random_real(random, 0.3, 3);
    switch (talus_random_int(random, 0, 40)) {
    case 0:
        assert_true(talus_terrain_crater(s->terrain, x, 0, extent.x / 4 + 99, 30 * amount, NULL));
        talus_bintree_sync(s->tree);
        break;
    case 1:
        assert_true(talus_terrain_exaggerate(s->terrain, amount, NULL));
        break;
    case 2:
        s->camera.fov = 15 * amount * amount;
        break;
    case 3:
        s->limits.no_cull = !s->limits.no_cull;
        break;
    case 4:
        s->limits.pixel_error = s->limits.pixel_error > 0 ? TALUS_OFF : amount;
        break;
    case 5:
        s->limits.distance = s->limits.distance > 0 ? TALUS_OFF : 200 * amount;
        break;
    case 6:
        s->limits.max_size = s->limits.max_size > 0 ? TALUS_OFF : 100 * amount;
        break;
    case 7:
        s->limits.min_size = s->limits.min_size > 0 ? TALUS_OFF : 100 * amount;
        break;
    default:
        wander(random, s);
    }
}

static void it_follows_the_fifo_through_any_flight(void **state)
{
    (void)state;
    static mirror copy;
    talus_random random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        scene s = random_scene(&random, trial % 4 ? 70 : 140);
        talus_mesh *const lasting = talus_mesh_create(s.tree, NULL);
        s.limits.max_count = trial % 2 ? TALUS_UNLIMITED : 100000;
        copy.revision = 0;
        for (int frame = 0; frame < 30; frame++, meddle(&random, &s)) {
            talus_limits other = s.limits;
            /* The lasting mesh is left behind for a frame, and must catch up. */
            other.queue = frame == 20 ? TALUS_QUEUE_FIFO : TALUS_QUEUE_PRIORITY;
            update_mesh(s.mesh, &s.camera, &s.limits);
            update_mesh(lasting, &s.camera, &other);
            assert_mirrored(&copy, talus_mesh_describe(lasting));
            if (!talus_mesh_describe(s.mesh).limited) {
                assert_false(talus_mesh_describe(lasting).limited);
                assert_same_listing(list_mesh(s.mesh, frame % 2), list_mesh(lasting, frame % 2));
            }
        }
        talus_mesh_destroy(lasting);
        release_scene(&s);
    }
}

/* Here boards are small beside their depth, so that their bounds decide nearly everything. */
static void it_follows_the_fifo_over_distant_ground(void **state)
{
    (void)state;
    talus_random random = {5};
    for (int trial = 0; trial < TRIALS / 10; trial++) {
        scene s = {.terrain =
                       random_terrain(&random, trial % 2 ? 3000 : 400, trial % 2 ? 50 : 380)};
        s.tree = talus_bintree_create(s.terrain, NULL, NULL);
        s.mesh = talus_mesh_create(s.tree, NULL);
        talus_mesh *const lasting = talus_mesh_create(s.tree, NULL);
        s.camera = random_camera(&random, s.terrain);
        s.camera.pitch = talus_random_real(&random, -25, 0);
        s.camera.position =
            talus_vec3_scale(talus_view_of(&s.camera).forward, -200 * s.terrain->cell_x);
        s.limits = (talus_limits){.variance = TALUS_OFF, .pixel_error = 1};
        talus_limits by_priority = s.limits;
        by_priority.queue = TALUS_QUEUE_PRIORITY;
        const double speed = s.terrain->cell_x * talus_random_real(&random, -1, 1);
        for (int frame = 0; frame < 20; frame++) {
            s.camera.position =
                talus_vec3_along(s.camera.position, talus_view_of(&s.camera).forward, speed);
            s.camera.heading += 0.1;
            update_mesh(s.mesh, &s.camera, &s.limits);
            update_mesh(lasting, &s.camera, &by_priority);
            assert_int_equal(talus_mesh_describe(lasting).drawn, talus_mesh_describe(s.mesh).drawn);
        }
        assert_same_listing(list_mesh(s.mesh, true), list_mesh(lasting, true));
        talus_mesh_destroy(lasting);
        release_scene(&s);
    }
}

static double any_size(talus_random *random, double least_power, double most_power)
{
    return pow(10, talus_random_real(random, least_power, most_power));
}

/* The bounds on whole boards allow for rounding, or there would be cracks. Few seeds find a scene
 * that needs the allowance, and this is one. */
static void rounding_never_parts_the_queues(void **state)
{
    (void)state;
    talus_random random = {18};
    for (int trial = 0; trial < TRIALS; trial++) {
        talus_terrain *const plain = random_terrain(&random, 70, 45);
        const double cell = any_size(&random, -4, 4.5), thinness = any_size(&random, -2, 2);
        const double relief = cell * any_size(&random, -5, 0),
                     base = relief * any_size(&random, 0, 8);
        for (size_t i = 0; i < talus_sample_count(plain); i++)
            plain->heights[i] = (float)(fmin(base, 1e8) + relief * plain->heights[i]);
        scene s = {.terrain = talus_terrain_create(
                       &(talus_terrain_desc){70, 45, plain->heights, cell, cell * thinness}, NULL)};
        talus_terrain_destroy(plain);
        assert_non_null(s.terrain);
        s.tree = talus_bintree_create(s.terrain, NULL, NULL);
        s.mesh = talus_mesh_create(s.tree, NULL);
        talus_mesh *const lasting = talus_mesh_create(s.tree, NULL);
        s.camera = random_camera(&random, s.terrain);
        s.camera.fov = fmin(any_size(&random, 0, 2.5), 170);
        const double away = cell * any_size(&random, -1, 6.5);
        s.camera.position =
            talus_vec3_along(s.camera.position, talus_view_of(&s.camera).forward, -away);
        s.limits = (talus_limits){.variance = TALUS_OFF, .distance = trial % 3 ? TALUS_OFF : away};
        s.limits.pixel_error = any_size(&random, 2, 5) * relief / (away + 30 * cell);
        talus_limits by_priority = s.limits;
        by_priority.queue = TALUS_QUEUE_PRIORITY;
        for (int frame = 0; frame < 8; frame++, s.camera.position.x += cell) {
            update_mesh(s.mesh, &s.camera, &s.limits);
            update_mesh(lasting, &s.camera, &by_priority);
            assert_same_listing(list_mesh(s.mesh, frame % 2), list_mesh(lasting, frame % 2));
        }
        talus_mesh_destroy(lasting);
        release_scene(&s);
    }
}

/* The lowest priority that was split and the highest that went without, by ranking every diamond.
 */
static talus_band find_extremes(const talus_mesh *mesh)
{
    static talus_batch batch = {.count = 1};
    const talus_boards *const boards = &mesh->priority.mesh.boards;
    const talus_shape *const shape = &mesh->tree->shape;
    talus_band extremes = {INFINITY, 0};
    for (int y = 0; y <= 1 << shape->order; y++)
        for (int x = y ? 0 : 1; x <= 1 << shape->order; x++) {
            const talus_point centre = {x, y};
            const int level = talus_diamond_level(shape, centre);
            if (level < 0 || !talus_diamond_is_live(shape, level, centre))
                continue;
            talus_batch_set(&batch, 0, &mesh->rule, level, centre,
                            talus_diamond_bounds(mesh->tree, level, centre));
            talus_rule_rank(&mesh->rule, &batch);
            const bool wanted = talus_rule_splits(&mesh->rule, level, centre, batch.verdict[0]);
            const talus_board_id id = boards->directory[talus_boards_entry(boards, level, centre)];
            const uint32_t lane = talus_lane_at(&boards->tiers[level], centre);
            const bool split = id && boards->all[id].split >> lane & 1;
            require(wanted || !split, "a split outlived its reason");
            if (split)
                extremes.low = fminf(extremes.low, batch.priority[0]);
            else if (wanted)
                extremes.high = fmaxf(extremes.high, batch.priority[0]);
        }
    return extremes;
}

static void a_full_budget_goes_to_the_largest_errors(void **state)
{
    (void)state;
    talus_random random = {2};
    int limited = 0, unfair = 0;
    for (int trial = 0; trial < 80; trial++) {
        scene s = random_scene(&random, 100);
        s.limits.queue = TALUS_QUEUE_PRIORITY;
        s.limits.max_count = (size_t)exp(talus_random_real(&random, 1, 7));
        for (int frame = 0; frame < 30; frame++, meddle(&random, &s)) {
            update_mesh(s.mesh, &s.camera, &s.limits);
            const talus_mesh_info info = talus_mesh_describe(s.mesh);
            const listing whole = list_mesh(s.mesh, true);
            assert_sound(s.terrain, whole);
            free(whole.corners);
            assert_true(info.triangles <= s.limits.max_count);
            assert_true(!info.limited || info.triangles + 12 >= s.limits.max_count);
            const talus_band extremes = find_extremes(s.mesh);
            assert_int_equal(info.limited, extremes.high > 0);
            limited += info.limited;
            unfair += extremes.high > extremes.low;
        }
        release_scene(&s);
    }
    assert_true(limited > 500);
    assert_int_equal(unfair, 0);
}

/* Splits then wait for the merges that pay for them, and lead to new boards late in the frame. */
static void a_budget_that_just_suffices_survives_jumps(void **state)
{
    (void)state;
    talus_random random = {7};
    for (int trial = 0; trial < TRIALS; trial++) {
        scene s = random_scene(&random, 100);
        talus_mesh *const lasting = talus_mesh_create(s.tree, NULL);
        for (int frame = 0; frame < 30; frame++) {
            s.camera = random_camera(&random, s.terrain);
            update_mesh(s.mesh, &s.camera, &s.limits);
            talus_limits tight = s.limits;
            tight.queue = TALUS_QUEUE_PRIORITY;
            tight.max_count = talus_mesh_describe(s.mesh).triangles;
            update_mesh(lasting, &s.camera, &tight);
            assert_false(talus_mesh_describe(lasting).limited);
            assert_same_listing(list_mesh(s.mesh, false), list_mesh(lasting, false));
        }
        talus_mesh_destroy(lasting);
        release_scene(&s);
    }
}

static void with_no_camera_a_count_gets_the_least_error(void **state)
{
    (void)state;
    talus_random random = {3};
    for (int trial = 0; trial < 40; trial++) {
        scene s = random_scene(&random, 150);
        const double variance = talus_random_real(&random, 1, 30);
        update_mesh(s.mesh, NULL, &(talus_limits){.variance = variance});
        const size_t count = talus_mesh_describe(s.mesh).triangles;
        update_mesh(s.mesh, NULL,
                    &(talus_limits){.variance = TALUS_EXACT,
                                    .max_count = count,
                                    .queue = TALUS_QUEUE_PRIORITY});
        talus_arrays arrays;
        assert_true(talus_mesh_arrays(s.mesh, true, &arrays, NULL));
        assert_true(arrays.triangle_count <= count);
        assert_true(talus_arrays_error(&arrays, s.terrain) <= variance);
        release_scene(&s);
    }
}

static void a_small_move_ranks_and_changes_little(void **state)
{
    (void)state;
    talus_random random = {4};
    scene s = {.terrain = random_terrain(&random, 513, 513)};
    s.tree = talus_bintree_create(s.terrain, NULL, NULL);
    s.mesh = talus_mesh_create(s.tree, NULL);
    s.limits =
        (talus_limits){.variance = TALUS_OFF, .pixel_error = 2, .queue = TALUS_QUEUE_PRIORITY};
    for (int frame = 0; frame < 6; frame++) {
        talus_lap_place(&s.camera, s.terrain, frame / 10.0);
        update_mesh(s.mesh, &s.camera, &s.limits);
    }
    const talus_mesh_info info = talus_mesh_describe(s.mesh);
    assert_non_null(info.changed);
    assert_in_range(info.changed_count, 1, info.drawn / 20);
    assert_in_range(s.mesh->priority.ranked, 1, info.triangles / 10);
    release_scene(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_the_fifo_through_any_flight),
        cmocka_unit_test(it_follows_the_fifo_over_distant_ground),
        cmocka_unit_test(rounding_never_parts_the_queues),
        cmocka_unit_test(a_full_budget_goes_to_the_largest_errors),
        cmocka_unit_test(a_budget_that_just_suffices_survives_jumps),
        cmocka_unit_test(with_no_camera_a_count_gets_the_least_error),
        cmocka_unit_test(a_small_move_ranks_and_changes_little),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
