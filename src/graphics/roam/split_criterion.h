/* The split criterion, which both queues share: which diamonds should be split, and how urgently.
 *
 *     wanted   = available && visible && level < split_levels && (coarse || oversized)
 *     coarse   = error > variance || distance from the eye <= `distance` || pixels > pixel_error
 *     priority = pixels = error * pixel_scale / depth
 *
 * On curved ground the error includes the level's *sag*: how far a triangle with its corners on the
 * curve can lie under it.
 *
 * A split is required if it would be wanted with pixel_error off. A criterion that fills the budget
 * makes those, and then as many of the other wanted ones as fit, by priority.
 *
 * Invariant: every test is nested. It holds for both parents whenever it holds for a child, and no
 * child has a higher priority than a parent, to the last bit. That is because the errors are nested
 * (bintree.h), and visibility, distance and depth are those of a volume that contains all the
 * diamond's descendants (bounding_volume.h). So the wanted diamonds always make a mesh without
 * cracks, and ROAM's forced splits are never needed (Lindstrom and Pascucci, "Visualization of
 * Large Terrains Made Easy", 2001). */
#ifndef TALUS_GRAPHICS_ROAM_SPLIT_CRITERION_H
#define TALUS_GRAPHICS_ROAM_SPLIT_CRITERION_H

#include "graphics/roam/bintree.h"
#include "math/camera.h"

enum { TALUS_BATCH_LANES = 8, TALUS_BATCH = 128 };

#define TALUS_MIN_PRIORITY 1e-30F /* so that a priority of 0 can stand for no diamond */

enum talus_diamond_flag {
    TALUS_FLAG_VISIBLE = 1,    /* it or a descendant may touch the frustum, above the horizon */
    TALUS_FLAG_TOO_COARSE = 2, /* by variance, distance or pixel error */
    /* Wholly visible and beyond `distance`, with pixel_error off. Its descendants need only
     * compare their error with the variance. */
    TALUS_FLAG_ERROR_ONLY = 4,
    TALUS_FLAG_REQUIRED = 1 << 16,   /* too coarse by variance or distance */
    TALUS_FLAG_UNAVAILABLE = 1 << 17 /* and then not too coarse */
};

/* A plane through the eye, by its unit normal. Along the normal, an octagon extends from its centre
 * by major_spread * half_width + minor_spread * half_side. */
typedef struct talus_eye_plane {
    float x, y, z;
    float major_spread, minor_spread;
} talus_eye_plane;

typedef struct talus_split_criterion {
    const talus_bintree *tree;
    talus_compute compute;
    bool avx2;
    bool has_camera, culls;
    bool fills_budget; /* TALUS_AUTO: pixel_error is raised until the mesh fits max_count */
    size_t max_count;
    int split_levels;        /* this level and finer ones may not be split */
    int oversized_levels[2]; /* levels below these pass max_size: talus_criterion_is_oversized */
    float variance;          /* infinite when off */
    float distance;          /* negative when off */
    float pixel_error;       /* infinite when off */
    float half_width[TALUS_MAX_LEVELS]; /* of a level's octagon, in cells, plus a rounding margin */
    float half_side[TALUS_MAX_LEVELS];  /* half of one of its axis-aligned sides */
    float eye_x, eye_y;                 /* in the grid */
    float eye_low, eye_high;            /* the floats either side of the eye's height */
    float cell_x, cell_y, exaggeration;
    talus_eye_plane frustum[TALUS_FRUSTUM_SIDES]; /* the normals point inwards */
    talus_eye_plane depth_plane;                  /* the normal is the view axis */
    float pixel_scale;     /* the most pixels that a height error of 1 covers at a depth of 1 */
    float corner_cosine;   /* of the angle from the view axis to the image's corner */
    float min_depth;       /* depths are taken as no less than this */
    float rounding_margin; /* more than rounding can add to any length */

    double radius;               /* as it was given */
    float curvature;             /* ground is lower by this times its squared distance; 0 if flat */
    float sag[TALUS_MAX_LEVELS]; /* in height units */
    /* The eye's height over the lowest ground, and how far it is to that ground's horizon. Both are
     * infinite if the horizon culls nothing. */
    float eye_over_floor, horizon;
} talus_split_criterion;

