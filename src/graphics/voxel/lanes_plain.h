/* The kernel's vocabulary for one lane: ordinary numbers. lanes_avx2.h has the same for eight. */
#ifndef TALUS_GRAPHICS_VOXEL_LANES_PLAIN_H
#define TALUS_GRAPHICS_VOXEL_LANES_PLAIN_H

#include "math/scalar.h"
#include "platform/simd.h"

#include <string.h>

#define KERNEL static TALUS_INLINE
#define KERNEL_APART static __attribute__((noinline))

enum { LANES = 1 };

typedef float floats;
typedef int32_t ints;
typedef uint32_t words;
typedef int32_t masks; /* what a comparison gives */

/* clang-format off */
KERNEL floats same_floats(float value) { return value; }
KERNEL ints same_ints(int32_t value) { return value; }
KERNEL ints lane_numbers(void) { return 0; }
KERNEL floats to_floats(ints value) { return (float)value; }
KERNEL ints to_ints(floats value) { return (int32_t)value; }
KERNEL words bits_of(floats value) { words bits; memcpy(&bits, &value, 4); return bits; }
KERNEL floats from_bits(words bits) { floats value; memcpy(&value, &bits, 4); return value; }

/* Given NaN, these return `b`. */
KERNEL floats min_floats(floats a, floats b) { return talus_minf(a, b); }
KERNEL floats max_floats(floats a, floats b) { return talus_maxf(a, b); }
KERNEL ints min_ints(ints a, ints b) { return talus_mini(a, b); }
KERNEL ints max_ints(ints a, ints b) { return talus_maxi(a, b); }
KERNEL floats square_root(floats value) { return sqrtf(value); }
KERNEL int32_t highest(ints value) { return value; }

KERNEL bool any(masks mask) { return mask; }
KERNEL words choose(masks mask, words yes, words no) { return mask ? yes : no; }
KERNEL floats choose_floats(masks mask, floats yes, floats no) { return mask ? yes : no; }

/* Memory is counted in 32-bit words, whatever they hold. */
KERNEL words load(const void *from) { words value; memcpy(&value, from, 4); return value; }
KERNEL void store(void *to, words value) { memcpy(to, &value, 4); }
KERNEL words gather(const void *from, ints at) { return load((const uint32_t *)from + at); }
KERNEL void scatter(uint32_t *to, ints at, words value) { to[at] = value; }

/* gather, for places that rise from lane to lane and have 15 readable words after them. */
KERNEL words gather_nearby(const uint32_t *from, ints at) { return from[at]; }
KERNEL ints look_up(const int32_t table[8], ints at) { return table[at]; }
/* clang-format on */

/* Blends bytes 0 and 2 of two words whose other bytes are 0. `share` is in 256ths, up to 255. */
KERNEL words mix_bytes(words from, words to, ints share)
{
    return ((from << 8) + (to - from) * (words)share + 0x00800080U) >> 8 & 0x00ff00ffU;
}

/* The words at `at` and `at + 1`. */
KERNEL void gather_pairs(const void *from, ints at, words pair[2])
{
    pair[0] = gather(from, at);
    pair[1] = gather(from, at + 1);
}

#endif
