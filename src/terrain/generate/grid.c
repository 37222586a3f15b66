/* Doubling a grid by Catmull-Rom interpolation at positions that noise displaces. Each tile of the
 * fine grid reads only the coarse grid and noise, so tiles can be made in any order. */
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

/* The spline from at[1] at t = 0 to at[2] at t = 1. */
static TALUS_INLINE float catmull_rom(const float at[4], float t)
{
    const float cubic = 3 * (at[1] - at[2]) + at[3] - at[0];
    const float square = 2 * at[0] - 5 * at[1] + 4 * at[2] - at[3];
    return at[1] + 0.5F * t * (at[2] - at[0] + t * (square + t * cubic));
}

/* What one tile of the fine grid is made from: the coarse grid under it, with a margin for the warp
 * and the spline, and three noises. */
enum { MARGIN = 6, PITCH = TALUS_TILE / 2 + 2 * MARGIN };
typedef struct tile_inputs {
    float coarse[PITCH * PITCH];
    talus_tile warp_x, warp_y, bumps;
} tile_inputs;

static TALUS_INLINE void upsample_row(float *restrict out, const tile_inputs *restrict from, int y,
                                      talus_upsampling how)
{
    for (int x = 0; x < TALUS_TILE; x++) {
        const float max_warp = MARGIN - 2;
        const float u = MARGIN + (float)x / 2 +
                        talus_clampf(how.warp * from->warp_x.at[y][x], -max_warp, max_warp);
        const float v = MARGIN + (float)y / 2 +
                        talus_clampf(how.warp * from->warp_y.at[y][x], -max_warp, max_warp);
        const int corner = ((int)v - 1) * PITCH + (int)u - 1;
        float near[4][4], rows[4];
#pragma GCC unroll 4
        for (int j = 0; j < 4; j++) {
            for (int i = 0; i < 4; i++)
                near[j][i] = from->coarse[corner + j * PITCH + i];
            rows[j] = catmull_rom(near[j], u - (float)(int)u);
        }
        /* The differences along the two diagonals give the gradient's size. */
        const float a = near[1][1] - near[2][2], b = near[1][2] - near[2][1];
        out[x] = catmull_rom(rows, v - (float)(int)v) +
                 how.roughness * sqrtf(a * a + b * b) * from->bumps.at[y][x];
    }
}

static TALUS_INLINE void upsample_tile(talus_grid fine, talus_grid coarse, int column, int row,
                                       talus_upsampling how)
{
    tile_inputs from;
    for (int j = 0; j < PITCH; j++) {
        const float *const line =
            talus_grid_row(coarse, talus_clampi(row / 2 + j - MARGIN, 0, coarse.height - 1));
        for (int i = 0; i < PITCH; i++)
            from.coarse[j * PITCH + i] =
                line[talus_clampi(column / 2 + i - MARGIN, 0, coarse.width - 1)];
    }
    talus_noise noise = {.seed = how.seed, .finest = 2, .coarsest = 3, .gain = 1.5F};
    talus_noise_tile(&from.warp_x, noise, column, row, how.compute);
    noise.seed++;
    talus_noise_tile(&from.warp_y, noise, column, row, how.compute);
    noise = (talus_noise){.seed = noise.seed + 1, .coarsest = 2, .gain = 1.2F};
    talus_noise_tile(&from.bumps, noise, column, row, how.compute);
    for (int y = 0; y < talus_mini(TALUS_TILE, fine.height - row); y++) {
        float out[TALUS_TILE];
        upsample_row(out, &from, y, how);
        memcpy(talus_grid_row(fine, row + y) + column, out,
               (size_t)talus_mini(TALUS_TILE, fine.width - column) * sizeof *out);
    }
}

TALUS_AVX2 static void upsample_tile_avx2(talus_grid fine, talus_grid coarse, int column, int row,
                                          talus_upsampling how)
{
    upsample_tile(fine, coarse, column, row, how);
}

typedef struct upsample_job {
    talus_grid fine, coarse;
    talus_upsampling how;
} upsample_job;

static void upsample_rows(const void *context, talus_chunk rows)
{
    const upsample_job *const job = context;
    const bool avx2 = talus_use_avx2(job->how.compute);
    for (int row = rows.begin; row < rows.end; row += TALUS_TILE)
        for (int column = 0; column < job->fine.width; column += TALUS_TILE)
            if (avx2)
                upsample_tile_avx2(job->fine, job->coarse, column, row, job->how);
            else
                upsample_tile(job->fine, job->coarse, column, row, job->how);
}

void talus_grid_upsample(talus_grid fine, talus_grid coarse, talus_upsampling how)
{
    talus_parallel_for(how.compute, 0, fine.height, talus_tile_chunk_rows(fine.height),
                       upsample_rows, &(upsample_job){fine, coarse, how});
}
