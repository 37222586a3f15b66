#include "game/files.h"

#include "talus/talus.h"
#include "util/memory.h"

#include <stdlib.h>

bool files_open(script *queue, const char *const *paths, int count, talus_error *error)
{
    if (count == 0)
        return true;
    const char **const heights = talus_allocate((size_t)count, sizeof *heights, error);
    if (!heights)
        return false;
    int height_count = 0;
    for (int i = 0; i < count; i++)
        if (!talus_is_track_file(paths[i]))
            heights[height_count++] = paths[i];
    bool queued =
        height_count == 0 || script_append_list(queue, "load", heights, height_count, error);
    free((void *)heights);
    for (int i = 0; queued && i < count; i++)
        queued = !talus_is_track_file(paths[i]) || script_append(queue, "track", paths[i], error);
    return queued;
}
