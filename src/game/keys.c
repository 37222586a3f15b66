#include "game/keys.h"

#include "game/words.h"
#include "util/error.h"

#include <stdio.h>
#include <string.h>

const command_key *key_find(const command_key *keys, const char *word)
{
    for (; keys->name; keys++)
        if (word_value(word, keys->name))
            return keys;
    return NULL;
}

static bool refuse_unknown(const command_key *keys, const char *word, talus_error *error)
{
    char names[512] = "", name[64];
    for (; keys->name; keys++) {
        const size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", used ? "|" : "", keys->name);
    }
    snprintf(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    return talus_fail(error, TALUS_ERROR_ARGUMENT, "'%s' is not one of %s", name, names);
}

static bool read_choice(const command_key *key, const char *value, void *values, talus_error *error)
{
    int chosen;
    if (!word_to_choice(value, key->choices, &chosen, error))
        return false;
    memcpy((char *)values + key->offset, &chosen, sizeof chosen);
    return true;
}

bool key_read(const command_key *keys, const char *word, void *values, talus_error *error)
{
    const command_key *const key = key_find(keys, word);
    if (!key)
        return refuse_unknown(keys, word, error);
    const char *const value = word_value(word, key->name);
    if (key->choices ? read_choice(key, value, values, error) : key->read(values, value, error))
        return true;
    talus_error_prefix(error, key->name);
    return false;
}

void key_usage(const command_key *key, char *text, size_t size)
{
    char choices[MAX_CHOICES_TEXT] = "";
    if (key->choices)
        choices_append(choices, key->choices);
    snprintf(text, size, "%s=%s", key->name, key->choices ? choices : key->usage);
}
