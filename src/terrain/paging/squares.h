/* Measuring the squares of a patch, from the finest level up. Release a result also after a
 * failure. */
#ifndef TALUS_TERRAIN_PAGING_SQUARES_H
#define TALUS_TERRAIN_PAGING_SQUARES_H

#include "terrain/paging/patch.h"

/* A level is measured against the samples of its *base*, which is at most so many levels finer. */
enum { TALUS_BASE_STEP = 3 };

/* Gives a patch of level 0 its squares. */
bool talus_measure_finest(talus_patch *patch, talus_error *error);

/* The level above `finer`, which was made from `base` or is `base` itself. Errors are exact if the
 * base is level 0. Otherwise each of its samples adds the error of the cells round it. */
bool talus_measure_next(const talus_patch *base, const talus_patch *finer, talus_patch *coarser,
                        talus_error *error);

/* Level 3 straight from the heights of level 0, with one quick look at each. Its `finer` errors are
 * at least those that the other two functions give levels 0 to 2. */
bool talus_measure_third(const talus_patch *finest, talus_compute compute, talus_patch *third,
                         talus_error *error);

/* Puts the voids at the sea's level, and widens the bounds to match. */
void talus_patch_flood(talus_patch *patch, float level);

#endif
