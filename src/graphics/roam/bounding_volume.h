/* A diamond's bounding volume: the octagon that all its descendants cover, extruded from their
 * lowest height to their highest. It takes the place of Lindstrom and Pascucci's nested spheres.
 *
 * Invariant: it contains its children's volumes. Every test of a single diamond goes through these
 * functions, so that both queues round alike and agree to the last bit. */
#ifndef TALUS_GRAPHICS_ROAM_BOUNDING_VOLUME_H
#define TALUS_GRAPHICS_ROAM_BOUNDING_VOLUME_H

#include "graphics/roam/split_criterion.h"

/* Relative to the eye, in world units. With half_side == half_width it is a box. */
typedef struct talus_volume {
    float x, y, bottom, top;
    float half_width, half_side; /* in cells */
} talus_volume;

/* `x` and `y` are in the grid. */
static TALUS_INLINE talus_volume talus_volume_at(const talus_split_criterion *criterion, float x,
                                                 float y, talus_range heights, float half_width,
                                                 float half_side)
{
    return (talus_volume){(x - criterion->eye_x) * criterion->cell_x,
                          (criterion->eye_y - y) * criterion->cell_y,
                          (heights.low - criterion->eye_high) * criterion->exaggeration,
                          (heights.high - criterion->eye_low) * criterion->exaggeration,
                          half_width,
                          half_side};
}

/* The least and greatest squared distance on the map from the eye to the box round the volume. */
static TALUS_INLINE talus_range talus_volume_squared_range(const talus_split_criterion *criterion,
                                                           talus_volume v)
{
    const float x = v.half_width * criterion->cell_x, y = v.half_width * criterion->cell_y;
    const float near_x = talus_maxf(fabsf(v.x) - x, 0), near_y = talus_maxf(fabsf(v.y) - y, 0);
    const float far_x = fabsf(v.x) + x, far_y = fabsf(v.y) + y;
    return (talus_range){near_x * near_x + near_y * near_y, far_x * far_x + far_y * far_y};
}

/* Holds the volume's points once the curvature has lowered them, and any triangle between those. */
static TALUS_INLINE talus_volume talus_volume_lowered(const talus_split_criterion *criterion,
                                                      talus_volume v)
{
    const talus_range squared = talus_volume_squared_range(criterion, v);
    v.bottom -= squared.high * criterion->curvature;
    v.top -= squared.low * criterion->curvature;
    return v;
}

/* A point is hidden if it is further beyond the eye's horizon than its own horizon is from it. `z`
 * is from the eye, and not lowered. */
static TALUS_INLINE bool talus_is_behind_horizon(const talus_split_criterion *criterion,
                                                 float distance, float z)
{
    const float beyond = talus_maxf(distance - criterion->horizon, 0);
    return beyond * beyond * criterion->curvature > talus_maxf(z + criterion->eye_over_floor, 0);
}

/* These two take a volume that has not been lowered. The first asks about all of it, and the second
 * about any of it, or of what is within `margin`. */
static TALUS_INLINE bool talus_volume_is_hidden(const talus_split_criterion *criterion,
                                                talus_volume v)
{
    return talus_is_behind_horizon(criterion, sqrtf(talus_volume_squared_range(criterion, v).low),
                                   v.top);
}

static TALUS_INLINE bool talus_volume_may_be_hidden(const talus_split_criterion *criterion,
                                                    talus_volume v, float margin)
{
    const float furthest = sqrtf(talus_volume_squared_range(criterion, v).high);
    return talus_is_behind_horizon(criterion, furthest + margin, v.bottom);
}

/* The range of signed distances from the plane to the volume's points. */
static TALUS_INLINE talus_range talus_volume_along(talus_eye_plane plane, talus_volume v)
{
    const float middle = plane.x * v.x + plane.y * v.y;
    const float spread = plane.major_spread * v.half_width + plane.minor_spread * v.half_side;
    const float bottom = plane.z * v.bottom, top = plane.z * v.top;
    return (talus_range){middle - spread + talus_minf(bottom, top),
                         middle + spread + talus_maxf(bottom, top)};
}

/* The least, over the frustum's planes, of each end of that range. If low >= 0 the volume is wholly
 * inside, and if high < 0 it is wholly outside. */
static TALUS_INLINE talus_range talus_volume_in_frustum(const talus_split_criterion *criterion,
                                                        talus_volume v)
{
    talus_range span = talus_volume_along(criterion->frustum[0], v);
#pragma GCC unroll 4
    for (int side = 1; side < TALUS_FRUSTUM_SIDES; side++) {
        const talus_range other = talus_volume_along(criterion->frustum[side], v);
        span = (talus_range){talus_minf(span.low, other.low), talus_minf(span.high, other.high)};
    }
    return span;
}

/* From the eye to the nearest point of the box round the volume. */
static TALUS_INLINE float talus_volume_distance(const talus_split_criterion *criterion,
                                                talus_volume v)
{
    const float x = talus_maxf(fabsf(v.x) - v.half_width * criterion->cell_x, 0);
    const float y = talus_maxf(fabsf(v.y) - v.half_width * criterion->cell_y, 0);
    const float z = talus_maxf(talus_maxf(v.bottom, -v.top), 0);
    return sqrtf(x * x + y * y + z * z);
}

/* A lower bound on the depth of any point of the volume that is on screen, or within `error` of a
 * point that is. A point on screen has depth >= distance * corner_cosine. Without that second
 * bound, a volume that extends beside or behind the eye would have a depth of zero. */
static TALUS_INLINE float talus_volume_depth(const talus_split_criterion *criterion, talus_volume v,
                                             float distance, float error)
{
    const float by_distance = distance * criterion->corner_cosine - error * criterion->exaggeration;
    return talus_maxf(talus_maxf(talus_volume_along(criterion->depth_plane, v).low, by_distance),
                      criterion->min_depth);
}

#endif
