/* A hash table from sample numbers to small indices, refilled from empty for each use. */
#ifndef TALUS_UTIL_NUMBER_MAP_H
#define TALUS_UTIL_NUMBER_MAP_H

#include "talus/base.h"

#define TALUS_NO_NUMBER UINT32_MAX

typedef struct talus_number_entry {
    uint32_t key, value;
} talus_number_entry;

/* All zeros is a map that has not been begun. Free `entries` when done. */
typedef struct talus_number_map {
    talus_number_entry *entries;
    size_t capacity;
    int bits;
} talus_number_map;

/* Empties the map, with room for `count` keys. */
bool talus_number_map_begin(talus_number_map *map, size_t count, talus_error *error);

/* The key's entry, or the empty one, with the key TALUS_NO_NUMBER, where it belongs. */
static inline talus_number_entry *talus_number_map_find(const talus_number_map *map, uint32_t key)
{
    const size_t mask = ((size_t)1 << map->bits) - 1;
    size_t at = (size_t)(key * UINT64_C(0x9e3779b97f4a7c15) >> (64 - map->bits));
    while (map->entries[at].key != key && map->entries[at].key != TALUS_NO_NUMBER)
        at = (at + 1) & mask;
    return &map->entries[at];
}

#endif
