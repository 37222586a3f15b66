/* Points from text. The first line of numbers sets the separator and the columns, with any header
 * above it. Every later line has to agree with it, or be a comment or the header again. */
#include "terrain/io/text.h"

#include "util/memory.h"
#include "util/spreadsheet.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_TITLE_LINES = 1000, MIN_RUN_FOR_CUT = 50, SHOWN = 60 };

static const char SEPARATORS[] = ";,|\t ";
static const double MAX_COORDINATE = 1e12;

typedef struct parser {
    const talus_loader *loader;
    talus_lines lines;
    talus_points *points;
    size_t capacity;
    talus_text_columns columns; /* its count is 0 until the first point */
    talus_fields fields;
    char header[4096];
    size_t header_line;
    talus_error deferred_error; /* about a line above the points that looks like a bad point */
    char mark;                  /* the decimal mark, once one has been seen */
    bool some_unmarked;         /* a number had no decimal mark */
    bool some_not_thousands;    /* a mark was not followed by three digits */
    int decimals;               /* of the last height */
    size_t run;                 /* how many heights in a row have had so many */
    size_t earlier_run;         /* the run that the last height ended by having fewer, or 0 */
} parser;

static bool starts_with_any(const char *text, const char *const *starts)
{
    while (*starts && strncasecmp(text, *starts, strlen(*starts)) != 0)
        starts++;
    return *starts != NULL;
}

static bool is_comment(const char *line)
{
    if (*line >= '-' && *line <= '9' && *line != '/')
        return false;
    line += strspn(line, " \t,;|\"\x1a"); /* spreadsheets pad empty rows, and DOS ends with ^Z */
    return *line == '\0' || strncmp(line, "//", 2) == 0 ||
           (strchr("#%!>", *line) && !starts_with_any(line, TALUS_FAILED_CELLS));
}

static bool is_number(talus_field field)
{
    talus_number number;
    return talus_field_number(field, &number);
}

static int count_numbers(const talus_fields *fields, int from)
{
    int numbers = 0;
    for (int i = from; i < fields->count; i++)
        numbers += is_number(fields->at[i]);
    return numbers;
}

static const char *fault_in(const talus_fields *fields, const int *of, talus_axis axis)
{
    static const char *const FAULTS[] = {"x is not a number", "y is not a number",
                                         "the height is not a number"};
    if (of[axis] < 0 || of[axis] >= fields->count)
        return "it has too few fields";
    const talus_field field = fields->at[of[axis]];
    if (is_number(field) || (axis == TALUS_AXIS_Z && talus_field_is_missing(field)))
        return NULL;
    const bool grouped =
        field.length > 4 && strspn(field.text, "-0123456789.,' \xc2\xa0") >= field.length;
    return grouped ? "a number is malformed; leave out thousands separators" : FAULTS[axis];
}

/* What keeps the fields from being a point, or NULL. */
static const char *fault_of(const talus_fields *fields, const int *of)
{
    const char *fault = NULL;
    for (int axis = 0; !fault && axis < TALUS_AXES; axis++)
        fault = fault_in(fields, of, (talus_axis)axis);
    return fault;
}

/* Tries each separator, and prefers one with which z is named as well. */
static bool read_header(const char *line, talus_text_columns *columns)
{
    bool found = false;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        talus_text_columns candidate;
        if (talus_text_columns_from_header(&candidate, line, *separator) &&
            (!found || (columns->of[TALUS_AXIS_Z] < 0 && candidate.of[TALUS_AXIS_Z] >= 0))) {
            *columns = candidate;
            found = true;
        }
    }
    return found;
}

static bool refuse_line(const parser *state, const char *line, const char *fault,
                        talus_error *error)
{
    char shown[SHOWN + 1] = "";
    for (size_t i = 0; i < SHOWN && line[i]; i++)
        shown[i] = (char)((unsigned char)line[i] < ' ' ? ' ' : line[i]);
    return talus_fail(error, TALUS_ERROR_FORMAT, "line %zu: %s%s: %s%s", state->lines.number, fault,
                      state->lines.unfinished ? ", so the file may be cut off" : "", shown,
                      strlen(line) > SHOWN ? "..." : "");
}

/* For lines of three numbers under a header of more words, such as "# columns: lat lon z": only the
 * order of the names counts. */
static void renumber_columns(talus_text_columns *columns)
{
    const int x = columns->of[TALUS_AXIS_X], y = columns->of[TALUS_AXIS_Y];
    const int z = columns->of[TALUS_AXIS_Z] >= 0 ? columns->of[TALUS_AXIS_Z] : columns->count;
    columns->of[TALUS_AXIS_X] = (x > y) + (x > z);
    columns->of[TALUS_AXIS_Y] = (y > x) + (y > z);
    columns->of[TALUS_AXIS_Z] = (z > x) + (z > y);
    columns->count = TALUS_AXES;
}

