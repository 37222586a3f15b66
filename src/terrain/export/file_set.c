#include "terrain/export/file_set.h"

#include "math/scalar.h"
#include "talus/export.h"
#include "terrain/export/progress_part.h"
#include "terrain/terrain.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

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

static bool begin_tiles(talus_file_set *set, const char *path, const talus_sources *sources,
                        talus_error *error)
{
    const size_t size = strlen(path) + sizeof "_65535_65535";
    const char *const ending = strrchr(path, '.');
    char *const name = talus_allocate(size, 1, error);
    bool begun = name != NULL;
    for (int i = 0; begun && i < set->columns * set->rows; i++) {
        snprintf(name, size, "%.*s_%d_%d%s", (int)(ending - path), path, i / set->columns,
                 i % set->columns, ending);
        begun = talus_output_begin(&set->outputs[i], name, sources, error);
    }
    free(name);
    return begun;
}

bool talus_file_set_begin(talus_file_set *set, const char *path, const talus_terrain *terrain,
                          int columns, int rows, talus_error *error)
{
    const talus_sources *const sources = talus_terrain_sources(terrain);
    *set = (talus_file_set){.columns = talus_maxi(columns, 1), .rows = talus_maxi(rows, 1)};
    set->outputs = talus_allocate(tile_count(set), sizeof *set->outputs, error);
    if (set->outputs && (columns > 0 ? begin_tiles(set, path, sources, error)
                                     : talus_output_begin(set->outputs, path, sources, error)))
        return true;
    talus_file_set_release(set);
    return false;
}

bool talus_file_set_write(talus_file_set *set, talus_tile_writer *write, void *user,
                          talus_progress progress, size_t *files, talus_error *error)
{
    const int count = set->columns * set->rows;
    size_t kept = 0;
    for (int i = 0; i < count; i++) {
        talus_output *const output = &set->outputs[i];
        talus_progress_part part = {progress, (double)i / count, 1.0 / count};
        if (!write(user, i % set->columns, i / set->columns, output, talus_progress_of(&part),
                   error)) {
            talus_error_prefix(error, output->path);
            return false;
        }
        if (!output->stream)
            continue;
        if (fflush(output->stream) != 0 || ferror(output->stream))
            return talus_file_fail(output->path, error);
        const talus_output written = *output;
        *output = (talus_output){0};
        set->outputs[kept++] = written;
    }
    *files = kept;
    return talus_progress_report(progress, 1, error) &&
           talus_output_finish(set->outputs, kept, error);
}

void talus_file_set_release(talus_file_set *set)
{
    if (set->outputs)
        talus_output_abandon(set->outputs, tile_count(set));
    free(set->outputs);
    set->outputs = NULL;
}
