/* The split and merge queues of the ROAM paper, over a lasting mesh. */
#ifndef TALUS_GRAPHICS_ROAM_PRIORITY_H
#define TALUS_GRAPHICS_ROAM_PRIORITY_H

#include "talus/graphics/roam/heap.h"
#include "talus/graphics/roam/lasting.h"

/* How far the camera has come: in world units, and in radians. */
typedef struct talus_odometer {
    double travel, turn;
} talus_odometer;

/* All zeros is a queue that has not been begun. */
typedef struct talus_priority {
    talus_lasting mesh;
    bool limited;
    talus_band band;
    talus_heap to_split, to_merge;

    /* For each node, the odometer's readings at which it must be ranked again. */
    float *due_travel, *due_turn;
    size_t due_capacity;
    talus_odometer odometer, pace;
    talus_camera camera;
    float pixel_scale;

    talus_node_id *pending;
    size_t pending_count, pending_capacity;
    size_t ranked; /* in the last update */
} talus_priority;

/* `afresh` says that more has changed than the camera's place and direction. */
bool talus_priority_update(talus_priority *queue, const talus_rule *rule,
                           const talus_camera *camera, bool afresh, talus_error *error);
void talus_priority_release(talus_priority *queue);

#endif
