/* Natural-neighbour interpolation (Sibson, "A brief description of natural neighbour
 * interpolation", 1981). A site's weight is the area that its Voronoi cell would lose to a new site
 * at the query point. The weights are never negative, so the result stays within the neighbours'
 * range. It reproduces planes exactly, and has no creases between sites. */
#include "math/delaunay.h"

#include <math.h>

/* All sites on a circle are neighbours of its centre. Past so many triangles, linear interpolation
 * takes over. */
enum { MAX_TRIANGLES = 256 };

/* Everything is measured from the query point. */
typedef struct corner {
    double x, y, z;
} corner;

typedef struct weighted_sum {
    const talus_delaunay *mesh;
    int32_t x, y;
    int triangles;
    double area, volume; /* the sums of the weights, and of the weights times the heights */
} weighted_sum;

static corner corner_at(const weighted_sum *sums, uint32_t edge)
{
    const talus_site site = talus_edge_start(sums->mesh, edge);
    return (corner){site.x - sums->x, site.y - sums->y, site.z};
}

static double cross(corner a, corner b)
{
    return a.x * b.y - a.y * b.x;
}

static double square(corner a)
{
    return a.x * a.x + a.y * a.y;
}

/* Of the circle through the origin, a and b. */
static corner circumcentre_with_origin(corner a, corner b)
{
    const double scale = 0.5 / cross(a, b);
    return (corner){(square(a) * b.y - square(b) * a.y) * scale,
                    (square(b) * a.x - square(a) * b.x) * scale, 0};
}

static corner circumcentre(corner a, corner b, corner c)
{
    const corner from_a = circumcentre_with_origin((corner){b.x - a.x, b.y - a.y, 0},
                                                   (corner){c.x - a.x, c.y - a.y, 0});
    return (corner){a.x + from_a.x, a.y + from_a.y, 0};
}

/* Adds the lost areas by the shoelace formula, a Voronoi edge at a time. This is the one between a
 * and b, which starts at the centre of a triangle whose circumcircle holds the query point. It ends
 * at the next such triangle's, or else on the new cell's border. */
static void add_voronoi_edge(weighted_sum *sums, uint32_t twin, corner a, corner b, corner centre)
{
    if (twin != TALUS_NO_EDGE && sums->triangles < MAX_TRIANGLES) {
        const uint32_t from_a = talus_edge_next(twin), to_b = talus_edge_previous(twin);
        const corner c = corner_at(sums, to_b);
        if (square(a) * cross(c, b) + square(c) * cross(b, a) + square(b) * cross(a, c) > 0) {
            const corner next_centre = circumcentre(a, c, b);
            sums->triangles++;
            sums->volume += cross(next_centre, centre) * (a.z - b.z);
            add_voronoi_edge(sums, sums->mesh->edges[from_a].twin, a, c, next_centre);
            add_voronoi_edge(sums, sums->mesh->edges[to_b].twin, c, b, next_centre);
            return;
        }
    }
    /* The border between the new cell and a's passes through a / 2, and likewise for b. */
    const corner end = circumcentre_with_origin(a, b);
    const double for_a = 0.5 * cross(a, end), for_b = 0.5 * cross(end, b);
    sums->area += for_a + for_b;
    sums->volume += cross(end, centre) * (a.z - b.z) + for_a * a.z + for_b * b.z;
}

double talus_sibson_height(const talus_delaunay *mesh, uint32_t triangle, int32_t x, int32_t y)
{
    weighted_sum sums = {.mesh = mesh, .x = x, .y = y};
    const corner a = corner_at(&sums, triangle), b = corner_at(&sums, triangle + 1);
    const corner c = corner_at(&sums, triangle + 2);
    if (square(a) > 0 && square(b) > 0 && square(c) > 0) {
        const corner centre = circumcentre(a, b, c);
        add_voronoi_edge(&sums, mesh->edges[triangle].twin, a, b, centre);
        add_voronoi_edge(&sums, mesh->edges[triangle + 1].twin, b, c, centre);
        add_voronoi_edge(&sums, mesh->edges[triangle + 2].twin, c, a, centre);
        if (sums.triangles < MAX_TRIANGLES && isfinite(sums.volume) && sums.area > 0)
            return sums.volume / sums.area;
    }
    const double for_a = cross(b, c), for_b = cross(c, a), for_c = cross(a, b);
    return (for_a * a.z + for_b * b.z + for_c * c.z) / (for_a + for_b + for_c);
}
