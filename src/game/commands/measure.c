/* Commands that measure the ground. */
#include "game/commands/arguments.h"
#include "game/commands/groups.h"
#include "game/json.h"
#include "graphics/scene_queries.h"

#include <math.h>

/* NaN becomes null. */
static void add_number(json *line, const char *key, int digits, double number)
{
    json_add(line, "%s\"%s\": ", line->length > 0 ? ", " : "{", key);
    if (isnan(number))
        json_add(line, "null");
    else
        json_add(line, "%.*g", digits, number + 0); /* never -0 */
}

/* Rounded here, or a bearing just west of north would be printed as 360. */
static void add_bearing(json *line, const char *key, double bearing)
{
    add_number(line, key, 10, fmod(round(bearing * 1e6) / 1e6, 360));
}

static void add_flag(json *line, const char *key, bool flag)
{
    json_add(line, ", \"%s\": %s", key, flag ? "true" : "false");
}

static bool run_probe(game *g, const words *line, talus_error *error)
{
    talus_vec2 at;
    talus_probe probe;
    if (!read_position(g, line, 1, &at, error) || !scene_probe(g->scene, at, &probe, error))
        return false;
    json reply = {0};
    add_number(&reply, "x", 10, at.x);
    add_number(&reply, "y", 10, at.y);
    add_number(&reply, "lat", 11, probe.degrees.latitude);
    add_number(&reply, "lon", 12, probe.degrees.longitude);
    add_number(&reply, "height", 9, probe.height);
    add_flag(&reply, "void", probe.invented);
    add_number(&reply, "slope", 7, probe.slope);
    add_bearing(&reply, "aspect", probe.aspect);
    game_print(g, MESSAGE_REPLY, "%s}", reply.text);
    return true;
}

static void print_profile(game *g, const talus_profile *profile)
{
    json reply = {0};
    add_number(&reply, "distance", 11, profile->distance);
    add_number(&reply, "ground_distance", 11, profile->ground_distance);
    add_bearing(&reply, "bearing", profile->bearing);
    add_number(&reply, "rise", 9, profile->rise);
    add_flag(&reply, "visible", profile->visible);
    add_number(&reply, "ascent", 9, profile->ascent);
    add_number(&reply, "descent", 9, profile->descent);
    add_flag(&reply, "void", profile->invented);
    game_print(g, MESSAGE_REPLY, "%s}", reply.text);
    if (profile->invented)
        game_print(g, MESSAGE_WARNING,
                   "the line crosses ground that has no data, whose heights are invented");
    if (g->win && !game_is_on(g, SETTING_OVERLAY))
        console_print(&g->con, MESSAGE_REPLY, "overlay on, or the Tab key, shows the profile");
}

static bool run_measure(game *g, const words *line, talus_error *error)
{
    if (line->count == 2 && word_is(line->at[1], "clear")) {
        talus_profile_release(&g->profile);
        return true;
    }
    if (line->count < 5)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "too few arguments");
    const char *const path = line->count > 5 ? line->at[5] : NULL;
    const talus_terrain *const terrain = g->scene->terrain;
    talus_vec2 from, to;
    talus_profile profile;
    if (!read_position(g, line, 1, &from, error) || !read_position(g, line, 3, &to, error) ||
        (path && !check_output(g, path, ".csv", error)) ||
        !scene_profile(g->scene, from, to, &profile, error))
        return false;
    if (path && !talus_profile_write(&profile, terrain, path, error)) {
        talus_profile_release(&profile);
        return false;
    }
    print_profile(g, &profile);
    talus_profile_release(&g->profile);
    g->profile = profile;
    g->profile_revision = talus_terrain_revision(terrain);
    return true;
}

const command MEASURE_COMMANDS[] = {
    {"probe", "X Y", "Print the position, height, slope and aspect there as JSON",
     .flags = NEEDS_TERRAIN, RUN(run_probe, 2, 2)},
    {"measure", "X Y X Y [FILE.csv]|clear",
     "Print the distance, bearing, rise and line of sight as JSON. The file and the overlay get "
     "the profile",
     .flags = NEEDS_TERRAIN | TAKES_FILE, RUN(run_measure, 1, 5)},
    {0},
};
