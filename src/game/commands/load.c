/* Commands that replace the terrain. */
#include "game/commands/groups.h"
#include "game/commands/load_keys.h"
#include "game/parameters.h"
#include "game/preview.h"
#include "game/render.h"
#include "game/task.h"
#include "talus/generate.h"
#include "talus/track.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOOK_AHEAD = 200 }; /* commands, for one that draws */

static const number_range SIDE = {2, 1e9, true}; /* the library states the upper limit */
/* Of the progress bar; preparing the scene has the rest. */
static const double READING_FRACTION = 0.75, INDEXING_FRACTION = 0.99;

static bool report_reading(void *user, double fraction)
{
    background_task *const task = user;
    return task_report(task, (task->stage ? INDEXING_FRACTION : READING_FRACTION) * fraction);
}

/* The task that loads or generates a terrain, and prepares a scene from it. */
typedef struct scene_task {
    char name[MAX_COMMAND_BYTES]; /* of the files, or what is generated */
    const char **paths;           /* NULL for a terrain that is generated */
    load_request load;
    talus_generate_desc generate;
    double exaggeration;
    talus_void_mode void_mode;
    talus_sea sea;
    talus_colouring colouring;
    talus_sun sun;
    talus_look look;
    talus_compute compute;
    bool will_draw, packs_voxels; /* prepare for that now, so that the first frame need not */

    history_step step;
    terrain_scene *result;
    talus_image sky; /* baked beside the work, which does not touch it */
} scene_task;

static bool prepare_scene(terrain_scene *scene, const scene_task *t, talus_progress progress,
                          talus_error *error)
{
    talus_terrain_exaggerate(scene->terrain, t->exaggeration, NULL);
    if (!talus_terrain_set_sea(scene->terrain, t->sea, error) ||
        !talus_terrain_set_voids(scene->terrain, t->void_mode, error))
        return false;
    talus_paged_sync(scene->paged);
    scene->colouring = t->colouring;
    return (!t->will_draw || scene_update_bintree(scene, t->compute, error)) &&
           talus_progress_report(progress, 0.85, error) &&
           (!t->will_draw || scene_update_surface(scene, t->sun, t->compute, error)) &&
           talus_progress_report(progress, 0.95, error) &&
           (!t->packs_voxels ||
            scene_update_voxels(scene, &(talus_voxels_desc){t->look, t->compute}, error));
}

/* A preview that cannot be made is no reason to fail. */
static void begin_indexing(void *user, talus_terrain *rough)
{
    background_task *const task = user;
    const scene_task *const t = task->data;
    task->stage = "Building an index";
    terrain_scene *const preview = rough ? scene_create(rough, NULL) : NULL;
    if (preview && t->will_draw && prepare_scene(preview, t, (talus_progress){0}, NULL))
        task->preview = preview;
    else
        scene_destroy(preview);
}

static terrain_scene *make_terrain(background_task *task, scene_task *t, talus_error *error)
{
    t->load.desc.compute = t->generate.compute = t->compute;
    t->load.desc.progress = t->generate.progress = (talus_progress){report_reading, task};
    if (!t->paths) {
        talus_terrain *const generated = talus_terrain_generate(&t->generate, error);
        return generated ? scene_create(generated, error) : NULL;
    }
    t->load.desc.path = t->paths[0];
    t->load.options.more_paths = t->paths + 1;
    t->load.options.crs = t->load.crs[0] ? t->load.crs : NULL;
    t->load.desc.notes = (talus_notes){task_note, task};
    t->load.paging.preview = begin_indexing;
    t->load.paging.user = task;
    talus_loaded loaded;
    if (!talus_load_or_page(&t->load.desc, &t->load.options, &t->load.paging, &loaded, error))
        return NULL;
    return loaded.paged ? scene_create_paged(loaded.paged, error)
                        : scene_create(loaded.resident, error);
}

static bool make_scene(background_task *task, void *data, talus_error *error)
{
    scene_task *const t = data;
    t->result = make_terrain(task, t, error);
    return t->result && prepare_scene(t->result, t, (talus_progress){task_report, task}, error);
}

/* Does what a first picture needs and the terrain is not needed for. What fails here is tried again
 * for the picture, which reports it. */
static void prepare_to_draw(game *g, void *data)
{
    scene_task *const t = data;
    const render_settings settings = game_render_settings(g);
    if (render_start_graphics(g, NULL))
        graphics_reserve_frame(g->gfx, &settings);
    /* On one thread, as the work has the others. Once that is done, all can share in it later. */
    if (t->compute.threads != 1 && !task_is_done(g->task))
        talus_sky_bake(&t->sky, t->sun, &(talus_compute){1, t->compute.no_simd}, NULL);
}

static bool adopt_scene(game *g, void *data, talus_error *error)
{
    (void)error;
    scene_task *const t = data;
    const talus_terrain_info info = scene_describe(t->result);
    game_print(g, MESSAGE_REPLY,
               "%s: %dx%d samples, cells of %.6g by %.6g, heights from %.7g to %.7g", t->name,
               info.width, info.height, info.cell_x, info.cell_y, info.min, info.max);
    size_t length = strlen(t->name);
    while (length > 1 && talus_is_path_separator(t->name[length - 1]))
        t->name[--length] = '\0';
    t->result->spare_sky = (baked_sky){t->sky, t->sun};
    t->sky = (talus_image){0};
    /* The preview has the same world, so the camera stays where it is. */
    const talus_camera flown = g->camera;
    const bool was_previewed = g->aside.is_used;
    preview_end(g);
    game_set_scene(g, t->result, talus_path_name(t->name));
    if (was_previewed)
        g->camera = g->frozen_camera = flown;
    history_add(g, t->step);
    t->step = (history_step){0};
    t->result = NULL;
    return true;
}

