/* Reading files. Every error names the file. util/output.h writes them. */
#ifndef TALUS_UTIL_FILE_H
#define TALUS_UTIL_FILE_H

#include "platform/system.h"
#include "talus/base.h"

#include <stdio.h>
#include <string.h>

/* Opens a regular file for reading. Folders, pipes and devices are refused. */
FILE *talus_file_open(const char *path, size_t *size, talus_error *error);

/* The bytes of a regular file and a zero after them, to be given to free(). */
char *talus_file_read(const char *path, size_t max_size, size_t *size, talus_error *error);

/* Whether the path ends so, in any letter case. */
bool talus_path_ends_with(const char *path, const char *ending);

static inline bool talus_is_path_separator(char character)
{
    return character && strchr(TALUS_PATH_SEPARATORS, character);
}

/* 2 for a path that begins with a drive, such as C:, on a system that has drives; else 0. */
int talus_path_drive_length(const char *path);

/* Whether it starts at the root, and not at the working folder. */
bool talus_path_is_absolute(const char *path);

/* Of the part before the file's name, with the last separator. */
int talus_path_folder_length(const char *path);

static inline const char *talus_path_name(const char *path)
{
    return path + talus_path_folder_length(path);
}

bool talus_path_exists(const char *path);

/* Sets the error for a system call that has just failed on the file, and returns false. */
bool talus_file_fail(const char *path, talus_error *error);

bool talus_file_is_regular(const char *path, talus_file_kind kind, talus_error *error);

/* Whether both are one file, whatever names they were found by. */
bool talus_file_is_same(const talus_file_status *a, const talus_file_status *b);

/* Whether it is the same file, and has not been written to. */
bool talus_file_is_unchanged(const talus_file_status *before, const talus_file_status *now);

#endif
