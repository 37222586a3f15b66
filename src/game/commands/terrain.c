/* Commands that query or edit the loaded terrain. */
#include "game/commands/arguments.h"
#include "game/commands/groups.h"
#include "game/flight.h"
#include "game/parameters.h"
#include "game/saved_words.h"
#include "game/task.h"
#include "graphics/scene_queries.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "talus/voids.h"

#include <stdio.h>

static void show_texture(const game *g, char *text, size_t size)
{
    if (*g->texture_path && g->more_textures > 0)
        snprintf(text, size, "%.4000s and %d more", g->texture_path, g->more_textures);
    else
        snprintf(text, size, "%s", *g->texture_path ? g->texture_path : "auto");
}

static void print_note(void *user, bool warning, const char *text)
{
    game_print(user, warning ? MESSAGE_WARNING : MESSAGE_REPLY, "%s", text);
}

static bool run_texture(game *g, const words *line, talus_error *error)
{
    const bool automatic = line->count == 2 && word_is(line->at[1], "auto");
    if (automatic && !*g->texture_path)
        return true;
    if (!check_terrain(g, error))
        return false;
    const talus_drape_desc desc = {.size = sizeof desc,
                                   .paths = line->at + 1,
                                   .path_count = (size_t)line->count - 1,
                                   .notes = {print_note, g}};
    if (!scene_update_surface(g->scene, g->sun, game_compute(g), error) ||
        !scene_drape(g->scene, automatic ? NULL : &desc, error))
        return false;
    talus_sources_remove(game_sources(g), g->texture_path);
    snprintf(g->texture_path, sizeof g->texture_path, "%s", automatic ? "" : line->at[1]);
    g->more_textures = line->count - 2;
    history_add(g,
                history_step_make(STEP_TEXTURE, line, desc.paths, automatic ? 0 : desc.path_count));
    if (!automatic && g->scene->colouring != TALUS_COLOUR_NATURAL)
        game_print(g, MESSAGE_WARNING, "the picture shows only with colour natural");
    return true;
}

static bool is_above_ground(const game *g)
{
    const talus_vec3 eye = g->camera.position;
    return eye.z >= talus_terrain_height(scene_exact_terrain(g->scene), eye.x, eye.y);
}

static bool apply_exaggerate(game *g, talus_error *error)
{
    if (!g->scene)
        return true;
    talus_terrain *const terrain = g->scene->terrain;
    talus_camera first_view = g->camera; /* with its present size and field of view */
    first_view.position = g->first_view.position;
    first_view.heading = g->first_view.heading;
    first_view.pitch = g->first_view.pitch;
    const bool unmoved = talus_camera_equal(&first_view, &g->camera);
    const bool was_above = is_above_ground(g);
    if (!talus_terrain_exaggerate(terrain, game_number(g, SETTING_EXAGGERATE), error))
        return false;
    talus_paged_sync(g->scene->paged);
    const talus_terrain_info info = talus_terrain_describe(terrain);
    /* A camera that is still at the first view, or is flying above the ground, stays above it. */
    if (unmoved)
        game_go_to_first_view(g);
    else if (g->win && was_above && !is_above_ground(g))
        g->camera.position.z = info.max * info.exaggeration + 0.01 * flight_world_size(terrain);
    g->camera_teleported = true;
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
    if (!talus_terrain_crater(g->scene->terrain, x, y, radius, depth, error))
        return false;
    game_update_profile(g);
    const number_text numbers[] = {saved_number(x), saved_number(y), saved_number(radius),
                                   saved_number(depth)};
    const char *const edit[] = {"crater", numbers[0].text, numbers[1].text, numbers[2].text,
                                numbers[3].text};
    history_add(g, history_step_make(STEP_EDIT, &(words){.count = 5, .at = edit}, NULL, 0));
    return true;
}

