/* Files that are named on the command line, or dropped on the window. */
#ifndef TALUS_GAME_FILES_H
#define TALUS_GAME_FILES_H

#include "game/script.h"

/* Appends one `load` of all the height files, an `exec` for each .talus script, and then a
 * `track` for each of the others. */
bool files_open(script *queue, const char *const *paths, int count, talus_error *error);

#endif
