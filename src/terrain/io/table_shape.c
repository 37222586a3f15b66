#include "terrain/io/table_shape.h"

#include "terrain/io/table_layout.h"
#include "terrain/io/text_points.h"
#include "terrain/io/units.h"

#include <math.h>
#include <string.h>

enum { ROWS_OF_THREE = 256 }; /* enough to doubt that three columns are points */

/* A line's fields, up to the last that is not empty. */
typedef struct row_summary {
    char separator;
    size_t fields, numbers;
    size_t words;   /* fields that are neither numbers nor missing, after the first */
    size_t columns; /* up to the last number */
} row_summary;

typedef struct scan {
    talus_loader *loader;
    talus_table_shape *shape;
    talus_lines lines;
    row_summary header, first;
    int named_columns;           /* in a header that names x and y, or 0 */
    size_t drawn_rows, odd_rows; /* for the sample, and those of them with words */
    talus_table_sample sample;
} scan;

static row_summary summarise(const char *line, char separator)
{
    row_summary row = {.separator = separator};
    size_t count = 0;
    for (talus_field field; talus_field_next(&line, separator, &field);) {
        const bool number = talus_field_number(field, &(talus_number){0}) ||
                            (separator != ' ' && talus_field_is_grouped(field) &&
                             !memchr(field.text, ' ', field.length));
        row.numbers += number;
        row.words += !number && count > 0 && !talus_field_is_missing(field);
        count++;
        row.columns = number ? count : row.columns;
        row.fields = field.length > 0 ? count : row.fields;
    }
    return row;
}

/* Splits the line by the separator that leaves the most fields that could be heights. */
static row_summary summarise_best(const char *line)
{
    row_summary best = {0};
    for (const char *separator = TALUS_SEPARATORS; *separator; separator++) {
        if (!strchr(line, *separator))
            continue;
        const row_summary row = summarise(line, *separator);
        if (row.fields > 1 && row.words == 0)
            return row;
        if (row.fields + best.words > best.fields + row.words)
            best = row;
    }
    return best;
}

/* Whether a line is numbers, but for a label and perhaps a slip that will be reported. */
static bool is_row(const scan *state, row_summary row)
{
    const size_t fewest = state->loader->options.layout == TALUS_LAYOUT_GRID ? 2 : TALUS_AXES;
    return row.fields >= fewest && (row.words == 0 || row.numbers > 2 * row.words);
}

/* Spreadsheets call their columns A, B, C and so on, which comes to X, Y and Z. */
static bool is_lettered(const char *line, char separator)
{
    talus_fields names;
    talus_fields_split(&names, line, separator);
    for (int i = 0; i < 2 && i + 2 < names.count; i++)
        if (talus_field_is(names.at[i], "a") && talus_field_is(names.at[i + 1], "b") &&
            talus_field_is(names.at[i + 2], "c"))
            return true;
    return false;
}

static void read_preamble_line(scan *state, const char *line, row_summary row)
{
    const bool comment = talus_line_is_comment(line);
    talus_text_columns columns = {0};
    const double metres = talus_metres_in(line, strlen(line));
    if (metres > 0.3 && metres < 0.31)
        state->shape->feet_line = state->lines.number;
    if (talus_text_columns_from_any_header(&columns, line, 0) &&
        (!comment || columns.of[TALUS_AXIS_Z] >= 0) && !is_lettered(line, columns.separator))
        state->named_columns = columns.count;
    if (!comment) {
        state->header = row;
        state->shape->header_line = state->lines.number;
    }
}

static bool find_first_row(scan *state, const char **line)
{
    while ((*line = talus_lines_next(&state->lines))) {
        const row_summary row = summarise_best(*line);
        if (!talus_line_is_comment(*line) && is_row(state, row)) {
            state->first = row;
            state->shape->separator = row.separator;
            state->shape->first_line = state->lines.number;
            return true;
        }
        read_preamble_line(state, *line, row);
    }
    return false;
}

