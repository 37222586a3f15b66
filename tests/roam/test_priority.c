#include "roam/mesh_checks.h"

#include "graphics/roam/error_filter.h"
#include "graphics/roam/mesh.h"
#include "math/vector.h"
#include "talus/camera.h"

enum { TRIALS = 60 };

/* Moves the camera or, now and then, changes something else that a persistent mesh has to notice.
 */
static void random_change(talus_random *random, scene *s)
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
        random_move(random, s);
    }
}

static void it_follows_the_fifo_through_any_flight(void **state)
{
    (void)state;
    static index_buffer copy;
    talus_random random = {1};
    for (int trial = 0; trial < TRIALS; trial++) {
        scene s = random_scene(&random, trial % 4 ? 70 : 140);
        talus_mesh *const persistent = talus_mesh_create(s.tree, NULL);
        s.limits.max_count = trial % 2 ? TALUS_UNLIMITED : 100000;
        copy.revision = 0;
        for (int frame = 0; frame < 30; frame++, random_change(&random, &s)) {
            talus_limits other = s.limits;
            /* The persistent mesh misses a frame, and must catch up. */
            other.queue = frame == 20 ? TALUS_QUEUE_FIFO : TALUS_QUEUE_PRIORITY;
            update_mesh(s.mesh, &s.camera, &s.limits);
            update_mesh(persistent, &s.camera, &other);
            patch_and_compare(&copy, talus_mesh_describe(persistent));
            if (!talus_mesh_describe(s.mesh).limited) {
                assert_false(talus_mesh_describe(persistent).limited);
                assert_same_triangles(set_of_mesh(s.mesh, frame % 2),
                                      set_of_mesh(persistent, frame % 2));
            }
        }
        talus_mesh_destroy(persistent);
        release_scene(&s);
    }
}

/* Here blocks are small beside their depth, so that the bounds tests decide nearly everything. */
static void it_follows_the_fifo_over_distant_ground(void **state)
{
    (void)state;
    talus_random random = {5};
    for (int trial = 0; trial < TRIALS / 10; trial++) {
        scene s = {.terrain =
                       random_terrain(&random, trial % 2 ? 3000 : 400, trial % 2 ? 50 : 380)};
        s.tree = talus_bintree_create(s.terrain, NULL, NULL);
        s.mesh = talus_mesh_create(s.tree, NULL);
        talus_mesh *const persistent = talus_mesh_create(s.tree, NULL);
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
            update_mesh(persistent, &s.camera, &by_priority);
            assert_int_equal(talus_mesh_describe(persistent).drawn,
                             talus_mesh_describe(s.mesh).drawn);
        }
        assert_same_triangles(set_of_mesh(s.mesh, true), set_of_mesh(persistent, true));
        talus_mesh_destroy(persistent);
        release_scene(&s);
    }
}

static void assert_queues_agree(const scene *s, talus_mesh *persistent, talus_limits limits)
{
    limits.queue = TALUS_QUEUE_PRIORITY;
    update_mesh(persistent, &s->camera, &limits);
    assert_false(talus_mesh_describe(persistent).limited);
    assert_same_triangles(set_of_mesh(s->mesh, false), set_of_mesh(persistent, false));
    assert_same_triangles(set_of_mesh(s->mesh, true), set_of_mesh(persistent, true));
}

static void assert_queues_agree_on_a_short_flight(const stored_scene *stored)
{
    scene s = load_scene(stored);
    talus_mesh *const persistent = talus_mesh_create(s.tree, NULL);
    for (int frame = 0; frame < 8; frame++, s.camera.position.x += stored->cell_x) {
        update_mesh(s.mesh, &s.camera, &s.limits);
        assert_queues_agree(&s, persistent, s.limits);
    }
    talus_mesh_destroy(persistent);
    release_scene(&s);
}

static double any_size(talus_random *random, double least_power, double most_power)
{
    return pow(10, talus_random_real(random, least_power, most_power));
}

