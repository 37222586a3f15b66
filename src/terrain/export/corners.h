/* The corners round each vertex of a triangle mesh. A corner is an index into its `indices`. */
#ifndef TALUS_TERRAIN_EXPORT_CORNERS_H
#define TALUS_TERRAIN_EXPORT_CORNERS_H

#include "util/number_map.h"

#include <string.h>

/* A linked list for each vertex, in no order, which ends with TALUS_NO_NUMBER. */
typedef struct talus_corner_lists {
    uint32_t *first; /* for each vertex */
    uint32_t *next;  /* for each corner */
} talus_corner_lists;

static inline void talus_corners_link(talus_corner_lists lists, size_t vertex_count,
                                      const uint32_t *indices, size_t corner_count)
{
    memset(lists.first, 0xff, vertex_count * sizeof *lists.first);
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        lists.next[corner] = lists.first[indices[corner]];
        lists.first[indices[corner]] = corner;
    }
}

/* The same triangle's next corner counter-clockwise, and the one before. */
static inline uint32_t talus_corner_after(uint32_t corner)
{
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

static inline uint32_t talus_corner_before(uint32_t corner)
{
    return corner % 3 == 0 ? corner + 2 : corner - 1;
}

#endif
