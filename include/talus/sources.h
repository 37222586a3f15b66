/* The files that a terrain was made from, which Talus never writes over. */
#ifndef TALUS_SOURCES_H
#define TALUS_SOURCES_H

#include "talus/terrain.h"

/* A list of files. It knows each by its identity, so other spellings, symbolic links and hard links
 * are the same file. Any number of threads may use and change it at once. */
typedef struct talus_sources talus_sources;

/* The terrain's own list, which lives as long as it does. talus_terrain_load, talus_drape_load and
 * talus_track_load add the files that they read, and talus_export refuses them. */
TALUS_API talus_sources *talus_terrain_sources(const talus_terrain *terrain);

/* Fails with TALUS_ERROR_ARGUMENT, TALUS_ERROR_MEMORY, or TALUS_ERROR_FILE if there is no such
 * file. */
TALUS_API bool talus_sources_add(talus_sources *sources, const char *path, talus_error *error);

/* Undoes one addition that was given this very text, such as that of a drape no longer in use. */
TALUS_API void talus_sources_remove(talus_sources *sources, const char *path);

/* Whether writing to the path would spare every file of the list. Fails with TALUS_ERROR_ARGUMENT,
 * or with TALUS_ERROR_FILE if it would not. */
TALUS_API bool talus_sources_check(const talus_sources *sources, const char *path,
                                   talus_error *error);

#endif
