/* The types and operations of lanes_plain.inc for WebAssembly's four lanes. The operators come from
 * the compiler's vector extension. */
#include "math/scalar.h"
#include "platform/simd.h"

#include <string.h>
#include <wasm_simd128.h>

#define KERNEL static TALUS_INLINE
#define KERNEL_NOINLINE static __attribute__((noinline))

enum { LANES = 4 };

typedef float floats __attribute__((vector_size(16)));
typedef int32_t ints __attribute__((vector_size(16)));
typedef uint32_t words __attribute__((vector_size(16)));
typedef ints masks;

/* clang-format off */
KERNEL floats splat_float(float value) { return (floats)wasm_f32x4_splat(value); }
KERNEL ints splat_int(int32_t value) { return wasm_i32x4_splat(value); }
KERNEL ints lane_numbers(void) { return (ints){0, 1, 2, 3}; }
KERNEL floats to_floats(ints value) { return (floats)wasm_f32x4_convert_i32x4(value); }
KERNEL ints to_ints(floats value) { return wasm_i32x4_trunc_sat_f32x4((ints)value); }
KERNEL words bits_of(floats value) { return (words)value; }
KERNEL floats from_bits(words bits) { return (floats)bits; }

/* Given NaN, pmin and pmax return their first argument. */
KERNEL floats min_floats(floats a, floats b) { return (floats)wasm_f32x4_pmin((ints)b, (ints)a); }
KERNEL floats max_floats(floats a, floats b) { return (floats)wasm_f32x4_pmax((ints)b, (ints)a); }
KERNEL ints min_ints(ints a, ints b) { return wasm_i32x4_min(a, b); }
KERNEL ints max_ints(ints a, ints b) { return wasm_i32x4_max(a, b); }
KERNEL floats sqrt_floats(floats value) { return (floats)wasm_f32x4_sqrt((ints)value); }

KERNEL bool any(masks mask) { return wasm_v128_any_true(mask); }
KERNEL words load(const void *from) { return (words)wasm_v128_load(from); }
KERNEL void store(void *to, words value) { wasm_v128_store(to, (ints)value); }
/* clang-format on */

KERNEL int32_t max_across_lanes(ints value)
{
    const ints most = max_ints(value, __builtin_shufflevector(value, value, 2, 3, 0, 1));
    return talus_maxi(most[0], most[1]);
}

KERNEL ints select_ints(masks mask, ints yes, ints no)
{
    return wasm_v128_bitselect(yes, no, mask);
}

KERNEL words select_words(masks mask, words yes, words no)
{
    return (words)select_ints(mask, (ints)yes, (ints)no);
}

KERNEL floats select_floats(masks mask, floats yes, floats no)
{
    return (floats)select_ints(mask, (ints)yes, (ints)no);
}

/* A value under 2^16, in both halves of its word. */
KERNEL ints in_halves(ints value)
{
    return value | value << 16;
}

/* In each 16-bit half, q15mulr(a, b) = round(a * b / 2^15), so b is 128 * weight. */
KERNEL words mix_bytes(words from, words to, ints weight)
{
    const ints change = wasm_i16x8_sub((ints)to, (ints)from);
    return (words)wasm_i16x8_add((ints)from,
                                 wasm_i16x8_q15mulr_sat(change, in_halves(weight << 7)));
}

KERNEL words scale_bytes(words bytes, words factor)
{
    const ints product = wasm_i16x8_mul((ints)bytes, in_halves((ints)factor));
    return (words)wasm_u16x8_min(wasm_u16x8_shr(product + 0x00400040, 7), wasm_i16x8_splat(255));
}

KERNEL words odd_bytes(words value)
{
    return (words)wasm_u16x8_shr((ints)value, 8);
}

KERNEL ints weigh_bytes(words bytes, ints in_pair, ints of_pair)
{
    const ints first = (ints)(bytes & 0x00ff00ffU);
    const ints change = wasm_i16x8_sub((ints)odd_bytes(bytes), first);
    const ints pairs = wasm_i16x8_add(first << 6, wasm_i16x8_mul(change, in_halves(in_pair)));
    return wasm_i32x4_dot_i16x8(pairs, of_pair << 16 | (256 - of_pair));
}

KERNEL words average_bytes(words a, words b)
{
    return (words)wasm_u8x16_avgr((ints)a, (ints)b);
}

KERNEL words next_lanes(words value, words following)
{
    return __builtin_shufflevector(value, following, 1, 2, 3, 4);
}

KERNEL void interleave(words both[2], words even, words odd)
{
    both[0] = __builtin_shufflevector(even, odd, 0, 4, 1, 5);
    both[1] = __builtin_shufflevector(even, odd, 2, 6, 3, 7);
}

KERNEL words gather_spaced(const void *from, ints at, size_t spacing)
{
    const char *const bytes = from;
    const words offsets = (words)at * (uint32_t)spacing;
    ints found = wasm_v128_load32_zero(bytes + offsets[0]);
    found = wasm_v128_load32_lane(bytes + offsets[1], found, 1);
    found = wasm_v128_load32_lane(bytes + offsets[2], found, 2);
    return (words)wasm_v128_load32_lane(bytes + offsets[3], found, 3);
}

KERNEL words gather(const void *from, ints at)
{
    return gather_spaced(from, at, sizeof(uint32_t));
}

KERNEL void scatter(uint32_t *to, ints at, words value)
{
    for (int lane = 0; lane < LANES; lane++)
        to[at[lane]] = value[lane];
}

KERNEL words gather_ascending(const uint32_t *from, ints at, int stride)
{
    (void)stride;
    return gather(from, at);
}

/* A swizzle takes bytes, and gives 0 for an index that is past its vector. */
KERNEL ints look_up(const int32_t table[8], ints at)
{
    const ints bytes = at * 0x04040404 + 0x03020100;
    return wasm_i8x16_swizzle((ints)load(table), bytes) |
           wasm_i8x16_swizzle((ints)load(table + LANES), bytes ^ 0x10101010);
}

KERNEL words gather_near(const uint32_t *from, ints at)
{
    return (words)look_up((const int32_t *)from, at);
}

KERNEL words two_pairs(const uint32_t *from, int32_t first, int32_t second)
{
    return (words)wasm_v128_load64_lane(from + second, wasm_v128_load64_zero(from + first), 1);
}

KERNEL void gather_pairs(const void *from, ints at, words pair[2])
{
    const words a = two_pairs(from, at[0], at[1]), b = two_pairs(from, at[2], at[3]);
    pair[0] = __builtin_shufflevector(a, b, 0, 2, 4, 6);
    pair[1] = __builtin_shufflevector(a, b, 1, 3, 5, 7);
}
