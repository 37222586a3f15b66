/* The kernel's vector types and operations for one lane, where they are ordinary numbers. This file
 * also documents them for lanes_avx2.inc. C's operators work on both, lane by lane. */
#include "math/scalar.h"
#include "platform/simd.h"

#include <string.h>

#define KERNEL static TALUS_INLINE
#define KERNEL_NOINLINE static __attribute__((noinline))

enum { LANES = 1 };

typedef float floats;
typedef int32_t ints;
typedef uint32_t words;
typedef int32_t masks; /* what a comparison gives; true is 1 here, and -1 in a vector */

/* clang-format off */
KERNEL floats splat_float(float value) { return value; }
KERNEL ints splat_int(int32_t value) { return value; }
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
KERNEL floats sqrt_floats(floats value) { return sqrtf(value); }
KERNEL int32_t max_across_lanes(ints value) { return value; }

KERNEL bool any(masks mask) { return mask; }
KERNEL ints select_ints(masks mask, ints yes, ints no) { return mask ? yes : no; }
KERNEL words select_words(masks mask, words yes, words no) { return mask ? yes : no; }
KERNEL floats select_floats(masks mask, floats yes, floats no) { return mask ? yes : no; }

/* Memory is counted in 32-bit words, whatever they hold. */
KERNEL words load(const void *from) { words value; memcpy(&value, from, 4); return value; }
KERNEL void store(void *to, words value) { memcpy(to, &value, 4); }
KERNEL words gather(const void *from, ints at) { return load((const uint32_t *)from + at); }
KERNEL void scatter(uint32_t *to, ints at, words value) { to[at] = value; }

/* gather, for indices below 2 * LANES. All those words are readable. */
KERNEL words gather_near(const uint32_t *from, ints at) { return from[at]; }
KERNEL ints look_up(const int32_t table[8], ints at) { return table[at]; }
/* clang-format on */

/* gather, for words that start `spacing` bytes apart. */
KERNEL words gather_spaced(const void *from, ints at, size_t spacing)
{
    return load((const char *)from + (size_t)at * spacing);
}

/* gather, for indices that ascend by about `stride`, 1 or 2, from lane to lane. They have 23
 * readable words after them. */
KERNEL words gather_ascending(const uint32_t *from, ints at, int stride)
{
    (void)stride;
    return from[at];
}

/* Blends bytes 0 and 2 of two words whose other bytes are 0. `weight` is in 256ths, up to 255. */
KERNEL words mix_bytes(words from, words to, ints weight)
{
    return ((from << 8) + (to - from) * (words)weight + 0x00800080U) >> 8 & 0x00ff00ffU;
}

/* min(byte * factor / 128, 255) for bytes 0 and 2, likewise. `factor` is up to 255. */
KERNEL words scale_bytes(words bytes, words factor)
{
    const words scaled = (bytes * factor + 0x00400040U) >> 7, overflow = scaled & 0x01000100U;
    return (scaled | (overflow - (overflow >> 8))) & 0x00ff00ffU;
}

/* Bytes 1 and 3, moved to 0 and 2. */
KERNEL words odd_bytes(words value)
{
    return value >> 8 & 0x00ff00ffU;
}

/* 2^14 times the bilinear blend of a word's two pairs of bytes. The second byte of each pair weighs
 * `in_pair` 64ths, up to 63, and the second pair `of_pair` 256ths. */
KERNEL ints weigh_bytes(words bytes, ints in_pair, ints of_pair)
{
    const words pairs =
        (bytes & 0x00ff00ffU) * (words)(64 - in_pair) + odd_bytes(bytes) * (words)in_pair;
    return (ints)(pairs & 0xffffU) * (256 - of_pair) + (ints)(pairs >> 16) * of_pair;
}

/* The mean of each of the four bytes, rounded up. */
KERNEL words average_bytes(words a, words b)
{
    return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7fU);
}

/* Each lane gets the next one's value, and the last gets the first of `following`. */
KERNEL words next_lanes(words value, words following)
{
    (void)value;
    return following;
}

/* Two vectors whose lanes come from `even` and `odd` in turn. */
KERNEL void interleave(words both[2], words even, words odd)
{
    both[0] = even;
    both[1] = odd;
}

/* The words at `at` and `at + 1`. */
KERNEL void gather_pairs(const void *from, ints at, words pair[2])
{
    pair[0] = gather(from, at);
    pair[1] = gather(from, at + 1);
}
