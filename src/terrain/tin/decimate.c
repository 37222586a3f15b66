/* Vertex decimation (Schroeder, Zarge and Lorensen, "Decimation of Triangle Meshes", 1992): a
 * vertex goes if the ring of its neighbours can be filled without it. The result is not Delaunay:
 * its edges follow the ridges and valleys.
 *
 * A pass lays a grid of squares over the mesh, and removes only vertices whose whole ring is in one
 * square. Threads that work on different squares then share nothing that either writes. The next
 * pass takes the vertices that were left, on another grid, and the last has only one square. */
#include "terrain/tin/decimate.h"

#include "terrain/tin/polygon.h"

#include <string.h>

enum { FIRST_SHIFT = 8, ALL_CORNERS = 7 };

typedef struct square {
    talus_id_list untried; /* triangles within it that may have untried corners */
    size_t removed;        /* triangles that the pass has saved here */
} square;

typedef struct pass {
    talus_triangulation *mesh;
    const talus_tin_domain *domain;
    talus_tin_criteria criteria;
    int shift, offset, columns, count; /* squares are 2^shift a side, and start at -offset */
    square *squares;
    size_t listed, excess; /* triangles in all the lists; how many the pass may remove */
} pass;

/* The triangles round a vertex, anticlockwise from one border or cut to the next if it is on any.
 */
typedef struct fan {
    int count;
    talus_tin_edge spokes[TALUS_TIN_MAX_RING]; /* each triangle's edge that leaves the vertex */
    talus_tin_polygon polygon;
} fan;

static inline int square_of(const pass *p, talus_tin_point point)
{
    return ((point.y + p->offset) >> p->shift) * p->columns + ((point.x + p->offset) >> p->shift);
}

/* One vertex */

typedef enum ring_kind { RING_CLOSED, RING_OPEN, RING_TOO_LARGE, RING_OUTSIDE } ring_kind;

/* The spoke before this one, unless a border or a cut is between them. */
static talus_tin_edge spoke_before(const pass *p, talus_tin_edge spoke)
{
    const talus_tin_edge twin = talus_tin_twin(p->mesh, spoke);
    return twin == TALUS_TIN_NO_EDGE ||
                   talus_tin_along_cut(p->domain, talus_tin_origin(p->mesh, spoke),
                                       talus_tin_origin(p->mesh, twin))
               ? TALUS_TIN_NO_EDGE
               : talus_tin_next(twin);
}

static ring_kind gather(const pass *p, int home, talus_tin_edge start, fan *f)
{
    const talus_triangulation *const mesh = p->mesh;
    const talus_tin_point vertex = talus_tin_origin(mesh, start);
    talus_tin_point *const corners = f->polygon.corners;
    corners[0] = talus_tin_origin(mesh, talus_tin_next(start));
    if (square_of(p, corners[0]) != home)
        return RING_OUTSIDE;
    talus_tin_edge spoke = start;
    for (f->count = 0; f->count < TALUS_TIN_MAX_RING - 1;) {
        const talus_tin_edge inward = talus_tin_previous(spoke);
        const talus_tin_point corner = talus_tin_origin(mesh, inward);
        if (square_of(p, corner) != home)
            return RING_OUTSIDE;
        f->spokes[f->count++] = spoke;
        corners[f->count] = corner;
        spoke = talus_tin_twin(mesh, inward);
        const bool open =
            spoke == TALUS_TIN_NO_EDGE || talus_tin_along_cut(p->domain, vertex, corner);
        if (open || spoke == start) {
            f->polygon.count = f->count + open;
            return open ? RING_OPEN : RING_CLOSED;
        }
    }
    return RING_TOO_LARGE;
}

/* Gathers the one fan of a vertex, or the two of one on a cut. `*count` is 0 if it has to stay.
 * False if its ring leaves the square. */