static bool run_crater(game *g, const words *line, talus_error *error)
{
    double numbers[4];
    if (!read_coordinates(line, 1, 4, numbers, error))
        return false;
    if (numbers[2] <= 0)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the radius must be more than 0");
    return dig(g, numbers[0], numbers[1], numbers[2], numbers[3], error);
}

static bool run_dig(game *g, const words *line, talus_error *error)
{
    (void)line;
    const talus_terrain *const terrain = g->scene->terrain;
    const talus_view view = talus_view_of(&g->camera);
    talus_vec3 hit;
    if (!talus_terrain_ray(terrain, view.eye, view.forward, &hit))
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "there is no ground at the centre of the picture");
    const talus_terrain_info info = talus_terrain_describe(terrain);
    /* About the same size on screen from any distance. */
    const double cell = talus_max(info.cell_x, info.cell_y);
    const double radius =
        talus_clamp(0.1 * talus_vec3_length(talus_vec3_sub(hit, view.eye)), 3 * cell, 64 * cell);
    if (!dig(g, hit.x, hit.y, radius, 0.45 * radius, error))
        return false;
    game_print(g, MESSAGE_REPLY, "crater %.7g %.7g %.5g %.5g", hit.x, hit.y, radius, 0.45 * radius);
    return true;
}

static void warn_if_invented(game *g, double x, double y)
{
    if (talus_terrain_is_invented(scene_exact_terrain(g->scene), x, y))
        game_print(g, MESSAGE_WARNING,
                   "%.7g %.7g is in a void: the file has no data there, and the height is invented",
                   x, y);
}

static bool run_height(game *g, const words *line, talus_error *error)
{
    talus_vec2 at;
    double z;
    if (!read_position(g, line, 1, &at, error) || !scene_height(g->scene, at, &z, error))
        return false;
    game_print(g, MESSAGE_REPLY, "%.10g", z);
    warn_if_invented(g, at.x, at.y);
    return true;
}

static bool run_ray(game *g, const words *line, talus_error *error)
{
    double numbers[6];
    if (!read_coordinates(line, 1, 6, numbers, error))
        return false;
    const talus_vec3 origin = {numbers[0], numbers[1], numbers[2]},
                     direction = {numbers[3], numbers[4], numbers[5]};
    if (direction.x == 0 && direction.y == 0 && direction.z == 0)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "0 0 0 is no direction");
    talus_vec3 hit;
    if (!scene_ray(g->scene, origin, direction, &hit, error))
        return false;
    if (!isnan(hit.x)) {
        game_print(g, MESSAGE_REPLY, "%.10g %.10g %.10g", hit.x, hit.y, hit.z);
        warn_if_invented(g, hit.x, hit.y);
    } else {
        game_print(g, MESSAGE_REPLY, "miss");
    }
    return true;
}

const command TERRAIN_COMMANDS[] = {
    {"texture", "FILE...|auto", "Drape a picture or tiles of one, or colour by height and slope",
     .flags = TAKES_FILE, RUN(run_texture, 1, TALUS_MAX_JOINED), .show = show_texture},
    {"exaggerate", "K", "Scale the world's z", .flags = AFFECTS_GROUND,
     REAL(EXAGGERATE, "1", TALUS_MIN_EXAGGERATION, TALUS_MAX_EXAGGERATION),
     .apply = apply_exaggerate},
    {"crater", "X Y RADIUS DEPTH", "Dig a bowl, or with a negative depth raise a hill",
     .flags = NEEDS_TERRAIN | NEEDS_RESIDENT, RUN(run_crater, 4, 4)},
    {"dig", "", "Dig a crater at the centre of the picture",
     .flags = NEEDS_TERRAIN | NEEDS_RESIDENT, RUN(run_dig, 0, 0)},
    {"height", "X Y", "Print the ground's height there", .flags = NEEDS_TERRAIN,
     RUN(run_height, 2, 2)},
    {"ray", "X Y Z DX DY DZ", "Print where a ray first meets the ground, or miss",
     .flags = NEEDS_TERRAIN, RUN(run_ray, 6, 6)},
    {0},
};
