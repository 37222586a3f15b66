/* A triangle with too much error gets its worst sample as a vertex: greedy insertion (Garland and
 * Heckbert, "Fast Polygonal Approximation of Terrains and Height Fields", 1995). Triangles are
 * taken oldest first and not worst first, so that those which are soon replaced are never scanned.
 *
 * A sliver gets the sample nearest to its circumcentre: Delaunay refinement (Ruppert, "A Delaunay
 * Refinement Algorithm for Quality 2-Dimensional Mesh Generation", 1995). Both rules add a sample
 * that is not yet a vertex, and half a cell breaks neither, so refinement ends. */
#include "terrain/tin/refine.h"

#include "terrain/tin/delaunay.h"
#include "terrain/tin/scan.h"

#include <string.h>

/* The sample of the triangle's tile that is nearest to its circumcentre. */
static talus_tin_point circumcentre(const talus_tin_domain *domain, const talus_tin_point p[3],
                                    const talus_tin_box *block)
{
    const talus_tin_box bounds = talus_tin_bounds(p);
    const talus_tin_box box =
        block ? *block
              : talus_tin_tile_box(domain, talus_tin_tile_of_cell(domain->x, bounds.west),
                                   talus_tin_tile_of_cell(domain->y, bounds.north));
    const double to_1 = talus_tin_squared_length(domain, p[0], p[1]);
    const double to_2 = talus_tin_squared_length(domain, p[0], p[2]);
    const double scale = 0.5 / talus_tin_area(p[0], p[1], p[2]);
    const double dx = (to_2 * (p[1].y - p[0].y) - to_1 * (p[2].y - p[0].y)) * domain->y_weight;
    const double dy = (to_1 * (p[2].x - p[0].x) - to_2 * (p[1].x - p[0].x)) * domain->x_weight;
    return talus_tin_point_at((int)(talus_clamp(p[0].x + dx * scale, box.west, box.east) + 0.5),
                              (int)(talus_clamp(p[0].y + dy * scale, box.north, box.south) + 0.5));
}

/* False if the triangle needs none. */
static bool choose_vertex(const talus_tin_domain *domain, talus_tin_criteria criteria,
                          talus_tin_triangle *triangle, const talus_tin_box *block,
                          talus_tin_point *vertex)
{
    const talus_tin_point *const corners = triangle->corners;
    if (talus_tin_in_hole(domain, corners))
        return false;
    if (!talus_tin_fits(domain, corners, criteria.tolerance, &triangle->error, vertex))
        return true;
    if (!talus_tin_is_sliver(domain, corners, criteria.max_aspect))
        return false;
    *vertex = circumcentre(domain, corners, block);
    return true;
}

static bool on_border(const talus_tin_box *box, talus_tin_point p)
{
    return p.x == box->west || p.x == box->east || p.y == box->north || p.y == box->south;
}

/* Each round tests the triangles that are listed at its start. Those that have to wait for the
 * block's border stay at the front of the list. */
bool talus_tin_refine(talus_triangulation *mesh, const talus_tin_domain *domain,
                      talus_tin_criteria criteria, const talus_tin_box *block, talus_error *error)
{
    talus_id_list *const list = &mesh->untested;
    for (bool changed = list->count > 0; changed;) {
        const size_t listed = list->count;
        size_t waiting = 0;
        changed = false;
        for (size_t i = 0; i < listed; i++) {
            uint32_t id = list->ids[i];
            talus_tin_triangle *const triangle = &mesh->triangles[id];
            talus_tin_point vertex;
            if (!choose_vertex(domain, criteria, triangle, block, &vertex)) {
                triangle->untested = false;
            } else if (block && on_border(block, vertex)) {
                list->ids[waiting++] = id;
            } else {
                triangle->untested = false; /* the insertion replaces it, and lists it again */
                if (!talus_tin_insert(mesh, domain, vertex, &id, error))
                    return false;
                changed = true;
            }
        }
        memmove(list->ids + waiting, list->ids + listed,
                (list->count - listed) * sizeof *list->ids);
        list->count -= listed - waiting;
    }
    return true;
}
