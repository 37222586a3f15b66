#include "game/files.h"

#include "talus/talus.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdlib.h>

static bool is_script(const char *path)
{
    return talus_path_ends_with(path, ".talus");
}

bool files_open(script *queue, const char *const *paths, int count, talus_error *error)
{
    if (count == 0)
        return true;
    const char **const heights = talus_allocate((size_t)count, sizeof *heights, error);
    if (!heights)
        return false;
    int height_count = 0;
    for (int i = 0; i < count; i++)
        if (!is_script(paths[i]) && !talus_is_track_file(paths[i]))
            heights[height_count++] = paths[i];
    bool queued =
        height_count == 0 || script_append_list(queue, "load", heights, height_count, error);
    free((void *)heights);
    for (int i = 0; queued && i < count; i++)
        queued = !is_script(paths[i]) || script_append(queue, "exec", paths[i], error);
    for (int i = 0; queued && i < count; i++)
        queued = is_script(paths[i]) || !talus_is_track_file(paths[i]) ||
                 script_append(queue, "track", paths[i], error);
    return queued;
}
