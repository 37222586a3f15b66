#ifndef TALUS_TERRAIN_PAGING_INDEX_BUILD_H
#define TALUS_TERRAIN_PAGING_INDEX_BUILD_H

#include "terrain/paging/levels.h"

/* Fills an index that has been begun, in one pass over the source, using at most about `memory`
 * bytes. `*unwritable` tells whether a failure was that of the index's file. */
bool talus_index_build(talus_levels *levels, uint64_t memory, talus_progress progress,
                       bool *unwritable, talus_error *error);

#endif
