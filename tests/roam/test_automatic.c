/* TALUS_AUTO: the pixel error that fills the budget. */
#include "roam/mesh_checks.h"

#include "talus/camera.h"
#include "talus/morph.h"

static size_t count_at(const scene *s, talus_mesh *mesh, double pixel_error)
{
    talus_limits limits = s->limits;
    limits.pixel_error = pixel_error;
    limits.max_count = TALUS_UNLIMITED;
    update_mesh(mesh, &s->camera, &limits);
    return talus_mesh_describe(mesh).triangles;
}

typedef enum outcome { NOTHING_LEFT, FILLED, ONE_PIXEL, OUTCOMES } outcome;

/* Compares a mesh with those of typed pixel errors, which it makes in `typed`. */
static outcome check_choice(const scene *s, talus_mesh *mesh, talus_mesh *typed)
{
    const talus_mesh_info info = talus_mesh_describe(mesh);
    const double chosen = talus_mesh_limits(mesh).pixel_error;
    assert_true(info.triangles <= s->limits.max_count);
    assert_int_equal(info.limited, count_at(s, typed, TALUS_OFF) > s->limits.max_count);
    assert_int_equal(info.limited, chosen == TALUS_OFF);
    if (info.limited) {
        const triangle_set whole = set_of_mesh(mesh, true);
        assert_crack_free(s->terrain, whole);
        free(whole.corners);
        return NOTHING_LEFT;
    }
    assert_true(chosen >= 1);
    count_at(s, typed, chosen);
    assert_same_triangles(set_of_mesh(mesh, true), set_of_mesh(typed, true));
    assert_int_equal(info.drawn, talus_mesh_describe(typed).drawn);
    if (chosen == 1)
        return ONE_PIXEL;
    assert_true(count_at(s, typed, nextafterf((float)chosen, 0)) > s->limits.max_count);
    return FILLED;
}

static void it_is_the_least_pixel_error_that_fits_with_either_queue(void **state)
{
    (void)state;
    talus_random random = {1};
    int outcomes[OUTCOMES] = {0};
    for (int trial = 0; trial < 100; trial++) {
        scene s = random_scene(&random, 90);
        talus_mesh *const persistent = talus_mesh_create(s.tree, NULL);
        talus_mesh *const typed = talus_mesh_create(s.tree, NULL);
        s.limits.pixel_error = TALUS_AUTO;
        s.limits.max_count = (size_t)exp(talus_random_real(&random, 1, 8.5));
        for (int frame = 0; frame < 15; frame++, random_move(&random, &s)) {
            talus_limits by_priority = s.limits;
            by_priority.queue = TALUS_QUEUE_PRIORITY;
            update_mesh(s.mesh, &s.camera, &s.limits);
            update_mesh(persistent, &s.camera, &by_priority);
            const outcome result = check_choice(&s, s.mesh, typed);
            assert_int_equal(check_choice(&s, persistent, typed), result);
            outcomes[result]++;
        }
        talus_mesh_destroy(typed);
        talus_mesh_destroy(persistent);
        release_scene(&s);
    }
    for (int i = 0; i < OUTCOMES; i++)
        assert_true(outcomes[i] > 100);
}

static void a_still_camera_has_a_still_mesh(void **state)
{
    (void)state;
    scene s = load_scene(
        &(stored_scene){.width = 129,
                        .height = 100,
                        .cell_x = 20,
                        .cell_y = 20,
                        .relief = 1,
                        .camera = {.position = {0, -900, 300}, .pitch = -10},
                        .limits = {.variance = 50, .pixel_error = TALUS_AUTO, .max_count = 3000}});
    for (talus_queue queue = 0; queue <= TALUS_QUEUE_PRIORITY; queue++) {
        s.limits.queue = queue;
        update_mesh(s.mesh, &s.camera, &s.limits);
        const talus_mesh_info first = talus_mesh_describe(s.mesh);
        assert_in_range(first.triangles, 2900, 3000);
        update_mesh(s.mesh, &s.camera, &s.limits);
        assert_int_equal(talus_mesh_describe(s.mesh).revision, first.revision);
    }
    update_mesh(s.mesh, NULL, &s.limits);
    assert_near(talus_mesh_limits(s.mesh).pixel_error, TALUS_OFF, 0);
    release_scene(&s);
}

/* In flight some of the morph's splits have no room, and they must be those that matter least. */
static void a_morph_in_flight_stays_near_the_chosen_error(void **state)
{
    (void)state;
    talus_random random = {2};
    scene s = {.terrain = random_terrain(&random, 513, 513),
               .limits = {.variance = TALUS_OFF, .pixel_error = TALUS_AUTO, .max_count = 20000}};
    s.tree = talus_bintree_create(s.terrain, NULL, NULL);
    s.mesh = talus_mesh_create(s.tree, NULL);
    talus_morph *const morph = talus_morph_create_indexed(s.mesh, NULL);
    double sum = 0;
    for (int frame = 0; frame < 100; frame++) {
        talus_camera_lap(&s.camera, s.terrain, frame / 2.0);
        update_mesh(s.mesh, &s.camera, &s.limits);
        assert_true(talus_morph_update(morph, 1.0 / 60, true, NULL));
        assert_true(talus_morph_describe(morph).triangles <= s.limits.max_count);
        sum += talus_morph_measure(morph, 0, NULL) / talus_mesh_limits(s.mesh).pixel_error;
    }
    assert_near(sum / 100, 1, 0.5);
    for (int frame = 0; frame < 100; frame++)
        assert_true(talus_morph_update(morph, 1.0 / 60, true, NULL));
    assert_int_equal(talus_morph_describe(morph).triangles, talus_mesh_describe(s.mesh).triangles);
    talus_morph_destroy(morph);
    release_scene(&s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_is_the_least_pixel_error_that_fits_with_either_queue),
        cmocka_unit_test(a_still_camera_has_a_still_mesh),
        cmocka_unit_test(a_morph_in_flight_stays_near_the_chosen_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
