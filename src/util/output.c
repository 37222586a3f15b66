#include "util/output.h"

#include "util/error.h"
#include "util/file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

typedef struct temporary_name {
    char path[4200];
} temporary_name;

/* In the target's folder, as renaming needs, and used by no other writer. */
static temporary_name name_beside(const talus_output *output, const char *ending)
{
    temporary_name name;
    snprintf(name.path, sizeof name.path, "%.*s.talus-%ld-%p.%s",
             talus_path_folder_length(output->target), output->target, talus_process_id(),
             (const void *)output, ending);
    return name;
}

bool talus_output_check(const char *path, const talus_sources *sources, talus_error *error)
{
    talus_file_status status;
    if (!talus_path_status(path, &status))
        return errno == ENOENT || talus_file_fail(path, error);
    if (!talus_file_is_regular(path, status.kind, error) ||
        (sources && !talus_sources_check(sources, path, error)))
        return false;
    if (talus_path_is_writable(path))
        return true;
    talus_error_set(error, TALUS_ERROR_FILE, "is read-only");
    talus_error_prefix(error, path);
    return false;
}

bool talus_output_begin(talus_output *output, const char *path, const talus_sources *sources,
                        talus_error *error)
{
    *output = (talus_output){0};
    if (!talus_output_check(path, sources, error))
        return false;
    output->path = strdup(path);
    output->target = output->path ? talus_path_follow_links(path) : NULL;
    if (output->target)
        output->stream = talus_stream_open_unnamed(name_beside(output, "new").path);
    if (output->stream)
        return true;
    talus_file_fail(path, error);
    talus_output_abandon(output, 1);
    return false;
}

void talus_output_abandon(talus_output *outputs, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (outputs[i].stream)
            fclose(outputs[i].stream);
        free(outputs[i].path);
        free(outputs[i].target);
        outputs[i] = (talus_output){0};
    }
}

static bool give_temporary_name(talus_output *output, talus_error *error)
{
    FILE *const stream = output->stream;
    output->stream = NULL;
    return talus_stream_close_as(stream, name_beside(output, "new").path, output->target) ||
           talus_file_fail(output->path, error);
}

/* The older file is kept aside for as long as a later output may yet fail. */
static bool put_in_place(const talus_output *output, bool keep_older, talus_error *error)
{
    const temporary_name older = name_beside(output, "old");
    if (keep_older && !talus_path_rename(output->target, older.path) && errno != ENOENT)
        return talus_file_fail(output->path, error);
    if (talus_path_rename(name_beside(output, "new").path, output->target))
        return true;
    talus_file_fail(output->path, error);
    talus_path_rename(older.path, output->target);
    return false;
}

static void take_back(const talus_output *output)
{
    if (!talus_path_rename(name_beside(output, "old").path, output->target))
        talus_path_remove(output->target);
}

typedef struct commit {
    talus_output *outputs;
    size_t count;
    talus_error *error;
} commit;

static bool commit_all(void *user)
{
    const commit *const all = user;
    size_t named = 0, placed = 0;
    while (named < all->count && give_temporary_name(&all->outputs[named], all->error))
        named++;
    while (named == all->count && placed < all->count &&
           put_in_place(&all->outputs[placed], placed + 1 < all->count, all->error))
        placed++;
    for (size_t i = named; i-- > 0;)
        if (placed == all->count)
            talus_path_remove(name_beside(&all->outputs[i], "old").path);
        else if (i < placed)
            take_back(&all->outputs[i]);
        else
            talus_path_remove(name_beside(&all->outputs[i], "new").path);
    return placed == all->count;
}

bool talus_output_finish(talus_output *outputs, size_t count, talus_error *error)
{
    bool written = true;
    for (size_t i = 0; written && i < count; i++)
        if (fflush(outputs[i].stream) != 0 || ferror(outputs[i].stream))
            written = talus_file_fail(outputs[i].path, error);
    written = written && talus_uninterrupted(commit_all, &(commit){outputs, count, error});
    talus_output_abandon(outputs, count);
    return written;
}
