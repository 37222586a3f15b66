#include "game/words.h"

#include "util/error.h"
#include "util/file.h"
#include "util/memory.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

static const char BLANKS[] = " \t", LINE_ENDS[] = "\r\n";

typedef struct writer {
    char *at;
    const char *end;
} writer;

static bool put(writer *out, const char *bytes, size_t count, talus_error *error)
{
    if (count > (size_t)(out->end - out->at))
        return talus_fail(error, TALUS_ERROR_LIMIT, "a command has at most %d bytes",
                          MAX_COMMAND_BYTES - 1);
    memcpy(out->at, bytes, count);
    out->at += count;
    return true;
}

static bool read_word(writer *out, const char **text, bool escapes, talus_error *error)
{
    const char *at = *text;
    bool quoted = *at == '"';
    at += quoted;
    char *const home = at[0] == '~' && talus_is_path_separator(at[1]) ? talus_home_folder() : NULL;
    const bool fits = !home || put(out, home, strlen(home), error);
    at += home != NULL;
    free(home);
    if (!fits)
        return false;
    for (; !strchr(quoted ? LINE_ENDS : " \t\r\n;#", *at); at++) {
        const bool escaped = escapes && !quoted && *at == '\\' && (at[1] == 'n' || at[1] == 'r');
        if (*at == '"' && !(quoted && at[1] == '"')) {
            quoted = !quoted;
            continue;
        }
        at += escaped || *at == '"';
        if (!put(out, escaped ? &LINE_ENDS[*at == 'n'] : at, 1, error))
            return false;
    }
    *text = at;
    return quoted ? talus_fail(error, TALUS_ERROR_ARGUMENT, "a double quote is not closed")
                  : put(out, "", 1, error);
}

static bool begin_word(words *command, const writer *out, talus_error *error)
{
    if (command->count == MAX_WORDS)
        return talus_fail(error, TALUS_ERROR_LIMIT, "a command has at most %d words", MAX_WORDS);
    command->at = command->split;
    command->split[command->count++] = out->at;
    return true;
}

const char **words_copy(const char *first, const char *const *more, int count, talus_error *error)
{
    const size_t pointers = ((size_t)count + 2) * sizeof(char *);
    size_t size = pointers + strlen(first) + 1;
    for (int i = 0; i < count; i++)
        size += strlen(more[i]) + 1;
    const char **const copy = talus_allocate(size, 1, error);
    char *text = copy ? (char *)copy + pointers : NULL;
    for (int i = 0; copy && i <= count; i++) {
        const char *const word = i == 0 ? first : more[i - 1];
        copy[i] = memcpy(text, word, strlen(word) + 1);
        text += strlen(word) + 1;
    }
    return copy;
}

bool words_pass_end(const char **text)
{
    const char *at = *text += strspn(*text, BLANKS);
    if (!strchr("\r\n;#", *at))
        return false;
    if (*at == '#')
        at += strcspn(at, LINE_ENDS);
    *text = at + (at[0] == '\r' && at[1] == '\n' ? 2 : *at != 0);
    return true;
}

bool word_read_escaped(char word[MAX_COMMAND_BYTES], const char **text, talus_error *error)
{
    word[0] = 0;
    return read_word(&(writer){word, word + MAX_COMMAND_BYTES}, text, true, error);
}

bool words_read(words *command, const char **text, talus_error *error)
{
    writer out = {command->text, command->text + sizeof command->text};
    const char *at = *text;
    for (command->count = 0; !words_pass_end(&at);)
        if (!begin_word(command, &out, error) || !read_word(&out, &at, false, error))
            return false;
    *text = at;
    return true;
}

bool words_append(words *command, const char *word, talus_error *error)
{
    writer out = {command->text, command->text + sizeof command->text};
    if (command->count > 0)
        out.at += strchr(command->at[command->count - 1], 0) + 1 - command->text;
    return begin_word(command, &out, error) && put(&out, word, strlen(word) + 1, error);
}

