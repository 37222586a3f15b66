#include "tin/tin_checks.h"

#include "math/scalar.h"
#include "talus/mesh.h"
#include "talus/voids.h"
#include "terrain/voids.h"

#include <string.h>

/* Many small parallel loops are slow on a busy machine. One test compares with several threads. */
static const talus_compute ONE_THREAD = {.threads = 1};

typedef float height_rule(talus_random *random, int x, int y);

static float flat(talus_random *random, int x, int y)
{
    (void)random, (void)x, (void)y;
    return 1234.5F;
}

static float ramp(talus_random *random, int x, int y)
{
    (void)random;
    return (float)(3 * x - 7 * y);
}

static float noise(talus_random *random, int x, int y)
{
    (void)x, (void)y;
    return (float)talus_random_real(random, -30, 30);
}

static float spikes(talus_random *random, int x, int y)
{
    (void)x, (void)y;
    return talus_random_int(random, 0, 2000) == 0 ? 100 : 0;
}

static float terraces(talus_random *random, int x, int y)
{
    (void)random;
    return 25 * floorf((float)(x + 3 * y) / 90);
}

static float hills(talus_random *random, int x, int y)
{
    return (float)(900 + 80 * sin(x * 0.07) * cos(y * 0.05) + talus_random_real(random, 0, 2));
}

static float far_from_zero(talus_random *random, int x, int y)
{
    return 3e6F + hills(random, x, y);
}

/* NaN is a hole. */
static float islands(talus_random *random, int x, int y)
{
    const bool sea = sin(x * 0.021 + 1) * cos(y * 0.017) + 0.2 * sin(x * 0.3 - y * 0.2) < -0.1;
    return x + y > 0 && (sea || talus_random_int(random, 0, 300) == 0) ? NAN : hills(random, x, y);
}

static float riddled(talus_random *random, int x, int y)
{
    return x + y > 0 && talus_random_int(random, 0, 7) == 0 ? NAN : hills(random, x, y);
}

static float flat_with_a_window(talus_random *random, int x, int y)
{
    (void)random;
    return x > 200 && x < 400 && y > 200 && y < 400 ? NAN : 5;
}

static talus_terrain *make(height_rule *rule, int width, int height, double cell_y)
{
    talus_random random = {(uint64_t)(width * 65536.0 + height)};
    talus_terrain *const terrain = talus_terrain_begin(width, height, NULL);
    require(terrain, "no terrain");
    terrain->cell_y = cell_y;
    for (int i = 0; i < width * height; i++)
        terrain->heights[i] = rule(&random, i % width, i / width);
    assert_true(talus_voids_fill(terrain, ONE_THREAD, (talus_progress){0}, NULL) &&
                talus_terrain_finish(terrain, ONE_THREAD, NULL) &&
                talus_terrain_set_voids(terrain, TALUS_VOIDS_HOLE, NULL));
    return terrain;
}

static talus_tin *create(const talus_terrain *terrain, talus_tin_desc desc)
{
    talus_error error;
    desc.size = sizeof desc;
    desc.compute = desc.compute.threads ? desc.compute : ONE_THREAD;
    talus_tin *const tin = talus_tin_create(terrain, &desc, &error);
    require(tin, "%s", error.message);
    return tin;
}

/* Meshes the terrain, and checks all that is promised of the result. */
static talus_tin_info mesh_and_check(const talus_terrain *terrain, talus_tin_desc desc)
{
    talus_tin *const tin = create(terrain, desc);
    const tin_measures measures = check_tin(tin, terrain);
    const talus_tin_info info = talus_tin_describe(tin);
    talus_tin_destroy(tin);
    if (desc.max_triangles > 0) {
        assert_in_range(info.triangles, 0, desc.max_triangles);
        return info;
    }
    require(measures.error <= desc.error, "an error of %.17g, not %.17g", measures.error,
            desc.error);
    require(measures.aspect <= TALUS_TIN_MAX_ASPECT + 1e-9, "an aspect of %g at %dx%d",
            measures.aspect, terrain->width, terrain->height);
    return info;
}

