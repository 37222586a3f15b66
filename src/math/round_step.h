/* Round numbers, for the ticks of a scale and the like. */
#ifndef TALUS_MATH_ROUND_STEP_H
#define TALUS_MATH_ROUND_STEP_H

#include <math.h>

/* The least of 1, 2 and 5 times a power of ten that is at least `least`. */
static inline double talus_round_step(double least)
{
    const double power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

#endif
