/* The error of one triangle: the largest vertical distance from it to a sample under it. */
#ifndef TALUS_TERRAIN_TIN_SCAN_H
#define TALUS_TERRAIN_TIN_SCAN_H

#include "terrain/tin/domain.h"

/* Whether the error is above the tolerance. If so, `*worst` is where, and is not a corner. */
bool talus_tin_exceeds(const talus_tin_domain *domain, const talus_tin_point corners[3],
                       double tolerance, talus_tin_point *worst);

/* The error, or `at_least` if that is more. */
double talus_tin_error(const talus_tin_domain *domain, const talus_tin_point corners[3],
                       double at_least);

#endif
