/* One pass measures the table and checks that its rows are equally long. A second reads it. */
#include "terrain/io/table_cells.h"

#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* A line has `count` fields, and those before `begin` and from `end` on are empty. */
typedef struct extent {
    size_t begin, end, count, line;
} extent;

typedef struct reader {
    talus_loader *loader;
    const talus_table_shape *shape;
    talus_table_cells *cells;
    talus_lines lines;
    talus_marks marks;
    extent top, second, all; /* `all` spans the rows below the top */
    size_t rows, blank_rows;
    size_t latest_begin; /* among the rows below the top */
    size_t shortest_end; /* the length of the shortest last field so far */
    bool top_is_short, keeps_blank_rows;
} reader;

typedef enum line_kind { SKIPPED, BLANK_ROW, ROW } line_kind;

static line_kind kind_of(const reader *state, const char *line)
{
    const talus_table_shape *const shape = state->shape;
    const size_t number = state->lines.number;
    if (number == shape->header_line)
        return ROW;
    if (!talus_line_is_comment(line))
        return number >= shape->first_line ? ROW : SKIPPED;
    const char separator[] = {shape->separator, '\0'};
    const bool blank = shape->separator != ' ' && line[strspn(line, separator)] == '\0';
    return blank && number > shape->header_line ? BLANK_ROW : SKIPPED;
}

static extent measure_line(const reader *state, const char *line)
{
    extent row = {.line = state->lines.number};
    for (talus_field field; talus_field_next(&line, state->shape->separator, &field);) {
        row.begin += field.length == 0 && row.begin == row.count;
        row.count++;
        row.end = field.length > 0 ? row.count : row.end;
    }
    return row;
}

static bool refuse_lengths(const reader *state, extent row, extent other)
{
    return talus_fail(
        state->loader->error, TALUS_ERROR_FORMAT, "line %zu has %zu fields, but line %zu has %zu%s",
        row.line, row.count, other.line, other.count,
        state->lines.unfinished && row.line == state->lines.number ? ", so the file may be cut off"
                                                                   : "");
}

static bool add_row(reader *state, extent row)
{
    if (++state->rows == 1) {
        state->top = row;
        return true;
    }
    if (state->rows == 2)
        state->second = state->all = row;
    if (row.count < state->second.end || row.end > state->second.count)
        return refuse_lengths(state, row, state->second);
    state->all.begin = row.begin < state->all.begin ? row.begin : state->all.begin;
    state->all.end = row.end > state->all.end ? row.end : state->all.end;
    state->latest_begin = row.begin > state->latest_begin ? row.begin : state->latest_begin;
    return state->rows <= TALUS_MAX_SIDE + 1 ||
           talus_fail(state->loader->error, TALUS_ERROR_LIMIT,
                      "is past the limit of %d rows of heights; if they are points, add "
                      "layout=points",
                      TALUS_MAX_SIDE);
}

/* R leaves the corner out of a header, and so does any header that is lined up with blanks. */
static bool fit_top(reader *state)
{
    const extent top = state->top;
    extent *const all = &state->all;
    state->top_is_short = top.count + 1 == state->second.count && top.end < all->end;
    if (state->top_is_short)
        return true;
    if (top.count < all->end || top.end > state->second.count)
        return refuse_lengths(state, top, state->second);
    all->begin = top.begin < all->begin ? top.begin : all->begin;
    all->end = top.end > all->end ? top.end : all->end;
    return true;
}

static bool measure(reader *state)
{
    for (const char *line; (line = talus_lines_next(&state->lines));) {
        const line_kind kind = kind_of(state, line);
        state->blank_rows += kind == BLANK_ROW;
        if (kind == ROW && !add_row(state, measure_line(state, line)))
            return false;
    }
    if (state->lines.failed)
        return false;
    if (state->rows < 2 || !state->shape->first_line)
        return talus_fail(state->loader->error, TALUS_ERROR_FORMAT,
                          "is no table of heights: it has fewer than two rows of numbers");
    /* Where voids are written as empty cells, a row of nothing else is voids too. */
    state->keeps_blank_rows = state->latest_begin > state->all.begin;
    return fit_top(state);
}

static bool allocate(const reader *state)
{
    talus_table_cells *const cells = state->cells;
    talus_error *const error = state->loader->error;
    const size_t columns = cells->columns = state->all.end - state->all.begin;
    const size_t rows = state->rows + (state->keeps_blank_rows ? state->blank_rows : 0);
    if (!talus_terrain_size_fits((int64_t)columns - (columns > 2), (int64_t)rows - (rows > 2),
                                 error))
        return false;
    cells->values = talus_allocate(columns * rows, sizeof *cells->values, error);
    cells->top = talus_allocate(columns, sizeof *cells->top, error);
    cells->left = talus_allocate(rows, sizeof *cells->left, error);
    cells->lines = talus_allocate(rows, sizeof *cells->lines, error);
    return cells->values && cells->top && cells->left && cells->lines;
}

