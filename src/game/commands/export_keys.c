#include "game/commands/export_keys.h"

#include "math/scalar.h"
#include "talus/mesh.h"
#include "util/error.h"

#include <string.h>

static bool read_error(void *values, const char *value, talus_error *error)
{
    export_request *const request = values;
    if (!word_to_number(value, (number_range){0, 1e12, false}, &request->error, error))
        return false;
    request->error = talus_max(request->error, TALUS_EXACT);
    return true;
}

static bool read_triangles(void *values, const char *value, talus_error *error)
{
    export_request *const request = values;
    return word_to_number(value, (number_range){2, 4e9, true}, &request->triangles, error);
}

static bool read_base(void *values, const char *value, talus_error *error)
{
    export_request *const request = values;
    return word_to_number(value, (number_range){1e-9, TALUS_MAX_HEIGHT, false}, &request->base,
                          error);
}

static bool read_width(void *values, const char *value, talus_error *error)
{
    export_request *const request = values;
    const number_range widths = {TALUS_MIN_PRINT_WIDTH, TALUS_MAX_PRINT_WIDTH, false};
    return word_to_number(value, widths, &request->width, error);
}

static bool read_counts(const char *value, int least, int *across, int *down, talus_error *error)
{
    double pair[2];
    if (!word_to_pair(value, 'x', (number_range){least, TALUS_MAX_SIDE, true}, pair, error))
        return false;
    *across = (int)pair[0];
    *down = (int)pair[1];
    return true;
}

static bool read_tiles(void *values, const char *value, talus_error *error)
{
    export_request *const request = values;
    return read_counts(value, 1, &request->tile_columns, &request->tile_rows, error);
}

static bool read_size(void *values, const char *value, talus_error *error)
{
    export_request *const request = values;
    return read_counts(value, 2, &request->map_width, &request->map_height, error);
}

static const choice METHODS[] = {{"roam", METHOD_ROAM}, {"tin", METHOD_TIN}, {0}};
static const choice MAPS[] = {{"height", TALUS_MAP_HEIGHT},
                              {"colour", TALUS_MAP_COLOUR},
                              {"color", TALUS_MAP_COLOUR},
                              {"normal", TALUS_MAP_NORMAL},
                              {0}};

/* Those for meshes come before `tiles`, and those for maps after it. */
const command_key EXPORT_KEYS[] = {
    {"method", "Meshes: tin needs far fewer triangles; width= and tiles= imply it",
     KEY_CHOICE(METHODS, export_request, method)},
    {"error", "Meshes: the most that a sample may be off; variance, or 0.05 mm in a print",
     KEY_READ("E", read_error)},
    {"triangles", "Meshes: the most to use, not counting walls and floors",
     KEY_READ("N", read_triangles)},
    {"base", "Meshes: a solid, this thick under the lowest point; 3 mm in a print",
     KEY_READ("B", read_base)},
    {"width", "Meshes: a print this wide from west to east; error= and base= are then in mm",
     KEY_READ("MM", read_width)},
    {"tiles", "Cut it into NAME_ROW_COLUMN files that share their edges",
     KEY_READ("COLUMNSxROWS", read_tiles)},
    {"size", "Maps: resample each file to this many pixels a side", KEY_READ("N|WxH", read_size)},
    {"map", "Maps: what a .png holds. In a normal map, green is north",
     KEY_CHOICE(MAPS, export_request, map)},
    {0},
};

/* The one kind of file that a valid argument is for, or TALUS_EXPORT_NONE if it is for both. */
static talus_export_kind kind_for(const char *word)
{
    const command_key *const key = key_find(EXPORT_KEYS, word);
    const command_key *const tiles = key_find(EXPORT_KEYS, "tiles=");
    if (key == tiles)
        return TALUS_EXPORT_NONE;
    return key && key > tiles ? TALUS_EXPORT_MAP : TALUS_EXPORT_MESH;
}

static bool read_argument(export_request *request, const char *path, const char *word,
                          talus_error *error)
{
    if (word_is(word, "view"))
        request->view = true;
    else if (!strchr(word, '='))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "'%.60s' is neither view nor key=value; put a name with spaces in double "
                          "quotes",
                          word);
    else if (!key_read(EXPORT_KEYS, word, request, error))
        return false;
    const talus_export_kind kind = kind_for(word);
    if (kind == TALUS_EXPORT_NONE || kind == request->kind)
        return true;
    const bool for_mesh = kind == TALUS_EXPORT_MESH;
    return talus_fail(error, TALUS_ERROR_ARGUMENT, "%.60s is for %s, and %s is a %s", word,
                      for_mesh ? "meshes" : "maps", path, for_mesh ? "map" : "mesh");
}

static bool choose_method(export_request *request, talus_error *error)
{
    const bool tiled = request->tile_columns > 0;
    if (request->view && (request->error > 0 || request->triangles > 0))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "view is the mesh as it is, and takes no error= or triangles=");
    if (request->view && request->method == METHOD_TIN)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "view is the ROAM mesh, and cannot be a TIN");
    if (request->method == METHOD_AUTO)
        request->method =
            !request->view && (tiled || request->width > 0) ? METHOD_TIN : METHOD_ROAM;
    return !tiled || request->method == METHOD_TIN ||
           talus_fail(error, TALUS_ERROR_ARGUMENT,
                      "tiles= needs method=tin: ROAM's triangles would cross the tiles' edges");
}

bool export_request_read(export_request *request, const words *line, talus_error *error)
{
    const char *const path = line->at[1];
    *request = (export_request){.kind = talus_export_kind_of(path, error)};
    if (request->kind == TALUS_EXPORT_NONE)
        return false;
    for (int i = 2; i < line->count; i++)
        if (!read_argument(request, path, line->at[i], error))
            return false;
    return request->kind == TALUS_EXPORT_MAP || choose_method(request, error);
}
