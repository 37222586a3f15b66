#include "util/number_map.h"

#include "util/memory.h"

#include <string.h>

bool talus_number_map_begin(talus_number_map *map, size_t count, talus_error *error)
{
    int bits = 4;
    while ((size_t)1 << bits < count + count / 2)
        bits++;
    const size_t size = (size_t)1 << bits;
    if (!talus_reserve(&map->entries, &map->capacity, size, sizeof *map->entries, error))
        return false;
    map->bits = bits;
    memset(map->entries, 0xff, size * sizeof *map->entries);
    return true;
}
