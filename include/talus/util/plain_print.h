#ifndef TALUS_UTIL_PLAIN_PRINT_H
#define TALUS_UTIL_PLAIN_PRINT_H

#include "talus/util/error.h"

/* snprintf with a decimal point, whatever locale the program that uses the library has set. */
void talus_plain_print(char *text, size_t size, const char *format, ...) TALUS_PRINTF(3);

#endif
