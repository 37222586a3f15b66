#include "terrain/io/ascii_grid.h"

#include "terrain/io/point_terrain.h"
#include "util/memory.h"

#include <math.h>
#include <string.h>

typedef enum key {
    COLUMNS,
    ROWS,
    WEST,
    SOUTH,
    EAST,
    NORTH,
    WEST_CENTRE,
    SOUTH_CENTRE,
    CELL,
    CELL_X,
    CELL_Y,
    MULTIPLIER,
    NODATA,
    KEYS
} key;

static const struct {
    const char *name;
    key key;
} NAMES[] = {
    /* Esri */
    {"ncols", COLUMNS},
    {"nrows", ROWS},
    {"xllcorner", WEST},
    {"yllcorner", SOUTH},
    {"xllcenter", WEST_CENTRE},
    {"yllcenter", SOUTH_CENTRE},
    {"xllcentre", WEST_CENTRE},
    {"yllcentre", SOUTH_CENTRE},
    {"cellsize", CELL},
    {"dx", CELL_X},
    {"dy", CELL_Y},
    {"nodata_value", NODATA},
    {"nodata", NODATA},
    /* GRASS */
    {"cols", COLUMNS},
    {"rows", ROWS},
    {"west", WEST},
    {"south", SOUTH},
    {"east", EAST},
    {"north", NORTH},
    {"multiplier", MULTIPLIER},
    {"null", NODATA},
};

/* The key that a line starts with, or KEYS. `*rest` is what follows it and any colon. */
static key key_of(const char *line, const char **rest)
{
    line += strspn(line, " \t");
    const talus_field word = {line, strcspn(line, ": \t\r\n")};
    const char *const after = line + word.length;
    *rest = after + strspn(after, ": \t");
    /* GRASS writes "null:", while "null" or "nodata" alone may be a height. */
    if (talus_field_is(word, "null") && *after != ':')
        return KEYS;
    for (size_t i = 0; i < TALUS_COUNT(NAMES); i++)
        if (talus_field_is(word, NAMES[i].name))
            return NAMES[i].key;
    return KEYS;
}

bool talus_is_ascii_grid(const char *head)
{
    int keys = 0;
    bool first = true;
    for (const char *line = head + strspn(head, "\xef\xbb\xbf \t\r\n"), *rest; *line;) {
        const key found = key_of(line, &rest);
        const bool has_number = *rest && strchr("+-.0123456789", *rest);
        keys += found != KEYS && has_number;
        if (first && keys > 0 && (*line | ' ') == 'n')
            return true; /* ncols, nrows or north: enough for a file that is cut off */
        first = false;
        line += strcspn(line, "\r\n");
        line += strspn(line, "\r\n");
    }
    return keys >= 5;
}

/* GRASS writes degrees as 45:30:15.5N. */
static bool read_degrees(talus_field field, double *degrees)
{
    const char *const end = field.text + field.length - 1;
    if (field.length < 2 || !strchr("NSEWnsew", *end))
        return false;
    *degrees = 0;
    double unit = strchr("SWsw", *end) ? -1 : 1;
    for (const char *at = field.text; at < end; unit /= 60) {
        const char *const colon = memchr(at, ':', (size_t)(end - at));
        talus_number part;
        if (!talus_field_number((talus_field){at, (size_t)((colon ? colon : end) - at)}, &part))
            return false;
        *degrees += unit * part.value;
        at = colon ? colon + 1 : end;
    }
    return true;
}

