#include "support/support.h"

#include "math/scalar.h"
#include "talus/generate.h"
#include "terrain/generate/erosion.h"
#include "util/memory.h"

static const talus_style STYLES[] = {TALUS_STYLE_MOUNTAINS, TALUS_STYLE_PLASMA, TALUS_STYLE_HILLS};

static talus_terrain *generate(talus_generate_desc desc)
{
    talus_error error;
    talus_terrain *const terrain = talus_terrain_generate(&desc, &error);
    require(terrain, "%dx%d: %s", desc.width, desc.height, error.message);
    return terrain;
}

static double steepest(const talus_terrain *terrain)
{
    const talus_height_view view = talus_terrain_heights(terrain);
    double most = 0;
    for (int row = 1; row < terrain->height; row++)
        for (int column = 1; column < terrain->width; column++) {
            const float here = talus_height_at(&view, column, row);
            most = talus_max(most, fabsf(here - talus_height_at(&view, column - 1, row)));
            most = talus_max(most, fabsf(here - talus_height_at(&view, column, row - 1)));
        }
    return most / terrain->cell_x;
}

/* Samples away from the edge with no way down. */
static int count_pits(talus_grid grid)
{
    int pits = 0;
    for (int y = 1; y < grid.height - 1; y++)
        for (int x = 1; x < grid.width - 1; x++) {
            bool drains = false;
            for (int k = 0; k < 9; k++)
                drains |=
                    talus_grid_row(grid, y + k / 3 - 1)[x + k % 3 - 1] < talus_grid_row(grid, y)[x];
            pits += !drains;
        }
    return pits;
}

static void any_size_gives_land_without_spikes(void **state)
{
    (void)state;
    const int sizes[][2] = {{2, 2},    {3, 2},    {2, 301},   {5, 5},   {64, 64},
                            {65, 130}, {258, 99}, {32769, 2}, {3, 4100}};
    for (size_t style = 0; style < TALUS_COUNT(STYLES); style++)
        for (size_t k = 0; k < TALUS_COUNT(sizes); k++) {
            talus_terrain *const terrain = generate((talus_generate_desc){.width = sizes[k][0],
                                                                          .height = sizes[k][1],
                                                                          .seed = (uint32_t)k,
                                                                          .style = STYLES[style]});
            assert_int_equal(terrain->width, sizes[k][0]);
            assert_int_equal(terrain->height, sizes[k][1]);
            require(terrain->min > 0 && terrain->min < terrain->max && terrain->max < 6000 &&
                        steepest(terrain) < 8,
                    "style %zu, size %zu: from %g to %g, with a gradient of %g", style, k,
                    terrain->min, terrain->max, steepest(terrain));
            talus_terrain_destroy(terrain);
        }
}

static void only_the_seed_changes_the_terrain(void **state)
{
    (void)state;
    for (size_t style = 0; style < TALUS_COUNT(STYLES); style++) {
        talus_generate_desc desc = {.width = 230,
                                    .height = 300,
                                    .seed = 7,
                                    .style = STYLES[style],
                                    .compute = {.threads = 1, .no_simd = true}};
        talus_terrain *const first = generate(desc);
        desc.compute = (talus_compute){.threads = 3};
        talus_terrain *const again = generate(desc);
        desc.seed++;
        talus_terrain *const other = generate(desc);
        const size_t bytes = talus_sample_count(first) * sizeof(float);
        assert_memory_equal(first->heights, again->heights, bytes);
        assert_memory_not_equal(first->heights, other->heights, bytes);
        talus_terrain_destroy(first);
        talus_terrain_destroy(again);
        talus_terrain_destroy(other);
    }
}

/* People keep seeds in their scripts. These are FNV-1a hashes of release 0.1.0's heights. */
static void a_seed_keeps_its_terrain(void **state)
{
    (void)state;
    const uint32_t expected[] = {0x64874fb8, 0xe244dc28, 0xc60d40f5};
    for (size_t style = 0; style < TALUS_COUNT(STYLES); style++) {
        talus_terrain *const terrain = generate(
            (talus_generate_desc){.width = 230, .height = 300, .seed = 7, .style = STYLES[style]});
        const uint8_t *const bytes = (const uint8_t *)talus_terrain_heights(terrain).samples;
        uint32_t hash = 2166136261U;
        for (size_t k = 0; k < talus_sample_count(terrain) * sizeof(float); k++)
            hash = (hash ^ bytes[k]) * 16777619U;
        assert_int_equal(hash, expected[style]);
        talus_terrain_destroy(terrain);
    }
}

