/* Numbers of 1 to 8 bytes, as files store them. */
#ifndef TALUS_UTIL_BYTE_ORDER_H
#define TALUS_UTIL_BYTE_ORDER_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t talus_big_endian(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

static inline uint64_t talus_little_endian(const uint8_t *bytes, size_t size)
{
    uint64_t number = 0;
    while (size-- > 0)
        number = number << 8 | bytes[size];
    return number;
}

/* The float that has these 32 bits. */
static inline float talus_float_of_bits(uint64_t bits)
{
    const uint32_t word = (uint32_t)bits;
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

#endif