static bool gather_fans(const pass *p, int home, talus_tin_edge spoke, fan fans[2], int *count)
{
    ring_kind kind = gather(p, home, spoke, &fans[0]);
    *count = kind == RING_CLOSED;
    if (kind != RING_OPEN)
        return kind != RING_OUTSIDE;
    for (talus_tin_edge before; (before = spoke_before(p, spoke)) != TALUS_TIN_NO_EDGE;)
        spoke = before;
    const talus_tin_point vertex = talus_tin_origin(p->mesh, spoke);
    for (int side = 0; side < 2 && spoke != TALUS_TIN_NO_EDGE; side++) {
        const fan *const f = &fans[side];
        kind = gather(p, home, spoke, &fans[side]);
        const talus_tin_point *const corners = f->polygon.corners;
        if (kind != RING_OPEN || talus_tin_area(corners[0], vertex, corners[f->count]) != 0 ||
            (talus_tin_twin(p->mesh, spoke) == TALUS_TIN_NO_EDGE) !=
                (talus_tin_twin(p->mesh, talus_tin_previous(f->spokes[f->count - 1])) ==
                 TALUS_TIN_NO_EDGE)) {
            *count = 0;
            return kind != RING_OUTSIDE;
        }
        spoke = talus_tin_twin(p->mesh, talus_tin_previous(f->spokes[f->count - 1]));
        ++*count;
    }
    return true;
}

typedef struct refill {
    talus_triangulation *mesh;
    const fan *fan;
    talus_tin_edge outside[TALUS_TIN_MAX_RING]; /* the twins of the polygon's edges */
    int used;                                   /* of the fan's places */
} refill;

/* Makes the triangles from corner i to corner j, and returns the edge among them from j to i. */
static talus_tin_edge write_triangles(refill *r, int i, int j)
{
    if (j == i + 1)
        return r->outside[i];
    const talus_tin_polygon *const polygon = &r->fan->polygon;
    const int k = polygon->apex[i][j];
    const uint32_t id = r->fan->spokes[r->used++] / 4;
    r->mesh->triangles[id] = (talus_tin_triangle){
        {polygon->corners[i], polygon->corners[k], polygon->corners[j]}, .untried = ALL_CORNERS};
    talus_tin_link(r->mesh, 4 * id, write_triangles(r, i, k));
    talus_tin_link(r->mesh, 4 * id + 1, write_triangles(r, k, j));
    return 4 * id + 2;
}

/* Returns the edge that closes the polygon. If the fan is open, the caller has to link that. */
static talus_tin_edge replace_fan(talus_triangulation *mesh, const fan *f, square *home)
{
    refill r = {.mesh = mesh, .fan = f};
    for (int i = 0; i < f->count; i++)
        r.outside[i] = talus_tin_twin(mesh, talus_tin_next(f->spokes[i]));
    const int last = f->polygon.count - 1;
    const talus_tin_edge closing = write_triangles(&r, 0, last);
    talus_tin_link(mesh, closing, last < f->count ? r.outside[last] : TALUS_TIN_NO_EDGE);
    for (int i = 0; i < r.used; i++)
        talus_id_list_push(&home->untried, f->spokes[i] / 4);
    for (int i = r.used; i < f->count; i++, home->removed++)
        mesh->triangles[f->spokes[i] / 4] = (talus_tin_triangle){.removed = true};
    return closing;
}

/* False if it has to wait for another pass. */
static bool try_vertex(const pass *p, int home, talus_tin_edge spoke, square *work)
{
    fan fans[2];
    int count;
    if (!gather_fans(p, home, spoke, fans, &count))
        return false;
    talus_tin_triangle *const triangles = p->mesh->triangles;
    triangles[spoke / 4].untried &= (uint8_t) ~(1 << spoke % 4);
    for (int side = 0; side < count; side++)
        for (int i = 0; i < fans[side].count; i++)
            triangles[fans[side].spokes[i] / 4].untried &=
                (uint8_t) ~(1 << fans[side].spokes[i] % 4);
    const talus_tin_point vertex = talus_tin_origin(p->mesh, spoke);
    for (int side = 0; side < count; side++)
        if (!talus_tin_fill(&fans[side].polygon, vertex, p->domain, p->criteria))
            return true;
    talus_tin_edge closing[2];
    for (int side = 0; side < count; side++)
        closing[side] = replace_fan(p->mesh, &fans[side], work);
    if (count == 2)
        talus_tin_link(p->mesh, closing[0], closing[1]);
    return true;
}

