/* Midpoint displacement by diamonds and squares (Fournier, Fussell and Carpenter, 1982). */
#include "terrain/generate/styles.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "terrain/generate/grid.h"
#include "terrain/generate/noise.h"
#include "terrain/terrain.h"
#include "util/error.h"

#include <stdlib.h>

static const float WIDEST_FEATURE = 4000; /* metres */
static const float MEAN_HEIGHT = 2300, FIRST_SWING = 850;
static const float ROUGHNESS = 0.48F; /* what each level keeps of the swing */

static float clamped(talus_grid grid, int i, int j)
{
    return talus_grid_row(grid, talus_mini(j, grid.height - 1))[talus_mini(i, grid.width - 1)];
}

/* The mean of the neighbours to the four sides that exist. */
static float between_sides(talus_grid grid, int x, int y)
{
    const float *const at = talus_grid_row(grid, y) + x;
    const bool west = x > 0, east = x + 1 < grid.width, north = y > 0, south = y + 1 < grid.height;
    const float sum = (west ? at[-1] : 0) + (east ? at[1] : 0) + (north ? at[-grid.width] : 0) +
                      (south ? at[grid.width] : 0);
    return sum / (float)(west + east + north + south);
}

static void displace(talus_grid fine, talus_grid coarse, float swing, uint32_t seed,
                     talus_compute compute)
{
#pragma omp parallel num_threads(talus_thread_count(compute))
    {
#pragma omp for
        for (int y = 0; y < fine.height; y++)
            for (int x = y % 2; x < fine.width; x += 2) {
                const int i = x / 2, j = y / 2;
                float height = clamped(coarse, i, j);
                if (y % 2)
                    height = (height + clamped(coarse, i + 1, j) + clamped(coarse, i, j + 1) +
                              clamped(coarse, i + 1, j + 1)) /
                                 4 +
                             swing * talus_white_noise(seed, (uint32_t)x, (uint32_t)y);
                talus_grid_row(fine, y)[x] = height;
            }
#pragma omp for
        for (int y = 0; y < fine.height; y++)
            for (int x = 1 - y % 2; x < fine.width; x += 2)
                talus_grid_row(fine, y)[x] =
                    between_sides(fine, x, y) +
                    0.7F * swing * talus_white_noise(seed, (uint32_t)x, (uint32_t)y);
    }
}

bool talus_make_plasma(talus_terrain *terrain, const talus_generate_desc *desc, talus_error *error)
{
    const int top = ilogb(WIDEST_FEATURE / terrain->cell_x);
    talus_grid coarse;
    if (!talus_grid_allocate(&coarse, terrain, top, error))
        return false;
    for (size_t k = 0; k < talus_grid_count(coarse); k++)
        coarse.at[k] = MEAN_HEIGHT + FIRST_SWING * talus_white_noise(desc->seed, (uint32_t)k, ~0U);
    float swing = FIRST_SWING;
    for (int level = top - 1; level >= 0; level--) {
        talus_grid fine = {terrain->width, terrain->height, terrain->heights};
        if (!talus_progress_report(desc->progress, ldexp(0.25, -2 * level), error) ||
            (level > 0 && !talus_grid_allocate(&fine, terrain, level, error))) {
            free(coarse.at);
            return false;
        }
        swing *= ROUGHNESS;
        displace(fine, coarse, swing, desc->seed * 31 + (uint32_t)level, desc->compute);
        free(coarse.at);
        coarse = fine;
    }
    return true;
}