/* Sets the columns if the line holds a point. Fails if the header cannot be made to fit it. */
static bool try_as_first_point(parser *state, const char *line, char separator)
{
    const talus_fields *const fields = &state->fields;
    talus_fields_split(&state->fields, line, separator);
    talus_text_columns columns = {.count = fields->count, .of = {0, 1, 2}};
    const bool plain = !fault_of(fields, columns.of);
    if (state->header_line && (talus_text_columns_from_header(&columns, state->header, separator) ||
                               read_header(state->header, &columns))) {
        if (plain && fields->count == TALUS_AXES && fault_of(fields, columns.of))
            renumber_columns(&columns);
        if (columns.of[TALUS_AXIS_Z] < 0 && count_numbers(fields, 0) >= TALUS_AXES)
            return talus_fail(state->loader->error, TALUS_ERROR_FORMAT,
                              "line %zu: no column is named z, height, elevation or the like",
                              state->header_line);
    }
    columns.separator = separator;
    if (!fault_of(fields, columns.of))
        state->columns = columns;
    return true;
}

/* Any text may stand above the points, except what looks like a malformed point. That is an error
 * unless a header follows it, so the error is kept until the first point. */
static void defer_error_if_bad_point(parser *state, const char *line)
{
    const talus_fields *const fields = &state->fields;
    const bool under_header = state->header_line && !is_comment(state->header);
    int most = 0;
    for (const char *separator = SEPARATORS; *separator; separator++) {
        talus_fields_split(&state->fields, line, *separator);
        talus_text_columns columns = {.of = {0, 1, 2}};
        const int numbers = count_numbers(fields, 0);
        const bool resembles_point =
            under_header ? read_header(state->header, &columns)
            : *separator == ' '
                ? numbers >= 2 && 2 * numbers > fields->count
                : fields->count >= TALUS_AXES && !talus_field_is_missing(fields->at[2]);
        const char *const fault = fault_of(fields, columns.of);
        if (resembles_point && fault && numbers > most) {
            most = numbers;
            refuse_line(state, line, fault, &state->deferred_error);
        }
    }
}

static bool raise_deferred_error(const parser *state)
{
    return state->deferred_error.code == TALUS_OK ||
           talus_fail(state->loader->error, state->deferred_error.code, "%s",
                      state->deferred_error.message);
}

static bool read_preamble_line(parser *state, const char *line)
{
    const bool comment = is_comment(line);
    for (const char *separator = SEPARATORS; *separator && !comment; separator++) {
        if (!try_as_first_point(state, line, *separator))
            return false;
        if (state->columns.count > 0)
            return raise_deferred_error(state);
    }
    /* A header in a comment does not replace one outside a comment. */
    talus_text_columns columns = {0};
    if (read_header(line, &columns) &&
        (!comment || (columns.of[TALUS_AXIS_Z] >= 0 && is_comment(state->header)))) {
        snprintf(state->header, sizeof state->header, "%s", line);
        state->header_line = state->lines.number;
        state->deferred_error.code = TALUS_OK;
    } else if (!comment && state->deferred_error.code == TALUS_OK) {
        defer_error_if_bad_point(state, line);
    }
    return true;
}

static bool track_decimal_mark(parser *state, talus_number number)
{
    state->some_unmarked |= !number.mark;
    state->some_not_thousands |= number.mark && number.decimals != 3;
    if (!state->mark)
        state->mark = number.mark;
    return !number.mark || number.mark == state->mark;
}

static void track_decimals(parser *state, int decimals)
{
    state->earlier_run = decimals < state->decimals ? state->run : 0;
    state->run = decimals == state->decimals ? state->run + 1 : 1;
    state->decimals = decimals;
}

/* Returns what is wrong with the line, or NULL after adding its point. */
static const char *add_point(parser *state)
{
    static const char *const SUMS[] = {"total", "subtotal", "grand total", NULL};
    const talus_fields *const fields = &state->fields;
    if (fields->count > TALUS_AXES && *fields->at[0].text > '9' &&
        starts_with_any(fields->at[0].text, SUMS))
        return "a row of totals is not a point";
    double values[TALUS_AXES];
    for (int axis = 0; axis < TALUS_AXES; axis++) {
        if (state->columns.of[axis] >= fields->count)
            return "it has too few fields";
        const talus_field field = fields->at[state->columns.of[axis]];
        talus_number number;
        if (talus_field_number(field, &number)) {
            if (!track_decimal_mark(state, number))
                return "both '.' and ',' are used in numbers; leave out thousands separators";
            values[axis] = number.value;
            if (axis == TALUS_AXIS_Z)
                track_decimals(state, number.decimals);
        } else if (axis == TALUS_AXIS_Z && talus_field_is_missing(field)) {
            values[axis] = NAN;
        } else {
            return fault_of(fields, state->columns.of);
        }
    }
    if (count_numbers(fields, state->columns.count) > 0)
        return state->columns.named ? "it has more numbers than the header has names"
                                    : "it has more numbers than the first line";
    if (fabs(values[TALUS_AXIS_X]) > MAX_COORDINATE || fabs(values[TALUS_AXIS_Y]) > MAX_COORDINATE)
        return "x or y is beyond 1e12";
    talus_points *const points = state->points;
    points->x[points->count] = values[TALUS_AXIS_X];
    points->y[points->count] = values[TALUS_AXIS_Y];
    points->z[points->count++] = (float)values[TALUS_AXIS_Z];
    return NULL;
}

