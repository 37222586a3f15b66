/* Large terrains for benchmarks. */
#ifndef TALUS_TESTS_MIRROR_H
#define TALUS_TESTS_MIRROR_H

#include "talus/terrain.h"

/* The same ground, mirrored out to `side` samples each way. */
talus_terrain *mirror_out(const talus_terrain *small, int side);

#endif
