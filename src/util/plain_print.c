#include "talus/util/plain_print.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>

void talus_plain_print(char *text, size_t size, const char *format, ...)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    uselocale(before);
    if (plain)
        freelocale(plain);
}
