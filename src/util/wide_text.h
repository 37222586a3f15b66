#ifndef TALUS_UTIL_WIDE_TEXT_H
#define TALUS_UTIL_WIDE_TEXT_H

#include <wchar.h>

/* Decodes as much of `text` as fits before a closing zero, and gives the count of characters.
 * A byte that is no character becomes a question mark. */
size_t talus_widen(wchar_t *wide, size_t capacity, const char *text);

#endif
