/* The coarse levels, in a file or in memory. doc/paging.md has the format. Any number of threads
 * may read and write tiles at once. */
#ifndef TALUS_TERRAIN_PAGING_INDEX_H
#define TALUS_TERRAIN_PAGING_INDEX_H

#include "terrain/paging/page.h"
#include "terrain/paging/patch.h"
#include "util/output.h"

enum { TALUS_FIRST_INDEXED = 3, TALUS_TILE_SHIFT = 5, TALUS_TILE_SQUARES = 1 << TALUS_TILE_SHIFT };

typedef struct talus_index {
    talus_last_sample last;
    uint64_t version;  /* of the source */
    int first, levels; /* it holds those from `first` up to `levels`; none if they are equal */
    uint64_t offsets[TALUS_PAGED_LEVELS], size;
    FILE *file;
    talus_output output; /* that owns `file` until the index is finished */
    uint8_t *memory;
} talus_index;

/* An index that holds nothing yet. The next three make it hold something, and fail leaving it so.
 */
talus_index talus_index_for(talus_last_sample last, uint64_t version);

/* False if there is no such file, or it is of another format, source or length. */
bool talus_index_open(talus_index *index, const char *path);

/* A new file, which has no name until it is finished. */
bool talus_index_begin_file(talus_index *index, const char *path, talus_error *error);

/* As many of the coarsest levels as fit in so many bytes. */
bool talus_index_begin_memory(talus_index *index, uint64_t bytes, talus_error *error);

/* Puts a new file in place. */
bool talus_index_finish(talus_index *index, talus_error *error);

/* Makes it hold nothing again. */
void talus_index_close(talus_index *index);

/* The tile's patch, with no memory yet. */
talus_patch talus_index_tile(const talus_index *index, int level, int i, int j);

/* Fills in such a patch. Fails with TALUS_ERROR_FORMAT if the tile is damaged. Release the patch
 * also after a failure. */
bool talus_index_read(const talus_index *index, talus_patch *tile, talus_error *error);

/* Stores a patch that is made of whole tiles. */
bool talus_index_write(const talus_index *index, const talus_patch *patch, talus_error *error);

#endif