static bool read_point_line(parser *state, const char *line)
{
    talus_fields_split(&state->fields, line, state->columns.separator);
    const char *const fault = add_point(state);
    if (!fault)
        return true;
    /* In files edited by hand, tabs get doubled and mixed with spaces. */
    talus_fields_split(&state->fields, line, ' ');
    if (state->columns.separator == '\t' && state->fields.count == state->columns.count &&
        !add_point(state))
        return true;
    return strcmp(line, state->header) == 0 ||
           refuse_line(state, line, fault, state->loader->error);
}

static bool refuse_count(const talus_loader *loader)
{
    return talus_fail(loader->error, TALUS_ERROR_LIMIT, "is past the limit of %d points",
                      TALUS_MAX_POINTS);
}

/* A quick first pass, so that too many points are refused before any is stored. */
static bool allocate_points(parser *state)
{
    bool counted = talus_lines_open(&state->lines, state->loader);
    for (const char *line; counted && (line = talus_lines_next(&state->lines));)
        if (!is_comment(line) && ++state->capacity > TALUS_MAX_POINTS + MAX_TITLE_LINES)
            counted = refuse_count(state->loader);
    talus_lines_close(&state->lines);
    const double bytes = (double)state->capacity * (2 * sizeof(double) + sizeof(float));
    return counted && !state->lines.failed && talus_memory_suffices(bytes, state->loader->error) &&
           talus_points_allocate(state->points, state->capacity, state->loader->error);
}

static bool read_lines(parser *state)
{
    size_t last_length = 0, shortest = SIZE_MAX;
    for (const char *line; (line = talus_lines_next(&state->lines));) {
        if (state->columns.count == 0 && !read_preamble_line(state, line))
            return false;
        if (state->columns.count == 0 || is_comment(line))
            continue;
        if (state->points->count == state->capacity)
            return talus_fail(state->loader->error, TALUS_ERROR_FILE, "grew while it was read");
        if (!read_point_line(state, line))
            return false;
        shortest = last_length > 0 && last_length < shortest ? last_length : shortest;
        last_length = (size_t)(state->lines.next - line) + state->lines.unfinished;
    }
    if (state->lines.failed)
        return false;
    /* All earlier heights have the same number of decimals, and the last has fewer: it was cut. */
    if (state->lines.unfinished && state->earlier_run >= MIN_RUN_FOR_CUT &&
        state->earlier_run + 1 == state->points->count)
        return talus_loader_fail_cut_off(state->loader);
    if (state->lines.unfinished && last_length < shortest && state->points->count > 1)
        talus_loader_warn(state->loader,
                          "line %zu is the shortest and has no line end: is the file cut off?",
                          state->lines.number);
    return true;
}

static bool x_is_line_number(const talus_points *points)
{
    for (size_t i = 1; i < points->count; i++)
        if (points->x[i] != points->x[i - 1] + 1)
            return false;
    return true;
}

static bool check_points(const parser *state)
{
    const talus_loader *const loader = state->loader;
    if (state->points->count == 0)
        return raise_deferred_error(state) &&
               talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "has no points: no line begins with numbers for x, y and z, or fits a "
                          "header that names them");
    if (state->points->count > TALUS_MAX_POINTS)
        return refuse_count(loader);
    if (!state->columns.named && state->columns.count > TALUS_AXES) {
        if (x_is_line_number(state->points))
            return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                              "its first column numbers the points; name the columns in a first "
                              "line, such as \"id x y z\"");
        talus_loader_note(loader, "no header names the columns: took the first three as x, y, z");
    }
    if (state->mark == ',' && state->some_unmarked && !state->some_not_thousands)
        talus_loader_warn(loader, "took commas as decimal marks, as in 1,234 for 1.234; if they "
                                  "separate thousands, save the file without them");
    return true;
}

bool talus_text_read_points(talus_loader *loader, talus_points *points, talus_text_columns *columns)
{
    parser state = {.loader = loader, .points = points};
    talus_loader_begin_stage(loader, 0.05);
    if (!allocate_points(&state))
        return false;
    talus_loader_begin_stage(loader, 0.35);
    const bool read =
        talus_lines_open(&state.lines, loader) && read_lines(&state) && check_points(&state);
    talus_lines_close(&state.lines);
    *columns = state.columns;
    return read;
}
