#include "terrain/io/open_tiles.h"

#include "terrain/io/raster.h"

#include <string.h>

enum { TERRAIN_BYTES_PER_SAMPLE = 5 }; /* a height, and its part of the pyramid */

static talus_open_tile remove_at(talus_open_tiles *pool, int index)
{
    const talus_open_tile item = pool->items[index];
    memmove(pool->items + index, pool->items + index + 1,
            (size_t)(--pool->count - index) * sizeof item);
    return item;
}

static void release(talus_open_tile item)
{
    talus_raster_release(&item.file);
    talus_terrain_destroy(item.terrain);
}

talus_open_tile talus_open_tiles_take(talus_open_tiles *pool, size_t key)
{
    talus_mutex_lock(pool->mutex);
    int index = pool->count - 1;
    while (index >= 0 && pool->items[index].key != key)
        index--;
    const talus_open_tile item =
        index >= 0 ? remove_at(pool, index) : (talus_open_tile){.key = key};
    talus_mutex_unlock(pool->mutex);
    return item;
}

static bool is_over_limit(const talus_open_tiles *pool)
{
    uint64_t samples = 0;
    for (int i = 0; i < pool->count; i++)
        samples += pool->items[i].terrain ? talus_sample_count(pool->items[i].terrain) : 0;
    return pool->count == TALUS_MAX_OPEN_TILES ||
           samples * TERRAIN_BYTES_PER_SAMPLE > pool->most_bytes;
}

void talus_open_tiles_give(talus_open_tiles *pool, talus_open_tile item)
{
    if (!item.file.gdal && !item.terrain)
        return;
    talus_mutex_lock(pool->mutex);
    pool->items[pool->count++] = item;
    while (pool->count > 1 && is_over_limit(pool))
        release(remove_at(pool, 0));
    talus_mutex_unlock(pool->mutex);
}

void talus_open_tiles_release(talus_open_tiles *pool)
{
    while (pool->count > 0)
        release(remove_at(pool, 0));
    if (pool->mutex)
        talus_mutex_destroy(pool->mutex);
}
