#include "game/commands/arguments.h"

#include "math/camera.h"
#include "math/vector.h"
#include "talus/georeference.h"
#include "util/file.h"
#include "util/output.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

bool check_terrain(const game *g, talus_error *error)
{
    return g->scene || talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                                  "there is no terrain; load or generate one first");
}

bool check_resident(const game *g, talus_error *error)
{
    return !game_paged(g) ||
           talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                      "this needs the whole terrain in memory, and it is paged; load a part with "
                      "bbox= or window=, or all of it with paged=off");
}

bool check_output(const game *g, const char *path, const char *ending, talus_error *error)
{
    if (!talus_path_ends_with(path, ending))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "%.500s: the name must end in %s", path,
                          ending);
    return talus_output_check(path, game_sources(g), error);
}

static talus_lat_lon degrees_at(const talus_terrain *terrain, talus_vec2 at)
{
    talus_lat_lon degrees = {NAN, NAN};
    talus_terrain_to_degrees(terrain, &at, 1, &degrees, NULL);
    return degrees;
}

static bool check_on_terrain(const talus_terrain *terrain, double x, double y, talus_error *error)
{
    if (talus_terrain_contains(terrain, x, y))
        return true;
    char in_degrees[200] = "";
    const talus_lat_lon degrees = degrees_at(terrain, (talus_vec2){x, y});
    talus_degree_bounds box;
    if (!isnan(degrees.latitude) && talus_terrain_degree_bounds(terrain, &box, NULL))
        snprintf(in_degrees, sizeof in_degrees,
                 "; that is @%.8g,%.8g, and the terrain has latitudes from %.7g to %.7g and "
                 "longitudes from %.7g to %.7g",
                 degrees.latitude, degrees.longitude, box.south, box.north, box.west, box.east);
    const talus_vec3 half = talus_vec3_scale(talus_terrain_extent(terrain), 0.5);
    return talus_fail(error, TALUS_ERROR_ARGUMENT,
                      "%.10g %.10g is outside the terrain, which reaches %.10g either way in x and "
                      "%.10g in y%s",
                      x, y, half.x, half.y, in_degrees);
}

/* A signed number, or an unsigned one followed by one of two letters, of which the second negates.
 */
static bool read_angle(const char *text, size_t length, const char letters[2], double limit,
                       double *angle)
{
    const int last = length > 0 ? toupper((unsigned char)text[length - 1]) : 0;
    const bool lettered = last == letters[0] || last == letters[1];
    char number[MAX_COMMAND_BYTES];
    snprintf(number, sizeof number, "%.*s", (int)(length - lettered), text);
    if (!word_to_number(number, (number_range){lettered ? 0 : -limit, limit, false}, angle, NULL))
        return false;
    *angle = last == letters[1] ? -*angle : *angle;
    return true;
}

static bool word_to_world(const game *g, const char *word, talus_vec2 *at, talus_error *error)
{
    const char *const comma = strchr(word, ',');
    talus_lat_lon degrees;
    if (!comma || !read_angle(word + 1, (size_t)(comma - word - 1), "NS", 90, &degrees.latitude) ||
        !read_angle(comma + 1, strlen(comma + 1), "EW", 360, &degrees.longitude))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "'%.60s' is not @LAT,LON: a latitude of at most 90 and then a longitude, "
                          "with no space, as in @36.1,-112.1 or @36.1N,112.1W",
                          word);
    return check_terrain(g, error) &&
           talus_terrain_from_degrees(g->scene->terrain, &degrees, 1, at, error) &&
           (!isnan(at->x) || talus_fail(error, TALUS_ERROR_ARGUMENT,
                                        "%.60s is outside the terrain's coordinate system", word));
}

/* Whether argument `index`, counted from 1, is the X of an `X Y` in any of the usage's forms. */
static bool starts_position(const char *usage, int index)
{
    int argument = 1;
    for (const char *at = usage; *at; at++) {
        if (argument == index && strncmp(at, "X Y", 3) == 0)
            return true;
        argument = *at == '|' ? 1 : argument + (*at == ' ');
    }
    return false;
}

static bool append_number(words *line, double number, talus_error *error)
{
    char text[32];
    snprintf(text, sizeof text, "%.17g", number);
    return words_append(line, text, error);
}

bool expand_degrees(const game *g, const char *usage, const words *line, words *expanded,
                    talus_error *error)
{
    expanded->count = 0;
    for (int i = 0; i < line->count; i++) {
        const char *const word = line->at[i];
        talus_vec2 at;
        const bool appended = word[0] == '@' && starts_position(usage, expanded->count)
                                  ? word_to_world(g, word, &at, error) &&
                                        append_number(expanded, at.x, error) &&
                                        append_number(expanded, at.y, error)
                                  : words_append(expanded, word, error);
        if (!appended)
            return false;
    }
    return true;
}

bool read_coordinates(const words *line, int first, int count, double *numbers, talus_error *error)
{
    const number_range anywhere = {-TALUS_MAX_COORDINATE, TALUS_MAX_COORDINATE, false};
    for (int i = 0; i < count; i++)
        if (!word_to_number(line->at[first + i], anywhere, &numbers[i], error))
            return false;
    return true;
}

bool read_position(const game *g, const words *line, int first, talus_vec2 *at, talus_error *error)
{
    double numbers[2];
    if (!read_coordinates(line, first, 2, numbers, error))
        return false;
    *at = (talus_vec2){numbers[0], numbers[1]};
    return check_on_terrain(g->scene->terrain, at->x, at->y, error);
}

bool read_json_flag(const words *line, bool *as_json, talus_error *error)
{
    static const choice FORMATS[] = {{"json", true}, {0}};
    int value = false;
    const bool read = line->count == 1 || word_to_choice(line->at[1], FORMATS, &value, error);
    *as_json = value;
    return read;
}
