/* Points from text. The first line of numbers sets the separator and the columns, with any header
 * above it. Every later line has to agree with it, or be a comment or the header again. */
#include "terrain/io/text_points.h"

#include "math/scalar.h"

#include <string.h>

enum { MIN_RUN_FOR_CUT = 50 };

typedef struct parser {
    const talus_loader *loader;
    talus_lines lines;
    talus_point_file *file;
    size_t capacity;
    talus_text_columns columns; /* its count is 0 until the first point */
    talus_fields fields;
    char header[4096];
    size_t header_line;
    char under_header[256];     /* the line after it, which may hold units */
    talus_error deferred_error; /* about a line above the points that looks like a bad point */
    talus_marks marks;
    int longest_row;    /* in fields */
    int first_numbers;  /* how many the first row had */
    size_t short_line;  /* the first to have lost a number from between blanks, or 0 */
    int decimals;       /* of the last height */
    size_t run;         /* how many heights in a row have had so many */
    size_t earlier_run; /* the run that the last height ended by having fewer, or 0 */
} parser;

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
    return talus_field_is_grouped(field) ? "a number is malformed; leave out thousands separators"
                                         : FAULTS[axis];
}

/* What keeps the fields from being a point, or NULL. */
static const char *fault_of(const talus_fields *fields, const int *of)
{
    const char *fault = NULL;
    for (int axis = 0; !fault && axis < TALUS_AXES; axis++)
        fault = fault_in(fields, of, (talus_axis)axis);
    return fault;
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
    if (state->header_line &&
        (talus_text_columns_from_header(&columns, state->header, separator, fields->count) ||
         talus_text_columns_from_any_header(&columns, state->header, fields->count))) {
        if (plain && fields->count == TALUS_AXES && fault_of(fields, columns.of))
            renumber_columns(&columns);
        if (columns.of[TALUS_AXIS_Z] < 0 && count_numbers(fields, 0) >= TALUS_AXES)
            return talus_fail(state->loader->error, TALUS_ERROR_FORMAT,
                              "line %zu: no column is named z, height, elevation or the like",
                              state->header_line);
    }
    columns.separator = separator;
    if (fault_of(fields, columns.of))
        return true;
    talus_text_columns_take_units(&columns, state->under_header);
    state->columns = columns;
    state->first_numbers = count_numbers(fields, 0);
    return true;
}

/* Any text may stand above the points, except what looks like a malformed point. That is an error
 * unless a header follows it, so the error is kept until the first point. */
