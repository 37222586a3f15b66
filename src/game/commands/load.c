/* Commands that replace the terrain. */
#include "game/commands/groups.h"
#include "game/parameters.h"
#include "game/task.h"
#include "talus/generate.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

static const number_range SIDE = {2, 1e9, true}; /* the library states the upper limit */
static const double READING_FRACTION =
    0.75; /* of the progress bar; preparing the scene has the rest */

static bool report_reading(void *user, double fraction)
{
    return task_report(user, READING_FRACTION * fraction);
}

/* The task that loads or generates a terrain, and prepares a scene from it. */
typedef struct scene_task {
    char name[MAX_COMMAND_BYTES]; /* the path, or what is generated */
    bool from_file;
    talus_load_desc load;
    talus_generate_desc generate;
    double exaggeration;
    talus_sun sun;
    talus_look look;
    talus_compute compute;
    bool bakes_surface, packs_voxels; /* now, so that the first frame need not */

    terrain_scene *result;
} scene_task;

static talus_terrain *make_terrain(background_task *task, scene_task *t, talus_error *error)
{
    t->load.compute = t->generate.compute = t->compute;
    t->load.progress = t->generate.progress = (talus_progress){report_reading, task};
    if (!t->from_file)
        return talus_terrain_generate(&t->generate, error);
    t->load.path = t->name;
    t->load.notes = (talus_notes){task_note, task};
    return talus_terrain_load(&t->load, error);
}

static bool make_scene(background_task *task, void *data, talus_error *error)
{
    scene_task *const t = data;
    talus_terrain *const terrain = make_terrain(task, t, error);
    if (!terrain)
        return false;
    talus_terrain_exaggerate(terrain, t->exaggeration, NULL);
    t->result = scene_create(terrain, t->compute, error);
    const talus_progress progress = {task_report, task};
    return t->result && talus_progress_report(progress, 0.85, error) &&
           (!t->bakes_surface || scene_update_surface(t->result, t->sun, t->compute, error)) &&
           talus_progress_report(progress, 0.95, error) &&
           (!t->packs_voxels ||
            scene_update_voxels(t->result, &(talus_voxels_desc){t->look, t->compute}, error));
}

static bool adopt_scene(game *g, void *data, talus_error *error)
{
    (void)error;
    scene_task *const t = data;
    const talus_terrain_info info = talus_terrain_describe(t->result->terrain);
    game_print(g, MESSAGE_REPLY,
               "%s: %dx%d samples, cells of %.6g by %.6g, heights from %.7g to %.7g", t->name,
               info.width, info.height, info.cell_x, info.cell_y, info.min, info.max);
    const char *const slash = strrchr(t->name, '/');
    game_set_scene(g, t->result, slash ? slash + 1 : t->name);
    t->result = NULL;
    return true;
}

static void release_scene(void *data)
{
    const scene_task *const t = data;
    scene_destroy(t->result);
}

/* Completes `t`, which says what to load or generate, from the game's settings and starts it. */
static bool start_scene_task(game *g, scene_task *t, talus_error *error)
{
    static const task_kind KIND = {sizeof *t, make_scene, adopt_scene, release_scene};
    const render_settings settings = game_render_settings(g);
    t->exaggeration = game_number(g, SETTING_EXAGGERATE);
    t->sun = settings.sun;
    t->look = settings.look;
    t->compute = game_compute(g);
    t->bakes_surface = g->win != NULL;
    t->packs_voxels = g->win && settings.view != VIEW_ROAM;
    char label[256];
    snprintf(label, sizeof label, "%s %.200s", t->from_file ? "Loading" : "Generating", t->name);
    return task_start(g, &KIND, t, label, error);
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

static const choice LOAD_KEYS[] = {{"cell", CELL},         {"zscale", Z_SCALE},
                                   {"zoffset", Z_OFFSET},  {"nodata", NODATA},
                                   {"bits", BITS},         {"endian", ENDIAN},
                                   {"encoding", ENCODING}, {"units", UNITS},
                                   {"grid", GRID},         {0}};
static const choice BIT_DEPTHS[] = {{"8", 8}, {"16", 16}, {"32", 32}, {0}};
static const choice ENDIANS[] = {{"little", TALUS_ENDIAN_LITTLE}, {"big", TALUS_ENDIAN_BIG}, {0}};
static const choice ENCODINGS[] = {{"grey", TALUS_ENCODING_GREY},
                                   {"terrain-rgb", TALUS_ENCODING_TERRAIN_RGB},
                                   {"terrarium", TALUS_ENCODING_TERRARIUM},
                                   {0}};
static const choice UNIT_NAMES[] = {
    {"degrees", TALUS_UNITS_DEGREES}, {"metres", TALUS_UNITS_METRES}, {0}};
static const choice STYLES[] = {{"mountains", TALUS_STYLE_MOUNTAINS},
                                {"plasma", TALUS_STYLE_PLASMA},
                                {"hills", TALUS_STYLE_HILLS},
                                {0}};

static bool read_key(talus_load_desc *desc, enum load_key key, const char *value,
                     talus_error *error)
{
    const number_range any = {-1e12, 1e12, false};
    double numbers[2] = {0};
    int chosen = 0;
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
        read = word_to_choice(value, BIT_DEPTHS, &desc->bits, error);
        break;
    case ENDIAN:
        read = word_to_choice(value, ENDIANS, &chosen, error);
        desc->endian = (talus_endian)chosen;
        break;
    case ENCODING:
        read = word_to_choice(value, ENCODINGS, &chosen, error);
        desc->encoding = (talus_encoding)chosen;
        break;
    case UNITS:
        read = word_to_choice(value, UNIT_NAMES, &chosen, error);
        desc->units = (talus_units)chosen;
        break;
    case GRID:
        read = word_to_number(value, SIDE, numbers, error);
        desc->grid = (int)numbers[0];
        break;
    }
    return read;
}

static bool run_load(game *g, const words *line, talus_error *error)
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
        int chosen;
        if (!word_to_choice(key, LOAD_KEYS, &chosen, error))
            return false;
        if (!read_key(&desc, (enum load_key)chosen, equals + 1, error)) {
            talus_error_prefix(error, key);
            return false;
        }
    }
    scene_task t = {.from_file = true, .load = desc};
    snprintf(t.name, sizeof t.name, "%s", line->at[1]);
    return start_scene_task(g, &t, error);
}

static bool run_generate(game *g, const words *line, talus_error *error)
{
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
    scene_task t = {.generate = desc};
    snprintf(t.name, sizeof t.name, "%s, seed %.0f", choice_by_value(STYLES, style)->word, seed);
    return start_scene_task(g, &t, error);
}

static bool run_unload(game *g, const words *line, talus_error *error)
{
    (void)line;
    (void)error;
    game_set_scene(g, NULL, NULL);
    return true;
}

const command LOAD_COMMANDS[] = {
    {"load", "FILE [SIZE] [key=value]...",
     "Replace the terrain. SIZE is N or WxH, for RAW. Keys: cell=DX[,DY] zscale=K zoffset=K "
     "nodata=V bits=8|16|32 endian=little|big encoding=grey|terrain-rgb|terrarium "
     "units=degrees|metres grid=N",
     .flags = TAKES_FILE, RUN(run_load, 1, MAX_WORDS)},
    {"generate", "[SIZE] [SEED] [style=mountains|plasma|hills]",
     "Make a terrain; the same words give the same terrain", RUN(run_generate, 0, 3)},
    {"unload", "", "Go back to the empty scene", RUN(run_unload, 0, 0)},
    {0},
};
