#include "util/memory.h"

#include "util/error.h"

#include <stdlib.h>
#include <string.h>

enum { MEGABYTE = 1 << 20 };

static void report_shortage(size_t count, size_t size, talus_error *error)
{
    talus_error_set(error, TALUS_ERROR_MEMORY, "out of memory, asking for %.0f MB",
                    (double)count * (double)size / MEGABYTE);
}

void *talus_allocate(size_t count, size_t size, talus_error *error)
{
    char *const block = calloc(count ? count : 1, size);
    if (block)
        talus_prefer_huge_pages(block, count * size);
    else
        report_shortage(count, size, error);
    return block;
}

/* A new block is aligned to a cache line. One that asks for huge pages is aligned to those, so that
 * its start, which is used most, gets one too. */
static void *resize(void *block, size_t bytes, bool huge_pages)
{
    const size_t alignment =
        huge_pages && bytes >= TALUS_HUGE_PAGE ? TALUS_HUGE_PAGE : TALUS_CACHE_LINE;
    return block ? realloc(block, bytes) : talus_aligned_block(alignment, bytes);
}

static bool reserve(void *array, size_t *capacity, size_t count, size_t size, bool huge_pages,
                    talus_error *error)
{
    if (count <= *capacity)
        return true;
    void *block;
    memcpy(&block, array, sizeof block);
    const size_t new_capacity = count + count / 2;
    block = count <= SIZE_MAX / 2 / size ? resize(block, new_capacity * size, huge_pages) : NULL;
    if (!block) {
        report_shortage(new_capacity, size, error);
        return false;
    }
    if (huge_pages)
        talus_prefer_huge_pages(block, new_capacity * size);
    memcpy(array, &block, sizeof block);
    *capacity = new_capacity;
    return true;
}

bool talus_reserve(void *array, size_t *capacity, size_t count, size_t size, talus_error *error)
{
    return reserve(array, capacity, count, size, true, error);
}

bool talus_reserve_small_pages(void *array, size_t *capacity, size_t count, size_t size,
                               talus_error *error)
{
    return reserve(array, capacity, count, size, false, error);
}

bool talus_image_allocate(talus_image *image, int width, int height, talus_error *error)
{
    talus_rgba *const pixels =
        talus_allocate((size_t)width * (size_t)height, sizeof *pixels, error);
    if (pixels)
        *image = (talus_image){width, height, pixels};
    return pixels != NULL;
}

bool talus_memory_suffices(double bytes, talus_error *error)
{
    const double most = talus_memory_limit();
    if (bytes > most)
        return talus_fail(error, TALUS_ERROR_MEMORY,
                          "needs %.0f MB of memory, and there is %.0f MB", bytes / MEGABYTE,
                          most / MEGABYTE);
    return true;
}
