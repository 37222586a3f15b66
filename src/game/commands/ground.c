/* Commands that ask about the ground, reshape it, or place the camera over it. */
#include "game/flight.h"
#include "game/game.h"
#include "math/vector.h"
#include "terrain/vantage.h"

static bool is_above_ground(const game *g)
{
    const talus_vec3 eye = g->camera.position;
    return eye.z >= talus_terrain_height(g->scene->terrain, eye.x, eye.y);
}

bool apply_exaggerate(game *g, talus_error *error)
{
    if (!g->scene)
        return true;
    talus_terrain *const terrain = g->scene->terrain;
    talus_camera first_view = g->camera;
    talus_first_view(&first_view, terrain);
    const bool unmoved = talus_camera_equal(&first_view, &g->camera);
    const bool was_above = is_above_ground(g);
    if (!talus_terrain_exaggerate(terrain, g->settings[SETTING_EXAGGERATE].number, error))
        return false;
    /* Rising ground must not swallow a first view, or someone who is flying. */
    if (unmoved)
        talus_first_view(&g->camera, terrain);
    else if (g->win && was_above && !is_above_ground(g))
        g->camera.position.z =
            terrain->max * terrain->exaggeration + 0.01 * flight_world_size(terrain);
    g->camera_teleported = true;
    return true;
}

bool apply_fov(game *g, talus_error *error)
{
    (void)error;
    g->camera.fov = g->settings[SETTING_FOV].number;
    return true;
}

bool apply_freeze(game *g, talus_error *error)
{
    (void)error;
    /* Freezing what is frozen keeps it. */
    if (!g->frozen)
        g->frozen_camera = g->camera;
    g->frozen = game_is_on(g, SETTING_FREEZE);
    return true;
}

static bool dig(game *g, double x, double y, double radius, double depth, talus_error *error)
{
    if (game_is_online(g))
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "everyone must have the same terrain; disconnect first");
    if (g->task)
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED, "not while this goes on: %s",
                          g->task->label);
    return talus_terrain_crater(g->scene->terrain, x, y, radius, depth, error);
}

bool run_crater(game *g, const words *line, talus_error *error)
{
    double numbers[4];
    if (!read_coordinates(line, 1, 4, numbers, error))
        return false;
    if (numbers[2] <= 0)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the radius must be more than 0");
    return dig(g, numbers[0], numbers[1], numbers[2], numbers[3], error);
}

bool run_dig(game *g, const words *line, talus_error *error)
{
    (void)line;
    const talus_terrain *const terrain = g->scene->terrain;
    const talus_view view = talus_view_of(&g->camera);
    talus_vec3 hit;
    if (!talus_terrain_ray(terrain, view.eye, view.forward, &hit))
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "there is no ground at the centre of the picture");
    /* About the same size on screen from any distance. */
    const double cell = talus_max(terrain->cell_x, terrain->cell_y);
    const double radius =
        talus_clamp(0.1 * talus_vec3_length(talus_vec3_sub(hit, view.eye)), 3 * cell, 64 * cell);
    if (!dig(g, hit.x, hit.y, radius, 0.45 * radius, error))
        return false;
    game_print(g, MESSAGE_REPLY, "crater %.7g %.7g %.5g %.5g", hit.x, hit.y, radius, 0.45 * radius);
    return true;
}

bool check_on_terrain(const talus_terrain *terrain, double x, double y, talus_error *error)
{
    const talus_vec3 half = talus_vec3_scale(talus_terrain_extent(terrain), 0.5);
    return talus_terrain_contains(terrain, x, y) ||
           talus_fail(error, TALUS_ERROR_ARGUMENT,
                      "%.10g %.10g is outside the terrain, which reaches %.10g either way in x and "
                      "%.10g in y",
                      x, y, half.x, half.y);
}

bool run_height(game *g, const words *line, talus_error *error)
{
    double at[2];
    if (!read_coordinates(line, 1, 2, at, error) ||
        !check_on_terrain(g->scene->terrain, at[0], at[1], error))
        return false;
    game_print(g, MESSAGE_REPLY, "%.10g", talus_terrain_height(g->scene->terrain, at[0], at[1]));
    return true;
}

bool run_ray(game *g, const words *line, talus_error *error)
{
    double numbers[6];
    if (!read_coordinates(line, 1, 6, numbers, error))
        return false;
    const talus_vec3 origin = {numbers[0], numbers[1], numbers[2]},
                     direction = {numbers[3], numbers[4], numbers[5]};
    if (direction.x == 0 && direction.y == 0 && direction.z == 0)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "0 0 0 is no direction");
    talus_vec3 hit;
    if (talus_terrain_ray(g->scene->terrain, origin, direction, &hit))
        game_print(g, MESSAGE_REPLY, "%.10g %.10g %.10g", hit.x, hit.y, hit.z);
    else
        game_print(g, MESSAGE_REPLY, "miss");
    return true;
}

bool run_camera(game *g, const words *line, talus_error *error)
{
    talus_camera *const camera = &g->camera;
    if (line->count == 1) {
        game_print(g, MESSAGE_REPLY, "%.10g %.10g %.10g %.10g %.10g", camera->position.x,
                   camera->position.y, camera->position.z, camera->heading, camera->pitch);
        return true;
    }
    if (line->count < 6)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "too few arguments");
    double numbers[4], pitch;
    if (!read_coordinates(line, 1, 4, numbers, error) ||
        !word_to_number(line->at[5], (number_range){-90, 90, false}, &pitch, error))
        return false;
    camera->position = (talus_vec3){numbers[0], numbers[1], numbers[2]};
    camera->heading = numbers[3];
    camera->pitch = pitch;
    g->camera_teleported = true;
    return true;
}

bool run_centre(game *g, const words *line, talus_error *error)
{
    (void)line;
    (void)error;
    const talus_terrain *const terrain = g->scene ? g->scene->terrain : NULL;
    const double lowest =
        (terrain ? talus_terrain_height(terrain, 0, 0) : 0) + 0.02 * flight_world_size(terrain);
    g->camera.position = (talus_vec3){0, 0, talus_max(g->camera.position.z, lowest)};
    g->camera_teleported = true;
    return true;
}
