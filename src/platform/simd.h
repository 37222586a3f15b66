/* Vector code that is chosen at run time. */
#ifndef TALUS_PLATFORM_SIMD_H
#define TALUS_PLATFORM_SIMD_H

#include "talus/base.h"

/* TALUS_AVX2 marks a function that may be called only if talus_use_avx2 says so. Wrapping a
 * TALUS_INLINE body in one gives a second copy of plain C for the compiler to vectorise. */
#ifdef __x86_64__
#define TALUS_HAS_AVX2 1
#define TALUS_AVX2 __attribute__((target("avx2")))
#else
#define TALUS_HAS_AVX2 0
#define TALUS_AVX2
#endif
#define TALUS_INLINE __attribute__((always_inline)) inline

static inline bool talus_use_avx2(talus_compute compute)
{
#if TALUS_HAS_AVX2
    return !compute.no_simd && __builtin_cpu_supports("avx2");
#else
    (void)compute;
    return false;
#endif
}

#endif
