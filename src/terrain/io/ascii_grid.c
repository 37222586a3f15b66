/* The heights of an ASCII grid. A row may run over several lines, so only their count is certain.
 */
#include "terrain/io/ascii_grid.h"

#include "platform/system.h"

#include <inttypes.h>
#include <math.h>

typedef struct reader {
    talus_loader *loader;
    talus_lines lines;
    talus_grid_header header;
    talus_marks marks;
    size_t count, line_count;    /* of the heights so far, and of their lines */
    size_t first_length;         /* how many the first line has */
    size_t odd_line, odd_length; /* the first line that has not one row of them, or 0 */
    bool for_gdal;               /* which reads most words for a void as 0 */
    bool gdal_reads_nan;
} reader;

static bool gdal_sees_void(const reader *state, talus_field field)
{
    return talus_field_is(field, state->header.nodata_word) ||
           (state->gdal_reads_nan &&
            (talus_field_is(field, "nan") || talus_field_is(field, "-nan")));
}

static bool read_line(reader *state, const char *line)
{
    float *const heights = state->loader->terrain ? state->loader->terrain->heights : NULL;
    const size_t wanted = heights ? talus_sample_count(state->loader->terrain) : 0;
    for (talus_field field; talus_field_next(&line, ' ', &field); state->count++) {
        float height;
        const char *fault = talus_field_height(field, &state->marks, &height);
        if (!fault && state->for_gdal && isnan(height) && !gdal_sees_void(state, field))
            fault = "GDAL would misread this void; load the grid itself, with no VRT or archive";
        if (fault && !(isnan(height) && talus_field_is(field, state->header.nodata_word))) {
            char text[64];
            snprintf(text, sizeof text, "%.*s", (int)field.length, field.text);
            return talus_lines_refuse(&state->lines, text, fault, state->loader->error);
        }
        if (state->count < wanted)
            heights[state->count] = height == state->header.nodata ? NAN : height;
    }
    return true;
}

static bool read_heights(reader *state, const char *line)
{
    for (size_t before = 0; line; line = talus_lines_next(&state->lines)) {
        if (talus_line_is_comment(line))
            continue;
        if (!read_line(state, line))
            return false;
        if (state->lines.continues)
            continue;
        const size_t length = state->count - before;
        before = state->count;
        if (state->line_count++ == 0)
            state->first_length = length;
        if (!state->odd_line && length != (size_t)state->header.width) {
            state->odd_line = state->lines.number;
            state->odd_length = length;
        }
    }
    return !state->lines.failed;
}

static bool check_count(const reader *state)
{
    const talus_loader *const loader = state->loader;
    const size_t width = (size_t)state->header.width, height = (size_t)state->header.height;
    const bool row_to_a_line = state->line_count == height || state->first_length == width;
    char odd[96] = "";
    if (state->odd_line && row_to_a_line)
        snprintf(odd, sizeof odd, "; line %zu has %zu", state->odd_line, state->odd_length);
    if (state->count != width * height)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "has %zu values, but its header calls for %zu (%zux%zu)%s%s",
                          state->count, width * height, width, height, odd,
                          state->count < width * height ? "; is it cut off?" : "");
    if (state->odd_line && state->line_count == height)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "its rows should have %zu values each%s", width, odd);
    if (state->odd_line && state->line_count == width && state->first_length == height)
        talus_loader_warn(loader, "it has %zu lines of %zu values: are ncols and nrows swapped?",
                          width, height);
    if (state->lines.unfinished)
        talus_loader_warn(loader, "its last line has no line end: is the file cut off?");
    talus_marks_check(&state->marks, loader);
    return true;
}

/* A header that claims more than the file can hold gets no memory. Counting then refuses it. */
static bool begin_terrain(const reader *state)
{
    const int64_t width = state->header.width, height = state->header.height;
    return talus_terrain_size_fits(width, height, state->loader->error) &&
           ((size_t)(width * height) > state->loader->size ||
            talus_loader_begin_terrain(state->loader, width, height));
}

bool talus_ascii_grid_read(talus_loader *loader, talus_grid_header *header)
{
    reader state = {.loader = loader};
    const char *line;
    talus_loader_begin_stage(loader, 0.8);
    bool read = talus_lines_open(&state.lines, loader);
    state.lines.split_long = state.lines.may_be_padded = true;
    read =
        read &&
        talus_loader_allow_options(
            loader,
            TALUS_KEY_UNITS | (loader->options.layout == TALUS_LAYOUT_GRID ? TALUS_KEY_LAYOUT : 0) |
                (loader->desc->encoding == TALUS_ENCODING_GREY ? TALUS_KEY_ENCODING : 0),
            "an ASCII grid") &&
        talus_grid_header_read(&state.lines, &state.header, &line) && begin_terrain(&state) &&
        (loader->header || (read_heights(&state, line) && check_count(&state)));
    loader->header_only = loader->header != NULL;
    talus_lines_close(&state.lines);
    *header = state.header;
    return read;
}

bool talus_ascii_grid_check(char *text, size_t size, bool as_floats, talus_error *error)
{
    talus_loader loader = {.desc = &(talus_load_desc){0},
                           .stream = talus_stream_open_memory(text, size),
                           .size = size,
                           .error = error};
    if (!loader.stream)
        return talus_fail(error, TALUS_ERROR_MEMORY, "out of memory");
    reader state = {.loader = &loader, .for_gdal = true, .gdal_reads_nan = as_floats};
    const char *line;
    bool sound = talus_lines_open(&state.lines, &loader);
    state.lines.split_long = state.lines.may_be_padded = true;
    sound = sound && talus_grid_header_read(&state.lines, &state.header, &line) &&
            read_heights(&state, line) && check_count(&state);
    talus_lines_close(&state.lines);
    fclose(loader.stream);
    return sound;
}
