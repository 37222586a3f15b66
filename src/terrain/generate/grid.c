#include "terrain/generate/grid.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "platform/simd.h"
#include "terrain/generate/noise.h"
#include "terrain/terrain.h"
#include "util/memory.h"

#include <string.h>

bool talus_grid_allocate(talus_grid *grid, const talus_terrain *terrain, int level,
                         talus_error *error)
{
    grid->width = ((terrain->width - 2) >> level) + 2;
    grid->height = ((terrain->height - 2) >> level) + 2;
    grid->at = talus_allocate(talus_grid_count(*grid), sizeof *grid->at, error);
    return grid->at != NULL;
}

/* Catmull and Rom's spline, between the middle two of four points. */
static TALUS_INLINE float spline(const float at[4], float t)
{
    const float cubic = 3 * (at[1] - at[2]) + at[3] - at[0];
    const float square = 2 * at[0] - 5 * at[1] + 4 * at[2] - at[3];
    return at[1] + 0.5F * t * (at[2] - at[0] + t * (square + t * cubic));
}

/* A tile's worth of the coarse grid with a margin, and the noises that go with it. */
enum { MARGIN = 6, PATCH = TALUS_TILE / 2 + 2 * MARGIN };
typedef struct patch {
    float coarse[PATCH * PATCH];
    talus_tile east, south, bumps;
} patch;

static TALUS_INLINE void enlarge_row(float *restrict out, const patch *restrict from, int y,
                                     talus_enlargement how)
{
    for (int x = 0; x < TALUS_TILE; x++) {
        const float most = MARGIN - 2;
        const float u =
            MARGIN + (float)x / 2 + talus_clampf(how.warp * from->east.at[y][x], -most, most);
        const float v =
            MARGIN + (float)y / 2 + talus_clampf(how.warp * from->south.at[y][x], -most, most);
        const int corner = ((int)v - 1) * PATCH + (int)u - 1;
        float near[4][4], rows[4];
#pragma GCC unroll 4
        for (int j = 0; j < 4; j++) {
            for (int i = 0; i < 4; i++)
                near[j][i] = from->coarse[corner + j * PATCH + i];
            rows[j] = spline(near[j], u - (float)(int)u);
        }
        const float a = near[1][1] - near[2][2], b = near[1][2] - near[2][1];
        out[x] = spline(rows, v - (float)(int)v) +
                 how.roughness * sqrtf(a * a + b * b) * from->bumps.at[y][x];
    }
}

static TALUS_INLINE void enlarge_tile(talus_grid fine, talus_grid coarse, int column, int row,
                                      talus_enlargement how)
{
    patch from;
    for (int j = 0; j < PATCH; j++) {
        const float *const line =
            talus_grid_row(coarse, talus_clampi(row / 2 + j - MARGIN, 0, coarse.height - 1));
        for (int i = 0; i < PATCH; i++)
            from.coarse[j * PATCH + i] =
                line[talus_clampi(column / 2 + i - MARGIN, 0, coarse.width - 1)];
    }
    talus_noise noise = {.seed = how.seed, .finest = 2, .coarsest = 3, .gain = 1.5F};
    talus_noise_tile(&from.east, noise, column, row, how.compute);
    noise.seed++;
    talus_noise_tile(&from.south, noise, column, row, how.compute);
    noise = (talus_noise){.seed = noise.seed + 1, .coarsest = 2, .gain = 1.2F};
    talus_noise_tile(&from.bumps, noise, column, row, how.compute);
    for (int y = 0; y < talus_mini(TALUS_TILE, fine.height - row); y++) {
        float out[TALUS_TILE];
        enlarge_row(out, &from, y, how);
        memcpy(talus_grid_row(fine, row + y) + column, out,
               (size_t)talus_mini(TALUS_TILE, fine.width - column) * sizeof *out);
    }
}

TALUS_AVX2 static void enlarge_tile_avx2(talus_grid fine, talus_grid coarse, int column, int row,
                                         talus_enlargement how)
{
    enlarge_tile(fine, coarse, column, row, how);
}

void talus_grid_enlarge(talus_grid fine, talus_grid coarse, talus_enlargement how)
{
    const bool avx2 = talus_use_avx2(how.compute);
#pragma omp parallel for num_threads(talus_thread_count(how.compute)) if (fine.height >            \
                                                                          4 * TALUS_TILE)
    for (int row = 0; row < fine.height; row += TALUS_TILE)
        for (int column = 0; column < fine.width; column += TALUS_TILE)
            if (avx2)
                enlarge_tile_avx2(fine, coarse, column, row, how);
            else
                enlarge_tile(fine, coarse, column, row, how);
}
