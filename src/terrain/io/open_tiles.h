/* What is worth keeping between the reads of a paged mosaic: files that GDAL has open, files that
 * had to be read whole, and blocks that have been warped. A thread takes an item out while it uses
 * it, so two threads may each make their own. The least recently used go first. */
#ifndef TALUS_TERRAIN_IO_OPEN_TILES_H
#define TALUS_TERRAIN_IO_OPEN_TILES_H

#include "terrain/io/loader.h"

enum { TALUS_MAX_OPEN_TILES = 64 };

typedef struct talus_open_tile {
    size_t key;
    talus_kept_file file;
    talus_terrain *terrain; /* with NaN for voids; or NULL */
} talus_open_tile;

typedef struct talus_open_tiles {
    talus_mutex *mutex;
    talus_open_tile items[TALUS_MAX_OPEN_TILES]; /* the oldest first */
    int count;
    uint64_t most_bytes;
} talus_open_tiles;

/* One with only its key, if there is none. */
talus_open_tile talus_open_tiles_take(talus_open_tiles *pool, size_t key);

void talus_open_tiles_give(talus_open_tiles *pool, talus_open_tile item);

void talus_open_tiles_release(talus_open_tiles *pool);

#endif
