/* Incremental insertion with edge flips (Lawson, "Software for C1 Surface Interpolation", 1977).
 * Coordinates are whole numbers, so every test is exact. */
#include "terrain/tin/delaunay.h"

#include "platform/simd.h"

/* For one more vertex. Refinement lists a triangle at most twice: for this round and the next. */
static bool make_room(talus_triangulation *mesh, talus_error *error)
{
    const size_t count = mesh->count + 2;
    talus_id_list *const list = &mesh->untested;
    return (count <= mesh->capacity && 2 * count < list->capacity) ||
           (talus_triangulation_reserve(mesh, count, error) &&
            talus_reserve_small_pages(&list->ids, &list->capacity, 2 * count + 1, sizeof *list->ids,
                                      error));
}

static uint32_t add_triangle(talus_triangulation *mesh)
{
    mesh->triangles[mesh->count] = (talus_tin_triangle){0};
    return (uint32_t)mesh->count++;
}

/* Its first edge, from a to b, is linked to `twin`. The other two are left to the caller. */
static inline void set_triangle(talus_triangulation *mesh, uint32_t id, talus_tin_point a,
                                talus_tin_point b, talus_tin_point c, talus_tin_edge twin)
{
    talus_tin_triangle *const triangle = &mesh->triangles[id];
    triangle->corners[0] = a;
    triangle->corners[1] = b;
    triangle->corners[2] = c;
    talus_tin_link(mesh, 4 * id, twin);
    mesh->untested.ids[mesh->untested.count] = id;
    mesh->untested.count += !triangle->untested;
    triangle->untested = true;
}

bool talus_tin_begin(talus_triangulation *mesh, talus_tin_box box, talus_error *error)
{
    mesh->count = mesh->removed = mesh->untested.count = 0;
    if (!make_room(mesh, error))
        return false;
    const talus_tin_point north_west = talus_tin_point_at(box.west, box.north);
    const talus_tin_point south_east = talus_tin_point_at(box.east, box.south);
    const uint32_t north = add_triangle(mesh), south = add_triangle(mesh);
    set_triangle(mesh, north, north_west, south_east, talus_tin_point_at(box.east, box.north),
                 TALUS_TIN_NO_EDGE);
    set_triangle(mesh, south, south_east, north_west, talus_tin_point_at(box.west, box.south),
                 4 * north);
    for (uint32_t k = 1; k < 3; k++)
        mesh->triangles[north].twins[k] = mesh->triangles[south].twins[k] = TALUS_TIN_NO_EDGE;
    return true;
}

/* Whether d is inside the circle through a, b and c. No circle is much wider than a block, and the
 * weights are rounded, so that the sum fits 64 bits. */
static inline bool in_circle(const talus_tin_domain *domain, talus_tin_point a, talus_tin_point b,
                             talus_tin_point c, talus_tin_point d)
{
    const int64_t wx = (int64_t)(1024 * domain->x_weight), wy = (int64_t)(1024 * domain->y_weight);
    const int64_t ax = a.x - d.x, ay = a.y - d.y, bx = b.x - d.x, by = b.y - d.y;
    const int64_t cx = c.x - d.x, cy = c.y - d.y;
    return (wx * ax * ax + wy * ay * ay) * (by * cx - bx * cy) +
               (wx * bx * bx + wy * by * by) * (cy * ax - cx * ay) +
               (wx * cx * cx + wy * cy * cy) * (ay * bx - ax * by) >
           0;
}

/* Flips the edge if it is not locally Delaunay. The far side's two edges then become the first
 * edges of its triangle and of the triangle `*other`. */
static TALUS_INLINE bool flip(talus_triangulation *mesh, const talus_tin_domain *domain,
                              talus_tin_edge edge, uint32_t *other)
{
    const talus_tin_edge twin = talus_tin_twin(mesh, edge);
    if (twin == TALUS_TIN_NO_EDGE)
        return false;
    const talus_tin_point a = talus_tin_origin(mesh, edge), b = talus_tin_origin(mesh, twin);
    const talus_tin_point near = talus_tin_origin(mesh, talus_tin_previous(edge));
    const talus_tin_point far = talus_tin_origin(mesh, talus_tin_previous(twin));
    if (!in_circle(domain, a, b, near, far) || talus_tin_along_cut(domain, a, b))
        return false;
    const talus_tin_edge b_near = talus_tin_twin(mesh, talus_tin_next(edge));
    const talus_tin_edge near_a = talus_tin_twin(mesh, talus_tin_previous(edge));
    const talus_tin_edge a_far = talus_tin_twin(mesh, talus_tin_next(twin));
    const talus_tin_edge far_b = talus_tin_twin(mesh, talus_tin_previous(twin));
    const uint32_t first = edge / 4, second = twin / 4;
    set_triangle(mesh, first, a, far, near, a_far);
    set_triangle(mesh, second, far, b, near, far_b);
    talus_tin_link(mesh, 4 * first + 1, 4 * second + 2);
    talus_tin_link(mesh, 4 * first + 2, near_a);
    talus_tin_link(mesh, 4 * second + 1, b_near);
    *other = second;
    return true;
}

