/* The solid that the rule's tests look at: an octagon round a diamond's descendants, between their
 * lowest and highest ground. Whoever needs the rule's verdict to the last bit computes it here. */
#ifndef TALUS_GRAPHICS_ROAM_PRISM_H
#define TALUS_GRAPHICS_ROAM_PRISM_H

#include "graphics/roam/rule.h"

/* As seen from the eye, in world units. */
typedef struct talus_prism {
    float x, y, bottom, top;
    float reach, shoulder; /* in cells */
} talus_prism;

/* `x` and `y` are in the grid. */
static TALUS_INLINE talus_prism talus_prism_at(const talus_rule *rule, float x, float y,
                                               talus_range heights, float reach, float shoulder)
{
    return (talus_prism){(x - rule->eye_x) * rule->cell_x,
                         (rule->eye_y - y) * rule->cell_y,
                         (heights.low - rule->eye_high) * rule->exaggeration,
                         (heights.high - rule->eye_low) * rule->exaggeration,
                         reach,
                         shoulder};
}

/* The least and the most that any point of the prism lies along the plane's normal. */
static TALUS_INLINE talus_range talus_prism_along(talus_rule_plane plane, talus_prism p)
{
    const float middle = plane.x * p.x + plane.y * p.y;
    const float spread = plane.major_spread * p.reach + plane.minor_spread * p.shoulder;
    const float bottom = plane.z * p.bottom, top = plane.z * p.top;
    return (talus_range){middle - spread + talus_minf(bottom, top),
                         middle + spread + talus_maxf(bottom, top)};
}

/* Inside the frustum: all of the prism if `low` is not negative, and none of it if `high` is. */
static TALUS_INLINE talus_range talus_prism_in_frustum(const talus_rule *rule, talus_prism p)
{
    talus_range span = talus_prism_along(rule->sides[0], p);
#pragma GCC unroll 4
    for (int side = 1; side < TALUS_FRUSTUM_SIDES; side++) {
        const talus_range other = talus_prism_along(rule->sides[side], p);
        span = (talus_range){talus_minf(span.low, other.low), talus_minf(span.high, other.high)};
    }
    return span;
}

/* From the eye to the nearest point of the box round the prism. */
static TALUS_INLINE float talus_prism_distance(const talus_rule *rule, talus_prism p)
{
    const float x = talus_maxf(fabsf(p.x) - p.reach * rule->cell_x, 0);
    const float y = talus_maxf(fabsf(p.y) - p.reach * rule->cell_y, 0);
    const float z = talus_maxf(talus_maxf(p.bottom, -p.top), 0);
    return sqrtf(x * x + y * y + z * z);
}

/* The least depth of any point that could be on screen, or within `error` of one that is. The
 * second bound keeps ground beside and behind the eye from counting as endlessly near. */
static TALUS_INLINE float talus_prism_depth(const talus_rule *rule, talus_prism p, float distance,
                                            float error)
{
    const float by_distance = distance * rule->corner_cosine - error * rule->exaggeration;
    return talus_maxf(talus_maxf(talus_prism_along(rule->ahead, p).low, by_distance),
                      rule->nearest);
}

#endif
