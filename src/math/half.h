/* IEEE 754 floats of 16 bits. */
#ifndef TALUS_MATH_HALF_H
#define TALUS_MATH_HALF_H

#include <math.h>
#include <stdint.h>

static inline float talus_half_to_float(uint16_t half)
{
    const int exponent = half >> 10 & 31, fraction = half & 1023;
    const float magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                            : exponent == 0
                                ? (float)fraction * 0x1p-24F
                                : (float)(1024 + fraction) * 0x1p-25F * (float)(1 << exponent);
    return half >> 15 ? -magnitude : magnitude;
}

#endif
