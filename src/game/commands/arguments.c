#include "game/commands/arguments.h"

#include "math/camera.h"
#include "math/vector.h"

bool check_terrain(const game *g, talus_error *error)
{
    return g->scene || talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                                  "there is no terrain; load or generate one first");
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

bool read_coordinates(const words *line, int first, int count, double *numbers, talus_error *error)
{
    const number_range anywhere = {-TALUS_MAX_COORDINATE, TALUS_MAX_COORDINATE, false};
    for (int i = 0; i < count; i++)
        if (!word_to_number(line->at[first + i], anywhere, &numbers[i], error))
            return false;
    return true;
}

bool read_json_flag(const words *line, bool *as_json, talus_error *error)
{
    static const choice FORMATS[] = {{"json", true}, {0}};
    int value = false;
    const bool read = line->count == 1 || word_to_choice(line->at[1], FORMATS, &value, error);
    *as_json = value;
    return read;
}
