#include "terrain/io/text.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { BUFFER_SIZE = 1 << 18 };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

bool talus_lines_open(talus_lines *lines, const talus_loader *loader)
{
    char *const buffer = talus_allocate(BUFFER_SIZE + 1, 1, loader->error);
    *lines = (talus_lines){
        .loader = loader, .buffer = buffer, .next = buffer, .end = buffer, .unread = loader->size};
    rewind(loader->stream);
    return buffer != NULL;
}

void talus_lines_close(talus_lines *lines)
{
    free(lines->buffer);
}

static bool refill(talus_lines *lines)
{
    const talus_loader *const loader = lines->loader;
    const size_t kept = (size_t)(lines->end - lines->next);
    if (kept == BUFFER_SIZE)
        return talus_fail(loader->error, TALUS_ERROR_LIMIT, "line %zu is longer than %d bytes",
                          lines->number + 1, BUFFER_SIZE);
    const size_t size = lines->unread < BUFFER_SIZE - kept ? lines->unread : BUFFER_SIZE - kept;
    lines->next = memmove(lines->buffer, lines->next, kept);
    lines->end = lines->buffer + kept + size;
    *lines->end = '\0';
    lines->unread -= size;
    if (!talus_loader_read(loader, lines->buffer + kept, size))
        return false;
    if (memchr(lines->buffer + kept, '\0', size))
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "is not plain text: it is binary or UTF-16; save it as UTF-8");
    return talus_loader_report(loader, 1 - (double)lines->unread / (double)loader->size);
}

const char *talus_lines_next(talus_lines *lines)
{
    while (lines->next < lines->end || lines->unread > 0) {
        char *line = lines->next, *const stop = line + strcspn(line, "\r\n");
        if (stop == lines->end && lines->unread > 0) {
            lines->failed = !refill(lines);
            if (lines->failed)
                return NULL;
            continue;
        }
        lines->number += !(stop == line && *stop == '\n' && lines->after_cr);
        lines->after_cr = *stop == '\r';
        lines->unfinished = stop == lines->end;
        lines->next = lines->unfinished ? stop : stop + 1;
        *stop = '\0';
        /* Files that were joined together have a mark in the middle too. */
        if (*line == *BYTE_ORDER_MARK && strncmp(line, BYTE_ORDER_MARK, 3) == 0)
            line += 3;
        if (*line)
            return line;
    }
    return NULL;
}
