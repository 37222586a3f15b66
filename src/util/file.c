#include "talus/util/file.h"

#include "talus/util/error.h"
#include "talus/util/memory.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

static void report(talus_error *error, const char *path, const char *cause)
{
    talus_error_set(error, TALUS_ERROR_FILE, "%s", cause);
    talus_error_prefix(error, path);
}

static bool is_regular(const char *path, const struct stat *status, talus_error *error)
{
    if (!S_ISREG(status->st_mode))
        report(error, path, S_ISDIR(status->st_mode) ? "is a folder" : "is not a regular file");
    return S_ISREG(status->st_mode);
}

FILE *talus_file_open(const char *path, size_t *size, talus_error *error)
{
    /* Look first: opening a pipe would wait for ever. */
    struct stat status;
    if (stat(path, &status) != 0) {
        report(error, path, strerror(errno));
        return NULL;
    }
    if (!is_regular(path, &status, error))
        return NULL;
    FILE *const stream = fopen(path, "rb");
    if (!stream)
        report(error, path, strerror(errno));
    *size = (size_t)status.st_size;
    return stream;
}

char *talus_file_read(const char *path, size_t max_size, size_t *size, talus_error *error)
{
    FILE *const stream = talus_file_open(path, size, error);
    if (!stream)
        return NULL;
    char *bytes = NULL;
    if (*size > max_size)
        talus_error_set(error, TALUS_ERROR_LIMIT, "has %zu bytes, past the limit of %zu", *size,
                        max_size);
    else
        bytes = talus_allocate(*size + 1, 1, error);
    if (!bytes) {
        talus_error_prefix(error, path);
    } else if (fread(bytes, 1, *size, stream) != *size) {
        report(error, path, ferror(stream) ? strerror(errno) : "ended early");
        free(bytes);
        bytes = NULL;
    }
    fclose(stream);
    return bytes;
}

bool talus_path_ends_with(const char *path, const char *ending)
{
    const size_t length = strlen(path), ending_length = strlen(ending);
    return length >= ending_length && strcasecmp(path + length - ending_length, ending) == 0;
}

bool talus_path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

void talus_folder_list(const char *folder, void (*visit)(void *user, const char *name), void *user)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX + NAME_MAX + 2], name[NAME_MAX + 2];
        struct stat status;
        snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name);
        snprintf(name, sizeof name, "%s%s", entries[i]->d_name,
                 stat(path, &status) == 0 && S_ISDIR(status.st_mode) ? "/" : "");
        visit(user, name);
        free(entries[i]);
    }
    free(entries);
}

bool talus_errors_reach_a_terminal(void)
{
    return isatty(STDERR_FILENO);
}

bool talus_output_begin(talus_output *output, const char *path, talus_error *error)
{
    struct stat status;
    if (stat(path, &status) == 0 && !is_regular(path, &status, error))
        return false;
    /* The draft lies in the same folder, as rename needs, under a name that no other writer has. */
    const char *const slash = strrchr(path, '/');
    snprintf(output->draft_path, sizeof output->draft_path, "%.*s.talus-%ld-%p",
             slash ? (int)(slash + 1 - path) : 0, path, (long)getpid(), (void *)output);
    output->path = path;
    output->stream = fopen(output->draft_path, "wbx");
    if (!output->stream)
        report(error, path, strerror(errno));
    return output->stream != NULL;
}

bool talus_output_finish(talus_output *output, talus_error *error)
{
    const bool written = !ferror(output->stream);
    if (fclose(output->stream) == 0 && written && rename(output->draft_path, output->path) == 0)
        return true;
    report(error, output->path, strerror(errno));
    remove(output->draft_path);
    return false;
}

void talus_output_abandon(talus_output *output)
{
    fclose(output->stream);
    remove(output->draft_path);
}