/* Walks towards the point, to an edge of the triangle that holds it. `*on_edges` gets the number of
 * that triangle's edges that the point is on, and if there are any, the edge is one of them. */
static talus_tin_edge locate(const talus_triangulation *mesh, talus_tin_point point, uint32_t id,
                             int *on_edges)
{
    for (;;) {
        const talus_tin_triangle *const triangle = &mesh->triangles[id];
        const talus_tin_point *const p = triangle->corners;
        const int side_0 = talus_tin_area(p[0], p[1], point);
        const int side_1 = talus_tin_area(p[1], p[2], point);
        const int side_2 = talus_tin_area(p[2], p[0], point);
        if ((side_0 | side_1 | side_2) >= 0) {
            *on_edges = (side_0 == 0) + (side_1 == 0) + (side_2 == 0);
            return 4 * id + (side_1 == 0 ? 1 : side_2 == 0 ? 2 : 0);
        }
        id = triangle->twins[side_0 < 0 ? 0 : side_1 < 0 ? 1 : 2] / 4;
    }
}

/* Joins the point to the edges round the one or two triangles that hold it. Returns how many
 * triangles that makes. Each has the point as its last corner, and the first is in the edge's
 * place. */
static int split(talus_triangulation *mesh, talus_tin_point point, talus_tin_edge edge,
                 bool on_edge)
{
    const talus_tin_edge twin = talus_tin_twin(mesh, edge);
    const bool on_border = on_edge && twin == TALUS_TIN_NO_EDGE;
    const int count = on_border ? 2 : on_edge ? 4 : 3;
    const talus_tin_edge round[4] = {talus_tin_next(edge), talus_tin_previous(edge),
                                     count == 4 ? talus_tin_next(twin) : edge,
                                     count == 4 ? talus_tin_previous(twin) : edge};
    talus_tin_point corners[5];
    talus_tin_edge twins[4];
    uint32_t ids[4];
    for (int i = 0; i < 4; i++) {
        corners[i] = talus_tin_origin(mesh, round[i]);
        twins[i] = talus_tin_twin(mesh, round[i]);
    }
    if (!on_border)
        corners[count] = corners[0];
    for (int i = 0; i < count; i++) {
        ids[i] = i == 0 ? edge / 4 : i == 3 ? twin / 4 : add_triangle(mesh);
        set_triangle(mesh, ids[i], corners[i], corners[i + 1], point, twins[i]);
        if (i > 0)
            talus_tin_link(mesh, 4 * ids[i - 1] + 1, 4 * ids[i] + 2);
    }
    talus_tin_link(mesh, 4 * ids[0] + 2, TALUS_TIN_NO_EDGE);
    talus_tin_link(mesh, 4 * ids[count - 1] + 1, on_border ? TALUS_TIN_NO_EDGE : 4 * ids[0] + 2);
    return count;
}

bool talus_tin_insert(talus_triangulation *mesh, const talus_tin_domain *domain,
                      talus_tin_point point, uint32_t *near, talus_error *error)
{
    if (!make_room(mesh, error))
        return false;
    int on_edges;
    const talus_tin_edge edge = locate(mesh, point, *near, &on_edges);
    *near = edge / 4;
    if (on_edges == 2)
        return true;
    /* Goes once round the new vertex. A flip puts one more triangle on the way. */
    uint32_t id = edge / 4, other;
    for (int left = split(mesh, point, edge, on_edges == 1); left > 0;)
        if (flip(mesh, domain, 4 * id, &other)) {
            left++;
        } else {
            left--;
            id = mesh->triangles[id].twins[1] / 4;
        }
    return true;
}

/* A flip renumbers the four edges round it, but those are all listed again. */
bool talus_tin_restore_delaunay(talus_triangulation *mesh, const talus_tin_domain *domain,
                                talus_id_list *edges, talus_error *error)
{
    while (edges->count > 0) {
        if (!make_room(mesh, error) || !talus_id_list_reserve(edges, 4, error))
            return false;
        const talus_tin_edge edge = edges->ids[--edges->count];
        uint32_t other;
        if (flip(mesh, domain, edge, &other)) {
            talus_id_list_push(edges, edge / 4 * 4);
            talus_id_list_push(edges, edge / 4 * 4 + 2);
            talus_id_list_push(edges, 4 * other);
            talus_id_list_push(edges, 4 * other + 1);
        }
    }
    return true;
}