/* R puts an X before a name that is a number. */
static double label_value(talus_field field)
{
    if (field.length > 1 && *field.text == 'X')
        field = (talus_field){field.text + 1, field.length - 1};
    talus_number number;
    return talus_field_number(field, &number) ? number.value : NAN;
}

static bool refuse_cell(const reader *state, size_t column, talus_field field, const char *fault,
                        talus_error *error)
{
    char text[64], place[128];
    snprintf(text, sizeof text, "%.*s", (int)field.length, field.text);
    snprintf(place, sizeof place, "field %zu: %s", state->all.begin + column + 1, fault);
    return talus_lines_refuse(&state->lines, text, place, error);
}

static bool read_cell(reader *state, size_t column, talus_field field, bool is_name)
{
    talus_table_cells *const cells = state->cells;
    const size_t row = cells->rows;
    if (row == 0)
        cells->top[column] = label_value(field);
    if (column == 0)
        cells->left[row] = label_value(field);
    if (row == 0 && column == 0)
        snprintf(cells->corner, sizeof cells->corner, "%.*s", (int)field.length, field.text);
    if (((row == 0) != (column == 0)) && talus_field_is_total(field))
        return refuse_cell(state, column, field, "totals are not heights", state->loader->error);
    float *const value = &cells->values[row * cells->columns + column];
    *value = NAN;
    const char *const fault = is_name ? NULL : talus_field_height(field, &state->marks, value);
    if (!fault)
        return true;
    if (column > 0 || !isnan(*value))
        return refuse_cell(state, column, field, fault, state->loader->error);
    cells->left_words += row > 0;
    if (cells->left_word_error.code == TALUS_OK)
        refuse_cell(state, column, field, fault, &cells->left_word_error);
    return true;
}

static bool read_row(reader *state, const char *line)
{
    talus_table_cells *const cells = state->cells;
    const char separator = state->shape->separator;
    const bool is_names = state->lines.number == state->shape->header_line;
    const bool no_corner = state->top_is_short && state->lines.number == state->top.line;
    talus_field field = {0};
    for (size_t skipped = 0; skipped < state->all.begin; skipped++)
        talus_field_next(&line, separator, &field);
    for (size_t column = 0; column < cells->columns; column++) {
        if ((column == 0 && no_corner) || !talus_field_next(&line, separator, &field))
            field = (talus_field){"", 0};
        if (!read_cell(state, column, field, is_names))
            return false;
    }
    if (state->lines.unfinished && field.length < state->shortest_end)
        talus_loader_warn(state->loader,
                          "line %zu ends in a short number, with no line end: is the file cut off?",
                          state->lines.number);
    if (!is_names && field.length < state->shortest_end)
        state->shortest_end = field.length;
    cells->has_names |= is_names;
    cells->lines[cells->rows++] = (uint32_t)state->lines.number;
    return true;
}

static bool read_rows(reader *state)
{
    const size_t rows = state->rows + (state->keeps_blank_rows ? state->blank_rows : 0);
    size_t last_blank = 0, inner_blank = 0;
    for (const char *line; (line = talus_lines_next(&state->lines));) {
        const line_kind kind = kind_of(state, line);
        if (kind == BLANK_ROW && !state->keeps_blank_rows) {
            last_blank = state->cells->rows > 0 ? state->lines.number : 0;
        } else if (kind != SKIPPED && state->cells->rows < rows) {
            inner_blank = inner_blank ? inner_blank : last_blank;
            if (!read_row(state, line))
                return false;
        }
    }
    if (state->lines.failed)
        return false;
    if (state->cells->rows < rows)
        return talus_fail(state->loader->error, TALUS_ERROR_FILE, "shrank while it was read");
    if (state->cells->columns < state->second.count)
        talus_loader_note(state->loader, "left out the empty columns at its sides");
    if (inner_blank)
        talus_loader_warn(state->loader,
                          "left out rows of empty cells, such as line %zu; NaN marks a void",
                          inner_blank);
    talus_marks_check(&state->marks, state->loader);
    return true;
}

static bool make_pass(reader *state, bool (*pass)(reader *), double progress)
{
    talus_loader_begin_stage(state->loader, progress);
    const bool passed = talus_lines_open(&state->lines, state->loader) && pass(state);
    talus_lines_close(&state->lines);
    return passed;
}

bool talus_table_cells_read(talus_loader *loader, const talus_table_shape *shape,
                            talus_table_cells *cells)
{
    *cells = (talus_table_cells){0};
    reader state = {.loader = loader, .shape = shape, .cells = cells, .shortest_end = SIZE_MAX};
    return make_pass(&state, measure, 0.35) && allocate(&state) &&
           make_pass(&state, read_rows, 0.7);
}

void talus_table_cells_release(talus_table_cells *cells)
{
    free(cells->values);
    free(cells->top);
    free(cells->left);
    free(cells->lines);
}
