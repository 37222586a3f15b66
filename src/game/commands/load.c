/* Commands that replace the terrain. */
#include "game/game.h"

#include <float.h>
#include <stdio.h>

static const number_range SIDE = {2, 1e9, true}; /* the library states the upper limit */
static const double READING_SHARE = 0.75;        /* of the progress bar */

static bool report_reading(void *user, double fraction)
{
    return task_report(user, READING_SHARE * fraction);
}

static void keep_note(void *user, bool warning, const char *text)
{
    background_task *const task = user;
    if (task->note_count == MAX_NOTES)
        return;
    task->notes[task->note_count].warning = warning;
    snprintf(task->notes[task->note_count++].text, sizeof task->notes->text, "%s", text);
}

static bool make_scene(background_task *task)
{
    talus_error *const error = &task->error;
    const talus_progress progress = {task_report, task};
    talus_terrain *const terrain = task->load.path ? talus_terrain_load(&task->load, error)
                                                   : talus_terrain_generate(&task->generate, error);
    if (!terrain)
        return false;
    talus_terrain_exaggerate(terrain, task->exaggeration, NULL);
    task->scene = scene_create(terrain, task->compute, error);
    return task->scene && talus_progress_report(progress, 0.85, error) &&
           (!task->bakes_surface ||
            scene_update_surface(task->scene, task->sun, task->compute, error)) &&
           talus_progress_report(progress, 0.95, error) &&
           (!task->packs_voxels ||
            scene_update_voxels(task->scene, &(talus_voxels_desc){task->look, task->compute},
                                error));
}

static void show_scene(game *g, background_task *task)
{
    const talus_terrain *const terrain = task->scene->terrain;
    game_print(g, MESSAGE_REPLY,
               "%s: %dx%d samples, cells of %.6g by %.6g, heights from %.7g to %.7g", task->path,
               terrain->width, terrain->height, terrain->cell_x, terrain->cell_y, terrain->min,
               terrain->max);

    const char *const slash = strrchr(task->path, '/');
    game_set_scene(g, task->scene, slash ? slash + 1 : task->path);
    task->scene = NULL;
}

static bool start(game *g, const talus_load_desc *load, const talus_generate_desc *generate,
                  const char *name, talus_error *error)
{
    background_task *const task = task_create(g, error);
    if (!task)
        return false;
    task->work = make_scene;
    task->finish = show_scene;
    snprintf(task->path, sizeof task->path, "%s", name);
    snprintf(task->label, sizeof task->label, "%s %.200s", load ? "Loading" : "Generating", name);
    const talus_progress progress = {report_reading, task};
    if (load) {
        task->load = *load;
        task->load.path = task->path;
        task->load.compute = task->compute;
        task->load.progress = progress;
        task->load.notes = (talus_notes){keep_note, task};
    } else {
        task->generate = *generate;
        task->generate.compute = task->compute;
        task->generate.progress = progress;
    }
    return task_start(g, task, error);
}

static bool read_size(const char *word, int *width, int *height, talus_error *error)
{
    double size[2];
    if (!word_to_pair(word, 'x', SIDE, size, error))
        return false;
    *width = (int)size[0];
    *height = (int)size[1];
    return true;
}

enum load_key { CELL, Z_SCALE, Z_OFFSET, NODATA, BITS, ENDIAN, ENCODING, UNITS, GRID };

static bool read_key(talus_load_desc *desc, enum load_key key, const char *value,
                     talus_error *error)
{
    const number_range any = {-1e12, 1e12, false};
    double numbers[2] = {0};
    int place = 0;
    bool read = false;
    switch (key) {
    case CELL:
        read = word_to_pair(value, ',', (number_range){TALUS_MIN_CELL, TALUS_MAX_CELL, false},
                            numbers, error);
        desc->cell_x = numbers[0];
        desc->cell_y = numbers[1];
        break;
    case Z_SCALE:
        read = word_to_number(value, any, &desc->z_scale, error) &&
               (desc->z_scale != 0 ||
                talus_fail(error, TALUS_ERROR_ARGUMENT, "0 would leave no heights"));
        break;
    case Z_OFFSET:
        read = word_to_number(value, any, &desc->z_offset, error);
        break;
    case NODATA:
        read = desc->has_nodata =
            word_to_number(value, (number_range){-DBL_MAX, DBL_MAX, false}, &desc->nodata, error);
        break;
    case BITS:
        read = word_to_choice(value, "8|16|32", &place, error);
        desc->bits = read ? 8 << place : 0;
        break;
    case ENDIAN:
        read = word_to_choice(value, "little|big", &place, error);
        desc->endian = (talus_endian)(TALUS_ENDIAN_LITTLE + place);
        break;
    case ENCODING:
        read = word_to_choice(value, "grey|terrain-rgb|terrarium", &place, error);
        desc->encoding = (talus_encoding)(TALUS_ENCODING_GREY + place);
        break;
    case UNITS:
        read = word_to_choice(value, "degrees|metres", &place, error);
        desc->units = (talus_units)(TALUS_UNITS_DEGREES + place);
        break;
    case GRID:
        read = word_to_number(value, SIDE, numbers, error);
        desc->grid = (int)numbers[0];
        break;
    }
    return read;
}

bool run_load(game *g, const words *line, talus_error *error)
{
    talus_load_desc desc = {0};
    for (int i = 2; i < line->count; i++) {
        const char *const word = line->at[i], *const equals = strchr(word, '=');
        if (!equals) {
            if (desc.width || !read_size(word, &desc.width, &desc.height, NULL))
                return talus_fail(error, TALUS_ERROR_ARGUMENT,
                                  "'%.60s' is neither a SIZE of 2 or more nor key=value; put a "
                                  "name with spaces in double quotes",
                                  word);
            continue;
        }
        char key[64];
        snprintf(key, sizeof key, "%.*s", (int)(equals - word), word);
        int place;
        if (!word_to_choice(key, "cell|zscale|zoffset|nodata|bits|endian|encoding|units|grid",
                            &place, error))
            return false;
        if (!read_key(&desc, (enum load_key)place, equals + 1, error)) {
            talus_error_prefix(error, key);
            return false;
        }
    }
    return start(g, &desc, NULL, line->at[1], error);
}

bool run_generate(game *g, const words *line, talus_error *error)
{
    static const char STYLES[] = "mountains|plasma|hills";
    talus_generate_desc desc = {0};
    double seed = 1;
    int style = TALUS_STYLE_MOUNTAINS;
    for (int i = 1, numbers = 0; i < line->count; i++) {
        const char *const word = line->at[i], *const named = word_value(word, "style");
        bool read;
        if (named)
            read = word_to_choice(named, STYLES, &style, error);
        else if (++numbers == 1)
            read = read_size(word, &desc.width, &desc.height, error);
        else if (numbers == 2)
            read = word_to_number(word, (number_range){0, UINT32_MAX, true}, &seed, error);
        else
            read = talus_fail(error, TALUS_ERROR_ARGUMENT, "'%.60s' is not style=", word);
        if (!read)
            return false;
    }
    desc.seed = (uint32_t)seed;
    desc.style = (talus_style)style;
    char kind[16], name[48];
    choice_at(STYLES, style, kind, sizeof kind);
    snprintf(name, sizeof name, "%s, seed %.0f", kind, seed);
    return start(g, NULL, &desc, name, error);
}

bool run_unload(game *g, const words *line, talus_error *error)
{
    (void)line;
    (void)error;
    game_set_scene(g, NULL, NULL);
    return true;
}
