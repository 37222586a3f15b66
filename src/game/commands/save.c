/* The command that writes the scene as a script, and the one that begins such a script. */
#include "game/commands/arguments.h"
#include "game/commands/groups.h"
#include "game/saved_words.h"
#include "talus/talus.h"
#include "util/file.h"
#include "util/output.h"

#include <stdlib.h>
#include <string.h>

typedef struct saving {
    const game *g;
    FILE *out;
    const char *folder; /* the script's: absolute, and ending with a slash */
    bool incomplete;    /* memory ran out */
} saving;

static void write_numbers(const saving *s, const char *verb, const double *numbers, int count)
{
    fputs(verb, s->out);
    for (int i = 0; i < count; i++)
        saved_write_word(s->out, saved_number(numbers[i]).text);
}

static void write_camera(const saving *s, talus_vec3 at, double heading, double pitch)
{
    write_numbers(s, "camera", (double[]){at.x, at.y, at.z, heading, pitch}, 5);
}

static void write_file(saving *s, const char *verb, const char *path)
{
    char *const absolute = saved_absolute_path(path);
    s->incomplete |= !absolute;
    fputs(verb, s->out);
    saved_write_path(s->out, absolute ? absolute : path, s->folder);
    fputc('\n', s->out);
    free(absolute);
}

/* Those whose flags, of the ones in `mask`, are `flags`. */
static void write_settings(const saving *s, int mask, int flags)
{
    for (const command *row = s->g->commands; row->name; row++) {
        const setting *const value = &s->g->settings[row->setting];
        if (row->setting && (row->flags & mask) == flags)
            fprintf(s->out, "%s %s\n", row->name,
                    value->chosen ? value->chosen->word : saved_number(value->number).text);
    }
}

static void write_terrain(saving *s)
{
    const game *const g = s->g;
    write_settings(s, AFFECTS_LOADING, AFFECTS_LOADING);
    /* Before the terrain, so that its light is baked once. */
    write_numbers(s, "sun", (double[]){g->sun.azimuth, g->sun.elevation}, 2);
    fputs(g->scene ? "\n" : "\nunload\n", s->out);
    for (size_t i = 0; i < g->history.count; i++) {
        const history_step *const step = &g->history.steps[i];
        fputs(step->words->text, s->out);
        for (size_t k = 1; k < step->count; k++)
            if (step->words[k].is_path)
                saved_write_path(s->out, step->words[k].text, s->folder);
            else
                saved_write_word(s->out, step->words[k].text);
        fputc('\n', s->out);
    }
}

static void write_overlays(saving *s)
{
    const game *const g = s->g;
    if (*g->tilemap_path)
        write_file(s, "tilemap", g->tilemap_path);
    const annotation_set *const set = &g->scene->annotations;
    for (int i = 0; i < set->track_count; i++)
        write_file(s, "track", set->tracks[i].path);
    for (size_t i = 0; i < set->mark_count; i++) {
        const typed_mark *const mark = &set->marks[i];
        write_numbers(s, "mark", (double[]){mark->position.x, mark->position.y}, 2);
        saved_write_word(s->out, mark->text);
        fputc('\n', s->out);
    }
    if (g->profile.count > 0) {
        const talus_vec2 from = g->profile.points->at,
                         to = g->profile.points[g->profile.count - 1].at;
        write_numbers(s, "measure", (double[]){from.x, from.y, to.x, to.y}, 4);
        fputc('\n', s->out);
    }
}

