/* A Delaunay triangulation of points with heights, and the surface through them. Its coordinates
 * are whole numbers, so that its tests are exact however the points line up. */
#ifndef TALUS_MATH_DELAUNAY_H
#define TALUS_MATH_DELAUNAY_H

#include "talus/base.h"

enum { TALUS_DELAUNAY_SPAN = 1 << 30 }; /* no two coordinates may differ by more */

#define TALUS_NO_EDGE UINT32_MAX

typedef struct talus_site {
    int32_t x, y;
    float z;
} talus_site;

/* A triangle is three of these in a row, anticlockwise, and is known by the first one's number. */
typedef struct talus_half_edge {
    uint32_t site; /* where it starts */
    uint32_t twin; /* the same edge in the next triangle, or TALUS_NO_EDGE */
} talus_half_edge;

typedef struct talus_delaunay {
    const talus_site *sites;
    talus_half_edge *edges; /* to be given to free(), also after a failure */
    uint32_t edge_count;
} talus_delaunay;

/* The first four sites are the corners, anticlockwise, of a rectangle with all the others strictly
 * inside. It is quickest if sites that are near in the list are near on the map. Of two at one
 * position, one is left out. */
bool talus_delaunay_build(talus_delaunay *mesh, const talus_site *sites, size_t count,
                          talus_progress progress, talus_error *error);

/* Walks from the triangle `start` to one that holds (x, y), which must lie in the rectangle. */
uint32_t talus_delaunay_locate(const talus_delaunay *mesh, uint32_t start, int32_t x, int32_t y);

/* The natural-neighbour height at (x, y), given the triangle that holds it. */
double talus_sibson_height(const talus_delaunay *mesh, uint32_t triangle, int32_t x, int32_t y);

static inline uint32_t talus_edge_next(uint32_t edge)
{
    return edge % 3 == 2 ? edge - 2 : edge + 1;
}

static inline uint32_t talus_edge_previous(uint32_t edge)
{
    return edge % 3 == 0 ? edge + 2 : edge - 1;
}

static inline talus_site talus_edge_start(const talus_delaunay *mesh, uint32_t edge)
{
    return mesh->sites[mesh->edges[edge].site];
}

#endif
