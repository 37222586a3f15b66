#include "util/wide_text.h"

#include <limits.h>

size_t talus_widen(wchar_t *wide, size_t capacity, const char *text)
{
    size_t count = 0;
    for (; *text && count + 1 < capacity; count++) {
        const size_t used = mbrtowc(&wide[count], text, MB_LEN_MAX, &(mbstate_t){0});
        if (used > MB_LEN_MAX)
            wide[count] = L'?';
        text += used > MB_LEN_MAX ? 1 : used;
    }
    wide[count] = 0;
    return count;
}
