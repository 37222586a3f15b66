/* The command that films the camera path. The game's thread draws one frame while the task's thread
 * encodes the one before. */
#include "game/commands/groups.h"
#include "game/parameters.h"
#include "game/render.h"
#include "game/task.h"
#include "math/scalar.h"
#include "talus/film.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { BUFFERS = 2 };

typedef struct record_task {
    char name[MAX_COMMAND_BYTES];
    talus_film_desc desc;
    talus_camera_path *path;
    talus_camera camera; /* as the user left it, with the film's size */
    float scale;

    talus_film *film;
    talus_image buffers[BUFFERS]; /* frame n is in buffers[n % BUFFERS] */
    int warm_up;                  /* frames still to be drawn before the first, and not kept */
    atomic_int drawn, encoded;    /* frames so far */
    atomic_bool ready;            /* the film and the buffers exist */
    atomic_bool drawing_failed;
    talus_error drawing_error;
} record_task;

static bool encode_frames(background_task *task, void *data, talus_error *error)
{
    record_task *const t = data;
    t->desc.path = t->name;
    t->desc.progress = (talus_progress){task_report, task};
    t->film = talus_film_create(&t->desc, error);
    for (int i = 0; i < BUFFERS; i++)
        if (!t->film || !talus_image_allocate(&t->buffers[i], t->desc.width, t->desc.height, error))
            return false;
    t->ready = true;
    while (t->encoded < t->desc.frames && !task->cancelled) {
        if (t->drawing_failed) {
            *error = t->drawing_error;
            return false;
        }
        if (t->encoded == t->drawn)
            talus_sleep_ms(1);
        else if (talus_film_add(t->film, &t->buffers[t->encoded % BUFFERS], error))
            t->encoded++;
        else
            return false;
    }
    return true;
}

static bool draw_frame(game *g, void *data)
{
    record_task *const t = data;
    if (!t->ready || t->drawing_failed || t->drawn == t->desc.frames ||
        t->drawn - t->encoded == BUFFERS)
        return false;
    g->camera = t->camera;
    g->scale = t->scale;
    playback_place_camera(g, t->path, (t->drawn - t->warm_up) / t->desc.fps);
    t->drawing_failed = !render_film_frame(g, 1 / t->desc.fps,
                                           t->warm_up > 0 ? NULL : &t->buffers[t->drawn % BUFFERS],
                                           &t->drawing_error);
    g->camera = t->camera;
    if (t->drawing_failed)
        return false;
    if (t->warm_up > 0)
        t->warm_up--;
    else
        t->drawn++;
    return true;
}

/* On the main thread, which alone can hold back Ctrl+C while the film is put in place. */
static bool finish_film(game *g, void *data, talus_error *error)
{
    const record_task *const t = data;
    if (!talus_film_finish(t->film, error))
        return false;
    game_print(g, MESSAGE_REPLY, "saved %s: %d frame%s of %dx%d, %g a second", t->name,
               t->desc.frames, t->desc.frames == 1 ? "" : "s", t->desc.width, t->desc.height,
               t->desc.fps);
    return true;
}

static void release_film(void *data)
{
    record_task *const t = data;
    talus_film_destroy(t->film);
    talus_camera_path_destroy(t->path);
    for (int i = 0; i < BUFFERS; i++)
        talus_image_release(&t->buffers[i]);
}

static bool read_fps(void *values, const char *value, talus_error *error)
{
    talus_film_desc *const desc = values;
    return word_to_number(value, (number_range){TALUS_MIN_FPS, TALUS_MAX_FPS, false}, &desc->fps,
                          error);
}

static const command_key RECORD_KEYS[] = {
    {"fps", "Frames a second; 30 by default", KEY_READ("N", read_fps)}, {0}};

static bool run_record(game *g, const words *line, talus_error *error)
{
    static const task_kind KIND = {.data_size = sizeof(record_task),
                                   .work = encode_frames,
                                   .finish = finish_film,
                                   .release = release_film,
                                   .draw = draw_frame};
    record_task t = {.desc = {.size = sizeof t.desc,
                              .width = g->camera.width,
                              .height = g->camera.height,
                              .fps = 30,
                              .sources = game_sources(g)},
                     .camera = g->camera,
                     .scale = g->scale};
    if (key_find(RECORD_KEYS, line->at[1]) || (line->count > 2 && !strchr(line->at[2], '=')))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "give one name, and any fps=N after it");
    if (line->count > 2 && !key_read(RECORD_KEYS, line->at[2], &t.desc, error))
        return false;
    t.path = playback_make_path(g, error);
    if (!t.path)
        return false;
    const talus_camera_path_info path = talus_camera_path_describe(t.path);
    t.desc.frames =
        (int)talus_clamp(round(path.seconds * t.desc.fps), 1, TALUS_MAX_FILM_FRAMES + 1);
    /* A loop comes to its first frame with vertices still sliding, as it does to every other. */
    if (path.loops && game_is_on(g, SETTING_MORPH) && game_choice(g, SETTING_VIEW) != VIEW_VOXEL)
        t.warm_up = talus_mini((int)ceil(1.5 * TALUS_MORPH_SECONDS * t.desc.fps), t.desc.frames);
    snprintf(t.name, sizeof t.name, "%s", line->at[1]);
    render_forget_mesh(g);
    char label[256];
    snprintf(label, sizeof label, "Recording %.200s", t.name);
    return task_start(g, &KIND, &t, label, error);
}

const command RECORD_COMMANDS[] = {
    {"record", "FILE [fps=30]",
     "Film the path. FILE is .mp4, .webm or .gif, which need ffmpeg, or a folder for numbered PNGs",
     .flags = TAKES_FILE | DRAWS, .keys = RECORD_KEYS, RUN(run_record, 1, 2)},
    {0},
};
