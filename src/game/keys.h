/* The key=value arguments of a command. Its parser, `help` and completion read one table. */
#ifndef TALUS_GAME_KEYS_H
#define TALUS_GAME_KEYS_H

#include "game/choice.h"

/* A table of keys ends with a row of zeros. The command gathers their values in one struct. */
typedef struct command_key {
    const char *name;
    const char *help;

    /* For a key that takes a word: */
    const choice *choices;
    size_t offset; /* in the struct, of the int or enum that gets the word's value */

    /* For any other: */
    const char *usage; /* of its value, such as "DX[,DY]" */
    bool (*read)(void *values, const char *value, talus_error *error);
} command_key;

/* The parts of a row that say which of the two it is. */
#define KEY_CHOICE(list, type, member) .choices = (list), .offset = offsetof(type, member)
#define KEY_READ(value_usage, function) .usage = (value_usage), .read = (function)

/* The key that a word such as "cell=30" names, or NULL. Ignores case. */
const command_key *key_find(const command_key *keys, const char *word);

/* Stores the value of a word such as "cell=30". An error names the key, or lists them all. */
bool key_read(const command_key *keys, const char *word, void *values, talus_error *error);

/* Writes the likes of "cell=DX[,DY]" or "endian=little|big". */
void key_usage(const command_key *key, char *text, size_t size);

#endif