static void assert_drained_by_rivers(uint32_t seed)
{
    talus_terrain *const land = generate((talus_generate_desc){.width = 257, .seed = seed});
    assert_int_equal(land->height, 257);
    assert_true(land->max - land->min > 800);
    assert_int_equal(count_pits((talus_grid){land->width, land->height, land->heights}), 0);
    double wet = 0, wet_heights = 0, heights = 0;
    for (size_t k = 0; k < talus_sample_count(land); k++) {
        wet += land->colours.pixels[k].a / 255.0;
        wet_heights += land->colours.pixels[k].a / 255.0 * (land->heights[k] - land->min);
        heights += land->heights[k] - land->min;
    }
    assert_in_range((int)wet, 50, 1500);
    assert_true(wet_heights / wet < 0.5 * heights / (double)talus_sample_count(land));
    talus_terrain_destroy(land);
}

static void mountains_drain_by_rivers_in_their_valleys(void **state)
{
    (void)state;
    for (uint32_t seed = 1; seed <= 4; seed++)
        assert_drained_by_rivers(seed);
}

static void filling_leaves_no_pit_and_lowers_nothing(void **state)
{
    (void)state;
    enum { WIDTH = 61, HEIGHT = 40 };
    float before[WIDTH * HEIGHT], after[WIDTH * HEIGHT];
    talus_random random = {2};
    for (size_t k = 0; k < TALUS_COUNT(before); k++)
        before[k] = after[k] = (float)talus_random_int(&random, -20, 20);
    const talus_grid grid = {WIDTH, HEIGHT, after};
    assert_true(count_pits(grid) > 100);
    assert_true(talus_fill_pits(grid, 0.001F, NULL));
    assert_int_equal(count_pits(grid), 0);
    for (size_t k = 0; k < TALUS_COUNT(before); k++)
        assert_true(after[k] >= before[k] && after[k] < 20.1F);
}

typedef struct progress_log {
    int calls, cancel_at;
    double fraction;
} progress_log;

static bool record_progress(void *user, double fraction)
{
    progress_log *const seen = user;
    assert_true(fraction >= seen->fraction && fraction <= 1);
    seen->fraction = fraction;
    return ++seen->calls != seen->cancel_at;
}

static void progress_rises_and_any_report_can_cancel(void **state)
{
    (void)state;
    for (size_t style = 0; style < TALUS_COUNT(STYLES); style++) {
        progress_log seen = {0};
        const talus_generate_desc desc = {
            .width = 20, .style = STYLES[style], .progress = {record_progress, &seen}};
        talus_terrain_destroy(generate(desc));
        assert_near(seen.fraction, 1, 0);
        for (int cancel_at = seen.calls; cancel_at > 0; cancel_at--) {
            seen = (progress_log){.cancel_at = cancel_at};
            talus_error error;
            assert_null(talus_terrain_generate(&desc, &error));
            assert_int_equal(error.code, TALUS_ERROR_CANCELLED);
            assert_int_equal(seen.calls, cancel_at);
        }
    }
}

static void bad_descriptions_are_refused(void **state)
{
    (void)state;
    const struct {
        talus_generate_desc desc;
        talus_status code;
    } cases[] = {{{.width = 1}, TALUS_ERROR_ARGUMENT},
                 {{.width = 9, .height = -9}, TALUS_ERROR_ARGUMENT},
                 {{.width = 9, .style = (talus_style)3}, TALUS_ERROR_ARGUMENT},
                 {{.width = 60000}, TALUS_ERROR_LIMIT}};
    for (size_t k = 0; k < TALUS_COUNT(cases); k++) {
        talus_error error;
        assert_null(talus_terrain_generate(&cases[k].desc, &error));
        assert_int_equal(error.code, cases[k].code);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_size_gives_land_without_spikes),
        cmocka_unit_test(only_the_seed_changes_the_terrain),
        cmocka_unit_test(a_seed_keeps_its_terrain),
        cmocka_unit_test(mountains_drain_by_rivers_in_their_valleys),
        cmocka_unit_test(filling_leaves_no_pit_and_lowers_nothing),
        cmocka_unit_test(progress_rises_and_any_report_can_cancel),
        cmocka_unit_test(bad_descriptions_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
