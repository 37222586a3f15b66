/* Moving a camera so that a set of points just fits into its picture. */
#ifndef TALUS_MATH_FRAMING_H
#define TALUS_MATH_FRAMING_H

#include "math/camera.h"

/* Each side of the frustum is pushed in until it touches a point, so only those four are kept. */
typedef struct talus_framing {
    talus_view view;
    talus_vec3 normals[TALUS_FRUSTUM_SIDES];
    double least[TALUS_FRUSTUM_SIDES]; /* of normal . point */
    talus_vec3 touching[TALUS_FRUSTUM_SIDES];
} talus_framing;

/* The points will span `fill.x` of the picture's width, or `fill.y` of its height. Over 1, some are
 * cut off. */
talus_framing talus_framing_begin(const talus_camera *camera, talus_vec2 fill);

/* A point with NaN in it is ignored. */
void talus_framing_add(talus_framing *framing, talus_vec3 point);

/* Adds the circle that the point sweeps as it turns about the z axis. */
void talus_framing_add_circle(talus_framing *framing, talus_vec3 point);

/* Where the eye must be. There must be a point. */
talus_vec3 talus_framing_eye(const talus_framing *framing);

#endif
