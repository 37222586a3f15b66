/* Dynamic programming over all triangulations of a polygon (Klincsek, "Minimal Triangulations of
 * Polygonal Domains", 1980). If all the triangles of one are anticlockwise they cannot overlap, so
 * diagonals need no test of their own. */
#include "terrain/tin/polygon.h"

#include "terrain/tin/scan.h"

#include <string.h>

enum { UNKNOWN = 0, IMPOSSIBLE = 0xff };

typedef struct search {
    talus_tin_polygon *polygon;
    talus_tin_point removed;
    const talus_tin_domain *domain;
    talus_tin_criteria criteria;
} search;

static bool misses_removed(const search *s, const talus_tin_point p[3])
{
    const int w0 = talus_tin_area(s->removed, p[1], p[2]),
              w1 = talus_tin_area(s->removed, p[2], p[0]);
    const int w2 = talus_tin_area(s->removed, p[0], p[1]);
    if ((w0 | w1 | w2) < 0)
        return false;
    const double z = talus_tin_height(s->domain, s->removed);
    return fabs(w0 * (talus_tin_height(s->domain, p[0]) - z) +
                w1 * (talus_tin_height(s->domain, p[1]) - z) +
                w2 * (talus_tin_height(s->domain, p[2]) - z)) >
           s->criteria.tolerance * (w0 + w1 + w2);
}

static bool fill(const search *s, int i, int j)
{
    uint8_t *const apex = &s->polygon->apex[i][j];
    if (j == i + 1)
        return true;
    if (*apex != UNKNOWN)
        return *apex != IMPOSSIBLE;
    *apex = IMPOSSIBLE;
    for (int k = i + 1; k < j; k++) {
        const talus_tin_point *const c = s->polygon->corners, p[3] = {c[i], c[k], c[j]};
        talus_tin_point worst;
        if (!talus_tin_is_sliver(s->domain, p, s->criteria.max_aspect) && !misses_removed(s, p) &&
            fill(s, i, k) && fill(s, k, j) &&
            !talus_tin_exceeds(s->domain, p, s->criteria.tolerance, &worst)) {
            *apex = (uint8_t)k;
            return true;
        }
    }
    return false;
}

bool talus_tin_fill(talus_tin_polygon *polygon, talus_tin_point removed,
                    const talus_tin_domain *domain, talus_tin_criteria criteria)
{
    memset(polygon->apex, UNKNOWN, sizeof polygon->apex);
    return polygon->count > 2 &&
           fill(&(search){polygon, removed, domain, criteria}, 0, polygon->count - 1);
}
