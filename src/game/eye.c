#include "game/eye.h"

#include "game/parameters.h"
#include "game/task.h"
#include "graphics/scene_queries.h"
#include "math/camera.h"
#include "math/scalar.h"

void eye_settle(game *g)
{
    if (!game_is_walking(g))
        return;
    const flight_settings settings = game_flight_settings(g);
    const talus_camera before = g->camera;
    flight_walk(&g->camera, scene_exact_terrain(g->scene), (talus_vec2){0, 0}, &settings);
    g->camera_teleported |= !talus_camera_equal(&before, &g->camera);
}

void eye_land(game *g)
{
    enum { STEEPEST_KEPT_PITCH = -15 };
    if (!game_is_walking(g))
        return;
    talus_camera *const camera = &g->camera;
    const talus_vec3 eye = camera->position;
    const flight_settings settings = game_flight_settings(g);
    const double height = eye.z - talus_voxel_world_height(scene_exact_terrain(g->scene),
                                                           &settings.layout, eye.x, eye.y);
    const talus_grab ahead = game_ground_at(g, game_view_centre(g));
    if (isinf(height) && ahead.on_ground)
        camera->position = ahead.point;
    /* A view down from the air would become one of the feet. */
    if (height > 2 * settings.eye_height && camera->pitch < STEEPEST_KEPT_PITCH)
        camera->pitch = 0;
    eye_settle(g);
}

void eye_clear_mesh(const game *g, render_settings *settings)
{
    const terrain_scene *const scene = g->scene;
    const bool walking = game_is_walking(g), on_path = g->playing.path || task_draws(g->task);
    if (!scene || settings->view == VIEW_VOXEL ||
        !(walking || on_path || gesture_placed(&g->mouse, &g->camera)))
        return;
    talus_vec3 *const eye = &settings->camera.position;
    const double height = eye->z - talus_voxel_world_height(scene->terrain, NULL, eye->x, eye->y);
    if (isinf(height) || height <= 0)
        return;
    const double exaggeration = talus_terrain_describe(scene->terrain).exaggeration;
    const double margin = talus_min(height, talus_camera_clearance(scene->terrain)) / 2;
    const double sliding = talus_morph_elevation(scene->morph, eye->x, eye->y) * exaggeration;
    const bool slides = talus_morph_describe(scene->morph).triangles > 0;
    if (!walking && !on_path) {
        /* A quick zoom arrives before the vertices have slid down to the ground. */
        if (slides)
            eye->z = talus_max(eye->z, sliding + margin);
        return;
    }
    /* `maxcount`, `mintrisize` and `freeze` can leave the mesh coarse underfoot. */
    const double mesh = talus_mesh_elevation(scene->mesh, eye->x, eye->y) * exaggeration;
    eye->z = talus_max(eye->z, mesh + margin);
    /* After a jump or a quick flight the sliding vertices are far behind, and would sweep through
     * the eye. */
    if (slides && (walking ? fabs(sliding - mesh) > margin / 2 : sliding + margin / 2 > eye->z))
        settings->morph = false;
}
