/* Which columns a header names as x, y and z. */
#include "terrain/io/text.h"

#include "util/memory.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

/* Where several columns match one axis, the name that comes first here wins. */
static const struct name {
    const char *word;
    talus_axis axis;
    talus_units units;
} NAMES[] = {
    {"x", TALUS_AXIS_X, TALUS_UNITS_AUTO},
    {"y", TALUS_AXIS_Y, TALUS_UNITS_AUTO},
    {"easting", TALUS_AXIS_X, TALUS_UNITS_METRES},
    {"northing", TALUS_AXIS_Y, TALUS_UNITS_METRES},
    {"longitude", TALUS_AXIS_X, TALUS_UNITS_DEGREES},
    {"latitude", TALUS_AXIS_Y, TALUS_UNITS_DEGREES},
    {"lon", TALUS_AXIS_X, TALUS_UNITS_DEGREES},
    {"long", TALUS_AXIS_X, TALUS_UNITS_DEGREES},
    {"lng", TALUS_AXIS_X, TALUS_UNITS_DEGREES},
    {"lat", TALUS_AXIS_Y, TALUS_UNITS_DEGREES},
    {"east", TALUS_AXIS_X, TALUS_UNITS_AUTO},
    {"north", TALUS_AXIS_Y, TALUS_UNITS_AUTO},
    {"z", TALUS_AXIS_Z, TALUS_UNITS_AUTO},
    {"elevation", TALUS_AXIS_Z, TALUS_UNITS_AUTO},
    {"elev", TALUS_AXIS_Z, TALUS_UNITS_AUTO},
    {"ele", TALUS_AXIS_Z, TALUS_UNITS_AUTO},
    {"height", TALUS_AXIS_Z, TALUS_UNITS_AUTO},
    {"altitude", TALUS_AXIS_Z, TALUS_UNITS_AUTO},
    {"alt", TALUS_AXIS_Z, TALUS_UNITS_AUTO},
    {"depth", TALUS_AXIS_Z, TALUS_UNITS_AUTO},
    {"level", TALUS_AXIS_Z, TALUS_UNITS_AUTO},
    {"e", TALUS_AXIS_X, TALUS_UNITS_AUTO},
    {"n", TALUS_AXIS_Y, TALUS_UNITS_AUTO},
    {"h", TALUS_AXIS_Z, TALUS_UNITS_AUTO},
    {"value", TALUS_AXIS_Z, TALUS_UNITS_AUTO},
};

enum { NAME_COUNT = TALUS_COUNT(NAMES), NO_MATCH = INT_MAX };

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_letter(char c)
{
    return is_lower(c) || (c >= 'A' && c <= 'Z');
}

/* Words end at anything but a letter, and before a capital that follows a small letter. */
static size_t word_length(const char *word, const char *end)
{
    const char *at = word;
    while (at < end && is_letter(*at) && (at == word || is_lower(*at) || !is_lower(at[-1])))
        at++;
    return (size_t)(at - word);
}

/* The best of NAMES among a field's words, up to any unit in brackets. Each other word counts
 * against it, so that "x" is preferred to "normal_x". */
static int rank_of(talus_field field)
{
    int best = NO_MATCH, words = 0;
    const char *const end = field.text + field.length;
    for (const char *word = field.text; word < end && *word != '(' && *word != '[';) {
        const size_t length = word_length(word, end);
        for (int i = 0; i < NAME_COUNT && i < best; i++)
            if (strlen(NAMES[i].word) == length && strncasecmp(word, NAMES[i].word, length) == 0)
                best = i;
        words += length > 1 || (length == 1 && *word != 'm');
        word += length > 0 ? length : 1;
    }
    return best == NO_MATCH ? NO_MATCH : best + (words - 1) * NAME_COUNT;
}

bool talus_text_columns_from_header(talus_text_columns *columns, const char *line, char separator)
{
    talus_fields fields;
    talus_fields_split(&fields, line + strspn(line, "#%/! "), separator);
    *columns = (talus_text_columns){.separator = separator, .of = {-1, -1, -1}, .named = true};
    int ranks[TALUS_AXES] = {NO_MATCH, NO_MATCH, NO_MATCH}, others = 0, other = -1;
    for (int i = 0; i < fields.count; i++) {
        const talus_field field = fields.at[i];
        if (separator == ' ' && field.length > 0 && strchr("([", *field.text))
            continue; /* the unit of the name before it */
        const int rank = rank_of(field), column = columns->count++;
        const talus_axis axis = NAMES[rank % NAME_COUNT].axis;
        if (rank < ranks[axis]) {
            ranks[axis] = rank;
            columns->of[axis] = column;
        } else if (rank == NO_MATCH && field.length > 0) {
            other = column;
            others++;
        }
    }
    if (ranks[TALUS_AXIS_X] == NO_MATCH || ranks[TALUS_AXIS_Y] == NO_MATCH)
        return false;
    columns->units = NAMES[ranks[TALUS_AXIS_X] % NAME_COUNT].units;
    if (ranks[TALUS_AXIS_Z] != NO_MATCH)
        columns->is_depth = strcmp(NAMES[ranks[TALUS_AXIS_Z] % NAME_COUNT].word, "depth") == 0;
    else if (others == 1)
        columns->of[TALUS_AXIS_Z] = other;
    return true;
}