static void expect_failure(const talus_terrain *terrain, talus_tin_desc desc, talus_status code,
                           const char *words)
{
    talus_error error = {0};
    desc.size = sizeof desc;
    desc.compute = desc.compute.threads ? desc.compute : ONE_THREAD;
    assert_null(talus_tin_create(terrain, &desc, &error));
    require(error.code == code && strstr(error.message, words), "%s", error.message);
}

static void any_ground_of_any_size_meets_the_error(void **state)
{
    (void)state;
    height_rule *const rules[] = {flat,  ramp,          noise,   spikes, terraces,
                                  hills, far_from_zero, islands, riddled};
    const int sizes[][2] = {{2, 2},   {2, 3},    {3, 2},   {7, 7},
                            {2, 900}, {1100, 3}, {9, 600}, {270, 33}};
    const double errors[] = {0, 0.3, 4, 25, INFINITY}, cells[] = {1, 1.24, 0.3, 4, 0.01};
    talus_random random = {1};
    for (size_t rule = 0; rule < sizeof rules / sizeof *rules; rule++)
        for (size_t size = 0; size < sizeof sizes / sizeof *sizes; size++)
            for (int i = 0; i < 5; i++) {
                const int width = sizes[size][0], height = sizes[size][1];
                talus_terrain *const terrain =
                    make(rules[rule], width, height, cells[talus_random_int(&random, 0, 4)]);
                const int most_tiles = talus_random_int(&random, 0, 1) ? 1 : 6;
                mesh_and_check(
                    terrain, (talus_tin_desc){.error = errors[i],
                                              .tile_columns = talus_random_int(
                                                  &random, 1, talus_mini(most_tiles, width - 1)),
                                              .tile_rows = talus_random_int(
                                                  &random, 1, talus_mini(most_tiles, height - 1))});
                talus_terrain_destroy(terrain);
            }
}

static void blocks_join_without_a_trace(void **state)
{
    (void)state;
    height_rule *const rules[] = {spikes, terraces, hills, islands};
    for (int i = 0; i < 4; i++) {
        talus_terrain *const terrain = make(rules[i], 530, 300, 1 + 0.7 * i);
        mesh_and_check(terrain, (talus_tin_desc){.error = 5});
        mesh_and_check(terrain, (talus_tin_desc){.error = 5, .tile_columns = 2, .tile_rows = 3});
        talus_terrain_destroy(terrain);
    }
    for (int i = 0; i < 2; i++) {
        talus_terrain *const plane = make(i ? ramp : flat, 1000, 600, 1);
        assert_int_equal(mesh_and_check(plane, (talus_tin_desc){0}).triangles, 2);
        const talus_tin_desc tiled = {.error = 0.1, .tile_columns = 3, .tile_rows = 2};
        assert_int_equal(mesh_and_check(plane, tiled).triangles, 12);
        talus_terrain_destroy(plane);
    }
}

static void the_longest_strips(void **state)
{
    (void)state;
    for (int i = 0; i < 2; i++) {
        talus_terrain *const strip = make(hills, i ? TALUS_MAX_SIDE : 3, i ? 3 : TALUS_MAX_SIDE, 1);
        mesh_and_check(strip, (talus_tin_desc){.error = 10});
        assert_int_equal(mesh_and_check(strip, (talus_tin_desc){.max_triangles = 2}).triangles, 2);
        talus_terrain_destroy(strip);
    }
}

static void the_error_holds_for_exaggerated_floats(void **state)
{
    (void)state;
    talus_random random = {2};
    for (int i = 0; i < 12; i++) {
        talus_terrain *const terrain = random_terrain(&random, 90, 70);
        assert_true(talus_terrain_exaggerate(terrain, talus_random_real(&random, 0.1, 9), NULL));
        mesh_and_check(terrain, (talus_tin_desc){.error = 1 + i % 3});
        talus_terrain_destroy(terrain);
    }
}

