/* Midpoint displacement by the diamond-square algorithm (Fournier, Fussell and Carpenter, "Computer
 * rendering of stochastic models", 1982). Each level keeps the points of the coarser one, and sets
 * each new point to the mean of its four nearest neighbours plus noise. */
#include "terrain/generate/styles.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "terrain/generate/grid.h"
#include "terrain/generate/noise.h"
#include "terrain/terrain.h"
#include "util/error.h"

#include <stdlib.h>

static const float WIDEST_FEATURE = 4000; /* metres */
static const float MEAN_HEIGHT = 2300, FIRST_AMPLITUDE = 850;
static const float PERSISTENCE = 0.48F; /* a level's amplitude over the coarser one's */

static float clamped(talus_grid grid, int i, int j)
{
    return talus_grid_row(grid, talus_mini(j, grid.height - 1))[talus_mini(i, grid.width - 1)];
}

/* Of those to the west, east, north and south that exist. */
static float mean_of_neighbours(talus_grid grid, int x, int y)
{
    const float *const at = talus_grid_row(grid, y) + x;
    const bool west = x > 0, east = x + 1 < grid.width, north = y > 0, south = y + 1 < grid.height;
    const float sum = (west ? at[-1] : 0) + (east ? at[1] : 0) + (north ? at[-grid.width] : 0) +
                      (south ? at[grid.width] : 0);
    return sum / (float)(west + east + north + south);
}

typedef struct subdivision {
    talus_grid fine, coarse;
    float amplitude;
    uint32_t seed;
} subdivision;

/* Copies the coarse points, and sets the centre of each square of them. */
static void diamond_step(const void *context, talus_chunk rows)
{
    const subdivision step = *(const subdivision *)context;
    const talus_grid coarse = step.coarse;
    for (int y = rows.begin; y < rows.end; y++)
        for (int x = y % 2; x < step.fine.width; x += 2) {
            const int i = x / 2, j = y / 2;
            float height = clamped(coarse, i, j);
            if (y % 2) {
                const float corners = height + clamped(coarse, i + 1, j) +
                                      clamped(coarse, i, j + 1) + clamped(coarse, i + 1, j + 1);
                height = corners / 4 +
                         step.amplitude * talus_white_noise(step.seed, (uint32_t)x, (uint32_t)y);
            }
            talus_grid_row(step.fine, y)[x] = height;
        }
}

/* Sets the midpoint of each side. Its neighbours are 0.7 times as far away, so it gets that much
 * noise. */
static void square_step(const void *context, talus_chunk rows)
{
    const subdivision step = *(const subdivision *)context;
    for (int y = rows.begin; y < rows.end; y++)
        for (int x = 1 - y % 2; x < step.fine.width; x += 2)
            talus_grid_row(step.fine, y)[x] =
                mean_of_neighbours(step.fine, x, y) +
                0.7F * step.amplitude * talus_white_noise(step.seed, (uint32_t)x, (uint32_t)y);
}

bool talus_make_plasma(talus_terrain *terrain, const talus_generate_desc *desc, talus_error *error)
{
    const int top = ilogb(WIDEST_FEATURE / terrain->cell_x);
    talus_grid coarse;
    if (!talus_grid_allocate(&coarse, terrain, top, error))
        return false;
    for (size_t k = 0; k < talus_grid_count(coarse); k++)
        coarse.at[k] =
            MEAN_HEIGHT + FIRST_AMPLITUDE * talus_white_noise(desc->seed, (uint32_t)k, ~0U);
    float amplitude = FIRST_AMPLITUDE;
    for (int level = top - 1; level >= 0; level--) {
        talus_grid fine = {terrain->width, terrain->height, terrain->heights};
        if (!talus_progress_report(desc->progress, ldexp(0.25, -2 * level), error) ||
            (level > 0 && !talus_grid_allocate(&fine, terrain, level, error))) {
            free(coarse.at);
            return false;
        }
        amplitude *= PERSISTENCE;
        const subdivision step = {fine, coarse, amplitude, desc->seed * 31 + (uint32_t)level};
        const int chunk_size = talus_rows_a_chunk(fine.width);
        talus_parallel_for(desc->compute, 0, fine.height, chunk_size, diamond_step, &step);
        talus_parallel_for(desc->compute, 0, fine.height, chunk_size, square_step, &step);
        free(coarse.at);
        coarse = fine;
    }
    return true;
}
