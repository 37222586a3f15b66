/* Edge collapse (Hoppe and others, "Mesh Optimization", 1993). The candidates for the new vertex
 * are samples round the edge's middle, one in each lane. As in polygon.c, a candidate is scanned
 * only if its triangles are no slivers, and meet the edge's ends and every sample that has failed
 * another candidate. */
#include "terrain/tin/collapse.h"

#include "terrain/tin/lanes.h"
#include "terrain/tin/scan.h"

enum { LANES = TALUS_TIN_LANES };

/* Larger cavities take longer, and seldom pass. */
enum { MAX_CORNERS = 8 };

typedef struct search {
    talus_tin_floats x, y, z; /* of the candidates, from `origin` */
    talus_tin_ints ruled_out; /* negative where they are */
    talus_tin_point candidates[LANES];
    struct {
        float x, y, z;
    } corners[MAX_CORNERS + 1]; /* from `origin`, with the first one again at the end */
    float errors[MAX_CORNERS];
    const talus_tin_cavity *cavity;
    const talus_tin_domain *domain;
    talus_tin_criteria criteria;
    talus_tin_point origin;
    float base, tolerance;
} search;

/* Rules out the candidates whose triangles miss the sample, and with `slivers` those that have one.
 * The tests are in floats and a little lax; they only save scans. */
static TALUS_INLINE void rule_out(search *s, talus_tin_point sample, bool slivers)
{
    const float at_x = (float)(sample.x - s->origin.x), at_y = (float)(sample.y - s->origin.y);
    const float at_z = talus_tin_height(s->domain, sample) - s->base;
    const talus_tin_floats x = s->x - at_x, y = s->y - at_y, z = s->z - at_z;
    const float x_weight = (float)(s->domain->x_weight / (1.0001 * s->criteria.max_aspect));
    const float y_weight = (float)(s->domain->y_weight / (1.0001 * s->criteria.max_aspect));
    talus_tin_ints out = s->ruled_out;
    float ax = s->corners[0].x - at_x, ay = s->corners[0].y - at_y, az = s->corners[0].z - at_z;
    talus_tin_floats area_a = ay * x - ax * y; /* twice that of (sample, a, candidate) */
    for (int i = 1; i <= s->cavity->count; i++) {
        const float bx = s->corners[i].x - at_x, by = s->corners[i].y - at_y;
        const float bz = s->corners[i].z - at_z;
        const talus_tin_floats area_b = by * x - bx * y;
        const talus_tin_floats area_ab = (talus_tin_floats){0} + (ay * bx - ax * by);
        const talus_tin_floats area = area_ab + area_b - area_a;
        const talus_tin_floats miss = area_b * az - area_a * bz + area_ab * z;
        const talus_tin_ints outside =
            TALUS_TIN_BITS(area_ab) | TALUS_TIN_BITS(area_b + 0.5F) | TALUS_TIN_BITS(0.5F - area_a);
        out |= TALUS_TIN_BITS(s->tolerance * area - TALUS_TIN_ABS(miss)) & ~outside;
        if (slivers)
            out |= TALUS_TIN_BITS(
                       area - (x_weight * (x - ax) * (x - ax) + y_weight * (y - ay) * (y - ay))) |
                   TALUS_TIN_BITS(
                       area - (x_weight * (x - bx) * (x - bx) + y_weight * (y - by) * (y - by))) |
                   TALUS_TIN_BITS(area - (x_weight * (ax - bx) * (ax - bx) +
                                          y_weight * (ay - by) * (ay - by)));
        ax = bx;
        ay = by;
        az = bz;
        area_a = area_b;
    }
    s->ruled_out = out;
}

/* Scans the candidate's triangles, from the one that failed last. If one fails, `*worst` is a
 * sample that it misses or, for a sliver, a corner. */
static TALUS_INLINE bool confirm(search *s, talus_tin_point candidate, int *at,
                                 talus_tin_point *worst)
{
    const int count = s->cavity->count;
    for (int left = count; left > 0; left--) {
        const int next = *at + 1 == count ? 0 : *at + 1;
        const talus_tin_point p[3] = {s->cavity->corners[*at], s->cavity->corners[next], candidate};
        *worst = p[0];
        if (talus_tin_is_sliver(s->domain, p, s->criteria.max_aspect) ||
            !talus_tin_fits(s->domain, p, s->criteria.tolerance, &s->errors[*at], worst))
            return false;
        *at = next;
    }
    return true;
}

