/* A walk round a vertex stops at the first corner beyond the window. It has then read only
 * triangles that have a corner in the window, and only edges that have an end there. */
#include "terrain/tin/cavity.h"

typedef enum fan_kind { FAN_CLOSED, FAN_OPEN, FAN_TOO_LARGE, FAN_BEYOND_WINDOW } fan_kind;

/* The side is a power of two. */
static inline bool in_window(const talus_tin_window *window, talus_tin_point p)
{
    return (unsigned)((p.x - window->west) | (p.y - window->north)) < (unsigned)window->side;
}

/* Goes anticlockwise from the spoke, until it is back there or meets a border or a cut. */
static inline fan_kind gather(const talus_tin_window *window, talus_tin_edge start,
                              talus_tin_cavity *fan)
{
    const talus_triangulation *const mesh = window->mesh;
    const talus_tin_point vertex = talus_tin_origin(mesh, start);
    const bool on_cut = talus_tin_is_cut(window->domain->x, vertex.x) ||
                        talus_tin_is_cut(window->domain->y, vertex.y);
    fan->corners[0] = talus_tin_origin(mesh, talus_tin_next(start));
    if (!in_window(window, fan->corners[0]))
        return FAN_BEYOND_WINDOW;
    talus_tin_edge spoke = start;
    for (int count = 0; count < TALUS_TIN_MAX_DEGREE;) {
        const talus_tin_edge inward = talus_tin_previous(spoke);
        const talus_tin_point corner = talus_tin_origin(mesh, inward);
        if (!in_window(window, corner))
            return FAN_BEYOND_WINDOW;
        fan->spokes[count] = spoke;
        fan->outside[count] = talus_tin_twin(mesh, talus_tin_next(spoke));
        fan->corners[++count] = corner;
        spoke = talus_tin_twin(mesh, inward);
        const bool open = spoke == TALUS_TIN_NO_EDGE ||
                          (on_cut && talus_tin_along_cut(window->domain, vertex, corner));
        if (open || spoke == start) {
            fan->outside[count] = TALUS_TIN_NO_EDGE;
            fan->count = count + open;
            fan->triangles = count;
            fan->used = 0;
            return open ? FAN_OPEN : FAN_CLOSED;
        }
    }
    return FAN_TOO_LARGE;
}

/* Goes clockwise to the border or cut that there is. */
static talus_tin_edge first_spoke(const talus_tin_window *window, talus_tin_edge spoke)
{
    for (;;) {
        const talus_tin_edge twin = talus_tin_twin(window->mesh, spoke);
        if (twin == TALUS_TIN_NO_EDGE ||
            talus_tin_along_cut(window->domain, talus_tin_origin(window->mesh, spoke),
                                talus_tin_origin(window->mesh, twin)))
            return spoke;
        spoke = talus_tin_next(twin);
    }
}

int talus_tin_vertex_cavities(const talus_tin_window *window, talus_tin_edge spoke,
                              talus_tin_cavity cavities[2])
{
    fan_kind kind = gather(window, spoke, &cavities[0]);
    if (kind != FAN_OPEN)
        return kind == FAN_BEYOND_WINDOW ? TALUS_TIN_BEYOND_WINDOW : kind == FAN_CLOSED;
    const talus_tin_point vertex = talus_tin_origin(window->mesh, spoke);
    if (talus_tin_is_fixed(window->domain, vertex))
        return 0;
    spoke = first_spoke(window, spoke);
    const bool on_border = talus_tin_twin(window->mesh, spoke) == TALUS_TIN_NO_EDGE;
    const int count = on_border ? 1 : 2;
    for (talus_tin_cavity *fan = cavities; fan < cavities + count; fan++) {
        kind = gather(window, spoke, fan);
        if (kind != FAN_OPEN)
            return kind == FAN_BEYOND_WINDOW ? TALUS_TIN_BEYOND_WINDOW : 0;
        spoke = talus_tin_twin(window->mesh, talus_tin_previous(fan->spokes[fan->triangles - 1]));
        if (talus_tin_area(fan->corners[0], vertex, fan->corners[fan->triangles]) != 0 ||
            (spoke == TALUS_TIN_NO_EDGE) != on_border)
            return 0;
    }
    return count;
}

/* The far ring starts at the near vertex. Its first and last triangles are the two on the edge. */
bool talus_tin_edge_cavity(const talus_tin_window *window, const talus_tin_cavity *ring, int corner,
                           talus_tin_cavity *cavity)
{
    if (gather(window, talus_tin_twin(window->mesh, ring->spokes[corner]), cavity) != FAN_CLOSED)
        return false;
    int count = cavity->count - 2;
    for (int i = 0; i < count; i++) {
        cavity->corners[i] = cavity->corners[i + 1];
        cavity->outside[i] = cavity->outside[i + 1];
    }
    for (int i = 0, from = corner; i < ring->count - 2; i++, count++) {
        from = from + 1 == ring->count ? 0 : from + 1;
        cavity->corners[count] = ring->corners[from];
        cavity->outside[count] = ring->outside[from];
        cavity->spokes[cavity->triangles++] = ring->spokes[from];
    }
    cavity->count = count;
    return true;
}
