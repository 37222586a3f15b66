/* Each vertex in turn is removed if the ring of its neighbours can be filled without it (Schroeder,
 * Zarge and Lorensen, "Decimation of Triangle Meshes", 1992). Failing that, its shortest edge is
 * collapsed. The result is not Delaunay: its edges follow the ridges and valleys.
 *
 * A pass lays a grid of squares over the mesh, and takes only vertices whose whole ring is in one
 * square. Threads that work on different squares then share nothing that either writes. The next
 * pass takes the vertices that were left, on another grid, and the last has only one square. */
#include "terrain/tin/decimate.h"

#include "terrain/tin/collapse.h"
#include "terrain/tin/polygon.h"

enum { FIRST_SHIFT = 8, ALL_CORNERS = 7 };

/* A ring reaches into the next row of bins, which is some hundreds of triangles on. */
enum { LOOK_AHEAD = 600 };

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

static inline int square_of(const pass *p, talus_tin_point point)
{
    return ((point.y + p->offset) >> p->shift) * p->columns + ((point.x + p->offset) >> p->shift);
}

/* One vertex */

/* The corners of a new triangle get another try if its place is still to come in the list. It is
 * listed again only if it has error to spare, as otherwise that seldom helps. */
static void account_for(const pass *p, const talus_tin_cavity *cavity, square *work)
{
    for (int i = 0; i < cavity->used; i++) {
        talus_tin_triangle *const triangle = &p->mesh->triangles[cavity->spokes[i] / 4];
        triangle->untried = ALL_CORNERS;
        if (triangle->error <= p->criteria.tolerance / 2)
            talus_id_list_push(&work->untried, cavity->spokes[i] / 4);
    }
    work->removed += (size_t)(cavity->triangles - cavity->used);
}

static void mark_tried(talus_triangulation *mesh, talus_tin_edge spoke)
{
    mesh->triangles[spoke / 4].untried &= (uint8_t) ~(1 << spoke % 4);
}

static bool remove_vertex(const pass *p, talus_tin_point vertex, talus_tin_cavity *sides, int count,
                          square *work)
{
    talus_tin_filling fillings[2];
    for (int i = 0; i < count; i++)
        if (!talus_tin_find_filling(&fillings[i], &sides[i], vertex, p->domain, p->criteria))
            return false;
    talus_tin_edge closing[2];
    for (int i = 0; i < count; i++) {
        closing[i] = talus_tin_fill(p->mesh, &sides[i], &fillings[i]);
        account_for(p, &sides[i], work);
    }
    if (count == 2)
        talus_tin_link(p->mesh, closing[0], closing[1]);
    return true;
}

static void collapse_shortest_edge(const pass *p, const talus_tin_window *window,
                                   talus_tin_point vertex, const talus_tin_cavity *ring,
                                   square *work)
{
    int nearest = 0;
    double least = INFINITY;
    for (int i = 0; i < ring->count; i++) {
        const double length = talus_tin_squared_length(p->domain, vertex, ring->corners[i]);
        nearest = length < least ? i : nearest;
        least = talus_min(length, least);
    }
    talus_tin_cavity cavity;
    if (talus_tin_edge_cavity(window, ring, nearest, &cavity) &&
        talus_tin_collapse(p->mesh, &cavity, vertex, ring->corners[nearest], p->domain,
                           p->criteria))
        account_for(p, &cavity, work);
}

/* False if it has to wait for another pass. */
static bool try_vertex(const pass *p, const talus_tin_window *window, talus_tin_edge spoke,
                       square *work)
{
    talus_tin_cavity sides[2];
    const int count = talus_tin_vertex_cavities(window, spoke, sides);
    if (count == TALUS_TIN_BEYOND_WINDOW)
        return false;
    mark_tried(p->mesh, spoke);
    for (int side = 0; side < count; side++)
        for (int i = 0; i < sides[side].triangles; i++)
            mark_tried(p->mesh, sides[side].spokes[i]);
    const talus_tin_point vertex = talus_tin_origin(p->mesh, spoke);
    if (count > 0 && !remove_vertex(p, vertex, sides, count, work) &&
        sides[0].count == sides[0].triangles)
        collapse_shortest_edge(p, window, vertex, &sides[0], work);
    return true;
}

/* One pass */

/* Leaves in the square's list the triangles that still have untried corners. */
static bool decimate_square(void *context, int index, int thread, talus_error *error)
{
    (void)thread;
    const pass *const p = context;
    const int west = (index % p->columns << p->shift) - p->offset, side = 1 << p->shift;
    const int north = (index / p->columns << p->shift) - p->offset;
    const talus_tin_window window = {p->mesh, p->domain, west, north, side};
    square work = p->squares[index];
    const size_t quota =
        (size_t)((double)p->excess * (double)work.untried.count / (double)p->listed);
    size_t waiting = 0;
    bool done = true;
    for (size_t i = 0; done && i < work.untried.count; i++) {
        if (i + LOOK_AHEAD < work.untried.count)
            __builtin_prefetch(&p->mesh->triangles[work.untried.ids[i + LOOK_AHEAD]]);
        const uint32_t id = work.untried.ids[i];
        const uint8_t *const untried = &p->mesh->triangles[id].untried;
        unsigned waits = 0; /* a bit for each corner that does */
        while (done && *untried & ~waits) {
            const unsigned k = (unsigned)__builtin_ctz(*untried & ~waits);
            done = talus_id_list_reserve(&work.untried, TALUS_TIN_MAX_CAVITY, error);
            if (!done || work.removed >= quota || !try_vertex(p, &window, 4 * id + k, &work))
                waits |= 1U << k;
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
