#include "surface/fixtures.h"

#include "math/scalar.h"
#include "util/changes.h"
#include "util/memory.h"

/* Raises or lowers a random rectangle, often one on the edge. */
static void edit(talus_random *random, talus_terrain *terrain)
{
    enum { MOST = 12 };
    const talus_region wanted = {
        talus_clampi(talus_random_int(random, -40, terrain->width + 40), 0, terrain->width - 1),
        talus_clampi(talus_random_int(random, -40, terrain->height + 40), 0, terrain->height - 1),
        talus_random_int(random, 1, MOST), talus_random_int(random, 1, MOST)};
    const talus_height_view view = talus_terrain_heights(terrain);
    float heights[MOST * MOST];
    const double level =
        talus_height_at(&view, wanted.column, wanted.row) + talus_random_real(random, -300, 600);
    for (size_t k = 0; k < TALUS_COUNT(heights); k++)
        heights[k] = (float)(level + talus_random_real(random, 0, 20));
    assert_true(talus_terrain_edit(
        terrain, talus_region_grow(wanted, 0, talus_terrain_whole(terrain)), heights, NULL));
}

/* Does to `copy` what a renderer would: fetches the texels over the samples that have changed. */
static void catch_up(const talus_surface *copy, const talus_surface *surface, uint64_t seen)
{
    const talus_surface_info from = talus_surface_describe(surface),
                             to = talus_surface_describe(copy);
    const talus_terrain_info grid = talus_terrain_describe(from.terrain);
    const talus_image light = from.light.image;
    const int step_x = (int)(1 / from.light.scale_u), step_y = (int)(1 / from.light.scale_v);
    talus_region region;
    while (talus_surface_next_change(surface, &seen, &region))
        for (int k = 0; k < light.width * light.height; k++) {
            const int x = talus_mini(k % light.width * step_x, grid.width - 1) - region.column;
            const int y = talus_mini(k / light.width * step_y, grid.height - 1) - region.row;
            if (x >= 0 && x < region.width && y >= 0 && y < region.height) {
                to.light.image.pixels[k] = light.pixels[k];
                to.albedo.image.pixels[k] = from.albedo.image.pixels[k];
            }
        }
}

static void syncing_equals_baking_afresh_and_is_recorded(void **state)
{
    (void)state;
    talus_random random = {11};
    for (int trial = 0; trial < 8; trial++) {
        talus_terrain *const terrain = random_terrain(&random, talus_random_int(&random, 2, 400),
                                                      talus_random_int(&random, 2, 400));
        const talus_sun sun = {45 * trial + talus_random_real(&random, 0, 45),
                               talus_random_real(&random, 0, 30)};
        talus_surface_desc desc = {
            .sun = &sun, .max_side = trial % 3 ? 0 : 120, .compute = {.threads = 3}};
        talus_surface *const surface = surface_of(terrain, desc);
        desc.compute = (talus_compute){.threads = 1, .no_simd = true};
        talus_surface *const copy = surface_of(terrain, desc);
        for (int round = 0; round < 12; round++) {
            const uint64_t seen = revision_of(surface);
            for (int k = round == 1 ? 2 * TALUS_CHANGES_KEPT : round % 3; k >= 0; k--)
                edit(&random, terrain);
            if (round == 2)
                assert_true(talus_terrain_exaggerate(terrain, 1.7, NULL));
            talus_surface_sync(surface);
            catch_up(copy, surface, seen);
            assert_same_image(light_of(copy), light_of(surface));
            assert_same_image(albedo_of(copy), albedo_of(surface));
        }
        talus_surface *const fresh = surface_of(terrain, desc);
        assert_same_image(light_of(fresh), light_of(surface));
        assert_same_image(talus_surface_describe(fresh).sky, talus_surface_describe(surface).sky);
        assert_same_image(albedo_of(fresh), albedo_of(surface));
        talus_surface_destroy(fresh);
        talus_surface_destroy(copy);
        talus_surface_destroy(surface);
        talus_terrain_destroy(terrain);
    }
}

static void a_pit_below_all_else_changes_only_its_surroundings(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(500, 500, peak);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    talus_surface_sync(surface);
    assert_int_equal(revision_of(surface), 0);
    const float pit[25] = {-5000};
    assert_true(talus_terrain_edit(terrain, (talus_region){254, 254, 5, 5}, pit, NULL));
    talus_surface_sync(surface);
    assert_int_equal(revision_of(surface), 1);
    talus_region changed;
    assert_true(talus_surface_next_change(surface, &(uint64_t){0}, &changed));
    assert_true(changed.width * changed.height < 250 * 250);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(syncing_equals_baking_afresh_and_is_recorded),
        cmocka_unit_test(a_pit_below_all_else_changes_only_its_surroundings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
