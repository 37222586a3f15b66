/* Commands that position the camera, and the settings of flight. */
#include "talus/camera.h"
#include "game/commands/arguments.h"
#include "game/commands/groups.h"
#include "game/eye.h"
#include "game/flight.h"
#include "game/hud/map_legend.h"
#include "game/parameters.h"
#include "graphics/scene_queries.h"
#include "math/scalar.h"
#include "talus/figure.h"

static bool run_camera(game *g, const words *line, talus_error *error)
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

static bool run_centre(game *g, const words *line, talus_error *error)
{
    (void)line;
    (void)error;
    const talus_terrain *const terrain = g->scene ? scene_exact_terrain(g->scene) : NULL;
    const double lowest =
        (terrain ? talus_terrain_height(terrain, 0, 0) : 0) + 0.02 * flight_world_size(terrain);
    g->camera.position = (talus_vec3){0, 0, talus_max(g->camera.position.z, lowest)};
    g->camera_teleported = true;
    return true;
}

static bool run_goto(game *g, const words *line, talus_error *error)
{
    talus_vec2 at;
    if (!read_position(g, line, 1, &at, error))
        return false;
    if (game_is_walking(g))
        g->camera.position = (talus_vec3){at.x, at.y, 0};
    else
        talus_camera_look_at(&g->camera, scene_exact_terrain(g->scene), at.x, at.y);
    g->camera_teleported = true;
    return true;
}

static bool run_frame(game *g, const words *line, talus_error *error)
{
    talus_camera fitted = hud_camera_clear_of_legend(g);
    fitted.heading = 0;
    /* Seen more from the side, the ground would be a sliver. */
    fitted.pitch = talus_min(fitted.pitch, -40);
    if (line->count == 2)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "too few arguments");
    if (line->count == 3 &&
        !(read_coordinates(line, 1, 1, &fitted.heading, error) &&
          word_to_number(line->at[2], (number_range){-90, 90, false}, &fitted.pitch, error)))
        return false;
    if (!setting_change(g, command_find(g->commands, "walk", error), "off", error))
        return false;
    (game_is_on(g, SETTING_SIDES) ? talus_camera_frame_sides
                                  : talus_camera_frame)(&fitted, g->scene->terrain);
    fitted.width = g->camera.width;
    g->camera = fitted;
    g->camera_teleported = true;
    return true;
}

static bool apply_walk(game *g, talus_error *error)
{
    (void)error;
    eye_land(g);
    return true;
}

static bool apply_fov(game *g, talus_error *error)
{
    (void)error;
    g->camera.fov = game_number(g, SETTING_FOV);
    return true;
}

static bool run_reverse(game *g, const words *line, talus_error *error)
{
    const char *const opposite = game_is_on(g, SETTING_REVERSE) ? "off" : "on";
    const command *const row = command_find(g->commands, "reverse", error);
    return line->count > 1 ? setting_change(g, row, line->at[1], error)
                           : setting_change_and_print(g, row, opposite, error);
}

const command CAMERA_COMMANDS[] = {
    {"camera", "X Y Z HEADING PITCH", "Place the camera, or print where it is",
     RUN(run_camera, 0, 5)},
    {"centre", "", "Move the camera over the origin", RUN(run_centre, 0, 0)},
    {"goto", "X Y", "Look at that place from a fitting distance. On foot, stand there",
     .flags = NEEDS_TERRAIN, RUN(run_goto, 2, 2)},
    {"frame", "[HEADING PITCH]", "Fit all the ground that has data into the picture",
     .flags = NEEDS_TERRAIN, RUN(run_frame, 0, 2)},
    {"fov", "DEGREES", "The vertical field of view", REAL(FOV, "60", 1, 179), .apply = apply_fov},
    {"speed", "UNITS_PER_SECOND", "The speed of flying and walking", REAL(SPEED, "auto", 1e-6, 1e9),
     .choices = ONLY_AUTO},
    {"walk", "", "Move on the ground, with the eye 1.7 m up", .flags = HOLDS_CAMERA,
     CHOICE(WALK, "off", ON_OR_OFF), .apply = apply_walk},
    {"sensitivity", "K", "How far the mouse turns the camera", REAL(SENSITIVITY, "1", 0.01, 100)},
    {"reverse", "", "Swap the mouse's up and down; alone, it toggles",
     CHOICE(REVERSE, "off", ON_OR_OFF), .run = run_reverse},
    {0},
};
