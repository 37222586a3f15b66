/* Shared libraries that are loaded only when they are needed. */
#ifndef TALUS_UTIL_LIBRARY_H
#define TALUS_UTIL_LIBRARY_H

#include "talus/base.h"

typedef void (*talus_function)(void);

/* The library stays loaded for good, and opening it again is cheap. Fails with
 * TALUS_ERROR_UNSUPPORTED. */
void *talus_library_open(const char *name, talus_error *error);

/* NULL if the library has none of that name. Cast it to its true type. */
talus_function talus_library_function(void *library, const char *name);

#endif
