/* Reading a source, and inventing heights for its voids. */
#ifndef TALUS_TERRAIN_PAGING_FILL_H
#define TALUS_TERRAIN_PAGING_FILL_H

#include "platform/system.h"
#include "talus/paged.h"
#include "terrain/paging/patch.h"

#include <stdatomic.h>

/* Any number of threads may read through it. */
typedef struct talus_filled_source {
    talus_height_source source;
    talus_last_sample last;
    atomic_bool stopping;               /* which makes every read fail as cancelled */
    atomic_uint_least64_t samples_read; /* so far, for progress */
    talus_mutex *mutex;                 /* for the next two */
    bool has_floor;
    float floor; /* the height of voids that are far from any data */
} talus_filled_source;

/* Gives a patch of level 0 its heights and voids. An invented height depends only on the source, so
 * it is the same in every patch. */
bool talus_filled_read(talus_filled_source *from, talus_patch *patch, talus_error *error);

#endif
