/* The commands that make a camera path and fly it. */
#include "game/commands/arguments.h"
#include "game/commands/groups.h"
#include "game/hud/map_legend.h"
#include "game/parameters.h"
#include "math/scalar.h"
#include "util/memory.h"

#include <math.h>
#include <string.h>

static const double DEFAULT_KEY_SECONDS = 3;
static const number_range LENGTHS = {1e-3, TALUS_MAX_KEY_SECONDS, false};

static bool add_key(game *g, const words *line, talus_error *error)
{
    key_frames *const path = &g->path;
    const number_range range = {path->count ? TALUS_MIN_KEY_SECONDS : 0, TALUS_MAX_KEY_SECONDS,
                                false};
    double seconds = DEFAULT_KEY_SECONDS;
    if (line->count > 2 && !word_to_number(line->at[2], range, &seconds, error))
        return false;
    if (path->count == TALUS_MAX_KEY_FRAMES)
        return talus_fail(error, TALUS_ERROR_LIMIT, "a path has at most %d key frames",
                          TALUS_MAX_KEY_FRAMES);
    if (!talus_reserve(&path->keys, &path->capacity, path->count + 1, sizeof *path->keys, error))
        return false;
    path->keys[path->count] = (talus_key_frame){path->count ? seconds : 0, g->camera.position,
                                                g->camera.heading, g->camera.pitch};
    path->count++;
    return true;
}

/* Replaces the game's key frames with those of a path, which may be NULL, and destroys that. */
static bool adopt_keys(game *g, talus_camera_path *made, talus_error *error)
{
    const talus_camera_path_info info = talus_camera_path_describe(made);
    const bool adopted = made && talus_reserve(&g->path.keys, &g->path.capacity, info.key_count,
                                               sizeof *info.keys, error);
    if (adopted) {
        memcpy(g->path.keys, info.keys, info.key_count * sizeof *info.keys);
        g->path.count = info.key_count;
    }
    talus_camera_path_destroy(made);
    return adopted;
}

/* The parts of the longest feature in a file. Returns how many, which is 0 if it has no lines. */
static size_t longest_feature(const talus_track *track, const talus_track_line **parts)
{
    const talus_track_info info = talus_track_describe(track);
    size_t count = 0;
    double longest = 0;
    for (size_t first = 0, end = 0; first < info.line_count; first = end) {
        double length = 0;
        for (; end < info.line_count && info.lines[end].name == info.lines[first].name; end++) {
            const talus_vec2 *const points = info.lines[end].points;
            for (size_t i = 1; i < info.lines[end].count; i++)
                length += hypot(points[i].x - points[i - 1].x, points[i].y - points[i - 1].y);
        }
        if (length > longest) {
            longest = length;
            *parts = &info.lines[first];
            count = end - first;
        }
    }
    return count;
}

static bool follow_track(game *g, double seconds, talus_error *error)
{
    const talus_camera_path_desc ground = playback_ground(g);
    for (int i = g->scene ? g->scene->annotations.track_count : 0; i-- > 0;) {
        const talus_track_line *parts = NULL;
        const size_t count = longest_feature(g->scene->annotations.tracks[i].track, &parts);
        if (count > 0)
            return adopt_keys(g, talus_camera_path_track(&ground, parts, count, seconds, error),
                              error);
    }
    return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                      "there is no track with a line to follow; read one with track FILE");
}

static bool make_turntable(game *g, double seconds, talus_error *error)
{
    enum { GENTLEST_PITCH = -20 }; /* from lower down, the ground would be a sliver */
    if (!check_terrain(g, error))
        return false;
    talus_camera camera = hud_camera_clear_of_legend(g);
    camera.pitch = talus_min(camera.pitch, GENTLEST_PITCH);
    const talus_camera_path_desc ground = playback_ground(g);
    const bool sides = game_is_on(g, SETTING_SIDES);
    return adopt_keys(g, talus_camera_path_turntable(&ground, &camera, sides, seconds, error),
                      error);
}

static void print_path(game *g)
{
    double seconds = 0;
    for (size_t i = 0; i < g->path.count; i++)
        seconds += g->path.keys[i].seconds;
    game_print(g, MESSAGE_REPLY, "path: %zu key frame%s, %.6g seconds", g->path.count,
               g->path.count == 1 ? "" : "s", seconds);
}

static bool change_path(game *g, const words *line, talus_error *error)
{
    enum { ADD, CLEAR, ORBIT, TRACK, TURNTABLE };
    static const choice VERBS[] = {{"add", ADD},     {"clear", CLEAR},         {"orbit", ORBIT},
                                   {"track", TRACK}, {"turntable", TURNTABLE}, {0}};
    int verb;
    if (!word_to_choice(line->at[1], VERBS, &verb, error))
        return false;
    if (verb == ADD)
        return add_key(g, line, error);
    if (line->count != (verb == CLEAR ? 2 : 3))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "wrong number of arguments");
    if (verb == CLEAR) {
        g->path.count = 0;
        return true;
    }
    double seconds;
    if (!word_to_number(line->at[2], LENGTHS, &seconds, error))
        return false;
    if (verb == TRACK)
        return follow_track(g, seconds, error);
    if (verb == TURNTABLE)
        return make_turntable(g, seconds, error);
    const talus_camera_path_desc ground = playback_ground(g);
    return adopt_keys(g, talus_camera_path_orbit(&ground, &g->camera, seconds, error), error);
}

static bool run_path(game *g, const words *line, talus_error *error)
{
    if (line->count > 1 && !change_path(g, line, error))
        return false;
    if (line->count == 1 || game_is_typed(g))
        print_path(g);
    return true;
}

static bool run_play(game *g, const words *line, talus_error *error)
{
    (void)line;
    if (!playback_start(g, error))
        return false;
    g->con.open = false; /* it would cover the flight, and take the keys that stop it */
    /* Headless and offline, frames take no time. */
    while (!g->win && !game_is_online(g) && g->playing.path)
        playback_advance(g, INFINITY);
    return true;
}

const command PATH_COMMANDS[] = {
    {"path", "add [SECONDS]|orbit SECONDS|turntable SECONDS|track SECONDS|clear",
     "Make a camera path. add makes the camera a key frame, 3 seconds or that long after the last. "
     "orbit goes once round the point in view, turntable round the whole terrain, and track along "
     "the last track",
     RUN(run_path, 0, 2)},
    {"play", "", "Fly the path. Any flying input stops it", RUN(run_play, 0, 0)},
    {0},
};
