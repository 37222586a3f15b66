#include "game/json.h"

#include "game/words.h"
#include "platform/system.h"
#include "util/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void json_add(json *line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line->text + line->length, sizeof line->text - line->length, format, arguments);
    va_end(arguments);
    line->length += strlen(line->text + line->length);
}

void json_add_string(json *line, const char *text)
{
    /* A path can hold bytes that are no text, and JSON cannot. */
    wchar_t wide[MAX_COMMAND_BYTES];
    char valid[3 * MAX_COMMAND_BYTES];
    talus_widen(wide, TALUS_COUNT(wide), text);
    json_add(line, "\"");
    for (const char *at = talus_narrow(valid, sizeof valid, wide) ? valid : ""; *at; at++)
        if ((unsigned char)*at < ' ' || *at == '"' || *at == '\\')
            json_add(line, "\\u%04x", (unsigned)*at);
        else
            json_add(line, "%c", *at);
    json_add(line, "\"");
}