/* Returns what is wrong, or NULL. `values` has NaN for each key that has not come yet. */
static const char *take_value(talus_grid_header *header, double *values, key found,
                              const char *rest)
{
    talus_field field = {"", 0};
    talus_field_next(&rest, ' ', &field);
    talus_number number;
    const bool is_number = talus_field_number(field, &number);
    if (!isnan(values[found]))
        return "the header has this key twice";
    if (found == NODATA) {
        snprintf(header->nodata_word, sizeof header->nodata_word, "%.*s", (int)field.length,
                 field.text);
        header->nodata = is_number ? (float)number.value : NAN;
        values[found] = 0;
        return NULL;
    }
    if (!is_number && found >= WEST && found <= NORTH && read_degrees(field, &number.value))
        header->units = TALUS_UNITS_DEGREES;
    else if (!is_number || !(fabs(number.value) <= TALUS_MAX_COORDINATE))
        return "the value is not a number, or is beyond 1e12";
    values[found] = number.value;
    if (found <= ROWS && (number.value < 1 || number.value != floor(number.value)))
        return "the value is not a count";
    if (found >= CELL && found <= CELL_Y && number.value <= 0)
        return "a cell's size must be above 0";
    /* Some programs write both sides of an oblong cell. */
    if (talus_field_next(&rest, ' ', &field) && talus_field_number(field, &number)) {
        if (found != CELL || number.value <= 0 || number.value > TALUS_MAX_COORDINATE)
            return "the key has more than one number";
        values[CELL_Y] = number.value;
    }
    return NULL;
}

/* The first that is not NaN. */
static double either(double value, double otherwise)
{
    return isnan(value) ? otherwise : value;
}

static bool complete(talus_grid_header *header, const double *values, talus_error *error)
{
    if (isnan(values[COLUMNS] + values[ROWS]))
        return talus_fail(error, TALUS_ERROR_FORMAT, "its header has no %s",
                          isnan(values[COLUMNS]) ? "ncols or cols:" : "nrows or rows:");
    header->width = (int64_t)values[COLUMNS];
    header->height = (int64_t)values[ROWS];
    header->multiplier = either(values[MULTIPLIER], 1);
    const bool wraps = header->units == TALUS_UNITS_DEGREES && values[EAST] <= values[WEST];
    const double across = values[EAST] + (wraps ? 360 : 0) - values[WEST];
    const double dx = either(values[CELL_X], either(values[CELL], across / values[COLUMNS]));
    const double dy = either(values[CELL_Y],
                             either(values[CELL], (values[NORTH] - values[SOUTH]) / values[ROWS]));
    if (!(dx > 0 && dy > 0))
        return talus_fail(error, TALUS_ERROR_FORMAT,
                          "its header has no cellsize, no dx and dy, and no four edges in order");
    const double west = either(values[WEST_CENTRE], either(values[WEST], 0) + dx / 2);
    const double south = either(values[SOUTH_CENTRE], either(values[SOUTH], 0) + dy / 2);
    header->transform = (talus_affine){{west, south + (values[ROWS] - 1) * dy}, {dx, 0}, {0, -dy}};
    return true;
}

/* Any line may stand above the header. Within and below it, one of a few words is an unknown key.
 */
static bool is_heights(const char *line, const talus_grid_header *header)
{
    talus_fields fields;
    talus_fields_split(&fields, line, ' ');
    const talus_field first = fields.at[0];
    int numbers = 0;
    for (int i = 0; i < fields.count; i++)
        numbers += talus_field_number(fields.at[i], &(talus_number){0});
    return fields.count > 0 &&
           (numbers > 1 || (*first.text | ' ') < 'a' || talus_field_is_missing(first) ||
            talus_field_is(first, header->nodata_word));
}

bool talus_grid_header_read(talus_lines *lines, talus_grid_header *header, const char **line)
{
    *header = (talus_grid_header){.nodata = NAN};
    double values[KEYS];
    for (int i = 0; i < KEYS; i++)
        values[i] = NAN;
    bool begun = false;
    while ((*line = talus_lines_next(lines))) {
        const char *rest;
        const key found = key_of(*line, &rest);
        if (begun && (found == KEYS || (found == NODATA && !isnan(values[NODATA]))) &&
            !talus_line_is_comment(*line) && is_heights(*line, header))
            break;
        const char *const fault = found == KEYS ? NULL : take_value(header, values, found, rest);
        if (fault)
            return talus_lines_refuse(lines, *line, fault, lines->loader->error);
        begun |= found != KEYS;
    }
    if (lines->failed)
        return false;
    return *line ? complete(header, values, lines->loader->error)
                 : talus_loader_fail_cut_off(lines->loader);
}