/* Both ends are inner vertices, so the samples beside the middle are on the terrain. */
static TALUS_INLINE void prepare(search *s, talus_tin_point to)
{
    static const int8_t BESIDE[LANES][2] = {{0, 0},  {1, 0}, {0, 1},  {-1, 0},
                                            {0, -1}, {1, 1}, {-1, 1}, {1, -1}};
    talus_tin_floats x = {0}, y = {0}, z = {0};
    for (int i = 0; i < LANES; i++) {
        const talus_tin_point p = talus_tin_point_at((s->origin.x + to.x) / 2 + BESIDE[i][0],
                                                     (s->origin.y + to.y) / 2 + BESIDE[i][1]);
        s->candidates[i] = p;
        x[i] = (float)(p.x - s->origin.x);
        y[i] = (float)(p.y - s->origin.y);
        z[i] = talus_tin_height(s->domain, p) - s->base;
    }
    s->x = x;
    s->y = y;
    s->z = z;
    s->ruled_out = (talus_tin_ints){0};
    for (int i = 0; i < s->cavity->count; i++) {
        const talus_tin_point p = s->cavity->corners[i];
        s->corners[i].x = (float)(p.x - s->origin.x);
        s->corners[i].y = (float)(p.y - s->origin.y);
        s->corners[i].z = talus_tin_height(s->domain, p) - s->base;
    }
    s->corners[s->cavity->count] = s->corners[0];
}

/* It is the likeliest to fail, and so is scanned first. */
static TALUS_INLINE int largest_triangle(const search *s)
{
    int largest = 0;
    float most = 0;
    for (int i = 0; i < s->cavity->count; i++) {
        const float area =
            s->corners[i].y * s->corners[i + 1].x - s->corners[i].x * s->corners[i + 1].y;
        largest = area > most ? i : largest;
        most = talus_maxf(area, most);
    }
    return largest;
}

/* The candidate that meets the criteria, or -1. */
static TALUS_INLINE int find(search *s, talus_tin_point to)
{
    prepare(s, to);
    rule_out(s, s->origin, true);
    rule_out(s, to, false);
    for (int lane = 0, at = largest_triangle(s); lane < LANES; lane++) {
        talus_tin_point worst;
        if (s->ruled_out[lane] < 0)
            continue;
        if (confirm(s, s->candidates[lane], &at, &worst))
            return lane;
        rule_out(s, worst, false);
    }
    return -1;
}

TALUS_AVX2 static int find_avx2(search *s, talus_tin_point to)
{
    return find(s, to);
}

static int find_plain(search *s, talus_tin_point to)
{
    return find(s, to);
}

bool talus_tin_collapse(talus_triangulation *mesh, talus_tin_cavity *cavity, talus_tin_point from,
                        talus_tin_point to, const talus_tin_domain *domain,
                        talus_tin_criteria criteria)
{
    if (cavity->count > MAX_CORNERS)
        return false;
    search s;
    s.cavity = cavity;
    s.domain = domain;
    s.criteria = criteria;
    s.origin = from;
    s.base = talus_tin_height(domain, from);
    s.tolerance = talus_tin_lax_tolerance(domain, criteria);
    const int lane = (domain->avx2 ? find_avx2 : find_plain)(&s, to);
    if (lane < 0)
        return false;
    const int count = cavity->count;
    for (int i = 0; i < count; i++) {
        const talus_tin_edge edge =
            talus_tin_cavity_add(mesh, cavity, cavity->corners[i], cavity->corners[(i + 1) % count],
                                 s.candidates[lane], s.errors[i]);
        talus_tin_link(mesh, edge, cavity->outside[i]);
    }
    for (int i = 0; i < count; i++)
        talus_tin_link(mesh, cavity->spokes[i] / 4 * 4 + 1,
                       cavity->spokes[(i + 1) % count] / 4 * 4 + 2);
    talus_tin_cavity_finish(mesh, cavity);
    return true;
}
