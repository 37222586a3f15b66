/* Files, read whole and written whole. Every error names the file. */
#ifndef TALUS_UTIL_FILE_H
#define TALUS_UTIL_FILE_H

#include "platform/system.h"
#include "talus/base.h"

#include <stdio.h>

/* Opens a regular file for reading. Folders, pipes and devices are refused. */
FILE *talus_file_open(const char *path, size_t *size, talus_error *error);

/* The bytes of a regular file and a zero after them, to be given to free(). */
char *talus_file_read(const char *path, size_t max_size, size_t *size, talus_error *error);

/* Whether the path ends so, in any letter case. */
bool talus_path_ends_with(const char *path, const char *ending);

bool talus_path_exists(const char *path);

/* A file that is written under a temporary name, and renamed once it is complete. */
typedef struct talus_output {
    FILE *stream;
    const char *path;
    char temporary_path[4200];
} talus_output;

bool talus_output_begin(talus_output *output, const char *path, talus_error *error);

/* Closes the stream. If any write to it failed, the temporary file is removed and an older file
 * stays. */
bool talus_output_finish(talus_output *output, talus_error *error);

/* Closes the stream and removes the temporary file. */
void talus_output_abandon(talus_output *output);

#endif
