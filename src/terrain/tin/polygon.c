/* Dynamic programming over all triangulations of a polygon (Klincsek, "Minimal Triangulations of
 * Polygonal Domains", 1980). If all the triangles of one are anticlockwise they cannot overlap, so
 * diagonals need no test of their own.
 *
 * Scanning is what costs. So first the slivers are ruled out, and the triangles that miss the
 * removed vertex by more than the tolerance. Only one triangulation of the rest is scanned. If a
 * sample fails it, all the triangles that miss that sample are ruled out, and the search goes on.
 */
#include "terrain/tin/polygon.h"

#include "terrain/tin/filter.h"

#include <string.h>

/* The loops always run over this many corners, so that they unroll. Spare ones change nothing. */
enum { CORNERS = TALUS_TIN_MAX_FILLING };

/* Sets of triangles (i, k, j), for corners i < k < j, are kept as bit k of element [i][j]. */
typedef struct search {
    talus_tin_floats x, y, z; /* of the corners, from the removed vertex */
    talus_tin_ints ruled_out[CORNERS];
    uint8_t possible[CORNERS][CORNERS]; /* the others, if both their sides can be filled */
    const talus_tin_cavity *cavity;
    talus_tin_filter filter;
} search;

/* Rules out the triangles that miss the sample, and with `slivers` those too. */
static TALUS_INLINE void rule_out(search *s, talus_tin_point sample, bool slivers)
{
    const talus_tin_offset at = talus_tin_offset_of(&s->filter, sample);
    const talus_tin_floats x = s->x - at.x, y = s->y - at.y, z = s->z - at.z;
    /* Lane j of these is twice the area of (sample, i, j), and the least such area that a triangle
     * with the edge from i to j may have. */
    talus_tin_floats areas[CORNERS], least[CORNERS];
#pragma GCC unroll 8
    for (int i = CORNERS - 2; i >= 0; i--) {
        areas[i] = y[i] * x - x[i] * y;
        least[i] = TALUS_TIN_LEAST_AREA(&s->filter, x - x[i], y - y[i]);
#pragma GCC unroll 8
        for (int k = i + 1; k < CORNERS - 1; k++) {
            const talus_tin_floats area_ik = TALUS_TIN_ALL(areas[i][k]);
            const talus_tin_floats area = area_ik + areas[k] - areas[i];
            talus_tin_ints bad =
                TALUS_TIN_MISSES(&s->filter, area_ik, areas[k], areas[i], z[i], z[k], z);
            if (slivers)
                bad |= TALUS_TIN_BITS(area - least[i]) | TALUS_TIN_BITS(area - least[k]) |
                       TALUS_TIN_BITS(area - least[i][k]);
            const int32_t bit = 1 << k;
            s->ruled_out[i] |= bad >> 31 & bit;
        }
    }
}

/* Whether the triangles that are left can fill the polygon. */
static TALUS_INLINE bool solve(search *s)
{
    /* Bit j of `from`, and bit i of to[j]: the corners from i to j can be filled. */
    unsigned to[CORNERS] = {0, 1, 2, 4, 8, 16};
#pragma GCC unroll 8
    for (int i = CORNERS - 3; i >= 0; i--) {
        unsigned from = 2U << i;
#pragma GCC unroll 8
        for (int j = i + 2; j < CORNERS; j++) {
            const unsigned apexes = from & to[j] & ~(unsigned)s->ruled_out[i][j];
            s->possible[i][j] = (uint8_t)apexes;
            from |= (unsigned)(apexes != 0) << j;
            to[j] |= (unsigned)(apexes != 0) << i;
        }
    }
    return to[s->cavity->count - 1] & 1;
}

/* Chooses a triangulation and scans the triangles that an earlier choice has not. If one fails, it
 * is ruled out, and `*worst` says where it failed. An apex of 0 means not scanned. */
static TALUS_INLINE bool confirm(search *s, talus_tin_filling *filling, talus_tin_point *worst)
{
    struct {
        int i, j;
    } edges[CORNERS] = {{0, s->cavity->count - 1}};
    for (int next = 0, count = 1; next < count; next++) {
        const int i = edges[next].i, j = edges[next].j;
        const bool scanned = s->possible[i][j] >> filling->apex[i][j] & 1;
        const int k = scanned ? filling->apex[i][j] : __builtin_ctz(s->possible[i][j]);
        const talus_tin_point *const c = s->cavity->corners, p[3] = {c[i], c[k], c[j]};
        filling->apex[i][j] = 0;
        if (!scanned && !talus_tin_confirm(&s->filter, p, &filling->error[i][j], worst)) {
            s->ruled_out[i][j] |= 1 << k;
            return false;
        }
        filling->apex[i][j] = (uint8_t)k;
        edges[count].i = i;
        edges[count].j = k;
        count += k > i + 1;
        edges[count].i = k;
        edges[count].j = j;
        count += j > k + 1;
    }
    return true;
}

static TALUS_INLINE bool find(search *s, talus_tin_filling *filling)
{
    talus_tin_floats x = {0}, y = {0}, z = {0};
    for (int i = 0; i < CORNERS; i++) {
        const talus_tin_offset corner =
            talus_tin_offset_of(&s->filter, s->cavity->corners[i < s->cavity->count ? i : 0]);
        x[i] = corner.x;
        y[i] = corner.y;
        z[i] = corner.z;
        s->ruled_out[i] = (talus_tin_ints){0};
    }
    s->x = x;
    s->y = y;
    s->z = z;
    memset(filling->apex, 0, sizeof filling->apex);
    rule_out(s, s->filter.origin, true);
    for (talus_tin_point worst; solve(s); rule_out(s, worst, false))
        if (confirm(s, filling, &worst))
            return true;
    return false;
}

TALUS_AVX2 static bool find_avx2(search *s, talus_tin_filling *filling)
{
    return find(s, filling);
}

static bool find_plain(search *s, talus_tin_filling *filling)
{
    return find(s, filling);
}

bool talus_tin_find_filling(talus_tin_filling *filling, const talus_tin_cavity *cavity,
                            talus_tin_point removed, const talus_tin_domain *domain,
                            talus_tin_criteria criteria)
{
    if (cavity->count > CORNERS)
        return false;
    search s;
    s.cavity = cavity;
    s.filter = talus_tin_filter_at(removed, domain, criteria);
    return (domain->avx2 ? find_avx2 : find_plain)(&s, filling);
}

/* Makes the triangles from corner i to corner j, and returns the edge among them from j to i. */
static talus_tin_edge fill(talus_triangulation *mesh, talus_tin_cavity *cavity,
                           const talus_tin_filling *filling, int i, int j)
{
    if (j == i + 1)
        return cavity->outside[i];
    const int k = filling->apex[i][j];
    const talus_tin_point *const c = cavity->corners;
    const talus_tin_edge edge =
        talus_tin_cavity_add(mesh, cavity, c[i], c[k], c[j], filling->error[i][j]);
    talus_tin_link(mesh, edge, fill(mesh, cavity, filling, i, k));
    talus_tin_link(mesh, edge + 1, fill(mesh, cavity, filling, k, j));
    return edge + 2;
}

talus_tin_edge talus_tin_fill(talus_triangulation *mesh, talus_tin_cavity *cavity,
                              const talus_tin_filling *filling)
{
    const talus_tin_edge closing = fill(mesh, cavity, filling, 0, cavity->count - 1);
    talus_tin_link(mesh, closing, cavity->outside[cavity->count - 1]);
    talus_tin_cavity_finish(mesh, cavity);
    return closing;
}
