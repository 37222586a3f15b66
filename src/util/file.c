#include "util/file.h"

#include "util/error.h"
#include "util/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static void report(talus_error *error, const char *path, const char *cause)
{
    talus_error_set(error, TALUS_ERROR_FILE, "%s", cause);
    talus_error_prefix(error, path);
}

bool talus_file_fail(const char *path, talus_error *error)
{
    report(error, path, strerror(errno));
    return false;
}

bool talus_file_is_regular(const char *path, talus_file_kind kind, talus_error *error)
{
    if (kind != TALUS_FILE_REGULAR)
        report(error, path, kind == TALUS_FILE_FOLDER ? "is a folder" : "is not a regular file");
    return kind == TALUS_FILE_REGULAR;
}

bool talus_file_is_same(const talus_file_status *a, const talus_file_status *b)
{
    return a->device == b->device && a->inode == b->inode;
}

bool talus_file_is_unchanged(const talus_file_status *before, const talus_file_status *now)
{
    return talus_file_is_same(before, now) && before->size == now->size &&
           before->modified_ns == now->modified_ns;
}

FILE *talus_file_open(const char *path, size_t *size, talus_error *error)
{
    /* Look first: opening a pipe would wait for ever. */
    talus_file_status status;
    if (!talus_path_status(path, &status)) {
        talus_file_fail(path, error);
        return NULL;
    }
    if (!talus_file_is_regular(path, status.kind, error))
        return NULL;
    FILE *const stream = talus_stream_open(path, "rb");
    if (!stream)
        talus_file_fail(path, error);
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

int talus_path_drive_length(const char *path)
{
    return TALUS_HAS_DRIVES && isalpha((unsigned char)path[0]) && path[1] == ':' ? 2 : 0;
}

bool talus_path_is_absolute(const char *path)
{
    return talus_is_path_separator(path[talus_path_drive_length(path)]);
}

int talus_path_folder_length(const char *path)
{
    const int drive = talus_path_drive_length(path);
    int length = (int)strlen(path);
    while (length > drive && !talus_is_path_separator(path[length - 1]))
        length--;
    return length;
}

bool talus_path_exists(const char *path)
{
    return talus_path_status(path, &(talus_file_status){0});
}
