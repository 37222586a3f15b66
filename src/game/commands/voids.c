/* The settings for ground that has no data, and for water. */
#include "game/commands/groups.h"
#include "game/flight.h"
#include "game/parameters.h"

/* Everyone in a match must have the same heights, and `voids sea` changes them. */
static bool check_may_change_heights(const game *g, talus_error *error)
{
    const bool floods = game_void_mode(g) == TALUS_VOIDS_SEA ||
                        talus_terrain_void_mode(g->scene->terrain) == TALUS_VOIDS_SEA;
    if (floods && game_is_online(g) && talus_terrain_describe(g->scene->terrain).voids > 0)
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "everyone must have the same terrain; disconnect first");
    return true;
}

/* A camera that was flying above the old water stays above the new. */
static void keep_camera_dry(game *g, double old_surface)
{
    const talus_terrain *const terrain = g->scene->terrain;
    talus_vec3 *const eye = &g->camera.position;
    const double surface = talus_voxel_world_height(terrain, NULL, eye->x, eye->y);
    if (g->win && eye->z >= old_surface && eye->z < surface) {
        eye->z = surface + 0.01 * flight_world_size(terrain);
        g->camera_teleported = true;
    }
}

static bool apply(game *g, talus_error *error)
{
    if (!g->scene)
        return true;
    talus_terrain *const terrain = g->scene->terrain;
    const talus_vec3 eye = g->camera.position;
    const double old_surface = talus_voxel_world_height(terrain, NULL, eye.x, eye.y);
    if (!check_may_change_heights(g, error) ||
        !talus_terrain_set_voids(terrain, game_void_mode(g), error) ||
        !talus_terrain_set_sea(terrain, game_sea(g), error))
        return false;
    talus_paged_sync(g->scene->paged);
    game_update_profile(g);
    keep_camera_dry(g, old_surface);
    return true;
}

static const choice VOID_MODES[] = {{"auto", TALUS_VOIDS_AUTO},
                                    {"fill", TALUS_VOIDS_FILL},
                                    {"hole", TALUS_VOIDS_HOLE},
                                    {"sea", TALUS_VOIDS_SEA},
                                    {0}};

const command VOID_COMMANDS[] = {
    {"voids", "", "Ground with no data; auto draws large areas and those on the edge as holes",
     .flags = AFFECTS_GROUND, CHOICE(VOIDS, "auto", VOID_MODES), .apply = apply},
    {"sea", "LEVEL", "The water's height; auto colours a sea floor below 0",
     .flags = AFFECTS_GROUND, REAL(SEA, "auto", -TALUS_MAX_HEIGHT, TALUS_MAX_HEIGHT),
     .choices = AUTO_OR_OFF, .apply = apply},
    {0},
};
