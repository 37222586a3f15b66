/* Every file that Talus writes is an output, which is written whole or not at all. It has no name
 * until it is finished, so a process that is killed meanwhile leaves nothing behind. A file that it
 * replaces passes on its mode and owner, and a symbolic link is followed. Errors name the file. */
#ifndef TALUS_UTIL_OUTPUT_H
#define TALUS_UTIL_OUTPUT_H

#include "talus/sources.h"

#include <stdio.h>

typedef struct talus_output {
    FILE *stream;
    char *path;   /* a copy of the one given */
    char *target; /* where its symbolic links lead */
} talus_output;

/* Refuses one of `sources`, which may be NULL, and a file that is read-only or not regular.
 * talus_output_begin does too; this is for asking before long work. */
bool talus_output_check(const char *path, const talus_sources *sources, talus_error *error);

/* On failure, `output` is all zeros. */
bool talus_output_begin(talus_output *output, const char *path, const talus_sources *sources,
                        talus_error *error);

/* Puts `count` outputs in place together, and releases them. If any write failed, or one cannot be
 * put in place, all the older files stay. Until then each output holds one open file. */
bool talus_output_finish(talus_output *outputs, size_t count, talus_error *error);

/* Releases `count` outputs, and leaves no trace of them. Any may be all zeros. */
void talus_output_abandon(talus_output *outputs, size_t count);

#endif
