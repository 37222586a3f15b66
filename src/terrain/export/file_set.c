#include "terrain/export/file_set.h"

#include "math/scalar.h"
#include "talus/export.h"
#include "terrain/terrain.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/progress_part.h"

#include <stdlib.h>
#include <string.h>

enum { NAME_SIZE = 8400 }; /* twice what a system allows, so a name that is cut is refused */

bool talus_tiles_check(const talus_terrain *terrain, int columns, int rows, talus_error *error)
{
    if (columns == 0 && rows == 0)
        return true;
    if (columns < 1 || rows < 1 || columns >= terrain->width || rows >= terrain->height)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "%dx%d tiles cannot be cut from a terrain of %dx%d cells", columns, rows,
                          terrain->width - 1, terrain->height - 1);
    return (int64_t)columns * rows <= TALUS_MAX_TILES ||
           talus_fail(error, TALUS_ERROR_LIMIT, "%dx%d tiles are past the limit of %d files",
                      columns, rows, TALUS_MAX_TILES);
}

static size_t tile_count(const talus_file_set *set)
{
    return (size_t)set->columns * (size_t)set->rows;
}

static const char *name_of(const talus_file_set *set, int column, int row, char name[NAME_SIZE])
{
    const char *const ending = strrchr(set->path, '.');
    if (!set->is_tiled)
        return set->path;
    snprintf(name, NAME_SIZE, "%.*s_%d_%d%s", (int)(ending - set->path), set->path, row, column,
             ending);
    return name;
}

bool talus_file_set_begin(talus_file_set *set, const char *path, const talus_terrain *terrain,
                          int columns, int rows, talus_notes notes, talus_error *error)
{
    *set = (talus_file_set){.path = path,
                            .is_tiled = columns > 0,
                            .notes = notes,
                            .columns = talus_maxi(columns, 1),
                            .rows = talus_maxi(rows, 1)};
    set->outputs = talus_allocate(tile_count(set), sizeof *set->outputs, error);
    bool begun = set->outputs != NULL;
    char name[NAME_SIZE];
    for (int i = 0; begun && i < set->columns * set->rows; i++)
        begun = talus_output_begin(&set->outputs[i],
                                   name_of(set, i % set->columns, i / set->columns, name),
                                   talus_terrain_sources(terrain), error);
    if (!begun)
        talus_file_set_release(set);
    return begun;
}

/* Older files of one kind, with as many of their names as fit. */
typedef struct leftovers {
    size_t count, named;
    char names[300];
} leftovers;

static void add_if_there(leftovers *found, const char *path)
{
    if (!talus_path_exists(path))
        return;
    const char *const name = talus_path_name(path);
    const size_t length = strlen(found->names), room = sizeof found->names - length;
    if (found->count++ == found->named && strlen(name) + sizeof ", " <= room)
        snprintf(found->names + length, room, "%s%s", found->named++ ? ", " : "", name);
}

static void warn_of(const talus_file_set *set, const leftovers *found, const char *what)
{
    if (found->count == 0 || !set->notes.note)
        return;
    char more[48] = "", text[512];
    if (found->count > found->named)
        snprintf(more, sizeof more, " and %zu more", found->count - found->named);
    snprintf(text, sizeof text, "%s: %s%s", what, found->names, more);
    set->notes.note(set->notes.user, true, text);
}

/* A larger set of the same name has left tiles along the east and south sides of this one. */
static void add_outer_tiles(const talus_file_set *set, leftovers *found)
{
    char name[NAME_SIZE];
    size_t before = SIZE_MAX;
    for (int ring = 0; set->is_tiled && found->count != before; ring++) {
        const int east = set->columns + ring, south = set->rows + ring;
        before = found->count;
        for (int row = 0; row < south; row++)
            add_if_there(found, name_of(set, east, row, name));
        for (int column = 0; column <= east; column++)
            add_if_there(found, name_of(set, column, south, name));
    }
}

/* GDAL, and so Talus and QGIS, would apply these to the new file. */
static void add_sidecars(leftovers *found, const char *path)
{
    static const char *const ADDED[] = {".aux.xml", ".ovr", ".msk"};
    char name[NAME_SIZE + sizeof ".aux.xml"];
    for (size_t i = 0; i < TALUS_COUNT(ADDED); i++) {
        snprintf(name, sizeof name, "%s%s", path, ADDED[i]);
        add_if_there(found, name);
    }
    static const struct {
        const char *ending, *sidecar;
    } REPLACED[] = {
        {".png", ".pgw"}, {".png", ".wld"}, {".raw", ".hdr"}, {".r16", ".hdr"}, {".r32", ".hdr"}};
    for (size_t i = 0; i < TALUS_COUNT(REPLACED); i++)
        if (talus_path_ends_with(path, REPLACED[i].ending)) {
            snprintf(name, sizeof name, "%.*s%s", (int)(strrchr(path, '.') - path), path,
                     REPLACED[i].sidecar);
            add_if_there(found, name);
        }
}

bool talus_file_set_write(talus_file_set *set, talus_tile_writer *write, void *user,
                          talus_progress progress, size_t *files, talus_error *error)
{
    const int count = set->columns * set->rows;
    size_t kept = 0;
    leftovers tiles = {0}, sidecars = {0};
    for (int i = 0; i < count; i++) {
        talus_output *const output = &set->outputs[i];
        talus_progress_part part = {progress, (double)i / count, 1.0 / count};
        if (!write(user, i % set->columns, i / set->columns, output, talus_progress_of(&part),
                   error)) {
            talus_error_prefix(error, output->path);
            return false;
        }
        char buffer[NAME_SIZE];
        const char *const name = name_of(set, i % set->columns, i / set->columns, buffer);
        if (!output->stream) {
            add_if_there(&tiles, name);
            continue;
        }
        if (fflush(output->stream) != 0 || ferror(output->stream))
            return talus_file_fail(output->path, error);
        add_sidecars(&sidecars, name);
        const talus_output written = *output;
        *output = (talus_output){0};
        set->outputs[kept++] = written;
    }
    *files = kept;
    if (!talus_progress_report(progress, 1, error) ||
        !talus_output_finish(set->outputs, kept, error))
        return false;
    add_outer_tiles(set, &tiles);
    warn_of(set, &tiles, "older tiles remain that are no part of this set");
    warn_of(set, &sidecars, "older sidecars remain that may change how the new files are read");
    return true;
}

void talus_file_set_release(talus_file_set *set)
{
    if (set->outputs)
        talus_output_abandon(set->outputs, tile_count(set));
    free(set->outputs);
    set->outputs = NULL;
}