/* A setting that HOLDS_CAMERA is at its default while the camera is moved from place to place. */
static void write_cameras(const saving *s)
{
    const game *const g = s->g;
    for (const command *row = g->commands; row->name; row++)
        if (row->flags & HOLDS_CAMERA)
            fprintf(s->out, "%s %s\n", row->name, row->initial);
    for (size_t i = 0; i < g->path.count; i++) {
        const talus_key_frame *const key = &g->path.keys[i];
        write_camera(s, key->position, key->heading, key->pitch);
        write_numbers(s, "; path add", &key->seconds, i > 0);
        fputc('\n', s->out);
    }
    if (g->frozen) {
        const talus_camera *const frozen = &g->frozen_camera;
        write_camera(s, frozen->position, frozen->heading, frozen->pitch);
        write_numbers(s, "; fov", &frozen->fov, 1);
        write_numbers(s, "; freeze on; fov", &g->camera.fov, 1);
        fputc('\n', s->out);
    }
    write_settings(s, HOLDS_CAMERA, HOLDS_CAMERA);
    write_camera(s, g->camera.position, g->camera.heading, g->camera.pitch);
    fputc('\n', s->out);
}

static bool write_script(saving *s, talus_error *error)
{
    const game *const g = s->g;
    fprintf(s->out, "version %d", SAVED_VERSION);
    /* This line is read before line ends can be escaped. */
    if (!strpbrk(s->folder, "\r\n"))
        saved_write_word(s->out, s->folder);
    fprintf(s->out, "\n# A view saved by Talus %s, at --size %dx%d.\n", talus_version(),
            g->camera.width, g->camera.height);
    write_terrain(s);
    fputc('\n', s->out);
    write_settings(s, AFFECTS_LOADING | HOLDS_CAMERA, 0);
    fputc('\n', s->out);
    if (g->scene)
        write_overlays(s);
    write_cameras(s);
    if (s->incomplete || g->history.incomplete)
        return talus_fail(error, TALUS_ERROR_MEMORY, "out of memory");
    return talus_stream_position(s->out) <= MAX_SCRIPT_BYTES ||
           talus_fail(error, TALUS_ERROR_LIMIT,
                      "there are too many edits and sprites for a script, which has at most %d MB",
                      MAX_SCRIPT_BYTES >> 20);
}

static bool run_save(game *g, const words *line, talus_error *error)
{
    const char *const path = line->at[1];
    talus_output output;
    if (!check_output(g, path, ".talus", error) ||
        !talus_output_begin(&output, path, game_sources(g), error))
        return false;
    char *const absolute = saved_absolute_path(output.target);
    char *const folder = absolute ? saved_folder_of(absolute) : NULL;
    const bool written = folder ? write_script(&(saving){g, output.stream, folder, false}, error)
                                : talus_file_fail(path, error);
    free(absolute);
    free(folder);
    if (!written)
        talus_output_abandon(&output, 1);
    if (!written || !talus_output_finish(&output, 1, error))
        return false;
    game_print(g, MESSAGE_REPLY, "saved %s", path);
    return true;
}

static bool run_version(game *g, const words *line, talus_error *error)
{
    double version;
    if (line->count == 1) {
        game_print(g, MESSAGE_REPLY, "talus %s, which reads scripts up to version %d",
                   talus_version(), SAVED_VERSION);
        return true;
    }
    if (!word_to_number(line->at[1], (number_range){1, 1e9, true}, &version, error))
        return false;
    /* Before the rest of the line is looked at, as a later version may have more there. */
    if (version > SAVED_VERSION)
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "this script is of version %.0f and needs a newer Talus; %s reads up to "
                          "version %d",
                          version, talus_version(), SAVED_VERSION);
    if (line->count > 3)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "too many arguments");
    return script_begin_saved(g->running, line->count > 2 ? line->at[2] : NULL, error);
}

const command SAVE_COMMANDS[] = {
    {"save", "FILE.talus",
     "Write a script that brings this view back. It has the terrain, edits, settings, camera, path "
     "and marks",
     .flags = TAKES_FILE, RUN(run_save, 1, 1)},
    {"version", "[N [FOLDER]]",
     "Begin a saved script. A newer N is refused, and ./ then means the script's folder, or FOLDER "
     "for data that is not there",
     RUN(run_version, 0, MAX_WORDS)},
    {0},
};