static void defer_error_if_bad_point(parser *state, const char *line)
{
    const talus_fields *const fields = &state->fields;
    const bool under_header = state->header_line && !talus_line_is_comment(state->header);
    int most = 0;
    for (const char *separator = TALUS_SEPARATORS; *separator; separator++) {
        talus_fields_split(&state->fields, line, *separator);
        talus_text_columns columns = {.of = {0, 1, 2}};
        const int numbers = count_numbers(fields, 0);
        const bool resembles_point =
            under_header
                ? talus_text_columns_from_any_header(&columns, state->header, fields->count)
            : *separator == ' '
                ? numbers >= 2 && 2 * numbers > fields->count
                : fields->count >= TALUS_AXES && !talus_field_is_missing(fields->at[2]);
        const char *const fault = fault_of(fields, columns.of);
        if (resembles_point && fault && numbers > most) {
            most = numbers;
            talus_lines_refuse(&state->lines, line, fault, &state->deferred_error);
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
    const bool comment = talus_line_is_comment(line);
    for (const char *separator = TALUS_SEPARATORS; *separator && !comment; separator++) {
        if (!try_as_first_point(state, line, *separator))
            return false;
        if (state->columns.count > 0)
            return raise_deferred_error(state);
    }
    /* A header in a comment does not replace one outside a comment. */
    talus_text_columns columns = {0};
    if (talus_text_columns_from_any_header(&columns, line, 0) &&
        (!comment || (columns.of[TALUS_AXIS_Z] >= 0 && talus_line_is_comment(state->header)))) {
        snprintf(state->header, sizeof state->header, "%s", line);
        state->header_line = state->lines.number;
        state->under_header[0] = '\0';
        state->deferred_error.code = TALUS_OK;
        return true;
    }
    if (state->header_line && !state->under_header[0])
        snprintf(state->under_header, sizeof state->under_header, "%s", line);
    if (!comment && state->deferred_error.code == TALUS_OK)
        defer_error_if_bad_point(state, line);
    return true;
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
    const talus_fields *const fields = &state->fields;
    if (fields->count > TALUS_AXES && talus_field_is_total(fields->at[0]))
        return "a row of totals is not a point";
    double values[TALUS_AXES];
    for (int axis = 0; axis < TALUS_AXES; axis++) {
        if (state->columns.of[axis] >= fields->count)
            return "it has too few fields";
        const talus_field field = fields->at[state->columns.of[axis]];
        talus_number number;
        if (talus_field_number(field, &number)) {
            const char *const fault = talus_marks_track(&state->marks, number);
            if (fault)
                return fault;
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
    if (fabs(values[TALUS_AXIS_X]) > TALUS_MAX_COORDINATE ||
        fabs(values[TALUS_AXIS_Y]) > TALUS_MAX_COORDINATE)
        return "x or y is beyond 1e12";
    state->longest_row = talus_maxi(state->longest_row, fields->count);
    if (state->columns.separator == ' ' && !state->short_line &&
        fields->count < state->first_numbers)
        state->short_line = state->lines.number;
    talus_point_file_add(state->file, (talus_vec3){values[0], values[1], values[2]},
                         state->lines.number);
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
           talus_lines_refuse(&state->lines, line, fault, state->loader->error);
}

/* A quick first pass, so that too many points are refused before any is stored. */
static bool allocate_points(parser *state)
{
    bool counted = talus_lines_open(&state->lines, state->loader);
    for (const char *line; counted && (line = talus_lines_next(&state->lines));)
        if (!talus_line_is_comment(line) &&
            ++state->capacity > TALUS_MAX_POINTS + TALUS_MAX_TITLE_LINES)
            counted = talus_point_file_refuse_count(state->loader->error);
    talus_lines_close(&state->lines);
    return counted && !state->lines.failed &&
           talus_point_file_allocate(state->file, state->capacity, state->loader->error);
}

static bool read_lines(parser *state)
{
    size_t last_length = 0, shortest = SIZE_MAX;
    for (const char *line; (line = talus_lines_next(&state->lines));) {
        if (state->columns.count == 0 && !read_preamble_line(state, line))
            return false;
        if (state->columns.count == 0 || talus_line_is_comment(line))
            continue;
        if (state->file->points.count == state->capacity)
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
        state->earlier_run + 1 == state->file->points.count)
        return talus_loader_fail_cut_off(state->loader);
    if (state->lines.unfinished && last_length < shortest && state->file->points.count > 1)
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

/* Names that are left over do no harm at the end of a header, but nothing shows that they are
 * there: "Point No" may be one column. */
static bool check_header_length(const parser *state)
{
    const talus_text_columns *const columns = &state->columns;
    const int last = talus_maxi(columns->of[0], talus_maxi(columns->of[1], columns->of[2]));
    if (state->longest_row >= columns->count || last < TALUS_AXES)
        return true;
    if (columns->separator == ' ' && last > TALUS_AXES)
        return talus_fail(state->loader->error, TALUS_ERROR_FORMAT,
                          "line %zu: the header has %d names, but the rows have %d fields; put "
                          "quotes round a name of several words",
                          state->header_line, columns->count, state->longest_row);
    talus_loader_warn(state->loader,
                      "line %zu: the header has %d names, but the rows have %d fields: took "
                      "fields %d, %d and %d as x, y and z",
                      state->header_line, columns->count, state->longest_row, columns->of[0] + 1,
                      columns->of[1] + 1, columns->of[2] + 1);
    return true;
}

static bool check_points(const parser *state)
{
    const talus_loader *const loader = state->loader;
    if (state->file->points.count == 0)
        return raise_deferred_error(state) &&
               talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "has no points: no line begins with numbers for x, y and z, or fits a "
                          "header that names them");
    if (!state->columns.named && state->columns.count > TALUS_AXES) {
        if (x_is_line_number(&state->file->points))
            return talus_fail(
                loader->error, TALUS_ERROR_FORMAT,
                "its first column numbers the points; name the columns in a first "
                "line, such as \"id x y z\", or add layout=grid for a table of heights");
        talus_loader_note(loader, "no header names the columns: took the first three as x, y, z");
    }
    if (state->short_line)
        talus_loader_warn(loader,
                          "line %zu has fewer numbers than the first row, so they may be "
                          "in the wrong columns",
                          state->short_line);
    talus_marks_check(&state->marks, loader);
    return check_header_length(state);
}

bool talus_text_read_points(talus_loader *loader, talus_point_file *file)
{
    parser state = {.loader = loader, .file = file};
    talus_loader_begin_stage(loader, loader->stage_to + 0.03);
    if (!allocate_points(&state))
        return false;
    talus_loader_begin_stage(loader, loader->stage_to + 0.3);
    const bool read =
        talus_lines_open(&state.lines, loader) && read_lines(&state) && check_points(&state);
    talus_lines_close(&state.lines);
    file->labels = state.columns.labels;
    file->unfinished = state.lines.unfinished;
    return read;
}
