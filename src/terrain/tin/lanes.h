/* Eight numbers that are worked on at once. Tests are written as differences whose sign bit is the
 * answer, so the same code is vectorised with or without AVX2, and gives the same bits. */
#ifndef TALUS_TERRAIN_TIN_LANES_H
#define TALUS_TERRAIN_TIN_LANES_H

#include "platform/simd.h"

enum { TALUS_TIN_LANES = 8 };

typedef float talus_tin_floats __attribute__((vector_size(4 * TALUS_TIN_LANES)));
typedef int32_t talus_tin_ints __attribute__((vector_size(4 * TALUS_TIN_LANES)));

#define TALUS_TIN_ALL(number) ((number) - (talus_tin_floats){0})
#define TALUS_TIN_BITS(floats) ((talus_tin_ints)(floats))
#define TALUS_TIN_ABS(floats) ((talus_tin_floats)(TALUS_TIN_BITS(floats) & INT32_MAX))

#endif
