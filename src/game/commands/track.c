/* The commands that add and remove tracks and marks. */
#include "game/commands/arguments.h"
#include "game/commands/groups.h"
#include "game/task.h"

#include <stdio.h>
#include <string.h>

typedef struct track_task {
    char path[MAX_COMMAND_BYTES];
    const talus_terrain *terrain;

    scene_track result;
} track_task;

static bool read_track(background_task *task, void *data, talus_error *error)
{
    track_task *const t = data;
    const talus_track_desc desc = {sizeof desc, t->path, {task_report, task}};
    return scene_track_load(&t->result, &desc, t->terrain, error);
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

static bool adopt_track(game *g, void *data, talus_error *error)
{
    track_task *const t = data;
    const talus_track_info info = talus_track_describe(t->result.track);
    if (!annotations_add_track(&g->scene->annotations, &t->result, error))
        return false;
    game_print(g, MESSAGE_REPLY, "%s: %zu line%s of %zu points, %.0f long, and %zu mark%s%s",
               t->path, info.line_count, plural(info.line_count), info.point_count, info.length,
               info.mark_count, plural(info.mark_count),
               info.clipped ? "; the rest is off the terrain" : "");
    if (info.unplaced > 0)
        game_print(g, MESSAGE_WARNING,
                   "%s: left out %zu feature%s whose coordinates are missing, null or NaN", t->path,
                   info.unplaced, plural(info.unplaced));
    return true;
}

static void release_track(void *data)
{
    track_task *const t = data;
    scene_track_release(&t->result);
}

static bool run_track(game *g, const words *line, talus_error *error)
{
    if (word_is(line->at[1], "clear")) {
        if (g->scene)
            annotations_clear_tracks(&g->scene->annotations);
        return true;
    }
    if (!check_terrain(g, error))
        return false;
    static const task_kind KIND = {.data_size = sizeof(track_task),
                                   .work = read_track,
                                   .finish = adopt_track,
                                   .release = release_track};
    track_task t = {.terrain = g->scene->terrain};
    snprintf(t.path, sizeof t.path, "%s", line->at[1]);
    char label[256];
    snprintf(label, sizeof label, "Reading %.200s", t.path);
    return task_start(g, &KIND, &t, label, error);
}

static bool run_mark(game *g, const words *line, talus_error *error)
{
    if (line->count == 2 && word_is(line->at[1], "clear")) {
        if (g->scene)
            annotations_clear_marks(&g->scene->annotations);
        return true;
    }
    if (line->count < 4)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "it takes X Y TEXT, or clear");
    typed_mark mark = {0};
    if (!check_terrain(g, error) || !read_position(g, line, 1, &mark.position, error))
        return false;
    size_t length = 0;
    for (int i = 3; i < line->count && length < sizeof mark.text; i++)
        length += (size_t)snprintf(mark.text + length, sizeof mark.text - length, "%s%s",
                                   i > 3 ? " " : "", line->at[i]);
    if (length >= sizeof mark.text)
        return talus_fail(error, TALUS_ERROR_LIMIT, "the text has at most %zu bytes",
                          sizeof mark.text - 1);
    return annotations_add_mark(&g->scene->annotations, &mark, error);
}

const command TRACK_COMMANDS[] = {
    {"track", "FILE|clear", "Lines and named points from GPX, KML, KMZ or GeoJSON, on the ground",
     .flags = TAKES_FILE, RUN(run_track, 1, 1)},
    {"mark", "X Y TEXT|clear", "A label on the ground", RUN(run_mark, 1, MAX_WORDS)},
    {0},
};
