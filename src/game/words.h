/* Console text as commands, words and numbers. */
#ifndef TALUS_GAME_WORDS_H
#define TALUS_GAME_WORDS_H

#include "talus/base.h"

enum { MAX_WORDS = 24, MAX_COMMAND_BYTES = 8192 };

/* One command, split into words. `at` points to `split`, and that into `text`; but a list of files
 * that was never text, from the command line or a drop, may have any number of words. */
typedef struct words {
    int count;
    const char *const *at;
    const char *split[MAX_WORDS];
    char text[MAX_COMMAND_BYTES];
} words;

/* A copy of the words in one block, with a NULL after the last, to be given to free(). */
const char **words_copy(const char *first, const char *const *more, int count, talus_error *error);

/* Reads up to the next `;` or line end, and moves `*text` past it. There may be no words. Between
 * double quotes, spaces, `;` and `#` are ordinary text, and "" is one quote. A leading ~/ stands
 * for the home folder. */
bool words_read(words *command, const char **text, talus_error *error);

/* The two steps of reading a command. The first passes blanks and, if the command ends there, its
 * end too, and says whether it did. The second reads a word, in which \n and \r outside quotes are
 * line ends. */
bool words_pass_end(const char **text);
bool word_read_escaped(char word[MAX_COMMAND_BYTES], const char **text, talus_error *error);

/* Adds a copy of a word. Fails past the limits above. */
bool words_append(words *command, const char *word, talus_error *error);

typedef struct number_range {
    double least, most;
    bool whole;
} number_range;

/* A decimal number, and nothing else. */
bool word_to_number(const char *word, number_range range, double *number, talus_error *error);

/* One number, or two with `separator` between them. Given one, both are the same. */
bool word_to_pair(const char *word, char separator, number_range range, double pair[2],
                  talus_error *error);

/* A date, a time of day and its zone in ISO 8601's extended form, as seconds since 1970. */
bool word_to_time(const char *word, double *seconds, talus_error *error);

/* Ignores case. */
bool word_is(const char *word, const char *keyword);

/* What follows "key=" in `word`, or NULL. */
const char *word_value(const char *word, const char *key);

#endif
