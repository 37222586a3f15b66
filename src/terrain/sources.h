#ifndef TALUS_TERRAIN_SOURCES_H
#define TALUS_TERRAIN_SOURCES_H

#include "talus/sources.h"

talus_sources *talus_sources_create(talus_error *error);
void talus_sources_destroy(talus_sources *sources);

/* Adds a file and, until it is removed, the files that it points to, which move here from `parts`.
 * `parts` may be NULL, and no other thread may be using it. With parts, `path` may be a pattern. */
bool talus_sources_add_with(talus_sources *sources, const char *path, talus_sources *parts,
                            talus_error *error);

/* Calls `visit` with the absolute path of each file that has one. */
void talus_sources_visit(const talus_sources *sources, void (*visit)(void *user, const char *path),
                         void *user);

#endif
