#include "util/file.h"

#include "util/error.h"
#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void report(talus_error *error, const char *path, const char *cause)
{
    talus_error_set(error, TALUS_ERROR_FILE, "%s", cause);
    talus_error_prefix(error, path);
}

static bool is_regular(const char *path, talus_file_kind kind, talus_error *error)
{
    if (kind != TALUS_FILE_REGULAR)
        report(error, path, kind == TALUS_FILE_FOLDER ? "is a folder" : "is not a regular file");
    return kind == TALUS_FILE_REGULAR;
}

FILE *talus_file_open(const char *path, size_t *size, talus_error *error)
{
    /* Look first: opening a pipe would wait for ever. */
    talus_file_status status;
    if (!talus_path_status(path, &status)) {
        report(error, path, strerror(errno));
        return NULL;
    }
    if (!is_regular(path, status.kind, error))
        return NULL;
    FILE *const stream = talus_stream_open(path, "rb");
    if (!stream)
        report(error, path, strerror(errno));
    *size = (size_t)status.size;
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
    return talus_path_status(path, &(talus_file_status){0});
}

bool talus_output_begin(talus_output *output, const char *path, talus_error *error)
{
    talus_file_status status;
    if (talus_path_status(path, &status) && !is_regular(path, status.kind, error))
        return false;
    /* The temporary file lies in the same folder, as rename needs, under a name that no other
     * writer has. */
    const char *const slash = strrchr(path, '/');
    snprintf(output->temporary_path, sizeof output->temporary_path, "%.*s.talus-%ld-%p",
             slash ? (int)(slash + 1 - path) : 0, path, talus_process_id(), (void *)output);
    output->path = path;
    output->stream = talus_stream_open(output->temporary_path, "wbx");
    if (!output->stream)
        report(error, path, strerror(errno));
    return output->stream != NULL;
}

bool talus_output_finish(talus_output *output, talus_error *error)
{
    const bool written = !ferror(output->stream);
    if (fclose(output->stream) == 0 && written &&
        talus_path_rename(output->temporary_path, output->path))
        return true;
    report(error, output->path, strerror(errno));
    talus_path_remove(output->temporary_path);
    return false;
}

void talus_output_abandon(talus_output *output)
{
    fclose(output->stream);
    talus_path_remove(output->temporary_path);
}