/* Cells, heights and distances of very different sizes, where floats lose the most. */
static stored_scene extreme_scene(talus_random *random)
{
    stored_scene s = {.width = 70, .height = 45, .cell_x = any_size(random, -4, 4.5)};
    s.cell_y = s.cell_x * any_size(random, -2, 2);
    s.relief = s.cell_x * any_size(random, -5, 0);
    s.base = fmin(s.relief * any_size(random, 0, 8), 1e8);
    s.camera.heading = talus_random_real(random, 0, 360);
    s.camera.pitch = talus_random_real(random, -90, 30);
    s.camera.fov = fmin(any_size(random, 0, 2.5), 170);
    const double away = s.cell_x * any_size(random, -1, 6.5);
    s.camera.position = talus_vec3_along((talus_vec3){0, 0, s.base + 200 * s.relief},
                                         talus_view_of(&s.camera).forward, -away);
    s.limits.variance = TALUS_OFF;
    s.limits.distance = talus_random_int(random, 0, 2) ? TALUS_OFF : away;
    s.limits.pixel_error = any_size(random, 2, 5) * s.relief / (away + 30 * s.cell_x);
    return s;
}

static void it_follows_the_fifo_at_extreme_scales(void **state)
{
    (void)state;
    talus_random random = {6};
    for (int trial = 0; trial < TRIALS; trial++) {
        const stored_scene stored = extreme_scene(&random);
        assert_queues_agree_on_a_short_flight(&stored);
    }
}

/* In this scene the queues differ if the criterion's rounding_margin is 0. */
static void the_block_tests_allow_for_rounding(void **state)
{
    (void)state;
    assert_queues_agree_on_a_short_flight(&(stored_scene){
        .width = 70,
        .height = 45,
        .cell_x = 25.46,
        .cell_y = 1.038,
        .base = 56.57,
        .relief = 0.001553,
        .camera =
            {.position = {-21600000, 9525000, -5150000}, .heading = 114, .pitch = 12, .fov = 120.6},
        .limits = {.variance = TALUS_OFF, .distance = 2.416e+07, .pixel_error = 3.035e-06}});
}

/* The lowest priority that was split and the highest that went without, by testing every diamond.
 */
