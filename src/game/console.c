#include "game/console.h"

#include "math/scalar.h"
#include "platform/system.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>
#include <wctype.h>

void console_release(console *con)
{
    for (int i = 0; i < CONSOLE_SCROLLBACK; i++)
        free(con->entries[i].text);
    for (int i = 0; i < con->history_count; i++)
        free(con->history[i]);
}

void console_print(console *con, message_kind kind, const char *text)
{
    const size_t capacity = strlen(text) + 1;
    wchar_t *const wide = talus_allocate(capacity, sizeof *wide, NULL);
    if (!wide)
        return;
    talus_widen(wide, capacity, text);
    console_entry *const entry = &con->entries[con->entry_count++ % CONSOLE_SCROLLBACK];
    free(entry->text);
    *entry = (console_entry){wide, kind, talus_now_ms(), con->open};
    /* A console that is scrolled back keeps showing the same entries. */
    console_scroll(con, con->scroll > 0);
}

static int entries_kept(const console *con)
{
    return talus_mini(con->entry_count, CONSOLE_SCROLLBACK);
}

const console_entry *console_entry_at(const console *con, int back)
{
    return back < entries_kept(con)
               ? &con->entries[(con->entry_count - 1 - back) % CONSOLE_SCROLLBACK]
               : NULL;
}

void console_scroll(console *con, int entries)
{
    con->scroll = talus_maxi(talus_mini(con->scroll + entries, entries_kept(con) - 1), 0);
}

static void insert(console *con, wchar_t character)
{
    if (con->length == CONSOLE_LINE - 1) {
        con->overflowed = true;
        return;
    }
    wmemmove(con->line + con->cursor + 1, con->line + con->cursor,
             (size_t)(con->length++ - con->cursor) + 1);
    con->line[con->cursor++] = character;
}

void console_type(console *con, uint32_t code_point)
{
    /* Where wchar_t has 16 bits, the higher code points take a pair of UTF-16 surrogates. */
    if (code_point > WCHAR_MAX) {
        insert(con, (wchar_t)(0xd800 + ((code_point - 0x10000) >> 10)));
        code_point = 0xdc00 + (code_point & 0x3ff);
    }
    insert(con, (wchar_t)code_point);
}

void console_paste(console *con, const char *text)
{
    wchar_t wide[CONSOLE_LINE + 1];
    size_t length = talus_widen(wide, TALUS_COUNT(wide), text);
    while (length > 0 && length < CONSOLE_LINE && iswcntrl((wint_t)wide[length - 1]))
        length--;
    for (size_t i = 0; i < length; i++)
        insert(con, iswcntrl((wint_t)wide[i]) ? L' ' : wide[i]);
}

static void cut(console *con, int from, int to)
{
    wmemmove(con->line + from, con->line + to, (size_t)(con->length - to) + 1);
    con->length -= to - from;
    con->cursor = from;
    con->overflowed &= con->length > 0;
}

/* The position past any spaces and then one word from the cursor. `direction` is -1 or 1. */
static int past_word(const console *con, int direction)
{
    const int end = direction < 0 ? 0 : con->length, ahead = direction < 0 ? -1 : 0;
    int at = con->cursor;
    while (at != end && con->line[at + ahead] == L' ')
        at += direction;
    while (at != end && con->line[at + ahead] != L' ')
        at += direction;
    return at;
}

static void recall(console *con, int back)
{
    if (back < 0 || back > con->history_count)
        return;
    if (con->recalled == 0)
        wcscpy(con->draft, con->line);
    con->recalled = back;
    wcscpy(con->line, back ? con->history[back - 1] : con->draft);
    con->cursor = con->length = (int)wcslen(con->line);
}

void console_edit(console *con, line_edit edit)
{
    const int left = talus_maxi(con->cursor - 1, 0),
              right = talus_mini(con->cursor + 1, con->length);
    const int targets[] = {
        [EDIT_LEFT] = left,
        [EDIT_RIGHT] = right,
        [EDIT_WORD_LEFT] = past_word(con, -1),
        [EDIT_WORD_RIGHT] = past_word(con, 1),
        [EDIT_HOME] = 0,
        [EDIT_END] = con->length,
        [EDIT_BACKSPACE] = left,
        [EDIT_DELETE] = right,
        [EDIT_CUT_WORD] = past_word(con, -1),
        [EDIT_CUT_TO_HOME] = 0,
        [EDIT_CUT_TO_END] = con->length,
    };
    if (edit == EDIT_OLDER || edit == EDIT_NEWER)
        recall(con, con->recalled + (edit == EDIT_OLDER ? 1 : -1));
    else if (edit >= EDIT_BACKSPACE)
        cut(con, talus_mini(con->cursor, targets[edit]), talus_maxi(con->cursor, targets[edit]));
    else
        con->cursor = targets[edit];
}

bool console_line_text(const console *con, int end, char *text, size_t size)
{
    wchar_t start[CONSOLE_LINE] = {0};
    wmemcpy(start, con->line, (size_t)end);
    return talus_narrow(text, size, start);
}

void console_new_line(console *con)
{
    const bool is_new = con->length > 0 && !con->overflowed &&
                        (con->history_count == 0 || wcscmp(con->line, con->history[0]) != 0);
    wchar_t *const copy = is_new ? wcsdup(con->line) : NULL;
    if (copy) {
        if (con->history_count == CONSOLE_HISTORY)
            free(con->history[--con->history_count]);
        memmove(con->history + 1, con->history,
                (size_t)con->history_count++ * sizeof *con->history);
        con->history[0] = copy;
    }
    cut(con, 0, con->length);
    con->recalled = con->scroll = 0;
}
