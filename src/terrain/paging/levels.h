/* Any patch of any level: from the index if that has it, and else measured from finer ones. Both
 * ways give the same bytes. Any number of threads may read at once. */
#ifndef TALUS_TERRAIN_PAGING_LEVELS_H
#define TALUS_TERRAIN_PAGING_LEVELS_H

#include "terrain/paging/fill.h"
#include "terrain/paging/index.h"

typedef struct talus_levels {
    talus_filled_source source;
    talus_index index;
    talus_compute compute;
    bool mends; /* a damaged tile is measured and stored again; else reading it fails */
    atomic_bool found_damage;
} talus_levels;

typedef enum talus_patch_parts { TALUS_HEIGHTS_ONLY, TALUS_WITH_SQUARES } talus_patch_parts;

/* As much of the area as lies on the terrain. Release the patch also after a failure. */
bool talus_levels_read(talus_levels *levels, int level, talus_region area, talus_patch_parts parts,
                       talus_patch *patch, talus_error *error);

/* The same with squares, but never from the index's own tiles of that level. */
bool talus_levels_measure(talus_levels *levels, int level, talus_region area, talus_patch *patch,
                          talus_error *error);

#endif
