/* Small arithmetic. Unlike fminf and fmaxf, these compile to one instruction and vectorise. */
#ifndef TALUS_MATH_SCALAR_H
#define TALUS_MATH_SCALAR_H

#include <math.h>

static inline int talus_mini(int a, int b)
{
    return a < b ? a : b;
}

static inline int talus_maxi(int a, int b)
{
    return a > b ? a : b;
}

static inline int talus_clampi(int value, int low, int high)
{
    return talus_mini(talus_maxi(value, low), high);
}

static inline float talus_minf(float a, float b)
{
    return a < b ? a : b;
}

static inline float talus_maxf(float a, float b)
{
    return b < a ? a : b; /* only this way round does clang 14 use WebAssembly's pmax */
}

/* NaN gives `low`. */
static inline float talus_clampf(float value, float low, float high)
{
    return talus_minf(talus_maxf(value, low), high);
}

static inline double talus_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double talus_max(double a, double b)
{
    return a > b ? a : b;
}

/* NaN gives `low`. */
static inline double talus_clamp(double value, double low, double high)
{
    return talus_min(talus_max(value, low), high);
}

static inline float talus_mixf(float from, float to, float fraction)
{
    return from + (to - from) * fraction;
}

static inline double talus_radians(double degrees)
{
    return degrees * (M_PI / 180);
}

static inline double talus_degrees(double radians)
{
    return radians * (180 / M_PI);
}

#endif