/* Diamonds to be tested together, a SIMD vector at a time. Entries past `count`, up to a whole
 * vector, are read and ignored. */
typedef struct talus_batch {
    int count;
    float x[TALUS_BATCH], y[TALUS_BATCH], half_width[TALUS_BATCH], half_side[TALUS_BATCH];
    float sag[TALUS_BATCH], error[TALUS_BATCH], low[TALUS_BATCH], high[TALUS_BATCH];
    int32_t flags[TALUS_BATCH];
    float priority[TALUS_BATCH]; /* the error in pixels, or with no camera in heights */
} talus_batch;

/* `limits` must be resolved. `camera` may be NULL. `radius` is 0 for flat ground. */
talus_split_criterion talus_criterion_make(const talus_bintree *tree, const talus_camera *camera,
                                           const talus_limits *limits, double radius);

/* The same with pixel_error off: for when the required splits alone pass the budget. */
talus_split_criterion talus_criterion_required_only(const talus_split_criterion *criterion);

/* How many triangles to reserve memory for at the start. Memory that is never touched costs
 * nothing, and growing step by step would cost more than the meshing. */
size_t talus_criterion_capacity(const talus_split_criterion *criterion);

/* Fills in the batch's flags, except TALUS_FLAG_REQUIRED. */
void talus_batch_classify(const talus_split_criterion *criterion, talus_batch *batch);

/* Fills in the priorities, and the flags except TALUS_FLAG_ERROR_ONLY. */
void talus_batch_prioritise(const talus_split_criterion *criterion, talus_batch *batch);

static TALUS_INLINE void talus_batch_set_bounds(talus_batch *batch, size_t i, talus_bounds bounds)
{
    batch->error[i] = bounds.error;
    batch->low[i] = bounds.low;
    batch->high[i] = bounds.high;
}

static TALUS_INLINE void talus_batch_set(talus_batch *batch, int i,
                                         const talus_split_criterion *criterion, int level,
                                         talus_point centre, talus_bounds bounds)
{
    batch->x[i] = (float)centre.x;
    batch->y[i] = (float)centre.y;
    batch->half_width[i] = criterion->half_width[level];
    batch->half_side[i] = criterion->half_side[level];
    batch->sag[i] = criterion->sag[level];
    talus_batch_set_bounds(batch, (size_t)i, bounds);
}

/* What the variance leaves for a diamond's own error. */
static TALUS_INLINE float talus_variance_less_sag(const talus_split_criterion *criterion, float sag)
{
    return talus_maxf(criterion->variance - sag, TALUS_BELOW_ANY_ERROR);
}

/* Whether max_size asks for a split of any diamond of a level. */
static inline bool talus_criterion_has_oversized(const talus_split_criterion *criterion, int level)
{
    return level < talus_maxi(criterion->oversized_levels[0], criterion->oversized_levels[1]);
}

/* Whether max_size asks for a split. On odd levels that can differ between hypotenuses along a row
 * and along a column, as cells need not be square. The first kind have centre.x at an odd multiple
 * of the radius. */
static inline bool talus_criterion_is_oversized(const talus_split_criterion *criterion, int level,
                                                talus_point centre)
{
    const bool along_row = centre.x & talus_level_radius(&criterion->tree->shape, level);
    return level < criterion->oversized_levels[along_row];
}

static inline bool talus_criterion_wants_split(const talus_split_criterion *criterion, int level,
                                               talus_point centre, int flags)
{
    const bool visible = flags & TALUS_FLAG_VISIBLE, coarse = flags & TALUS_FLAG_TOO_COARSE;
    return visible & !(flags & TALUS_FLAG_UNAVAILABLE) & (level < criterion->split_levels) &
           (coarse | talus_criterion_is_oversized(criterion, level, centre));
}

/* For a wanted split. */
static inline bool talus_criterion_requires(const talus_split_criterion *criterion, int level,
                                            talus_point centre, int flags)
{
    return flags & TALUS_FLAG_REQUIRED || talus_criterion_is_oversized(criterion, level, centre);
}

#endif
