/* Public structs that start with their own size, so that they can grow. */
#ifndef TALUS_UTIL_DESCRIPTION_H
#define TALUS_UTIL_DESCRIPTION_H

#include "util/error.h"

#include <string.h>

/* Copies a caller's struct, which may be of an older or newer version, or NULL. Members that it
 * lacks become zero. Fails if its size is unset, or it uses a member that this version lacks. */
static inline bool talus_description_copy(void *copy, size_t size, const void *given,
                                          talus_error *error)
{
    enum { LARGEST = 4096 };
    memset(copy, 0, size);
    if (!given)
        return true;
    const size_t given_size = *(const size_t *)given;
    if (given_size < sizeof given_size || given_size > LARGEST)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "a struct's size must be set to its sizeof");
    for (size_t i = size; i < given_size; i++)
        if (((const uint8_t *)given)[i] != 0)
            return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                              "an option is set that this version of libtalus does not have");
    memcpy(copy, given, given_size < size ? given_size : size);
    return true;
}

#endif
