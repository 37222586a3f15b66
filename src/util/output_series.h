/* Numbered files in a folder, written as util/output.h writes one file: all or none. Until they are
 * finished they lie end to end in one file with no name, so there may be any number of them.
 *
 * They are named PREFIX00000ENDING and so on, and replace every file there with such a name. Other
 * files stay, and a folder that is missing is made. Errors name the folder or the file. */
#ifndef TALUS_UTIL_OUTPUT_SERIES_H
#define TALUS_UTIL_OUTPUT_SERIES_H

#include "talus/sources.h"

#include <stdio.h>

typedef struct talus_output_series talus_output_series;

/* It keeps the last three pointers. Refuses to replace what talus_output_check refuses. */
talus_output_series *talus_output_series_begin(const char *folder, const char *prefix,
                                               const char *ending, const talus_sources *sources,
                                               talus_error *error);

/* Write a file's bytes to this stream, and then end the file. */
FILE *talus_output_series_stream(const talus_output_series *series);
bool talus_output_series_end_file(talus_output_series *series, talus_error *error);

/* If it fails, all the older files stay. */
bool talus_output_series_finish(talus_output_series *series, talus_error *error);

/* A series that was not finished leaves no trace. Accepts NULL. */
void talus_output_series_release(talus_output_series *series);

#endif
