#include "talus/terrain/generate/grid.h"

#include "talus/math/scalar.h"
#include "talus/terrain/terrain.h"
#include "talus/util/compute.h"
#include "talus/util/memory.h"

enum { RUN = 256, THREADED_ROWS = 256 };

bool talus_grid_allocate(talus_grid *grid, const talus_terrain *terrain, int level,
                         talus_error *error)
{
    grid->width = ((terrain->width - 2) >> level) + 2;
    grid->height = ((terrain->height - 2) >> level) + 2;
    grid->at = talus_allocate(talus_grid_count(*grid), sizeof *grid->at, error);
    return grid->at != NULL;
}

static float halfway(float before, float from, float to, float after)
{
    return (9 * (from + to) - (before + after)) / 16;
}

static void enlarge_row(talus_grid fine, talus_grid coarse, int row)
{
    const float *rows[4];
    for (int k = 0; k < 4; k++)
        rows[k] = talus_grid_row(coarse, talus_clampi(row / 2 + k - 1, 0, coarse.height - 1));
    float *const out = talus_grid_row(fine, row);
    for (int first = 0; first < fine.width; first += 2 * RUN) {
        const int count = talus_mini(2 * RUN, fine.width - first);
        float line[RUN + 4] = {0};
        for (int k = 0; k < count / 2 + 4; k++) {
            const int i = talus_clampi(first / 2 + k - 1, 0, coarse.width - 1);
            line[k] =
                row % 2 ? halfway(rows[0][i], rows[1][i], rows[2][i], rows[3][i]) : rows[1][i];
        }
        for (int x = 0; x < count; x++) {
            const float *const near = line + x / 2;
            out[first + x] = x % 2 ? halfway(near[0], near[1], near[2], near[3]) : near[1];
        }
    }
}

void talus_grid_enlarge(talus_grid fine, talus_grid coarse, talus_compute compute)
{
#pragma omp parallel for num_threads(talus_thread_count(compute)) if (fine.height > THREADED_ROWS)
    for (int row = 0; row < fine.height; row++)
        enlarge_row(fine, coarse, row);
}
