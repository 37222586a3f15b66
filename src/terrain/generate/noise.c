/* Each octave is added to the sum of the coarser ones, which is doubled in size by Chaikin's corner
 * cutting. Any number of octaves so costs about 4/3 of a random number a point. */
#include "terrain/generate/noise.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "platform/simd.h"

#include <string.h>

enum { ROOM = TALUS_TILE + 8 };

/* The part of an octave that a tile depends on. */
typedef struct window {
    int column, row, side;
    float at[ROOM][ROOM];
} window;

/* What smoothing leaves of an octave's deviation. */
static float spread(int octave)
{
    return octave == 0 ? 0.577F : octave == 1 ? 0.361F : 0.32F;
}

static float coarsest_weight(talus_noise noise)
{
    float variance = 0, weight = 1;
    for (int octave = noise.coarsest; octave >= noise.finest; octave--) {
        variance += weight * spread(octave) * weight * spread(octave);
        weight /= noise.gain;
    }
    return 1 / sqrtf(variance);
}

static TALUS_INLINE void enlarge(window *restrict fine, const window *restrict coarse)
{
    for (int y = 0; y < fine->side; y++) {
        const int down = y + fine->row % 2;
        const float share = down % 2 ? 0.75F : 0.25F;
        float between[ROOM / 2 + 4], doubled[ROOM];
        for (int x = 0; x < ROOM / 2 + 4; x++)
            between[x] = talus_mixf(coarse->at[down / 2][x], coarse->at[down / 2 + 1][x], share);
        for (size_t x = 0; x < ROOM / 2; x++) {
            doubled[2 * x] = talus_mixf(between[x], between[x + 1], 0.25F);
            doubled[2 * x + 1] = talus_mixf(between[x], between[x + 1], 0.75F);
        }
        memcpy(fine->at[y], doubled + fine->column % 2, TALUS_TILE * sizeof(float));
    }
}

static TALUS_INLINE void add_octave(window *sum, talus_noise noise, int octave, float weight)
{
    const uint32_t wrap = noise.period ? (uint32_t)(noise.period - 1) >> octave : UINT32_MAX;
    const uint32_t seed = noise.seed * 32 + (noise.seed >> 27) * 0x2545f491U + (uint32_t)octave;
    const int column = sum->column, row = sum->row, side = sum->side;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < (side + 7) / 8 * 8; x++)
            sum->at[y][x] += weight * talus_white_noise(seed, (uint32_t)(column + x) & wrap,
                                                        (uint32_t)(row + y) & wrap);
}

static TALUS_INLINE void fill(talus_tile *tile, talus_noise noise, int column, int row)
{
    window windows[2];
    memset(windows[noise.coarsest % 2].at, 0, sizeof windows[0].at);
    float weight = coarsest_weight(noise);
    for (int octave = noise.coarsest; octave >= 0; octave--) {
        window *const sum = &windows[octave % 2];
        sum->column = column >> octave;
        sum->row = row >> octave;
        sum->side = octave ? (TALUS_TILE >> octave) + 4 : TALUS_TILE;
        if (octave < noise.coarsest)
            enlarge(sum, &windows[(octave + 1) % 2]);
        if (octave >= noise.finest)
            add_octave(sum, noise, octave, weight);
        weight /= noise.gain;
    }
    for (int y = 0; y < TALUS_TILE; y++)
        memcpy(tile->at[y], windows[0].at[y], sizeof tile->at[y]);
}

TALUS_AVX2 static void fill_avx2(talus_tile *tile, talus_noise noise, int column, int row)
{
    fill(tile, noise, column, row);
}

void talus_noise_tile(talus_tile *tile, talus_noise noise, int column, int row,
                      talus_compute compute)
{
    if (talus_use_avx2(compute))
        fill_avx2(tile, noise, column, row);
    else
        fill(tile, noise, column, row);
}

void talus_noise_add(float *grid, int width, int height, talus_noise noise, float amplitude,
                     talus_compute compute)
{
#pragma omp parallel for num_threads(talus_thread_count(compute)) if (height > 4 * TALUS_TILE)
    for (int row = 0; row < height; row += TALUS_TILE)
        for (int column = 0; column < width; column += TALUS_TILE) {
            talus_tile tile;
            talus_noise_tile(&tile, noise, column, row, compute);
            const int count = talus_mini(TALUS_TILE, width - column);
            for (int y = 0; y < talus_mini(TALUS_TILE, height - row); y++) {
                float *const out = grid + (size_t)(row + y) * (size_t)width + column;
                for (int x = 0; x < count; x++)
                    out[x] += amplitude * tile.at[y][x];
            }
        }
}
