#include "terrain/io/sidecars.h"

#include "util/file.h"

#include <stdlib.h>
#include <string.h>

void talus_sidecar_path(const char *path, talus_sidecar kind, char *sidecar, size_t size)
{
    const size_t length = strlen(path) - (talus_path_ends_with(path, ".gz") ? strlen(".gz") : 0);
    size_t stem = length;
    while (stem > 0 && path[stem - 1] != '.' && !talus_is_path_separator(path[stem - 1]))
        stem--;
    stem = stem > 0 && path[stem - 1] == '.' ? stem - 1 : length;
    if (kind == TALUS_SIDECAR_PRJ)
        snprintf(sidecar, size, "%.*s.prj", (int)stem, path);
    else
        snprintf(sidecar, size, "%.*s.aux.xml", (int)length, path);
}

bool talus_sidecars_read(talus_sidecars *sidecars, const char *path, talus_error *error)
{
    for (int kind = 0; kind < TALUS_SIDECARS; kind++) {
        char name[4200];
        talus_sidecar_path(path, (talus_sidecar)kind, name, sizeof name);
        if (kind == TALUS_SIDECAR_PRJ && !talus_path_exists(name))
            memcpy(name + strlen(name) - strlen("PRJ"), "PRJ", sizeof "PRJ");
        if (!talus_path_exists(name))
            continue;
        sidecars->text[kind] = talus_file_read(name, TALUS_LARGEST_SIDECAR, &(size_t){0}, error);
        if (!sidecars->text[kind])
            return false;
    }
    return true;
}

void talus_sidecars_release(talus_sidecars *sidecars)
{
    for (int kind = 0; kind < TALUS_SIDECARS; kind++)
        free(sidecars->text[kind]);
}
