/* The triangles round a vertex or an edge, gathered so that fewer can take their place. */
#ifndef TALUS_TERRAIN_TIN_CAVITY_H
#define TALUS_TERRAIN_TIN_CAVITY_H

#include "terrain/tin/triangulation.h"

enum { TALUS_TIN_MAX_DEGREE = 8, TALUS_TIN_MAX_CAVITY = 2 * TALUS_TIN_MAX_DEGREE };

enum { TALUS_TIN_BEYOND_WINDOW = -1 };

/* The part of a mesh that one thread may change: the triangles within a square of samples. */
typedef struct talus_tin_window {
    const talus_triangulation *mesh;
    const talus_tin_domain *domain;
    int west, north, side;
} talus_tin_window;

typedef struct talus_tin_cavity {
    int count;                                     /* of the polygon's corners */
    talus_tin_point corners[TALUS_TIN_MAX_CAVITY]; /* anticlockwise */
    talus_tin_edge outside[TALUS_TIN_MAX_CAVITY];  /* the twin of the edge that leaves each */
    int triangles, used; /* how many fill it, and how many of their places have new ones */
    talus_tin_edge spokes[TALUS_TIN_MAX_CAVITY]; /* an edge of each, from the inner vertex */
} talus_tin_cavity;

/* Gathers the triangles round the vertex that `spoke` leaves, and returns the number of cavities.
 * An inner vertex has one. So has a vertex on a straight border, and one on a cut has two: there,
 * the polygon's last edge runs through the vertex. Any other vertex, or one with too many
 * triangles, has none. Returns TALUS_TIN_BEYOND_WINDOW if a triangle is. */
int talus_tin_vertex_cavities(const talus_tin_window *window, talus_tin_edge spoke,
                              talus_tin_cavity cavities[2]);

/* Gathers the triangles round the edge from the inner vertex of `ring` to one of its corners.
 * False unless that is an inner vertex too, with a cavity. */
bool talus_tin_edge_cavity(const talus_tin_window *window, const talus_tin_cavity *ring, int corner,
                           talus_tin_cavity *cavity);

/* Puts a triangle in the next of the cavity's places, and returns its first edge, unlinked. */
static inline talus_tin_edge talus_tin_cavity_add(talus_triangulation *mesh,
                                                  talus_tin_cavity *cavity, talus_tin_point a,
                                                  talus_tin_point b, talus_tin_point c, float error)
{
    const uint32_t id = cavity->spokes[cavity->used++] / 4;
    mesh->triangles[id] = (talus_tin_triangle){.corners = {a, b, c}, .error = error};
    return 4 * id;
}

/* Empties the places that are left. */
static inline void talus_tin_cavity_finish(talus_triangulation *mesh,
                                           const talus_tin_cavity *cavity)
{
    for (int i = cavity->used; i < cavity->triangles; i++)
        mesh->triangles[cavity->spokes[i] / 4] = (talus_tin_triangle){.removed = true};
}

#endif
