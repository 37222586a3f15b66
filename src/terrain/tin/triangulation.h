/* Triangles that know their neighbours, as half-edges. */
#ifndef TALUS_TERRAIN_TIN_TRIANGULATION_H
#define TALUS_TERRAIN_TIN_TRIANGULATION_H

#include "terrain/tin/domain.h"
#include "util/error.h"
#include "util/id_list.h"

#include <stdlib.h>

/* Half-edge 4 * t + k runs from corner k of triangle t to its next corner. */
typedef uint32_t talus_tin_edge;

#define TALUS_TIN_NO_EDGE UINT32_MAX

enum { TALUS_TIN_MAX_TRIANGLES = (1 << 30) - 1 };

typedef struct talus_tin_triangle {
    talus_tin_point corners[3]; /* anticlockwise from above */
    talus_tin_edge twins[3];    /* the same edge in the neighbour, or TALUS_TIN_NO_EDGE */
    float error;                /* about its error, and no less */
    bool untested;              /* refinement has yet to find that it meets the criteria */
    bool removed;               /* its place is empty */
    uint8_t untried;            /* bit k: decimation has yet to try removing corner k */
} talus_tin_triangle;

/* All zeros is an empty one. */
typedef struct talus_triangulation {
    talus_tin_triangle *triangles;
    size_t count, capacity;
    size_t removed;         /* how many of `count` are empty places */
    talus_id_list untested; /* the triangles that are, oldest first */
} talus_triangulation;

static inline bool talus_triangulation_reserve(talus_triangulation *mesh, size_t count,
                                               talus_error *error)
{
    if (count > TALUS_TIN_MAX_TRIANGLES)
        return talus_fail(error, TALUS_ERROR_LIMIT, "the mesh would pass the limit of %d triangles",
                          TALUS_TIN_MAX_TRIANGLES);
    return talus_reserve(&mesh->triangles, &mesh->capacity, count, sizeof *mesh->triangles, error);
}

static inline void talus_triangulation_release(talus_triangulation *mesh)
{
    free(mesh->triangles);
    free(mesh->untested.ids);
    *mesh = (talus_triangulation){0};
}

static inline size_t talus_triangulation_size(const talus_triangulation *mesh)
{
    return mesh->count - mesh->removed;
}

static inline talus_tin_edge talus_tin_next(talus_tin_edge edge)
{
    return edge + 1 - 3 * (edge >> 1 & 1);
}

static inline talus_tin_edge talus_tin_previous(talus_tin_edge edge)
{
    return edge - 1 + 3U * (edge % 4 == 0);
}

static inline talus_tin_point talus_tin_origin(const talus_triangulation *mesh, talus_tin_edge edge)
{
    return mesh->triangles[edge / 4].corners[edge % 4];
}

static inline talus_tin_edge talus_tin_twin(const talus_triangulation *mesh, talus_tin_edge edge)
{
    return mesh->triangles[edge / 4].twins[edge % 4];
}

/* `twin` may be TALUS_TIN_NO_EDGE. */
static inline void talus_tin_link(talus_triangulation *mesh, talus_tin_edge edge,
                                  talus_tin_edge twin)
{
    mesh->triangles[edge / 4].twins[edge % 4] = twin;
    if (twin != TALUS_TIN_NO_EDGE)
        mesh->triangles[twin / 4].twins[twin % 4] = edge;
}

#endif
