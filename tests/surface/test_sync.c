#include "surface/ground.h"

#include "math/scalar.h"
#include "util/job.h"
#include "util/memory.h"

#include <string.h>

static size_t bytes_of(talus_image image)
{
    return (size_t)image.width * (size_t)image.height * sizeof(talus_rgba);
}

static void assert_same(talus_image a, talus_image b)
{
    assert_int_equal(bytes_of(a), bytes_of(b));
    require(memcmp(a.pixels, b.pixels, bytes_of(a)) == 0, "two maps of %dx%d differ", a.width,
            a.height);
}

/* Raises or lowers a random rectangle, often one on the edge. */
static void edit(talus_random *random, talus_terrain *terrain)
{
    enum { MOST = 12 };
    const talus_region wanted = {
        talus_clampi(talus_random_int(random, -40, terrain->width + 40), 0, terrain->width - 1),
        talus_clampi(talus_random_int(random, -40, terrain->height + 40), 0, terrain->height - 1),
        talus_random_int(random, 1, MOST), talus_random_int(random, 1, MOST)};
    float heights[MOST * MOST];
    const double level =
        talus_sample(terrain, wanted.column, wanted.row) + talus_random_real(random, -300, 600);
    for (size_t k = 0; k < TALUS_COUNT(heights); k++)
        heights[k] = (float)(level + talus_random_real(random, 0, 20));
    assert_true(talus_terrain_edit(
        terrain, talus_region_grow(wanted, 0, talus_terrain_whole(terrain)), heights, NULL));
}

/* Does to `copy` what a renderer would: fetches the texels whose samples are said to have changed.
 */
static void catch_up(talus_surface *copy, const talus_surface *surface, uint64_t seen)
{
    const talus_terrain *const terrain = surface->terrain;
    const talus_image light = surface->daylight.light;
    talus_region region;
    while (talus_changes_next(&surface->changes, &seen, talus_terrain_whole(terrain), &region))
        for (int k = 0; k < light.width * light.height; k++) {
            const int x =
                talus_mini(k % light.width * surface->step_x, terrain->width - 1) - region.column;
            const int y =
                talus_mini(k / light.width * surface->step_y, terrain->height - 1) - region.row;
            if (x >= 0 && x < region.width && y >= 0 && y < region.height) {
                copy->daylight.light.pixels[k] = light.pixels[k];
                copy->albedo.pixels[k] = surface->albedo.pixels[k];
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
            const uint64_t seen = surface->changes.revision;
            for (int k = round == 1 ? 2 * TALUS_CHANGES_KEPT : round % 3; k >= 0; k--)
                edit(&random, terrain);
            if (round == 2)
                assert_true(talus_terrain_exaggerate(terrain, 1.7, NULL));
            talus_surface_sync(surface);
            catch_up(copy, surface, seen);
            assert_same(copy->daylight.light, surface->daylight.light);
            assert_same(copy->albedo, surface->albedo);
        }
        talus_surface *const fresh = surface_of(terrain, desc);
        assert_same(fresh->daylight.light, surface->daylight.light);
        assert_same(fresh->daylight.sky, surface->daylight.sky);
        assert_same(fresh->albedo, surface->albedo);
        talus_surface_destroy(fresh);
        talus_surface_destroy(copy);
        talus_surface_destroy(surface);
        talus_terrain_destroy(terrain);
    }
}

static void a_pit_below_all_else_changes_only_its_surroundings(void **state)
{
    (void)state;
    talus_terrain *const terrain = random_terrain(&(talus_random){3}, 500, 500);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    talus_surface_sync(surface);
    assert_int_equal(surface->changes.revision, 0);
    const float pit[25] = {terrain->min - 5000};
    assert_true(talus_terrain_edit(terrain, (talus_region){254, 254, 5, 5}, pit, NULL));
    talus_surface_sync(surface);
    assert_int_equal(surface->changes.revision, 1);
    assert_true(surface->changes.recent[0].width * surface->changes.recent[0].height < 250 * 250);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

typedef struct sunrise {
    const talus_surface *surface;
    talus_sun sun;
    talus_daylight daylight;
    bool baked;
} sunrise;

static void bake(void *user)
{
    sunrise *const next = user;
    next->baked = talus_daylight_bake(&next->daylight, next->surface, next->sun, NULL);
}

static void another_thread_bakes_the_next_sun(void **state)
{
    (void)state;
    talus_terrain *const terrain = random_terrain(&(talus_random){4}, 200, 150);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    sunrise next = {.surface = surface, .sun = {100, 8}};
    talus_job *const job = talus_job_start(bake, &next, NULL);
    talus_surface *const fresh = surface_of(terrain, (talus_surface_desc){.sun = &next.sun});
    talus_job_join(job);
    assert_true(next.baked);
    assert_int_equal(surface->changes.revision, 0);
    talus_surface_adopt(surface, &next.daylight);
    assert_int_equal(surface->changes.revision, 1);
    assert_same(surface->daylight.light, fresh->daylight.light);
    assert_same(surface->daylight.sky, fresh->daylight.sky);
    talus_surface_destroy(fresh);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(syncing_equals_baking_afresh_and_is_recorded),
        cmocka_unit_test(a_pit_below_all_else_changes_only_its_surroundings),
        cmocka_unit_test(another_thread_bakes_the_next_sun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
