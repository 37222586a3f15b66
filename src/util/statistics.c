#include "util/statistics.h"

#include <math.h>
#include <stdlib.h>

static int compare(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

double talus_quantile(double *values, size_t count, double fraction)
{
    qsort(values, count, sizeof *values, compare);
    const size_t rank = (size_t)ceil(fraction * (double)count);
    return values[rank ? rank - 1 : 0];
}