static void release_scene(void *data)
{
    scene_task *const t = data;
    history_step_release(&t->step);
    scene_destroy(t->result);
    talus_image_release(&t->sky);
    free((void *)t->paths);
}

/* Completes `t`, which says what to load or generate, from the game's settings and starts it. */
static bool start_scene_task(game *g, scene_task *t, talus_error *error)
{
    static const task_kind KIND = {.data_size = sizeof *t,
                                   .work = make_scene,
                                   .finish = adopt_scene,
                                   .release = release_scene};
    static const task_kind BEFORE_DRAWING = {.data_size = sizeof *t,
                                             .work = make_scene,
                                             .finish = adopt_scene,
                                             .release = release_scene,
                                             .meanwhile = prepare_to_draw};
    const render_settings settings = game_render_settings(g);
    t->load.paging.memory = game_memory(g);
    t->exaggeration = game_number(g, SETTING_EXAGGERATE);
    t->void_mode = game_void_mode(g);
    t->sea = game_sea(g);
    t->colouring = (talus_colouring)game_choice(g, SETTING_COLOUR);
    t->sun = settings.sun;
    t->look = settings.look;
    t->compute = game_compute(g);
    t->will_draw = g->windowed;
    t->packs_voxels = g->windowed && settings.view != VIEW_ROAM;
    const bool draws = g->running && command_is_coming(g->commands, g->running, LOOK_AHEAD, DRAWS);
    char label[256];
    snprintf(label, sizeof label, "%s %.200s", t->paths ? "Loading" : "Generating", t->name);
    return task_start(g, draws ? &BEFORE_DRAWING : &KIND, t, label, error);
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

static const choice STYLES[] = {{"mountains", TALUS_STYLE_MOUNTAINS},
                                {"plasma", TALUS_STYLE_PLASMA},
                                {"hills", TALUS_STYLE_HILLS},
                                {0}};

/* A word after the first is a key, a size or else a path, which goes to the end of `paths`. */
static bool read_load_word(load_request *load, const char *word, const char **paths,
                           talus_error *error)
{
    talus_load_desc *const desc = &load->desc;
    const bool is_path = talus_path_exists(word);
    if (key_find(LOAD_KEYS, word) ||
        (strchr(word, '=') && !is_path && !strpbrk(word, TALUS_PATH_SEPARATORS)))
        return key_read(LOAD_KEYS, word, load, error);
    if (!desc->width && read_size(word, &desc->width, &desc->height, NULL))
        return true;
    if (!is_path && !strpbrk(word, "*?["))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "'%.400s' is neither a file, a SIZE of 2 or more nor key=value; put a "
                          "name with spaces in double quotes",
                          word);
    if (talus_is_track_file(word))
        return talus_fail(error, TALUS_ERROR_FORMAT,
                          "%.400s: has lines or marks; load the terrain, and give it to `track`",
                          word);
    paths[load->options.more_path_count++] = word;
    return true;
}

static bool run_load(game *g, const words *line, talus_error *error)
{
    scene_task t = {.load.options.size = sizeof t.load.options,
                    .load.paging.size = sizeof t.load.paging};
    if (talus_path_ends_with(line->at[1], ".talus"))
        return talus_fail(error, TALUS_ERROR_FORMAT, "%.400s: is a script; run it with `exec`",
                          line->at[1]);
    const char **const paths = talus_allocate((size_t)line->count, sizeof *paths, error);
    if (!paths)
        return false;
    paths[0] = line->at[1];
    const char **const more = paths + 1;
    bool read = true;
    for (int i = 2; read && i < line->count; i++)
        read = read_load_word(&t.load, line->at[i], more, error);
    const int count = (int)t.load.options.more_path_count;
    t.paths = read ? words_copy(line->at[1], more, count, error) : NULL;
    if (t.paths)
        t.step = history_step_make(STEP_TERRAIN, line, paths, (size_t)count + 1);
    free((void *)paths);
    if (count > 0)
        snprintf(t.name, sizeof t.name, "%.4000s and %d more", line->at[1], count);
    else
        snprintf(t.name, sizeof t.name, "%s", line->at[1]);
    return t.paths && start_scene_task(g, &t, error);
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
    scene_task t = {.generate = desc, .step = history_step_make(STEP_TERRAIN, line, NULL, 0)};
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

static bool apply_memory(game *g, talus_error *error)
{
    return !game_paged(g) || talus_paged_set_memory(game_paged(g), game_memory(g), error);
}

const command LOAD_COMMANDS[] = {
    {"load", "FILE... [SIZE] [key=value]...",
     "Replace the terrain; several files, a folder or a pattern are joined. SIZE is N or WxH, for "
     "RAW",
     .flags = TAKES_FILE | MAKES_TERRAIN, .keys = LOAD_KEYS, RUN(run_load, 1, TALUS_MAX_JOINED)},
    {"generate", "[SIZE] [SEED] [style=mountains|plasma|hills]",
     "Make a terrain; the same words give the same terrain", .flags = MAKES_TERRAIN,
     RUN(run_generate, 0, 3)},
    {"unload", "", "Go back to the empty scene", RUN(run_unload, 0, 0)},
    {"memory", "MB", "The most that terrain data may take; larger rasters are paged",
     .flags = AFFECTS_LOADING, WHOLE(MEMORY, "auto", TALUS_MIN_PAGED_MEMORY >> 20, 1e8),
     .choices = ONLY_AUTO, .apply = apply_memory},
    {0},
};
