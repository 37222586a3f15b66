/* Meshing from scratch: breadth first from the root, over a queue of diamonds to be split. */
#ifndef TALUS_GRAPHICS_ROAM_FIFO_H
#define TALUS_GRAPHICS_ROAM_FIFO_H

#include "graphics/roam/rule.h"

typedef struct talus_triangles {
    talus_triangle *items;
    size_t count, capacity;
} talus_triangles;

/* The queue has three lanes, by how much care a diamond's descendants need. */
typedef enum talus_fifo_lane {
    TALUS_LANE_COASTAL, /* they may cross the data's edge */
    TALUS_LANE_WATCHED, /* the camera matters to them */
    TALUS_LANE_SETTLED, /* only their error does */
    TALUS_LANE_COUNT
} talus_fifo_lane;

/* Entries stay after they are served, so a finished queue lists every split diamond. */
typedef struct talus_fifo_queue {
    talus_point *centres;
    size_t head, tail, capacity;
} talus_fifo_queue;

/* All zeros is an empty mesh. */
typedef struct talus_fifo {
    talus_fifo_queue lanes[TALUS_LANE_COUNT];
    talus_triangles drawn, culled;
    size_t count;
    bool limited;
} talus_fifo;

bool talus_fifo_build(talus_fifo *fifo, const talus_rule *rule, talus_error *error);
void talus_fifo_release(talus_fifo *fifo);

/* Makes room for `more` triangles after those that are there. */
bool talus_triangles_reserve(talus_triangles *triangles, size_t more, talus_error *error);

#endif
