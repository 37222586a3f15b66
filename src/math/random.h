/* Seeded random numbers, the same on every machine: SplitMix64 (Steele, Lea and Flood, 2014). */
#ifndef TALUS_MATH_RANDOM_H
#define TALUS_MATH_RANDOM_H

#include <stdint.h>

typedef struct talus_random {
    uint64_t state; /* start it at the seed */
} talus_random;

static inline uint64_t talus_random_bits(talus_random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* From `low` up to `high`, which is left out. */
static inline double talus_random_real(talus_random *random, double low, double high)
{
    return low + (high - low) * (double)(talus_random_bits(random) >> 11) * 0x1p-53;
}

/* From `low` to `high`, which is included. */
static inline int talus_random_int(talus_random *random, int low, int high)
{
    return low + (int)(talus_random_bits(random) % (uint64_t)(high - low + 1));
}

#endif
