#include "support/support.h"

#include "graphics/roam/bintree.h"

static void assert_same_bounds(const talus_bintree *a, const talus_bintree *b)
{
    assert_true(a->base == b->base && a->step == b->step);
    assert_true(a->default_variance == b->default_variance);
    assert_memory_equal(a->packed, b->packed,
                        a->levels[a->shape.levels - 1].first * sizeof *a->packed);
}

static void assert_same_as_one_plain_thread(talus_compute compute)
{
    talus_random random = {1};
    for (int trial = 0; trial < 4; trial++) {
        const int width = talus_random_int(&random, 260, 600);
        talus_terrain *const terrain = random_terrain(&random, width, 257 + trial);
        talus_bintree *const plain = talus_bintree_create(terrain, &(talus_compute){1, true}, NULL);
        talus_bintree *const tuned = talus_bintree_create(terrain, &compute, NULL);
        assert_same_bounds(plain, tuned);
        talus_bintree_destroy(plain);
        talus_bintree_destroy(tuned);
        talus_terrain_destroy(terrain);
    }
}

static void threads_change_nothing(void **state)
{
    (void)state;
    assert_same_as_one_plain_thread((talus_compute){3, true});
}

static void avx2_changes_nothing(void **state)
{
    (void)state;
    if (!talus_use_avx2((talus_compute){0}))
        skip();
    assert_same_as_one_plain_thread((talus_compute){1, false});
}

static void edit_somewhere(talus_random *random, talus_terrain *terrain)
{
    float heights[12 * 12];
    talus_region region;
    region.width = talus_random_int(random, 1, talus_mini(12, terrain->width));
    region.height = talus_random_int(random, 1, talus_mini(12, terrain->height));
    region.column = talus_random_int(random, 0, terrain->width - region.width);
    region.row = talus_random_int(random, 0, terrain->height - region.height);
    const double excess = talus_random_int(random, 0, 9) ? 0 : 5000;
    for (int i = 0; i < region.width * region.height; i++)
        heights[i] = (float)talus_random_real(random, terrain->min, terrain->max + excess);
    assert_true(talus_terrain_edit(terrain, region, heights, NULL));
}

static void an_edit_gives_what_preparing_afresh_gives(void **state)
{
    (void)state;
    talus_random random = {2};
    for (int trial = 0; trial < 80; trial++) {
        const int width = talus_random_int(&random, 3, 200);
        talus_terrain *const terrain =
            random_terrain(&random, width, talus_random_int(&random, 2, 150));
        talus_bintree *const kept = talus_bintree_create(terrain, NULL, NULL);
        talus_mesh *const mesh = talus_mesh_create(kept, NULL);
        /* Sometimes more edits than the terrain remembers. */
        for (int edits = trial % 10 ? 2 : 20; edits > 0; edits--)
            edit_somewhere(&random, terrain);
        assert_false(talus_mesh_update(mesh, NULL, NULL, NULL));
        talus_bintree_sync(kept);
        assert_true(talus_mesh_update(mesh, NULL, NULL, NULL));
        talus_bintree *const fresh = talus_bintree_create(terrain, NULL, NULL);
        assert_same_bounds(kept, fresh);
        talus_bintree_destroy(fresh);
        talus_mesh_destroy(mesh);
        talus_bintree_destroy(kept);
        talus_terrain_destroy(terrain);
    }
}

static void a_tilted_plane_needs_two_triangles(void **state)
{
    (void)state;
    enum { WIDTH = 211, HEIGHT = 97 };
    static float heights[WIDTH * HEIGHT];
    for (int row = 0; row < HEIGHT; row++)
        for (int column = 0; column < WIDTH; column++)
            heights[row * WIDTH + column] = (float)(3 * column - 7 * row);
    talus_terrain *const terrain =
        talus_terrain_create(&(talus_terrain_desc){WIDTH, HEIGHT, heights, 0, 0}, NULL);
    talus_bintree *const tree = talus_bintree_create(terrain, NULL, NULL);
    talus_mesh *const mesh = talus_mesh_create(tree, NULL);
    assert_true(talus_mesh_update(mesh, NULL, &(talus_limits){.variance = TALUS_EXACT}, NULL));
    assert_int_equal(talus_mesh_describe(mesh).triangles, 2);
    talus_mesh_destroy(mesh);
    talus_bintree_destroy(tree);
    talus_terrain_destroy(terrain);
}

static void the_default_variance_nearly_fills_the_default_count(void **state)
{
    (void)state;
    talus_random random = {3};
    talus_terrain *const terrain = random_terrain(&random, 900, 700);
    talus_bintree *const tree = talus_bintree_create(terrain, NULL, NULL);
    talus_mesh *const mesh = talus_mesh_create(tree, NULL);
    assert_true(talus_mesh_update(mesh, NULL, NULL, NULL));
    assert_false(talus_mesh_describe(mesh).limited);
    assert_in_range(talus_mesh_describe(mesh).triangles, 100000, TALUS_DEFAULT_MAX_COUNT);
    talus_mesh_destroy(mesh);
    talus_bintree_destroy(tree);
    talus_terrain_destroy(terrain);
}

static void memory_follows_the_data_and_not_the_square(void **state)
{
    (void)state;
    talus_random random = {4};
    talus_terrain *const terrain = random_terrain(&random, 3, TALUS_MAX_SIDE);
    talus_bintree *const tree = talus_bintree_create(terrain, NULL, NULL);
    assert_true(tree->diamond_count < 3 * talus_sample_count(terrain));
    talus_bintree_destroy(tree);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_change_nothing),
        cmocka_unit_test(avx2_changes_nothing),
        cmocka_unit_test(an_edit_gives_what_preparing_afresh_gives),
        cmocka_unit_test(a_tilted_plane_needs_two_triangles),
        cmocka_unit_test(the_default_variance_nearly_fills_the_default_count),
        cmocka_unit_test(memory_follows_the_data_and_not_the_square),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