/* Evenly spaced numbers in the first row may be a header, which would skew the comparison. */
static bool is_evenly_spaced(const double *values, size_t count)
{
    for (size_t i = 3; i < count && i < TALUS_SAMPLED_COLUMNS; i++)
        if (!(fabs(values[i] - 2 * values[i - 1] + values[i - 2]) <
              fabs(values[2] - values[1]) / 50))
            return false;
    return count > 4;
}

static void sample_row(scan *state, const char *line)
{
    double *const values = talus_table_sample_row(&state->sample);
    if (!values)
        return;
    talus_fields fields;
    talus_fields_split(&fields, line, state->first.separator);
    for (int i = 0; i < fields.count && i < TALUS_SAMPLED_COLUMNS; i++) {
        talus_number number;
        if (talus_field_number(fields.at[i], &number))
            values[i] = number.value;
    }
    const row_summary row = summarise(line, state->first.separator);
    state->drawn_rows++;
    state->odd_rows += row.words > 0;
    state->sample.columns =
        row.columns > state->sample.columns ? row.columns : state->sample.columns;
    if (state->lines.number == state->shape->first_line &&
        is_evenly_spaced(values, state->sample.columns))
        state->sample.rows = 0;
}

/* Above a wide table, a title that has the words x and y is no header. */
static bool is_named_points(const scan *state)
{
    return state->named_columns > 0 && (state->first.fields <= TALUS_MOST_POINT_COLUMNS ||
                                        (size_t)state->named_columns >= state->first.fields);
}

static bool decide_layout(scan *state, const char *line)
{
    talus_table_sample *const sample = &state->sample;
    for (; line && (sample->columns > TALUS_AXES || sample->rows < ROWS_OF_THREE);
         line = talus_lines_next(&state->lines))
        if (!talus_line_is_comment(line))
            sample_row(state, line);
    if (state->lines.failed)
        return false;
    if (sample->columns < TALUS_AXES || sample->rows < 2 ||
        (2 * state->odd_rows > state->drawn_rows && sample->columns <= TALUS_MOST_POINT_COLUMNS))
        return true;
    const talus_layout layout = talus_table_layout(sample);
    /* A long list of a few columns is far more often points, such as two surveys of the same ones.
     */
    const bool is_list =
        sample->columns <= TALUS_MOST_POINT_COLUMNS && sample->rows >= 2 * sample->columns;
    const bool three_columns = sample->columns == TALUS_AXES;
    if (three_columns ? layout == TALUS_LAYOUT_GRID : layout == TALUS_LAYOUT_AUTO && is_list)
        talus_loader_warn(state->loader, "took its first three columns as x, y and z, though they "
                                         "are alike; layout=grid reads a table of heights");
    else if (!three_columns)
        state->shape->layout = layout;
    return state->shape->layout != TALUS_LAYOUT_AUTO ||
           talus_table_refuse_ambiguous(sample, state->loader->error);
}

bool talus_table_shape_find(talus_loader *loader, talus_table_shape *shape)
{
    const talus_layout given = loader->options.layout;
    *shape = (talus_table_shape){.layout = given ? given : TALUS_LAYOUT_POINTS};
    scan state = {.loader = loader, .shape = shape};
    talus_loader_begin_stage(loader, loader->stage_to + 0.02);
    const char *line;
    bool found = talus_lines_open(&state.lines, loader);
    /* Only points have a use for `grid=` and `strays=`. */
    if (found && find_first_row(&state, &line) && !given && !loader->desc->grid &&
        !loader->options.strays && !is_named_points(&state))
        found = decide_layout(&state, line);
    talus_lines_close(&state.lines);
    /* A header has a name for each column, except perhaps that of the labels. */
    const row_summary header = state.header;
    if (header.separator != state.first.separator || header.fields + 1 < state.first.fields)
        shape->header_line = 0;
    return found && !state.lines.failed;
}
