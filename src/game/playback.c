#include "game/playback.h"

#include "game/eye.h"
#include "game/parameters.h"
#include "graphics/scene_queries.h"
#include "math/camera.h"

static double ground_at(void *user, double x, double y)
{
    const game *const g = user;
    const talus_cast_settings layout = game_cast_settings(g);
    return talus_voxel_world_height(scene_exact_terrain(g->scene), &layout, x, y);
}

talus_camera_path_desc playback_ground(game *g)
{
    return (talus_camera_path_desc){.size = sizeof(talus_camera_path_desc),
                                    .terrain = g->scene ? scene_exact_terrain(g->scene) : NULL,
                                    .ground = g->scene ? ground_at : NULL,
                                    .user = g};
}

talus_camera_path *playback_make_path(game *g, talus_error *error)
{
    if (g->path.count < 2) {
        talus_error_set(error, TALUS_ERROR_UNSUPPORTED,
                        "there is no path yet; try path orbit 10, or path add at two places");
        return NULL;
    }
    const talus_camera_path_desc ground = playback_ground(g);
    return talus_camera_path_create(&ground, g->path.keys, g->path.count, error);
}

void playback_place_camera(game *g, const talus_camera_path *path, double seconds)
{
    talus_camera_path_at(path, seconds, &g->camera);
    eye_settle(g);
}

bool playback_start(game *g, talus_error *error)
{
    g->playing = (playback){playback_make_path(g, error), -1, g->camera};
    return g->playing.path != NULL;
}

void playback_interrupt(game *g)
{
    if (g->playing.path)
        game_print(g, MESSAGE_REPLY, "play: stopped");
    playback_stop(&g->playing);
}

static bool was_moved(const game *g)
{
    talus_camera placed = g->playing.placed;
    placed.fov = g->camera.fov;
    placed.width = g->camera.width;
    placed.height = g->camera.height;
    return !talus_camera_equal(&placed, &g->camera);
}

void playback_advance(game *g, double seconds)
{
    playback *const playing = &g->playing;
    if (!playing->path)
        return;
    const bool starts = playing->seconds < 0;
    if (!starts && was_moved(g)) {
        playback_interrupt(g);
        return;
    }
    const double length = talus_camera_path_describe(playing->path).seconds;
    playing->seconds = starts ? 0 : playing->seconds + seconds;
    const bool ends = playing->seconds >= length;
    playback_place_camera(g, playing->path, ends ? length : playing->seconds);
    playing->placed = g->camera;
    g->camera_teleported = true; /* a path keeps to no speed limit */
    if (ends)
        playback_stop(playing);
}

void playback_stop(playback *playing)
{
    talus_camera_path_destroy(playing->path);
    *playing = (playback){0};
}