static talus_priority_window find_extremes(const talus_mesh *mesh)
{
    static talus_batch batch = {.count = 1};
    const talus_blocks *const blocks = &mesh->priority.mesh.blocks;
    const talus_shape *const shape = &mesh->tree->shape;
    talus_priority_window extremes = {INFINITY, 0};
    for (int y = 0; y <= 1 << shape->order; y++)
        for (int x = y ? 0 : 1; x <= 1 << shape->order; x++) {
            const talus_point centre = {x, y};
            const int level = talus_diamond_level(shape, centre);
            if (level < 0 || !talus_diamond_is_valid(shape, level, centre))
                continue;
            talus_batch_set(&batch, 0, &mesh->criterion, level, centre,
                            talus_diamond_bounds(mesh->tree, level, centre));
            talus_batch_prioritise(&mesh->criterion, &batch);
            const bool wanted =
                talus_criterion_wants_split(&mesh->criterion, level, centre, batch.flags[0]);
            const talus_block_id id = talus_directory_find(&blocks->directory, level, centre);
            const uint32_t index = talus_index_at(blocks->levels[level].shift, centre);
            const bool split = id && blocks->all[id].split >> index & 1;
            require(wanted || !split, "a diamond is split that is not wanted");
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
    int limited = 0, out_of_order = 0;
    for (int trial = 0; trial < 80; trial++) {
        scene s = random_scene(&random, 100);
        s.limits.queue = TALUS_QUEUE_PRIORITY;
        s.limits.max_count = (size_t)exp(talus_random_real(&random, 1, 7));
        for (int frame = 0; frame < 30; frame++, random_change(&random, &s)) {
            update_mesh(s.mesh, &s.camera, &s.limits);
            const talus_mesh_info info = talus_mesh_describe(s.mesh);
            const triangle_set whole = set_of_mesh(s.mesh, true);
            assert_crack_free(s.terrain, whole);
            free(whole.corners);
            assert_true(info.triangles <= s.limits.max_count);
            assert_true(!info.limited || info.triangles + 12 >= s.limits.max_count);
            const talus_priority_window extremes = find_extremes(s.mesh);
            assert_int_equal(info.limited, extremes.high > 0);
            limited += info.limited;
            out_of_order += extremes.high > extremes.low;
        }
        release_scene(&s);
    }
    assert_true(limited > 500);
    assert_int_equal(out_of_order, 0);
}

/* With just the budget that the FIFO needs, splits wait in the queue for merges to make room. */
static void jump_with_a_tight_budget(const scene *s, talus_mesh *persistent)
{
    update_mesh(s->mesh, &s->camera, &s->limits);
    talus_limits tight = s->limits;
    tight.max_count = talus_mesh_describe(s->mesh).triangles;
    assert_queues_agree(s, persistent, tight);
}

static void a_budget_that_just_suffices_survives_jumps(void **state)
{
    (void)state;
    talus_random random = {7};
    for (int trial = 0; trial < TRIALS; trial++) {
        scene s = random_scene(&random, 100);
        talus_mesh *const persistent = talus_mesh_create(s.tree, NULL);
        for (int frame = 0; frame < 30; frame++) {
            s.camera = random_camera(&random, s.terrain);
            jump_with_a_tight_budget(&s, persistent);
        }
        talus_mesh_destroy(persistent);
        release_scene(&s);
    }
}

/* In this jump a split from the queue adds blocks more than one level down. */
static void blocks_added_by_a_queued_split_are_all_visited(void **state)
{
    (void)state;
    scene s = load_scene(&(stored_scene){
        .width = 70,
        .height = 45,
        .cell_x = 20,
        .cell_y = 20,
        .relief = 1,
        .camera = {.position = {-570.5, 484, 716.6}, .heading = 190, .pitch = -82, .fov = 82.66},
        .limits = {.variance = TALUS_OFF, .distance = TALUS_OFF, .pixel_error = 24}});
    talus_mesh *const persistent = talus_mesh_create(s.tree, NULL);
    jump_with_a_tight_budget(&s, persistent);
    s.camera = (talus_camera){
        .position = {56.41, 232.7, 52.71}, .heading = 13, .pitch = -87, .fov = 69.79};
    jump_with_a_tight_budget(&s, persistent);
    talus_mesh_destroy(persistent);
    release_scene(&s);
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

static void a_small_move_has_few_candidates_and_changes(void **state)
{
    (void)state;
    talus_random random = {4};
    scene s = {.terrain = random_terrain(&random, 513, 513)};
    s.tree = talus_bintree_create(s.terrain, NULL, NULL);
    s.mesh = talus_mesh_create(s.tree, NULL);
    s.limits =
        (talus_limits){.variance = TALUS_OFF, .pixel_error = 2, .queue = TALUS_QUEUE_PRIORITY};
    for (int frame = 0; frame < 6; frame++) {
        talus_camera_lap(&s.camera, s.terrain, frame / 10.0);
        update_mesh(s.mesh, &s.camera, &s.limits);
    }
    const talus_mesh_info info = talus_mesh_describe(s.mesh);
    assert_non_null(info.changed);
    assert_in_range(info.changed_count, 1, info.drawn / 20);
    assert_in_range(s.mesh->priority.prioritised, 1, info.triangles / 10);
    release_scene(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_follows_the_fifo_through_any_flight),
        cmocka_unit_test(it_follows_the_fifo_over_distant_ground),
        cmocka_unit_test(it_follows_the_fifo_at_extreme_scales),
        cmocka_unit_test(the_block_tests_allow_for_rounding),
        cmocka_unit_test(a_full_budget_goes_to_the_largest_errors),
        cmocka_unit_test(a_budget_that_just_suffices_survives_jumps),
        cmocka_unit_test(blocks_added_by_a_queued_split_are_all_visited),
        cmocka_unit_test(with_no_camera_a_count_gets_the_least_error),
        cmocka_unit_test(a_small_move_has_few_candidates_and_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
