/* The void modes: which cells are holes, what rays make of them, and the sea's heights. */
#include "support/with_voids.h"

#include <string.h>

static talus_hole_share share_by_corners(const talus_terrain *terrain, talus_region cells)
{
    cells =
        talus_region_grow(cells, 0, (talus_region){0, 0, terrain->width - 1, terrain->height - 1});
    int holes = 0;
    for (int row = cells.row; row < cells.row + cells.height; row++)
        for (int column = cells.column; column < cells.column + cells.width; column++)
            holes += has_void_corner(terrain, column, row);
    if (holes == 0)
        return TALUS_NO_HOLES;
    return holes == cells.width * cells.height ? TALUS_ONLY_HOLES : TALUS_SOME_HOLES;
}

static talus_terrain *any_terrain(talus_random *random)
{
    const int width = talus_random_int(random, 8, 140);
    return random_terrain_with_voids(random, width, talus_random_int(random, 8, 140));
}

static talus_vec3 world_at(const talus_terrain *terrain, double column, double row)
{
    return talus_terrain_to_world(terrain, (talus_vec3){column, row, 0});
}

static bool is_drawn_as_hole(const talus_terrain *terrain, double column, double row)
{
    const talus_vec3 at = world_at(terrain, column, row);
    return talus_terrain_is_hole(terrain, TALUS_HOLES_DRAWN, at.x, at.y);
}

static void holes_are_the_cells_with_a_void_corner_also_after_edits(void **state)
{
    (void)state;
    talus_random random = {1};
    for (int trial = 0; trial < 30; trial++) {
        talus_terrain *const terrain = any_terrain(&random);
        assert_null(talus_terrain_holes(terrain, TALUS_HOLES_CUT).words);
        assert_true(talus_terrain_set_voids(terrain, TALUS_VOIDS_HOLE, NULL));
        const talus_vec3 at = world_at(terrain, trial % terrain->width, trial % terrain->height);
        assert_true(talus_terrain_crater(terrain, at.x, at.y, 9 * terrain->cell_x, 5, NULL));
        const talus_hole_view view = talus_terrain_holes(terrain, TALUS_HOLES_CUT);
        for (int row = 0; row < terrain->height - 1; row++)
            for (int column = 0; column < terrain->width - 1; column++)
                assert_int_equal(talus_cell_is_hole(&view, column, row),
                                 has_void_corner(terrain, column, row));
        for (int i = 0; i < 200; i++) {
            talus_region cells = {.width = 1 + i % 7 * i / 9, .height = 1 + i % 5 * i / 9};
            cells.column = talus_random_int(&random, -3, terrain->width);
            cells.row = talus_random_int(&random, -3, terrain->height);
            assert_int_equal(talus_terrain_holes_in(terrain, TALUS_HOLES_CUT, cells),
                             share_by_corners(terrain, cells));
        }
        talus_terrain_destroy(terrain);
    }
}

static void auto_draws_large_voids_and_those_on_the_edge_as_holes(void **state)
{
    (void)state;
    /* The last two are each small, and touch at a corner. */
    const talus_region voids[] = {
        {10, 10, 5, 5}, {99, 20, 1, 1}, {30, 30, 20, 20}, {70, 70, 8, 8}, {62, 78, 8, 8}};
    talus_terrain *const terrain =
        with_voids(random_terrain(&(talus_random){2}, 100, 100), voids, 5);
    for (int i = 0; i < 5; i++)
        assert_int_equal(is_drawn_as_hole(terrain, voids[i].column, voids[i].row), i > 0);
    assert_true(talus_terrain_set_voids(terrain, TALUS_VOIDS_FILL, NULL));
    assert_null(talus_terrain_holes(terrain, TALUS_HOLES_DRAWN).words);
    assert_false(talus_terrain_set_voids(terrain, (talus_void_mode)4, NULL));
    talus_terrain_destroy(terrain);
}

