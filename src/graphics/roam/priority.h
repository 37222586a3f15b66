/* The split and merge queues of the ROAM paper, over a lasting mesh. */
#ifndef TALUS_GRAPHICS_ROAM_PRIORITY_H
#define TALUS_GRAPHICS_ROAM_PRIORITY_H

#include "graphics/roam/heap.h"
#include "graphics/roam/lasting.h"

/* All zeros is a queue that has not been begun. */
typedef struct talus_priority {
    talus_lasting mesh;
    talus_heap to_split, to_merge;
    talus_id_list doubts;
    float cut;     /* the highest priority that the budget left out, or 0 */
    float drift;   /* how far the cut's logarithm has been moving in a frame */
    size_t ranked; /* diamonds, in the last update */
} talus_priority;

/* The rule may differ from the last in anything but its bintree. */
bool talus_priority_update(talus_priority *queue, const talus_rule *rule, talus_error *error);
void talus_priority_release(talus_priority *queue);

#endif
