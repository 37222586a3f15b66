#include "math/camera.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "util/error.h"

bool talus_camera_check(const talus_camera *camera, talus_error *error)
{
    const talus_vec3 at = camera->position;
    if (!(fabs(at.x) <= TALUS_MAX_COORDINATE && fabs(at.y) <= TALUS_MAX_COORDINATE &&
          fabs(at.z) <= TALUS_MAX_COORDINATE))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the camera must be within %g of the origin",
                          TALUS_MAX_COORDINATE);
    if (!isfinite(camera->heading) || !(fabs(camera->pitch) <= 90))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "the camera needs a heading, and a pitch from -90 to 90");
    if (camera->fov != 0 && !(camera->fov >= 1 && camera->fov <= 179))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the field of view must be from 1 to 179");
    if (talus_mini(camera->width, camera->height) < 0 ||
        talus_maxi(camera->width, camera->height) > TALUS_MAX_IMAGE_SIDE)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "a picture has at most %d pixels a side",
                          TALUS_MAX_IMAGE_SIDE);
    return true;
}

bool talus_camera_equal(const talus_camera *a, const talus_camera *b)
{
    return a->position.x == b->position.x && a->position.y == b->position.y &&
           a->position.z == b->position.z && a->heading == b->heading && a->pitch == b->pitch &&
           a->fov == b->fov && a->width == b->width && a->height == b->height;
}

talus_view talus_view_of(const talus_camera *camera)
{
    const double heading = talus_radians(camera->heading), pitch = talus_radians(camera->pitch);
    talus_view view = {
        .eye = camera->position,
        .right = {cos(heading), -sin(heading), 0},
        .forward = {sin(heading) * cos(pitch), cos(heading) * cos(pitch), sin(pitch)},
        .tan_y = tan(talus_radians(camera->fov > 0 ? camera->fov : 60) / 2),
        .width = camera->width > 0 ? camera->width : 1280,
        .height = camera->height > 0 ? camera->height : 720,
    };
    view.up = talus_vec3_cross(view.right, view.forward);
    view.tan_x = view.tan_y * view.width / view.height;
    return view;
}

talus_vec3 talus_view_ray(const talus_view *view, double x, double y)
{
    const double across = (2 * x / view->width - 1) * view->tan_x;
    const double upward = (1 - 2 * y / view->height) * view->tan_y;
    return talus_vec3_along(talus_vec3_along(view->forward, view->right, across), view->up, upward);
}

talus_vec3 talus_view_project(const talus_view *view, talus_vec3 position)
{
    const talus_vec3 offset = talus_vec3_sub(position, view->eye);
    const double depth = talus_vec3_dot(offset, view->forward);
    const double across = talus_vec3_dot(offset, view->right) / (depth * view->tan_x);
    const double upward = talus_vec3_dot(offset, view->up) / (depth * view->tan_y);
    return (talus_vec3){(1 + across) * view->width / 2, (1 - upward) * view->height / 2, depth};
}

void talus_view_sides(const talus_view *view, talus_vec3 normals[TALUS_FRUSTUM_SIDES])
{
    normals[0] = talus_vec3_along(view->right, view->forward, view->tan_x);
    normals[1] = talus_vec3_along(talus_vec3_scale(view->right, -1), view->forward, view->tan_x);
    normals[2] = talus_vec3_along(view->up, view->forward, view->tan_y);
    normals[3] = talus_vec3_along(talus_vec3_scale(view->up, -1), view->forward, view->tan_y);
    for (int side = 0; side < TALUS_FRUSTUM_SIDES; side++)
        normals[side] = talus_vec3_unit(normals[side]);
}
