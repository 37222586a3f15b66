/* Checks a TIN against its terrain through the public API, with none of the mesher's code. */
#ifndef TALUS_TESTS_TIN_CHECKS_H
#define TALUS_TESTS_TIN_CHECKS_H

#include "support/support.h"
#include "talus/tin.h"

typedef struct tin_measures {
    double error;  /* of the positions as they are stored, in height units */
    double aspect; /* of the thinnest triangle */
} tin_measures;

/* Ends the test unless the tiles cover the ground exactly once, each within its region, with no
 * cracks or T-junctions, and the TIN reports its size and its error rightly. */
tin_measures check_tin(const talus_tin *tin, const talus_terrain *terrain);

void require_same_tin(const talus_tin *a, const talus_tin *b);

#endif
