/* Quick tests that rule out triangles for a cavity, eight at a time, before any is scanned. They
 * are in floats and a little lax, so a triangle that passes them has still to be confirmed. */
#ifndef TALUS_TERRAIN_TIN_FILTER_H
#define TALUS_TERRAIN_TIN_FILTER_H

#include "terrain/tin/lanes.h"
#include "terrain/tin/scan.h"

typedef struct talus_tin_filter {
    const talus_tin_domain *domain;
    talus_tin_criteria criteria;
    talus_tin_point origin; /* in the cavity, so that positions are small enough for floats */
    float base, tolerance;
    /* Twice the area of a triangle with an edge of (dx, dy) must be at least
     * x_weight * dx^2 + y_weight * dy^2, or it is a sliver. */
    float x_weight, y_weight;
} talus_tin_filter;

typedef struct talus_tin_offset {
    float x, y, z;
} talus_tin_offset;

static inline talus_tin_filter talus_tin_filter_at(talus_tin_point origin,
                                                   const talus_tin_domain *domain,
                                                   talus_tin_criteria criteria)
{
    const float relief = domain->terrain->max - domain->terrain->min;
    const double per_aspect = 0.9999 / criteria.max_aspect;
    return (talus_tin_filter){.domain = domain,
                              .criteria = criteria,
                              .origin = origin,
                              .base = talus_tin_height(domain, origin),
                              .tolerance =
                                  (float)talus_min(criteria.tolerance, relief) + 0x1p-20F * relief,
                              .x_weight = (float)(domain->x_weight * per_aspect),
                              .y_weight = (float)(domain->y_weight * per_aspect)};
}

static inline talus_tin_offset talus_tin_offset_of(const talus_tin_filter *filter,
                                                   talus_tin_point p)
{
    return (talus_tin_offset){(float)(p.x - filter->origin.x), (float)(p.y - filter->origin.y),
                              talus_tin_height(filter->domain, p) - filter->base};
}

/* For floats or lanes of them. */
#define TALUS_TIN_LEAST_AREA(filter, dx, dy)                                                       \
    ((filter)->x_weight * (dx) * (dx) + (filter)->y_weight * (dy) * (dy))

/* Negative in the lanes where a sample lies under the triangle (a, b, c), and misses it by more
 * than the tolerance. `ab`, `bc` and `ac` are twice the areas of (sample, a, b) and so on, and the
 * heights are from the sample's. Areas are whole numbers; adding a half keeps -0 out of the test.
 */
#define TALUS_TIN_MISSES(filter, ab, bc, ac, za, zb, zc)                                           \
    (TALUS_TIN_BITS((filter)->tolerance * ((ab) + (bc) - (ac)) -                                   \
                    TALUS_TIN_ABS((bc) * (za) - (ac) * (zb) + (ab) * (zc))) &                      \
     ~(TALUS_TIN_BITS((ab) + 0.5F) | TALUS_TIN_BITS((bc) + 0.5F) | TALUS_TIN_BITS(0.5F - (ac))))

/* Whether the triangle truly meets the criteria. If not, `*worst` is a sample that it misses or,
 * for a sliver, a corner. */
static inline bool talus_tin_confirm(const talus_tin_filter *filter, const talus_tin_point p[3],
                                     float *bound, talus_tin_point *worst)
{
    *worst = p[0];
    return !talus_tin_is_sliver(filter->domain, p, filter->criteria.max_aspect) &&
           talus_tin_fits(filter->domain, p, filter->criteria.tolerance, bound, worst);
}

#endif
