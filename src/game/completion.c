#include "game/completion.h"

#include "util/file.h"
#include "util/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LISTED_BYTES = 1500 };

typedef struct completion {
    const char *prefix; /* what a candidate must start with */
    int count;
    char common[MAX_COMMAND_BYTES]; /* what all of them start with */
    char listed[LISTED_BYTES];
} completion;

static void offer(completion *c, const char *candidate)
{
    if (c->count++ == 0)
        snprintf(c->common, sizeof c->common, "%s", candidate);
    size_t same = 0;
    while (c->common[same] && c->common[same] == candidate[same])
        same++;
    /* Not in the middle of a character. */
    while (same > 0 && ((unsigned char)c->common[same] & 0xc0) == 0x80)
        same--;
    c->common[same] = 0;
    const size_t used = strlen(c->listed);
    snprintf(c->listed + used, sizeof c->listed - used, "%s  ", candidate);
}

static void offer_word(completion *c, const char *word)
{
    if (strncasecmp(word, c->prefix, strlen(c->prefix)) == 0)
        offer(c, word);
}

static void offer_entry(void *user, const char *name)
{
    completion *const c = user;
    if (strncmp(name, c->prefix, strlen(c->prefix)) == 0 && (name[0] != '.' || c->prefix[0] == '.'))
        offer(c, name);
}

/* Offers the lower-case word, if any, that starts each alternative of a usage such as
 * "add X Y|scatter N|clear". */
static void offer_keywords(completion *c, const char *usage)
{
    for (const char *at = usage + (*usage == '['); *at; at += *at == '|') {
        char keyword[64];
        snprintf(keyword, sizeof keyword, "%.*s", (int)strcspn(at, "| ]"), at);
        if (islower((unsigned char)keyword[0]))
            offer_word(c, keyword);
        at += strcspn(at, "|");
    }
}

/* Offers each "key=" or, once one has been typed, each "key=word". */
static void offer_keys(completion *c, const command_key *keys)
{
    const command_key *const typed = key_find(keys, c->prefix);
    char word[MAX_CHOICES_TEXT];
    for (const command_key *key = keys; !typed && key->name; key++) {
        snprintf(word, sizeof word, "%s=", key->name);
        offer_word(c, word);
    }
    for (const choice *value = typed ? typed->choices : NULL; value && value->word; value++) {
        snprintf(word, sizeof word, "%s=%s", typed->name, value->word);
        offer_word(c, word);
    }
}

/* Finds where the last command and its last word begin. False within a comment. */
static bool find_last(const char *text, const char **command_start, const char **word_start,
                      bool *open_quote)
{
    bool quoted = false;
    *command_start = *word_start = text;
    for (; *text; text++) {
        quoted ^= *text == '"';
        if (!quoted && *text == '#')
            return false;
        if (!quoted && (*text == ' ' || *text == ';'))
            *word_start = text + 1;
        if (!quoted && *text == ';')
            *command_start = text + 1;
    }
    *open_quote = quoted;
    return true;
}

static void replace_word(console *con, const char *typed, const char *folder, const completion *c)
{
    wchar_t wide[CONSOLE_LINE];
    for (size_t characters = talus_widen(wide, TALUS_COUNT(wide), typed); characters > 0;
         characters--)
        console_edit(con, EDIT_BACKSPACE);
    const bool quoted = strpbrk(folder, " ;#\"") || strpbrk(c->common, " ;#\"");
    char word[4 * MAX_COMMAND_BYTES + 4], *end = word;
    if (quoted)
        *end++ = '"';
    for (int part = 0; part < 2; part++)
        for (const char *at = part ? c->common : folder; *at; at++) {
            if (*at == '"')
                *end++ = '"';
            *end++ = *at;
        }
    const bool whole =
        c->count == 1 && *c->common && !strchr("/=", c->common[strlen(c->common) - 1]);
    snprintf(end, 3, "%s%s", whole && quoted ? "\"" : "", whole ? " " : "");
    console_paste(con, word);
}

void console_complete(console *con, const command *table)
{
    char text[4 * CONSOLE_LINE + 1];
    const char *command_start, *typed;
    bool quoted;
    if (!console_line_text(con, con->cursor, text, sizeof text) ||
        !find_last(text, &command_start, &typed, &quoted))
        return;
    char closed[sizeof text + 1];
    snprintf(closed, sizeof closed, "%s%s", command_start, quoted ? "\"" : "");
    words line;
    if (!words_read(&line, &(const char *){closed}, NULL))
        return;
    const int index = line.count - (*typed != 0);
    const command *const row = index > 0 ? command_find(table, line.at[0], NULL) : NULL;
    completion c = {.prefix = *typed && index >= 0 ? line.at[index] : ""};
    char folder[MAX_COMMAND_BYTES] = "";
    if (index == 0 || (row && (row->flags & TAKES_COMMAND) && index == 1))
        for (const command *other = table; other->name; other++)
            offer_word(&c, other->name);
    else if (row && index == 1 && !strpbrk(c.prefix, TALUS_PATH_SEPARATORS) &&
             (*c.prefix || !(row->flags & TAKES_FILE)))
        offer_keywords(&c, row->usage);
    if (row && row->keys && index > row->least)
        offer_keys(&c, row->keys);
    if (row && (row->flags & TAKES_FILE) && (index <= row->least || c.count == 0)) {
        snprintf(folder, sizeof folder, "%.*s", talus_path_folder_length(c.prefix), c.prefix);
        c.prefix = talus_path_name(c.prefix);
        talus_folder_list(*folder ? folder : "./", offer_entry, &c);
    }
    if (c.count > 1)
        console_print(con, MESSAGE_REPLY, c.listed);
    if (c.count > 0)
        replace_word(con, typed, folder, &c);
}
