/* Edge collapse (Hoppe and others, "Mesh Optimization", 1993). The candidates for the new vertex
 * are samples round the edge's middle, one in each lane. As in polygon.c, a candidate is scanned
 * only if its triangles are no slivers, and meet the edge's ends and every sample that has failed
 * another candidate. */
#include "terrain/tin/collapse.h"

#include "terrain/tin/filter.h"

enum { LANES = TALUS_TIN_LANES };

/* Larger cavities take longer, and seldom pass. */
enum { MAX_CORNERS = 8 };

typedef struct search {
    talus_tin_floats x, y, z; /* offsets of the candidates */
    talus_tin_ints ruled_out; /* negative where they are */
    talus_tin_point candidates[LANES];
    talus_tin_offset corners[MAX_CORNERS + 1]; /* with the first one again at the end */
    float errors[MAX_CORNERS];
    const talus_tin_cavity *cavity;
    talus_tin_filter filter;
} search;

/* Rules out the candidates whose triangles miss the sample, and with `slivers` those with one. */
static TALUS_INLINE void rule_out(search *s, talus_tin_point sample, bool slivers)
{
    const talus_tin_filter *const filter = &s->filter;
    const talus_tin_offset at = talus_tin_offset_of(filter, sample);
    const talus_tin_floats x = s->x - at.x, y = s->y - at.y, z = s->z - at.z;
    talus_tin_ints out = s->ruled_out;
    talus_tin_offset a = {s->corners[0].x - at.x, s->corners[0].y - at.y, s->corners[0].z - at.z};
    talus_tin_floats area_a = a.y * x - a.x * y; /* twice that of (sample, a, candidate) */
    for (int i = 1; i <= s->cavity->count; i++) {
        const talus_tin_offset b = {s->corners[i].x - at.x, s->corners[i].y - at.y,
                                    s->corners[i].z - at.z};
        const talus_tin_floats area_b = b.y * x - b.x * y;
        const talus_tin_floats area_ab = TALUS_TIN_ALL(a.y * b.x - a.x * b.y);
        const talus_tin_floats area = area_ab + area_b - area_a;
        out |= TALUS_TIN_MISSES(filter, area_ab, area_b, area_a, a.z, b.z, z);
        if (slivers)
            out |= TALUS_TIN_BITS(area - TALUS_TIN_LEAST_AREA(filter, x - a.x, y - a.y)) |
                   TALUS_TIN_BITS(area - TALUS_TIN_LEAST_AREA(filter, x - b.x, y - b.y)) |
                   TALUS_TIN_BITS(area - TALUS_TIN_LEAST_AREA(filter, a.x - b.x, a.y - b.y));
        a = b;
        area_a = area_b;
    }
    s->ruled_out = out;
}

/* Scans the candidate's triangles from number `*at` on, and leaves that at one that fails. */
static TALUS_INLINE bool confirm(search *s, talus_tin_point candidate, int *at,
                                 talus_tin_point *worst)
{
    const int count = s->cavity->count;
    for (int left = count; left > 0; left--) {
        const int next = *at + 1 == count ? 0 : *at + 1;
        const talus_tin_point p[3] = {s->cavity->corners[*at], s->cavity->corners[next], candidate};
        if (!talus_tin_confirm(&s->filter, p, &s->errors[*at], worst))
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
        const talus_tin_point p =
            talus_tin_point_at((s->filter.origin.x + to.x) / 2 + BESIDE[i][0],
                               (s->filter.origin.y + to.y) / 2 + BESIDE[i][1]);
        s->candidates[i] = p;
        const talus_tin_offset offset = talus_tin_offset_of(&s->filter, p);
        x[i] = offset.x;
        y[i] = offset.y;
        z[i] = offset.z;
    }
    s->x = x;
    s->y = y;
    s->z = z;
    s->ruled_out = (talus_tin_ints){0};
    for (int i = 0; i < s->cavity->count; i++)
        s->corners[i] = talus_tin_offset_of(&s->filter, s->cavity->corners[i]);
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
    rule_out(s, s->filter.origin, true);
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
    s.filter = talus_tin_filter_at(from, domain, criteria);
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
