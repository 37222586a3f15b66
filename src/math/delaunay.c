/* Incremental Delaunay triangulation by edge flips (Lawson, "Software for C1 surface
 * interpolation", 1977). Sites are inserted in rounds from coarse to fine, which keeps both the
 * walks and the flips few (Amenta, Choi and Rote, "Incremental constructions con BRIO", 2003).
 *
 * Invariant: after each insertion, no triangle's circumcircle has a site strictly inside it. */
#include "math/delaunay.h"

#include "util/error.h"
#include "util/memory.h"

enum { CORNERS = 4, ROUND_RATIO = 8, REPORT_EVERY = 1 << 15 };

__extension__ typedef __int128 wide;

static bool is_right_of(talus_site a, talus_site b, int32_t x, int32_t y)
{
    return (int64_t)(b.x - a.x) * (y - a.y) < (int64_t)(b.y - a.y) * (x - a.x);
}

/* Whether p is strictly inside the circle through the anticlockwise a, b and c. */
static bool is_in_circle(talus_site a, talus_site b, talus_site c, talus_site p)
{
    const int64_t ax = a.x - p.x, ay = a.y - p.y, bx = b.x - p.x, by = b.y - p.y;
    const int64_t cx = c.x - p.x, cy = c.y - p.y;
    return (wide)(ax * ax + ay * ay) * (bx * cy - by * cx) +
               (wide)(bx * bx + by * by) * (cx * ay - cy * ax) +
               (wide)(cx * cx + cy * cy) * (ax * by - ay * bx) >
           0;
}

uint32_t talus_delaunay_locate(const talus_delaunay *mesh, uint32_t start, int32_t x, int32_t y)
{
    for (uint32_t triangle = start;;) {
        const talus_site a = talus_edge_start(mesh, triangle);
        const talus_site b = talus_edge_start(mesh, triangle + 1);
        const talus_site c = talus_edge_start(mesh, triangle + 2);
        /* One bit for each edge that the point lies beyond. */
        const unsigned beyond = (unsigned)is_right_of(a, b, x, y) |
                                (unsigned)is_right_of(b, c, x, y) << 1 |
                                (unsigned)is_right_of(c, a, x, y) << 2;
        if (beyond == 0)
            return triangle;
        triangle = mesh->edges[triangle + (uint32_t)__builtin_ctz(beyond)].twin / 3 * 3;
    }
}

static void set_edge(talus_delaunay *mesh, uint32_t edge, talus_half_edge value)
{
    mesh->edges[edge] = value;
    if (value.twin != TALUS_NO_EDGE)
        mesh->edges[value.twin].twin = edge;
}

/* Each triangle round a new site has its outer edge first. A flip replaces that edge with one that
 * ends at the site. */
static void flip(talus_delaunay *mesh, uint32_t triangle)
{
    const talus_half_edge *const edges = mesh->edges;
    const uint32_t across = edges[triangle].twin, other = across / 3 * 3;
    const talus_half_edge first = edges[talus_edge_next(across)];
    const talus_half_edge second = edges[talus_edge_previous(across)];
    const talus_half_edge inward = edges[triangle + 1];
    const uint32_t inserted = edges[triangle + 2].site;
    set_edge(mesh, triangle, first);
    set_edge(mesh, other, second);
    set_edge(mesh, other + 1, inward);
    mesh->edges[triangle + 1] = (talus_half_edge){second.site, other + 2};
    mesh->edges[other + 2] = (talus_half_edge){inserted, triangle + 1};
}

/* Goes once round the new site. If it fell on an edge, the triangle with no area is flipped away
 * like any other. */
static void restore_delaunay(talus_delaunay *mesh, uint32_t triangle, talus_site inserted)
{
    const uint32_t origin = mesh->edges[triangle].site;
    for (;;) {
        const uint32_t across = mesh->edges[triangle].twin;
        if (across != TALUS_NO_EDGE &&
            is_in_circle(talus_edge_start(mesh, triangle + 1), talus_edge_start(mesh, triangle),
                         talus_edge_start(mesh, talus_edge_previous(across)), inserted))
            flip(mesh, triangle);
        else if (mesh->edges[triangle + 1].site == origin)
            return;
        else
            triangle = mesh->edges[triangle + 1].twin - 2;
    }
}

/* Returns a triangle at the site, from which to look for the next. */
static uint32_t insert(talus_delaunay *mesh, uint32_t near, uint32_t number)
{
    const talus_site site = mesh->sites[number];
    const uint32_t triangle = talus_delaunay_locate(mesh, near, site.x, site.y);
    talus_half_edge outer[3];
    for (uint32_t k = 0; k < 3; k++) {
        outer[k] = mesh->edges[triangle + k];
        if (mesh->sites[outer[k].site].x == site.x && mesh->sites[outer[k].site].y == site.y)
            return triangle;
    }
    const uint32_t parts[] = {triangle, mesh->edge_count, mesh->edge_count + 3};
    mesh->edge_count += 6;
    for (int k = 0; k < 3; k++) {
        set_edge(mesh, parts[k], outer[k]);
        mesh->edges[parts[k] + 1] =
            (talus_half_edge){outer[(k + 1) % 3].site, parts[(k + 1) % 3] + 2};
        mesh->edges[parts[k] + 2] = (talus_half_edge){number, parts[(k + 2) % 3] + 1};
    }
    restore_delaunay(mesh, triangle, site);
    return triangle;
}

bool talus_delaunay_build(talus_delaunay *mesh, const talus_site *sites, size_t count,
                          talus_progress progress, talus_error *error)
{
    static const talus_half_edge RECTANGLE[] = {{0, TALUS_NO_EDGE}, {1, TALUS_NO_EDGE}, {2, 5},
                                                {2, TALUS_NO_EDGE}, {3, TALUS_NO_EDGE}, {0, 2}};
    *mesh = (talus_delaunay){sites, talus_allocate(6 * count, sizeof *mesh->edges, error), 0};
    if (!mesh->edges)
        return false;
    for (size_t i = 0; i < TALUS_COUNT(RECTANGLE); i++)
        mesh->edges[mesh->edge_count++] = RECTANGLE[i];
    size_t stride = 1, done = 0;
    while (stride * ROUND_RATIO < count)
        stride *= ROUND_RATIO;
    for (uint32_t near = 0; stride > 0; stride /= ROUND_RATIO)
        for (size_t step = 1; CORNERS - 1 + step * stride < count; step++) {
            if (step % ROUND_RATIO == 0) /* an earlier round had it */
                continue;
            near = insert(mesh, near, (uint32_t)(CORNERS - 1 + step * stride));
            if (++done % REPORT_EVERY == 0 &&
                !talus_progress_report(progress, (double)done / (double)count, error))
                return false;
        }
    return true;
}
