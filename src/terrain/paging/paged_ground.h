/* The two kinds of fine ground that a paged terrain's overviews have. */
#ifndef TALUS_TERRAIN_PAGING_PAGED_GROUND_H
#define TALUS_TERRAIN_PAGING_PAGED_GROUND_H

#include "terrain/paging/paged.h"

/* From the finest pages that are in memory. */
talus_fine_ground talus_known_ground(talus_paged *paged);

/* From level 0, which is read if need be. Where that fails, it is the known ground. */
talus_fine_ground talus_exact_ground(talus_paged *paged);

/* The paged terrain that this is an overview of, or NULL. */
static inline const talus_paged *talus_paged_of(const talus_terrain *overview)
{
    return overview->fine ? overview->fine->user : NULL;
}

#endif
