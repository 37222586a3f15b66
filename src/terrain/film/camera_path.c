#include "math/scalar.h"
#include "terrain/film/clearance.h"
#include "util/memory.h"

#include <stdlib.h>

struct talus_camera_path {
    talus_spline spline;
    talus_lift lift;
};

talus_camera_path *talus_camera_path_create(const talus_camera_path_desc *desc,
                                            const talus_key_frame *keys, size_t count,
                                            talus_error *error)
{
    talus_camera_path_desc ground;
    talus_camera_path *const path = talus_allocate(1, sizeof *path, error);
    if (path && talus_path_ground_resolve(&ground, desc, error) &&
        talus_spline_make(&path->spline, keys, count, error) &&
        talus_lift_find(&path->lift, &path->spline, &ground,
                        (talus_lift_rule){ground.clearance, .reach = 0.5, .key_interval = 1},
                        error))
        return path;
    talus_camera_path_destroy(path);
    return NULL;
}

void talus_camera_path_destroy(talus_camera_path *path)
{
    if (!path)
        return;
    talus_spline_release(&path->spline);
    free(path->lift.arcs);
    free(path);
}

talus_camera_path_info talus_camera_path_describe(const talus_camera_path *path)
{
    if (!path)
        return (talus_camera_path_info){0};
    const talus_spline *const spline = &path->spline;
    return (talus_camera_path_info){spline->keys, spline->count, talus_spline_seconds(spline),
                                    spline->loops};
}

void talus_camera_path_at(const talus_camera_path *path, double seconds, talus_camera *camera)
{
    if (!path || !camera)
        return;
    const double length = talus_spline_seconds(&path->spline);
    if (path->spline.loops)
        seconds -= length * floor(seconds / length);
    seconds = talus_clamp(seconds, 0, length);
    const talus_key_frame at = talus_spline_at(&path->spline, seconds);
    camera->position = at.position;
    camera->position.z += talus_lift_at(&path->lift, seconds);
    camera->heading = at.heading;
    camera->pitch = at.pitch;
}
