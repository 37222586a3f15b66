/* What the mesher relies on: true and nested bounds, and parents before children. */
#include "paging/with_gaps.h"

#include "graphics/roam/bintree.h"
#include "support/test_source.h"
#include "terrain/paging/pages.h"
#include "util/memory.h"

static talus_page_bounds bounds_at(const talus_paged *paged, talus_point centre)
{
    talus_page_bounds bounds;
    require(talus_pages_bounds(paged, centre.x, centre.y, &bounds), "%d %d is not available",
            centre.x, centre.y);
    return bounds;
}

/* Returns its error over the exact one. */
static double check_diamond(const talus_paged *paged, const talus_bintree *tree, talus_point centre)
{
    const talus_shape *const shape = &tree->shape;
    const int level = talus_diamond_level(shape, centre);
    const talus_page_bounds own = bounds_at(paged, centre);
    const float exact = talus_diamond_bounds(tree, level, centre).error;
    require(own.error >= exact * (1 - 1e-6) - 1e-9, "%d %d has an error of %.9g, and claims %.9g",
            centre.x, centre.y, exact, own.error);
    talus_point corners[TALUS_CORNERS];
    talus_level_corners(shape, level, corners);
    for (int k = 0; k < TALUS_CORNERS; k++) {
        const talus_point corner = talus_point_clamp(shape, talus_point_add(centre, corners[k]));
        const float height = talus_height_at(&tree->heights, corner.x, corner.y);
        require(height >= own.low && height <= own.high, "%d %d is out of range", centre.x,
                centre.y);
        const talus_point child = talus_point_add(centre, talus_child_offset(corners[k]));
        if (level + 1 == shape->levels || !talus_diamond_is_valid(shape, level + 1, child))
            continue;
        const talus_page_bounds inner = bounds_at(paged, child);
        require(inner.error <= own.error && inner.low >= own.low && inner.high <= own.high,
                "%d %d is not nested in %d %d", child.x, child.y, centre.x, centre.y);
    }
    const talus_point vertex = talus_point_clamp(shape, centre);
    assert_true(talus_pages_height(paged, centre.x, centre.y) ==
                talus_height_at(&tree->heights, vertex.x, vertex.y));
    return exact > 0 ? own.error / exact : 1;
}

/* Returns how loose the errors are, on average, at the worst level. */
static double check_all_diamonds(talus_paged *paged)
{
    load_all_pages(paged);
    talus_terrain *const whole =
        talus_paged_read(paged, 0, talus_paged_level(paged, 0), NULL, NULL);
    talus_bintree *const tree = talus_bintree_create(whole, NULL, NULL);
    double sums[TALUS_MAX_LEVELS] = {0}, counts[TALUS_MAX_LEVELS] = {0}, loosest = 0;
    const int side = 1 << tree->shape.order;
    for (int y = 0; y <= talus_mini(side, 2 * whole->height + side / 2); y++)
        for (int x = 0; x <= side; x++) {
            const talus_point centre = {x, y};
            if ((x | y) % side == 0)
                continue;
            const int level = talus_diamond_level(&tree->shape, centre);
            if (!talus_diamond_is_valid(&tree->shape, level, centre))
                continue;
            sums[level] += check_diamond(paged, tree, centre);
            counts[level]++;
        }
    for (int level = 0; level < tree->shape.levels; level++)
        loosest = fmax(loosest, sums[level] / counts[level]);
    talus_bintree_destroy(tree);
    talus_terrain_destroy(whole);
    return loosest;
}

static void bounds_are_true_and_nested_at_any_size(void **state)
{
    (void)state;
    static const int SIZES[][2] = {{2, 2},     {3, 9},     {18, 17},   {129, 130},
                                   {257, 257}, {300, 203}, {1100, 21}, {2, 700}};
    talus_random random = {1};
    for (size_t i = 0; i < TALUS_COUNT(SIZES); i++) {
        talus_terrain *const terrain = random_terrain(&random, SIZES[i][0], SIZES[i][1]);
        test_source source = {.terrain = terrain};
        talus_paged *const paged = page_source(&source);
        const double loosest = check_all_diamonds(paged);
        if (terrain->width == 257)
            require(loosest < 3, "errors are %g times the exact ones", loosest);
        assert_true(talus_paged_describe(paged).min == terrain->min);
        assert_true(talus_paged_describe(paged).max == terrain->max);
        talus_paged_destroy(paged);
        assert_int_equal(source.releases, 1);
        talus_terrain_destroy(terrain);
    }
}