static void it_needs_far_fewer_triangles_than_roam(void **state)
{
    (void)state;
    talus_terrain *const terrain = make(hills, 257, 257, 1);
    talus_bintree *const tree = talus_bintree_create(terrain, NULL, NULL);
    talus_mesh *const mesh = talus_mesh_create(tree, NULL);
    assert_true(talus_mesh_update(mesh, NULL, &(talus_limits){.variance = 3}, NULL));
    assert_in_range(mesh_and_check(terrain, (talus_tin_desc){.error = 3}).triangles, 2,
                    talus_mesh_describe(mesh).triangles * 3 / 5);
    talus_mesh_destroy(mesh);
    talus_bintree_destroy(tree);
    talus_terrain_destroy(terrain);
}

static void holes_are_kept_only_when_asked_for(void **state)
{
    (void)state;
    talus_terrain *const terrain = make(flat_with_a_window, 600, 600, 1);
    assert_in_range(mesh_and_check(terrain, (talus_tin_desc){0}).triangles, 8, 16);
    talus_tin *const tin = create(terrain, (talus_tin_desc){.tile_columns = 5, .tile_rows = 5});
    check_tin(tin, terrain);
    assert_int_equal(talus_tin_tile_at(tin, 2, 2).arrays.triangle_count, 0);
    talus_tin_destroy(tin);
    expect_failure(terrain, (talus_tin_desc){.max_triangles = 7}, TALUS_ERROR_ARGUMENT, "need 8");
    assert_true(talus_terrain_set_voids(terrain, TALUS_VOIDS_AUTO, NULL));
    assert_int_equal(mesh_and_check(terrain, (talus_tin_desc){.error = 0.01}).triangles, 2);
    talus_terrain_destroy(terrain);
}

static void a_budget_is_spent_well(void **state)
{
    (void)state;
    talus_terrain *const terrain = make(hills, 300, 120, 1.3);
    const size_t budgets[] = {12, 13, 101, 2000, 20000};
    for (size_t i = 0; i < sizeof budgets / sizeof *budgets; i++) {
        const int tiles = 1 + (int)(i % 2);
        talus_tin_desc desc = {
            .max_triangles = budgets[i], .tile_columns = tiles, .tile_rows = tiles};
        const talus_tin_info info = mesh_and_check(terrain, desc);
        assert_in_range(info.triangles, budgets[i] - 4, budgets[i]);
        desc.max_triangles = 0;
        desc.error = 0.9 * info.error;
        if (budgets[i] > 100)
            assert_true(mesh_and_check(terrain, desc).triangles > budgets[i]);
    }
    const talus_tin_info loose =
        mesh_and_check(terrain, (talus_tin_desc){.error = 8, .max_triangles = 50000});
    assert_int_equal(loose.triangles,
                     mesh_and_check(terrain, (talus_tin_desc){.error = 8}).triangles);
    assert_true(mesh_and_check(terrain, (talus_tin_desc){.max_triangles = SIZE_MAX}).error == 0);
    talus_terrain_destroy(terrain);
}

/* On these, the count jumps as the error passes one value. */
static void a_budget_is_met_on_any_ground(void **state)
{
    (void)state;
    height_rule *const rules[] = {noise, spikes, terraces};
    for (int i = 0; i < 3; i++) {
        talus_terrain *const terrain = make(rules[i], 280, 100, 1);
        assert_int_equal(mesh_and_check(terrain, (talus_tin_desc){.max_triangles = 2}).triangles,
                         2);
        assert_in_range(mesh_and_check(terrain, (talus_tin_desc){.max_triangles = 90}).triangles,
                        86, 90);
        talus_terrain_destroy(terrain);
    }
}

