#include "game/choice.h"

#include "game/words.h"
#include "util/error.h"

#include <stdio.h>
#include <string.h>

const choice *choice_by_word(const choice *choices, const char *word)
{
    for (; choices->word; choices++)
        if (word_is(word, choices->word))
            return choices;
    return NULL;
}

const choice *choice_by_value(const choice *choices, int value)
{
    for (; choices->word; choices++)
        if (choices->value == value)
            return choices;
    return NULL;
}

bool word_to_choice(const char *word, const choice *choices, int *value, talus_error *error)
{
    const choice *const found = choice_by_word(choices, word);
    if (found) {
        *value = found->value;
        return true;
    }
    char listed[MAX_CHOICES_TEXT] = "";
    choices_append(listed, choices);
    return talus_fail(error, TALUS_ERROR_ARGUMENT, "'%.60s' is not one of %s", word, listed);
}

void choices_append(char text[MAX_CHOICES_TEXT], const choice *choices)
{
    for (; choices->word; choices++) {
        const size_t used = strlen(text);
        snprintf(text + used, MAX_CHOICES_TEXT - used, "%s%s", used ? "|" : "", choices->word);
    }
}