/* One pass */

/* Leaves in the square's list the triangles that still have untried corners. */
static bool decimate_square(void *context, int index, int thread, talus_error *error)
{
    (void)thread;
    const pass *const p = context;
    square work = p->squares[index];
    const size_t quota =
        (size_t)((double)p->excess * (double)work.untried.count / (double)p->listed);
    size_t waiting = 0;
    bool done = true;
    for (size_t i = 0; done && i < work.untried.count; i++) {
        const uint32_t id = work.untried.ids[i];
        bool waits = false;
        for (uint32_t k = 0; done && k < 3; k++)
            if (p->mesh->triangles[id].untried >> k & 1) {
                done = talus_id_list_reserve(&work.untried, 2 * TALUS_TIN_MAX_RING, error);
                waits |= !done || work.removed >= quota || !try_vertex(p, index, 4 * id + k, &work);
            }
        if (waits)
            work.untried.ids[waiting++] = id;
    }
    work.untried.count = waiting;
    p->squares[index] = work;
    return done;
}

/* Moves each triangle of the list to the square that it is in. Those in none stay. */
static bool distribute(pass *p, talus_id_list *untried, talus_error *error)
{
    size_t staying = 0;
    for (size_t i = 0; i < untried->count; i++) {
        const uint32_t id = untried->ids[i];
        const talus_tin_triangle *const triangle = &p->mesh->triangles[id];
        if (!triangle->untried)
            continue;
        const int home = square_of(p, triangle->corners[0]);
        if (home != square_of(p, triangle->corners[1]) ||
            home != square_of(p, triangle->corners[2])) {
            untried->ids[staying++] = id;
        } else if (talus_id_list_reserve(&p->squares[home].untried, 1, error)) {
            talus_id_list_push(&p->squares[home].untried, id);
            p->listed++;
        } else {
            return false;
        }
    }
    untried->count = staying;
    return true;
}

static bool run_pass(pass *p, talus_id_list *untried, talus_tin_stage stage, talus_error *error)
{
    p->columns = ((p->domain->x.cells + p->offset) >> p->shift) + 1;
    p->count = p->columns * (((p->domain->y.cells + p->offset) >> p->shift) + 1);
    p->squares = talus_allocate((size_t)p->count, sizeof *p->squares, error);
    if (!p->squares)
        return false;
    bool done = distribute(p, untried, error) &&
                (p->listed == 0 || talus_tin_stage_run(stage, p->count, decimate_square, p, error));
    for (int i = 0; i < p->count; i++) {
        const talus_id_list *const left = &p->squares[i].untried;
        done = done && talus_id_list_reserve(untried, left->count, error);
        for (size_t k = 0; done && k < left->count; k++)
            talus_id_list_push(untried, left->ids[k]);
        p->mesh->removed += p->squares[i].removed;
        free(left->ids);
    }
    free(p->squares);
    return done;
}

bool talus_tin_decimate(talus_triangulation *mesh, const talus_tin_domain *domain,
                        talus_tin_criteria criteria, size_t enough, talus_tin_stage stage,
                        talus_error *error)
{
    talus_id_list untried = {0};
    bool done = talus_id_list_reserve(&untried, mesh->count, error);
    for (uint32_t id = 0; done && id < mesh->count; id++)
        if (!mesh->triangles[id].removed) {
            mesh->triangles[id].untried = ALL_CORNERS;
            talus_id_list_push(&untried, id);
        }
    for (int number = 0; done && untried.count > 0 && talus_triangulation_size(mesh) > enough;
         number++) {
        const int shift = FIRST_SHIFT + number / 2;
        pass p = {.mesh = mesh,
                  .domain = domain,
                  .criteria = criteria,
                  .shift = shift,
                  .offset = number % 2 << (shift - 1),
                  .excess = enough ? talus_triangulation_size(mesh) - enough : SIZE_MAX / 4};
        done = run_pass(&p, &untried, talus_tin_stage_take(&stage, 0.85), error);
    }
    free(untried.ids);
    return done;
}
