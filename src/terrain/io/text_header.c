/* Which columns a header names as x, y and z, and in what units. */
#include "terrain/io/text_points.h"

#include "terrain/io/units.h"
#include "util/memory.h"

#include <limits.h>
#include <string.h>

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

/* The best of NAMES among a field's words, up to any unit in brackets. Each other word counts
 * against it, so that "x" is preferred to "normal_x". */
static int rank_of(talus_field field)
{
    int best = NO_MATCH, words = 0;
    const char *const end = field.text + field.length;
    for (const char *word = field.text; word < end && *word != '(' && *word != '[';) {
        const size_t length = talus_word_length(word, end);
        for (int i = 0; i < NAME_COUNT && i < best; i++)
            if (talus_field_is((talus_field){word, length}, NAMES[i].word))
                best = i;
        words += length > 1 || (length == 1 && *word != 'm');
        word += length > 0 ? length : 1;
    }
    return best == NO_MATCH ? NO_MATCH : best + (words - 1) * NAME_COUNT;
}

static bool names_degrees(talus_field field)
{
    const char *const end = field.text + field.length;
    for (const char *at = field.text; at < end;) {
        const talus_field word = {at, talus_word_length(at, end)};
        if (talus_field_is(word, "deg") || talus_field_is(word, "degrees") ||
            (end - at >= 2 && memcmp(at, "\xc2\xb0", 2) == 0))
            return true;
        at += word.length > 0 ? word.length : 1;
    }
    return false;
}

static bool names_unit(talus_field field)
{
    return names_degrees(field) || talus_metres_in(field.text, field.length) > 0;
}

static void take_unit(talus_point_labels *labels, talus_axis axis, talus_field field)
{
    const double metres = talus_metres_in(field.text, field.length);
    if (metres > 0)
        labels->metres[axis] = metres;
    if (axis != TALUS_AXIS_Z && labels->units != TALUS_UNITS_DEGREES && names_unit(field))
        labels->units = metres > 0 ? TALUS_UNITS_METRES : TALUS_UNITS_DEGREES;
}

talus_axis talus_axis_of_name(talus_field name, talus_point_labels *labels)
{
    const int rank = rank_of(name);
    if (rank == NO_MATCH)
        return TALUS_AXES;
    const struct name *const known = &NAMES[rank % NAME_COUNT];
    if (labels->units == TALUS_UNITS_AUTO)
        labels->units = known->units;
    labels->is_depth |= strcmp(known->word, "depth") == 0;
    take_unit(labels, known->axis, name);
    return known->axis;
}

/* The ways in which blanks may stand within a name. A unit in brackets is always part of one. */
typedef enum spacing {
    ONE_WORD,       /* x y z m */
    WIDE_GAPS,      /* Point No  Easting  Northing */
    UNITS_AS_WORDS, /* columns: Easting ft Northing ft */
    SPACINGS
} spacing;

static bool leaves_bracket_open(talus_field name)
{
    int depth = 0;
    for (size_t i = 0; i < name.length; i++)
        depth += (strchr("([", name.text[i]) != NULL) - (strchr(")]", name.text[i]) != NULL);
    return depth > 0;
}

static bool continues_name(talus_field name, talus_field word, spacing way)
{
    const char *const gap = name.text + name.length;
    if (leaves_bracket_open(name) || (word.length > 0 && strchr("([", *word.text)))
        return true;
    if (way == WIDE_GAPS)
        return word.text == gap + 1 && *gap == ' ';
    return way == UNITS_AS_WORDS &&
           ((name.length > 0 && gap[-1] == ':') || talus_field_is(word, "in") ||
            (names_unit(word) && rank_of(word) == NO_MATCH));
}

static void split_at_blanks(talus_fields *names, const char *line, spacing way)
{
    names->count = 0;
    for (talus_field word;
         names->count < TALUS_MAX_FIELDS && talus_field_next(&line, ' ', &word);) {
        talus_field *const last = names->count > 0 ? &names->at[names->count - 1] : NULL;
        if (last && continues_name(*last, word, way))
            last->length = (size_t)(word.text + word.length - last->text);
        else
            names->at[names->count++] = word;
    }
}

static void split_names(talus_fields *names, const char *line, char separator, int row_length)
{
    line += strspn(line, "#%/! ");
    if (separator != ' ') {
        talus_fields_split(names, line, separator);
        return;
    }
    for (int way = ONE_WORD; row_length > 0 && way < SPACINGS; way++) {
        split_at_blanks(names, line, (spacing)way);
        if (names->count == row_length)
            return;
    }
    split_at_blanks(names, line, ONE_WORD);
}

bool talus_text_columns_from_header(talus_text_columns *columns, const char *line, char separator,
                                    int row_length)
{
    talus_fields names;
    split_names(&names, line, separator, row_length);
    *columns = (talus_text_columns){
        .separator = separator, .count = names.count, .of = {-1, -1, -1}, .named = true};
    int ranks[TALUS_AXES] = {NO_MATCH, NO_MATCH, NO_MATCH}, others = 0, other = -1;
    for (int i = 0; i < names.count; i++) {
        const int rank = rank_of(names.at[i]);
        const talus_axis axis = NAMES[rank % NAME_COUNT].axis;
        if (rank < ranks[axis]) {
            ranks[axis] = rank;
            columns->of[axis] = i;
        } else if (rank == NO_MATCH && names.at[i].length > 0) {
            other = i;
            others++;
        }
    }
    if (ranks[TALUS_AXIS_X] == NO_MATCH || ranks[TALUS_AXIS_Y] == NO_MATCH)
        return false;
    for (int axis = 0; axis < TALUS_AXES; axis++)
        if (columns->of[axis] >= 0)
            talus_axis_of_name(names.at[columns->of[axis]], &columns->labels);
    if (ranks[TALUS_AXIS_Z] == NO_MATCH && others == 1) {
        columns->of[TALUS_AXIS_Z] = other;
        take_unit(&columns->labels, TALUS_AXIS_Z, names.at[other]);
    }
    return true;
}

bool talus_text_columns_from_any_header(talus_text_columns *columns, const char *line,
                                        int row_length)
{
    bool found = false;
    for (const char *separator = TALUS_SEPARATORS; *separator; separator++) {
        talus_text_columns candidate;
        if (talus_text_columns_from_header(&candidate, line, *separator, row_length) &&
            (!found || (columns->of[TALUS_AXIS_Z] < 0 && candidate.of[TALUS_AXIS_Z] >= 0))) {
            *columns = candidate;
            found = true;
        }
    }
    return found;
}

bool talus_text_columns_take_units(talus_text_columns *columns, const char *line)
{
    talus_fields units;
    talus_fields_split(&units, line + strspn(line, "#%/! "), columns->separator);
    talus_point_labels labels = columns->labels;
    for (int axis = 0; axis < TALUS_AXES; axis++) {
        const int column = columns->of[axis];
        if (column >= units.count || (units.at[column].length > 0 && !names_unit(units.at[column])))
            return false;
        take_unit(&labels, (talus_axis)axis, units.at[column]);
    }
    columns->labels = labels;
    return true;
}
