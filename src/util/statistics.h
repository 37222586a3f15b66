#ifndef TALUS_UTIL_STATISTICS_H
#define TALUS_UTIL_STATISTICS_H

#include <stddef.h>

/* The value that this fraction of the values does not exceed: 0.5 for the median. It sorts them. */
double talus_quantile(double *values, size_t count, double fraction);

#endif
