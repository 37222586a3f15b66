/* The console's state: the line being typed, earlier lines, and the messages printed. */
#ifndef TALUS_GAME_CONSOLE_H
#define TALUS_GAME_CONSOLE_H

#include "input/input.h"

enum { CONSOLE_LINE = 2048, CONSOLE_HISTORY = 100, CONSOLE_SCROLLBACK = 1000 };

typedef enum message_kind {
    MESSAGE_REPLY,
    MESSAGE_TYPED,
    MESSAGE_WARNING,
    MESSAGE_ERROR
} message_kind;

typedef struct console_entry {
    wchar_t *text;
    message_kind kind;
    double printed_ms;
    bool seen; /* it was printed while the console was open */
} console_entry;

/* All zeros is a closed, empty console. */
typedef struct console {
    bool open;
    wchar_t line[CONSOLE_LINE];
    int length, cursor;
    bool overflowed; /* some of the line was lost, so it must not be run */

    wchar_t *history[CONSOLE_HISTORY]; /* the newest first */
    int history_count;
    int recalled; /* the history entry being shown, counted from 1; 0 for a new line */
    wchar_t draft[CONSOLE_LINE]; /* the new line, while an old one shows */

    console_entry entries[CONSOLE_SCROLLBACK]; /* a ring */
    int entry_count;                           /* ever printed, overwritten ones included */
    int scroll;                                /* entries back from the newest */
} console;

void console_release(console *con);
void console_print(console *con, message_kind kind, const char *text);

/* The newest entry for 0, the one before it for 1, and so on. NULL past the oldest. */
const console_entry *console_entry_at(const console *con, int back);

void console_type(console *con, uint32_t code_point);

/* Line ends and tabs become spaces, so that pasted text cannot run anything. */
void console_paste(console *con, const char *text);
void console_edit(console *con, line_edit edit);
void console_scroll(console *con, int entries);

/* The line up to `end`, as bytes. False if they do not fit. */
bool console_line_text(const console *con, int end, char *text, size_t size);

/* Adds the line to the history and starts a new one. */
void console_new_line(console *con);

#endif
