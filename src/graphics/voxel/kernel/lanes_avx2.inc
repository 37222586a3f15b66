/* The types and operations of lanes_plain.inc for eight lanes. The operators come from the
 * compiler's vector extension. */
#include "math/scalar.h"
#include "platform/simd.h"

#include <immintrin.h>
#include <string.h>

/* Every processor with AVX2 takes the prefetch for writing, if only as a no-op. */
#define KERNEL_TARGET __attribute__((target("avx2,prfchw")))
#define KERNEL static TALUS_INLINE KERNEL_TARGET
#define KERNEL_NOINLINE static __attribute__((noinline)) KERNEL_TARGET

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
    __m128i most = _mm_max_epi32(_mm256_castsi256_si128((__m256i)value),
                                 _mm256_extracti128_si256((__m256i)value, 1));
    most = _mm_max_epi32(most, _mm_shuffle_epi32(most, 0x4e));
    return _mm_cvtsi128_si32(_mm_max_epi32(most, _mm_shuffle_epi32(most, 0xb1)));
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
KERNEL __m256i weight_in_halves(ints weight)
{
    ints factor = splat_int(0x00800080);
    __asm__("" : "+x"(factor)); /* or the compiler would take three instructions to multiply */
    return (__m256i)(weight * factor);
}

KERNEL words mix_bytes(words from, words to, ints weight)
{
    const __m256i change = _mm256_sub_epi16((__m256i)to, (__m256i)from);
    return (words)_mm256_add_epi16((__m256i)from,
                                   _mm256_mulhrs_epi16(change, weight_in_halves(weight)));
}

KERNEL words scale_bytes(words bytes, words factor)
{
    const __m256i scaled =
        _mm256_mulhrs_epi16((__m256i)(bytes + bytes), weight_in_halves((ints)factor));
    return (words)_mm256_min_epi16(scaled, _mm256_set1_epi16(255));
}

KERNEL words odd_bytes(words value)
{
    return (words)_mm256_srli_epi16((__m256i)value, 8);
}

KERNEL ints weigh_bytes(words bytes, ints in_pair, ints of_pair)
{
    return (ints)_mm256_madd_epi16(
        _mm256_maddubs_epi16((__m256i)bytes, (__m256i)(in_pair * 0x00ff00ff + 0x00400040)),
        (__m256i)(of_pair * 0xffff + 256));
}

KERNEL words average_bytes(words a, words b)
{
    return (words)_mm256_avg_epu8((__m256i)a, (__m256i)b);
}

KERNEL words next_lanes(words value, words following)
{
    const __m256i middle = _mm256_permute2x128_si256((__m256i)value, (__m256i)following, 0x21);
    return (words)_mm256_alignr_epi8(middle, (__m256i)value, 4);
}

KERNEL void interleave(words both[2], words even, words odd)
{
    const __m256i low = _mm256_unpacklo_epi32((__m256i)even, (__m256i)odd);
    const __m256i high = _mm256_unpackhi_epi32((__m256i)even, (__m256i)odd);
    both[0] = (words)_mm256_permute2x128_si256(low, high, 0x20);
    both[1] = (words)_mm256_permute2x128_si256(low, high, 0x31);
}

KERNEL int word_at(const void *from, uint32_t index, size_t spacing)
{
    int word;
    memcpy(&word, (const char *)from + index * spacing, sizeof word);
    return word;
}

/* Plain loads beat the gather instruction, which is microcoded on most processors. They are
 * quickest if an earlier loop has left the indices in memory. */
KERNEL words gather_spaced(const void *from, ints indices, size_t spacing)
{
    const words at = (words)indices;
    __m128i halves[2];
    for (int i = 0; i < 2; i++) {
        __m128i half = _mm_cvtsi32_si128(word_at(from, at[4 * i], spacing));
        half = _mm_insert_epi32(half, word_at(from, at[4 * i + 1], spacing), 1);
        half = _mm_insert_epi32(half, word_at(from, at[4 * i + 2], spacing), 2);
        halves[i] = _mm_insert_epi32(half, word_at(from, at[4 * i + 3], spacing), 3);
    }
    return (words)_mm256_setr_m128i(halves[0], halves[1]);
}

KERNEL words gather(const void *from, ints at)
{
    return gather_spaced(from, at, sizeof(uint32_t));
}

KERNEL void scatter(uint32_t *to, ints indices, words value)
{
    for (int lane = 0; lane < LANES; lane++)
        to[(uint32_t)indices[lane]] = value[lane];
}

KERNEL words shuffle(words value, ints at)
{
    return (words)_mm256_permutevar8x32_epi32((__m256i)value, (__m256i)at);
}

/* A select reads only the sign bit. */
KERNEL words gather_near(const uint32_t *from, ints at)
{
    return select_words(at << 28, shuffle(load(from + LANES), at), shuffle(load(from), at));
}

/* Shuffles two or three vectors, if all the words are among theirs. */
KERNEL words gather_ascending(const uint32_t *from, ints at, int stride)
{
    const ints ahead = at - at[0];
    if (any(ahead >= (stride + 1) * LANES))
        return gather(from, at);
    from += at[0];
    const words near = gather_near(from, ahead);
    return stride == 1 ? near
                       : select_words(ahead << 27, shuffle(load(from + 2L * LANES), ahead), near);
}

KERNEL ints look_up(const int32_t table[8], ints at)
{
    return (ints)shuffle(load(table), at);
}

KERNEL __m128 two_pairs(const uint32_t *from, int32_t first, int32_t second)
{
    const __m128 low = (__m128)_mm_loadl_epi64((const void *)(from + (uint32_t)first));
    return _mm_loadh_pi(low, (const void *)(from + (uint32_t)second));
}

KERNEL void gather_pairs(const void *from, ints at, words pair[2])
{
    const __m256 a = _mm256_setr_m128(two_pairs(from, at[0], at[1]), two_pairs(from, at[4], at[5]));
    const __m256 b = _mm256_setr_m128(two_pairs(from, at[2], at[3]), two_pairs(from, at[6], at[7]));
    pair[0] = (words)_mm256_shuffle_ps(a, b, 0x88);
    pair[1] = (words)_mm256_shuffle_ps(a, b, 0xdd);
}
