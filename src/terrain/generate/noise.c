/* Fractal value noise, summed from the coarsest octave to the finest:
 *
 *   sum(k) = upsample(sum(k + 1)) + weight(k) * white noise on a grid of spacing 2^k
 *
 * Each octave has a quarter of the points of the next, so any number of them costs about 4/3 of a
 * hash for each point. Upsampling is corner cutting (Chaikin, "An algorithm for high-speed curve
 * generation", 1974), which converges to a quadratic B-spline. */
#include "terrain/generate/noise.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "platform/simd.h"

#include <string.h>

enum { WINDOW_SIDE = TALUS_TILE + 8 };

/* The share of the missing octaves' deviation that white noise makes up. All of it would keep the
 * share of ground beyond any threshold, but would look like grain. */
static const float STAND_IN = 0.7F;

/* The part of sum(k) that a tile depends on, in points of octave k. */
typedef struct window {
    int column, row, side;
    float at[WINDOW_SIDE][WINDOW_SIDE];
} window;

/* The standard deviation of an octave of weight 1 once it is upsampled to octave 0. That of uniform
 * noise is 1 / sqrt(3). */
static float octave_deviation(int octave)
{
    return octave == 0 ? 0.577F : octave == 1 ? 0.361F : 0.32F;
}

/* The weight that gives the sum a variance of 1. */
static float coarsest_weight(talus_noise noise)
{
    float variance = 0, weight = 1;
    for (int octave = noise.coarsest; octave >= noise.finest; octave--) {
        variance += weight * octave_deviation(octave) * weight * octave_deviation(octave);
        weight /= noise.gain;
    }
    return 1 / sqrtf(variance);
}

/* Puts points at 1/4 and 3/4 of the way between each two, first along y and then along x. */
static TALUS_INLINE void upsample(window *restrict fine, const window *restrict coarse)
{
    for (int y = 0; y < fine->side; y++) {
        const int down = y + fine->row % 2;
        const float weight = down % 2 ? 0.75F : 0.25F;
        float between[WINDOW_SIDE / 2 + 4], doubled[WINDOW_SIDE];
        for (int x = 0; x < WINDOW_SIDE / 2 + 4; x++)
            between[x] = talus_mixf(coarse->at[down / 2][x], coarse->at[down / 2 + 1][x], weight);
        for (size_t x = 0; x < WINDOW_SIDE / 2; x++) {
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

static TALUS_INLINE void fill_tile(talus_tile *tile, talus_noise noise, int level, int column,
                                   int row)
{
    window windows[2];
    const int top = talus_maxi(noise.coarsest - level, 0);
    memset(windows[top % 2].at, 0, sizeof windows[0].at);
    float weight = coarsest_weight(noise), variance_left = 1;
    for (int above = top; above >= 0; above--) {
        const int octave = level + above;
        window *const sum = &windows[above % 2];
        sum->column = column >> above;
        sum->row = row >> above;
        sum->side = above ? (TALUS_TILE >> above) + 4 : TALUS_TILE;
        if (above < top)
            upsample(sum, &windows[(above + 1) % 2]);
        if (above == 0 && level > 0)
            weight = STAND_IN * sqrtf(talus_maxf(variance_left, 0)) / octave_deviation(0);
        if (octave >= noise.finest)
            add_octave(sum, noise, octave, weight);
        variance_left -= weight * octave_deviation(octave) * weight * octave_deviation(octave);
        weight /= noise.gain;
    }
    for (int y = 0; y < TALUS_TILE; y++)
        memcpy(tile->at[y], windows[0].at[y], sizeof tile->at[y]);
}

TALUS_AVX2 static void fill_tile_avx2(talus_tile *tile, talus_noise noise, int level, int column,
                                      int row)
{
    fill_tile(tile, noise, level, column, row);
}

void talus_noise_tile_on_level(talus_tile *tile, talus_noise noise, int level, int column, int row,
                               talus_compute compute)
{
    if (talus_use_avx2(compute))
        fill_tile_avx2(tile, noise, level, column, row);
    else
        fill_tile(tile, noise, level, column, row);
}

void talus_noise_tile(talus_tile *tile, talus_noise noise, int column, int row,
                      talus_compute compute)
{
    talus_noise_tile_on_level(tile, noise, 0, column, row, compute);
}

typedef struct noise_job {
    float *grid;
    int width;
    talus_noise noise;
    float amplitude;
    talus_compute compute;
} noise_job;

static void add_to_rows(const void *context, talus_chunk rows)
{
    const noise_job job = *(const noise_job *)context;
    for (int row = rows.begin; row < rows.end; row += TALUS_TILE)
        for (int column = 0; column < job.width; column += TALUS_TILE) {
            talus_tile tile;
            talus_noise_tile(&tile, job.noise, column, row, job.compute);
            const int count = talus_mini(TALUS_TILE, job.width - column);
            for (int y = 0; y < talus_mini(TALUS_TILE, rows.end - row); y++) {
                float *const out = job.grid + (size_t)(row + y) * (size_t)job.width + column;
                for (int x = 0; x < count; x++)
                    out[x] += job.amplitude * tile.at[y][x];
            }
        }
}

void talus_noise_add(float *grid, int width, int height, talus_noise noise, float amplitude,
                     talus_compute compute)
{
    talus_parallel_for(compute, 0, height, talus_tile_chunk_rows(height), add_to_rows,
                       &(noise_job){grid, width, noise, amplitude, compute});
}
