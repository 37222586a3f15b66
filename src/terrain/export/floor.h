/* The flat underside of a solid whose outline may have any shape. */
#ifndef TALUS_TERRAIN_EXPORT_FLOOR_H
#define TALUS_TERRAIN_EXPORT_FLOOR_H

#include "talus/base.h"

typedef struct talus_floor_vertex {
    float x, y;
    bool on_rim;
    uint8_t last_pass; /* for talus_floor_simplify; start it at 0 */
} talus_floor_vertex;

/* Counter-clockwise triangles in the plane. */
typedef struct talus_floor {
    talus_floor_vertex *vertices;
    uint32_t *indices;
    size_t vertex_count, index_count;
} talus_floor;

/* Covers the same area with fewer triangles, by taking nearly all the vertices that are not on a
 * rim out of `indices`. */
bool talus_floor_simplify(talus_floor *floor, talus_error *error);

/* The distance from `apex` to the line from `from` to `to`: positive on its left. */
double talus_floor_height(talus_floor_vertex apex, talus_floor_vertex from, talus_floor_vertex to);

#endif
