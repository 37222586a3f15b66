#ifndef TALUS_TERRAIN_SOURCES_H
#define TALUS_TERRAIN_SOURCES_H

#include "talus/sources.h"

talus_sources *talus_sources_create(talus_error *error);
void talus_sources_destroy(talus_sources *sources);

#endif
