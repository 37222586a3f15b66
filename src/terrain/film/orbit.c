/* The key frames of an orbit and of a turntable. */
#include "math/camera.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/camera_presets.h"
#include "terrain/film/clearance.h"
#include "terrain/terrain.h"
#include "util/error.h"

enum { STEPS = 72 }; /* the spline then leaves the circle by under a ten-thousandth of its radius */

static talus_vec3 terrain_centre(const talus_terrain *terrain)
{
    return (talus_vec3){0, 0, talus_terrain_height(terrain, 0, 0)};
}

static talus_vec3 point_in_view(const talus_terrain *terrain, const talus_camera *camera)
{
    enum { TRIES = 32 };
    if (!terrain)
        return (talus_vec3){0};
    const talus_view view = talus_view_of(camera);
    const double water = talus_water_level(terrain) * terrain->exaggeration;
    for (int i = 0; i <= TRIES; i++) {
        const talus_vec3 ray = talus_vec3_along(view.forward, view.up, -view.tan_y * i / TRIES);
        talus_vec3 hit;
        if (!talus_terrain_ray(terrain, view.eye, ray, &hit))
            continue;
        return hit.z < water && view.eye.z > water
                   ? talus_vec3_mix(view.eye, hit, (view.eye.z - water) / (view.eye.z - hit.z))
                   : hit;
    }
    return terrain_centre(terrain);
}

/* From the camera, once round the vertical through `centre`. */
static talus_camera_path *circle(const talus_camera_path_desc *ground, const talus_camera *camera,
                                 talus_vec3 centre, double seconds, talus_error *error)
{
    const talus_vec3 eye = camera->position, arm = talus_vec3_sub(eye, centre);
    talus_key_frame keys[STEPS + 1];
    talus_vec3 targets[STEPS + 1];
    for (int i = 0; i <= STEPS; i++) {
        const double degrees = 360.0 * (i % STEPS) / STEPS;
        const double cosine = cos(talus_radians(degrees)), sine = sin(talus_radians(degrees));
        const talus_vec3 moved = {arm.x * (cosine - 1) - arm.y * sine,
                                  arm.x * sine + arm.y * (cosine - 1), 0};
        const double heading = 180 + remainder(camera->heading - degrees - 180, 360);
        keys[i] = (talus_key_frame){seconds / STEPS, talus_vec3_add(eye, moved),
                                    degrees > 0 ? heading : camera->heading, camera->pitch};
        targets[i] = centre;
    }
    /* Well clear of the hills, but no higher over them than it starts. */
    const double height = eye.z - talus_path_ground_at(ground, eye);
    const double wanted = talus_max(2 * ground->clearance, 0.08 * hypot(arm.x, arm.y));
    const talus_lift_rule rule = {.clearance = height > 0 ? talus_min(wanted, height / 2) : wanted,
                                  .reach = 0.25,
                                  .key_interval = STEPS};
    if (!talus_lift_keys(keys, targets, STEPS + 1, ground, rule, error))
        return NULL;
    keys[STEPS] = keys[0];
    return talus_camera_path_create(ground, keys, STEPS + 1, error);
}

talus_camera_path *talus_camera_path_orbit(const talus_camera_path_desc *desc,
                                           const talus_camera *camera, double seconds,
                                           talus_error *error)
{
    talus_camera_path_desc ground;
    if (!talus_given(camera, error) || !talus_camera_check(camera, error) ||
        !talus_path_ground_resolve(&ground, desc, error))
        return NULL;
    return circle(&ground, camera, point_in_view(ground.terrain, camera), seconds, error);
}

talus_camera_path *talus_camera_path_turntable(const talus_camera_path_desc *desc,
                                               const talus_camera *camera, bool sides,
                                               double seconds, talus_error *error)
{
    talus_camera_path_desc ground;
    if (!talus_given(camera, error) || !talus_camera_check(camera, error) ||
        !talus_path_ground_resolve(&ground, desc, error) || !talus_given(ground.terrain, error))
        return NULL;
    talus_camera start = *camera;
    talus_camera_frame_turning(&start, ground.terrain, sides);
    return circle(&ground, &start, terrain_centre(ground.terrain), seconds, error);
}
