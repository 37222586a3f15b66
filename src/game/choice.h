/* Keywords that stand for the values of an enum. */
#ifndef TALUS_GAME_CHOICE_H
#define TALUS_GAME_CHOICE_H

#include "talus/base.h"

/* A list of choices ends with a row of zeros. */
typedef struct choice {
    const char *word;
    int value;
} choice;

enum { MAX_CHOICES_TEXT = 160 };

/* NULL if there is none. Ignores case. */
const choice *choice_by_word(const choice *choices, const char *word);

/* NULL if there is none. */
const choice *choice_by_value(const choice *choices, int value);

/* The value of `word`, or an error that lists the choices. */
bool word_to_choice(const char *word, const choice *choices, int *value, talus_error *error);

/* Appends the words to `text`, separated from it and from each other by `|`. */
void choices_append(char text[MAX_CHOICES_TEXT], const choice *choices);

#endif