static void bounds_hold_over_filled_and_flooded_voids(void **state)
{
    (void)state;
    talus_random random = {2};
    talus_terrain *const terrain = terrain_with_gaps(&random, 390, 333);
    test_source source = {.terrain = terrain};
    talus_paged *const paged = page_source(&source);
    assert_true(talus_paged_describe(paged).has_voids);
    check_all_diamonds(paged);
    talus_terrain *const overview = talus_paged_overview(paged);
    assert_true(talus_terrain_set_voids(overview, TALUS_VOIDS_SEA, NULL));
    assert_true(talus_terrain_set_sea(overview, (talus_sea){TALUS_SEA_LEVEL, -7000}, NULL));
    talus_paged_sync(paged);
    check_all_diamonds(paged);
    assert_true(talus_pages_height(paged, 129, 121) == -7000);
    assert_true(talus_paged_describe(paged).min == -7000);
    talus_paged_destroy(paged);
    talus_terrain_destroy(terrain);
}

static double want_near(void *user, talus_page_key key, talus_page_bounds bounds)
{
    (void)bounds;
    const talus_vec2 *const at = user;
    const int side = TALUS_PAGE_CELLS << key.level;
    const double distance = hypot((key.i + 0.5) * side - at->x, (key.j + 0.5) * side - at->y);
    return distance < 450 << key.level ? (1 << key.level) / (1 + distance) : 0;
}

enum { SIDE = 1400, PAGES = 11, LEVELS = 11 };

/* `known` follows the pages by their changes alone. */
static void check_residency(const talus_paged *paged, uint64_t *revision,
                            bool known[LEVELS][PAGES][PAGES])
{
    talus_page_key changed;
    while (talus_pages_next_change(paged, revision, &changed))
        for (int k = 0; k < LEVELS * PAGES * PAGES; k++) {
            const talus_page_key key = {k / PAGES / PAGES, k % PAGES, k / PAGES % PAGES};
            if (changed.level < 0 || memcmp(&key, &changed, sizeof key) == 0)
                known[key.level][key.j][key.i] = talus_pages_find(paged, key);
        }
    for (int k = 0; k < (LEVELS - 1) * PAGES * PAGES; k++) {
        const talus_page_key key = {k / PAGES / PAGES, k % PAGES, k / PAGES % PAGES};
        assert_int_equal(known[key.level][key.j][key.i], talus_pages_find(paged, key) != NULL);
        const int last = (SIDE - 2) >> (TALUS_PAGE_SHIFT + key.level);
        for (int near = 0; known[key.level][key.j][key.i] && near < 9; near++)
            assert_true(known[key.level + 1][talus_clampi(key.j + near / 3 - 1, 0, last) / 2]
                             [talus_clampi(key.i + near % 3 - 1, 0, last) / 2]);
    }
}

static void parents_stay_whatever_order_pages_come_and_go_in(void **state)
{
    (void)state;
    talus_random random = {3};
    talus_terrain *const terrain = random_terrain(&random, SIDE, SIDE);
    test_source source = {terrain, .memory = TALUS_MIN_PAGED_MEMORY, .failing = {1300, 1300, 1, 1}};
    talus_paged *const paged = page_source(&source);
    source.most_delay_us = 2000;
    source.fails = true;
    bool known[LEVELS][PAGES][PAGES] = {0};
    uint64_t revision = 0;
    size_t refused = 0;
    for (int frame = 0; frame < 120; frame++) {
        talus_vec2 at = {550 + 400 * cos(frame * 0.1), 550 + 400 * sin(frame * 0.1)};
        talus_pages_update(paged, want_near, &at);
        check_residency(paged, &revision, known);
        const talus_paged_info info = talus_paged_describe(paged);
        assert_true(info.resident_bytes <= info.memory);
        refused += info.refused;
        if (frame % 5 == 0)
            assert_true(talus_paged_wait(paged, (talus_progress){0}, NULL));
        talus_sleep_ms(0.5);
    }
    assert_true(refused > 0);

    assert_true(talus_paged_set_memory(paged, 200 << 20, NULL));
    load_all_pages(paged);
    check_residency(paged, &revision, known);
    assert_true(known[0][0][0] && !known[0][10][10] && known[3][0][0]);
    assert_true(talus_paged_describe(paged).failed > 0);
    talus_error error;
    assert_true(talus_paged_next_failure(paged, &error));
    assert_string_equal(error.message, "the test's disk has failed");
    assert_false(talus_paged_next_failure(paged, &error));
    assert_true(talus_pages_height(paged, 1304, 1304) == talus_sample(terrain, 1304, 1304));
    talus_paged_destroy(paged);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_are_true_and_nested_at_any_size),
        cmocka_unit_test(bounds_hold_over_filled_and_flooded_voids),
        cmocka_unit_test(parents_stay_whatever_order_pages_come_and_go_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
