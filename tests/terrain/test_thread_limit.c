/* The long calls obey talus_compute. Worker threads outlive a loop, so counting the process's
 * threads afterwards shows how many it used. Each case asks for more than the one before. */
#include "support/support.h"

#include "platform/parallel.h"
#include "talus/talus.h"

enum { SIDE = 1100 };

static const talus_region WHOLE = {0, 0, SIDE, SIDE};

typedef struct fixture {
    float heights[SIDE * SIDE];
    int idle_threads; /* the main one, and any of a sanitizer or an emulator */
} fixture;

static talus_terrain *create(const fixture *shared, int threads)
{
    return talus_terrain_create_with(&(talus_terrain_desc){SIDE, SIDE, shared->heights, 0, 0},
                                     (talus_compute){.threads = threads}, NULL);
}

static talus_terrain *load_with_voids(int threads)
{
    return talus_terrain_load(
        &(talus_load_desc){.path = "a.r32", .has_nodata = true, .compute.threads = threads}, NULL);
}

static void assert_ran_on(const fixture *shared, int threads)
{
    assert_int_equal(count_threads() - shared->idle_threads + 1, threads);
}

static void a_limit_of_one_starts_no_thread(void **state)
{
    const fixture *const shared = *state;
    const talus_generate_desc hills = {
        .width = SIDE, .style = TALUS_STYLE_HILLS, .compute.threads = 1};
    talus_terrain *const terrains[] = {create(shared, 1), load_with_voids(1),
                                       talus_terrain_generate(&hills, NULL)};
    for (int i = 0; i < 3; i++) {
        assert_true(talus_terrain_edit(terrains[i], WHOLE, shared->heights, NULL));
        assert_true(talus_terrain_crater(terrains[i], 0, 0, 1e6, 1, NULL));
        talus_terrain_destroy(terrains[i]);
    }
    assert_ran_on(shared, 1);
}

static void a_higher_limit_is_used(void **state)
{
    const fixture *const shared = *state;
    talus_terrain *const terrain = create(shared, 3);
    assert_ran_on(shared, 3);
    talus_terrain_set_compute(terrain, (talus_compute){.threads = 5});
    assert_true(talus_terrain_edit(terrain, WHOLE, shared->heights, NULL));
    assert_ran_on(shared, 5);
    talus_terrain_destroy(terrain);
    talus_terrain_destroy(load_with_voids(7));
    assert_ran_on(shared, 7);
}

int main(void)
{
    static fixture shared;
    shared.idle_threads = count_threads();
    if (shared.idle_threads == 0 || talus_thread_count((talus_compute){.threads = 2}) < 2)
        return skipped("this build has no threads, or this system does not list them");
    for (int i = 0; i < SIDE * SIDE; i++)
        shared.heights[i] = (float)(i % SIDE < SIDE / 2 ? 0 : 1);
    write_file("a.r32", shared.heights, sizeof shared.heights);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(a_limit_of_one_starts_no_thread, &shared),
        cmocka_unit_test_prestate(a_higher_limit_is_used, &shared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
