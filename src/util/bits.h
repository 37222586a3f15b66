/* Arrays of bits, in which bit i is bit i % 8 of byte i / 8. */
#ifndef TALUS_UTIL_BITS_H
#define TALUS_UTIL_BITS_H

#include "talus/base.h"

#include <string.h>

static inline size_t talus_bytes_for_bits(size_t count)
{
    return (count + 7) / 8;
}

static inline bool talus_bit(const uint8_t *bits, size_t index)
{
    return bits[index / 8] >> (index % 8) & 1;
}

/* The 57 or more bits from `first` on, of an array of `count`. Those past its end are 0. */
static inline uint64_t talus_bits_from(const uint8_t *bits, size_t count, size_t first)
{
    const size_t left = talus_bytes_for_bits(count) - first / 8;
    uint64_t word = 0;
    if (left >= sizeof word)
        memcpy(&word, bits + first / 8, sizeof word);
    else
        memcpy(&word, bits + first / 8, left);
    return word >> (first % 8);
}

/* Sets the bits from `first` up to `end`. */
static inline void talus_bits_set(uint8_t *bits, size_t first, size_t end)
{
    for (; first < end && first % 8 != 0; first++)
        bits[first / 8] |= (uint8_t)(1U << first % 8);
    const size_t whole_bytes = first < end ? (end - first) / 8 : 0;
    memset(bits + first / 8, UINT8_MAX, whole_bytes);
    for (first += 8 * whole_bytes; first < end; first++)
        bits[first / 8] |= (uint8_t)(1U << first % 8);
}

/* From a byte for each bit, which is 0 or 1. `bits` must be all zeros. */
static inline void talus_bits_pack(uint8_t *bits, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        bits[i / 8] |= (uint8_t)(bytes[i] << i % 8);
}

#endif