static void ground_is_invented_where_its_height_depends_on_a_void(void **state)
{
    (void)state;
    talus_random random = {3};
    talus_terrain *const terrain = random_terrain_with_voids(&random, 20, 24);
    assert_true(talus_terrain_set_voids(terrain, TALUS_VOIDS_SEA, NULL));
    for (int i = 0; i < 3000; i++) {
        const int column = talus_random_int(&random, 0, 4 * 19);
        const talus_vec3 at =
            world_at(terrain, column / 4.0, talus_random_int(&random, 0, 92) / 4.0);
        double heights[2];
        for (int k = 0; k < 2; k++) {
            assert_true(
                talus_terrain_set_sea(terrain, (talus_sea){TALUS_SEA_LEVEL, 99.0 * k}, NULL));
            heights[k] = talus_terrain_elevation(terrain, at.x, at.y);
        }
        assert_int_equal(talus_terrain_is_invented(terrain, at.x, at.y),
                         heights[1] - heights[0] > 1);
    }
    talus_terrain_destroy(terrain);
}

static void rays_pass_through_holes_and_hit_their_rims(void **state)
{
    (void)state;
    talus_random random = {4};
    talus_terrain *const terrain = random_terrain_with_voids(&random, 40, 33);
    assert_true(talus_terrain_set_voids(terrain, TALUS_VOIDS_HOLE, NULL));
    int passed = 0;
    for (int row = 0; row < 32; row++)
        for (int column = 0; column < 39; column++) {
            const bool hole = has_void_corner(terrain, column, row);
            for (int k = 0; k < (hole ? 1 : 5); k++) {
                talus_vec3 from = k ? world_at(terrain, column + (k & 1), row + (k > 2))
                                    : world_at(terrain, column + 0.3, row + 0.6);
                from.z = terrain->max + 10;
                assert_int_equal(talus_terrain_ray(terrain, from, (talus_vec3){0, 0, -1}, NULL),
                                 !hole);
            }
            /* A slanting ray may go on to the underside of other ground. */
            talus_vec3 from = world_at(terrain, column + 0.3, row + 0.6), hit;
            from.z = talus_terrain_height(terrain, from.x, from.y) + 1e-3;
            if (!hole || !talus_terrain_ray(terrain, from, (talus_vec3){1, 1, -0.05}, &hit))
                continue;
            passed++;
            assert_false(talus_terrain_is_invented(terrain, hit.x, hit.y));
            assert_near(hit.z, talus_terrain_height(terrain, hit.x, hit.y), 1e-6);
        }
    assert_true(passed > 0);
    talus_terrain_destroy(terrain);
}

static void the_sea_floods_the_voids_and_gives_their_heights_back(void **state)
{
    (void)state;
    enum { SIDE = 50 };
    talus_terrain *const terrain = random_terrain_with_voids(&(talus_random){5}, SIDE, SIDE);
    const talus_height_view view = talus_terrain_heights(terrain);
    float before[SIDE * SIDE];
    memcpy(before, view.samples, sizeof before);
    const float lowest = terrain->min;
    assert_true(talus_terrain_set_voids(terrain, TALUS_VOIDS_SEA, NULL));
    assert_true(talus_terrain_set_sea(terrain, (talus_sea){TALUS_SEA_LEVEL, -9000}, NULL));
    assert_false(talus_terrain_set_sea(terrain, (talus_sea){TALUS_SEA_LEVEL, NAN}, NULL));
    assert_near(terrain->min, -9000, 0);
    for (int i = 0; i < SIDE * SIDE; i++)
        assert_near(view.samples[i],
                    talus_height_is_void(&view, i % SIDE, i / SIDE) ? -9000 : before[i], 0);
    assert_true(talus_terrain_set_voids(terrain, TALUS_VOIDS_AUTO, NULL));
    assert_memory_equal(before, view.samples, sizeof before);
    assert_near(terrain->min, lowest, 0);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holes_are_the_cells_with_a_void_corner_also_after_edits),
        cmocka_unit_test(auto_draws_large_voids_and_those_on_the_edge_as_holes),
        cmocka_unit_test(ground_is_invented_where_its_height_depends_on_a_void),
        cmocka_unit_test(rays_pass_through_holes_and_hit_their_rims),
        cmocka_unit_test(the_sea_floods_the_voids_and_gives_their_heights_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
