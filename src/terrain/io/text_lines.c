#include "terrain/io/text.h"

#include "util/memory.h"
#include "util/spreadsheet.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { CHUNK = 1 << 18, LONGEST_LINE = 1 << 22, SHOWN = 60 };

static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";

bool talus_lines_open(talus_lines *lines, const talus_loader *loader)
{
    const size_t capacity = loader->size < LONGEST_LINE ? loader->size : LONGEST_LINE;
    char *const buffer = talus_allocate(capacity + 1, 1, loader->error);
    *lines = (talus_lines){.loader = loader,
                           .buffer = buffer,
                           .next = buffer,
                           .end = buffer,
                           .capacity = capacity,
                           .unread = loader->size};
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
    if (kept == lines->capacity)
        return talus_fail(loader->error, TALUS_ERROR_LIMIT, "line %zu is longer than %d bytes",
                          lines->number + !lines->continues, LONGEST_LINE);
    const size_t room = lines->capacity - kept < CHUNK ? lines->capacity - kept : CHUNK;
    const size_t size = lines->unread < room ? lines->unread : room;
    lines->next = memmove(lines->buffer, lines->next, kept);
    lines->end = lines->buffer + kept + size;
    *lines->end = '\0';
    lines->unread -= size;
    if (!talus_loader_read(loader, lines->buffer + kept, size))
        return false;
    while (lines->may_be_padded && lines->unread == 0 && lines->end > lines->buffer + kept &&
           lines->end[-1] == '\0')
        lines->end--;
    if (memchr(lines->buffer + kept, '\0', (size_t)(lines->end - lines->buffer) - kept))
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "is not plain text: it is binary or UTF-16; save it as UTF-8");
    return talus_loader_report(loader, 1 - (double)lines->unread / (double)loader->size);
}

/* Where the text at `next` ends: at a line end, or at the end of what has been read. */
static char *find_stop(const talus_lines *lines)
{
    char *const stop = lines->next + strcspn(lines->next, "\r\n");
    if (lines->split_long && stop == lines->end && (size_t)(stop - lines->next) == LONGEST_LINE)
        for (char *at = stop; at > lines->next; at--)
            if (*at == ' ' || *at == '\t')
                return at;
    return stop;
}

const char *talus_lines_next(talus_lines *lines)
{
    while (lines->next < lines->end || lines->unread > 0) {
        char *line = lines->next, *const stop = find_stop(lines);
        if (stop == lines->end && lines->unread > 0) {
            lines->failed = !refill(lines);
            if (lines->failed)
                return NULL;
            continue;
        }
        lines->number += !lines->continues && !(stop == line && *stop == '\n' && lines->after_cr);
        lines->continues = *stop == ' ' || *stop == '\t';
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

bool talus_lines_refuse(const talus_lines *lines, const char *line, const char *fault,
                        talus_error *error)
{
    char shown[SHOWN + 1] = "";
    for (size_t i = 0; i < SHOWN && line[i]; i++)
        shown[i] = (char)((unsigned char)line[i] < ' ' ? ' ' : line[i]);
    return talus_fail(error, TALUS_ERROR_FORMAT, "line %zu: %s%s: %s%s", lines->number, fault,
                      lines->unfinished ? ", so the file may be cut off" : "", shown,
                      strlen(line) > SHOWN ? "..." : "");
}

bool talus_line_is_comment(const char *line)
{
    if (*line >= '-' && *line <= '9' && *line != '/')
        return false;
    line += strspn(line, " \t,;|\"\x1a"); /* spreadsheets pad empty rows, and DOS ends with ^Z */
    for (const char *const *failed = TALUS_FAILED_CELLS; *line == '#' && *failed; failed++)
        if (strncasecmp(line, *failed, strlen(*failed)) == 0)
            return false;
    return *line == '\0' || strncmp(line, "//", 2) == 0 || strchr("#%!>", *line);
}
