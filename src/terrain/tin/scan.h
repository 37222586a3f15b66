/* The error of one triangle: the largest vertical distance from it to a sample under it. */
#ifndef TALUS_TERRAIN_TIN_SCAN_H
#define TALUS_TERRAIN_TIN_SCAN_H

#include "terrain/tin/domain.h"

/* Whether the error is within the tolerance. If it is, `*bound` is about the error and no less. If
 * not, `*worst` is the sample that has it, which is not a corner. */
bool talus_tin_fits(const talus_tin_domain *domain, const talus_tin_point corners[3],
                    double tolerance, float *bound, talus_tin_point *worst);

/* Exact, and several times slower. */
double talus_tin_error(const talus_tin_domain *domain, const talus_tin_point corners[3]);

#endif
