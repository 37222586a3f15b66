#include "talus/util/memory.h"

#include "talus/load.h"
#include "talus/util/error.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum { MEGABYTE = 1 << 20, HUGE_PAGE = 2 * MEGABYTE };

static void report_shortage(size_t count, size_t size, talus_error *error)
{
    talus_error_set(error, TALUS_ERROR_MEMORY, "out of memory, asking for %.0f MB",
                    (double)count * (double)size / MEGABYTE);
}

/* Grids are walked in two dimensions, which thrashes the TLB with small pages. */
static void prefer_huge_pages(char *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t lead = (HUGE_PAGE - (uintptr_t)block % HUGE_PAGE) % HUGE_PAGE;
    if (bytes >= lead + HUGE_PAGE)
        madvise(block + lead, (bytes - lead) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#else
    (void)block;
    (void)bytes;
#endif
}

static void *settle(char *block, size_t count, size_t size, talus_error *error)
{
    if (block)
        prefer_huge_pages(block, count * size);
    else
        report_shortage(count, size, error);
    return block;
}

void *talus_allocate(size_t count, size_t size, talus_error *error)
{
    return settle(calloc(count ? count : 1, size), count, size, error);
}

void *talus_allocate_aligned(size_t count, size_t size, talus_error *error)
{
    return settle(count <= SIZE_MAX / size ? aligned_alloc(size, count * size) : NULL, count, size,
                  error);
}

/* A new large block starts on a huge page, where an array that fills slowly is used first. */
static void *resize(void *block, size_t bytes)
{
    if (block || bytes < HUGE_PAGE)
        return realloc(block, bytes);
    return aligned_alloc(HUGE_PAGE, (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE);
}

bool talus_reserve(void *array, size_t *capacity, size_t count, size_t size, talus_error *error)
{
    if (count <= *capacity)
        return true;
    void *block;
    memcpy(&block, array, sizeof block);
    const size_t roomy = count + count / 2;
    block = settle(count <= SIZE_MAX / 2 / size ? resize(block, roomy * size) : NULL, roomy, size,
                   error);
    if (!block)
        return false;
    memcpy(array, &block, sizeof block);
    *capacity = roomy;
    return true;
}

bool talus_image_allocate(talus_image *image, int width, int height, talus_error *error)
{
    talus_rgba *const pixels =
        talus_allocate((size_t)width * (size_t)height, sizeof *pixels, error);
    if (pixels)
        *image = (talus_image){width, height, pixels};
    return pixels != NULL;
}

void talus_image_release(talus_image *image)
{
    free(image->pixels);
    *image = (talus_image){0};
}

bool talus_memory_suffices(double bytes, talus_error *error)
{
    double most = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && (double)limit.rlim_cur < most)
        most = (double)limit.rlim_cur;
    if (bytes > most)
        return talus_fail(error, TALUS_ERROR_MEMORY,
                          "needs %.0f MB of memory, and there is %.0f MB", bytes / MEGABYTE,
                          most / MEGABYTE);
    return true;
}