static void threads_and_vector_code_change_nothing(void **state)
{
    (void)state;
    talus_terrain *const terrain = make(islands, 540, 290, 0.8);
    for (size_t budget = 0; budget <= 15000; budget += 15000) {
        talus_tin_desc desc = {.error = 1.5, .max_triangles = budget, .tile_columns = 2};
        desc.compute = (talus_compute){1, true};
        talus_tin *const plain = create(terrain, desc);
        desc.compute = (talus_compute){5, false};
        talus_tin *const threaded = create(terrain, desc);
        require_same_tin(plain, threaded);
        talus_tin_destroy(plain);
        talus_tin_destroy(threaded);
    }
    talus_terrain_destroy(terrain);
}

typedef struct listener {
    int calls, cancel_at;
    double last;
} listener;

static bool listen(void *user, double fraction)
{
    listener *const l = user;
    assert_true(fraction >= l->last && fraction <= 1);
    l->last = fraction;
    return ++l->calls != l->cancel_at;
}

static void progress_rises_and_any_report_can_cancel(void **state)
{
    (void)state;
    talus_terrain *const terrain = make(hills, 520, 20, 1);
    for (size_t budget = 0; budget <= 200; budget += 200) {
        listener whole = {0};
        talus_tin_desc desc = {.error = 2, .max_triangles = budget, .progress = {listen, &whole}};
        talus_tin_destroy(create(terrain, desc));
        assert_true(whole.last == 1 && whole.calls > 5);
        for (int call = whole.calls; call > 0; call -= 1 + whole.calls / 25) {
            listener cancelling = {.cancel_at = call};
            desc.progress.user = &cancelling;
            expect_failure(terrain, desc, TALUS_ERROR_CANCELLED, "cancel");
            assert_int_equal(cancelling.calls, call);
        }
    }
    talus_terrain_destroy(terrain);
}

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    talus_terrain *const terrain = make(hills, 9, 5, 1);
    const talus_status bad = TALUS_ERROR_ARGUMENT;
    expect_failure(NULL, (talus_tin_desc){0}, bad, "NULL");
    expect_failure(terrain, (talus_tin_desc){.error = -1}, bad, "error");
    expect_failure(terrain, (talus_tin_desc){.error = NAN}, bad, "error");
    expect_failure(terrain, (talus_tin_desc){.tile_columns = 9}, bad, "8x4 cells");
    expect_failure(terrain, (talus_tin_desc){.tile_rows = -1}, bad, "tiles");
    expect_failure(terrain, (talus_tin_desc){.max_triangles = 1}, bad, "need 2");
    expect_failure(terrain, (talus_tin_desc){.max_triangles = 7, .tile_rows = 4}, bad, "need 8");
    assert_null(talus_tin_create(terrain, &(talus_tin_desc){0}, NULL));
    const talus_tin_desc a_tile_a_cell = {.error = 99, .tile_columns = 8, .tile_rows = 4};
    assert_int_equal(mesh_and_check(terrain, a_tile_a_cell).triangles, 64);

    talus_tin *const tin = talus_tin_create(terrain, NULL, NULL);
    assert_int_equal(talus_tin_tile_at(tin, 0, 0).region.width, 9);
    assert_null(talus_tin_tile_at(tin, 1, 0).arrays.indices);
    assert_null(talus_tin_tile_at(NULL, 0, 0).arrays.indices);
    assert_int_equal(talus_tin_describe(NULL).triangles, 0);
    talus_tin_destroy(NULL);
    talus_tin_destroy(tin);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_ground_of_any_size_meets_the_error),
        cmocka_unit_test(blocks_join_without_a_trace),
        cmocka_unit_test(the_longest_strips),
        cmocka_unit_test(the_error_holds_for_exaggerated_floats),
        cmocka_unit_test(it_needs_far_fewer_triangles_than_roam),
        cmocka_unit_test(holes_are_kept_only_when_asked_for),
        cmocka_unit_test(a_budget_is_spent_well),
        cmocka_unit_test(a_budget_is_met_on_any_ground),
        cmocka_unit_test(threads_and_vector_code_change_nothing),
        cmocka_unit_test(progress_rises_and_any_report_can_cancel),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
