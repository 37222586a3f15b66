#include "game/walking.h"

#include "game/parameters.h"
#include "math/camera.h"

#include <math.h>

void walking_settle(game *g)
{
    if (!game_is_walking(g))
        return;
    const flight_settings settings = game_flight_settings(g);
    const talus_camera before = g->camera;
    flight_walk(&g->camera, g->scene->terrain, (talus_vec2){0, 0}, &settings);
    g->camera_teleported |= !talus_camera_equal(&before, &g->camera);
}

void walking_clear_mesh(const game *g, render_settings *settings)
{
    if (!game_is_walking(g) || settings->view == VIEW_VOXEL)
        return;
    const terrain_scene *const scene = g->scene;
    talus_vec3 *const eye = &settings->camera.position;
    if (!talus_terrain_contains(scene->terrain, eye->x, eye->y))
        return;
    const double exaggeration = talus_terrain_describe(scene->terrain).exaggeration;
    const double eye_height = game_flight_settings(g).eye_height;
    const double mesh = talus_mesh_elevation(scene->mesh, eye->x, eye->y) * exaggeration;
    /* `maxcount`, `mintrisize` and `freeze` can leave the mesh coarse underfoot. */
    if (eye->z < mesh + eye_height / 2)
        eye->z = mesh + eye_height / 2;
    /* After a jump the sliding vertices are far behind, and would sweep through the eye. */
    if (talus_morph_describe(scene->morph).triangles &&
        fabs(talus_morph_elevation(scene->morph, eye->x, eye->y) * exaggeration - mesh) >
            eye_height / 4)
        settings->morph = false;
}