bool word_to_number(const char *word, number_range range, double *number, talus_error *error)
{
    char *end;
    const double value = strtod(word, &end);
    /* strtod would take nan, inf and hexadecimal too. */
    if (end == word || *end || word[strspn(word, "0123456789+-.eE")] || value < range.least ||
        value > range.most || (range.whole && value != floor(value)))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "'%.60s' is not a %snumber from %.10g to %.10g", word,
                          range.whole ? "whole " : "", range.least, range.most);
    *number = value + 0; /* never -0 */
    return true;
}

bool word_to_pair(const char *word, char separator, number_range range, double pair[2],
                  talus_error *error)
{
    char first[MAX_COMMAND_BYTES];
    const size_t length = strcspn(word, (char[]){separator, (char)toupper(separator), 0});
    snprintf(first, sizeof first, "%.*s", (int)length, word);
    return word_to_number(first, range, &pair[0], error) &&
           word_to_number(word[length] ? word + length + 1 : word, range, &pair[1], error);
}

/* Reads a character, unless `before` is 0, and then so many digits. Otherwise it reads nothing. */
static bool read_field(const char **text, char before, int digits, int *value)
{
    const char *const start = *text + (before != 0);
    if ((before && toupper((unsigned char)**text) != before) ||
        strspn(start, "0123456789") < (size_t)digits)
        return false;
    *value = 0;
    for (int i = 0; i < digits; i++)
        *value = 10 * *value + start[i] - '0';
    *text = start + digits;
    return true;
}

/* Z, +02, +02:00 or +0200, as seconds ahead of UTC. */
static bool read_zone(const char *text, int *ahead)
{
    const char sign = *text == '-' ? '-' : '+';
    int hours = 0, minutes = 0;
    if (read_field(&text, sign, 2, &hours))
        read_field(&text, *text == ':' ? ':' : 0, 2, &minutes);
    else if (toupper((unsigned char)*text++) != 'Z')
        return false;
    *ahead = (sign == '-' ? -60 : 60) * (60 * hours + minutes);
    return !*text && hours <= 14 && minutes < 60;
}

/* The C library of Windows knows no date before 1970. Years are counted from March, which puts the
 * leap day last, and from 400 years earlier, which keeps them positive. */
static int days_since_1970(int year, int month, int day)
{
    const int months = 12 * (year + 400) + month - 3, years = months / 12;
    const int leap_days = years / 4 - years / 100 + years / 400;
    return 365 * years + leap_days + (153 * (months % 12) + 2) / 5 + day - 865566;
}

bool word_to_time(const char *word, double *seconds, talus_error *error)
{
    const char *at = word;
    struct tm given = {0};
    int ahead = 0;
    const bool dated =
        read_field(&at, 0, 4, &given.tm_year) && read_field(&at, '-', 2, &given.tm_mon) &&
        read_field(&at, '-', 2, &given.tm_mday) && read_field(&at, 'T', 2, &given.tm_hour) &&
        read_field(&at, ':', 2, &given.tm_min);
    if (dated && read_field(&at, ':', 2, &given.tm_sec) && *at == '.')
        at += 1 + strspn(at + 1, "0123456789");
    if (!dated || !read_zone(at, &ahead))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "'%.60s' is not a date, a time and its zone, as in 2025-06-21T18:00Z or "
                          "2025-06-21T20:00+02:00",
                          word);
    const int day = days_since_1970(given.tm_year, given.tm_mon, given.tm_mday);
    *seconds = ((day * 24.0 + given.tm_hour) * 60 + given.tm_min) * 60 + given.tm_sec - ahead;
    return (given.tm_mon >= 1 && given.tm_mon <= 12 && given.tm_mday >= 1 &&
            day < days_since_1970(given.tm_year, given.tm_mon + 1, 1) && given.tm_hour < 24 &&
            given.tm_min < 60 && given.tm_sec < 60) ||
           talus_fail(error, TALUS_ERROR_ARGUMENT, "there is no such moment as %.60s", word);
}

bool word_is(const char *word, const char *keyword)
{
    return strcasecmp(word, keyword) == 0;
}

const char *word_value(const char *word, const char *key)
{
    const size_t length = strlen(key);
    return strncasecmp(word, key, length) == 0 && word[length] == '=' ? word + length + 1 : NULL;
}
