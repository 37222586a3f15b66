/* The FIFO queue only lists its splits. This copies them into a mask for each block, which is how
 * the priority queue keeps its own, so that any diamond can be looked up. */
#ifndef TALUS_GRAPHICS_ROAM_SPLIT_MASKS_H
#define TALUS_GRAPHICS_ROAM_SPLIT_MASKS_H

#include "graphics/roam/directory.h"
#include "graphics/roam/fifo.h"
#include "util/id_list.h"

/* Start it as all zeros. */
typedef struct talus_split_masks {
    talus_directory directory;
    talus_mask *masks; /* by id; the first is empty */
    size_t capacity;
    talus_id_list entries; /* in the directory, of the ids from 1 on */
} talus_split_masks;

/* After a failure, they can only be released. */
bool talus_split_masks_copy(talus_split_masks *splits, const talus_bintree *tree,
                            const talus_fifo *fifo, talus_error *error);
void talus_split_masks_release(talus_split_masks *splits);

#endif
