/* The split rule, which both queues share.
 *
 * Every test is nested: it looks at the octagon that holds all of a diamond's descendants, so it
 * holds for both parents whenever it holds for a child, to the last bit. That is what keeps the
 * mesh free of cracks. The splits that the paper forces are ones that the rule asks for anyway. */
#ifndef TALUS_GRAPHICS_ROAM_RULE_H
#define TALUS_GRAPHICS_ROAM_RULE_H

#include "graphics/roam/bintree.h"
#include "math/camera.h"

enum { TALUS_LANES = 8, TALUS_BATCH = 128 };

#define TALUS_LEAST_PRIORITY 1e-30F /* so that a wanted split always outranks none */

enum talus_verdict {
    TALUS_VISIBLE_DIAMOND = 1, /* it or a descendant may touch the frustum */
    TALUS_TOO_COARSE = 2,      /* by variance, distance or pixel error */
    TALUS_SETTLED = 4          /* below here, the camera makes no difference */
};

/* A plane through the eye. The spreads give how far an octagon sticks out along the normal. */
typedef struct talus_rule_plane {
    float x, y, z;
    float major_spread, minor_spread;
} talus_rule_plane;

typedef struct talus_rule {
    const talus_bintree *tree;
    bool avx2;
    bool has_camera, culls;
    size_t max_count;
    int split_levels;              /* deeper levels may not be split */
    int oversized_levels[2];       /* shallower ones must be: see talus_rule_is_oversized */
    float variance;                /* infinite when off */
    float distance;                /* negative when off */
    float pixel_error;             /* infinite when off */
    float reach[TALUS_MAX_LEVELS]; /* the octagon's half width in cells, with room for rounding */
    float shoulder[TALUS_MAX_LEVELS]; /* half the length of its upright sides */
    float eye_x, eye_y;               /* in the grid */
    float eye_low, eye_high;          /* the floats either side of the eye's height */
    float cell_x, cell_y, exaggeration;
    talus_rule_plane sides[TALUS_FRUSTUM_SIDES], ahead;
    float pixel_scale;   /* the most pixels that a height error of 1 covers at a depth of 1 */
    float corner_cosine; /* of the angle from the view axis to the picture's corner */
    float nearest;       /* depths are taken as no less than this */
    float noise;         /* more than rounding can add to any length */
} talus_rule;

/* Diamonds to be judged together, a vector at a time. Lanes past `count` are read and ignored. */
typedef struct talus_batch {
    int count;
    float x[TALUS_BATCH], y[TALUS_BATCH], reach[TALUS_BATCH], shoulder[TALUS_BATCH];
    float error[TALUS_BATCH], low[TALUS_BATCH], high[TALUS_BATCH];
    int32_t verdict[TALUS_BATCH];
    float priority[TALUS_BATCH]; /* the error in pixels, or with no camera in heights */
} talus_batch;

/* `limits` must be resolved. `camera` may be NULL. */
talus_rule talus_rule_make(const talus_bintree *tree, const talus_camera *camera,
                           const talus_limits *limits);

/* Triangles to make room for at the start. Room that is never touched costs nothing, and growing
 * step by step would cost more than the meshing. */
size_t talus_rule_room(const talus_rule *rule);

/* Fills in the verdicts. */
void talus_rule_judge(const talus_rule *rule, talus_batch *batch);

/* Fills in the verdicts, TALUS_SETTLED apart, and the priorities. No child outranks a parent. */
void talus_rule_rank(const talus_rule *rule, talus_batch *batch);

static TALUS_INLINE void talus_batch_set(talus_batch *batch, int lane, const talus_rule *rule,
                                         int level, talus_point centre, talus_bounds bounds)
{
    batch->x[lane] = (float)centre.x;
    batch->y[lane] = (float)centre.y;
    batch->reach[lane] = rule->reach[level];
    batch->shoulder[lane] = rule->shoulder[level];
    batch->error[lane] = bounds.error;
    batch->low[lane] = bounds.low;
    batch->high[lane] = bounds.high;
}

/* On odd levels, hypotenuses along a row and along a column differ in length if the cells do.
 * The first kind lie on an odd multiple of the level's half. */
static inline bool talus_rule_is_oversized(const talus_rule *rule, int level, talus_point centre)
{
    const bool along_row = centre.x & talus_level_half(&rule->tree->shape, level);
    return level < rule->oversized_levels[along_row];
}

static inline bool talus_rule_splits(const talus_rule *rule, int level, talus_point centre,
                                     int verdict)
{
    const bool visible = verdict & TALUS_VISIBLE_DIAMOND, coarse = verdict & TALUS_TOO_COARSE;
    return visible & (level < rule->split_levels) &
           (coarse | talus_rule_is_oversized(rule, level, centre));
}

#endif
