/* Points that lie far from all the others, such as a receiver's 0 0 0 before it has a fix. */
#ifndef TALUS_TERRAIN_STRAYS_H
#define TALUS_TERRAIN_STRAYS_H

#include "math/points.h"

/* What holds all the points but the strays. */
typedef struct talus_inliers {
    talus_box box;
    double low, high; /* of the heights */
} talus_inliers;

/* Returns whether there are any. */
bool talus_strays_find(const talus_points *points, talus_inliers *inliers);

static inline bool talus_inliers_hold_place(const talus_inliers *inliers, double x, double y)
{
    const talus_box *const box = &inliers->box;
    return x >= box->west && x <= box->east && y >= box->south && y <= box->north;
}

/* NaN is no stray. */
static inline bool talus_inliers_hold_height(const talus_inliers *inliers, double z)
{
    return !(z < inliers->low || z > inliers->high);
}

#endif
