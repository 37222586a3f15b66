/* A ring buffer of the latest changed regions of a grid, so that what is derived from it can catch
 * up. */
#ifndef TALUS_UTIL_CHANGES_H
#define TALUS_UTIL_CHANGES_H

#include "talus/base.h"

enum { TALUS_CHANGES_KEPT = 16 };

typedef struct talus_changes {
    uint64_t revision; /* how many changes there have been */
    talus_region recent[TALUS_CHANGES_KEPT];
} talus_changes;

void talus_changes_add(talus_changes *changes, talus_region region);

/* Gives the next change after `*seen` and advances it, or returns false if there is none.
 * A reader that is too far behind gets `whole`. */
bool talus_changes_next(const talus_changes *changes, uint64_t *seen, talus_region whole,
                        talus_region *region);

/* `region` with a margin on every side, cut to `whole`. */
talus_region talus_region_grow(talus_region region, int margin, talus_region whole);

#endif
