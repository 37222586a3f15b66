/* Fractal value noise, a tile at a time. A value depends only on where it lies, so tiles meet
 * without seams and can be made in any order. */
#ifndef TALUS_TERRAIN_GENERATE_NOISE_H
#define TALUS_TERRAIN_GENERATE_NOISE_H

#include "talus/base.h"

enum { TALUS_TILE = 64 };

typedef struct talus_tile {
    float at[TALUS_TILE][TALUS_TILE];
} talus_tile;

/* The chunk size for a parallel loop over a grid's rows that works a tile at a time. A grid of up
 * to four rows of tiles is too little work to share. */
static inline int talus_tile_chunk_rows(int height)
{
    return height > 4 * TALUS_TILE ? TALUS_TILE : 4 * TALUS_TILE;
}

/* Octave k has a random value every 2^k points. The sum has mean 0 and a standard deviation of
 * about 1. */
typedef struct talus_noise {
    uint32_t seed;
    int finest, coarsest; /* octaves, from 0 to 20 */
    float gain;           /* how much stronger each octave is than the next finer one */
    int period;           /* a power of two after which it repeats; 0: never */
} talus_noise;

/* A hash of its arguments, uniform from -1 to 1. */
static inline float talus_white_noise(uint32_t seed, uint32_t x, uint32_t y)
{
    uint32_t bits = (x * 0x9e3779b1U) ^ ((y ^ (seed * 0x632be5abU)) * 0x85ebca77U + seed);
    bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
    bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
    return (float)(int32_t)(bits >> 8) * 0x1p-23F - 1;
}

/* The tile whose first point is (column, row), neither of them negative. */
void talus_noise_tile(talus_tile *tile, talus_noise noise, int column, int row,
                      talus_compute compute);

/* The same for every 2^level-th point, which the column and row then count. White noise stands in
 * for the octaves that are finer. */
void talus_noise_tile_on_level(talus_tile *tile, talus_noise noise, int level, int column, int row,
                               talus_compute compute);

/* Adds `amplitude` times the noise to a grid of any size. */
void talus_noise_add(float *grid, int width, int height, talus_noise noise, float amplitude,
                     talus_compute compute);

#endif
