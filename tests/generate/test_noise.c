#include "support/support.h"

#include "terrain/generate/noise.h"

static void a_value_depends_only_on_where_it_lies(void **state)
{
    (void)state;
    talus_random random = {1};
    for (int trial = 0; trial < 200; trial++) {
        const talus_noise noise = {
            .seed = (uint32_t)trial, .coarsest = talus_random_int(&random, 0, 12), .gain = 1.5F};
        const int column = talus_random_int(&random, 0, 70000);
        const int row = talus_random_int(&random, 0, 70000);
        const int east = talus_random_int(&random, 0, 63), south = talus_random_int(&random, 0, 63);
        talus_tile first, second;
        talus_noise_tile(&first, noise, column, row, (talus_compute){0});
        talus_noise_tile(&second, noise, column + east, row + south,
                         (talus_compute){.no_simd = true});
        for (int y = south; y < TALUS_TILE; y++)
            for (int x = east; x < TALUS_TILE; x++)
                assert_near(first.at[y][x], second.at[y - south][x - east], 0);
    }
}

static void noise_repeats_after_its_period(void **state)
{
    (void)state;
    const talus_noise noise = {.seed = 3, .coarsest = 6, .gain = 2, .period = 256};
    talus_tile first, second;
    talus_noise_tile(&first, noise, 230, 10, (talus_compute){0});
    talus_noise_tile(&second, noise, 230 + 256, 10 + 512, (talus_compute){0});
    assert_memory_equal(&first, &second, sizeof first);
}

static void the_mean_is_0_and_the_deviation_1(void **state)
{
    (void)state;
    enum { WIDTH = 700, HEIGHT = 500, COUNT = WIDTH * HEIGHT };
    for (int finest = 0; finest < 4; finest++) {
        float *const grid = calloc(COUNT, sizeof *grid);
        require(grid, "no memory");
        talus_noise_add(grid, WIDTH, HEIGHT,
                        (talus_noise){.finest = finest, .coarsest = 3, .gain = 1.5F}, 1,
                        (talus_compute){0});
        double sum = 0, squares = 0;
        for (int k = 0; k < COUNT; k++) {
            sum += grid[k];
            squares += grid[k] * grid[k];
        }
        assert_near(sum / COUNT, 0, 0.08);
        assert_near(sqrt(squares / COUNT), 1, 0.08);
        free(grid);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_value_depends_only_on_where_it_lies),
        cmocka_unit_test(noise_repeats_after_its_period),
        cmocka_unit_test(the_mean_is_0_and_the_deviation_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
