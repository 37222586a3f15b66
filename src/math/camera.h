/* A camera's axes and frustum. */
#ifndef TALUS_MATH_CAMERA_H
#define TALUS_MATH_CAMERA_H

#include "talus/base.h"

#define TALUS_MAX_COORDINATE 1e12

enum { TALUS_FRUSTUM_SIDES = 4, TALUS_MAX_IMAGE_SIDE = 16384 };

/* A camera with its defaults filled in, and its angles turned into vectors. */
typedef struct talus_view {
    talus_vec3 eye;
    talus_vec3 right, up, forward;
    double tan_x, tan_y; /* of half the field of view, across and up */
    int width, height;
} talus_view;

/* Fails with TALUS_ERROR_ARGUMENT for a camera that talus_view_of cannot take. */
bool talus_camera_check(const talus_camera *camera, talus_error *error);

bool talus_camera_equal(const talus_camera *a, const talus_camera *b);

talus_view talus_view_of(const talus_camera *camera);

/* The ray through a point of the image, in pixels from its top left corner. It is scaled to
 * advance 1 along the view axis. */
talus_vec3 talus_view_ray(const talus_view *view, double x, double y);

/* The reverse: a world position as x and y in pixels, and z along the view axis.
 * x and y mean nothing unless z is positive. */
talus_vec3 talus_view_project(const talus_view *view, talus_vec3 position);

/* The inward unit normals of the frustum's sides, which all pass through the eye. There is no near
 * or far plane. */
void talus_view_sides(const talus_view *view, talus_vec3 normals[TALUS_FRUSTUM_SIDES]);

#endif
