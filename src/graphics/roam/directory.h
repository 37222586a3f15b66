/* A directory: finds a block's id from the centre of any of its diamonds.
 *
 * For resident terrain it is an array with an entry for each block that there could be. A paged
 * terrain could have 10^10, so there it is a hash table with linear probing. */
#ifndef TALUS_GRAPHICS_ROAM_DIRECTORY_H
#define TALUS_GRAPHICS_ROAM_DIRECTORY_H

#include "graphics/roam/bintree.h"

enum { TALUS_BLOCK_BITS = 3, TALUS_BLOCK_SIDE = 8, TALUS_BLOCK_DIAMONDS = 64 };

typedef uint64_t talus_mask;     /* a bit for each diamond of a block, or block of a group */
typedef uint32_t talus_block_id; /* 0 is none */

typedef struct talus_directory_level {
    int shift;      /* neighbouring diamonds are 1 << shift cells apart */
    uint32_t first; /* of its entries in the array */
    int columns;    /* of blocks across the terrain */
} talus_directory_level;

/* All zeros is a directory that has not been opened. */
typedef struct talus_directory {
    talus_block_id *ids;
    uint64_t *keys; /* of the hash table, with 0 for none; NULL for the array */
    int bits;       /* the hash table has 1 << bits entries */
    size_t count;   /* of those in use */
    talus_directory_level levels[TALUS_MAX_LEVELS + 1];
} talus_directory;

/* Release it also after a failure. */
bool talus_directory_open(talus_directory *directory, const talus_bintree *tree,
                          talus_error *error);
void talus_directory_release(talus_directory *directory);

/* These two take a valid diamond of the block, and may move other blocks to other entries. */
bool talus_directory_add(talus_directory *directory, int level, talus_point centre,
                         talus_block_id id, talus_error *error);
void talus_directory_remove(talus_directory *directory, int level, talus_point centre);

/* Removes all blocks. `entries` are those that they had when they were added. */
void talus_directory_clear(talus_directory *directory, const uint32_t *entries, size_t count);

/* 1 for the lattice whose hypotenuses lie along rows, and otherwise 0. */
static inline int talus_lattice_of(int level, int shift, talus_point centre)
{
    return level & ~(2 * centre.y >> shift) & 1;
}

/* The centre of the first diamond of a diamond's block. */
static inline talus_point talus_block_origin(int shift, talus_point centre)
{
    const int32_t across = (TALUS_BLOCK_SIDE - 1) << shift;
    return (talus_point){centre.x & ~across, centre.y & ~across};
}

/* A diamond's index in its block. */
static inline uint32_t talus_index_at(int shift, talus_point centre)
{
    return (uint32_t)(centre.y >> shift) % TALUS_BLOCK_SIDE * TALUS_BLOCK_SIDE +
           (uint32_t)(centre.x >> shift) % TALUS_BLOCK_SIDE;
}

static inline uint32_t talus_array_entry(const talus_directory *directory, int level,
                                         talus_point centre)
{
    const talus_directory_level *const on_level = &directory->levels[level];
    const int shift = on_level->shift + TALUS_BLOCK_BITS;
    const int square = (centre.y >> shift) * on_level->columns + (centre.x >> shift);
    return on_level->first + ((uint32_t)square << level % 2) +
           (uint32_t)talus_lattice_of(level, on_level->shift, centre);
}

static inline uint64_t talus_block_key(const talus_directory *directory, int level,
                                       talus_point centre)
{
    const talus_point origin = talus_block_origin(directory->levels[level].shift, centre);
    return (uint64_t)(level + 1) << 56 | (uint64_t)(uint32_t)origin.y << 32 | (uint32_t)origin.x;
}

/* Where the probing for a key starts. Neighbours' keys differ in high bits of either half, so one
 * multiplication would not mix them. */
static inline uint32_t talus_home_entry(const talus_directory *directory, uint64_t key)
{
    const uint64_t product = key * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)((product ^ product >> 32) * UINT64_C(0x9e3779b97f4a7c15) >>
                      (64 - directory->bits));
}

static inline uint32_t talus_hashed_entry(const talus_directory *directory, uint64_t key)
{
    uint32_t at = talus_home_entry(directory, key);
    while (directory->keys[at] != key && directory->keys[at])
        at = (at + 1) & ((1U << directory->bits) - 1);
    return at;
}

/* The index in `ids` for the block that holds a valid diamond, whether it is there or not. */
static TALUS_INLINE uint32_t talus_directory_entry(const talus_directory *directory, int level,
                                                   talus_point centre)
{
    return directory->keys
               ? talus_hashed_entry(directory, talus_block_key(directory, level, centre))
               : talus_array_entry(directory, level, centre);
}

static TALUS_INLINE talus_block_id talus_directory_find(const talus_directory *directory, int level,
                                                        talus_point centre)
{
    return directory->ids[talus_directory_entry(directory, level, centre)];
}

#endif
