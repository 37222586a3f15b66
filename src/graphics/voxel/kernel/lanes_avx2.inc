/* The types and operations of lanes_plain.inc for eight lanes. The operators come from the
 * compiler's vector extension. */
#include "math/scalar.h"
#include "platform/simd.h"

#include <immintrin.h>
#include <string.h>

#define KERNEL static TALUS_INLINE TALUS_AVX2
#define KERNEL_NOINLINE static __attribute__((noinline)) TALUS_AVX2

enum { LANES = 8 };

typedef float floats __attribute__((vector_size(32)));
typedef int32_t ints __attribute__((vector_size(32)));
typedef uint32_t words __attribute__((vector_size(32)));
typedef ints masks;

/* clang-format off */
KERNEL floats splat_float(float value) { return _mm256_set1_ps(value); }
KERNEL ints splat_int(int32_t value) { return (ints)_mm256_set1_epi32(value); }
KERNEL ints lane_numbers(void) { return (ints){0, 1, 2, 3, 4, 5, 6, 7}; }
KERNEL floats to_floats(ints value) { return _mm256_cvtepi32_ps((__m256i)value); }
KERNEL ints to_ints(floats value) { return (ints)_mm256_cvttps_epi32(value); }
KERNEL words bits_of(floats value) { return (words)value; }
KERNEL floats from_bits(words bits) { return (floats)bits; }

KERNEL floats min_floats(floats a, floats b) { return _mm256_min_ps(a, b); }
KERNEL floats max_floats(floats a, floats b) { return _mm256_max_ps(a, b); }
KERNEL ints min_ints(ints a, ints b) { return (ints)_mm256_min_epi32((__m256i)a, (__m256i)b); }
KERNEL ints max_ints(ints a, ints b) { return (ints)_mm256_max_epi32((__m256i)a, (__m256i)b); }
KERNEL floats sqrt_floats(floats value) { return _mm256_sqrt_ps(value); }

KERNEL bool any(masks mask) { return _mm256_movemask_ps((floats)mask) != 0; }
KERNEL words load(const void *from) { return (words)_mm256_loadu_si256(from); }
KERNEL void store(void *to, words value) { _mm256_storeu_si256(to, (__m256i)value); }
/* clang-format on */

KERNEL int32_t max_across_lanes(ints value)
{
    int32_t most = value[0];
    for (int lane = 1; lane < LANES; lane++)
        most = talus_maxi(most, value[lane]);
    return most;
}

KERNEL floats select_floats(masks mask, floats yes, floats no)
{
    return _mm256_blendv_ps(no, yes, (floats)mask);
}

KERNEL words select_words(masks mask, words yes, words no)
{
    return (words)select_floats(mask, (floats)yes, (floats)no);
}

KERNEL ints select_ints(masks mask, ints yes, ints no)
{
    return (ints)select_floats(mask, (floats)yes, (floats)no);
}

/* In each 16-bit half, mulhrs(a, b) = round(a * b / 2^15), so b is 128 * weight. */
KERNEL words mix_bytes(words from, words to, ints weight)
{
    const __m256i change = _mm256_sub_epi16((__m256i)to, (__m256i)from);
    return (words)_mm256_add_epi16((__m256i)from,
                                   _mm256_mulhrs_epi16(change, (__m256i)(weight * 0x00800080)));
}

/* Hands the lanes to scalar code two at a time, which is quicker than singly or through memory. */
KERNEL void extract_lanes(uint32_t each[LANES], ints value)
{
    for (int lane = 0; lane < LANES; lane += 2) {
        uint64_t pair = (uint64_t)((__m256i)value)[lane / 2];
        __asm__("" : "+r"(pair)); /* or the compiler would take them singly after all */
        each[lane] = (uint32_t)pair;
        each[lane + 1] = (uint32_t)(pair >> 32);
    }
}

KERNEL __m256 broadcast(const void *from, uint32_t at)
{
    return _mm256_broadcast_ss((const float *)from + at);
}

/* Plain loads beat the gather instruction, which is microcoded on most processors. */
KERNEL words gather(const void *from, ints indices)
{
    uint32_t at[LANES];
    extract_lanes(at, indices);
    const __m256 a = _mm256_blend_ps(broadcast(from, at[0]), broadcast(from, at[1]), 0x02);
    const __m256 b = _mm256_blend_ps(broadcast(from, at[2]), broadcast(from, at[3]), 0x08);
    const __m256 c = _mm256_blend_ps(broadcast(from, at[4]), broadcast(from, at[5]), 0x20);
    const __m256 d = _mm256_blend_ps(broadcast(from, at[6]), broadcast(from, at[7]), 0x80);
    return (words)_mm256_blend_ps(_mm256_blend_ps(a, b, 0x0c), _mm256_blend_ps(c, d, 0xc0), 0xf0);
}

KERNEL void scatter(uint32_t *to, ints indices, words value)
{
    uint32_t at[LANES];
    extract_lanes(at, indices);
    for (int lane = 0; lane < LANES; lane++)
        to[at[lane]] = value[lane];
}

KERNEL words shuffle(words value, ints at)
{
    return (words)_mm256_permutevar8x32_epi32((__m256i)value, (__m256i)at);
}

/* Two loads and two shuffles, if all the words are among 16 consecutive ones. */
KERNEL words gather_ascending(const uint32_t *from, ints at)
{
    const ints ahead = at - at[0];
    if (any(ahead >= 2 * LANES))
        return gather(from, at);
    from += at[0];
    const masks in_second = ahead << 28; /* a select reads only the sign bit */
    return select_words(in_second, shuffle(load(from + LANES), ahead), shuffle(load(from), ahead));
}

KERNEL ints look_up(const int32_t table[8], ints at)
{
    return (ints)shuffle(load(table), at);
}

KERNEL __m256 broadcast_pair(const void *from, uint32_t at)
{
    double pair;
    memcpy(&pair, (const uint32_t *)from + at, sizeof pair);
    return _mm256_castpd_ps(_mm256_set1_pd(pair));
}

KERNEL __m256 four_pairs(const void *from, const uint32_t *at)
{
    return _mm256_blend_ps(
        _mm256_blend_ps(broadcast_pair(from, at[0]), broadcast_pair(from, at[1]), 0x0c),
        _mm256_blend_ps(broadcast_pair(from, at[4]), broadcast_pair(from, at[5]), 0xc0), 0xf0);
}

KERNEL void gather_pairs(const void *from, ints indices, words pair[2])
{
    uint32_t at[LANES];
    extract_lanes(at, indices);
    const __m256 a = four_pairs(from, at), b = four_pairs(from, at + 2);
    pair[0] = (words)_mm256_shuffle_ps(a, b, 0x88);
    pair[1] = (words)_mm256_shuffle_ps(a, b, 0xdd);
}
