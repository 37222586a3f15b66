#ifndef TALUS_UTIL_MEMORY_H
#define TALUS_UTIL_MEMORY_H

#include "platform/system.h"
#include "talus/base.h"

#define TALUS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed memory to be given to free(). Large blocks ask for huge pages: grids are walked in two
 * dimensions, which thrashes the TLB with small ones. */
void *talus_allocate(size_t count, size_t size, talus_error *error);

/* Makes room for `count` items in a growing array, keeping what it holds. `array` is the address
 * of the array's pointer. */
bool talus_reserve(void *array, size_t *capacity, size_t count, size_t size, talus_error *error);

/* Likewise, for an array that fills a little in each frame. It asks for no huge pages: the system
 * can take milliseconds to hand one out. */
bool talus_reserve_small_pages(void *array, size_t *capacity, size_t count, size_t size,
                               talus_error *error);

/* Gives `image` transparent black pixels, to be freed by talus_image_release. */
bool talus_image_allocate(talus_image *image, int width, int height, talus_error *error);

/* Refuses a job that would need more bytes than this process can have. */
bool talus_memory_suffices(double bytes, talus_error *error);

#endif
